"""Whether a trainer trains and evaluates as the library does, on all that it is given."""

from __future__ import annotations

from collections.abc import Iterator

from ftfix.analysis.training import Trainer
from ftfix.analysis.values import Thing


def unusual_runs(trainer: Trainer) -> Iterator[str]:
    """Yield what must be assumed for that."""
    if trainer.arguments is None and not trainer.given("args").is_none:
        yield "the training arguments are ordinary ones"
    if trainer.subclass:
        yield "the trainer's own methods do not handle it"
    if not (_has_steps(trainer) and trainer.called("train")):
        yield "the trainer trains"
    collator = trainer.given("data_collator")
    if not (collator.is_none or (isinstance(collator, Thing) and "DataCollator" in collator.call.last)):
        yield "the collator hands on whole rows"
    if trainer.dataset is None:
        yield "the trainer's data is an ordinary dataset"
    if not trainer.given("eval_dataset").is_none and not _surely_evaluates(trainer):
        yield "the trainer reads the data that is at fault"


def _has_steps(trainer: Trainer) -> bool:
    limit, epochs = trainer.setting("max_steps", default=-1).as_(int), trainer.setting("num_train_epochs", default=3)
    has_epochs = (epochs.as_(int) or epochs.as_(float) or 0) > 0
    return limit is not None and (limit > 0 or (limit < 0 and has_epochs))


def _surely_evaluates(trainer: Trainer) -> bool:
    strategy = trainer.setting("eval_strategy", "evaluation_strategy").as_(str)
    if strategy == "epoch" or any(not call.values for call in trainer.called("evaluate")):
        return True
    name = "eval_steps" if trainer.setting("eval_steps").truth else "logging_steps"
    interval = trainer.setting(name, default=500).as_(int)
    return strategy == "steps" and interval is not None and interval <= trainer.fewest_steps
