"""Whether an evaluation that the script wrote itself prefers the better predictions.

Its statements run again with perfect and with wrong predictions, to see what they print and when they keep the weights.
"""

from __future__ import annotations

import contextlib
import io
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from unittest import mock

import torch

from ..callers import calling_frames
from ..observers.steps import before_backward, before_step
from ..patching import Patch
from ..protocol.invariants import Invariant
from ..protocol.model_measures import Measured
from ..shortening.cuts import cuts
from ..survey.feeds import running_trainer
from .evaluation_code import Place, Returned, note_training, running_place, statements_at
from .measuring import Check, at_end
from .model_calls import seen
from .oracle import Oracle, predicts_labels
from .probing import NotRepeatable, may_fail, probing
from .scoring import is_full_marks

MAX_PLACES = 2
# As in `val_acc=0.9`, `Accuracy: 90%` and `accuracy 9/10`. A mean over classes is less than 1 where one has no rows.
_ACCURACY = re.compile(
    r"(?i)(?<![a-z])(?<!macro.)(?<!mean.)(?<!class.)acc(?:uracy)?['\"]?[ :=]+(?:tensor\(|np\.float\d+\()?"
    r"(\d+\.?\d*)(?: ?/ ?([1-9]\d*))?"
)

check = Check(Invariant.EVALUATION)


@dataclass(frozen=True)
class _Outcome:
    accuracies: list[float]  # that were printed or logged
    times_kept: int  # the weights were asked for, as for saving
    plateaus: list[tuple[str, float]]  # the mode of each `ReduceLROnPlateau` that was stepped, and its value


_evaluations: dict[tuple[object, int], tuple[Place, Any]] = {}  # each with the model that gives the logits


def patches() -> Iterator[Patch]:
    yield Patch("torch.utils.data.dataloader:_BaseDataLoaderIter.__next__")
    before_backward.subscribe(note_training)
    before_step.subscribe(note_training)
    seen.listeners.append(_note_evaluation)
    at_end(lambda: at_end(_measure))  # last, as the script's statements may change its objects


def _note_evaluation(model: Any, args: tuple[Any, ...], kwargs: dict[str, Any], output: Any) -> None:
    if seen.inside or not cuts.steps or len(_evaluations) >= MAX_PLACES:
        return
    if predicts_labels(model, output) and not running_trainer(cuts.trainers) and (place := running_place()):
        _evaluations.setdefault((place.code, place.number), (place, model))


def _measure() -> None:
    for place, model in _evaluations.values():
        try:
            with probing(model):
                _judge(place, Oracle(model))
        except NotRepeatable as error:
            check.not_checked(Measured.METRICS_NOT_REPEATABLE, error=str(error))


def _judge(place: Place, oracle: Oracle) -> None:
    perfect = _run(place, oracle, right=True)
    if not oracle.calls:
        return
    wrong, again = _run(place, oracle, right=False), _run(place, oracle, right=True)
    if wrong.times_kept > again.times_kept:
        check.violated(Measured.WORST_IS_KEPT, place.line)
    for (mode, best), (_, worst) in zip(again.plateaus, wrong.plateaus):  # noqa: B905  (Python 3.9)
        is_reversed = best != worst and (best > worst) == (mode == "min")
        if is_reversed and oracle.is_exact and perfect.plateaus == again.plateaus:
            check.violated(Measured.PLATEAU_REVERSED, place.line, mode=mode, perfect=best, spoiled=worst)
    # What differs between two perfect runs adds to earlier results. What wrong predictions leave is the training's.
    numbers = zip(perfect.accuracies, wrong.accuracies, again.accuracies)  # noqa: B905  (Python 3.9)
    scores = [first for first, spoiled, second in numbers if first == second != spoiled]
    if scores and oracle.last_pass > 1 and _scores_only_the_last(place, oracle, again):
        check.violated(Measured.ONLY_LAST_BATCH_SCORED, place.line, batches=oracle.last_pass)
    elif any(map(is_full_marks, scores)):
        check.held(Measured.METRICS_RESPOND)
    elif scores and oracle.is_exact:
        check.violated(Measured.PERFECT_SCORES_LESS, place.line, metric="accuracy", value=scores[-1])


def _scores_only_the_last(place: Place, oracle: Oracle, perfect: _Outcome) -> bool:
    """Spoil all but the last batch. Some accuracy must then fall."""
    if oracle.calls < 2:
        return False
    return _run(place, oracle, right=True, right_from=oracle.calls).accuracies == perfect.accuracies


def _run(place: Place, oracle: Oracle, *, right: bool, right_from: int = 0) -> _Outcome:
    printed, kept, plateaus = io.StringIO(), [], []

    def step(scheduler: Any, metrics: Any, *_: Any) -> None:
        plateaus.append((scheduler.mode, float(metrics)))

    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.redirect_stdout(printed))
        stack.enter_context(mock.patch.object(logging.Logger, "handle", lambda _, entry: print(entry.getMessage())))
        stack.enter_context(mock.patch.object(torch.Tensor, "backward", side_effect=Returned))
        stack.enter_context(oracle.model.register_state_dict_pre_hook(lambda *_: kept.append(not _is_loading())))
        stack.enter_context(oracle.predicting(right=right, right_from=right_from))
        stack.enter_context(mock.patch.object(torch.optim.lr_scheduler.ReduceLROnPlateau, "step", step))
        with may_fail(), contextlib.suppress(Returned):
            exec(statements_at(place), place.variables)
    found = _ACCURACY.findall(printed.getvalue())
    return _Outcome([float(part) / float(whole or 1) for part, whole in found], sum(kept), plateaus)


def _is_loading() -> bool:
    """A stand-in reads its own weights when the script restores some."""
    return any(frame.f_code.co_name == "load_state_dict" for frame in calling_frames())
