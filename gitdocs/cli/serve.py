import json
from contextlib import closing, nullcontext

import click

from gitdocs.cli.console import Console, tdocs_command
from gitdocs.cli.watch import debounce_option, until_stopped
from gitdocs.model.errors import missing_extra


@tdocs_command("serve")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=7777, metavar="N", help="7777 by default; 0 takes any free one."
)
@click.option("--open", "browse", is_flag=True, help="Open the page in your browser.")
@debounce_option
def command(console: Console, port: int, browse: bool, debounce: int) -> None:
    """Serve a page of changes, notes and the graph that follows your saves, with an HTTP API and a WebSocket.

    It listens on 127.0.0.1 only. The address that it prints holds the token that every request needs.

    \b
    Example:
      git tdocs serve --open
    """
    try:
        from gitdocs.web import server
    except ModuleNotFoundError:
        raise missing_extra("serve", "web") from None

    with closing(server.listen(port)) as listener, until_stopped(console, debounce) as (shared, feed):
        site = server.WebServer(listener, shared, feed)
        if console.as_json:
            click.echo(json.dumps({"url": site.url}))
        else:
            console.print([["Serving at ", (site.url, "bold cyan")], [("Ctrl-C stops it.", "dim")]])
        with server.opened_in_browser(site.url, console.ws.repo.local_dir) if browse else nullcontext():
            site.run()
