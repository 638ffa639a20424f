"""Reading all the rows of a feed as the model would get them, without running the model."""

from __future__ import annotations

import functools
import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import torch
from torch.utils.data import IterableDataset

from ..invariants.probing import probing
from ..shortening.cuts import length
from .budget import SECONDS, within
from .feeds import MAIN_INPUTS, Batch, Feed, Path, parts_of, training_feed
from .texts import excerpt

IGNORED = -100
CHUNK = 32
MAX_STREAMED_ROWS = 20_000


@dataclass(frozen=True)
class Row:
    """One row without its padding. Which targets it has depends on the task."""

    place: int | None = None  # in the dataset
    ids: tuple[int, ...] = ()
    trained: tuple[bool, ...] | None = None  # for each token, in a language model
    target: tuple[int, ...] | None = None  # of an encoder-decoder
    label: int | None = None  # of a classifier
    tags: tuple[int, ...] | None = None  # for each token
    span: tuple[int, int] | None = None  # the first and the last token of an answer
    rejected: Row | None = None  # the other half of a preference pair
    content: int | None = None  # the hash of an input that is not tokens
    text: str = ""  # where the loop itself tokenizes

    @property
    def key(self) -> object:
        """What two rows share if they are the same input."""
        return self.ids or self.content or self.text, self.rejected and self.rejected.ids

    @property
    def has_target(self) -> bool:
        return any(each is not None for each in (self.trained, self.target, self.label, self.tags, self.span))

    @property
    def scored_ids(self) -> tuple[int, ...]:
        return self.target if self.target is not None else tuple(itertools.compress(self.ids, self.trained or ()))

    @property
    def masks_prompt(self) -> bool:
        return self.trained is not None and any(self.trained) and not all(self.trained[1:3])


@dataclass
class Reading:
    rows: list[Row] = field(default_factory=list)
    count: int = 0  # of the dataset's rows that were read; a packed one is several `rows`
    total: int | None = None
    seen: list[Row] = field(default_factory=list)  # in the few batches that the dry run gave the model

    @property
    def encoded(self) -> list[Row]:
        """The rows with tokens. If the loop itself tokenizes, they are only those that the model saw."""
        return [row for row in self.rows if row.ids] or [row for row in self.seen if row.ids]

    @property
    def scored(self) -> list[Row]:
        """The rows with targets. If the loop itself makes them, they are only those that the model saw."""
        return [row for row in self.rows if row.has_target] or [row for row in self.seen if row.has_target]


@functools.cache
def read(feed: Feed) -> Reading:
    seen = [row for batch in feed.seen for row in rows_of(batch, feed)]
    if feed.loader is None:
        return Reading(seen, len(seen), None, seen)
    return replace(read_loader(feed), seen=list(dict.fromkeys(seen)))


def read_loader(feed: Feed, seconds: float = SECONDS) -> Reading:
    reading, paths = Reading(total=len(_places(feed.loader)) or None), _paths(feed)
    with probing():
        for places, parts in within(_batches(feed.loader), seconds):
            batch = {name: parts[path] for name, path in paths.items() if path in parts}
            reading.rows += _placed(rows_of(batch, feed) or _texts_of(parts, batch), places)
            reading.count += len(places)
    reading.rows.sort(key=lambda row: row.place or 0)
    return reading


def _paths(feed: Feed) -> dict[str, Path]:
    """Evaluation often keeps the labels from the model. They are then where training has them."""
    training = training_feed()
    if training and all(training.paths.get(name) == feed.paths.get(name) for name in MAIN_INPUTS):
        return {**training.paths, **feed.paths}
    return feed.paths


def _batches(loader: Any) -> Iterator[tuple[Sequence[int], dict[Path, Any]]]:
    batched = loader.batch_sampler is not None
    for places, items in _chunks(loader, CHUNK if batched else 1):
        try:
            batch = loader.collate_fn(
                [dict(each) if type(each) is dict else each for each in items] if batched else items[0]
            )
        except Exception:  # only the loader's own batches have rows of one length
            for place, item in zip(places, items):  # noqa: B905  (Python 3.9)
                yield [place], parts_of(loader.collate_fn([item]))
        else:
            yield places, parts_of(batch)


def _places(loader: Any) -> Sequence[int]:
    """Give the rows that the loader may draw. Two loaders may split one dataset by their samplers."""
    chosen = loader.sampler if isinstance(loader.sampler, (list, range)) else getattr(loader.sampler, "indices", None)
    return range(length(loader.dataset)) if chosen is None else [int(place) for place in chosen]


