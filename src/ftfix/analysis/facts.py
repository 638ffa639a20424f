"""Everything that interpreting a script showed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from ftfix.analysis.data import Dataset, ingredients
from ftfix.analysis.patches import Patches
from ftfix.analysis.sites import Site, Step
from ftfix.analysis.syntax import Unit
from ftfix.analysis.training import Arguments, Encoding, Model, Tokenizer, Tokens, Trainer
from ftfix.analysis.values import Call, Entry, Ref, Thing, Value

V = TypeVar("V", bound=Value)


@dataclass(frozen=True)
class Use:
    """A model that is fed a tokenizer's ids."""

    tokenizer: Tokenizer
    model: Model
    site: Site
    trainer: Trainer | None = None
    encoding: Encoding | None = None


@dataclass(frozen=True)
class Store:
    """An assignment to an attribute, or to an item if it has no name."""

    owner: Value
    name: str | None
    site: Site


@dataclass(frozen=True)
class Test:
    """One evaluation of a condition, or of whether a loop has any round."""

    site: Site
    truth: bool | None


@dataclass
class Parser:
    """An HfArgumentParser or a TrlParser."""

    owners: list[tuple[str, str]]  # the libraries' dataclasses, each with its package
    own: set[str]  # the fields and flags that the script adds
    complete: bool = True  # it takes nothing else
    given: list[Entry] = field(default_factory=list)  # a config's keys, and then the flags
    ignored: list[Entry] = field(default_factory=list)  # those of `given` that raise no error if they are unknown
    defaults: list[Entry] = field(default_factory=list)  # the fields of the script's subclasses of those dataclasses
    reads_config: bool = False
    guessed: bool = False  # from a config's keys, without its script
    made: Thing | None = None  # None for the parser of trl's own command
    readers: dict[Entry, Call] = field(default_factory=dict)  # the call that parses each of `given`

    def entries(self, name: str) -> list[Entry]:
        return [entry for entry in self.given if entry.name == name]


@dataclass
class Facts:
    units: list[Unit] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    made: list[Value] = field(default_factory=list)
    imports: list[Site] = field(default_factory=list)
    references: list[tuple[Ref, Site]] = field(default_factory=list)  # each use of an imported name or its attribute
    keys: list[tuple[Value, tuple[Step, ...]]] = field(default_factory=list)  # in subscripts, with what was under way
    tests: list[Test] = field(default_factory=list)
    stores: list[Store] = field(default_factory=list)
    unfollowed: list[Site] = field(default_factory=list)  # statements whose effect is not modelled in full
    ended: int = 0  # the time at the script's end, after which the functions that nothing called are read
    packages: set[str] = field(default_factory=set)  # that the script imports
    parsers: list[Parser] = field(default_factory=list)
    # The flags and config keys that may have reached a parser in some way that was not followed. Read on demand.
    offered: Callable[[], list[Entry]] = list
    opaque: bool = False  # names may come from code that was not read
    patches: Patches = field(default_factory=Patches)
    problems: list[str] = field(default_factory=list)
    started_in: Path = field(default_factory=Path)

    def all(self, kind: type[V]) -> list[V]:
        return [value for value in self.made if isinstance(value, kind)]

    def calls_to(self, *names: str) -> list[Call]:
        """Return the calls with one of these full names (`datasets.load_dataset`) or method names (`.train`)."""
        methods = tuple(name for name in names if name.startswith("."))
        exact = {name.removeprefix(".") for name in names}
        return [call for call in self.calls if call.name in exact or call.name.endswith(methods)]

    @property
    def named(self) -> list[Value]:
        """Every value that had a name, in a scope from which a library was called."""
        scopes = dict.fromkeys(scope for call in self.calls for scope in call.site.step.scope.chain())
        return [value for scope in scopes for _, _, value in scope.history]

    @property
    def runs_by_itself(self) -> bool:
        """Whether running the file sets up any training. A module of helpers does not."""
        calls = [each.call for each in (*self.all(Model), *self.all(Arguments), *self.trainers)]
        calls += [each.call for each in self.encodings] + self.calls_to(".backward")
        return any(call.site.time <= self.ended for call in calls)

    @property
    def trainers(self) -> list[Trainer]:
        return self.all(Trainer)

    @property
    def encodings(self) -> list[Encoding]:
        return [encoding for tokenizer in self.all(Tokenizer) for encoding in tokenizer.encodings]

    def mentions(self, *words: str) -> bool:
        """Say whether any of the words is written in the code, outside comments and docstrings."""
        return any(unit.mentions(*words) for unit in self.units)

    def uses(self) -> list[Use]:
        found = [Use(t.tokenizer, t.model, t.started, t, t.inputs) for t in self.trainers if t.tokenizer and t.model]
        for trainer in self.trainers:
            held_out = trainer.given("eval_dataset")
            ids = held_out.columns.get("input_ids") if isinstance(held_out, Dataset) else None
            if trainer.model and isinstance(ids, Tokens) and ids.encoding is not trainer.inputs:
                found.append(Use(ids.encoding.tokenizer, trainer.model, trainer.started, trainer, ids.encoding))
        for model in self.all(Model):
            runs = model.called("__call__", "forward", "generate")
            for call in runs:
                ids = call.value("input_ids", 0)
                if isinstance(ids, Tokens):
                    found.append(Use(ids.encoding.tokenizer, model, call.site, encoding=ids.encoding))
            trainers = [trainer for trainer in self.trainers if trainer.model is model]
            sites = [trainer.started for trainer in trainers] + [call.site for call in runs]
            partner = self._partner(model)
            if sites and partner and not any(use.model is model for use in found):
                found.append(Use(partner, model, sites[0], next(iter(trainers), None)))
        return found

    def _partner(self, model: Model) -> Tokenizer | None:
        tokenizers = self.all(Tokenizer)
        if len(tokenizers) > 1 or len(self.all(Model)) > 1:
            tokenizers = [tokenizer for tokenizer in tokenizers if tokenizer.same_source(model)]
        return tokenizers[0] if len(tokenizers) == 1 else None

    def texts(self, trainer: Trainer) -> list[Value]:
        """Return the columns, constants and special tokens that a trainer's text is made from."""
        if trainer.inputs:
            return ingredients(trainer.inputs.text)
        if trainer.kind != "SFTTrainer" or not trainer.dataset or not trainer.given("formatting_func").is_none:
            return []
        column = trainer.sft_option("dataset_text_field", "text").as_(str)
        return ingredients(trainer.dataset.columns[column]) if column in trainer.dataset.columns else []
