"""Feeding each pass over a DataLoader its longest batch, at the real batch size."""

from __future__ import annotations

import copy
import itertools
import random
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import torch
from torch.utils._python_dispatch import _disable_current_modes
from torch.utils.data import BatchSampler, DataLoader, IterableDataset

from ..patching import Patch
from ..protocol.codes import Substituted
from ..protocol.memory import Change, Part
from ..record import record
from ..shortening.cuts import cuts, length
from ..shortening.loaders import MAX_SAMPLED_ROWS, collator_of
from ..shortening.rows import extreme_rows, extremes_first
from .ledger import ledger
from .training import progress

EVAL_BATCHES = 3  # the second shows what each batch adds, and the third runs beside all of that
_SAMPLED_BATCHES = 8  # for the size of an average one
_STREAMED_ROWS = 64
_MOST_IDLE_BATCHES = 256  # of a pass that never calls the model


def patches(change: Change) -> Iterator[Patch]:
    yield Patch("torch.utils.data:DataLoader.__iter__", partial(_iterate, change))


def _iterate(change: Change, original: Any, loader: Any) -> Iterator[Any]:
    if "_ftfix_longest" not in vars(loader):
        with _disable_current_modes():
            most_rows = None if progress.in_trainer else change.batch
            vars(loader)["_ftfix_longest"] = _Longest(loader, most_rows)
    return _Pass(loader, vars(loader)["_ftfix_longest"])


class _Longest:
    """A loader's longest batch, and how much smaller an average one is."""

    def __init__(self, loader: Any, most_rows: int | None) -> None:
        self.dataset, self.collate = loader.dataset, loader.collate_fn
        self.is_batched = loader.batch_sampler is not None
        self.typical_share = 1.0
        if isinstance(self.dataset, IterableDataset):
            self.rows = self._of_stream(loader)[:most_rows]
        else:
            self.rows = self._of_table(loader, most_rows)
        self.tokens = _tokens(self.batch()) if self.rows else 0

    def batch(self, rows: list[Any] | None = None) -> Any:
        copies = [copy.copy(row) if isinstance(row, Mapping) else row for row in rows or self.rows]
        return self.collate(copies if self.is_batched else copies[0])

    def _of_stream(self, loader: Any) -> list[Any]:
        size = loader.batch_size or 1
        rows = list(itertools.islice(extremes_first(iter(self.dataset), collator_of(loader)), _STREAMED_ROWS + size))
        ledger.setup.stream_was_cut |= len(rows) > _STREAMED_ROWS
        places = dict.fromkeys([*self._longest_among(dict(enumerate(rows))), *reversed(range(len(rows)))])
        return [rows[place] for place in places][:size]

    def _of_table(self, loader: Any, most_rows: int | None) -> list[Any]:
        sampler, count = loader._index_sampler, length(self.dataset)
        most = MAX_SAMPLED_ROWS // (getattr(sampler, "batch_size", None) or 1)
        batches = [list(each) if self.is_batched else [each] for each in itertools.islice(sampler, most)]
        if not batches:
            return []
        places = [place for batch in batches for place in batch]
        if all(isinstance(place, int) for place in places):
            among = range(count) if len(set(places)) == count else list(dict.fromkeys(places))
            candidates = extreme_rows(self.dataset, among, collator_of(loader))
        else:
            candidates = places[:_STREAMED_ROWS]
        longest = self._longest_among({place: self.dataset[place] for place in candidates or places[:1]})
        if type(sampler) is BatchSampler and len(set(batches[0])) == len(batches[0]):
            chosen = list(dict.fromkeys([*longest, *batches[0]]))[: len(batches[0])]
        else:  # the sampler decides which rows meet
            chosen = max((batch for batch in batches if set(batch) & set(longest)), key=len)
        rows = [self.dataset[place] for place in chosen[:most_rows]]
        sample = random.Random(0).sample(batches, min(len(batches), _SAMPLED_BATCHES))
        sizes = [self._size([self.dataset[place] for place in batch[:most_rows]]) for batch in sample]
        self.typical_share = min(1.0, sum(sizes) / len(sizes) / self._size(rows))
        return rows

    def _longest_among(self, rows: dict[Any, Any]) -> list[Any]:
        """Give the row that is longest in all, and then those with the longest input, target and so on."""
        sizes = {place: dict(_sizes(self.batch([row, row]))) for place, row in rows.items()}
        ranked = sorted(sizes, key=lambda place: -sum(sizes[place].values()))
        columns = sizes[ranked[0]] if ranked else {}
        return [*ranked[:1], *(max(ranked, key=lambda place: sizes[place].get(column, 0)) for column in columns)]

    def _size(self, rows: list[Any]) -> int:
        return max(1, sum(size for _, size in _sizes(self.batch(rows))))