def _chunks(loader: Any, size: int) -> Iterator[tuple[Sequence[int], list[Any]]]:
    """Give the rows in runs. The runs are shuffled, so that a reading that runs out of time is a fair sample."""
    dataset = loader.dataset
    if isinstance(dataset, IterableDataset):
        stream = itertools.islice(dataset, MAX_STREAMED_ROWS)
        for start in itertools.count(0, size):
            if not (items := list(itertools.islice(stream, size))):
                return
            yield range(start, start + len(items)), items
    drawn = _places(loader)
    starts = range(0, len(drawn), size)
    for start in random.Random(0).sample(starts, min(len(starts), 100_000)):
        places = drawn[start : start + size]
        several = getattr(type(dataset), "__getitems__", None)
        yield places, several(dataset, list(places)) if several else [dataset[place] for place in places]


def _placed(rows: list[Row], places: Sequence[int]) -> list[Row]:
    if len(rows) != len(places):
        return rows
    return [replace(row, place=places[at]) for at, row in enumerate(rows)]


def _texts_of(parts: dict[Path, Any], batch: Batch) -> list[Row]:
    columns = [part for part in parts.values() if not torch.is_tensor(part)]
    texts = [" ".join(map(str, values)) for values in zip(*columns)]  # noqa: B905
    labels = _classes(batch.get("labels"), len(texts))
    return [Row(text=text, label=labels[at]) for at, text in enumerate(texts)]


def rows_of(batch: Batch, feed: Feed) -> list[Row]:
    main = next((name for name in MAIN_INPUTS if name in batch), None)
    if main is None:
        return []
    inputs, labels = batch[main], batch.get("labels")
    if main != "input_ids":
        rows = [Row(content=hash(each.float().numpy().tobytes())) for each in inputs]
    elif inputs.ndim == 2 or (inputs.ndim == 3 and inputs.shape[1] == 1):
        rows = _token_rows({name: _without_unit_axis(value) for name, value in batch.items()}, feed)
    else:
        return []
    if len(rows) == len(inputs) and labels is not None:
        rows = _with_own_targets(rows, _without_unit_axis(labels), feed)
    if _is_paired(feed) and len(rows) % 2 == 0:
        half = len(rows) // 2
        return [replace(row, rejected=rows[half + at]) for at, row in enumerate(rows[:half])]
    return rows


def _without_unit_axis(value: Any) -> Any:
    return value[:, 0] if getattr(value, "ndim", 0) == 3 and value.shape[1] == 1 else value


def _is_paired(feed: Feed) -> bool:
    """trl stacks the chosen rows of a batch on the rejected ones."""
    columns = getattr(getattr(feed.loader, "dataset", None), "column_names", None) or ()
    return bool(feed.trainer) and any(name.startswith("rejected_") and name.endswith("ids") for name in columns)


def is_encoder_decoder(feed: Feed) -> bool:
    model = feed.model
    return bool(getattr(model.config, "is_encoder_decoder", False)) and bool(model.can_generate())


def _with_own_targets(rows: list[Row], labels: Any, feed: Feed) -> list[Row]:
    spells = type(feed.model).__name__.endswith("ForCTC")
    if (is_encoder_decoder(feed) or spells) and labels.ndim == 2:
        targets = [tuple(each for each in row if each != IGNORED) for row in labels.tolist()]
        return [replace(row, target=targets[at]) for at, row in enumerate(rows)]
    classes = _classes(labels, len(rows), is_binary=_is_binary())
    return [row if classes[at] is None else replace(row, label=classes[at]) for at, row in enumerate(rows)]


@functools.cache
def _is_binary() -> bool:
    """Tell whether the labels of training are 0 and 1, which binary cross-entropy takes as floats."""
    feed = training_feed()
    batches = [batch["labels"] for batch in feed.seen if "labels" in batch] if feed else []
    return bool(feed and feed.outputs == 1) and all(set(each.flatten().tolist()) <= {0, 1} for each in batches)


def _classes(labels: Any, count: int, *, is_binary: bool = False) -> list[int | None]:
    if not torch.is_tensor(labels) or labels.numel() != count:
        return [None] * count
    if labels.is_floating_point() and not (is_binary and set(labels.flatten().tolist()) <= {0, 1}):
        return [None] * count
    return [int(each) for each in labels.flatten().tolist()]


