import re
from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import Case, Hit, Safe
from ftfix.knowledge.shared.adapters import applied_at, lora_configs, set_targets

_JOINED = re.compile(r"\w+(?:[, ]+\w+)+")


def on_code(case: Case) -> Iterator[Hit]:
    for config in lora_configs(case.facts):
        entry, listed = config.entry("target_modules"), config.targets
        only = listed[0] if listed and len(listed) == 1 else None
        text = only or config.option("target_modules").as_(str)
        if entry is None or text is None:
            continue
        applied = applied_at(case.facts, config)
        if _JOINED.fullmatch(text):
            evidence = f"{text!r} is several names in one string."
            yield Hit(
                entry.place,
                [evidence],
                partial(set_targets, entry, re.findall(r"\w+", text)),
                safe_because=Safe.CRASHES,
                on_first_use=applied is not None,
                raised_at=applied,
            )
        elif only and (".*" in only or (only == "all-linear" and case.versions.at_least("peft", "0.8"))):
            evidence = f"Inside a list, {only!r} is taken as a layer's name."
            yield Hit(
                entry.place,
                [evidence],
                partial(set_targets, entry, only),
                safe_because=Safe.CRASHES,
                on_first_use=applied is not None,
                raised_at=applied,
            )
