import pytest

from gitdocs.syntax.error_recovery import recover_outline
from gitdocs.syntax.extract import extract

PYTHON = '''\
class Shop:
    """A shop."""

    def first(self):
        return "one"

    def typed(self, a):
        total = a + 1
        log(total)
HERE
    def after(self):
        """Doc."""
        return [1, 2]


def last(a, b):
    return a + b  # sum
'''
BRACES = {
    "java": ("class Shop {{\n{}}}\n\nclass Last {{}}\n", "  int {}(int a) {{\n    log(a);\n{}    return a;\n  }}\n\n"),
    "typescript": ("class Shop {{\n{}}}\n\nclass Last {{}}\n", "  {}(a: A) {{\n    log(a);\n{}    return a;\n  }}\n\n"),
    "csharp": (
        "class Shop {{\n{}}}\n\nclass Last {{}}\n",
        "  int {}(int a) {{\n    log(a);\n{}    return a;\n  }}\n\n",
    ),
    "go": ("package shop\n\n{}", "func (s Shop) {}(a int) int {{\n\tlog(a)\n{}\treturn a\n}}\n\n"),
    "rust": ("impl Shop {{\n{}}}\n", "  fn {}(a: u8) -> u8 {{\n    log(a);\n{}    a\n  }}\n\n"),
}
SOURCES = {"python": PYTHON} | {
    language: file.format(
        "".join(method.format(name, "HERE" * (name == "typed")) for name in ("first", "typed", "after"))
    )
    for language, (file, method) in BRACES.items()
}


def recovered(language, before, after):
    previous, damaged = extract(language, before.encode())[0], extract(language, after.encode())[0]
    assert damaged.damaged
    assert not previous.damaged
    return previous, recover_outline(previous, before.encode(), damaged, after.encode())


def by_name(outline, source):
    return {e.name: (e.kind, e.own, e.layout, source[e.start : e.end]) for e in outline.entities}


def changed(language, before, after):
    """The names of the entities that are gone, new, and modified. The module must be unchanged."""
    previous, outline = recovered(language, before, after)
    old, new = by_name(previous, before), by_name(outline, after)
    assert (outline.own, outline.layout) == (previous.own, previous.layout)
    assert len(new) == len(outline.entities)
    assert all(old[name] == new[name] for name in old if name.endswith(("first", "last", "Last")))
    return sorted(old.keys() - new), sorted(new.keys() - old), [n for n in old if n in new and old[n][:3] != new[n][:3]]


@pytest.mark.parametrize("language", SOURCES)
@pytest.mark.parametrize("typing", ["log(a,", "b = [1,", 'b = "open', 'b = """open', "if (a) {", "/* open", "def ("])
def test_only_the_entity_being_typed_in_is_modified(language, typing):
    before, after = SOURCES[language].replace("HERE", ""), SOURCES[language].replace("HERE", f"        {typing}\n")
    assert changed(language, before, after) == ([], [], ["Shop.typed"])


@pytest.mark.parametrize("language", BRACES)
def test_a_missing_brace(language):
    head, _, tail = SOURCES[language].partition("HERE")
    assert changed(language, head + tail, head + tail.replace("}", "", 1)) == ([], [], ["Shop.typed"])


@pytest.mark.parametrize("header", ["def ", "def typed(self, a", "def typed"])
def test_a_half_typed_header(header):
    before = PYTHON.replace("HERE", "")
    assert changed("python", before, before.replace("def typed(self, a):", header)) == ([], [], ["Shop.typed"])


def test_what_was_really_deleted_or_added_stays_so():
    deleted = PYTHON[PYTHON.index("    def after") : PYTHON.index("\n\ndef last")]
    after = "def new():\n    pass\n\n\n" + PYTHON.replace(deleted, "").replace("HERE", "        log(\n")
    assert changed("python", PYTHON.replace("HERE", ""), after) == (["Shop.after"], ["new"], ["Shop.typed"])


def test_comments_stay_where_they_are():
    after = PYTHON.replace("HERE", '        b = """open\n')
    offsets = memoryview(recovered("python", PYTHON.replace("HERE", ""), after)[1].comments).cast("I").tolist()
    found = [after[start:end] for start, end in zip(offsets[::2], offsets[1::2], strict=True)]
    assert found == ['"""A shop."""', '"""Doc."""', "# sum"]


def test_an_edit_far_from_the_damage_gets_its_true_fingerprints():
    before = SOURCES["java"].replace("HERE", "")
    edited = SOURCES["java"].replace("log(a);", "log(a); // why", 1)
    outline = recovered("java", before, edited.replace("HERE", "    log(a)\n"))[1]
    assert outline.entities[1] == extract("java", edited.replace("HERE", "").encode())[0].entities[1]
