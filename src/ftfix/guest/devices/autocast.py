"""The casts that CUDA's autocast makes and the CPU's does not. The lists follow torch's `autocast_mode.h`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

import torch

from ..callers import calling_frames, script_is_calling
from ..patching import Patch
from .places import is_gpu, place_of, put, tensors_in

_TORCH = (os.path.dirname(torch.__file__) + os.sep,)
_HALF = (torch.float16, torch.bfloat16)
_IN_HALF = {"addmv", "addr", "mv", "linalg_vecdot"}
_IN_FLOAT32 = {
    *("acos", "asin", "cosh", "erfinv", "exp", "expm1", "log", "log10", "log2", "log1p", "reciprocal", "rsqrt"),
    *("sinh", "tan", "pow", "__pow__", "cosine_similarity", "dist", "renorm", "logsumexp", "softmax", "log_softmax"),
    *("cumprod", "cumsum", "sum", "norm", "linalg_vector_norm", "normalize"),
}
_IN_THE_WIDEST = {"bilinear", "cross", "dot", "vdot", "index_put", "tensordot", "scatter_add"}
CAST = _IN_HALF | _IN_FLOAT32 | _IN_THE_WIDEST


def patches() -> Iterator[Patch]:
    if hasattr(torch, "get_autocast_dtype"):
        yield Patch("torch:is_autocast_enabled", _is_enabled)
        yield Patch("torch:get_autocast_dtype", _dtype)
        yield Patch("torch:get_autocast_gpu_dtype", _dtype, if_present=True)


def is_on() -> bool:
    """Tell whether CUDA's autocast would be on. Old Trainers have the CPU's around more than the model."""
    if not (hasattr(torch, "get_autocast_dtype") and torch.is_autocast_enabled("cpu")):
        return False
    owners = (frame.f_locals.get("self") for frame in calling_frames() if frame.f_code.co_name.endswith("_step"))
    return not any(getattr(owner, "use_cpu_amp", False) for owner in owners)


def cast(name: str, args: Any, kwargs: dict[str, Any]) -> Any:
    """Give the arguments of one of `CAST`, where the script itself calls it."""
    tensors = tensors_in(args)
    dtypes = {each.dtype for each in tensors if each.is_floating_point()}
    if not dtypes & set(_HALF) or "out" in kwargs or (name in _IN_THE_WIDEST and len(dtypes) == 1):
        return args
    if not (is_gpu(place_of(tensors[0])) and is_on() and script_is_calling(through=_TORCH)):
        return args
    dtype = torch.get_autocast_dtype("cpu") if name in _IN_HALF else torch.float32
    return tuple(_converted(each, dtype) for each in args)


def _converted(value: Any, dtype: Any) -> Any:
    if getattr(value, "dtype", None) not in (*_HALF, torch.float32) or not torch.is_tensor(value):
        return value
    return put(value.to(dtype), place_of(value))


def _asks_about_the_gpu(args: Any, kwargs: dict[str, Any]) -> bool:
    return (args[0] if args else kwargs.get("device_type", "cuda")) == "cuda" and script_is_calling()


def _is_enabled(original: Any, *args: Any, **kwargs: Any) -> Any:
    return original("cpu") if _asks_about_the_gpu(args, kwargs) else original(*args, **kwargs)


def _dtype(original: Any, *args: Any, **kwargs: Any) -> Any:
    is_cast = _asks_about_the_gpu(args, kwargs) and is_on()
    return torch.get_autocast_dtype("cpu") if is_cast else original(*args, **kwargs)
