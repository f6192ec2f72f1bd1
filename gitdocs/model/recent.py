"""An in-memory cache that is bounded by the size of what it holds."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Recent(Generic[K, V]):
    """Keeps the most recently used values whose sizes sum to at most `capacity`, and always the latest."""

    def __init__(self, capacity: int, size: Callable[[V], int]) -> None:
        self._values: OrderedDict[K, V] = OrderedDict()
        self._capacity = capacity
        self._size = size
        self._used = 0

    def get(self, key: K) -> V | None:
        value = self._values.get(key)
        if value is not None:
            self._values.move_to_end(key)
        return value

    def put(self, key: K, value: V) -> V:
        self.drop(key)
        self._values[key] = value
        self._used += self._size(value)
        while self._used > self._capacity and len(self._values) > 1:
            self._used -= self._size(self._values.popitem(last=False)[1])
        return value

    def drop(self, key: K) -> None:
        if key in self._values:
            self._used -= self._size(self._values.pop(key))

    def clear(self) -> None:
        self._values.clear()
        self._used = 0