def _token_rows(batch: Batch, feed: Feed) -> list[Row]:
    ids = batch["input_ids"]
    aligned = {name: value for name, value in batch.items() if getattr(value, "shape", None) == ids.shape}
    labels = aligned.get("labels") if not is_encoder_decoder(feed) and ids.shape[1] > 1 else None
    if labels is None and "completion_mask" in aligned:
        labels = ids.masked_fill(aligned["completion_mask"] == 0, IGNORED)
    trained = tags = following = None
    if labels is not None and not labels.is_floating_point():
        if _predicts_tokens(feed):
            ids, trained, following = _language_targets(ids, labels, feed.tokenizer)
        else:
            tags = labels
    starts, ends = (_classes(batch.get(name), len(ids)) for name in ("start_positions", "end_positions"))
    rows = []
    for at, start, stop in _stretches(ids, aligned, trained, feed.tokenizer):
        first, last = starts[at], ends[at]
        row = Row(
            ids=tuple(ids[at, start:stop].tolist()),
            trained=None if trained is None else tuple(trained[at, start:stop].tolist()),
            tags=None if tags is None else tuple(tags[at, start:stop].tolist()),
            span=None if first is None or last is None else (first - start, last - start),
        )
        rows.append(row if following is None else _with_last_target(row, int(following[at, stop - 1]), feed.tokenizer))
    return rows


def _with_last_target(row: Row, target: int, tokenizer: Any) -> Row:
    """With inputs `ids[:-1]` and labels `ids[1:]`, a row's last token is only a label."""
    pad, eos = (getattr(tokenizer, name, None) for name in ("pad_token_id", "eos_token_id"))
    is_padding = target == pad and (pad != eos or row.ids[-1] == eos)
    if target == IGNORED or is_padding:
        return row
    return replace(row, ids=(*row.ids, target), trained=(*(row.trained or ()), True))


def _predicts_tokens(feed: Feed) -> bool:
    return getattr(feed.model, "get_output_embeddings", lambda: None)() is not None


def _language_targets(ids: Any, labels: Any, tokenizer: Any) -> tuple[Any, Any, Any]:
    """Give the tokens with the masked ones put back, which of them are scored, and the labels if they are shifted."""
    scored = labels != IGNORED
    mask = getattr(tokenizer, "mask_token_id", None)
    if mask is not None and bool((ids == mask).any()):
        return torch.where(scored, labels, ids), scored, None
    same, next_one = (labels == ids)[scored].sum(), (labels[:, :-1] == ids[:, 1:])[scored[:, :-1]].sum()
    if next_one > same:  # the script has shifted them itself
        return ids, torch.cat([torch.zeros_like(scored[:, :1]), scored[:, :-1]], dim=1), labels
    return ids, scored, None


def _stretches(ids: Any, aligned: Batch, trained: Any, tokenizer: Any) -> Iterator[tuple[int, int, int]]:
    """Give each text's row, start and end. A packed row holds several, and their positions begin at 0."""
    real = _not_padding(ids, aligned, trained, tokenizer)
    for at in range(len(ids)):
        edges = [0, ids.shape[1]]
        if "attention_mask" not in aligned and "position_ids" in aligned:
            edges = sorted({*edges, *(aligned["position_ids"][at] == 0).nonzero().flatten().tolist()})
        for start, stop in zip(edges, edges[1:]):  # noqa: B905, RUF007
            places = real[at, start:stop].nonzero().flatten()
            is_padding = len(edges) > 2 and len(places) == 1  # of which the first token passes for an EOS token
            if len(places) and not is_padding:
                yield at, start + int(places[0]), start + int(places[-1]) + 1


def _not_padding(ids: Any, aligned: Batch, trained: Any, tokenizer: Any) -> Any:
    """Mark the real tokens. Where the pad is also EOS or BOS, one at the end or the start of a text is real."""
    pad = getattr(tokenizer, "pad_token_id", None)
    if pad is None:
        return aligned["attention_mask"] != 0 if "attention_mask" in aligned else torch.ones_like(ids).bool()
    real = ids != pad
    if pad not in (tokenizer.eos_token_id, tokenizer.bos_token_id):
        return real
    follows_text = torch.cat([real[:, :1], real[:, :-1]], dim=1)
    if "attention_mask" in aligned:
        return (aligned["attention_mask"] != 0) | (follows_text & (False if trained is None else trained))
    if pad == tokenizer.bos_token_id and not real[:, 0].any():
        real[:, 0] = True
    return real | follows_text


@functools.lru_cache(maxsize=4096)
def decoded(tokenizer: Any, ids: tuple[int, ...], *, special: bool = True) -> str:
    known = [each for each in ids if each >= 0]
    return str(tokenizer.decode(known, skip_special_tokens=not special, clean_up_tokenization_spaces=False))


def shown_text(row: Row, feed: Feed) -> str:
    """Give a row's own words, short enough for a message."""
    if row.ids and feed.tokenizer is not None:
        return excerpt(decoded(feed.tokenizer, row.ids, special=False))
    return excerpt(row.text) or f"row {row.place}"
