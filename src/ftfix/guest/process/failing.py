"""The exception that ended the script, with the script's code. That is parsed once, and only if it is needed."""

from __future__ import annotations

import ast
import linecache
import traceback
from functools import cached_property
from typing import Any

from ..callers import is_users
from ..record import record
from .dependencies import Code, Dependencies


class Failing:
    def __init__(self, error: Exception) -> None:
        self.error = error
        self.frames = list(traceback.walk_tb(error.__traceback__))  # each with its line, the innermost last
        self.own_frames = [(frame, line) for frame, line in self.frames if is_users(frame.f_code.co_filename)]

    @cached_property
    def dependencies(self) -> Dependencies:
        """Those in the files of the traceback, in the files that ran the model, and in a notebook's cells."""
        files = {frame.f_code.co_filename for frame, _ in self.own_frames}
        files |= {file for file, _ in record.model_lines}
        files |= {name for name in linecache.cache if name.startswith("<cell ")}
        return Dependencies({file: ast.parse("".join(linecache.getlines(file))) for file in files})

    @cached_property
    def statement(self) -> Code | None:
        """The innermost statement of the script that was running."""
        if not self.own_frames:
            return None
        frame, line = self.own_frames[-1]
        return self.dependencies.statement_at(frame.f_code.co_filename, line)

    @property
    def is_in_the_script(self) -> bool:
        """Whether the script's own line raised, and no library that it called."""
        return self.frames[-1] in self.own_frames

    @cached_property
    def test(self) -> Code | None:
        """The test of that statement if it is an `assert`, or of the branch that it stands in if it is a `raise`."""
        statement = self.statement
        if statement and isinstance(statement.node, ast.Assert):
            return statement.part(statement.node.test)
        if statement and isinstance(statement.node, ast.Raise) and statement.conditions:
            return statement.part(statement.conditions[-1])
        return None

    @cached_property
    def variables(self) -> dict[str, Any]:
        """The variables that this statement can read."""
        frame, _ = self.own_frames[-1]
        return {**frame.f_globals, **frame.f_locals}
