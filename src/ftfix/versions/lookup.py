"""Whether the versions in use have an import, a keyword or an attribute, and if not, when it went or came."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from ftfix.versions.history import PACKAGES, History
from ftfix.versions.resolve import Versions
from ftfix.versions.signatures import ANY, INHERITED

Kind = Literal["import", "keyword", "attribute"]

_GROUPS = {"import": "in", "keyword": "takes", "attribute": "has"}
# transformers exports these along with its stand-ins for any optional package that is not installed.
_WITH_MISSING_BACKENDS = {"transformers.DummyObject", "transformers.requires_backends"}
# Its lazy submodules answer to the names of tokenizers too.
_FORWARDED_TOKENIZER = re.compile(r"transformers\.(generation|integrations)\.\w+Tokenizer(Fast)?")
# Its decorators and import hooks accept names that its source no longer lists. Only an error proves one missing.
_FORWARDS_OLD_NAMES = {"sentence_transformers"}


@dataclass(frozen=True)
class Name:
    kind: Kind
    package: str
    owner: str  # a module, a class, a function, or `Class.method`
    name: str


@dataclass(frozen=True)
class Absence:
    """`package` and `owner` are where the name lived, which for an inherited one is a base class."""

    state: Literal["removed", "too new", "unknown"]
    package: str
    owner: str
    release: str = ""  # the first without it, or the first with it


class Libraries:
    def __init__(self, versions: Versions) -> None:
        self.versions = versions
        self._places: dict[str, tuple[History, int, bool]] = {}

    def works(self, name: Name) -> bool | None:
        """None where the history cannot tell."""
        _, index, covered = self._place(name.package)
        if not covered and index == 0:
            return None
        found = self._importable(name) if name.kind == "import" else self._accepted(name, name.package, name.owner)
        if found is False and name.package in _FORWARDS_OLD_NAMES:
            return None
        if found is False and not covered and self.absence(name).state != "removed":
            return None  # a release that is newer than the table may have added it
        return found

    def absence(self, name: Name) -> Absence:
        """Why the name is missing. Where the versions say that it is not, the error is trusted over them."""
        for package, owner, present in reversed(list(self._lives(name))):
            history, index, _ = self._place(package)
            lacking = set(range(len(history.releases))) - present
            if not present or not lacking:
                continue
            if index in present:  # suppose the newest release that lacks it
                index = max(lacking)
            later = [each for each in present if each > index]
            if later and (min(present) > index or len(history.releases) - 1 in present):
                return Absence("too new", package, owner, history.label(min(later)))
            return Absence("removed", package, owner, history.label(max(present - set(later)) + 1))
        return Absence("unknown", name.package, name.owner)

    def first_release(self, name: Name) -> str:
        """Name the release that brought the name, or nothing if it is as old as its owner or as the history."""
        for package, owner, present in self._lives(name):
            history = self._place(package)[0]
            if present and history.names(f"{_GROUPS[name.kind]} {owner}", min(present) - 1):
                return history.label(min(present))
        return ""

    def ever_had(self, name: Name) -> bool:
        return any(present for _, _, present in self._lives(name))

    def siblings(self, name: Name) -> set[str]:
        """The names that its owner offers, for a guess at a misspelling."""
        owners = [(name.package, name.owner)] if name.kind == "import" else self._holders(name)
        groups = (self.latest(package, f"{_GROUPS[name.kind]} {owner}") for package, owner in owners)
        return set[str]().union(*groups) - {ANY, INHERITED}

    def lineage(self, package: str, owner: str) -> list[tuple[str, str]]:
        """The class, and then its bases in these libraries."""
        bases = (base.partition(".") for base in sorted(self.latest(package, f"bases {owner}")))
        above = [each for home, _, base in bases if home in PACKAGES for each in self.lineage(home, base)]
        return [(package, owner), *above]

    def package_of(self, owner: str) -> str | None:
        """The library that has or had a class or function."""
        return next((package for package in PACKAGES if f"takes {owner}" in self._place(package)[0].groups), None)

    def holders(self, kind: Kind, name: str, owners: Iterable[str]) -> list[str]:
        """List those of these classes that have the attribute, or take the keyword, in the version in use."""
        homes = ((self.package_of(owner), owner) for owner in owners)
        return [owner for home, owner in homes if home and name in self.names(home, f"{_GROUPS[kind]} {owner}")]

    def changes(self, package: str, function: str) -> list[tuple[str, frozenset[str], frozenset[str]]]:
        """List each release that changed a function's parameters, with those that came and those that went."""
        history, group = self._place(package)[0], f"takes {function}"
        takes = [history.names(group, index) - {ANY} for index in range(len(history.releases))]
        steps = ((history.label(index + 1), old, new) for index, (old, new) in enumerate(pairwise(takes)))
        return [(label, new - old, old - new) for label, old, new in steps if old and new and old != new]

    def names(self, package: str, group: str) -> frozenset[str]:
        history, index, _ = self._place(package)
        return history.names(group, index)

    def latest(self, package: str, group: str) -> frozenset[str]:
        """As in the version in use, or in the last one that had the group."""
        history = self._place(package)[0]
        last = max((max(indexes) for indexes in history.group(group).values()), default=0)
        return self.names(package, group) or history.names(group, last)

    def _place(self, package: str) -> tuple[History, int, bool]:
        if package not in self._places:
            history = self.versions.history(package)
            number = (*map(int, re.findall(r"\d+", self.versions[package])), 0, 0, 0)[:3]
            if re.fullmatch(r"\d+\.\d+", self.versions[package]):
                number = (*number[:2], 99)  # no patch release was named, so the last is meant
            self._places[package] = history, history.index(number), history.covers(number)
        return self._places[package]

    def _importable(self, name: Name) -> bool | None:
        modules, path = self.names(name.package, "modules"), f"{name.owner}.{name.name}"
        if (
            path.startswith("transformers.models")
            or path in _WITH_MISSING_BACKENDS
            or _FORWARDED_TOKENIZER.fullmatch(path)
        ):
            return None
        offered = self.names(name.package, f"in {name.owner}")
        if path in modules or name.name in offered:
            return True
        if name.name.startswith("__") or ANY in offered:
            return None
        history, index, _ = self._place(name.package)
        is_exact = history.releases[index] == self.versions[name.package]
        if name.owner != name.package and not is_exact and name.name in history.names(f"in {name.owner}", index + 1):
            return None  # a patch release may have had it already
        return False if offered or path in history.group("modules") else None

    def _accepted(self, name: Name, package: str, owner: str) -> bool | None:
        if package not in PACKAGES:
            return None
        own = self.names(package, f"{_GROUPS[name.kind]} {owner}")
        if name.name in own:
            return True
        if ANY in own or not self.names(package, f"takes {owner}"):
            return None
        if name.kind == "keyword" and INHERITED not in own:
            return False
        bases = (base.partition(".") for base in self.names(package, f"bases {owner}"))
        answers = {self._accepted(name, home, base) for home, _, base in bases}
        return True if True in answers else None if None in answers else False

    def _holders(self, name: Name) -> list[tuple[str, str]]:
        lineage = self.lineage(name.package, name.owner)
        if name.kind == "attribute":
            return lineage
        inherits = [INHERITED in self.latest(package, f"takes {owner}") for package, owner in lineage]
        return lineage[: inherits.index(False) + 1] if False in inherits else lineage

    def _lives(self, name: Name) -> Iterator[tuple[str, str, frozenset[int]]]:
        """Each owner that the name may come from, and the releases in which it did."""
        owners = [(name.package, name.owner)] if name.kind == "import" else self._holders(name)
        for package, owner in owners:
            history = self._place(package)[0]
            present = history.group(f"{_GROUPS[name.kind]} {owner}").get(name.name, frozenset())
            if name.kind == "import":
                present |= history.group("modules").get(f"{owner}.{name.name}", frozenset())
            yield package, owner, present
