"""Whether a name surely stands for the library's own class, function or object."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from ftfix.analysis.proof.program import Function, Program, binds, name_of, text_of, unusual_methods
from ftfix.analysis.proof.stock import is_only_looked_at


def is_library_name(program: Program, node: ast.AST) -> bool:
    """Say whether this names something of a library's, or a class of the script that only adds methods to one."""
    if isinstance(node, ast.Attribute) and node.attr == "__init__" and isinstance(node.value, ast.Call):
        made = program.parent(program.scope(node))
        return name_of(node.value.func) == "super" and not node.value.args and is_plain_subclass(program, made)
    root = program.root(node)
    writers = [each for each in program.mentions(root) if binds(each)] if isinstance(root, ast.Name) else []
    own = [each for each in writers if not (isinstance(each, ast.alias) and not program.is_own(program.imported(each)))]
    classes = [each for each in own if not isinstance(each, ast.alias)]
    if classes:
        return len(classes) == 1 and is_plain_subclass(program, classes[0])
    meanings = {
        (path.partition(".")[0], path.rpartition(".")[2]) for path in program.paths(root) if not program.is_own(path)
    }
    return len(meanings) == 1


def is_plain_subclass(program: Program, made: ast.AST) -> bool:
    """Say whether this class has one base, of a library's, and only methods and fields with different names."""
    if not isinstance(made, ast.ClassDef) or len(made.bases) != 1 or not program.paths(made.bases[0]):
        return False
    members = [each for each in made.body if not isinstance(each, ast.Expr | ast.Pass)]
    names = {name_of(each.target if isinstance(each, ast.AnnAssign) else each) for each in members} - {""}
    is_dataclass = all(ast.unparse(each) in ("dataclass", "dataclasses.dataclass") for each in made.decorator_list)
    is_plain = len(names) == len(members) and is_dataclass and not unusual_methods(made)
    return is_plain and is_library_name(program, made.bases[0])


def uses_as_values(program: Program, callee: ast.AST) -> Iterator[ast.AST]:
    """Yield the places where the class or module of this callee is handed to code that may change it."""
    root = program.root(callee)
    for mention in program.mentions(root) if isinstance(root, ast.Name) else []:
        whole = program.whole(mention)
        is_owner = f"{ast.unparse(callee)}.".startswith(f"{ast.unparse(whole)}.")
        if is_owner and not binds(mention) and not (_is_only_used(program, whole) or is_only_looked_at(program, whole)):
            yield whole


def _is_only_used(program: Program, node: ast.AST) -> bool:
    """Say whether this is called, inherited from, or part of an annotation."""
    if program.call_of(node) or isinstance(program.parent(node), ast.ClassDef):
        return True
    for outer in program.ancestors(node):
        if isinstance(outer, ast.arg | ast.AnnAssign | Function):
            return node in (vars(outer).get("annotation"), vars(outer).get("returns"))
        if not isinstance(outer, ast.Subscript | ast.Tuple | ast.BinOp):
            break
        node = outer
    return False


def is_library_object(program: Program, node: ast.AST) -> bool:
    """Say whether this is a variable that is set once, to what a library makes, or an attribute of that variable."""
    owner = node.value if isinstance(node, ast.Attribute) else node
    values = _values_of(program, owner)
    return len(values) == 1 and isinstance(values[0], ast.Call) and is_library_name(program, values[0].func)


def is_plain_variable(program: Program, node: ast.AST) -> bool:
    """Say whether this starts from a call or a parameter, and not from an item of a container or from a choice."""
    root = program.root(node)
    values = _values_of(program, root) if isinstance(root, ast.Name) else [root]
    return all(isinstance(each, ast.Call | ast.arg) or program.paths(each) for each in values)


def _values_of(program: Program, variable: ast.AST) -> list[ast.AST]:
    """Return what is assigned to the variable, and for any other way to bind it, that place."""
    writers = filter(binds, program.mentions(variable)) if isinstance(variable, ast.Name) else ()
    return [found.value if isinstance(found := program.parent(each), ast.Assign) else each for each in writers]


def spellings(program: Program, name: str) -> Iterator[ast.AST]:
    """Yield what may have a library set an attribute of this name: a text, or a keyword."""
    texts = ((each, text_of(each) or "") for each in program.all(ast.Constant))
    yield from (each for each, text in texts if text.replace("-", "_").lstrip("_") == name)
    for keyword in program.named(name):
        if isinstance(keyword, ast.keyword) and "Collator" not in name_of(
            getattr(program.parent(keyword), "func", keyword)
        ):
            yield keyword
