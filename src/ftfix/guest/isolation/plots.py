"""The stand-in for a plotting library that is not installed."""

from __future__ import annotations

import os
import sys
from typing import Any

from .switched_off import SwitchedOff

_DRAW_ARRAYS = ("plot", "scatter", "bar", "hist", "imshow")
_SAVE = ("savefig", "write_image", "write_html")
_OPERATORS = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow")


class SwitchedOffPlot(SwitchedOff):
    """Also acts as a number or a list, since scripts compute positions from what they have drawn."""

    def __init__(self, name: str = "", owner: str = "") -> None:
        self._name, self._owner = name, owner

    def _child(self, name: str = "") -> SwitchedOff:
        return SwitchedOffPlot(name, self._name)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        __raises_as_the_library__ = True  # noqa: F841
        if self._name in _DRAW_ARRAYS:
            _convert_tensors(args)
        target = args[0] if args else kwargs.get("fname")
        if self._name in _SAVE and isinstance(target, (str, os.PathLike)):
            with open(target, "wb"):  # the script may copy it, and a missing folder must fail
                pass
        if self._name == "subplots" and (axes := _axes(*args, **kwargs)) is not None:
            return (SwitchedOffPlot(), axes) if self._owner in ("pyplot", "pylab") else axes  # or it is a figure's
        return super().__call__(*args, **kwargs)

    def __array__(self, *args: Any, **kwargs: Any) -> Any:
        """numpy would otherwise take it for lists within lists, without end."""
        return _array_of([self]).reshape(())

    def __len__(self) -> int:
        return 2

    def __float__(self) -> float:
        return 1.0

    def __int__(self) -> int:
        return 1

    def __round__(self, digits: int = 0) -> int:
        return 1

    def _compared(self, other: Any) -> bool:
        return False

    def _computed(self, *other: Any) -> SwitchedOff:
        return self._child()

    __lt__ = __le__ = __gt__ = __ge__ = _compared
    __neg__ = __abs__ = _computed


for _name in (*_OPERATORS, *(f"r{name}" for name in _OPERATORS)):
    setattr(SwitchedOffPlot, f"__{_name}__", SwitchedOffPlot._computed)


def _array_of(items: list[Any]) -> Any:
    array = sys.modules["numpy"].empty(len(items), dtype=object)
    for index, item in enumerate(items):
        array[index] = item
    return array


def _axes(nrows: Any = 1, ncols: Any = 1, *, squeeze: bool = True, **_: Any) -> Any:
    """Give the axes in the array that `subplots` makes, or None for a single one."""
    if not all(isinstance(count, int) for count in (nrows, ncols)) or (squeeze and nrows * ncols == 1):
        return None
    axes = _array_of([SwitchedOffPlot() for _ in range(nrows * ncols)]).reshape(nrows, ncols)
    return axes.squeeze() if squeeze else axes


def _convert_tensors(values: Any) -> None:
    """matplotlib makes an array of each, which a tensor that needs a gradient refuses."""
    __raises_as_the_library__ = True  # noqa: F841
    for value in values:
        for item in value if isinstance(value, (list, tuple)) else [value]:
            if isinstance(item, sys.modules["torch"].Tensor):
                item.__array__()
