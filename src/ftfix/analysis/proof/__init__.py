"""Proving that a fault which the interpreter found would really crash the script.

The interpreter is sure unless it sees a reason for doubt. A proof is the reverse: it accepts only the constructs that
are listed in this package, and any other is a doubt.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ftfix.analysis.facts import Facts
from ftfix.analysis.proof.missing_names import name_doubts
from ftfix.analysis.proof.script import Script
from ftfix.analysis.proof.wrong_values import state_doubts
from ftfix.analysis.sites import Place, Site


@dataclass(frozen=True)
class Prover:
    """Each method returns what its proof would have to assume, in words, or nothing if the proof is complete."""

    facts: Facts

    @cached_property
    def _script(self) -> Script:
        return Script(self.facts)

    def missing_name(self, place: Place, errors: Sequence[str], raised_at: Site | None = None) -> str:
        """For an import, a keyword or an attribute that the release lacks."""
        return _first(name_doubts(self._script, place, errors, raised_at))

    def wrong_state(self, place: Place, raised_at: Site | None, *, at_once: bool) -> str:
        """For a fault in the values. Unless it raises `at_once`, what is made at the place must be put to work."""
        return _first(state_doubts(self._script, place, raised_at, at_once=at_once))


def _first(doubts: Iterator[str]) -> str:
    try:
        return next(doubts, "")
    except SyntaxError:
        return "syntax that is newer than this Python changes nothing"
