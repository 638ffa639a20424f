"""Whether the libraries are as they were released, and a name stands for the library's own class or function."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Collection, Iterator

from ftfix.analysis.probes import LIBRARIES
from ftfix.analysis.proof.language import is_only_read
from ftfix.analysis.proof.program import PARSES_FLAGS, Program, binds, is_special, name_of, text_of

_PATCHING_PACKAGES = {"mock", "pytest", "_pytest", "wrapt", "gorilla", "patchy", "forbiddenfruit", "fastcore"}
_HARMLESS_SETTINGS = re.compile(
    r"torch\.(backends|_dynamo|_inductor)\..*|torch\.load|sys\.(argv|path|std(out|err))|datasets\.config\..*"
    r"|transformers\.models\.\w+\.modeling_\w+\.\w*(Attention\d?|MLP|Norm|Embedding|Layer)(\.\w+)?"
)
_ONLY_LOOK = ("hasattr", "getattr", "dir", "print", "isinstance", "issubclass", "HfArgumentParser", "TrlParser")
_OTHER_COPY = re.compile(rf"-packages|vendor|third.?party|{'|'.join(LIBRARIES)}")
_IS_A_SHIM = re.compile(r"compat|shim|patch|backport|polyfill")
_CODE_FILE = re.compile(r"\S*\.py")
_WRITES = ("write", "write_text", "writelines", "writestr", "copyfile", "symlink", "symlink_to")
_USUAL = re.compile(r"numpy|pandas|sklearn|scipy|tqdm|wandb|yaml|matplotlib|seaborn|nltk|fire|bitsandbytes|PIL")
# A text may be code for `exec`, a formula, a YAML tag or a pickle.
_CODE_IN_TEXT = re.compile(
    rf"(?m)^\s*(import|from) ({'|'.join(LIBRARIES)})\b|setattr|builtins|import_module|!!python/|\.(__\w+__|pop|clear)\("
)


def changes_to_libraries(program: Program) -> Iterator[ast.AST]:
    """Yield what may change a library, or a module of Python's."""
    yield from (use for use, path in program.imported_uses if not _is_plain_use(program, use, path))
    for constant in program.all(ast.Constant):
        text = text_of(constant) or ""
        is_name = text.isidentifier() and is_special(text) and text not in ("__main__", "__version__", "__name__")
        if is_name or (_CODE_IN_TEXT.search(text) and not isinstance(program.parent(constant), ast.Expr)):
            yield constant
    for node, owner, name in _stores(program):
        paths = [f"{path}.{name}" for path in program.paths(owner)]
        changes_a_module = any(_is_relied_on(path) and not _HARMLESS_SETTINGS.fullmatch(path) for path in paths)
        if changes_a_module or (name is None and not _holds_only_options(program, owner)):
            yield node


def stores_of(program: Program, names: Collection[str]) -> Iterator[ast.AST]:
    """Yield what may give one of these names to a class, a module or an object."""
    return (node for node, owner, name in _stores(program) if name in names and not _is_self(program, owner))


def _is_self(program: Program, node: ast.AST) -> bool:
    method = program.scope(node)
    is_method = isinstance(program.parent(method), ast.ClassDef) and not getattr(method, "decorator_list", True)
    return is_method and name_of(node) == "self"


def _holds_only_options(program: Program, owner: ast.AST) -> bool:
    """Say whether this is the result of `parse_args`, where any name may be set."""
    mentions = program.mentions(owner) if isinstance(owner, ast.Name) else []
    values = [getattr(program.parent(each), "value", each) for each in mentions if binds(each)]
    return bool(values) and all(
        isinstance(each, ast.Call) and name_of(each.func) == "parse_args" and not each.keywords for each in values
    )


def unread_code(program: Program, packages: Collection[str]) -> Iterator[ast.AST]:
    """Yield what may bring in code that was not read, and that patches a library or takes its place.

    `packages` are the imported ones that are not among the project's files.
    """
    for loader in program.named("import_module"):
        call = program.call_of(loader)
        if call and (text_of(call.args[0]) or "" if call.args else "").partition(".")[0] not in LIBRARIES:
            yield call
    paths = [each for each in program.named("path") if "sys.path" in program.paths(each)]
    for statement in map(program.statement, paths):
        if _OTHER_COPY.search(ast.unparse(statement)):
            yield statement
    files = [each for each in program.all(ast.Constant) if _CODE_FILE.fullmatch(text_of(each) or "")]
    writes_code = bool(files) and any(map(program.named, _WRITES))
    yield from files if writes_code else ()
    for alias in program.all(ast.alias):
        package = program.imported(alias).partition(".")[0]
        if alias.name == "*" and package in packages and package not in ("typing", "transformers"):
            yield alias
        elif package in packages and package not in LIBRARIES and package not in sys.stdlib_module_names:
            uses = [program.whole(each) for each in program.named(name_of(alias)) if isinstance(each, ast.Name)]
            is_for_effect = all(isinstance(program.parent(program.call_of(each) or each), ast.Expr) for each in uses)
            follows_a_path = any(not program.is_later(path, alias) for path in paths)
            may_patch = follows_a_path and is_for_effect and not _USUAL.fullmatch(package)
            if may_patch or _IS_A_SHIM.search(package):
                yield alias


def _is_plain_use(program: Program, node: ast.AST, path: str) -> bool:
    package, *parts = path.split(".")
    if package not in LIBRARIES or _HARMLESS_SETTINGS.fullmatch(path):
        return package not in _PATCHING_PACKAGES
    if not parts:
        return is_only_looked_at(program, node)
    user = program.parent(node)
    has_item_set = isinstance(user, ast.Subscript) and binds(user)
    is_private = package != "torch" and any(part.startswith("_") and not is_special(part) for part in parts)
    is_table_given_away = parts[-1].isupper() and isinstance(user, ast.Call) and bool(program.definitions(user))
    is_function_called = program.call_of(node) and not any(part.startswith("_") for part in parts[:-1])
    registers = parts[-1].startswith("register") and package != "torch"
    return not (has_item_set or is_table_given_away or registers or (is_private and not is_function_called))


def is_only_looked_at(program: Program, node: ast.AST) -> bool:
    user = program.parent(node)
    user = program.parent(user) if isinstance(user, ast.Tuple | ast.List) else user
    return isinstance(user, ast.Call) and name_of(user.func) in _ONLY_LOOK


def _stores(program: Program) -> Iterator[tuple[ast.AST, ast.AST, str | None]]:
    """Yield each place that may set an attribute, with its owner, and its name where that is written out."""
    yield from ((each, each.value, each.attr) for each in program.all(ast.Attribute) if binds(each))
    for call in filter(None, map(program.call_of, (*program.builtin("setattr"), *program.builtin("delattr")))):
        if call.args:
            yield call, call.args[0], text_of(call.args[1]) if len(call.args) > 1 else None
    for call in program.all(ast.Call):  # a parser sets its options on the object that it is given
        namespaces = [*call.args[1:], *(each.value for each in call.keywords if each.arg == "namespace")]
        yield from ((call, each, None) for each in namespaces if PARSES_FLAGS.fullmatch(name_of(call.func)))
    for call in filter(None, map(program.call_of, program.builtin("vars"))):
        if call.args and not is_only_read(program, call):
            yield call, call.args[0], None


def _is_relied_on(path: str) -> bool:
    package = path.partition(".")[0]
    return package in LIBRARIES or package in sys.stdlib_module_names
