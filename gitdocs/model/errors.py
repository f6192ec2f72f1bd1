"""The one error that users see. Each adapter turns it into an exit code, a status or a protocol error."""

from collections.abc import Callable, Iterable


class TdocsError(Exception):
    """An error that the user can put right. The message names the cause, and the hint says what to do about it."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message}\nhint: {self.hint}" if self.hint else self.message


def did_you_mean(word: str, known: Iterable[str], otherwise: str, spelt: Callable[[str], str] = str) -> str:
    """Return a hint that names the near misses of `word`, or `otherwise` when there are none."""
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in known}
    near = dict.fromkeys(spelt(by_folded[name]) for name in get_close_matches(word.casefold(), by_folded, cutoff=0.75))
    return f"did you mean {' or '.join(near)}?" if near else otherwise


def missing_extra(what: str, extra: str) -> TdocsError:
    return TdocsError(
        f"{what} needs the '{extra}' extra, which is not installed",
        f'in a clone of git-tdocs, run ./install.sh, or: pip install ".[{extra}]"',
    )
