"""A range of lines is carried from one version of a text to the next."""

from random import Random

import pytest

from gitdocs.match.ranges import carry
from tests.match.parsed import LOGIN, PRICE, REPORT, invented_body, module, parsed

SHIPPING = "    shipping = carrier.quote(item.weight, item.origin)\n"


def carried(old, lines, new, **stretches):
    return carry(parsed("a.py", old), lines, parsed("a.py", new), **stretches)


def test_a_change_of_layout_keeps_all_of_a_range():
    assert carried(PRICE, (2, 3), PRICE.replace("    ", "\t").replace("\n", "\r\n")) == ((2, 3), 1)


def test_a_range_grows_around_lines_that_are_added_inside_it():
    assert carried(PRICE, (3, 4), PRICE.replace(SHIPPING, "    log(tax)\n" + SHIPPING)) == ((3, 5), 1)


def test_a_range_shrinks_when_its_last_line_is_deleted():
    lines, kept = carried(PRICE, (2, 4), PRICE.replace(SHIPPING, ""))
    assert lines == (2, 3)
    assert 0.5 < kept < 1


def test_a_reworded_line_is_found_among_new_ones():
    lines, kept = carried(
        PRICE, (4, 4), PRICE.replace(SHIPPING, "    log(tax)\n" + SHIPPING.replace("origin", "depot"))
    )
    assert lines == (5, 5)
    assert 0.5 < kept < 1


@pytest.mark.parametrize("replacement", ["", "    audit.record(customer)\n"])
def test_a_line_that_was_deleted_or_replaced_is_gone(replacement):
    assert carried(PRICE, (4, 4), PRICE.replace(SHIPPING, replacement)) is None


def test_the_given_stretches_decide_between_equal_lines():
    new = module(PRICE, REPORT, PRICE)
    assert carried(module(LOGIN, PRICE), (9, 10), new, within=(8, 12), into=(15, 19)) == ((16, 17), 1)


@pytest.mark.parametrize("seed", range(20))
def test_edits_outside_a_range_only_shift_it(seed):
    random = Random(seed)
    above, inside, below = (invented_body(random)[: random.randint(1, 6)] for _ in range(3))
    new_above, new_below = (
        random.sample(part + invented_body(random), random.randint(0, 7)) for part in (above, below)
    )
    old, new = "".join(above + inside + below), "".join(new_above + inside + new_below)
    lines, expected = ((len(start) + 1, len(start) + len(inside)) for start in (above, new_above))
    assert carried(old, lines, new) == (expected, 1)
