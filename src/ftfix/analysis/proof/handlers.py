"""Whether a `try` or a `with` lets a script go on after an error."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ftfix.analysis.proof.exits import is_failure
from ftfix.analysis.proof.program import Definition, Program, binds, name_of

# These neither catch an error nor decide whether their code runs.
_PLAIN_MANAGERS = re.compile(
    r"open|no_grad|inference_mode|autocast|(local_)?main_process_first|accumulate|tqdm|init|start_run|catch_warnings"
    r"|TemporaryDirectory|nullcontext|as_target_tokenizer|sdpa?_kernel"
)
_RARE_ERRORS = ("KeyboardInterrupt", "OutOfMemoryError")
_JUMPS = ast.Return | ast.Break | ast.Continue


@dataclass(frozen=True)
class Handlers:
    """`errors` are the classes that the fault raises, where they are known."""

    program: Program
    errors: Sequence[str]

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield what may catch an error at the node, or catch an earlier one and so skip the node."""
        scope = self.program.scope(node)
        for outer in self.program.ancestors(node):
            if outer is scope:
                return
            if isinstance(outer, ast.With | ast.AsyncWith):
                managers = (each.context_expr for each in outer.items)
                yield from (each for each in managers if not self._lets_errors_through(each, outer.body))
            elif hasattr(outer, "handlers") and self._may_save(outer, node):
                yield outer

    def is_rare(self, handler: ast.AST) -> bool:
        """Say whether this handles only an interruption or a full GPU, which the script does not raise itself."""
        name = name_of(handler.type) if isinstance(handler, ast.ExceptHandler) and handler.type else ""
        users = map(self.program.parent, self.program.named(name))
        return name in _RARE_ERRORS and all(isinstance(each, ast.ExceptHandler) for each in users)

    def _lets_errors_through(self, manager: ast.AST, block: list[ast.stmt]) -> bool:
        if not isinstance(manager, ast.Call):
            return False
        if self.program.paths(manager.func) == ["contextlib.suppress"]:
            return _raises_only_once(self.program, block) and not any(map(self._may_catch, manager.args))
        if own := self.program.definitions(manager):
            return all(map(_catches_nothing, own))
        return bool(_PLAIN_MANAGERS.fullmatch(name_of(manager.func))) and self._is_foreign(manager.func)

    def _is_foreign(self, callee: ast.AST) -> bool:
        is_variable = isinstance(callee, ast.Name) and callee not in self.program.builtin(callee.id)
        return not is_variable or all(
            path.endswith(f".{name_of(callee)}") for path in self.program.paths(callee) or [""]
        )

    def _may_save(self, statement: ast.AST, node: ast.AST) -> bool:
        parts = vars(statement)
        if any(isinstance(each, _JUMPS | ast.Raise) for last in parts["finalbody"] for each in ast.walk(last)):
            return True
        if not any(self.program.holds(each, node) for each in (*parts["body"], *parts["orelse"])):
            return False
        handlers = [each for each in parts["handlers"] if not self.is_rare(each)]
        if _raises_only_once(self.program, parts["body"]) and self.program.holds(parts["body"][0], node):
            handlers = [each for each in handlers if self._may_catch(each.type)]
            handlers = handlers[:1] if handlers and self._surely_catches(handlers[0].type) else handlers
        return not all(self._fails(each.body) for each in handlers)

    def _may_catch(self, caught: ast.expr | None) -> bool:
        classes = caught.elts if isinstance(caught, ast.Tuple) else [caught]
        return not self.errors or any(self._builtin(each) is None or self._surely_catches(each) for each in classes)

    def _surely_catches(self, caught: ast.expr | None) -> bool:
        kind = self._builtin(caught)
        return kind is not None and any(issubclass(getattr(builtins, error), kind) for error in self.errors)

    def _builtin(self, node: ast.expr | None) -> type | None:
        kind = getattr(builtins, name_of(node), None) if node and node in self.program.builtin(name_of(node)) else None
        return kind if isinstance(kind, type) else None

    def _fails(self, block: Sequence[ast.stmt], *, is_helper: bool = False) -> bool:
        """Say whether a handler only reports, and then ends the script with an error or passes its own on."""
        *reports, last = block
        if not all(isinstance(each, ast.Expr | ast.Import) for each in reports):
            return False
        if isinstance(last, ast.Raise):
            made = last.exc.func if isinstance(last.exc, ast.Call) else last.exc
            return made is None or (name_of(made).endswith("Error") and made in self.program.builtin(name_of(made)))
        if not (isinstance(last, ast.Expr) and isinstance(last.value, ast.Call)):
            return False
        writers = [each for each in self.program.mentions(last.value.func) if binds(each)]
        if len(writers) == 1 and isinstance(helper := writers[0], ast.FunctionDef) and not is_helper:
            is_plain = not (helper.decorator_list or any(isinstance(each, ast.Yield) for each in ast.walk(helper)))
            return is_plain and isinstance(last.value.func, ast.Name) and self._fails(helper.body, is_helper=True)
        return is_failure(self.program, last.value)


def _catches_nothing(manager: Definition) -> bool:
    if isinstance(manager, ast.ClassDef):
        leaves = [each for each in manager.body if name_of(each) == "__exit__"]
        ends = (each for leave in leaves for each in ast.walk(leave) if isinstance(each, ast.Return | ast.Raise))
        is_plain = all(isinstance(each, ast.FunctionDef) and not each.decorator_list for each in leaves)
        return len(leaves) == 1 and is_plain and not any(ends)
    catching = (
        each for each in ast.walk(manager) if isinstance(each, ast.ExceptHandler | ast.With | ast.Raise | _JUMPS)
    )
    return list(map(name_of, manager.decorator_list)) == ["contextmanager"] and not any(catching)


def _raises_only_once(program: Program, block: list[ast.stmt]) -> bool:
    """Say whether no other error can come first: the block is one import, or makes one object from constants."""
    statement = block[0] if len(block) == 1 else None
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return len(statement.names) == 1
    # A class refuses a keyword before it runs. A function such as `from_pretrained` does so much later.
    made = statement.value if isinstance(statement, ast.Assign | ast.Expr | ast.Return) else None
    if not (isinstance(made, ast.Call) and name_of(made.func)[:1].isupper() and not program.definitions(made)):
        return False
    arguments = (*made.args, *(each.value for each in made.keywords))
    return bool(program.paths(made.func)) and all(isinstance(each, ast.Constant) for each in arguments)
