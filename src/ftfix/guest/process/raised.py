"""Describing the exception that ended the script, so that ftfix can decide whose fault it is."""

from __future__ import annotations

import ast
import importlib.metadata
import inspect
import linecache
import os
import re
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

from ..callers import HOME, is_users
from ..devices.refusals import is_refusal
from ..isolation.overlay import Overlay
from ..isolation.refusals import refusals
from ..isolation.switched_off import SwitchedOff
from ..problems import recorded
from ..protocol.results import Origin, Raised
from ..record import record
from .failing import Failing
from .own_checks import checks_a_size, checks_tiny_shape, condition
from .predictions import attributes_too_short, counts_the_steps, depends_on_predictions
from .shell import output_behind

_HIDDEN_FRAMES = (HOME, os.path.join("torch", "overrides.py"), "<frozen importlib")

Answer = TypeVar("Answer")


def describe(error: Exception, overlay: Overlay) -> Raised:
    failing = Failing(error)
    frames = failing.frames
    frame, line = frames[-1]
    filename, message = frame.f_code.co_filename, _message(error)
    shown = _without_guest(traceback.TracebackException.from_exception(error))
    quoted = re.findall(r"""['"]([^'"\n\0]{1,1000})['"]""", message)
    classes = [type(each.f_locals["self"]).__name__ for each, _ in frames if _is_method(each)]
    too_short: set[str] = _asked(attributes_too_short, failing, set())
    return Raised(
        traceback="".join(shown.format()).replace(overlay.root, ""),
        kinds=tuple(kind.__name__ for kind in type(error).__mro__),
        message=message,
        origin=_origin(frame, line),
        place=f"{filename.removeprefix(HOME)}:{line}",
        statement=linecache.getline(filename, line).strip(),
        condition=_asked(condition, failing, ""),
        functions=tuple(dict.fromkeys(each.f_code.co_name for each, _ in frames)),
        classes=tuple(dict.fromkeys([*classes, *_classes_in_a_worker(message)])),
        cause=type(error.__cause__).__name__ if error.__cause__ else "",
        module=_missing_module(error, linecache.getline(filename, line)),
        has_filename=bool(getattr(error, "filename", None)),
        existing_files=tuple(name for name in quoted if overlay.pair(name) and os.path.isfile(name)),
        in_existing_folders=tuple(name for name in quoted if os.path.isdir(os.path.dirname(name))),
        switched_off=SwitchedOff.__name__ in message,
        parses_output_of=_asked(output_behind, failing, ""),
        parses_generated_text=_parses_generated_text(failing),
        depends_on_predictions=_asked(depends_on_predictions, failing, False),
        counts_the_steps=_asked(counts_the_steps, failing, False),
        outruns_the_history="log_history" in too_short,
        misreads_attentions=any(name.endswith("attentions") for name in too_short),
        checks_tiny_shape=_asked(checks_tiny_shape, failing, False),
        checks_a_size=_asked(checks_a_size, failing, False),
        refused_by_gpus=is_refusal(error),
        provoked_by=record.obstacle_behind(error) or refusals.just_made(),
    )


def _missing_module(error: Exception, statement: str) -> str:
    """Name what could not be imported, also where a handler or a check says so in its own words."""
    if isinstance(error, ModuleNotFoundError) and error.name:
        return error.name
    if not re.match(r"\s*(?:raise|assert)\b", statement) or _is_no_tiktoken_file(error):
        return ""
    if isinstance(error.__context__, ModuleNotFoundError):
        return error.__context__.name or ""
    advised = re.search(r"pip3? install (?:-U |--upgrade )?['\"]?(?!\w+[+:])([A-Za-z][\w-]*)", _message(error))
    is_absent = advised and not any(importlib.metadata.distributions(name=advised[1]))
    return advised[1] if advised and is_absent else ""


def _is_no_tiktoken_file(error: Exception) -> bool:
    """transformers asks for tiktoken for any vocabulary that it cannot read. That library's lines end in a rank."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    path = frames[-1].f_locals.get("tiktoken_url") if frames else None
    if not isinstance(path, str) or not os.path.isfile(path):
        return False
    with open(path, "rb") as stream:
        return not re.fullmatch(rb"\S+ \d+\s*", stream.readline(1000))


def _is_method(frame: FrameType) -> bool:
    return frame.f_code.co_varnames[:1] == ("self",) and "self" in frame.f_locals


def _classes_in_a_worker(message: str) -> list[str]:
    """Name the classes in the frames of a DataLoader's worker, which sends them as text."""
    found = []
    for path, line in re.findall(r'File "([^"\n]+)", line (\d+)', message):
        heads = re.findall(r"(?m)^(class|def) (\w+)", "".join(linecache.getlines(path)[: int(line)]))
        found += [name for kind, name in heads[-1:] if kind == "class"]
    return found


def _parses_generated_text(failing: Failing) -> bool:
    from ..stand_ins.sampling import samples  # late, as it imports torch

    if not (failing.own_frames and samples.texts):
        return False
    frame, line = failing.own_frames[-1]
    return samples.broke(failing.error, frame, linecache.getline(frame.f_code.co_filename, line))


def _asked(question: Callable[[Failing], Answer], failing: Failing, otherwise: Answer) -> Answer:
    with recorded("reading the script's failing statement"):
        return question(failing)
    return otherwise


def _message(error: Exception) -> str:
    try:
        return str(error)
    except Exception as unprintable:  # the script's own class
        return f"<{type(unprintable).__name__} in str()>"


def _origin(frame: FrameType, line: int) -> Origin:
    """Say whose code the innermost frame runs.

    A guest frame is also innermost where it hands a call on to native code, or raises what the library would.
    """
    filename = frame.f_code.co_filename
    if not filename.startswith(HOME):
        return Origin.SCRIPT if is_users(filename) else Origin.LIBRARY
    names = {**frame.f_globals, **frame.f_locals}
    if names.get("__raises_as_the_library__"):
        return Origin.LIBRARY
    for node in ast.walk(ast.parse("".join(linecache.getlines(filename)))):
        is_here = isinstance(node, (ast.Raise, ast.Call)) and node.lineno <= line <= (node.end_lineno or line)
        if is_here and (isinstance(node, ast.Raise) or _is_handed_on(node, frame.f_locals)):
            return Origin.LIBRARY
    return Origin.GUEST


def _is_handed_on(node: ast.AST, variables: dict[str, Any]) -> bool:
    """Tell whether this calls a function that the guest was given, and that is not its own."""
    callee = variables.get(node.func.id) if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None
    if callee is None:
        return False
    if callee is variables.get("wrapper"):  # its arguments did not fit, and may not fit the original either
        return not _accepts(variables["original"], variables["args"], variables["kwargs"])
    return not str(getattr(callee, "__module__", "")).startswith(__name__.partition(".")[0])


def _accepts(function: Any, args: Any, kwargs: Any) -> bool:
    try:
        inspect.signature(function).bind(*args, **kwargs)
    except (TypeError, ValueError):  # native functions may have no signature
        return False
    return True


def _without_guest(shown: traceback.TracebackException) -> traceback.TracebackException:
    kept = [frame for frame in shown.stack if not any(part in frame.filename for part in _HIDDEN_FRAMES)]
    shown.stack = traceback.StackSummary.from_list(kept)
    for earlier in (shown.__cause__, shown.__context__):
        if earlier:
            _without_guest(earlier)
    return shown
