"""What the script's own `assert` or `raise` has tested."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from typing import Any

from ..record import record
from .dependencies import name_of
from .failing import Failing

_SHAPES = {"shape", "size", "numel", "in_features", "out_features", "embedding_dim"}
_SIZES_OF_A_MODEL = {
    *("parameters", "named_parameters", "numel", "num_parameters", "get_nb_trainable_parameters"),
    *("get_memory_footprint", "getsize", "st_size"),
}


def condition(failing: Failing) -> str:
    return ast.unparse(failing.test.node) if failing.is_in_the_script and failing.test else ""


def checks_tiny_shape(failing: Failing) -> bool:
    """Tell whether it refused a shape that only a stand-in has."""
    if not (record.tiny_sizes and failing.is_in_the_script and failing.test):
        return False
    parts = list(ast.walk(failing.test.node))
    if not _SHAPES.intersection(map(name_of, parts)):
        return False
    values = [failing.variables.get(part.id) for part in parts if isinstance(part, ast.Name)]
    return any(record.tiny_sizes.intersection(tensor.shape) for value in values for tensor in _tensors_of(value))


def checks_a_size(failing: Failing) -> bool:
    """Tell whether it compared a count of parameters or bytes. One that must only be above 0 is so at any width."""
    test = failing.test if failing.is_in_the_script else None
    if test is None:
        return False
    limits = [side for node in ast.walk(test.node) if isinstance(node, ast.Compare) for side in node.comparators]
    if all(isinstance(limit, ast.Constant) and limit.value == 0 for limit in limits):
        return False
    sources = (getattr(code.node, "func", code.node) for code in failing.dependencies.sources_of([test]))
    return any(isinstance(node, ast.Attribute) and node.attr in _SIZES_OF_A_MODEL for node in sources)


def _tensors_of(value: Any) -> Iterator[Any]:
    torch = sys.modules["torch"]
    if isinstance(value, torch.nn.Module):
        value = list(value.parameters())
    elif isinstance(value, dict):
        value = list(dict.values(value))
    held = value if isinstance(value, (list, tuple)) else [value]
    return (each for each in held if torch.is_tensor(each) and not torch.nn.parameter.is_lazy(each))
