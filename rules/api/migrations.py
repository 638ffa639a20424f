"""The curated table of what replaces each dropped name."""

import re
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from ftfix.knowledge.catalog import read_toml


@dataclass(frozen=True)
class Migration:
    owner: str
    old: str
    source: str = ""
    package: str = "transformers"
    gone: str = ""
    came: str = ""
    new: str = ""
    becomes: object = None
    otherwise: object = None
    wraps: str = ""
    gathers: str = ""
    weighs_loss: str = ""
    old_wins: bool = False
    moves: bool = False
    if_none: object = None
    needs_file: str = ""
    default: object = None
    keeps: dict[str, object] = field(default_factory=dict)
    drops: dict[str, object] = field(default_factory=dict)
    renames: dict[str, str] = field(default_factory=dict)
    loses: str = ""
    harmless: object = None
    safe: str = ""
    ignored: bool = False
    by_hand: str = ""
    note: str = ""

    @property
    def only_renames(self) -> bool:
        return bool(self.new) and self.becomes is None and not self.wraps


@cache
def _table() -> dict[str, Any]:
    return read_toml(Path(__file__).with_name("migrations.toml"))


@cache
def rows(kind: str) -> list[Migration]:
    return [Migration(**row) for row in _table()[kind]]


def homes() -> list[str]:
    return list(_table()["homes"])


def training_defaults() -> dict[str, object]:
    return dict(_table()["training_defaults"])


def old_fields() -> dict[str, str]:
    return dict(_table()["old_fields"])


def dpo_positions() -> list[str]:
    return list(_table()["dpo_positions"])


def find_migration(kind: str, owners: list[str], name: str) -> Migration | None:
    """The row for this name, with its patterns filled in."""
    for row in rows(kind):
        found = re.fullmatch(row.old, name)
        if found and any(re.fullmatch(row.owner, owner) for owner in owners):
            return replace(row, old=name, new=found.expand(row.new))
    return None
