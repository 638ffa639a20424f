"""Whether a script may end well, or do its training, before it gets to a fault."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from ftfix.analysis.probes import LIBRARIES
from ftfix.analysis.proof.language import is_only_read
from ftfix.analysis.proof.program import PARSES_FLAGS, Program, name_of, text_of

_EXITS = ("exit", "quit", "_exit", "SystemExit")
_ENDS_THE_SCRIPT = re.compile(
    r"(typer|absl\.app)\.run|os\.(kill\w*|fork\w*|exec\w+|abort)"
    r"|(?!hydra\.).*\.(\w*main_*|test|cli|\w+_command)"
)
_ASKS_FOR_HELP = re.compile(r"[-+]h|--h(e|el|elp)?|--version")
_TRAINS_BY_HAND = (
    *("backward", "autograd", "grad", "step", "fit", "partial_fit", "training_step", "_inner_training_loop"),
    *("add_", "sub_", "copy_", "mul_", "addcdiv_", "lerp_", "vector_to_parameters"),
)
# None of these ends a script. Another package may have a command line of its own, which does.
_USUAL_PACKAGES = {
    *LIBRARIES,
    *("numpy", "pandas", "sklearn", "matplotlib", "tqdm", "wandb", "argparse", "collections", "copy", "csv"),
    *("dataclasses", "datetime", "functools", "gc", "glob", "itertools", "json", "logging", "math", "os", "pathlib"),
    *("random", "re", "shutil", "sys", "time", "typing", "warnings"),
}
_COMMAND_LINE = re.compile(r"(?i).*(cli\b|command|script|launch|\.run\b|\.main\b|\.test|\.tool|\._|fire|typer|\.app).*")


def clean_exits(program: Program) -> Iterator[ast.AST]:
    """Yield what may end the script with success."""
    for node in (each for name in _EXITS for each in program.named(name)):
        is_caught = isinstance(program.parent(node), ast.ExceptHandler)
        call = program.call_of(node)
        if isinstance(node, ast.Name | ast.Attribute) and not (is_caught or (call and is_failure(program, call))):
            yield call or node
    yield from (alias for alias in program.all(ast.alias) if alias.asname and alias.name in _EXITS)
    foreign = ((use, path) for use, path in program.imported_uses if not program.is_own(path))
    yield from (use for use, path in foreign if _ENDS_THE_SCRIPT.fullmatch(path))
    flags = (each for each in program.all(ast.Constant) if _ASKS_FOR_HELP.fullmatch(text_of(each) or ""))
    yield from (each for each in flags if name_of(getattr(program.parent(each), "func", each)) != "add_argument")


def is_failure(program: Program, call: ast.Call) -> bool:
    """Say whether this call surely ends the script with an error."""
    callee = call.func
    is_exit = program.paths(callee) == ["sys.exit"] or any(callee in program.builtin(name) for name in _EXITS)
    if not is_exit or len(call.args) != 1:
        return False
    status = call.args[0]
    if isinstance(status, ast.UnaryOp) and isinstance(status.op, ast.USub):
        status = status.operand
    if isinstance(status, ast.Constant):
        return isinstance(status.value, str) or status.value in range(1, 256)
    return isinstance(status, ast.JoinedStr)


def training(program: Program, *, by_hand: bool = False) -> Iterator[ast.AST]:
    """Yield what may train a model."""
    names = _TRAINS_BY_HAND if by_hand else (*_TRAINS_BY_HAND, "train", "hyperparameter_search")
    yield from (each for name in names for each in program.named(name) if isinstance(each, ast.Attribute))
    yield from (
        use for use, path in program.imported_uses if path.startswith(("torch.autograd", "torch.func.", "torch.linalg"))
    )
    yield from filter(_changes_a_weight, program.all(ast.AugAssign))
    for call in filter(None, map(program.call_of, program.builtin("getattr"))):
        yield from (each for each in call.args if text_of(each) in names)


def _changes_a_weight(statement: ast.AugAssign) -> bool:
    return isinstance(statement.op, ast.Sub) or name_of(statement.target) in ("data", "weight", "bias")


def possible_exits(program: Program) -> Iterator[ast.AST]:
    """Yield the calls that are not known to return. After a training, any of them may be the script's good end."""
    for use, path in program.imported_uses:
        is_usual = path.partition(".")[0] in _USUAL_PACKAGES or not program.call_of(use) or name_of(use)[0].isupper()
        if not program.is_own(path) and (not is_usual or _COMMAND_LINE.fullmatch(path)):
            yield use
    yield from program.builtin("breakpoint")
    # A parser exits with success after `--help`, so it must get the user's flags and no others.
    for method in program.all(ast.Attribute):
        if PARSES_FLAGS.match(method.attr) and not _gets_only_options(program.call_of(method)):
            yield method
    yield from (
        each for each in program.named("action") if text_of(getattr(each, "value", each)) in ("help", "version")
    )
    for use, path in program.imported_uses:
        if path.startswith("sys.argv") and (path != "sys.argv" or not is_only_read(program, use)):
            yield use


def _gets_only_options(call: ast.Call | None) -> bool:
    return call is not None and not call.args and {each.arg for each in call.keywords} <= {"return_remaining_strings"}
