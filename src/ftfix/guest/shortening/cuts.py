"""Counting the script's work, and what the dry run has left out of its passes over the data."""

from __future__ import annotations

import operator
import time
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..record import record

# An optimizer step may come only after many batches. This many are run while waiting for the first.
MAX_ACCUMULATION = 256
MAX_EFFORT = 12_000  # some seconds of work
MAX_WHOLE_BATCHES = 200
MAX_BACKWARD_PASSES_OF_LONG_TRAINING = 256


class Work(NamedTuple):
    model_calls: int
    backward_passes: int
    steps: int  # of an optimizer


@dataclass
class Cuts:
    model_calls: int = 0
    steps: int = 0
    effort: int = 0  # the calls of layers, with a large one counted as many. Unlike time, it is the same in every run
    shared_effort: int = 0  # the larger of two ranks', at their last meeting
    # Until this time, passes that do not train run to their end.
    whole_until: float = 0.0
    # From this time on, a loop ends after an optimizer step, so that a slow script still reaches its end.
    late_from: float = 0.0
    # How many rows or rounds each shortened pass had, of how many.
    made: set[tuple[int, int]] = field(default_factory=set)
    results_cut: bool = False  # one of those passes did not train, so the script may have kept its results
    whole_rows: bool = False
    cropped_sizes: set[int] = field(default_factory=set)  # that the script's code inside a model has seen
    out_of_time: bool = False
    smaller_batches: bool = False
    optimized: int = 0  # the parameters of the largest optimizer
    thorough: bool = False
    too_long_to_train: bool = False
    is_trained: bool = False  # more training would show nothing new, so the script is to go on to what follows it
    long_training: bool = False
    trains_whole: bool = False  # the trainer's run is so small that a thorough attempt leaves it alone
    trainers: tuple[type, ...] = ()  # besides that of transformers

    @property
    def work(self) -> Work:
        return Work(self.model_calls, len(record.losses), self.steps)

    def since(self, start: Work) -> Work:
        return Work(*map(operator.sub, self.work, start))

    def is_late(self) -> bool:
        return 0 < self.late_from < time.monotonic()

    def runs_whole(self) -> bool:
        in_time = time.monotonic() < self.whole_until
        self.out_of_time = bool(self.whole_until) and not in_time
        return in_time

    def trains_on(self) -> bool:
        """Whether the script's own loop should go on, towards a step at which it saves or evaluates."""
        return self.long_training and len(record.losses) < MAX_BACKWARD_PASSES_OF_LONG_TRAINING and self.runs_whole()


def length(items: Any) -> int:
    """0 for what has none."""
    try:
        return len(items)
    except (TypeError, OverflowError):
        return 0


cuts = Cuts()
