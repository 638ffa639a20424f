"""A notebook's magics, and shell commands. Those that only install, log in or look around are skipped."""

from __future__ import annotations

import ast
import io
import json
import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..callers import script_is_calling, script_lines
from ..patching import Patch
from ..protocol.codes import Substituted
from ..record import record
from .failing import Failing

_HARMLESS = re.compile(
    r"(?:sudo +)?(?:\S*python[\d.]* +-m +)?(?:\S*/)?(?:pip3?|uv +pip|conda|mamba|apt(?:-get)?|nvidia-smi|nvcc|gpustat"
    r"|(?:huggingface-cli|hf +auth|wandb) +(?:login|whoami|offline|online|disabled)|git +(?:config|lfs +install)"
    r"|ls|pwd|df|du|free|echo|clear|cat|head|tail|wc|grep|tensorboard)(?: |$)"
)

# What a clean checkout answers to the questions with which scripts note their own version.
_GIT = {
    r"rev-parse +--short\S* +HEAD": "0" * 7,
    r"rev-parse +(?:--verify +)?HEAD|(?:log +-1|show +-s) +--\S+%H": "0" * 40,
    r"rev-parse +--abbrev-ref +HEAD|branch +--show-current|describe\b[\w -]*": "dry-run",
    r"(?:status|diff)\b[\w =-]*": "",
}
_OF_EMPTY_TEXT = (ValueError, LookupError, ZeroDivisionError, AssertionError, RuntimeError)


class _Output(NamedTuple):
    """The script asked for a skipped program's output, and got none."""

    program: str
    lines: set[tuple[str, int]]  # of the script, that were running
    progress: int  # what fails after a further milestone has got past reading it


_outputs: list[_Output] = []
# What was skipped although the script may count on it.
skipped: list[str] = []


def patches() -> Iterator[Patch]:
    yield Patch("os:system", _skipping(lambda line, options: 0))
    yield Patch("subprocess:call", _skipping(lambda line, options: 0))
    yield Patch("subprocess:run", _skipping(_completed))
    yield Patch("os:popen", _skipping(lambda line, options: io.StringIO(_output_of(line))))


def output_behind(failing: Failing) -> str:
    """Name the skipped program whose output the script failed to parse, if there is one."""
    recent = [each for each in _outputs if each.progress == record.progress]
    is_own = failing.is_in_the_script or isinstance(failing.error, json.JSONDecodeError)
    finds_nothing = isinstance(failing.error, _OF_EMPTY_TEXT) or "NoneType" in str(failing.error)
    start = (failing.test or failing.statement) if recent and is_own and finds_nothing else None
    if start is None:
        return ""
    calls = (code for code in failing.dependencies.sources_of([start]) if isinstance(code.node, ast.Call))
    lines = {(call.file, line) for call in calls for line in call.lines}
    return next((each.program for each in recent if lines & each.lines), "")


def _skipping(answer: Any) -> Any:
    def call(original: Any, command: Any = None, *args: Any, **kwargs: Any) -> Any:
        command = command or kwargs.pop("args", None)
        line = " ".join(map(str, command)) if isinstance(command, (list, tuple)) else str(command)
        if not (script_is_calling(through=(subprocess.__file__,)) and _is_harmless(line)):
            return original(command, *args, **kwargs)
        _skip(line)
        return answer(line, kwargs)

    return call


def _completed(line: str, options: dict[str, Any]) -> Any:
    output = _output_of(line) if options.get("capture_output") or options.get("stdout") == subprocess.PIPE else ""
    if any(options.get(name) for name in ("text", "universal_newlines", "encoding")):
        return subprocess.CompletedProcess([], 0, output, "")
    return subprocess.CompletedProcess([], 0, output.encode(), b"")


def _output_of(line: str) -> str:
    answer = _answer_of_git(line)
    if answer is None:
        _outputs.append(_Output(_program(line), set(script_lines()), record.progress))
    return answer or ""


def _answer_of_git(line: str) -> str | None:
    asked = (answer for question, answer in _GIT.items() if re.fullmatch(rf"git +(?:-C +\S+ +)?(?:{question})", line))
    return next(asked, None)


def _is_harmless(line: str) -> bool:
    writes = re.search(r"\s>+\s*(?!/dev/null|&)\S", line)
    parts = map(str.strip, re.split(r"&&|;|\|+", line))
    return not writes and all(_HARMLESS.match(part) or _answer_of_git(part) is not None for part in parts)


def _program(line: str) -> str:
    """A line is recorded by its program alone, since the rest may hold a token."""
    words = re.sub(r"^(?:sudo +)?(?:\S*python[\d.]* +-m +)?", "", line.strip()).split()
    return os.path.basename(words[0].partition("=")[0]) if words else ""


def _skip(line: str) -> None:
    record.substituted(Substituted.SKIPPED_PROGRAM, name=_program(line))
    if not _is_harmless(line):
        skipped.append(_program(line))


class Shell:
    """What `get_ipython()` returns in a notebook."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.user_ns = names

    def system(self, line: str) -> None:
        if re.fullmatch(r"mkdir +[\w/. -]+", line := self._expanded(line)):
            for folder in (word for word in line.split()[1:] if not word.startswith("-")):
                os.makedirs(folder, exist_ok=True)
        else:
            _skip(line)

    def getoutput(self, line: str) -> list[str]:
        _skip(line)
        return _output_of(line).splitlines()

    def magic(self, line: str) -> None:
        name, _, rest = line.lstrip("%").partition(" ")
        self.run_line_magic(name, rest)

    def run_line_magic(self, name: str, line: str) -> None:
        line = self._expanded(line.strip())
        setting = re.fullmatch(r"(\w+)\s*[= ]\s*(.*)", line)
        folder = os.path.expanduser(line.removeprefix("-q ").replace("\\ ", " ").strip("\"'"))
        if name in ("env", "set_env") and setting:
            os.environ[setting[1]] = setting[2]
        elif name == "cd" and os.path.isdir(folder):
            os.chdir(folder)
        elif name in ("cd", "run", "mkdir", "pip", "conda", "cp", "mv", "rm"):
            self.system(f"{name} {line}")

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name in ("writefile", "file"):
            *options, path = shlex.split(self._expanded(line))
            with open(os.path.expanduser(path), "a" if options else "w", encoding="utf-8") as stream:
                stream.write(cell)
        elif name in ("bash", "sh", "shell", "script"):
            commands = (each.partition("#")[0].strip() for each in cell.replace("\\\n", "").split("\n"))
            for command in filter(None, commands):
                self.system(command)

    def _expanded(self, line: str) -> str:
        return re.sub(r"\{(\w+)\}|\$(\w+)", lambda name: str(self.user_ns.get(name[1] or name[2], name[0])), line)
