"""Whether inputs have one form: in training, at inference, and as the checkpoint expects."""

from __future__ import annotations

import itertools
import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..protocol.data_measures import Encoding
from ..protocol.invariants import Invariant, Line
from ..survey.feeds import Feed, evaluation_feeds, feeds, prompts, samples_completions
from ..survey.reading import Row, decoded, is_encoder_decoder, read, rows_of
from ..survey.sources import is_one_text, origins, tied
from ..survey.texts import chat_prompt, excerpt, special_ids
from ..survey.tying import letters_of
from .measuring import Check

MAX_ROWS = 200  # the form is the same in all
NEARLY_ALL = 0.9
SECOND_FORM = 0.2  # of the training rows
MIN_FIXED = 3  # characters
MAX_GREETING = 2  # tokens

_OF_THE_TEMPLATE = (Encoding.TEMPLATE_ONLY_AT_INFERENCE, Encoding.TEMPLATE_ONLY_IN_TRAINING)
_OF_THE_FORMAT = (*_OF_THE_TEMPLATE, Encoding.FIXED_TEXT_DIFFERS)

check = Check(Invariant.ENCODING)
Fault = tuple[Encoding, dict[str, Any]]


@dataclass(frozen=True)
class Form:
    """What the training rows have in common."""

    feed: Feed
    rows: Sequence[Row]
    special: set[int]
    fixed: list[str]  # the template's text, before each of the source's texts

    def marks(self, row: Row) -> tuple[int, ...]:
        return tuple(each for each in row.ids if each in self.special)

    def opening(self, row: Row) -> tuple[int, ...]:
        return tuple(itertools.takewhile(self.special.__contains__, row.ids))

    def text(self, row: Row) -> str:
        return decoded(self.feed.tokenizer, row.ids)

    def named(self, ids: Sequence[int]) -> str:
        return " ".join(self.feed.tokenizer.convert_ids_to_tokens(list(ids[:8]))) or "none"


