"""Keeping the script's first calls of its models, so that they can be repeated."""

from __future__ import annotations

import copy
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass, field
from typing import Any

import torch
import transformers

from ..callers import calling_frames, is_users
from ..patching import Patch
from ..problems import recorded
from ..protocol.invariants import Line
from ..record import record
from ..shortening import loops
from ..shortening.cuts import cuts
from ..stand_ins.logits import Logits
from .measuring import current_line

MAX_CALLS = 24
CALLS_OF_A_KIND = 2
_WRAPPERS = ("DistributedDataParallel", "DataParallel", "OptimizedModule", "FullyShardedDataParallel")


@dataclass(eq=False)
class Call:
    """A call of an outermost module, with copies of its arguments."""

    model: Any
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    line: Line | None
    modes: list[tuple[Any, bool]]  # each module, and whether it was in training mode
    autocast: Any  # the dtype, or None
    inside: tuple[str, ...]  # of "train", "evaluate", "generate" and "sample": the library calls under way
    loop: Any  # the script's innermost one, or None
    inputs: int  # a hash of the first tensor
    steps: int  # that came before
    backward_passes: int
    names: list[str]  # by which the calling code knows the model
    checksum: float  # of the model's last weights
    adapters: frozenset[str]  # that were switched on
    trains: bool = False  # a gradient came back to its output

    @property
    def in_training_mode(self) -> bool:
        return self.modes[0][1]


@dataclass
class _Seen:
    calls: list[Call] = field(default_factory=list)
    kinds: Counter[object] = field(default_factory=Counter)
    inside: list[str] = field(default_factory=list)
    depth: int = 0
    generation_begun: bool = False
    repeats: Counter[tuple[int, int]] = field(default_factory=Counter)  # calls by their inputs, and the steps before
    latest_inputs: int = 0
    trained_on: set[tuple[int, int]] = field(default_factory=set)  # the same, at each backward pass
    # Each is given the model, the arguments and the output of every outermost call.
    listeners: list[Callable[[Any, tuple[Any, ...], dict[str, Any], Any], None]] = field(default_factory=list)


seen = _Seen()


def patches() -> Iterator[Patch]:
    yield Patch("torch.nn:Module._call_impl", _call)
    yield Patch("transformers:Trainer.train", _inside("train"))
    yield Patch("transformers:Trainer.evaluation_loop", _inside("evaluate"))
    yield Patch("transformers:GenerationMixin.generate", _generate)


def is_library_model(module: Any) -> bool:
    """Tell whether this is a model of transformers or of peft, or a subclass of one."""
    return isinstance(module, (transformers.PreTrainedModel, *peft_models()))


def is_peft_model(module: Any) -> bool:
    return isinstance(module, peft_models())


def peft_models() -> tuple[type, ...]:
    return (sys.modules["peft"].PeftModel,) if "peft" in sys.modules else ()


def is_users_class(module: Any) -> bool:
    code = getattr(type(module).forward, "__code__", None)
    return code is not None and is_users(code.co_filename)


def pretrained_in(model: Any) -> list[Any]:
    """List the transformers models in a module, the outer ones first."""
    return [each for each in model.modules() if isinstance(each, transformers.PreTrainedModel)]


def tensors_in(value: Any) -> list[Any]:
    if torch.is_tensor(value):
        return [value]
    if isinstance(value, Mapping):
        value = list(value.values())
    return [each for item in value for each in tensors_in(item)] if isinstance(value, (list, tuple)) else []


def mapped(convert: Callable[[Any], Any], value: Any) -> Any:
    """Copy nested arguments, converting each tensor."""
    if torch.is_tensor(value):
        return convert(value)
    if type(value) in (list, tuple):
        return type(value)(mapped(convert, item) for item in value)
    if isinstance(value, MutableMapping):
        result = copy.copy(value)
        for key, item in value.items():
            result[key] = mapped(convert, item)
        return result
    is_cache = any(kind.__name__ == "Cache" for kind in type(value).__mro__)
    return copy.deepcopy(value) if is_cache else value


