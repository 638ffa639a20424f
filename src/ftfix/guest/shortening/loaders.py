"""Ending each pass over a DataLoader after a few batches. Its length stays real, and so do the schedules."""

from __future__ import annotations

import itertools
import linecache
import multiprocessing
import re
import sys
from collections.abc import Iterator, Sized
from typing import Any

import transformers
from torch.utils.data import BatchSampler, DataLoader, IterableDataset, RandomSampler, default_collate

from ..callers import calling_frames, is_inside_method_of, is_users
from ..patching import Patch
from ..protocol.codes import Substituted
from ..protocol.results import Stage
from ..ranks.link import link
from ..record import record
from ..stages import stages
from . import lockstep, loops
from .cuts import MAX_ACCUMULATION, cuts, length
from .rows import extreme_rows, extremes_first

MIN_BATCHES, MAX_BATCHES = 2, 8
MAX_TRAINER_BATCH = 4  # never 1, which would hide everything to do with padding
LARGE_MODEL, MAX_LARGE_BATCH = 20_000_000, 2  # parameters, and rows
MAX_WORKERS = 2
BATCHES_OF_A_RANK = 4
STREAMED_BATCHES_OF_A_RANK = 40  # only its end shows that one rank's stream is shorter
MAX_SAMPLED_ROWS = 2_000_000  # a sampler may never end


def patches() -> Iterator[Patch]:
    yield Patch("torch.utils.data:DataLoader._index_sampler")
    yield Patch("torch.utils.data:DataLoader.__iter__", _iterate)
    yield Patch("torch.utils.data.dataloader:_BaseDataLoaderIter.__next__", _next)


def can_fork() -> bool:
    """A process that is started afresh would run without the guard and the stand-ins."""
    return (multiprocessing.get_start_method(allow_none=True) or multiprocessing.get_all_start_methods()[0]) == "fork"


