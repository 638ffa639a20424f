"""The rule API for `on_code`, `on_error` and `on_run`. It is for the rules in this repository, and is not public."""

from ftfix.analysis.data import LABEL_COLUMNS, Dataset, Field, Masked, Splits, ingredients, is_text
from ftfix.analysis.definitions import Class, Function, Instance, Parsed, Partial, rows_of
from ftfix.analysis.facts import Facts, Parser, Use
from ftfix.analysis.flow import origins, upstream
from ftfix.analysis.gradients import GradientPath, is_switch, switched_off
from ftfix.analysis.lengths import LengthEstimator, local_path
from ftfix.analysis.nodes import Node
from ftfix.analysis.opennmt import OpenNMTConfig
from ftfix.analysis.parsers import FlagEntry
from ftfix.analysis.sites import Site, Step
from ftfix.analysis.tensors import Length, Loader, Optimizer, Probabilities, Scheduler, Shifted
from ftfix.analysis.training import (
    Addition,
    Arguments,
    Encoding,
    Model,
    Pretrained,
    Scores,
    Tokenizer,
    Tokens,
    Trainer,
    names_eos,
)
from ftfix.analysis.values import UNKNOWN, Call, Const, Entry, Map, Member, Ref, Seq, Text, Thing, Unbound, Value
from ftfix.errors import CannotEdit
from ftfix.findings import Edit
from ftfix.gpu.cards import AMPERE, GIB
from ftfix.guest.protocol.devices import Holder, Operand
from ftfix.guest.protocol.memory import Change
from ftfix.guest.protocol.observations import Loaded
from ftfix.knowledge.case import Case, Certainty, ErrorCase, GpuCase, Hit, Safe, certain_if
from ftfix.knowledge.frames import failing_lines, failing_trainers
from ftfix.patch.bindings import Import, drop_import, drop_imports, imports_of, reads_of, retarget, uses_of
from ftfix.patch.edits import (
    Code,
    add_arguments,
    chain,
    code_at,
    code_of,
    fresh_name,
    literal,
    name_at,
    operand_of,
    remove,
    rename,
    set_argument,
    set_code,
    set_constant,
    set_value,
    unchain,
    wrap_code,
)
from ftfix.patch.imports import drop_callee, replace_callee, spell
from ftfix.patch.lists import append_items, remove_item
from ftfix.patch.options import insert_option, remove_option, rename_option, replace_option
from ftfix.patch.statements import (
    insert_after,
    insert_before,
    insert_between,
    move_after,
    move_before,
    own_line,
    remove_statement,
)
from ftfix.source.spans import Span
from ftfix.versions.checkpoints import Checkpoint

__all__ = [
    "AMPERE",
    "GIB",
    "LABEL_COLUMNS",
    "UNKNOWN",
    "Addition",
    "Arguments",
    "Call",
    "CannotEdit",
    "Case",
    "Certainty",
    "Change",
    "Checkpoint",
    "Class",
    "Code",
    "Const",
    "Dataset",
    "Edit",
    "Encoding",
    "Entry",
    "ErrorCase",
    "Facts",
    "Field",
    "FlagEntry",
    "Function",
    "GpuCase",
    "GradientPath",
    "Hit",
    "Holder",
    "Import",
    "Instance",
    "Length",
    "LengthEstimator",
    "Loaded",
    "Loader",
    "Map",
    "Masked",
    "Member",
    "Model",
    "Node",
    "OpenNMTConfig",
    "Operand",
    "Optimizer",
    "Parsed",
    "Parser",
    "Partial",
    "Pretrained",
    "Probabilities",
    "Ref",
    "Safe",
    "Scheduler",
    "Scores",
    "Seq",
    "Shifted",
    "Site",
    "Span",
    "Splits",
    "Step",
    "Text",
    "Thing",
    "Tokenizer",
    "Tokens",
    "Trainer",
    "Unbound",
    "Use",
    "Value",
    "add_arguments",
    "append_items",
    "certain_if",
    "chain",
    "code_at",
    "code_of",
    "drop_callee",
    "drop_import",
    "drop_imports",
    "failing_lines",
    "failing_trainers",
    "fresh_name",
    "imports_of",
    "ingredients",
    "insert_after",
    "insert_before",
    "insert_between",
    "insert_option",
    "is_switch",
    "is_text",
    "literal",
    "local_path",
    "move_after",
    "move_before",
    "name_at",
    "names_eos",
    "operand_of",
    "origins",
    "own_line",
    "reads_of",
    "remove",
    "remove_item",
    "remove_option",
    "remove_statement",
    "rename",
    "rename_option",
    "replace_callee",
    "replace_option",
    "retarget",
    "rows_of",
    "set_argument",
    "set_code",
    "set_constant",
    "set_value",
    "spell",
    "switched_off",
    "unchain",
    "upstream",
    "uses_of",
    "wrap_code",
]
