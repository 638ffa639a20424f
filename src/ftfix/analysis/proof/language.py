"""The Python that a proof accepts. Other code may change a library, or give a name another meaning, unseen."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Iterator

from ftfix.analysis.proof.program import Function, Program, binds, is_special, name_of, text_of

_STANDARD_LIBRARY = re.compile(
    r"(__future__|abc|argparse|ast|base64|bisect|codecs|collections|configparser|copy|csv|dataclasses|datetime|decimal"
    r"|difflib|enum|fnmatch|fractions|getpass|glob|gzip|hashlib|heapq|html|http|io|itertools|json|locale|math"
    r"|multiprocessing|numbers|os|pathlib|platform|pprint|queue|random|re|resource|secrets|shlex|shutil|socket|sqlite3"
    r"|statistics|string|struct|subprocess|tarfile|tempfile|textwrap|time|traceback|unicodedata|urllib|uuid"
    r"|warnings|xml|zipfile|zlib|distutils|concurrent|threading)\..*"
    r"|sys\.(argv|exit|path|platform|std(in|out|err)|version(_info)?|executable|maxsize|exc_info|float_info)(\..*)?"
    r"|contextlib\.(contextmanager|nullcontext|suppress|redirect_std(out|err))"
    r"|functools\.(partial|wraps|reduce|cache|lru_cache|cached_property)|logging\.(?!config).*|pickle\.(load|dumps?|\w+_PROTOCOL)"
    r"|gc\.collect|importlib\.(metadata.*|import_module|util\.find_spec)|inspect\.(signature|getfullargspec|is\w+)"
    r"|operator\.itemgetter|types\.SimpleNamespace|timeit\.default_timer|pdb\.set_trace"
    r"|typing\.(?!get_type_hints|ForwardRef).*"
)
_REFLECTIVE_BUILTINS = ("exec", "eval", "compile", "globals", "locals", "help")
_REFLECTIVE_ATTRIBUTES = re.compile(
    r"_[a-z]\w*_map_|mro|sys|os|(f|gi|cr|ag|tb|co)_(frame|globals|locals|builtins|back|code)|throw"
)
_PLAIN_SPECIAL_NAMES = re.compile(r"__(name|doc|version|file|len|getitem|repr|str|hash)__")
_ONLY_DESCRIBE = {"__all__", "__version__", "__author__", "__slots__"}
_RUNS_ITS_DATA = re.compile(r"yaml\.(unsafe_load\w*|C?(Unsafe)?Loader)")
_ONLY_SHOW = ("print", "dump", "dumps", "dict", "str", "info", "sorted", "pprint", "format", "len")
_IN_A_CLASS = ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign | ast.Expr | ast.Pass
_HAS_ITS_OWN_SCOPE = ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def unlisted(program: Program) -> Iterator[ast.AST]:
    """Yield the code that no proof accepts."""
    yield from (each for each in program.all(ast.MatchAs, ast.MatchStar) if vars(each)["name"])
    yield from (each for each in program.all(ast.MatchMapping) if each.rest)
    yield from _reflection(program)
    yield from _quoted_code(program)
    yield from (each for each in map(program.call_of, program.named("eval")) if each and (each.args or each.keywords))
    yield from (use for use, path in program.imported_uses if _RUNS_ITS_DATA.fullmatch(path))
    for binding in program.all(ast.NamedExpr):  # there it binds a name of the function around it
        yield from [binding] if any(isinstance(each, _HAS_ITS_OWN_SCOPE) for each in program.ancestors(binding)) else []
    for name, nodes in program.names():
        if name.startswith("__"):
            yield from (each for each in nodes if not _is_plain_special(program, each))
        elif _REFLECTIVE_ATTRIBUTES.fullmatch(name):
            yield from (each for each in nodes if isinstance(each, ast.Attribute))
    for use, path in program.imported_uses:
        if path.partition(".")[0] in sys.stdlib_module_names and not _STANDARD_LIBRARY.fullmatch(path):
            yield use
    for made in program.all(ast.ClassDef):
        yield from _unusual_parts(program, made)


def unlisted_for_values(program: Program) -> Iterator[ast.AST]:
    """Yield the code in which the interpreter may follow a value wrongly."""
    yield from program.all(ast.ClassDef, ast.NamedExpr, ast.Global, ast.Nonlocal, ast.Delete, ast.Starred)
    yield from program.all(ast.Yield, ast.YieldFrom, ast.AsyncFunctionDef, ast.Match, ast.Set, ast.SetComp)
    yield from (each for each in program.all(ast.Attribute) if each.attr.startswith("_") and not is_special(each.attr))
    yield from (each for each in program.all(ast.Assign) if len(each.targets) > 1)
    for function in program.all(ast.FunctionDef):
        yield from (each for each in function.decorator_list if not ast.unparse(each).startswith("torch."))
        stored = (
            each for each in program.reads(function) if not isinstance(program.parent(each), ast.Call | ast.keyword)
        )
        yield from stored


def is_only_read(program: Program, node: ast.AST) -> bool:
    """Say whether this table or class is shown, compared or copied, and so cannot be changed."""
    user = program.parent(node)
    if isinstance(user, ast.Call):
        return user.func is not node and name_of(user.func) in _ONLY_SHOW
    if isinstance(user, ast.Attribute):
        return user.attr in ("items", "keys", "values", "get", "copy", "__name__")
    if isinstance(user, ast.keyword):
        return user.arg in (None, "config")
    if isinstance(user, ast.Dict):
        return any(key is None and value is node for key, value in zip(user.keys, user.values, strict=True))
    is_item_read = isinstance(user, ast.Subscript) and not binds(user)
    return is_item_read or isinstance(user, ast.Compare | ast.FormattedValue | ast.For | ast.comprehension)


def _reflection(program: Program) -> Iterator[ast.AST]:
    yield from (each for name in _REFLECTIVE_BUILTINS for each in program.builtin(name))
    yield from (
        each
        for name in ("setattr", "getattr", "vars")
        for each in program.builtin(name)
        if not _has_object(program, each)
    )
    for call in filter(None, map(program.call_of, program.builtin("type"))):
        if not is_only_read(program, call):
            yield call


def _quoted_code(program: Program) -> Iterator[ast.AST]:
    """Yield the quoted annotations that call something. Whatever reads the types evaluates them."""
    annotations = filter(None, (vars(each)["annotation"] for each in program.all(ast.arg, ast.AnnAssign)))
    return (part for each in annotations for part in ast.walk(each) if "(" in (text_of(part) or ""))


def _has_object(program: Program, builtin: ast.AST) -> bool:
    call = program.call_of(builtin)
    return call is not None and bool(call.args)


def _is_plain_special(program: Program, node: ast.AST) -> bool:
    name = name_of(node)
    if isinstance(node, Function):
        return True  # what it does is read as any other code is
    if _PLAIN_SPECIAL_NAMES.fullmatch(name) and not binds(node):
        return True
    if not isinstance(node, ast.Attribute):
        return not is_special(name) or name in _ONLY_DESCRIBE
    if name in ("__class__", "__dict__"):
        return not binds(node) and is_only_read(program, node)
    call = program.call_of(node)
    is_of_a_base = name == "__init__" and call is not None and list(map(name_of, call.args[:1])) == ["self"]
    return is_of_a_base or (isinstance(node.value, ast.Call) and name_of(node.value.func) == "super")


def _unusual_parts(program: Program, made: ast.ClassDef) -> Iterator[ast.AST]:
    """The body of a class has rules of its own for what a name means."""
    yield from made.keywords
    yield from (each for each in made.bases if name_of(each) == "type")
    yield from (each for each in made.body if not isinstance(each, _IN_A_CLASS))
    code = [node for statement in made.body if not isinstance(statement, Function) for node in ast.walk(statement)]
    own_names = {each.id for each in code if isinstance(each, ast.Name) and binds(each)}
    for node in code:
        if isinstance(node, _HAS_ITS_OWN_SCOPE) and not own_names.isdisjoint(map(name_of, ast.walk(node))):
            yield node
    if not isinstance(program.scope(made), ast.Module):  # it may skip the function's variables
        yield from (each for each in made.body if isinstance(each, ast.Assign))
