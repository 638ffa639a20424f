from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import Case, Edit, Hit, add_arguments, set_code
from ftfix.knowledge.shared.adapters import Config, adapters, as_code

from ..layers import LAYERS

_WITHOUT_DEFAULT = ("distilbert",)


def on_code(case: Case) -> Iterator[Hit]:
    for adapter in adapters(case.facts):
        config, model_type = adapter.config, adapter.model_type
        unset = config.option("target_modules").is_none and config.option("target_parameters").is_none
        if config.kind == "LoraConfig" and unset and model_type in _WITHOUT_DEFAULT:
            evidence = f"peft has no default layers for {model_type}."
            fix = partial(_name_layers, config, list(LAYERS[model_type].usual))
            assumes = "the attention's query and value projections are the layers to adapt"
            yield Hit(config.made.call.site, [evidence], fix, assumes, on_first_use=True, raised_at=adapter.call.site)


def _name_layers(config: Config, names: list[str]) -> list[Edit]:
    code, entry = as_code(names, config.made.call.site), config.entry("target_modules")
    return set_code(entry, code) if entry else add_arguments(config.made.call, {"target_modules": code})
