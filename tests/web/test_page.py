"""The page, in Chromium, against a real server and real git."""

import re
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.watch.running import PATIENCE, eventually
from tests.web.site import serving

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
expect.set_options(timeout=PATIENCE * 1000)

AUTH = "def check(user):\n    return user.ok\n\n\ndef login(user):\n    audit(user.name)\n    return check(user)\n"
GUIDE = "# Guide\n\nRead this.\n\n## Limits\n\nTen a second.\n"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, env={"HOME": str(tmp_path_factory.mktemp("home"))}
        )
        yield browser
        browser.close()


@pytest.fixture
def visit(repo, browser):
    """Opens the page. Afterwards it must have had no error, and have asked no other host for anything."""
    repo.commit({"auth.py": AUTH, "docs/guide.md": GUIDE, "web/views.py": "from auth import login\n\nlogin(1)\n"})
    problems = []
    with ExitStack() as stack:

        def visit(address, clone=repo):
            site = stack.enter_context(serving(clone))
            page = stack.enter_context(browser.new_context()).new_page()
            page.site = site
            page.set_default_timeout(PATIENCE * 1000)
            page.on("pageerror", lambda error: problems.append(error.stack))
            page.on("console", lambda said: "Content Security" in said.text and problems.append(said.text))
            page.on("request", lambda sent: f"//127.0.0.1:{site.port}/" in sent.url or problems.append(sent.url))
            page.goto(site.url + address)
            expect(page.locator("#connection")).to_have_text("Live")
            return page

        yield visit
    assert problems == []


def notes(page):
    return page.locator(".view:not(.away) .note")


def write(page, text):
    expect(page.get_by_label("The note, in Markdown")).to_be_focused()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)
    page.keyboard.press("Control+Enter")


def test_a_save_appears_and_a_note_written_on_it_is_in_git(repo, visit):
    page = visit("")
    expect(page.get_by_text("No changes against HEAD")).to_be_visible()
    repo.write({"auth.py": AUTH.replace("user.ok", "user.is_active")})
    expect(page.locator(".change summary")).to_have_text(re.compile("check.*modified"))
    expect(page.locator(".patch .add mark")).to_have_text("is_active")
    expect(page.locator(".tile").nth(1)).to_contain_text("2 in the blast radius")

    page.get_by_role("button", name="Add note").click()
    write(page, "Locked users are **inactive**.")
    expect(notes(page).locator("strong")).to_have_text("inactive")
    assert [note["place"]["target"] for note in repo.notes()] == ["auth.py::check"]

    repo.commit()
    expect(page.get_by_text("No changes against HEAD")).to_be_visible()
    repo.text("scan")
    assert "Locked users are **inactive**." in repo.git("notes", "--ref", "tdocs", "show", "HEAD:auth.py")
    page.get_by_label("Against").fill("HEAD~1")
    page.keyboard.press("Enter")
    expect(page.locator(".patch .del")).to_contain_text("user.ok")
    page.get_by_label("Against").fill("nowhere")
    page.keyboard.press("Enter")
    expect(page.get_by_text("unknown revision 'nowhere'")).to_be_visible()


def test_a_note_is_confirmed_edited_and_reattached_by_keyboard(repo, visit):
    note = repo.annotate("auth.py::check", "First")
    page = visit("")
    page.keyboard.press("t")
    page.keyboard.type("auth")
    page.keyboard.press("Enter")
    expect(notes(page)).to_contain_text("First")
    repo.write({"auth.py": AUTH.replace("user.ok", "user.ok and user.known")})
    expect(notes(page).locator(".chip")).to_have_text("stale")
    page.keyboard.press("]")
    page.keyboard.press("c")
    expect(notes(page).locator(".chip")).to_have_count(0)
    page.keyboard.press("e")
    write(page, "Second")
    expect(notes(page)).to_contain_text("Second")
    expect(notes(page)).to_be_focused()
    page.keyboard.press("a")
    page.keyboard.type("login")
    page.keyboard.press("Enter")
    expect(notes(page).locator(".target")).to_have_text("login")
    assert (repo.where(note), repo.texts()) == (("fresh", "auth.py::login"), ["Second"])


def test_a_draft_outlasts_a_save_and_lands_on_the_lines_that_were_chosen(repo, visit):
    repo.write({"auth.py": "# Uncommitted.\n" + AUTH})
    page = visit("#/files/auth.py")
    page.locator(".source .row").nth(5).click()
    page.keyboard.press("J")
    page.keyboard.press("n")
    page.keyboard.type("Audit ")
    repo.write({"auth.py": "import os\nimport re\n\n\n" + AUTH})
    expect(page.locator(".source .row").first).to_have_text("import os")
    page.keyboard.type("first.")
    page.keyboard.press("Control+Enter")
    expect(notes(page)).to_contain_text("Audit first.")
    assert [note["place"]["target"] for note in repo.notes()] == ["auth.py:9-10"]


