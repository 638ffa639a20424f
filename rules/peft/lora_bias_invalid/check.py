from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import Case, Const, Hit, Safe, set_value
from ftfix.knowledge.shared.adapters import applied_at, lora_configs

_MODES = ("none", "all", "lora_only")


def on_code(case: Case) -> Iterator[Hit]:
    for config in lora_configs(case.facts):
        entry, bias = config.entry("bias"), config.option("bias")
        if entry and isinstance(bias, Const) and bias.value not in _MODES and not str(bias.value).endswith("_only"):
            meant = str(bias.value or "none").lower()
            fix = partial(set_value, entry, meant) if meant in _MODES else None
            applied = applied_at(case.facts, config)
            yield Hit(
                entry.place,
                [f"bias is {bias.value!r}."],
                fix,
                safe_because=Safe.CRASHES,
                on_first_use=applied is not None,
                raised_at=applied,
            )