def measure(feed: Feed) -> None:
    everything = read(feed).encoded
    if not everything or feed.tokenizer is None:
        return
    rows = everything[:: len(everything) // MAX_ROWS + 1]
    form = Form(feed, rows, special_ids(feed.tokenizer), _fixed_text(rows, feed))
    _check_chat_template(form)
    asked: dict[Line | None, list[Row]] = defaultdict(list)
    for call in prompts:
        if call.model.config.model_type == feed.model.config.model_type and not (
            call.by_trainer and samples_completions(feed)
        ):
            asked[call.line] += [row for row in rows_of(call.inputs, feed) if row.ids]
    _compare_prompts(form, asked)
    for other in evaluation_feeds():
        if not other.generates and other.model.config.model_type == feed.model.config.model_type:
            whole = any(row.has_target for row in read(other).scored) or not feed.model.can_generate()
            given = read(other).encoded[:MAX_ROWS]
            _compare_segments(feed, other)
            if whole or len(given) > 1:  # one forward pass of a language model only tests that it runs
                _report(form, given, other.line, _fault_of(form, given, are_prompts=not whole))


def _compare_prompts(form: Form, asked: dict[Line | None, list[Row]]) -> None:
    """A prompt in the script's text may leave the format on purpose: beside one that keeps it, or as a greeting."""
    faults = {
        line: _fault_of(form, rows, are_prompts=not is_encoder_decoder(form.feed)) for line, rows in asked.items()
    }
    loaded = {call.line for call in prompts if call.by_trainer or call.evaluates}
    written = {line for line, rows in asked.items() if rows and line not in loaded and not tied(rows, form.feed)}
    tries_both = any(faults[line] is None for line in written)
    for line, rows in asked.items():
        only_greets = all(len(row.ids) - len(form.marks(row)) <= MAX_GREETING for row in rows)
        _report(form, rows, line, faults[line], may_be_meant=line in written and (tries_both or only_greets))


def _compare_segments(feed: Feed, other: Feed) -> None:
    """Both sides have pairs of texts, and only one tells the model where the second begins."""
    sides = [
        any(bool(batch["token_type_ids"].any()) for batch in each.seen if "token_type_ids" in batch)
        for each in (feed, other)
    ]
    separator = feed.tokenizer.sep_token_id
    rows = [*read(feed).seen, *read(other).seen]
    are_pairs = bool(read(other).seen) and all(row.ids.count(separator) > 1 for row in rows)
    if sides[0] != sides[1] and are_pairs and other.model is feed.model:
        check.violated(Encoding.SEGMENTS_DIFFER, other.line, side="training" if sides[0] else "evaluation")


def _fault_of(form: Form, rows: list[Row], *, are_prompts: bool) -> Fault | None:
    faults = []
    for row in rows:
        fault = _special_fault(form, row, are_prompts) or _fixed_fault(form, row, are_prompts)
        if fault is None:
            break
        faults.append(fault)
    if not rows or len(faults) < len(rows):
        return _case_fault(form, rows)
    return None if _is_trained_too(form, faults[0], are_prompts=are_prompts) else faults[0]


def _report(form: Form, rows: list[Row], line: Line | None, fault: Fault | None, *, may_be_meant: bool = False) -> None:
    if fault and fault[0] in _OF_THE_TEMPLATE and _is_running_text(form):
        check.not_checked(Encoding.RUNNING_TEXT)
    elif fault:
        shown = {"training": excerpt(form.text(form.rows[0])), "here": excerpt(form.text(rows[0]))}
        report = check.noted if may_be_meant and fault[0] in _OF_THE_FORMAT else check.violated
        report(fault[0], line, **fault[1], **shown)
    elif rows:
        check.held(Encoding.SAME_FORM)


def _is_trained_too(form: Form, fault: Fault, *, are_prompts: bool) -> bool:
    """Training may have a second form: the passages beside the queries, another task, or a later stage."""
    if fault[0] is Encoding.NO_GENERATION_PROMPT:  # every whole conversation ends as such a prompt does
        return False
    others = [row for feed in feeds.values() if feed.trains for row in read(feed).seen[:MAX_ROWS] if row.ids]
    found = (_special_fault(form, row, False) or _fixed_fault(form, row, are_prompts) for row in others)
    count = sum(each == fault for each in found)
    return count > 1 and count / len(others) >= SECOND_FORM


def _usual(values: Sequence[tuple[int, ...]]) -> tuple[int, ...] | None:
    value, count = Counter(values).most_common(1)[0]
    return value if count >= NEARLY_ALL * len(values) else None


def _special_fault(form: Form, row: Row, is_prompt: bool) -> Fault | None:
    tokenizer, marks = form.feed.tokenizer, form.marks(row)
    trained = [form.marks(each) for each in form.rows]
    unseen = [each for each in marks if not any(each in others for others in trained)]
    chat = set(_chat_marks(form)) - {tokenizer.bos_token_id, tokenizer.eos_token_id}
    if of_template := [each for each in unseen if each in chat]:
        return Encoding.TEMPLATE_ONLY_AT_INFERENCE, {"token": form.named(of_template[:1])}
    if fault := _opening_fault(form, row, is_prompt, has_roles=bool(chat)):
        return fault
    if not is_prompt:
        usual = _usual(trained)
        return _differing(form, usual, marks) if usual not in (None, marks) and not form.rows[0].trained else None
    eos = tokenizer.eos_token_id
    if len(row.ids) > 1 and row.ids[-1] == eos and not any(eos in each.ids[1:-1] for each in form.rows):
        return Encoding.PROMPT_IS_ENDED, {"token": form.named([eos])}
    if unseen and not chat and set(unseen) != {eos} and not _is_chunked(form):
        return _differing(form, trained[0], marks)
    return None


def _opening_fault(form: Form, row: Row, is_prompt: bool, *, has_roles: bool) -> Fault | None:
    """Compare the special tokens before the first word. Those of roles may differ, as a system prompt is optional."""
    expected, found = _usual([form.opening(each) for each in form.rows]), form.opening(row)
    if expected is None or expected == found or _is_chunked(form):
        return None
    if is_prompt and row.ids == expected[: len(row.ids)]:
        return None
    chat, marks = _chat_marks(form), form.marks(row)
    missing = [each for each in chat if each in expected and each not in marks]
    if missing and chat[:1] == expected[:1] and len(form.marks(form.rows[0])) > 2:
        return Encoding.TEMPLATE_ONLY_IN_TRAINING, {"token": form.named(missing[-1:])}
    if not expected and len(marks) > 1 and marks[:1] == chat[:1]:
        return Encoding.TEMPLATE_ONLY_AT_INFERENCE, {"token": form.named(marks[:1])}
    if expected[:1] != found[:1] or not has_roles or len(set(found)) < len(found):
        return _differing(form, expected, found)
    return None


def _differing(form: Form, expected: Any, found: Sequence[int]) -> Fault:
    return Encoding.SPECIAL_TOKENS_DIFFER, {"expected": form.named(expected), "found": form.named(found)}


def _is_chunked(form: Form) -> bool:
    """Tell whether the rows are blocks of a long text, which begin anywhere."""
    whole = all(row.trained and all(row.trained[1:]) for row in form.rows)
    return (
        whole
        and not form.opening(form.rows[-1])
        and len({len(row.ids) for row in form.rows[:-1]}) == 1
        and not form.fixed
    )


def _is_running_text(form: Form) -> bool:
    """Tell whether the rows are documents, as in pretraining, and not prompts with their answers."""
    template = chat_prompt(form.feed.tokenizer)
    has_answers = template and template.opener and any(template.opener in form.text(row) for row in form.rows)
    if has_answers or _has_turns(form) or not all(row.trained and all(row.trained[1:]) for row in form.rows):
        return False
    if any(letters_of(_without_special_tokens(piece, form)) for piece in form.fixed):
        return False
    pairs = tied(form.rows, form.feed)
    return _is_cut_early(form) or all(is_one_text(row, found[0], form.feed) for row, found in pairs)


def _has_turns(form: Form) -> bool:
    """Tell whether the rows use the chat template's tokens for roles. BOS and EOS may also begin and end documents."""
    tokenizer, marks = form.feed.tokenizer, set(_chat_marks(form))
    if of_roles := marks - {tokenizer.bos_token_id, tokenizer.eos_token_id}:
        return sum(not of_roles.isdisjoint(row.ids) for row in form.rows) >= NEARLY_ALL * len(form.rows)
    # Where BOS begins each turn, the names of two or more roles follow it in every row.
    rows_with: Counter[int] = Counter()
    for row in form.rows:
        rows_with.update({row.ids[at + 1] for at, each in enumerate(row.ids[:-1]) if each == tokenizer.bos_token_id})
    return sum(count >= NEARLY_ALL * len(form.rows) for count in rows_with.values()) > 1


def _without_special_tokens(text: str, form: Form) -> str:
    for token in form.feed.tokenizer.convert_ids_to_tokens(list(form.special)):
        text = text.replace(token, "")
    return text


def _chat_marks(form: Form) -> tuple[int, ...]:
    template = chat_prompt(form.feed.tokenizer)
    return form.marks(Row(ids=template.ids)) if template else ()


def _fixed_text(rows: Sequence[Row], feed: Feed) -> list[str]:
    """Take the source's texts out of the rows. What is then the same in all of them is the template."""
    templates = Counter(tuple(_between_texts(row, feed)) for row in rows)
    template, count = templates.most_common(1)[0]
    if count >= NEARLY_ALL * len(rows) and any(each.strip() for each in template):
        return list(template)
    # The source may hold the rows already formatted. Then only a heading shows.
    texts = {decoded(feed.tokenizer, row.ids, special=False) for row in rows}
    heading, colon, _ = os.path.commonprefix(list(texts)).rpartition(":")  # noqa: RUF071  (texts)
    return [heading + colon] if colon and len(texts) >= 4 and feed.model.can_generate() else []


def _between_texts(row: Row, feed: Feed) -> list[str]:
    whole = decoded(feed.tokenizer, row.ids)
    text, spans = whole.lower(), []
    for own in (each.strip().lower() for record in origins(row, feed)[:1] for each in record.texts):
        if own and (start := text.rfind(own)) >= 0:
            spans.append((start, start + len(own)))
    pieces, end = [], 0
    for start, stop in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= end and len(whole) == len(text):
            pieces.append(whole[end:start])
            end = stop
    return pieces


def _fixed_fault(form: Form, row: Row, is_prompt: bool) -> Fault | None:
    text, template = form.text(row), chat_prompt(form.feed.tokenizer)
    if template and template.opener and all(template.opener in form.text(each) for each in form.rows[:5]):
        # The system prompt may vary, so only the turn of the answer is compared.
        if (
            is_prompt
            and template.closer
            and text.rstrip().endswith(template.closer)
            and template.closer not in template.opener
        ):
            return Encoding.NO_GENERATION_PROMPT, {"fixed": template.opener}
        return None
    if not form.fixed:
        return None
    first, last = (_last_line(piece, form) for piece in (form.fixed[0], form.fixed[-1]))
    if (
        len(first) >= MIN_FIXED
        and not _holds(text, first)
        and not (is_prompt and _holds(form.fixed[0], _plain(text, form)))
    ):
        return Encoding.FIXED_TEXT_DIFFERS, {"fixed": first}
    if len(form.fixed) > 1 and len(last) >= MIN_FIXED and not _holds(text, last):
        # A model that is trained on whole texts may be asked to go on from anywhere, though not from another heading.
        masks_prompt = not all((form.rows[0].trained or (True,))[1:])
        if not is_prompt or masks_prompt or ("\n" in text.strip() and text.rstrip().endswith(":")):
            return Encoding.FIXED_TEXT_DIFFERS, {"fixed": last}
    return None


def _plain(text: str, form: Form) -> str:
    for token in (form.feed.tokenizer.bos_token, form.feed.tokenizer.cls_token):
        text = text.replace(token, "") if token else text
    return text


def _last_line(piece: str, form: Form) -> str:
    return _plain(piece, form).strip().rpartition("\n")[2].strip()


def _holds(text: str, part: str) -> bool:
    return "".join(part.split()) in "".join(text.split())


def _case_fault(form: Form, rows: list[Row]) -> Fault | None:
    """Find one side in lower case, where its source is not, and the other side as it was written."""
    sides = [_lowered_share(each[:50], form.feed) for each in (list(form.rows), rows)]
    return (Encoding.CASE_DIFFERS, {}) if set(sides) == {0, 1} else None


def _lowered_share(rows: list[Row], feed: Feed) -> float | None:
    cased = [row for row in rows if any(not max(found.texts, key=len).islower() for found in origins(row, feed)[:1])]
    lowered = sum(decoded(feed.tokenizer, row.ids, special=False).islower() for row in cased)
    return lowered / len(cased) if len(cased) >= 4 else None


def _check_chat_template(form: Form) -> None:
    """Compare the rows with a prompt from the chat template, as a script in another file would make it."""
    template, marks = chat_prompt(form.feed.tokenizer), set(_chat_marks(form)) - {form.feed.tokenizer.eos_token_id}
    if prompts or not (template and template.opener and form.rows[0].trained):
        return
    texts = [form.text(row) for row in form.rows if marks <= set(row.ids)]
    if len(texts) < NEARLY_ALL * len(form.rows) or not _has_turns(form) or _is_cut_early(form):
        return
    if any(template.opener in text for text in texts):
        check.held(Encoding.SAME_FORM)
    else:
        shown = {"training": excerpt(texts[0]), "here": excerpt(form.text(Row(ids=template.ids)))}
        check.violated(Encoding.TEMPLATE_DIFFERS, form.feed.line, fixed=template.opener, **shown)


def _is_cut_early(form: Form) -> bool:
    return len({len(row.ids) for row in form.rows}) == 1
