"""Whether a call that spreads a dict gets the key that the interpreter saw in it."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from ftfix.analysis.proof.forks import Forks
from ftfix.analysis.proof.language import is_only_read
from ftfix.analysis.proof.program import Program, binds, name_of

_READS_A_FILE = (["json.load"], ["yaml.safe_load"])


def changes_to_keywords(forks: Forks, call: ast.Call, keyword: str) -> Iterator[ast.AST]:
    """Yield what may keep the key from the call: all but the listed ways to make, fill and read these dicts."""
    program = forks.program
    waiting: list[ast.AST] = [each.value for each in call.keywords if each.arg is None]
    if not waiting:
        yield call  # the key comes in some other way
    seen: set[ast.AST] = set()
    while waiting:
        node = waiting.pop()
        if node in seen:
            continue
        seen.add(node)
        yield from forks.untaken(node)
        yield from (each for each in program.ancestors(node) if getattr(each, "handlers", None))
        sources = _sources(program, node)
        if sources is None:
            yield node
        waiting += sources or ()
        if isinstance(node, ast.Name):
            reads = (each for each in program.mentions(node) if not binds(each) and each not in seen)
            yield from (each for each in reads if not _keeps(program, each, keyword))
            for fill in filter(None, (_filling(program, each) for each in program.mentions(node))):
                yield from forks.untaken(fill)
                yield from [fill] if program.scope(fill) is not program.scope(call) else []


def _sources(program: Program, node: ast.AST) -> list[ast.AST] | None:
    """Return the dicts that this one is made from. None if it is made in a way that is not listed."""
    if isinstance(node, ast.Dict):
        is_written_out = all(key is None or isinstance(key, ast.Constant) for key in node.keys)
        return (
            [value for key, value in zip(node.keys, node.values, strict=True) if key is None]
            if is_written_out
            else None
        )
    if isinstance(node, ast.Subscript):
        return [node.value] if isinstance(node.slice, ast.Constant) else None
    if isinstance(node, ast.Name):
        return _bound_to(program, node)
    if not isinstance(node, ast.Call):
        return None
    if node.func in program.builtin("dict") and not node.args:
        return [each.value for each in node.keywords if each.arg is None]
    if program.paths(node.func) in _READS_A_FILE and not node.keywords:
        return []
    functions = program.definitions(node)
    if len(functions) == 1 and isinstance(functions[0], ast.FunctionDef) and not functions[0].decorator_list:
        returns = [each.value for each in ast.walk(functions[0]) if isinstance(each, ast.Return) and each.value]
        return [*returns] if len(returns) == 1 else None
    return None


def _bound_to(program: Program, name: ast.Name) -> list[ast.AST] | None:
    writers = [each for each in program.mentions(name) if binds(each)]
    if len(writers) != 1:
        return None
    writer = program.parent(writers[0])
    if isinstance(writer, ast.Assign) and len(writer.targets) == 1:
        return [writer.value]
    if isinstance(writer, ast.AnnAssign) and writer.value:
        return [writer.value]
    if isinstance(writer, ast.arguments) and writer.kwarg is writers[0]:
        function = program.parent(writer)
        named = program.parent(function) if name_of(function) == "__init__" else function
        calls = filter(None, map(program.call_of, program.reads(named)))
        return [each.value for call in calls for each in call.keywords if each.arg is None]
    return None


def _filling(program: Program, mention: ast.AST) -> ast.AST | None:
    """Return the `options["key"] = value` of this mention."""
    user = program.parent(mention)
    return user if isinstance(user, ast.Subscript) and isinstance(user.ctx, ast.Store) else None


def _keeps(program: Program, mention: ast.AST, keyword: str) -> bool:
    """Say whether this use of a dict leaves the key in it, and in the dicts that it holds."""
    while isinstance(user := program.parent(mention), ast.Subscript) and user.value is mention:
        if isinstance(user.ctx, ast.Del):
            return _is_another_key(user.slice, keyword)
        if binds(user):
            return True
        mention = user
    if isinstance(user, ast.Attribute) and user.attr == "pop" and (removal := program.call_of(user)):
        return bool(removal.args) and _is_another_key(removal.args[0], keyword)
    is_item = isinstance(mention, ast.Subscript) and isinstance(user, ast.keyword | ast.Call)
    return is_item or isinstance(user, ast.Return) or is_only_read(program, mention)


def _is_another_key(key: ast.AST, keyword: str) -> bool:
    return isinstance(key, ast.Constant) and key.value != keyword