def _inside(name: str) -> Callable[..., Any]:
    def wrapper(original: Any, /, *args: Any, **kwargs: Any) -> Any:
        seen.inside.append(name)
        try:
            return original(*args, **kwargs)
        finally:
            seen.inside.pop()

    return wrapper


def _generate(original: Any, model: Any, /, *args: Any, **kwargs: Any) -> Any:
    settings = kwargs.get("generation_config") or getattr(model, "generation_config", None)
    samples = kwargs.get("do_sample", getattr(settings, "do_sample", False))
    seen.generation_begun = False
    return _inside("sample" if samples else "generate")(original, model, *args, **kwargs)


def _call(original: Any, model: Any, /, *args: Any, **kwargs: Any) -> Any:
    if seen.depth or type(model).__name__ in _WRAPPERS or next(model.parameters(), None) is None:
        return original(model, *args, **kwargs)
    call = None
    with recorded("keeping a call of the model"), torch._C.DisableTorchFunction():
        call = _to_keep(model, args, kwargs)
    seen.depth += 1
    try:
        output = original(model, *args, **kwargs)
    finally:
        seen.depth -= 1
    with recorded("watching a model's output"), torch._C.DisableTorchFunction():
        if call:
            _keep(call, output)
        for listener in seen.listeners:
            listener(model, args, kwargs, output)
    return output


def _to_keep(model: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Call | None:
    if {"generate", "sample"} & set(seen.inside):
        if seen.generation_begun:
            return None
        seen.generation_begun = True
    tensors = tensors_in([kwargs.get("input_ids"), args, kwargs])
    if not tensors or any(map(torch._C._functorch.is_functorch_wrapped_tensor, tensors)) or torch.jit.is_tracing():
        return None
    if any(type(each) is not torch.Tensor or each.is_meta or each.layout != torch.strided for each in tensors):
        return None
    inputs = hash(tuple(tensors[0].flatten()[:2048].tolist()))
    seen.repeats[inputs, cuts.steps] += 1
    seen.latest_inputs = inputs
    line, inside = current_line(), tuple(seen.inside)
    kind = id(model), line, model.training, torch.is_grad_enabled(), inside, cuts.steps > 0
    seen.kinds[kind] += 1
    if seen.kinds[kind] > CALLS_OF_A_KIND or len(seen.calls) >= MAX_CALLS:
        return None
    args, kwargs = mapped(lambda tensor: tensor.detach().clone(), (args, kwargs))
    modes = [(module, module.training) for module in model.modules()]
    autocast = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else None
    loop = loops.running[-1] if loops.running else None
    return Call(
        model,
        args,
        kwargs,
        line,
        modes,
        autocast,
        inside,
        loop,
        inputs,
        steps=cuts.steps,
        backward_passes=len(record.losses),
        names=_names_of(model),
        checksum=checksum_of(model),
        adapters=_active_adapters(model),
    )


def checksum_of(model: Any) -> float:
    plain = [each for each in model.parameters() if type(each) is torch.nn.Parameter and not each.is_meta]
    with torch._C.DisableTorchFunction():
        return sum(float(weight.detach().flatten()[:4096].double().sum()) for weight in plain[-4:])


def _active_adapters(model: Any) -> frozenset[str]:
    layers = (own for own in map(vars, model.modules()) if "_active_adapter" in own)
    return frozenset(str(own["_active_adapter"]) for own in layers if not own.get("_disable_adapters"))


def _names_of(model: Any) -> list[str]:
    return [name for name, value in next(users_variables(), {}).items() if value is model]


def users_variables() -> Iterator[dict[str, Any]]:
    """Give the variables of each of the script's running frames, the innermost first, with the attributes of `self`."""
    for frame in calling_frames():
        if is_users(frame.f_code.co_filename):
            named = {**frame.f_globals, **frame.f_locals}
            yield named | {f"self.{name}": each for name, each in getattr(named.get("self"), "__dict__", {}).items()}


def _keep(call: Call, output: Any) -> None:
    def reached(_: Any) -> None:
        call.trains = True

    seen.calls.append(call)
    for given in tensors_in(output):
        tensor = given.table if isinstance(given, Logits) else given  # which alone is in the graph
        if tensor.grad_fn is not None:
            tensor.register_hook(reached)
