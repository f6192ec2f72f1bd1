import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitdocs.features.capture.inbox.redact import Redactor
from gitdocs.model.errors import TdocsError
from tests.features.inbox import fakes

ORDINARY = """\
commit 2ac89889f4cc330eabd50f295dcef02828522c69, run 661f9511-f39c-52e5-b827-557766551111
def login(self, password: str, token: Token | None = None):
    connect(user=user, password=password, token=self.token, api_key=settings.API_KEY)
    token = next(tokens)
    self.password = make_password(raw_password)
    secret = os.environ["SECRET"]
    if password == other or token != expected: pass
sorted(items, key=len); cache_key = "user:42"; max_token=100
password: ${DB_PASSWORD}
api_key = "<your key>"
postgres://shop:${PASSWORD}@db/shop and https://example.com:8080/a@b
PWD=/home/user1/project
The password is wrong, the token was revoked, and Bearer tokens expire.
task-scheduler-with-a-long-name and sk-learn-is-a-library-for-models
"""


@pytest.mark.parametrize("name", fakes.shapes())
def test_each_shape_is_removed_once_and_for_all(name):
    for seed in range(5):
        text, secret = fakes.shapes(seed)[name]
        redacted = Redactor().text(f"Grüße 🎉\0\n{text}\nThe end.")
        assert not fakes.survives(secret, redacted)
        assert redacted.startswith("Grüße 🎉\0\n")
        assert redacted.endswith("\nThe end.")
        assert Redactor().text(redacted) == redacted


@pytest.mark.parametrize("line", ORDINARY.splitlines())
def test_ordinary_text_stays(line):
    assert Redactor().text(line) == line


@pytest.mark.parametrize("value", ["secret", "mypassword", "my-pass-123", "123456", "correct.horse", "x9" * 3000])
def test_a_weak_or_long_password_goes_and_its_name_stays(value):
    assert Redactor().text(f"DB_PASSWORD={value} make") == "DB_PASSWORD=[REDACTED:PASSWORD] make"


def test_a_secret_is_known_again_without_its_context_unless_it_is_a_word():
    redactor = Redactor()
    redactor.learn("password=" + "tulip#4711 and password=" + "postgres")
    assert redactor.text("Tried tulip#4711 on postgres.") == "Tried [REDACTED:PASSWORD] on postgres."


def test_the_name_of_a_field_gives_its_value_away():
    fields = {"db": {"password": "tulips"}, "fetched_at": "2026-01-03", "note": "2026"}
    expected = {"db": {"password": "[REDACTED:PASSWORD]"}, "fetched_at": "2026-01-03", "note": "[REDACTED:CUSTOM]"}
    assert Redactor([r"\d{4}", "note"]).everything(fields) == expected


@pytest.mark.parametrize("form", ["\x1b[32m{}\x1b[0m", "?next=a%3D{}", "line\\n{}", "use\xa0{}"])
def test_a_token_that_touches_what_is_before_it(form):
    token = fakes.shapes()["AWS key id"][1]
    assert Redactor().text(form.format(token)) == form.format("[REDACTED:AWS_KEY]")


def test_own_patterns():
    assert Redactor([r"KÜ-\d+", "q*"]).text("für KÜ-12, KÜ-3") == "für [REDACTED:CUSTOM], [REDACTED:CUSTOM]"
    with pytest.raises(TdocsError, match="not a regular expression"):
        Redactor(["("])


@given(st.text(), st.text(), st.integers(0, 20))
def test_a_token_goes_whatever_stands_around_it(before, after, seed):
    token = fakes.token(seed)
    assert not fakes.survives(token, Redactor().text(f"{before} {token} {after}"))
