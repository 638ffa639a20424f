"""Whether a call that spreads a dict gets the key that the interpreter saw in it."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from ftfix.analysis.proof.forks import Forks
from ftfix.analysis.proof.language import is_only_read
from ftfix.analysis.proof.program import Program, binds, is_command, name_of

_READS_A_FILE = re.compile(r"json\.load|yaml\.safe_load|omegaconf\.OmegaConf\.load")
_PASSES_ON = re.compile(r"omegaconf\.OmegaConf\.to_(container|yaml)|hydra\.utils\.instantiate")
_REMOVES_A_KEY = ("pop", "popitem", "clear")


def changes_to_keywords(forks: Forks, call: ast.Call, keyword: str) -> Iterator[ast.AST]:
    """Yield what may keep the key from the call: all but the listed ways to make, fill and read these dicts."""
    program = forks.program
    yield from _removals(program, keyword)
    waiting = _spread_by(call) or (call.args[:1] if _is_one_of(_PASSES_ON, program, call) else [])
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
        for mention in program.mentions(node) if isinstance(node, ast.Name) else ():
            if not binds(mention):
                yield from _changes(forks, mention, call)


def _removals(program: Program, keyword: str) -> Iterator[ast.AST]:
    """Yield what may take the key from any dict."""
    for method in (each for name in _REMOVES_A_KEY for each in program.named(name)):
        removal = program.call_of(method)
        takes_last_item = removal is not None and name_of(method) == "pop" and not removal.args
        if not takes_last_item and _may_be(keyword, removal.args[0] if removal and removal.args else None):
            yield method
    for item in program.all(ast.Subscript, ast.Attribute):
        if isinstance(vars(item)["ctx"], ast.Del) and _may_be(keyword, getattr(item, "slice", None)):
            yield item


def _may_be(keyword: str, key: ast.AST | None) -> bool:
    return not isinstance(key, ast.Constant) or key.value == keyword


def _changes(forks: Forks, mention: ast.AST, call: ast.Call) -> Iterator[ast.AST]:
    """Yield this use of a dict, unless it is a read, or sets one plain value on the way to the call."""
    program, part = forks.program, mention
    while isinstance(user := program.parent(part), ast.Subscript | ast.Attribute) and user.value is part:
        if program.call_of(user):
            break
        part = user
    if binds(part):
        statement = program.statement(part)
        is_plain = isinstance(getattr(statement, "value", None), ast.Constant) or program.parent(mention) is part
        yield from forks.untaken(part) if is_plain and program.scope(part) is program.scope(call) else [part]
        return
    user = program.parent(user) if isinstance(user, ast.keyword) else user
    is_followed = isinstance(user, ast.Call) and (program.definitions(user) or _is_one_of(_PASSES_ON, program, user))
    is_kept = name_of(user) in _REMOVES_A_KEY or isinstance(user, ast.Return)
    if part is mention and not (is_followed or is_kept or is_only_read(program, part)):
        yield part


def _sources(program: Program, node: ast.AST) -> list[ast.expr] | None:
    """Return the dicts that this one is made from. None if it is made in a way that is not listed."""
    if isinstance(node, ast.Dict):
        if not all(key is None or isinstance(key, ast.Constant) for key in node.keys):
            return None
        return [value for key, value in zip(node.keys, node.values, strict=True) if key is None or _is_dict(value)]
    if isinstance(node, ast.Attribute) or (isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant)):
        return [node.value]
    if isinstance(node, ast.Name):
        return _bound_to(program, node)
    if not isinstance(node, ast.Call):
        return None
    if node.func in program.builtin("dict") and not node.args:
        return _spread_by(node)
    if _is_one_of(_READS_A_FILE, program, node) and not node.keywords:
        return []
    if _is_one_of(_PASSES_ON, program, node):
        return node.args[:1]
    functions = program.definitions(node)
    if len(functions) == 1 and isinstance(functions[0], ast.FunctionDef) and not functions[0].decorator_list:
        returns = [each.value for each in ast.walk(functions[0]) if isinstance(each, ast.Return) and each.value]
        return returns if len(returns) == 1 else None
    return None


def _bound_to(program: Program, name: ast.Name) -> list[ast.expr] | None:
    writers = [each for each in program.mentions(name) if binds(each)]
    writer = program.parent(writers[0]) if len(writers) == 1 else None
    if isinstance(writer, ast.Assign) and len(writer.targets) == 1:
        return [writer.value]
    if isinstance(writer, ast.AnnAssign) and writer.value:
        return [writer.value]
    return _passed_as(program, writers[0], writer) if isinstance(writer, ast.arguments) else None


def _passed_as(program: Program, parameter: ast.AST, parameters: ast.arguments) -> list[ast.expr] | None:
    """Return what the function's one call gives for the parameter."""
    function = program.parent(parameters)
    if any(map(is_command, getattr(function, "decorator_list", ()))):
        return []
    named = program.parent(function) if name_of(function) == "__init__" else function
    calls = list(filter(None, map(program.call_of, program.reads(named))))
    if len(calls) != 1:
        return None
    if parameter is parameters.kwarg:
        return _spread_by(calls[0])
    names = [each.arg for each in parameters.args if each.arg != "self"]
    given = dict(zip(names, calls[0].args, strict=False)) | {str(each.arg): each.value for each in calls[0].keywords}
    return [given[name_of(parameter)]] if name_of(parameter) in given else None


def _spread_by(call: ast.Call) -> list[ast.expr]:
    return [each.value for each in call.keywords if each.arg is None]


def _is_dict(node: ast.AST) -> bool:
    return isinstance(node, ast.Dict | ast.DictComp)


def _is_one_of(pattern: re.Pattern[str], program: Program, call: ast.Call) -> bool:
    return any(map(pattern.fullmatch, program.paths(call.func)))
