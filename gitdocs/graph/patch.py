"""A stored graph's symbol index with some files replaced, and the lookups whose answers that changes."""

from collections.abc import Mapping
from functools import cache

from gitdocs.graph.store import StoredGraph
from gitdocs.graph.symbol_index import FileSymbols, SymbolIndex, index_entries, lookup_id
from gitdocs.model.references import IndexEntry
from gitdocs.syntax.references.extract import linking


class SymbolPatch:
    """New symbols for some files, laid over a stored graph without changing it."""

    def __init__(self, graph: StoredGraph | None, replacements: Mapping[str, FileSymbols | None]) -> None:
        """A replacement of None removes the file. Without a graph, the replacements are all the files there are."""
        self._graph = graph
        self._replacements = replacements
        self._changed_paths: list[str] = []
        self.entry_changes: dict[str, dict[str, int]] = {}
        """For each index entry, by key and then value, how many more files have it than in the stored graph."""
        for path, new in replacements.items():
            if new != (old := self._stored_file(path)):
                self._changed_paths.append(path)
                before, after = _entries(path, old), _entries(path, new)
                for entries, change in ((before - after, -1), (after - before, 1)):
                    for key, value in entries:
                        counts = self.entry_changes.setdefault(key, {})
                        counts[value] = counts.get(value, 0) + change

    def symbol_index(self) -> SymbolIndex:
        """Return the patched symbol index. It caches its answers for as long as the caller keeps it."""
        return SymbolIndex(cache(self._file), cache(self._find))

    def affected_files(self) -> list[str]:
        """Return the stored files that made a lookup whose answer the patch changes."""
        return self._graph.files_depending_on(self.changed_lookups(self._graph)) if self._graph else []

    def changed_lookups(self, graph: StoredGraph) -> set[int]:
        """Return the ids of the lookups that the stored graph and the patched symbol index answer differently."""
        changed = {lookup_id(key) for key in self.entry_changes if set(graph.entry_counts(key)) != set(self._find(key))}
        for path in self._changed_paths:
            old, new = graph.file_symbols(path), self._replacements[path]
            if bool(old) != bool(new):
                changed.add(lookup_id(path))
            before, after = old.symbols if old else {}, new.symbols if new else {}
            changed.update(lookup_id(path, key) for key in before | after if before.get(key) != after.get(key))
        return changed

    def _stored_file(self, path: str) -> FileSymbols | None:
        return self._graph.file_symbols(path) if self._graph else None

    def _file(self, path: str) -> FileSymbols | None:
        return self._replacements[path] if path in self._replacements else self._stored_file(path)

    def _find(self, key: str) -> tuple[str, ...]:
        counts = self._graph.entry_counts(key) if self._graph else {}
        for value, change in self.entry_changes.get(key, {}).items():
            counts[value] = counts.get(value, 0) + change
        return tuple(sorted(value for value, count in counts.items() if count))


def _entries(path: str, file: FileSymbols | None) -> set[IndexEntry]:
    return index_entries(linking(file.language), path, file.symbols) if file else set()
