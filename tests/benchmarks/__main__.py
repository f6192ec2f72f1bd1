"""Speed beside the peers, and of every command at several sizes. Only figures from one run can be compared.

python -m tests.benchmarks peers [ROW...]        every row, or those named, with ratios and targets
python -m tests.benchmarks commands [SIZE...]    every command, cold and warm
"""

import argparse
import importlib
import importlib.util
import os
import platform
import sys
import tempfile
from contextlib import closing

from tests.benchmarks import commands, corpora
from tests.benchmarks.harness import TOOLS, Bench, Failed, Result

MODULES = ("rows", "scaling", "live", "servers", "capture")


def all_rows():
    names = [f"tests.benchmarks.{name}" for name in MODULES]
    modules = [importlib.import_module(name) for name in names if importlib.util.find_spec(name)]
    return {name: row for module in modules for name, row in getattr(module, "ROWS", {}).items()}


def figure(value, unit):
    if isinstance(value, str):
        return "-" if not value else "failed"
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def judge(result):
    """The best peer's figure over ours, the target in words, and whether it is met."""
    measured = [value for value in result.peers.values() if not isinstance(value, str)]
    has_figure = not isinstance(result.ours, str)
    ratio = min(measured) / result.ours if measured and has_figure else None
    if result.times is not None:
        return ratio, f"{result.times}x", "no figure" if ratio is None else "met" if ratio >= result.times else "MISSED"
    if result.at_most is not None:
        verdict = "no figure" if not has_figure else "met" if result.ours <= result.at_most else "MISSED"
        return ratio, f"at most {result.at_most} {result.unit}", verdict
    return ratio, "", ""


def results(bench, rows):
    for name, row in rows.items():
        try:
            yield from row(bench)
        except Failed as error:
            yield Result(name, str(error))


def beside_peers(bench, rows):
    print(f"| Work | {' | '.join(TOOLS)} | Best peer / ours | Target | |\n{'|---' * (len(TOOLS) + 4)}|")
    failures, missed = [], False
    for result in results(bench, rows):
        figures = [result.ours, *(result.peers.get(tool, "") for tool in TOOLS[1:])]
        ratio, target, verdict = judge(result)
        cells = [result.work, *(figure(value, result.unit) for value in figures), f"{ratio:.1f}x" if ratio else "-"]
        print("|", " | ".join([*cells, target, verdict]), "|", flush=True)
        by_tool = zip(TOOLS, figures, strict=True)
        failures += [f"- {result.work}, {tool}: {value}" for tool, value in by_tool if isinstance(value, str) and value]
        missed |= verdict in ("MISSED", "no figure") or isinstance(result.ours, str)
    print("", *failures, sep="\n")
    return missed


def main():
    rows = all_rows()
    epilog = f"rows: {', '.join(rows)}\nsizes: {', '.join(commands.SIZES)}"
    parser = argparse.ArgumentParser(
        "python -m tests.benchmarks", description=__doc__, epilog=epilog, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("mode", choices=["peers", "commands"])
    parser.add_argument("names", nargs="*", metavar="ROW | SIZE")
    parser.add_argument("--runs", type=int, default=5, help="runs behind each median")
    parser.add_argument("--only", default="", help="in 'commands', the commands to time, with commas between")
    parser.add_argument("--keep-cache", action="store_true", help="in 'commands', do not delete it before each")
    parser.add_argument("--memory", action="store_true", help="in 'commands', sample each first run, which slows it")
    parser.add_argument("--scratch", default=os.path.join(tempfile.gettempdir(), "tdocs-bench"), help="kept for reuse")
    for name in (*corpora.NAMES, *TOOLS):
        kind = "this executable" if name in TOOLS else "this repository"
        parser.add_argument(f"--{name}", dest=name, type=os.path.abspath, metavar="PATH", help=f"use {kind}")
    options = parser.parse_args()
    known = rows if options.mode == "peers" else commands.SIZES
    if unknown := [name for name in options.names if name not in known]:
        parser.error(f"'{unknown[0]}' is none of {', '.join(known)}")
    chosen = {name: known[name] for name in options.names or known}

    with closing(Bench(options.scratch, options.runs, vars(options))) as bench:
        machine = f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
        print(f"{machine}, {bench.git('.', 'version')}; medians of {bench.runs}\n")
        if options.mode == "peers":
            return beside_peers(bench, chosen)
        only = set(filter(None, options.only.split(",")))
        return commands.report(bench, chosen, only, not options.keep_cache, options.memory)


if __name__ == "__main__":
    sys.exit(main())
