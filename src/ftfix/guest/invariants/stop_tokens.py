"""Whether the answers end with a token at which generation stops."""

from __future__ import annotations

import os
import re
from typing import Any

from ..observers import learning
from ..protocol.data_measures import Targets
from ..survey.feeds import prompts
from ..survey.reading import Row, decoded
from ..survey.texts import encoded, encoding_line, special_ids
from .row_faults import MANY, MAX_COMPARED, NEARLY_ALL, RowFaults, check

MAX_NAME = 6  # tokens
MAX_MARKER = 16  # tokens
EDGE = 4  # tokens, by which the start or the end of a text is known
MIN_BLOCKS = 4

_MARKER = re.compile(r"(?:<[^<>\s]+>|\[/?[A-Z_]+\]|#{2,}[ \w]*|\b(?:END|STOP))$")
_TOKEN_LIKE = re.compile(r"</s>|<\|.+\|>|<(?i:eos|end_of_turn)>")  # the EOS of some other tokenizer


def are_blocks(rows: list[Row]) -> bool:
    """Tell whether most rows are equal parts from the middle of running text, as for a prefix LM. They have no end."""
    longest = max(len(row.ids) + len(row.target or ()) for row in rows)
    full = [row for row in rows if len(row.ids) + len(row.target or ()) == longest]
    if not encoded or len({row.ids[:1] for row in full}) < MIN_BLOCKS:  # a template begins them alike
        return False
    starts, ends = {each.ids[:EDGE] for each in encoded}, {each.ids[-EDGE:] for each in encoded}
    sizes = range(1, EDGE + 1)
    at_an_edge = sum(any(row.ids[:size] in starts or row.scored_ids[-size:] in ends for size in sizes) for row in full)
    return 2 * (len(full) - at_an_edge) > len(rows)


def _ends_text(row: Row, tokenizer: Any) -> bool:
    """Tell whether the row is trained up to an EOS token at its end."""
    return tokenizer.eos_token_id in row.ids[1:][-2:] and all((row.trained or ())[1:-2])


def measure(rows: list[Row], faults: RowFaults) -> None:
    model, tokenizer = faults.feed.model, faults.feed.tokenizer
    # Running text needs no stop token. But one that the script put there is meant to be learned.
    batches = learning.summary()
    is_hidden = batches.eos_given and not batches.eos_scored
    answers = [row for row in rows if row.target or row.masks_prompt or (is_hidden and _ends_text(row, tokenizer))]
    answers.sort(key=lambda row: row.place or 0)
    if not (answers and model.can_generate() and tokenizer.eos_token_id is not None):
        return
    if _are_class_names(answers):
        return
    if any({"eos_token_id", "stop_strings", "stopping_criteria"} & each.options.keys() for each in prompts):
        stops = special_ids(tokenizer) | set(answers[0].scored_ids[-1:])
    else:
        configured = getattr(getattr(model, "generation_config", None), "eos_token_id", None)
        stops = {tokenizer.eos_token_id, *(configured if isinstance(configured, list) else [configured])}
    endless = [row for row in answers if stops.isdisjoint(row.scored_ids)]
    if len(endless) < max(NEARLY_ALL * len(answers), MANY * faults.rows):
        return
    marker = _end_marker(endless, tokenizer)
    if _TOKEN_LIKE.fullmatch(marker) and len(pieces := tokenizer.tokenize(marker)) > 1:
        faults.report(Targets.FOREIGN_STOP, endless, MANY, token=tokenizer.eos_token, marker=marker, pieces=len(pieces))
    elif marker and not prompts and marker not in str(getattr(tokenizer, "chat_template", "")):
        line = encoding_line(endless[0].target or endless[0].ids) or faults.feed.line
        check.noted(Targets.OWN_STOP, line, token=tokenizer.eos_token, marker=marker)
    else:
        faults.report(Targets.NO_STOP, endless, MANY, token=tokenizer.eos_token)


def _are_class_names(rows: list[Row]) -> bool:
    """A class's name is scored, and not generated."""
    answers = {row.scored_ids for row in rows}
    longest = max(map(len, answers))
    return longest <= 2 or (longest <= MAX_NAME and 4 * len(answers) <= len(rows) and not prompts)


def _end_marker(rows: list[Row], tokenizer: Any) -> str:
    """Find a mark of the script's own that ends all the answers, at which a prediction script can stop."""
    endings = [decoded(tokenizer, row.scored_ids[-MAX_MARKER:]).rstrip()[::-1] for row in rows[:MAX_COMPARED]]
    shared = os.path.commonprefix(endings)[::-1]  # noqa: RUF071  (texts)
    added = [token for token in tokenizer.get_added_vocab() if token.strip() and shared.endswith(token.strip())]
    if added:
        return str(max(added, key=len).strip())
    written = _MARKER.search(shared)
    return written[0] if written else ""