def test_markdown_takes_notes_on_sections_and_cards(repo, visit):
    page = visit("#/files/docs/guide.md")
    page.get_by_text("Ten a second.").click()
    page.keyboard.press("n")
    page.get_by_role("button", name="Card").click()
    page.get_by_label("Summary").fill("Rate limits")
    page.get_by_label("Lifecycle").select_option("stable")
    page.get_by_label("Private").check()
    page.get_by_role("button", name="Save").click()
    expect(notes(page)).to_contain_text("Rate limits")
    notes(page).get_by_role("button", name="Edit").click()
    page.get_by_label("To do").fill("Raise it")
    page.get_by_role("button", name="Save").click()
    expect(notes(page).locator(".todo")).to_have_text("Raise it")
    (card,) = repo.notes()
    assert (card["place"]["name"], card["lifecycle"], card["private"]) == ("Limits", "S", True)
    page.on("dialog", lambda dialog: dialog.accept())
    notes(page).get_by_role("button", name="Remove").click()
    expect(notes(page)).to_have_count(0)


def test_notes_are_searched_and_filtered_and_their_html_stays_text(repo, visit):
    html = '<img src=x onerror="document.title=1"><script>document.title=1</script>'
    repo.annotate("auth.py::check", f"{html} [a](javascript:alert(1)) ![b](https://example.com/b.png)", "--tag", "<b>")
    repo.annotate("auth.py::login", "Audited", "--tag", "security")
    repo.text("annotate", "auth.py", "--type", "spec", "--lifecycle", "draft", "--link", "javascript:alert(1)")
    page = visit("#/notes")
    expect(notes(page)).to_have_count(3)
    expect(page.get_by_text(html)).to_be_visible()
    expect(notes(page).locator("img, script, [href^=javascript]")).to_have_count(0)
    for name, text in (("security", "Audited"), ("spec", "javascript:alert(1)"), ("draft", "spec")):
        page.locator(".side .entry", has_text=name).click()
        expect(notes(page)).to_have_count(1)
        expect(notes(page)).to_contain_text(text)
        page.get_by_role("link", name="Clear").click()
        expect(notes(page)).to_have_count(3)
    page.keyboard.press("/")
    page.keyboard.type("audit")
    expect(notes(page)).to_have_count(1)
    page.locator(".side .entry", has_text="stale").click()
    expect(page.get_by_text("No note matches")).to_be_visible()
    repo.write({"auth.py": AUTH.replace("audit(", "record(")})
    expect(notes(page)).to_contain_text("Audited")


def test_a_conflict_is_settled(team, visit):
    first, second = team
    note = first.annotate("auth.py::login")
    first.text("push")
    second.text("pull")
    for clone, text in ((second, "Theirs"), (first, "Ours")):
        clone.text("edit", note, "-m", text)
        clone.text("push")
    page = visit("#/notes", first)
    page.get_by_role("button", name="Choose a version").click()
    page.get_by_role("button", name="Theirs").click()
    expect(notes(page).locator(".conflict")).to_have_count(0)
    assert (first.texts(), first.note(note)["conflicts"]) == (["Theirs"], [])


def test_the_graph_starts_from_folders_or_the_change_and_is_drawn_in_each_form(repo, visit):
    page = visit("#/graph")
    nodes = page.locator(".graph .side .group")
    expect(nodes).to_have_text(re.compile("Unchanged.*auth.py.*web/"))
    repo.write({"auth.py": AUTH.replace("user.ok", "user.fine")})
    expect(nodes).to_have_text(["Modifiedcheck", "Depends on it directlylogin", "Depends on it indirectlyviews.py"])
    pictures = set()

    def is_new():
        picture = page.evaluate(
            "new Promise(requestAnimationFrame).then(() => document.querySelector('canvas').toDataURL())"
        )
        return picture not in pictures and not pictures.add(picture)

    for act in (
        lambda: None,
        lambda: page.keyboard.press("ArrowRight"),
        page.get_by_role("button", name="2D").click,
        page.get_by_label("Switch between light and dark").click,
        lambda: page.keyboard.press("j"),
    ):
        act()
        eventually(is_new)
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("around=auth.py%3A%3Acheck"))
    page.site.process.terminate()
    expect(page.locator("#connection")).to_have_text("Offline")
