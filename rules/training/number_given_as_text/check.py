import re
from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import Arguments, Case, Const, Edit, Entry, Hit, Safe, Span, Trainer, code_of, set_code

NUMBER = re.compile(r"(\d+)(\.\d*)?(?:[eE]([+-]?)(\d+))?")
SETTINGS = ("learning_rate", "weight_decay", "adam_epsilon")
OPTIMIZER_OPTIONS = ("lr", "weight_decay", "eps")


def on_code(case: Case) -> Iterator[Hit]:
    entries = [arguments.entry(name) for arguments in case.facts.all(Arguments) for name in SETTINGS]
    optimizers = [call for call in case.facts.calls if re.fullmatch(r"torch\.optim\.(Ad\w+|SGD|RMSprop)", call.name)]
    options = [call.entry(name) for call in optimizers for name in OPTIMIZER_OPTIONS]
    for entry in filter(None, entries + options):
        value = entry.value.resolved()
        # argparse converts a default that is given as text.
        if isinstance(value, Const) and not value.assumed and (number := NUMBER.fullmatch(value.as_(str) or "")):
            evidence = [f"{entry.name} is the string {number[0]!r}."]
            readers = (each.started for each in case.facts.trainers if _has_as_rate(each, entry))
            raised_at = next(readers, None)
            yield Hit(
                value.place or entry.place,
                evidence,
                partial(_make_number, entry, value, number),
                safe_because=Safe.CRASHES,
                at_once=entry in options,
                on_first_use=True,
                raised_at=raised_at,
                only_if="" if entry in options or raised_at else "the optimizer reads it",
            )


def _has_as_rate(trainer: Trainer, entry: Entry) -> bool:
    return trainer.arguments is not None and trainer.arguments.entry("learning_rate") is entry


def _make_number(entry: Entry, value: Const, number: re.Match[str]) -> list[Edit]:
    if isinstance(value.place, Span):  # in a config file, where YAML needs both the dot and the sign
        whole, fraction, sign, exponent = number.groups()
        power = f"e{sign or '+'}{exponent}" if exponent else ""
        return [value.place.replaced(f"{whole}{fraction or '.0'}{power}")]
    literally = code_of(entry).strip("\"'") == number[0]
    return set_code(entry, number[0] if literally else f"float({code_of(entry)})")