class _Pass:
    """One pass over a loader: first the chosen batches, and then the real ones for as long as they are needed."""

    def __init__(self, loader: Any, chosen: list[Any] | None) -> None:
        self.loader, self.chosen = loader, chosen
        self.trainer_stage = stages.current if is_inside_method_of(transformers.Trainer, *cuts.trainers) else None
        self.real, self.start, self.given = loader._index_sampler, cuts.work, 0
        self.ahead = 0  # real batches that came before the chosen ones
        self.first_step = vars(loader).setdefault("_ftfix_steps", cuts.steps)
        self.rounds: lockstep.Rounds | None = None  # of the script's loop that takes the batches

    def __iter__(self) -> Iterator[Any]:
        real, chosen = iter(self.real), self.chosen or ()
        if cuts.whole_until and not self._trains_in_trainer():
            # A pass that turns out to train is cut, and must still meet the extreme rows.
            for batch in real:
                yield batch
                self.ahead += 1
                if cuts.since(self.start).backward_passes and not 0 < length(self.real) < self.ahead + len(chosen):
                    break
            else:
                return
        yield from chosen
        for batch in itertools.islice(real, len(chosen), None):
            yield batch[:MAX_LARGE_BATCH] if _trains_large_model() and isinstance(batch, list) else batch

    def __len__(self) -> int:
        return len(self.real)

    def is_over(self) -> bool:
        _, backward, steps = cuts.since(self.start)
        planned = self._streamed_batches() if self.chosen is None else len(self.chosen)
        if self.given < planned + (self.ahead if backward else 0) or (cuts.trains_whole and self._trains_in_trainer()):
            return False
        if self.chosen and self.rounds and self.given < len(self.chosen) + self.rounds.extra:
            return False
        if not backward:
            return self._trains_in_trainer() or not cuts.runs_whole()
        if cuts.trains_on() and not self._trains_in_trainer():
            return False
        waits_for_step = not steps and (cuts.steps == self.first_step or cuts.whole_until)
        return not (waits_for_step and self.given < MAX_ACCUMULATION)

    def _streamed_batches(self) -> int:
        if self.rounds and self.rounds.has_collectives:
            return STREAMED_BATCHES_OF_A_RANK
        return max(MIN_BATCHES, MAX_BATCHES // (self.loader.batch_size or 1))

    def _trains_in_trainer(self) -> bool:
        return self.trainer_stage is Stage.TRAINING

    def note_cut(self) -> None:
        if self._trains_in_trainer():  # nothing of the script's counts these rows
            return
        size = getattr(self.loader.batch_sampler, "batch_size", 1)
        chosen = [] if cuts.whole_until else self.chosen or []
        rows = sum(len(batch) if isinstance(batch, Sized) else 1 for batch in chosen)
        rows += (self.given - len(chosen)) * size
        full = length(self.loader.dataset)
        if rows < full or not full:
            cuts.results_cut |= not (cuts.since(self.start).backward_passes or self.trainer_stage)
            cuts.made |= {(rows, full), (self.given, length(self.loader))}


def _iterate(original: Any, loader: Any) -> Any:
    streamed = isinstance(loader.dataset, IterableDataset)
    _limit_workers(loader, streamed)
    current = _Pass(loader, None if streamed else _chosen_batches(loader))
    # The iterator takes its sampler from the loader, and workers ask it for batches straight away.
    real = DataLoader._index_sampler
    DataLoader._index_sampler = property(
        lambda asked: current if asked is loader and not streamed else real.fget(asked)
    )
    try:
        iterator = original(loader)
    finally:
        DataLoader._index_sampler = real
    if streamed and not cuts.whole_until:
        fetcher = iterator._dataset_fetcher
        fetcher.dataset_iter = extremes_first(fetcher.dataset_iter, collator_of(loader))
    iterator._ftfix_pass = current
    return iterator


def _next(original: Any, iterator: Any) -> Any:
    current = getattr(iterator, "_ftfix_pass", None)
    if current is None:  # a subclass with an `__iter__` of its own
        return original(iterator)
    if not current.given and loops.running and not current.trainer_stage and link.size > 1:
        current.rounds = loops.running[-1].rounds
        current.rounds.length = current.rounds.length or length(current.loader)
    if current.is_over() and not _script_calls_next():
        current.note_cut()
        raise StopIteration
    calls, backward, _ = cuts.since(current.start)
    if calls and not backward and not current.trainer_stage:
        stages.enter(Stage.EVALUATING, current.given)
    current.given += 1
    return original(iterator)


def _limit_workers(loader: Any, streamed: bool) -> None:
    context = loader.multiprocessing_context
    forks = context.get_start_method() == "fork" if context else can_fork()
    workers = min(loader.num_workers, MAX_WORKERS) if forks and not streamed else 0
    if workers < loader.num_workers:
        record.substituted(Substituted.FEWER_WORKERS)
    vars(loader).update(num_workers=workers, persistent_workers=False, timeout=0)


def _chosen_batches(loader: Any) -> list[Any]:
    if "_ftfix_batches" not in vars(loader):
        vars(loader)["_ftfix_batches"] = _choose(loader)
    return list(vars(loader)["_ftfix_batches"])


def _trains_large_model() -> bool:
    """A model that the script builds itself is not shrunk, and one real batch may take minutes."""
    return cuts.optimized > LARGE_MODEL and not (record.tiny_sizes or record.configs or cuts.thorough)


def _batch_limit() -> int:
    if _trains_large_model():
        return MAX_LARGE_BATCH
    # A hand-written loop may rely on its batch size; Trainer does not.
    return MAX_TRAINER_BATCH if is_inside_method_of(transformers.Trainer) and not cuts.thorough else sys.maxsize


def _choose(loader: Any) -> list[Any]:
    sampler, count = loader._index_sampler, length(loader.dataset)
    inner = getattr(sampler, "sampler", None)
    limit = _batch_limit()
    if _trains_large_model() and min(getattr(sampler, "batch_size", None) or 0, count) > limit:
        record.substituted(Substituted.SMALL_BATCHES, rows=limit)
    cuts.smaller_batches |= min(getattr(sampler, "batch_size", None) or 0, count) > limit
    if link.size == 1 and type(sampler) is BatchSampler and isinstance(inner, RandomSampler) and len(inner) == count:
        return _regrouped(loader, count, min(sampler.batch_size, limit))
    if hasattr(inner, "mini_repeat_count"):
        return _repeated(loader, count, getattr(inner, "repeat_count", 1))
    batched = loader.batch_sampler is not None
    size = getattr(sampler, "batch_size", None) or MAX_BATCHES
    real = list(itertools.islice(sampler, MAX_SAMPLED_ROWS // size if length(sampler) else MAX_ACCUMULATION))
    try:
        batches = [[range(count)[row] for row in (batch if batched else [batch])] for batch in real]
    except (TypeError, IndexError):  # rows that go by other keys, or that the dataset lacks
        return real[:MIN_BATCHES]
    if len(batches) <= MIN_BATCHES and sum(map(len, batches)) <= MIN_BATCHES * limit:
        return real
    if len(real) < length(sampler):
        record.substituted(Substituted.SOME_BATCHES_SEARCHED, seen=len(real), total=len(sampler))
    chosen = (_holding_extreme_rows if link.size == 1 else _alike_on_each_rank)(loader, batches, limit)
    return chosen if batched else [row for (row,) in chosen]


def _regrouped(loader: Any, count: int, size: int) -> list[list[int]]:
    """In a shuffled pass, any rows may meet in a batch."""
    sampler = loader.batch_sampler
    extreme = extreme_rows(loader.dataset, range(count), collator_of(loader)) if count > size else []
    wanted = min(max(MIN_BATCHES, -(-len(extreme) // size)), MAX_BATCHES) * size
    rows = list(dict.fromkeys([*extreme, *range(min(count, wanted))]))[:wanted]
    if len(rows) < count:
        record.substituted(Substituted.EXTREME_ROWS)
    # A last batch of one row breaks `squeeze()` and batch norm, so there is one exactly when the real pass has one.
    ends_with_one = count % sampler.batch_size == 1 and not sampler.drop_last
    room = max(1, len(sampler) - ends_with_one)  # Trainer takes no more batches than `len` says
    size = min(sampler.batch_size, max(size, -(-len(rows) // room)))
    batches = [rows[start : start + size] for start in range(0, len(rows), size)]
    if sampler.drop_last or size == 1:
        return [batch for batch in batches if len(batch) == size][: len(sampler)]
    if batches and ends_with_one and len(batches[-1]) > 1:
        batches.append([count - 1])
    elif batches and not ends_with_one and len(batches[-1]) == 1:
        batches[-2:] = [batches[-2] + batches[-1]]
    return batches


def _repeated(loader: Any, count: int, repeats: int) -> list[list[int]]:
    """GRPO's sampler repeats each row and each batch. That pattern stays, with other rows in it."""
    rows = list(dict.fromkeys([*extreme_rows(loader.dataset, range(count)), *range(min(count, MAX_ACCUMULATION))]))
    real = list(itertools.islice(loader._index_sampler, MIN_BATCHES * repeats))
    instead = dict(zip(dict.fromkeys(itertools.chain(*real)), rows))  # noqa: B905  (Python 3.9)
    if len(instead) < count:
        record.substituted(Substituted.EXTREME_ROWS)
    return [[instead.get(row, row) for row in batch] for batch in real]


def _holding_extreme_rows(loader: Any, batches: list[list[int]], limit: int) -> list[list[int]]:
    """Other samplers decide which rows run, and which meet. So these are real batches, in order, with the last."""
    place = {row: index for index, batch in enumerate(batches) for row in batch}
    extreme = extreme_rows(loader.dataset, list(place), collator_of(loader))
    wanted = list(dict.fromkeys([len(batches) - 1, *(place[row] for row in extreme), 0]))
    chosen = []
    for index in sorted(wanted[: MAX_BATCHES if len(batches[0]) > 1 else 2 * MAX_BATCHES]):
        needed = [row for row in extreme if row in batches[index]][: limit if _trains_large_model() else None]
        kept = {*needed, *[row for row in batches[index] if row not in needed][: max(0, limit - len(needed))]}
        chosen.append([row for row in batches[index] if row in kept])
    if chosen != batches:
        record.substituted(Substituted.EXTREME_ROWS)
    return chosen


def _alike_on_each_rank(loader: Any, batches: list[list[int]], limit: int) -> list[list[int]]:
    """Each rank has its own extreme rows, so those decide neither how many batches run, nor how large they are."""
    place = {row: index for index, batch in enumerate(batches) for row in batch}
    extreme = extreme_rows(loader.dataset, list(place), collator_of(loader))
    wanted = dict.fromkeys([len(batches) - 1, *(place[row] for row in extreme), *range(len(batches))])
    indexes = sorted(itertools.islice(wanted, BATCHES_OF_A_RANK))
    chosen = [sorted(batches[index], key=lambda row: row not in extreme)[:limit] for index in indexes]
    if sum(map(len, chosen)) < len(place):
        record.substituted(Substituted.EXTREME_ROWS)
    return chosen


def collator_of(loader: Any) -> Any:
    return loader.collate_fn if loader.batch_sampler is not None and loader.collate_fn is not default_collate else None


def _script_calls_next() -> bool:
    """Such a script counts on as many batches as `len` promised. Its loop is shortened instead."""
    frame = next((frame for frame in calling_frames() if is_users(frame.f_code.co_filename)), None)
    return bool(frame and re.search(r"\bnext\(", linecache.getline(frame.f_code.co_filename, frame.f_lineno)))
