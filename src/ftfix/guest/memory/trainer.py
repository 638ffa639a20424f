"""Taking a Trainer through two optimizer steps and an evaluation, with the settings that the script gave it."""

from __future__ import annotations

import collections
from collections.abc import Iterator
from functools import partial
from typing import Any

import torch
import transformers

from ..patching import Patch, wrapped
from ..protocol.memory import Change, Gap, Part
from ..protocol.results import Stage
from ..record import Enough
from ..shortening.cuts import cuts
from ..stages import stages
from .ledger import ledger
from .training import progress

_MOST_TRAININGS = 2


def patches(change: Change) -> Iterator[Patch]:
    yield Patch("transformers:TrainingArguments.__post_init__", partial(_arguments, change))
    yield Patch("transformers:Trainer.train", _train)
    yield Patch("transformers:Trainer.evaluation_loop", _evaluate)
    yield Patch("transformers.trainer_pt_utils:torch_pad_and_concatenate", _join)
    yield Patch("transformers.trainer_pt_utils:nested_numpify", _first_values, everywhere=True)
    # It walks all the weights for each batch, only for the log.
    yield Patch("transformers:Trainer.floating_point_ops", replacement=lambda *args, **kwargs: 0)
    for name in ("save_model", "_save_checkpoint", "_load_best_model", "save_state"):
        yield Patch(f"transformers:Trainer.{name}", replacement=lambda *args, **kwargs: None)


def _arguments(change: Change, original: Any, arguments: Any) -> None:
    changed = {
        "per_device_train_batch_size": change.batch,
        "gradient_accumulation_steps": change.accumulation,
        "per_device_eval_batch_size": change.eval_batch,
        "eval_accumulation_steps": int(change.predictions_to_cpu),
    }
    vars(arguments).update({name: value for name, value in changed.items() if value})
    original(arguments)


def _train(original: Any, trainer: Any, *args: Any, **kwargs: Any) -> Any:
    """Start from the first step: a checkpoint to resume from would hold real weights, and changes no size."""
    setup = ledger.setup
    if setup.trainings == _MOST_TRAININGS:
        raise Enough
    setup.trainings += 1
    setup.under_trainer, setup.accumulation = True, trainer.args.gradient_accumulation_steps
    progress.passes = progress.steps = progress.passes_since_step = 0
    progress.in_trainer, cuts.is_trained, progress.accumulates = True, False, setup.accumulation > 1
    trainer.args.resume_from_checkpoint = None
    trainer.training_step = wrapped(trainer.training_step, _training_step)
    trainer.add_callback(_TwoSteps())
    try:
        return original(trainer)
    finally:
        progress.in_trainer = False
        del trainer.training_step


def _training_step(original: Any, *args: Any, **kwargs: Any) -> Any:
    """Run one pass for the first step, and two for the second. The others would only repeat them."""
    if progress.passes_since_step > min(progress.steps, 1):
        return torch.zeros(())
    return original(*args, **kwargs)


class _TwoSteps(transformers.TrainerCallback):  # type: ignore[misc]
    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        ledger.setup.steps, ledger.setup.steps_are_fixed = state.max_steps, args.max_steps > 0

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        is_last = state.global_step >= min(2, state.max_steps)
        cuts.is_trained = control.should_training_stop = is_last
        strategy = getattr(args, "eval_strategy", None) or args.evaluation_strategy
        comes = strategy == "epoch" or (strategy == "steps" and args.eval_steps <= state.max_steps)
        control.should_evaluate = is_last and (comes or control.should_evaluate)
        control.should_save = False

    def on_epoch_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        control.should_evaluate = control.should_save = False


def _evaluate(original: Any, trainer: Any, *args: Any, **kwargs: Any) -> Any:
    """Gather the predictions as the real evaluation does, and score none of them."""
    stages.enter(Stage.EVALUATING)
    ledger.setup.evaluated = progress.evaluating = True
    progress.batches_kept = trainer.args.eval_accumulation_steps
    progress.joins_predictions = getattr(trainer.args, "eval_do_concat_batches", True)
    metrics, ledger.making = trainer.compute_metrics, Part.EVAL_ACTIVATIONS
    trainer.compute_metrics = metrics and (lambda *args, **kwargs: {})
    try:
        output = original(trainer, *args, **kwargs)
    except Exception:
        ledger.gaps.add(Gap.UNFINISHED)
        raise
    finally:
        trainer.compute_metrics, ledger.making = metrics, Part.ACTIVATIONS
        progress.evaluating = progress.joins_predictions = False
        progress.kept = progress.batches_kept = None
    if cuts.is_trained:
        raise Enough
    return output._replace(metrics=collections.defaultdict(float, output.metrics))


def _join(original: Any, held: Any, new: Any, *args: Any, **kwargs: Any) -> Any:
    """Jump to what the evaluation holds before its last batch. That batch is then joined to all of it."""
    with ledger.computing_for(Part.PREDICTIONS):
        joined, batch = original(held, new, *args, **kwargs), ledger.setup.eval_batch
        if not (progress.evaluating and held.ndim and held.shape[:1] == new.shape[:1]):
            return joined
        batches = -(-progress.eval_rows // batch)
        batches = min(batches, progress.batches_kept or batches)
        return joined.new_empty(len(new) * (batches - 1), *joined.shape[1:]) if batches > 3 else joined


def _first_values(original: Any, tensors: Any) -> Any:
    """Keep the predictions out of numpy, where they would take real memory."""
    if isinstance(tensors, torch.Tensor):
        return torch.zeros((1,) * tensors.ndim).numpy()
    return original(tensors)
