"""A copy-on-write view of the file system: reads see the user's files, and writes land in a scratch tree."""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterator
from os import listdir, lstat, mkdir, rmdir, unlink, utime
from pathlib import PurePath
from typing import Any

from ..patching import Patch, Wrapper, mapping_argument
from ..protocol.codes import Blocked
from ..record import Stop

MAX_COPY_BYTES = 2**30
WRITING_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND

__raises_as_the_library__ = True  # a missing file or a wrong argument fails here as it would for real

_open = open


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + os.sep)


def is_device(path: str) -> bool:
    return path == os.devnull or (path.startswith(("/dev/", "/proc/", "/sys/")) and not path.startswith("/dev/shm/"))


def _mode(path: str) -> int:
    """Of the real entry, or 0 if there is none."""
    try:
        return lstat(path).st_mode
    except (OSError, ValueError):
        return 0


class Overlay:
    def __init__(self, scratch: str, root: str) -> None:
        self.scratch, self.root = scratch, root
        self.deleted: set[str] = set()
        self.mirrored: set[str] = set()  # shadows that began as copies for native code to read
        self.supply: Callable[[str], None] = lambda path: None  # may create a missing file that is about to be read

    def pair(self, path: Any) -> tuple[str, str] | None:
        """The user's path and its shadow, or None for what needs no shadow: a descriptor, a device, a scratch file."""
        if not isinstance(path, (str, bytes, os.PathLike)) or not (name := os.fsdecode(path)) or "://" in name:
            return None
        full = os.path.abspath(name)
        if within(full, self.root):
            return full[len(self.root) :] or os.sep, full
        if within(full, self.scratch) or is_device(full):
            return None
        return full, os.path.normpath(self.root + full)

    def shows(self, real: str) -> bool:
        return not any(within(real, gone) for gone in self.deleted) and bool(_mode(real))

    def reading(self, path: Any) -> Any:
        if (pair := self.pair(path)) is None:
            return path
        real, shadow = pair
        if not _mode(shadow):
            if self.shows(real):
                return real
            self.supply(real)
        elif shadow in self.mirrored and lstat(shadow).st_mtime_ns == 0 and self.shows(real):
            return real
        return shadow

    def mirror(self, path: str) -> bool:
        """Copy an untouched file. It counts as untouched until a write gives the copy a time."""
        pair = self.pair(path)
        if pair is None or _mode(pair[1]):
            return False
        utime(self.copied(path), ns=(0, 0))
        self.mirrored.add(pair[1])
        return True

    def is_untouched(self, path: str) -> bool:
        """Whether this is the user's own file, and not one that the run wrote."""
        pair = self.pair(path)
        return pair is not None and self.reading(path) == pair[0]

    def writing(self, path: Any, keep: bool = False) -> Any:
        """With `keep`, the shadow starts as a copy."""
        if (pair := self.pair(path)) is None:
            return path
        real, shadow = pair
        self.mirrored.discard(shadow)
        if self.shows(os.path.dirname(real)):
            self._make_folders(os.path.dirname(shadow))
        if keep and not _mode(shadow) and self.shows(real):
            self._copy(real, shadow)
        return shadow

    def copied(self, path: Any) -> Any:
        return self.writing(path, keep=True)

    def folder(self, path: Any) -> Any:
        """A shadow folder that exists, for native code to write into."""
        if pair := self.pair(path):
            self._make_folders(pair[1])
        return pair[1] if pair else path

    def _make_folders(self, shadow: str) -> None:
        if not _mode(shadow):
            self._make_folders(os.path.dirname(shadow))
            with contextlib.suppress(FileExistsError):
                mkdir(shadow)

    def _copy(self, real: str, shadow: str) -> None:
        if os.path.isdir(real):
            mkdir(shadow)
        elif os.path.getsize(real) > MAX_COPY_BYTES:
            raise Stop(Blocked.FILE_TOO_LARGE, path=real)
        else:
            with _open(real, "rb") as source, _open(shadow, "wb") as target:
                shutil.copyfileobj(source, target)

    def patches(self) -> Iterator[Patch]:
        reads = mapping_argument(0, "path", self.reading)
        changes = mapping_argument(0, "path", self.copied)
        wrappers: dict[str, Wrapper] = {
            **dict.fromkeys(("os:stat", "os:lstat", "os:access", "os:readlink", "os:statvfs"), reads),
            **dict.fromkeys(("os:mkdir", "os:chmod", "os:utime", "os:truncate"), changes),
            "os:rename": self._rename,
            "os:replace": self._rename,
            "builtins:open": self._open,
            "io:open_code": reads,
            "os:open": self._os_open,
            "os:chdir": self._chdir,
            "os:listdir": self._listdir,
            "os:scandir": self._scandir,
            "os:link": self._link,
            "os:symlink": mapping_argument(1, "dst", self.writing),
        }
        wrappers.update(dict.fromkeys(("os:remove", "os:unlink", "os:rmdir", "shutil:rmtree"), self._remove))
        if sys.platform == "linux":  # shutil copies these with a file
            wrappers.update({"os:listxattr": reads, "os:getxattr": reads, "os:setxattr": changes})
        for target, wrapper in wrappers.items():
            yield Patch(target, _unless_relative_to_fd(wrapper), everywhere=True)
        yield Patch("os.path:relpath", self._relpath)
        yield Patch("pathlib:PurePath.relative_to", self._relative)
        yield Patch("pathlib:PurePath.is_relative_to", self._relative)

    def _relpath(self, original: Any, path: Any, start: Any = None) -> Any:
        __raises_as_the_library__ = True  # noqa: F841  (what is no path)
        path, start = map(self._as_users, map(os.path.abspath, (path, start or os.curdir)))
        return original(path, start)

    def _relative(self, original: Any, *paths: Any, **kwargs: Any) -> Any:
        return original(*map(self._as_users, paths), **kwargs)

    def _as_users(self, path: Any) -> Any:
        """The working folder is the shadow, and so is what was resolved in it, but `__file__` is the user's."""
        is_shadow = isinstance(path, (str, PurePath)) and within(str(path), self.root)
        return type(path)(str(path)[len(self.root) :] or os.sep) if is_shadow else path

    def _link(self, original: Any, src: Any, dst: Any, **kwargs: Any) -> None:
        original(self.copied(src), self.writing(dst), **kwargs)

    def _open(self, original: Any, file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        target = self.writing(file, keep="w" not in mode) if set(mode) & set("wax+") else self.reading(file)
        return original(target, mode, *args, **kwargs)

    def _os_open(self, original: Any, path: Any, flags: int, *args: Any, **kwargs: Any) -> Any:
        target = self.writing(path, keep=not flags & os.O_TRUNC) if flags & WRITING_FLAGS else self.reading(path)
        return original(target, flags, *args, **kwargs)

    def _chdir(self, original: Any, path: Any) -> None:
        original(self.folder(path) if os.path.isdir(path) else self.reading(path))

    def _remove(self, original: Any, path: Any, *args: Any, **kwargs: Any) -> None:
        pair = self.pair(path)
        if pair is None or not os.path.lexists(path):
            original(self.reading(path), *args, **kwargs)
        elif original.__name__ == "rmdir" and os.listdir(path):
            raise OSError(errno.ENOTEMPTY, os.strerror(errno.ENOTEMPTY), path)
        else:
            self.deleted.add(pair[0])
            _remove_tree(pair[1])

    def _rename(self, original: Any, src: Any, dst: Any, **kwargs: Any) -> None:
        source = self._copy_tree(src)
        original(source, self.writing(dst), **kwargs)
        if pair := self.pair(src):
            self.deleted.add(pair[0])

    def _copy_tree(self, path: Any) -> Any:
        shadow = self.copied(path)
        if self.pair(path) and stat.S_ISDIR(_mode(shadow)):
            for name in os.listdir(shadow):
                self._copy_tree(os.path.join(shadow, name))
        return shadow

    def _listdir(self, original: Any, path: Any = ".") -> Any:
        if (pair := self.pair(path or ".")) is None or isinstance(path, bytes):
            return original(self.reading(path))
        real, shadow = pair
        if not self.shows(real):
            return original(shadow)
        names = [name for name in listdir(real) if os.path.join(real, name) not in self.deleted]
        return list(dict.fromkeys(names + (listdir(shadow) if _mode(shadow) else [])))

    def _scandir(self, original: Any, path: Any = ".") -> Any:
        if self.pair(path or ".") is None or isinstance(path, bytes):
            return original(self.reading(path))
        return _Listing([_Entry(os.fspath(path or "."), name) for name in os.listdir(path)])


def _unless_relative_to_fd(wrapper: Wrapper) -> Wrapper:
    def call(original: Any, *args: Any, **kwargs: Any) -> Any:
        relative = any(key.endswith("dir_fd") and value is not None for key, value in kwargs.items())
        return original(*args, **kwargs) if relative else wrapper(original, *args, **kwargs)

    return call


def _remove_tree(shadow: str) -> None:
    if stat.S_ISDIR(_mode(shadow)):
        for name in listdir(shadow):
            _remove_tree(os.path.join(shadow, name))
        rmdir(shadow)
    elif _mode(shadow):
        unlink(shadow)


class _Entry:
    """An `os.DirEntry` of the merged view."""

    def __init__(self, folder: str, name: str) -> None:
        self.name, self.path = name, os.path.join(folder, name)

    def __fspath__(self) -> str:
        return self.path

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return os.stat(self.path, follow_symlinks=follow_symlinks)

    def is_symlink(self) -> bool:
        return os.path.islink(self.path)

    def is_junction(self) -> bool:
        return False

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.isdir(self.path) and (follow_symlinks or not self.is_symlink())

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return os.path.isfile(self.path) and (follow_symlinks or not self.is_symlink())


class _Listing(contextlib.AbstractContextManager["_Listing"]):
    def __init__(self, entries: list[_Entry]) -> None:
        self._entries = iter(entries)

    def __iter__(self) -> Iterator[_Entry]:
        return self

    def __next__(self) -> _Entry:
        return next(self._entries)

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries = iter(())
