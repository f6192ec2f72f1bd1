"""Pairing deleted files with added ones, where their content is the same or git takes them for a rename."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

Files = Mapping[str, str]
"""Maps each path to its blob."""


class Renames(NamedTuple):
    pairs: dict[str, str]
    """The new path of each renamed file, by its old path."""
    tied: dict[str, list[str]]
    """For each deleted file that has several identical successors, their paths."""


class _Copies(NamedTuple):
    """The deleted and the added paths that have one and the same content."""

    olds: list[str]
    news: list[str]


def pair_files(
    deleted: Files, added: Files, similar: Callable[[Files, Files], dict[str, str]], is_blank: Callable[[str], bool]
) -> Renames:
    """Work out which deleted files were renamed to which added ones.

    Files with equal content are paired here, because git picks one of several copies at random. `similar` pairs the
    rest. `is_blank` tells whether a blob is an empty file.
    """
    equal = _equal_files(deleted, added)
    pairs = similar(*({path: blob for path, blob in files.items() if blob not in equal} for files in (deleted, added)))
    doubtful = {}
    for blob, (olds, news) in equal.items():
        if len(olds) == len(news) == 1 and (len(deleted) == len(added) == 1 or not is_blank(blob)):
            pairs[olds[0]] = news[0]
        else:
            doubtful[blob] = equal[blob]

    moves = _commonest_folder_moves(pairs) if doubtful else []
    renames = Renames(pairs, {})
    for blob, copies in doubtful.items():
        _pair_remaining(renames, _pair_by_path(pairs, copies, moves), is_blank(blob), deleted)
    return renames


def _equal_files(deleted: Files, added: Files) -> dict[str, _Copies]:
    """Return the paths of each blob that was both deleted and added."""
    copies: dict[str, _Copies] = {}
    for path, blob in deleted.items():
        copies.setdefault(blob, _Copies([], [])).olds.append(path)
    for path, blob in added.items():
        if blob in copies:
            copies[blob].news.append(path)
    return {blob: group for blob, group in copies.items() if group.news}


def _commonest_folder_moves(pairs: dict[str, str]) -> list[tuple[str, str]]:
    """Return the moves of folders that these renames suggest, with the best supported first."""
    folders: Counter[tuple[str, str]] = Counter()
    for move, count in Counter((_folder(old), _folder(new)) for old, new in pairs.items()).items():
        folders.update(dict.fromkeys(_folder_moves(*move), count))
    return [move for move, _ in folders.most_common()]


def _pair_by_path(pairs: dict[str, str], copies: _Copies, moves: list[tuple[str, str]]) -> _Copies:
    """Add to `pairs` the copies that their paths tell apart, and return the others."""
    free = set(copies.news)
    for old in copies.olds:
        if new := _by_folder(old, free, moves):
            pairs[old] = new
            free.remove(new)
    olds = [old for old in copies.olds if old not in pairs]
    for old, new in _by_ending(olds, sorted(free)).items() if len(olds) > 1 else ():
        pairs[old] = new
        free.remove(new)
    return _Copies([old for old in olds if old not in pairs], sorted(free))


def _pair_remaining(renames: Renames, copies: _Copies, blank: bool, deleted: Files) -> None:
    """Pair the last copy on each side, or else record the copies as tied."""
    olds, news = copies
    folders, paths = set(map(_folder, olds)), set(olds)
    if blank and any(_folder(path) in folders for path in deleted if path not in renames.pairs and path not in paths):
        return  # The folder was deleted, and an empty file elsewhere is no sign that this one moved.
    if len(olds) == len(news) == 1 and (not blank or _name(olds[0]) == _name(news[0])):
        renames.pairs[olds[0]] = news[0]
    elif len(news) > 1 or (news and not blank):
        renames.tied.update(dict.fromkeys(olds, news))


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


def _name(path: str) -> str:
    return path.rpartition("/")[2]


def _folder_moves(old: str, new: str) -> list[tuple[str, str]]:
    """Return the moves of folders that one moved file suggests.

    A file that went from `a/b` to `c/b` suggests that move, and also that `a` became `c`.
    """
    moves = [(old, new)]
    while all(moves[-1]) and _name(moves[-1][0]) == _name(moves[-1][1]):
        moves.append((_folder(moves[-1][0]), _folder(moves[-1][1])))
    return moves


def _by_folder(old: str, free: set[str], moves: list[tuple[str, str]]) -> str | None:
    """Return the path among `free` to which the first fitting move of a folder takes `old`."""
    for source, destination in moves:
        if not source or old.startswith(source + "/"):
            moved = f"{destination}/{old[len(source) :].lstrip('/')}".lstrip("/")
            if moved in free:
                return moved
    return None


def _by_ending(olds: list[str], news: list[str]) -> dict[str, str]:
    """Pair the paths whose last few parts no other path on either side shares."""
    pairs: dict[str, str] = {}
    for length in range(max(path.count("/") for path in olds) + 1, 0, -1):
        endings: dict[tuple[str, ...], tuple[list[str], list[str]]] = {}
        taken = set(pairs.values())
        for side, paths in enumerate(
            ([old for old in olds if old not in pairs], [new for new in news if new not in taken])
        ):
            for path in paths:
                endings.setdefault(tuple(path.split("/")[-length:]), ([], []))[side].append(path)
        pairs |= {before[0]: after[0] for before, after in endings.values() if len(before) == len(after) == 1}
    return pairs
