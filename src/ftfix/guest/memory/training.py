"""Following the script's passes and optimizer steps, and ending its training when more would show nothing new.

That is once a pass has run beside the optimizer's state and, if the script accumulates, beside earlier gradients.
"""

from __future__ import annotations

import functools
import weakref
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import torch
import transformers
from torch.optim.optimizer import register_optimizer_step_post_hook, register_optimizer_step_pre_hook

from ..patching import Patch
from ..protocol.memory import Gap, Part, Work
from ..protocol.results import Stage
from ..record import Enough, record
from ..shortening.cuts import cuts
from ..stages import stages
from ..stand_ins.bitsandbytes import Int8Params
from ..stand_ins.precision import autocast_dtype
from .ledger import ledger
from .weights import place

_MOST_PASSES = 8


@dataclass
class Progress:
    passes: int = 0  # forward and backward
    passes_since_step: int = 0
    steps: int = 0
    accumulates: bool = False
    one_pass: Work = field(default_factory=Work)
    one_step: Work = field(default_factory=Work)
    feeding: Callable[[], None] | None = None  # describes the latest batch, should it turn out to be for training
    before_call: Callable[[], None] | None = None  # of the model
    in_trainer: bool = False
    # Of an evaluation.
    evaluating: bool = False
    eval_rows: int = 0
    batches_kept: int | None = None  # before their predictions move to the CPU
    joins_predictions: bool = False
    kept: Any = None


progress = Progress()
_models: weakref.WeakSet[Any] = weakref.WeakSet()
_optimizers: weakref.WeakSet[Any] = weakref.WeakSet()


def patches() -> Iterator[Patch]:
    yield Patch("torch.nn:Module._call_impl", _call)
    yield Patch("torch.autograd:backward", _backward)
    yield Patch("torch.optim:Optimizer.__init__", _new_optimizer)
    yield Patch("accelerate:notebook_launcher", _launch, everywhere=True)
    register_optimizer_step_pre_hook(_before_step)
    register_optimizer_step_post_hook(_after_step)


def _call(original: Any, module: Any, /, *args: Any, **kwargs: Any) -> Any:
    if ledger.computing:
        return _forward(original, module, args, kwargs)
    if cuts.is_trained and ledger.setup.evaluated and module.training and torch.is_grad_enabled():
        raise Enough  # another epoch
    place(module)
    _models.add(module)
    cuts.model_calls += 1
    if progress.before_call:
        progress.before_call()
    try:
        with ledger.computing_for(Part.EVAL_ACTIVATIONS if progress.evaluating else Part.ACTIVATIONS):
            ledger.setup.mixed_precision |= autocast_dtype() is not None
            return _forward(original, module, args, kwargs)
    except Exception:
        ledger.gaps.add(Gap.UNFINISHED)
        raise


def _forward(original: Any, module: Any, args: Any, kwargs: Any) -> Any:
    """Switch off the guest's slow watch for `cuda` inside the libraries' modules, which never name it."""
    is_librarys = _is_a_library_module(type(module).__module__)
    with torch._C.DisableTorchFunction() if is_librarys else torch._C._EnableTorchFunction():
        return original(module, *args, **kwargs)


@functools.cache
def _is_a_library_module(module_name: str) -> bool:
    return module_name.partition(".")[0] in ("torch", "transformers", "peft", __name__.partition(".")[0])


def _backward(original: Any, *args: Any, **kwargs: Any) -> None:
    if ledger.computing:  # inside a checkpoint
        original(*args, **kwargs)
        return
    progress.kept = None
    with ledger.computing_for(Part.ACTIVATIONS), torch._C.DisableTorchFunction():
        original(*args, **kwargs)
    record.losses.append(0.0)
    progress.passes += 1
    progress.passes_since_step += 1
    stages.enter(Stage.TRAINING, progress.passes)
    for weight in _weights():
        if weight.grad is not None:
            ledger.label(weight.grad, Part.GRADIENTS)
    work = ledger.take_work()
    if not cuts.is_trained:
        progress.one_pass = work
        _describe_training()
        _skip_to_first_step()
    if progress.passes >= _MOST_PASSES:
        raise Enough


def _skip_to_first_step() -> None:
    if progress.passes_since_step < 2:
        return
    progress.accumulates = True
    if progress.steps:
        cuts.is_trained = True
        return
    # The script's first step may be many passes away, and none of those would need more memory than this one.
    for optimizer in list(_optimizers):
        optimizer.step()
    progress.steps, progress.passes_since_step = 1, 2


def _weights() -> list[Any]:
    return list({id(weight): weight for model in _models for weight in model.parameters()}.values())


def _describe_training() -> None:
    setup, weights = ledger.setup, _weights()
    modules = {module for model in _models for module in model.modules()}
    setup.parameters = sum(weight.numel() for weight in weights)
    setup.trainable = sum(weight.numel() for weight in weights if weight.grad is not None)
    layers = [layer for module in modules if isinstance(module, torch.nn.ModuleList) for layer in module[:1]]
    setup.largest_layer = max((sum(each.numel() for each in layer.parameters()) for layer in layers), default=0)
    linear = {each.weight for each in modules if isinstance(each, torch.nn.Linear)}
    unpacked = [weight for weight in linear if not isinstance(weight, Int8Params)]
    is_packed = len(unpacked) < len(linear)
    setup.linear_weights = (
        0 if is_packed else sum(weight.numel() for weight in unpacked if len(weight) not in ledger.vocabularies)
    )
    setup.checkpointing = any(vars(module).get("gradient_checkpointing") for module in modules)
    models = [module for module in modules if isinstance(module, transformers.PreTrainedModel)]
    setup.can_checkpoint = any(model.supports_gradient_checkpointing for model in models)
    if progress.feeding:
        progress.feeding()


def _new_optimizer(original: Any, optimizer: Any, /, *args: Any, **kwargs: Any) -> None:
    original(optimizer, *args, **kwargs)
    _optimizers.add(optimizer)


def _before_step(*_: Any) -> None:
    ledger.making = Part.OPTIMIZER_STEP


def _after_step(optimizer: Any, *_: Any) -> None:
    ledger.making = Part.ACTIVATIONS
    for state in optimizer.state.values():
        for value in state.values():
            if torch.is_tensor(value) and value.ndim:
                ledger.label(value, Part.OPTIMIZER)
    if progress.passes_since_step:  # and so not a second optimizer of the same step
        progress.steps, progress.passes_since_step = progress.steps + 1, 0
        progress.one_step = ledger.take_work()
    cuts.is_trained |= progress.steps >= 2 and not progress.accumulates


def _launch(original: Any, function: Any, args: Any = (), *_: Any, **__: Any) -> None:
    function(*args)
