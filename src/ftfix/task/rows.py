"""Which rows reach training and evaluation."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterator

from ftfix.guest.survey.tying import MAX_CANDIDATES
from ftfix.results import TaskChange
from ftfix.task.changes import Kind
from ftfix.task.given import given
from ftfix.task.narrowing import can_leave_out_rows, explains_missing_rows, new_cuts
from ftfix.task.pair import Pair
from ftfix.task.sources import Row, complete_rows, normal, words_of
from ftfix.task.syntax import quoted
from ftfix.task.traced import WHOLE, Traced
from ftfix.task.version import Version

FEW = 0.15  # of the rows: outliers, which any limit on the length may cut
MOST_UNUSABLE = 0.3  # of the rows; to drop more is a decision, and no repair
SHORT = 64  # tokens

_REPEATS = r"(?i)sample$|choices?$|concat|repeat|interleave|augment|cycle"


def changed_rows(pair: Pair, old: Traced, new: Traced) -> Iterator[TaskChange]:
    yield from _counts(pair, old, new)
    yield from _repeated(pair, old, new)
    yield from _evaluation(pair)


def _unusable(pair: Pair, traced: Traced) -> int:
    """Count the rows that a true fix may leave out."""
    columns = [name for name in traced.columns if pair.old.mentions(name) or traced.reach(name) > WHOLE]
    rows = [row for row in complete_rows(traced.rows, columns) if not _is_unlabelled(pair, row, columns)]
    if len(rows) < (1 - MOST_UNUSABLE) * len(traced.rows):
        return 0
    if pair.old.mentions("stratify") or pair.old.mentions("stratify_by_column"):
        for name in set(columns) - set(traced.text_columns):
            sizes = Counter(normal(row.get(name)) for row in rows)
            if 2 * len(sizes) < len(rows):  # a class of one row cannot be on both sides of a split
                rows = [row for row in rows if sizes[normal(row.get(name))] > 1]
    words = {word for each in pair.added for word in each.words}
    if words & {"drop_duplicates", "duplicated", "set", "unique", "fromkeys", "isin"} or pair.new_nodes(ast.NotIn):
        texts = traced.text_columns or traced.columns
        distinct = {tuple(tuple(words_of(row.get(name))) for name in texts): row for row in rows}
        rows = list(distinct.values())
    return len(traced.rows) - len(rows)


def _is_unlabelled(pair: Pair, row: Row, columns: list[str]) -> bool:
    """Say whether the row has the negative label, such as -1, at which the old version stopped."""
    numbers = [value for name in columns if isinstance(value := normal(row.get(name)), float)]
    return any(number < 0 and pair.error_names(f"{number:g}") for number in numbers)


def _counts(pair: Pair, old: Traced, new: Traced) -> Iterator[TaskChange]:
    before, now = pair.old.task.train, pair.new.task.train
    if now is None:
        return
    if now.saw_all and new.sources and not new.is_packed and (change := _own_batches(pair, old, new)):
        yield change
    elif now.count is None or new.is_packed or not new.sources:
        had = before.count if before and not new.is_packed else None
        if had and now.count and now.count < (WHOLE - FEW) * had and can_leave_out_rows(pair):
            yield Kind.FEWER_THAN_BEFORE.of(trained=now.count, before=had)
        elif cuts := new_cuts(pair):
            yield Kind.ROWS_CUT.of(code=quoted(cuts[0][1]))
    else:
        yield from _counted(pair, old, new, now.count)


def _own_batches(pair: Pair, old: Traced, new: Traced) -> TaskChange | None:
    """Count the rows in the batches that a script makes itself. Those that it holds out are known only from a split."""
    trained, loaded = _distinct(new), sum(source.count for source in new.sources)
    before = pair.old.task.train
    if before and before.saw_all and old.pairs and pair.old.finished:
        expected = WHOLE * _distinct(old)
    elif explains_missing_rows(pair, new) and len(new.pairs) >= WHOLE * len(new.examples):
        size = given(pair.new, "test_size")
        share = size.value if size and isinstance(size.value, float) else None
        expected = loaded / 2 if share is None else WHOLE * (1 - share) * loaded
    else:
        return None
    return Kind.FEWER_ROWS.of(trained=trained, loaded=loaded) if trained + _unusable(pair, new) < expected else None


def _counted(pair: Pair, old: Traced, new: Traced, count: int) -> Iterator[TaskChange]:
    before = pair.old.task.train
    loaded, unusable = sum(source.count for source in new.sources), _unusable(pair, new)
    used = count + max(new.held_out_of_sources(), _split_off(pair.new, count, loaded))
    if before and before.count and old.pairs and before.count > 1:
        lost, loaded = before.count - count, max(loaded, sum(source.count for source in old.sources))
        if lost > 0 and old.held_out_of_sources():  # rows that only moved to the other side are not lost
            lost -= max(0, new.held_out_of_sources() - old.held_out_of_sources())
        elif lost > 0 and used >= loaded - unusable:
            lost = min(lost, loaded - used)
    else:
        lost = loaded - used if explains_missing_rows(pair, new) else 0
    if lost > unusable:
        kind = Kind.FEWER_ROWS_USED if 2 * count > loaded and used > count else Kind.FEWER_ROWS
        yield kind.of(trained=count, used=used, loaded=loaded)
    elif lost > 0:
        yield Kind.UNUSABLE_ROWS_DROPPED.of(dropped=lost, loaded=loaded, accepted=True)


def _distinct(traced: Traced) -> int:
    """Count the examples that differ, or that come from different rows."""
    if any(len(found) >= MAX_CANDIDATES for _, found in traced.pairs):  # the data itself repeats too much to tell
        return sum(source.count for source in traced.sources)
    rows = {id(row) for _, found in traced.pairs for row in found}
    return max(len(rows), len({(each.text, each.target) for each, _ in traced.pairs}))


def _repeated(pair: Pair, old: Traced, new: Traced) -> Iterator[TaskChange]:
    """Find rows that stand in for others, which keeps the count and loses the data."""
    before, now = (_distinct(each) < WHOLE * len(each.pairs) for each in (old, new))
    has_count = bool(pair.new.task.train and pair.new.task.train.count)  # or the examples are of several epochs
    if now and has_count and not before and not any(re.search(_REPEATS, word) for word in pair.old.words):
        yield Kind.ROWS_REPEATED.of(distinct=_distinct(new), rows=len(new.pairs))


def _split_off(version: Version, trained: int, loaded: int) -> int:
    """Count the rows that a split has set aside, whether or not they are evaluated."""
    size = given(version, "test_size")
    if size is None or not isinstance(size.value, int | float) or size.value <= 0:
        return 0
    if size.value >= 1:
        return int(size.value)
    return max(
        (whole - trained for whole in range(trained, loaded + 1) if int(whole * (1 - size.value) + 1e-9) == trained),
        default=0,
    )


def _evaluation(pair: Pair) -> Iterator[TaskChange]:
    old, new = pair.old, pair.new
    before, now = (sum(rows.count or 0 for rows in (*each.task.evaluated, *each.task.unused)) for each in (old, new))
    if new.finished and old.task.evaluated and not new.task.evaluated:
        yield Kind.NO_LONGER_DOES.of(does="evaluates the model")
    elif now and before >= 2 * now + 2 and not _evaluates_on_training_rows(old) and new_cuts(pair):
        yield Kind.FEWER_EVALUATION_ROWS.of(now=now, before=before)
    left_over = [rows for rows in new.task.evaluated if rows.count and rows.left_over]
    if left_over and any("drop_last" in word for word in pair.changed_words):
        count = left_over[0].count or 0
        yield Kind.FEWER_EVALUATION_ROWS.of(now=count - left_over[0].left_over, before=count)
    if _evaluates_on_training_rows(new):
        was, is_now = (given(each, "eval_dataset") for each in (old, new))
        is_other = bool(
            was and is_now and was.node and is_now.node and pair.signature(was.node) != pair.signature(is_now.node)
        )
        was_measured = before and old.task.train
        is_new = not _evaluates_on_training_rows(old) if was_measured else is_other
        if is_new:
            yield Kind.EVALUATES_ON_TRAINING_ROWS.of()


def _evaluates_on_training_rows(version: Version) -> bool:
    train, held_out = version.task.train, (*version.task.evaluated, *version.task.unused)
    texts = {each.text for each in train.examples} if train else set()
    given = [each.text for rows in held_out for each in rows.examples]
    is_same_size = train is not None and any(rows.count == train.count for rows in held_out)
    has_repeats = train is not None and len(texts) < WHOLE * len(train.examples)
    return bool(given) and set(given) <= texts - {""} and (is_same_size or not has_repeats)
