"""The memory and CPU time of a process together with all its descendants, read from Linux's /proc."""

import os
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

_SECONDS_BETWEEN_SAMPLES = 0.005


def _read(pid: int, name: str) -> str:
    """Return a file of /proc/PID, or an empty text if the process has ended."""
    try:
        return Path(f"/proc/{pid}/{name}").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return ""


def tree(root: int) -> list[int]:
    """Return a process and its descendants, whichever of its threads started them."""
    pids = [root]
    for pid in pids:
        try:
            threads = os.listdir(f"/proc/{pid}/task")
        except (FileNotFoundError, ProcessLookupError):
            continue
        pids += [int(child) for thread in threads for child in _read(pid, f"task/{thread}/children").split()]
    return pids


def memory_mb(root: int) -> float:
    """Return the summed proportional set size of a tree, in which a page that its processes share counts once."""
    lines = (line for pid in tree(root) for line in _read(pid, "smaps_rollup").splitlines())
    return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) * 1024 / 1e6


def cpu_ms(root: int) -> float:
    """Return the CPU time that a tree has used, including that of children which have ended."""
    ticks = sum(int(field) for pid in tree(root) for field in _read(pid, "stat").rpartition(")")[2].split()[11:15])
    return 1000 * ticks / os.sysconf("SC_CLK_TCK")


@contextmanager
def sampling_memory(root: int) -> Iterator[Future[float]]:
    """Sample a tree's memory until the block ends. The future then holds the peak in megabytes."""
    ended = threading.Event()

    def peak() -> float:
        highest = memory_mb(root)
        while not ended.wait(_SECONDS_BETWEEN_SAMPLES):
            highest = max(highest, memory_mb(root))
        return highest

    with ThreadPoolExecutor(1) as executor:
        try:
            yield executor.submit(peak)
        finally:
            ended.set()
