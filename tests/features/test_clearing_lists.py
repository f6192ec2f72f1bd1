"""An empty list clears that field of a card, through every interface."""

import json

import pytest

from tests.mcp.agent import connected, process
from tests.web.site import serving


def in_a_batch(repo, arguments):
    repo.json("annotate", "--batch", stdin=json.dumps(arguments) + "\n")


def over_mcp(repo, arguments):
    with connected(process(repo.path)) as agent:
        agent.json("annotate", **arguments)


def over_http(repo, arguments):
    with serving(repo) as site:
        site.json("/api/annotate", arguments)


@pytest.mark.parametrize("annotate", [in_a_batch, over_mcp, over_http])
def test_an_empty_todo_clears_the_list_and_leaves_the_other_fields(repo, annotate):
    repo.commit({"shop.py": "RATE = 1\n"})
    repo.json("annotate", "shop.py", "--todo", "Round it", "--link", "https://example.com", "--summary", "Prices")
    assert repo.notes()[0]["todo"] == ["Round it"]

    annotate(repo, {"target": "shop.py", "todo": []})

    (card,) = repo.notes()
    assert (card["todo"], card["links"], card["summary"]) == ([], ["https://example.com"], "Prices")
