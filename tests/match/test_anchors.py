"""A target is recognised from its anchor alone, without the text that the anchor was made on."""

from gitdocs.match import descriptions, similarity
from gitdocs.match.anchors import best, match_anchor
from gitdocs.model.address import address
from gitdocs.model.anchor import Anchor
from tests.match.parsed import LOGIN, PRICE, REPORT, module, parsed

SHOP = parsed("shop.py", module(PRICE, REPORT))
EDITED_PRICE = PRICE.replace("100, 2", "100, 3")


def anchor_on(entity=None, lines=None, plain=False):
    spot = SHOP.spot(entity, lines)
    return Anchor(
        target=address(SHOP, entity, lines),
        path=SHOP.path,
        blob=SHOP.blob,
        sha256=SHOP.blob,
        kind=spot.kind,
        name=entity and entity.name,
        lines=spot.span or (1, SHOP.line_count),
        fingerprint=descriptions.fingerprint(SHOP, spot),
        shape=descriptions.shape(SHOP, spot),
        sketch=similarity.sketch(descriptions.features(SHOP, spot)),
        context=similarity.sketch(descriptions.surroundings(SHOP, spot.span)) if spot.span else "",
        plain=plain,
    )


ON_PRICE = anchor_on(SHOP.entities[0])


def recognised(anchor, path, text, **options):
    """Return the targets of the best matches, each with whether its content is unchanged."""
    version = parsed(path, text)
    matches = best(match_anchor(anchor, version, **options))
    return [(address(version, each.spot.entity, each.spot.lines), each.exact) for each in matches]


def test_an_entity_is_recognised_in_its_own_place():
    assert recognised(ON_PRICE, "shop.py", module(LOGIN, PRICE)) == [("shop.py::price", True)]
    assert recognised(ON_PRICE, "shop.py", module(LOGIN, EDITED_PRICE)) == [("shop.py::price", False)]


def test_an_edited_entity_is_recognised_under_its_name_in_another_file():
    assert recognised(ON_PRICE, "tax.py", EDITED_PRICE) == [("tax.py::price", False)]


def test_a_renamed_entity_is_recognised_only_if_any_name_may_be_tried():
    renamed = PRICE.replace("def price", "def cost")
    assert recognised(ON_PRICE, "tax.py", renamed) == [("tax.py::cost", True)]
    assert recognised(ON_PRICE, "tax.py", renamed, any_name=False) == []


def test_the_name_alone_makes_a_candidate_that_does_not_convince():
    (candidate,) = match_anchor(ON_PRICE, parsed("shop.py", LOGIN.replace("login", "price")))
    assert candidate.at_home
    assert not candidate.convincing


def test_two_copies_are_equally_good():
    copies = module(PRICE.replace("def price", "def one"), PRICE.replace("def price", "def two"))
    assert recognised(ON_PRICE, "tax.py", copies) == [("tax.py::one", True), ("tax.py::two", True)]


def test_content_that_is_marked_as_not_distinctive_needs_its_name():
    plain = anchor_on(SHOP.entities[0], plain=True)
    assert recognised(plain, "tax.py", PRICE) == [("tax.py::price", True)]
    assert recognised(plain, "tax.py", PRICE.replace("def price", "def cost")) == []


def test_lines_are_recognised_where_they_moved_to():
    on_lines = anchor_on(lines=(2, 4))
    assert recognised(on_lines, "shop.py", module(LOGIN, PRICE, REPORT)) == [("shop.py:9-11", True)]
    assert recognised(on_lines, "shop.py", module(LOGIN, REPORT)) == []


def test_a_file_is_recognised_by_its_content_and_not_by_its_path():
    assert recognised(anchor_on(), "store.py", module(PRICE, REPORT).replace("\n", "\r\n")) == [("store.py", True)]
    assert recognised(anchor_on(), "shop.py", LOGIN) == []
