"""Whether each step moves the weights: the size of the gradient, the real run's learning rates, and rounding."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import torch

from ..observers.steps import after_step, before_step, held_by, rate_of
from ..patching import Patch
from ..protocol.invariants import Invariant, Line
from ..protocol.model_measures import Measured
from ..record import record
from ..stand_ins import sharding
from ..survey import schedule
from ..survey.plan import is_sampled
from .gradients import passes
from .measuring import Check, at_end, current_line
from .model_calls import seen
from .padding import quoted, tokenizer_for
from .replay import token_ids

NO_GRADIENT = 1e-6  # gradients that cancel leave this much float noise
NO_RATE = 1e-4  # of the highest learning rate
MAX_SHARE_WITHOUT_RATE = 0.3
MIN_SHARE_MOVED = 0.4
USUAL_RATE = 2e-5  # trl's default: from here up, training wholly in bfloat16 is a common way to save memory
NEAR_ZERO = 1e-4
MAX_WATCHED_STEPS = 4
SAMPLE = 2000  # elements of each weight

check = Check(Invariant.GRADIENTS)


@dataclass
class _Seen:
    line: Line | None = None  # of the first step
    rates: list[float] = field(default_factory=list)
    largest_norm: float = 0.0
    before: list[tuple[Any, Any, Any]] = field(default_factory=list)  # a weight, some of its places, and their values
    moved: list[float] = field(default_factory=list)  # the share of those that each watched step changed
    rounding: dict[str, Any] | None = None
    in_trainer: bool = False
    schedulers: list[tuple[Any, Line | None]] = field(default_factory=list)


_seen = _Seen()


def patches() -> Iterator[Patch]:
    yield Patch("torch.optim.lr_scheduler:LRScheduler.__init__", _scheduler)
    before_step.subscribe(_before_step)
    after_step.subscribe(_after_step)
    at_end(lambda: at_end(_measure))  # once the plan of the real run is there


def _scheduler(original: Any, scheduler: Any, /, *args: Any, **kwargs: Any) -> None:
    original(scheduler, *args, **kwargs)
    if "train" not in seen.inside:  # a trainer sizes its own for its run
        _seen.schedulers.append((scheduler, current_line()))


def _peak(group: dict[str, Any]) -> float:
    return max(rate_of(group, name) for name in ("lr", "initial_lr", "max_lr"))


def _before_step(optimizer: Any) -> None:
    _seen.line, _seen.in_trainer = _seen.line or current_line(), "train" in seen.inside
    _seen.rates.append(max(map(rate_of, optimizer.param_groups)))
    if _seen.largest_norm < NO_GRADIENT or len(_seen.rates) <= MAX_WATCHED_STEPS:
        gradients = [weight.grad for weight in held_by(optimizer) if weight.grad is not None]
        norm = math.hypot(*(float(each.detach().float().norm()) for each in gradients))
        _seen.largest_norm = max(_seen.largest_norm, norm if math.isfinite(norm) else math.inf)
    _seen.before = []
    if len(_seen.moved) < MAX_WATCHED_STEPS and math.isfinite(_seen.largest_norm):
        at_speed = [group for group in optimizer.param_groups if 0 < _peak(group) <= 2 * rate_of(group)]
        _seen.before = [sample for group in at_speed for sample in _samples(group)]
    if _seen.rounding is None and type(optimizer).__name__.endswith(("Adam", "AdamW")):
        _seen.rounding = _rounding(optimizer)


def _samples(group: dict[str, Any]) -> Iterator[tuple[Any, Any, Any]]:
    """Pick elements that have a real gradient."""
    for weight in group["params"]:
        if weight.grad is not None and not weight.grad.is_sparse and type(weight.grad) is torch.Tensor:
            places = torch.arange(0, weight.numel(), max(1, weight.numel() // SAMPLE))
            places = places[weight.grad.reshape(-1)[places].abs() > NO_GRADIENT]
            yield weight, places, weight.detach().reshape(-1)[places]


def _after_step(optimizer: Any) -> None:
    if not _seen.before:
        return
    # Any step changes a bias that starts at zero.
    steps = ((weight.detach().reshape(-1)[places], old) for weight, places, old in _seen.before)
    changed = torch.cat([(new != old)[old.abs() > NEAR_ZERO] for new, old in steps])
    _seen.moved += [float(changed.float().mean())] if len(changed) else []
    _seen.before = []


def _rounding(optimizer: Any) -> dict[str, Any] | None:
    """Adam moves each element by about the learning rate. The dry run may end in the warm-up, so the peak is used."""
    if not any(kind.__module__.startswith("torch.optim.adam") for kind in type(optimizer).__mro__):
        return None  # another implementation may round at random, or keep the error
    # A stand-in's adapter starts from larger values than the real one, and so would lose more.
    named = (pair for call in seen.calls[:1] for pair in call.model.named_parameters())
    adapter = {id(weight) for name, weight in named if "lora_" in name}
    counts: Counter[str] = Counter()
    details = None
    for group in optimizer.param_groups:
        for weight, _, values in _samples(group):
            counts["all"] += len(values)
            if weight.dtype in (torch.bfloat16, torch.float16) and id(weight) not in adapter and _peak(group):
                counts["stuck"] += int(((values.float() - _peak(group)).to(weight.dtype) == values).sum())
                details = {"dtype": str(weight.dtype).removeprefix("torch."), "rate": _peak(group)}
    if not counts["all"]:
        return None
    return {**(details or {}), "share": 1 - counts["stuck"] / counts["all"]}


def _measure() -> None:
    if not _seen.rates:
        return
    if not math.isfinite(_seen.largest_norm):
        check.not_checked(Measured.GRADIENT_NOT_FINITE)
    elif _seen.largest_norm < NO_GRADIENT:
        _without_gradient()
    else:
        _judge_rounding()
    _judge_rates()


def _without_gradient() -> None:
    training = [call for call in seen.calls if call.trains]
    if not passes.trained or not training:
        return  # the optimizer has the wrong weights, or the gradients were cleared
    rewarded = any({"generate", "sample"} & set(call.inside) and not call.steps for call in seen.calls)
    # Two stand-ins for a teacher and its student can be the same model.
    twins = len({id(call.model) for call in seen.calls if not call.steps}) > 1 and max(map(abs, record.losses)) < 1e-4
    if rewarded or twins:
        check.not_checked(Measured.STAND_IN_GIVES_NO_GRADIENT)
        return
    ids = token_ids(training[0].args, training[0].kwargs)
    if ids is not None and len(ids) % 2 == 0 and torch.equal(*ids.chunk(2)):
        tokenizer = tokenizer_for(training[0].model)
        text = quoted(ids[0], tokenizer)
        check.violated(Measured.PAIRS_IDENTICAL, passes.line, text=text, tokens=ids.shape[1])
    elif not passes.windows or not all(lost for lost, _, _ in passes.windows):
        check.violated(Measured.GRADIENT_IS_ZERO, passes.line, norm=_seen.largest_norm)


def _judge_rounding() -> None:
    if _seen.rounding and _seen.rounding["share"] < MIN_SHARE_MOVED:
        if sharding.is_switched_off():
            check.not_checked(Measured.FLOAT32_COPIES)
        elif _seen.rounding["rate"] < USUAL_RATE:
            check.violated(Measured.UPDATES_ROUNDED_AWAY, _seen.line, **_seen.rounding)
        else:
            check.held(Measured.MANY_UPDATES_ROUNDED, **_seen.rounding)
    elif _seen.moved and max(_seen.moved) < 0.01:
        check.violated(Measured.STEPS_CHANGE_NOTHING, _seen.line, share=max(_seen.moved), rate=max(_seen.rates))
    elif _seen.moved:
        check.held(Measured.STEPS_MOVE_WEIGHTS)


def _judge_rates() -> None:
    plan = record.plan
    curve = list(plan.learning_rates or ()) if plan else []
    scheduler, line = _seen.schedulers[-1] if _seen.schedulers else (None, _seen.line)
    if len(_seen.rates) > 1 and not any(_seen.rates) and not any(rate for _, rate in curve):
        check.violated(Measured.RATE_ALWAYS_ZERO, line, steps=len(_seen.rates))
        return
    # A schedule that the script sized for a sample of its dataset says nothing of the real one.
    if not (plan and plan.steps and curve) or (is_sampled() and scheduler):
        if scheduler:
            check.not_checked(Measured.REAL_STEPS_UNKNOWN)
        return
    peak = max(rate for _, rate in curve)
    idle = [step for step, rate in curve if rate <= NO_RATE * peak and step]
    sized = _sized_for(scheduler)
    each_step = schedule.seen.pace >= 1
    ends_early = each_step and sized and plan.steps >= 1.5 * sized + 1
    # A decay by epochs is set out by the script itself, however low it goes.
    decays_by_epoch = not (each_step or sized) and all(rate for _, rate in curve)
    if (scheduler is None and _seen.in_trainer) or decays_by_epoch:
        check.held(Measured.SCHEDULE_FITS, steps=plan.steps)
    elif ends_early and _may_end_in_time(sized, plan.steps, plan.epochs):
        check.noted(Measured.SCHEDULE_MAY_END_EARLY, line, sized=sized, steps=plan.steps)
    elif ends_early:
        check.violated(Measured.SCHEDULE_ENDS_EARLY, line, sized=sized, steps=plan.steps, epochs=plan.epochs)
    elif not each_step and plan.epochs and sized >= 4 * plan.epochs:
        check.violated(Measured.SCHEDULE_STEPS_BY_EPOCH, line, sized=sized, steps=plan.steps)
    elif len(idle) > 1 and len(idle) >= MAX_SHARE_WITHOUT_RATE * len(curve):
        check.violated(Measured.RATE_MOSTLY_ZERO, line, share=len(idle) / len(curve), first=idle[0], steps=plan.steps)
    elif scheduler and _warm_up(scheduler) and peak < 0.25 * max(scheduler.base_lrs):
        check.violated(Measured.WARM_UP_NEVER_ENDS, line, peak=peak, rate=max(scheduler.base_lrs), steps=plan.steps)
    else:
        check.held(Measured.SCHEDULE_FITS, steps=plan.steps)


def _may_end_in_time(sized: int, steps: int, epochs: float | None) -> bool:
    """Tell whether a `break` may end the run with its schedule. One that is sized for a single epoch is a mistake."""
    first = schedule.seen.first
    return bool(first and any(loop.may_leave for loop in first.loops)) and sized * (epochs or 1) != steps


def _settings(scheduler: Any) -> dict[str, Any]:
    """Give the arguments with which transformers made a schedule."""
    return dict(getattr(next(iter(getattr(scheduler, "lr_lambdas", ())), None), "keywords", {}))


def _warm_up(scheduler: Any) -> float:
    return float(_settings(scheduler).get("num_warmup_steps") or 0)


def _sized_for(scheduler: Any) -> int:
    return int(_settings(scheduler).get("num_training_steps") or 0)