def _sizes(value: Any, name: str = "") -> Iterator[tuple[str, int]]:
    """Give the number of elements, or of characters, in each column of a batch."""
    if isinstance(value, torch.Tensor):
        yield name, value.numel()
    elif isinstance(value, Mapping):
        for key, item in value.items():
            yield from _sizes(item, f"{name}.{key}")
    elif isinstance(value, str):
        yield name, len(value)
    elif isinstance(value, (list, tuple)):
        for place, item in enumerate(value[:_STREAMED_ROWS]):
            yield from _sizes(item, f"{name}.{place}")


def _tokens(batch: Any) -> int:
    ids = batch.get("input_ids") if isinstance(batch, Mapping) else None
    return int(ids.shape[-1]) if isinstance(ids, torch.Tensor) and ids.ndim else 0


def _real_rows(rows: int) -> int:
    """Give the rows of the whole split, if these are a sample of it."""
    samples = (each.details for each in record.substitutions if each.code is Substituted.DATASET_SAMPLED)
    return min((sample["total"] for sample in samples if sample["seen"] == rows), default=rows)


class _Pass:
    """One pass over a loader. It ends when more batches would show nothing new."""

    def __init__(self, loader: DataLoader, longest: _Longest) -> None:
        self.longest, self.total = longest, length(loader)
        self.given, self.calls, self.passes = 0, cuts.model_calls, progress.passes
        self.levels: list[int] = []  # the memory in use after each batch of an evaluation
        self.trains_in_trainer = progress.in_trainer and not progress.evaluating
        if progress.evaluating:
            progress.eval_rows = _real_rows(length(loader.dataset)) or self.total * len(longest.rows)
            ledger.setup.eval_batch = len(longest.rows)

    def __iter__(self) -> _Pass:
        return self

    def __len__(self) -> int:
        return self.total

    def __next__(self) -> Any:
        if self._is_over() or not self.longest.rows or 0 < self.total <= self.given:
            raise StopIteration
        self.given += 1
        if not (progress.evaluating or self.levels):
            progress.feeding = self._describe
        with _disable_current_modes():
            return self.longest.batch()

    def _describe(self) -> None:
        setup, longest = ledger.setup, self.longest
        setup.batch, setup.tokens, setup.typical_share = len(longest.rows), longest.tokens, longest.typical_share

    def _is_over(self) -> bool:
        if self.trains_in_trainer:  # a callback ends it
            return False
        if progress.passes > self.passes:
            return cuts.is_trained
        if cuts.model_calls == self.calls:
            return self.given >= _MOST_IDLE_BATCHES and not self.levels
        self.calls = cuts.model_calls
        ledger.setup.evaluated = True
        self.levels.append(ledger.in_use)
        if len(self.levels) == 2 and not progress.joins_predictions:
            self._keep_for_the_other_batches()
        return self.given >= EVAL_BATCHES and len(self.levels) >= 2

    def _keep_for_the_other_batches(self) -> None:
        """Hold as much as the batches that do not run would add."""
        growth = (self.levels[1] - self.levels[0]) * self.longest.typical_share
        batches = min(self.total, progress.batches_kept or self.total) - EVAL_BATCHES
        if growth > 0 and batches > 0:
            with ledger.computing_for(Part.PREDICTIONS):
                progress.kept = torch.empty(int(growth * batches), dtype=torch.uint8)
