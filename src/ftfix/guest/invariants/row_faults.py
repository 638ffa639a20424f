"""Reporting a fault in the targets, if enough of the rows have it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..protocol.data_measures import Targets
from ..protocol.invariants import Invariant
from ..survey.feeds import Feed
from ..survey.reading import Row, decoded
from ..survey.texts import encoding_line, excerpt
from .measuring import Check

FEW = 0.1  # of the rows: a fault in fewer is not reported
MANY = 0.25  # for what is normal in a few rows
NEARLY_ALL = 0.9
MAX_COMPARED = 2000  # rows, for a fault that would be in all of them

check = Check(Invariant.TARGETS)


@dataclass(frozen=True)
class RowFaults:
    feed: Feed
    rows: int

    def report(self, code: Targets, found: list[Row], share: float, **details: Any) -> None:
        if not found or len(found) < share * self.rows:
            return
        row, tokenizer = found[0], self.feed.tokenizer
        text = decoded(tokenizer, row.ids)
        shown = {"text": excerpt(text), "answer": excerpt(text), "trained": excerpt(decoded(tokenizer, row.scored_ids))}
        line = encoding_line(row.target or row.ids) or self.feed.line
        check.violated(code, line, count=len(found), rows=self.rows, **{**shown, **details})
