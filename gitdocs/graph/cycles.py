"""Finding the groups of nodes that all lead to each other."""

from collections.abc import Iterable


def cycles(edges: Iterable[tuple[str, str]]) -> list[list[str]]:
    """Return the strongly connected components that have more than one node, the largest first.

    This is Kosaraju's algorithm, written without recursion.
    """
    forward: dict[str, list[str]] = {}
    backward: dict[str, list[str]] = {}
    for source, target in edges:
        forward.setdefault(source, []).append(target)
        backward.setdefault(target, []).append(source)
    finished, seen = [], set()
    for root in forward:
        if root not in seen:
            seen.add(root)
            stack = [(root, iter(forward[root]))]
            while stack:
                onward = next((node for node in stack[-1][1] if node not in seen), None)
                if onward is None:
                    finished.append(stack.pop()[0])
                else:
                    seen.add(onward)
                    stack.append((onward, iter(forward.get(onward, ()))))
    groups = []
    for root in reversed(finished):
        if root in seen:
            seen.remove(root)
            group = [root]
            for node in group:
                earlier = [source_node for source_node in dict.fromkeys(backward.get(node, ())) if source_node in seen]
                seen.difference_update(earlier)
                group += earlier
            groups.append(sorted(group))
    return sorted((group for group in groups if len(group) > 1), key=lambda group: (-len(group), group))
