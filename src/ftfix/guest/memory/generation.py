"""Generating a few tokens, and holding the memory that the others would take."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import torch

from ..patching import Patch
from ..protocol.memory import Gap
from ..record import Enough
from ..shortening.cuts import cuts
from ..shortening.generation import prompt_and_new_tokens
from .ledger import ledger
from .training import progress

_TOKENS = 4  # the last two calls of the model show what each token adds


def patches() -> Iterator[Patch]:
    yield Patch("transformers:GenerationMixin.generate", _generate)


def _generate(original: Any, model: Any, *args: Any, **kwargs: Any) -> Any:
    if cuts.is_trained and not progress.evaluating:
        raise Enough  # the script tries its model out
    left_out = prompt_and_new_tokens(model, args, kwargs)[1] - _TOKENS
    if left_out <= 0:
        return original(model, *args, **kwargs)
    ledger.setup.generates |= progress.in_trainer or progress.evaluating or progress.passes > 0
    levels: list[int] = []
    cache: list[Any] = []

    def before_call() -> None:
        levels.append(ledger.in_use)
        if len(levels) == _TOKENS:
            with ledger.computing_for(ledger.making):
                cache.append(torch.empty(max(0, levels[-1] - levels[-2]) * left_out, dtype=torch.uint8))

    options = {key: value for key, value in kwargs.items() if key != "max_length"}
    options.update(max_new_tokens=_TOKENS, min_new_tokens=None, min_length=0)
    progress.before_call = before_call
    try:
        output = original(model, *args, **options)
    finally:
        progress.before_call = None
    if not (cache and torch.is_tensor(output)):
        if ledger.setup.generates:
            ledger.gaps.add(Gap.GENERATION)
        return output
    return torch.cat([output, output[:, -1:].expand(-1, left_out)], dim=1)
