"""Whether the scored tokens of each row are its own whole answer."""

from __future__ import annotations

import itertools
from collections import defaultdict

from ..callers import is_users
from ..protocol.data_measures import Targets
from ..survey import plan
from ..survey.feeds import Feed, feeds, prompts, samples_completions
from ..survey.reading import Row, decoded, is_encoder_decoder, read
from ..survey.sources import is_one_text, letters_in, origins, tied
from ..survey.texts import (
    TOY_VOCABULARY,
    excerpt,
    line_of_prompt_with_space,
    uncut_length,
)
from ..survey.tying import Record, is_prose, letters_of
from . import stop_tokens
from .measuring import line_at
from .row_faults import FEW, MANY, MAX_COMPARED, NEARLY_ALL, RowFaults, check

FIRST_TOKENS = 24  # letters; a mask that hides more of a text is taken to be meant
DEFAULT_GENERATED = 20  # tokens


def measure(feed: Feed) -> None:
    if feed.trainer and feed.seen:
        _check_removed_columns(feed)
    rows = [row for row in read(feed).scored if row.trained or row.target is not None]
    if not rows or feed.tokenizer is None or _masks_at_random(rows, feed) or _are_sampled(feed):
        return
    faults = RowFaults(feed, len(rows))
    pairs = tied(rows, feed)
    are_blocks = stop_tokens.are_blocks(rows)
    cuts = [] if are_blocks else _cut_answers(rows, pairs, feed)
    limit = max(len(row.target or row.ids) for row in rows)
    lengths = {
        "limit": limit,
        "needed": uncut_length(limit, getattr(feed.model.config, "max_position_embeddings", None)),
    }
    faults.report(Targets.CUT, cuts, MANY, **lengths)
    dropped, given = plan.dropped_rows()
    if dropped > FEW * given:
        lengths["limit"] = getattr(feed.trainer.args, "max_length", limit)
        check.violated(Targets.DROPPED, feed.line, count=dropped, rows=given, **lengths)
    faults.report(Targets.NOTHING_TRAINED, [row for row in rows if not row.scored_ids], FEW)
    _check_unknown_tokens(rows, faults)
    if not are_blocks:
        stop_tokens.measure(list(set(rows) - set(cuts)), faults)
    _check_generation_limit(rows, feed)
    _check_pairs(rows, pairs, faults)
    if not pairs:
        check.not_checked(Targets.NOT_TIED)
        return
    faults = RowFaults(feed, len(pairs))
    _check_masks(pairs, faults)
    _check_owners(pairs, faults)
    check.held(Targets.WHOLE, rows=len(pairs), cut=len(cuts) / len(rows))


def _are_sampled(feed: Feed) -> bool:
    """Tell whether a trainer or a loop trains on what the model has written. A stand-in's text has no end."""
    is_given_targets = feed.loader is not None and any(row.has_target for row in read(feed).rows)
    return samples_completions(feed) or (not is_given_targets and any(each.rolls_out for each in feeds.values()))


def _masks_at_random(rows: list[Row], feed: Feed) -> bool:
    return rows[0].target is None and not feed.model.can_generate()


def _cut_answers(rows: list[Row], pairs: list[tuple[Row, list[Record]]], feed: Feed) -> list[Row]:
    """Find the rows that lose the end of an answer. A text that is trained as a whole has none."""
    if rows[0].target is not None:
        cuts = plan.cut_targets(rows, feed)
        return [row for at, row in enumerate(rows) if cuts[at]]
    dialogues = {row for row, found in pairs if _joins_texts(row, found[0], feed)}
    cuts = plan.truncations(rows, feed)
    cut = [row for at, row in enumerate(rows) if cuts[at] and (row.masks_prompt or row in dialogues)]
    records = {row: found[0] for row, found in pairs}
    return [row for row in cut if not (row in records and _ends_with_answer(row, records[row], feed))]


