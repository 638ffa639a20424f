"""Abstract datasets, their columns, and what flows out of them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

from ftfix.analysis.sites import Site
from ftfix.analysis.values import UNKNOWN, Call, Const, Entry, Map, Member, Seq, Text, Value

LABEL_COLUMNS = ("labels", "label", "label_ids")


@dataclass(eq=False)
class Field(Value):
    """A column as it was loaded. It stands for one row's value and for a batch of them alike."""

    name: str
    source: Call  # the call that loaded it
    rows: list[object] | None = None
    file: str = ""
    exact: bool = True  # no row has been dropped since
    kind: type | None = None  # of its values, where they agree
    nulls: list[int] | None = None  # from a run, whose `rows` are only a sample
    leaves: list[object] = field(default_factory=list)  # from a run: what a column of lists holds

    def __post_init__(self) -> None:
        kinds = {type(row) for row in self.rows or ()} - {type(None)}
        self.kind = self.kind or (kinds.pop() if len(kinds) == 1 else None)

    @property
    def present(self) -> list[object]:
        """The values that are known to be still there."""
        return self.rows if self.exact and self.rows else []

    @cached_property
    def null_rows(self) -> list[int]:
        if self.nulls is not None and self.exact:
            return self.nulls
        return [index for index, row in enumerate(self.present) if row is None]

    def element(self) -> Value:
        return Element(self)

    def attribute(self, name: str, site: Site) -> Value:
        return self if name in ("values", "iloc") else UNKNOWN

    def item(self, key: Value) -> Value:
        return self if isinstance(key, RowIndex) else UNKNOWN

    def set_item(self, key: Value, entry: Entry) -> None:
        self.forget()

    def forget(self) -> None:
        self.exact, self.kind = False, None
        vars(self).pop("null_rows", None)


@dataclass(eq=False)
class Element(Value):
    """One value of a batch, in a loop over it."""

    field: Field


class TextCell(Value):
    """A string in a row that the script itself has read from a file."""


class RowIndex(Value):
    """What a torch dataset's `__getitem__` receives."""


@dataclass(eq=False)
class Masked(Value):
    """Token ids of which some have been replaced with -100."""

    site: Site

    def element(self) -> Value:
        return self

    def merged(self, other: Value) -> Value:
        return self


@dataclass(eq=False)
class Row(Map):
    """What a function under `map` receives. Reading a column that was not known shows that it exists."""

    dataset: Dataset | None = None

    def item(self, key: Value) -> Value:
        name = key.as_(str)
        if name and name not in self.entries and self.dataset and not self.dataset.complete:
            self.entries[name] = Entry(name, self.dataset.item(key))
        return super().item(key)


@dataclass(eq=False)
class ColumnNames(Value):
    """`dataset.column_names`, which says "all of them" even where they are not known."""

    dataset: Dataset


@dataclass(eq=False)
class Dataset(Value):
    """A `datasets.Dataset`, or a pandas frame on its way to becoming one."""

    call: Call  # the call that loaded it
    columns: dict[str, Value] = field(default_factory=dict)
    complete: bool = False  # there are no other columns
    frame: bool = False
    transformed: bool = False  # rows are rebuilt when they are read, so the columns say nothing
    may_be_empty: bool = False  # by what the script itself wrote or selected. Other data is taken to have rows
    loaded_from: str | None = None
    saved_to: str | None = None
    length: int | None = None  # if a run saw it
    entries: dict[str, Entry] = field(default_factory=dict)  # where a `map` or `__getitem__` writes a column

    def __post_init__(self) -> None:
        self.loaded = dict(self.columns)  # a frame's columns are changed in place

    @property
    def labels(self) -> tuple[str, Value] | None:
        return next(((name, self.columns[name]) for name in LABEL_COLUMNS if name in self.columns), None)

    def with_columns(self, columns: dict[str, Value], complete: bool | None = None) -> Dataset:
        known = self.complete if complete is None else complete
        return replace(self, columns=columns, complete=known, loaded_from=None, saved_to=None, length=None)

    def thinned(self) -> Dataset:
        """The same columns after rows were dropped."""
        thin = {name: replace(c, exact=False) if isinstance(c, Field) else c for name, c in self.columns.items()}
        return self.with_columns(thin)

    def forget(self) -> None:
        self.columns, self.complete = {}, False

    def attribute(self, name: str, site: Site) -> Value:
        if name in ("column_names", "features"):
            return ColumnNames(self)
        if self.frame and name in ("loc", "iloc", "at", "iat"):
            self.forget()
        return self.columns[name] if self.frame and name in self.columns else Member(self, name)

    def item(self, key: Value) -> Value:
        if (name := key.as_(str)) is not None:
            if name not in self.columns and not self.complete:
                self.columns[name] = Field(name, self.call)
            return self.columns.get(name, UNKNOWN)
        names = key.strings() if isinstance(key, Seq) and self.frame else None
        return self.with_columns({name: self.item(Const(name)) for name in names}, True) if names else UNKNOWN

    def set_attribute(self, entry: Entry) -> None:
        self.forget()

    def set_item(self, key: Value, entry: Entry) -> None:
        if (name := key.as_(str)) is None:
            self.forget()
        else:
            self.columns[name] = entry.value if entry.site and entry.site.certain else UNKNOWN

    def escape(self) -> None:
        if self.frame:
            self.forget()

    def merged(self, other: Value) -> Value | None:
        # Prepared and saved on the first run, loaded on later ones: both branches give the same data.
        cached = isinstance(other, Dataset | Splits) and self.saved_to and other.loaded_from == self.saved_to
        return self if cached else None


@dataclass(eq=False)
class Splits(Value):
    """A `DatasetDict`. `others` stands for the splits that are not known by name."""

    named: dict[str, Value]
    others: Value = UNKNOWN
    loaded_from: str | None = None
    saved_to: str | None = None

    merged = Dataset.merged

    def attribute(self, name: str, site: Site) -> Value:
        return Member(self, name)

    def item(self, key: Value) -> Value:
        return self.named.get(key.as_(str) or "", self.others)

    def set_item(self, key: Value, entry: Entry) -> None:
        if (name := key.as_(str)) is None:
            self.escape()
        else:
            self.named[name] = entry.value if entry.site and entry.site.certain else UNKNOWN

    def escape(self) -> None:
        self.named, self.others = {}, UNKNOWN


def is_text(value: Value) -> bool:
    return isinstance(value, Text) or value.as_(str) is not None or (isinstance(value, Field) and value.kind is str)


def ingredients(value: Value) -> list[Value]:
    """The columns, constants and special tokens that a text is made from."""
    found: list[Value] = []
    waiting, opened = [value], set[Value]()
    while waiting:
        part = waiting.pop()
        if not isinstance(part, Text | Seq):
            found.append(part.field if isinstance(part, Element) else part)
        elif part not in opened:  # texts share their parts, and a list may hold itself
            opened.add(part)
            waiting += reversed(part.parts if isinstance(part, Text) else part.items)
    return found
