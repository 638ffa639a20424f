"""Telling the script's own code and calls from the libraries'."""

from __future__ import annotations

import functools
import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from typing import Any

HOME = os.path.dirname(__file__) + os.sep

_LIBRARIES = tuple(
    folder + os.sep
    for folder in (sysconfig.get_path("stdlib"), os.path.dirname(__file__), *site.getsitepackages(), site.USER_SITE)
    if folder
)


@functools.cache
def is_users(filename: str) -> bool:
    """Tell whether code is the script's own, and not a library's."""
    if filename.startswith("<"):
        return filename.startswith("<cell ")
    installed = any(part in filename for part in ("site-packages", "dist-packages", "hf_modules_cache"))
    return not (installed or (filename + os.sep).startswith(_LIBRARIES) or _is_in_checkout_of_library(filename))


def _is_in_checkout_of_library(filename: str) -> bool:
    folders = (getattr(sys.modules.get(name), "__path__", ()) for name in ("transformers", "trl", "peft", "accelerate"))
    return any(filename.startswith(folder + os.sep) for paths in folders for folder in paths)


def script_is_calling(*, through: tuple[str, ...] = ()) -> bool:
    """Tell whether the script made this call, directly or through files whose paths begin with one of these."""
    skipped = (HOME, *through)
    frame: Any = sys._getframe()
    while frame and frame.f_code.co_filename.startswith(skipped):
        frame = frame.f_back
    return frame is not None and is_users(frame.f_code.co_filename)


def calling_frames() -> Iterator[Any]:
    frame: Any = sys._getframe(1)
    while frame:
        yield frame
        frame = frame.f_back


def script_lines() -> Iterator[tuple[str, int]]:
    """Give the file and the line of each of the script's own calls that is under way."""
    # Reading `f_code` calls the audit hook, so the frames of libraries are left out first.
    own = (frame for frame in calling_frames() if is_users(str(frame.f_globals.get("__file__") or "<cell >")))
    places = ((frame.f_code.co_filename, frame) for frame in own)
    return ((file, frame.f_lineno) for file, frame in places if is_users(file))


def is_inside_method_of(*classes: type) -> bool:
    methods = (frame for frame in calling_frames() if frame.f_code.co_varnames[:1] == ("self",))
    return any(isinstance(frame.f_locals.get("self"), classes) for frame in methods)