def _joins_texts(row: Row, record: Record, feed: Feed) -> bool:
    """Tell a prompt with its answer from one long document, whose title or address the script does not use."""
    return len(_prose(record)) > 1 and not is_one_text(row, record, feed)


def _ends_with_answer(row: Row, record: Record, feed: Feed) -> bool:
    """Tell whether the row was cut at its start, or in its prompt."""
    return any(each and letters_in(row.ids, feed).endswith(each) for each in record.letters)


def _prose(record: Record) -> list[str]:
    return [text for text in record.texts if is_prose(text)]


def _check_unknown_tokens(rows: list[Row], faults: RowFaults) -> None:
    tokenizer = faults.feed.tokenizer
    unknown = tokenizer.unk_token_id
    if unknown in (None, tokenizer.eos_token_id, tokenizer.pad_token_id, tokenizer.bos_token_id):
        return
    if len(tokenizer) > TOY_VOCABULARY or not rows[0].ids:  # speech is spelled in a few characters
        found = [row for row in rows if unknown in row.scored_ids]
        faults.report(Targets.UNKNOWN_TOKENS, found, MANY, token=tokenizer.unk_token)


def _check_generation_limit(rows: list[Row], feed: Feed) -> None:
    """Compare the answers with what an evaluation may generate. A trial prompt may well be short."""
    lengths = [len(row.scored_ids) for row in rows if row.target or row.masks_prompt]
    for call in prompts:
        settings = call.options.get("generation_config") or call.model.generation_config
        new, total = (
            call.options.get(name) or getattr(settings, name, None) for name in ("max_new_tokens", "max_length")
        )
        if not call.evaluates or not (new or is_encoder_decoder(feed)):
            continue
        limit = new or total or DEFAULT_GENERATED
        longer = sum(each - 1 > limit for each in lengths)
        if 2 * longer > len(lengths):
            details = {"limit": limit, "count": longer, "rows": len(lengths), "longest": max(lengths)}
            check.violated(Targets.GENERATION_TOO_SHORT, call.line, **details)


def _check_removed_columns(feed: Feed) -> None:
    """Find a column that the script's own loss names, and that never reaches it."""
    removed = set(getattr(feed.trainer.train_dataset, "column_names", None) or ())
    removed -= {*(getattr(getattr(feed.loader, "dataset", None), "column_names", None) or removed), *feed.seen[0]}
    for method in ("compute_loss", "training_step"):
        code = getattr(getattr(type(feed.trainer), method), "__code__", None)
        if code and is_users(code.co_filename):
            for column in removed & {each for each in code.co_consts if isinstance(each, str)}:
                line = line_at(code.co_filename, code.co_firstlineno)
                check.violated(Targets.COLUMN_REMOVED, line, method=method, column=column)


def _check_pairs(rows: list[Row], pairs: list[tuple[Row, list[Record]]], faults: RowFaults) -> None:
    equal = [row for row in rows if row.rejected and row.rejected.ids == row.ids]
    longest = max(len(row.ids) for row in rows)
    why = f" after truncation at {longest:,}" if all(len(row.ids) == longest for row in equal) else ""
    faults.report(Targets.PAIR_IS_EQUAL, equal, MANY, why=why)
    swapped = []
    for row, (record, *_) in pairs:
        chosen, rejected = (
            Record(record.source, {0: record.values.get(name)}).letters for name in ("chosen", "rejected")
        )
        if row.rejected and chosen and rejected:
            preferred, other = letters_in(row.ids, faults.feed), letters_in(row.rejected.ids, faults.feed)
            if chosen[-1] not in preferred and chosen[-1] in other and rejected[-1] in preferred:
                swapped.append(row)
    faults.report(Targets.PAIR_IS_SWAPPED, swapped, NEARLY_ALL)


