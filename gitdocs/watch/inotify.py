"""Linux's file events, read directly.

The kernel queues an event before the write that caused it returns, so emptying the queue tells all that has happened
until now. watchfiles cannot say that, hides an overflow of the queue, and must wake on a timer to look for events.
"""

import ctypes
import errno
import os
import select
import struct
import threading
from collections.abc import Callable, Iterable

Notice = Callable[[str | None, str, bool], None]
"""A function that is given a watched folder, a name in it, and whether that name came or went as a folder.

If the folder is None, events were lost.
"""

_MODIFY, _ATTRIB, _CLOSE_WRITE, _MOVED, _CREATE, _DELETE = 0x2, 0x4, 0x8, 0xC0, 0x100, 0x200
_OVERFLOW, _ONLY_FOLDER, _NO_FOLLOW, _NOT_UNLINKED, _IS_FOLDER = 0x4000, 1 << 24, 1 << 25, 1 << 26, 1 << 30
_MASK = _MODIFY | _ATTRIB | _CLOSE_WRITE | _MOVED | _CREATE | _DELETE | _ONLY_FOLDER | _NO_FOLLOW | _NOT_UNLINKED
_HEADER = struct.Struct("iIII")
_REMOTE = ("nfs", "nfs4", "cifs", "smb3", "9p", "virtiofs", "vboxsf", "ceph", "lustre", "afs", "fakeowner", "fuse")


class Inotify:
    """Watches folders with inotify.

    Its methods are called with `lock` held. They raise OSError when a limit of the system is reached.
    """

    is_exact = True

    def __init__(self, notice: Notice, lock: threading.Condition) -> None:
        self._notice = notice
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._fd = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if self._fd < 0:
            raise OSError(ctypes.get_errno(), "the limit on watchers is reached (fs.inotify.max_user_instances)")
        self._folders: dict[int, str] = {}
        self._numbers: dict[str, int] = {}
        stop, self._stop = os.pipe()
        threading.Thread(target=self._listen, args=(lock, stop), name="file events", daemon=True).start()

    def add(self, folder: str) -> None:
        number = self._libc.inotify_add_watch(self._fd, os.fsencode(folder), _MASK)
        if number >= 0:
            self._folders[number], self._numbers[folder] = folder, number
        elif (cause := ctypes.get_errno()) not in (errno.ENOENT, errno.ENOTDIR, errno.EACCES):
            raise OSError(cause, "the limit on watched folders is reached (fs.inotify.max_user_watches)")

    def remove(self, folders: Iterable[str]) -> None:
        for folder in folders:
            number = self._numbers.pop(folder, -1)
            if self._folders.get(number) == folder:
                del self._folders[number]
                self._libc.inotify_rm_watch(self._fd, number)

    def drain(self) -> None:
        while True:
            try:
                data, at = os.read(self._fd, 1 << 16), 0
            except BlockingIOError:
                return
            while at < len(data):
                number, mask, _, size = _HEADER.unpack_from(data, at)
                at += _HEADER.size + size
                if mask & _OVERFLOW:
                    self._notice(None, "", False)
                elif size and number in self._folders:
                    name = os.fsdecode(data[at - size : at].rstrip(b"\0"))
                    self._notice(self._folders[number], name, bool(mask & _IS_FOLDER))

    def close(self) -> None:
        os.close(self._stop)

    def _listen(self, lock: threading.Condition, stop: int) -> None:
        poll = select.poll()
        for descriptor in (self._fd, stop):
            poll.register(descriptor, select.POLLIN)
        while stop not in dict(poll.poll()):
            with lock:
                self.drain()
        os.close(self._fd)
        os.close(stop)


def is_remote(folder: str) -> bool:
    """Return whether a folder is on a network file system, where the kernel does not report other machines' writes."""
    kind, longest = "", -1
    with open("/proc/self/mounts", errors="surrogateescape") as mounts:
        for line in mounts:
            _, point, filesystem, *_ = line.split()
            point = point.replace("\\040", " ").rstrip("/")
            if (folder + "/").startswith(point + "/") and len(point) >= longest:
                kind, longest = filesystem, len(point)
    return kind.partition(".")[0] in _REMOTE