def _check_masks(pairs: list[tuple[Row, list[Record]]], faults: RowFaults) -> None:
    found: dict[Targets, list[tuple[Row, str]]] = defaultdict(list)
    for row, (record, *_) in pairs:
        if (
            row.trained
            and any(row.trained)
            and not all(row.trained[1:])
            and (fault := _mask_fault(row, record, faults.feed))
        ):
            found[fault[0]].append((row, fault[1]))
    for code, rows in found.items():
        first, answer = rows[0]
        details = {"answer": excerpt(answer), "prompt_with_space": line_of_prompt_with_space(first.ids)}
        faults.report(code, [row for row, _ in rows], MANY if code is Targets.END_MASKED else FEW, **details)


def _mask_fault(row: Row, record: Record, feed: Feed) -> tuple[Targets, str] | None:
    """Lay the source's texts over the row's letters, and find one that the mask cuts through."""
    letters, marks = _marked_letters(row, feed)
    places = []  # of each text: its start, its letters' marks, and itself
    for text, own in zip(record.texts, record.letters):  # noqa: B905  (Python 3.9)
        if own and (start := letters.rfind(own)) >= 0:
            places.append((start, marks[start : start + len(own)], text))
    places = [one for one in places if not any(_is_inside(one, other) for other in places)]
    if len(places) < 2:  # the script has split one text in its own way
        return None
    *earlier, (end, answer, text) = sorted(places)
    if "1" not in answer:
        prompt_is_trained = earlier[0][1].strip("1") == "" and marks.startswith("1") and is_prose(text)
        nothing_follows = end + len(answer) == len(letters) and "1" not in marks
        return (Targets.ANSWER_MASKED, text) if prompt_is_trained or nothing_follows else None
    if answer.startswith("0") and answer.endswith("1") and answer.count("0") <= FIRST_TOKENS:
        return Targets.START_MASKED, text
    if answer.startswith("1") and answer.endswith("0") and "1" not in answer.lstrip("1"):
        return Targets.END_MASKED, text
    prompt = earlier[-1][1]
    if "0" not in answer and prompt.startswith("0") and prompt.endswith("1" * 8):
        return Targets.PROMPT_PARTLY_TRAINED, text
    return None


def _is_inside(one: tuple[int, str, str], other: tuple[int, str, str]) -> bool:
    return len(one[1]) < len(other[1]) and other[0] <= one[0] and one[0] + len(one[1]) <= other[0] + len(other[1])


def _marked_letters(row: Row, feed: Feed) -> tuple[str, str]:
    """Give the row's letters, and a 1 for each that is trained. Nothing can predict the first token."""
    assert row.trained
    letters, marks, start = "", "", 0
    for trained, run in itertools.groupby((*row.trained[1:2], *row.trained[1:])):
        stop = start + len(list(run))
        part = letters_of(decoded(feed.tokenizer, row.ids[start:stop], special=False))
        letters, marks, start = letters + part, marks + str(int(trained)) * len(part), stop
    return letters, marks


def _check_owners(pairs: list[tuple[Row, list[Record]]], faults: RowFaults) -> None:
    feed = faults.feed
    known = {each for record in pairs[0][1][0].source.records[:MAX_COMPARED] for each in record.letters if each}
    foreign, copies = [], []
    for row, _ in pairs[:MAX_COMPARED]:
        if not (row.target or row.masks_prompt):
            continue
        prompt = row.ids if row.target else row.ids[: (row.trained or ()).index(True)]
        answer, owners = letters_in(row.scored_ids, feed), origins(Row(ids=prompt), feed)
        if answer in known and owners and not any(answer in each for owner in owners for each in owner.letters):
            foreign.append(row)
        if row.target == prompt and owners and len(_prose(owners[0])) > 1:
            copies.append(row)
    faults = RowFaults(feed, len(pairs[:MAX_COMPARED]))
    faults.report(Targets.OTHER_ROWS_ANSWER, foreign, 0.5)
    faults.report(Targets.COPY_OF_INPUT, copies, NEARLY_ALL)
