"""Making `generate` cheap: few tokens, few rows, and output of a shape that the real call could give."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import torch
import transformers

from ..patching import Patch
from ..protocol.codes import Substituted
from ..record import record
from . import lockstep
from .cuts import MAX_EFFORT, cuts

MAX_NEW_TOKENS, MAX_THOROUGH_TOKENS = 8, 128
DRAWN_LATE = 2  # tokens, once the run has been costly
MAX_PROMPT_TOKENS, DRAWN_ROWS = 1000, 3

_PER_ROW = ("inputs", "input_ids", "attention_mask")


def patches() -> Iterator[Patch]:
    yield Patch("transformers:GenerationMixin.generate", _generate)


def _setting(name: str, model: Any, kwargs: dict[str, Any]) -> Any:
    return kwargs.get(name) or getattr(kwargs.get("generation_config") or model.generation_config, name, None)


def prompt_and_new_tokens(model: Any, args: Any, kwargs: dict[str, Any]) -> tuple[int, int]:
    """Give the length of the prompt in a call of `generate`, and how many tokens it asks for."""
    new, total = (_setting(name, model, kwargs) for name in ("max_new_tokens", "max_length"))
    ids: Any = kwargs.get("input_ids", kwargs.get("inputs", args[0] if args else None))
    prompt = ids.shape[-1] if torch.is_tensor(ids) and not model.config.is_encoder_decoder else 0
    return prompt, new or (total or 0) - prompt


def _generate(original: Any, model: Any, *args: Any, **kwargs: Any) -> Any:
    prompt, wanted = prompt_and_new_tokens(model, args, kwargs)
    # Where positions are a table, running past its end may be the very error.
    overflows = 0 < (getattr(model.config, "max_position_embeddings", None) or 0) <= min(1024, prompt + wanted - 1)
    limit = MAX_THOROUGH_TOKENS if cuts.thorough else MAX_NEW_TOKENS
    if wanted <= limit or overflows:
        return original(model, *args, **kwargs)
    record.substituted(Substituted.SHORT_GENERATIONS)
    never_ends = kwargs.get("eos_token_id", 0) is None and not kwargs.get("stopping_criteria")
    is_exact = never_ends or _setting("min_new_tokens", model, kwargs) == wanted
    is_exact = is_exact or _setting("min_length", model, kwargs) == prompt + wanted
    kwargs = {key: value for key, value in kwargs.items() if key != "max_length"}
    kwargs.update(max_new_tokens=limit, min_new_tokens=limit if is_exact else None, min_length=0)
    if cuts.thorough or record.probing or not _is_plain(model, args, kwargs):
        output = original(model, *args, **kwargs)
    else:
        output = _from_few_draws(original, model, {"inputs": args[0], **kwargs} if args else kwargs)
    return _lengthened(output, wanted - limit) if is_exact else output


def _is_plain(model: Any, args: Any, kwargs: dict[str, Any]) -> bool:
    """Tell whether the call continues a batch of ids, gives only ids, and holds nothing that counts on its rows."""
    if len(args) > 1 or model.config.is_encoder_decoder or _setting("return_dict_in_generate", model, kwargs):
        return False
    given = [*args, *(kwargs[name] for name in _PER_ROW if kwargs.get(name) is not None)]
    others = (value for name, value in kwargs.items() if name not in (*_PER_ROW, "eos_token_id"))
    is_simple = (type(None), int, float, str, transformers.GenerationConfig)
    if not all(torch.is_tensor(each) and each.ndim == 2 and each.shape == given[0].shape for each in given):
        return False
    has_ids = bool(args) or any(kwargs.get(name) is not None for name in _PER_ROW[:2])
    return has_ids and all(isinstance(value, is_simple) for value in others)


def _from_few_draws(generate: Any, model: Any, kwargs: dict[str, Any]) -> Any:
    """Continue a few rows of a large batch, and give their tokens to all of them in turn."""
    ids = kwargs["inputs"] if kwargs.get("inputs") is not None else kwargs["input_ids"]
    returned, wanted = _setting("num_return_sequences", model, kwargs) or 1, kwargs["max_new_tokens"]
    drawn = DRAWN_LATE if lockstep.effort() > MAX_EFFORT else wanted
    kwargs = {**kwargs, "max_new_tokens": drawn, "min_new_tokens": kwargs["min_new_tokens"] and drawn}
    is_small = ids.numel() * returned <= MAX_PROMPT_TOKENS or len(ids) * returned <= DRAWN_ROWS
    only_samples = _setting("do_sample", model, kwargs) and (_setting("num_beams", model, kwargs) or 1) == 1
    if is_small or (returned > 1 and not only_samples):  # the library may refuse so many sequences
        return _lengthened(generate(model, **kwargs), wanted - drawn)
    # The row with the highest id is among them, as that may be out of range.
    rows = [0, int(ids.amax(dim=1).argmax()), len(ids) - 1]
    few = {name: kwargs[name][rows] for name in _PER_ROW if kwargs.get(name) is not None}
    new = generate(model, **{**kwargs, **few, "num_return_sequences": 1})[:, ids.shape[1] :]
    prompts = ids.repeat_interleave(returned, dim=0).to(new.device)
    return _lengthened(torch.cat([prompts, new[torch.arange(len(prompts)) % DRAWN_ROWS]], dim=1), wanted - drawn)


def _lengthened(output: Any, missing: int) -> Any:
    """Repeat the last token."""
    if torch.is_tensor(output):
        return torch.cat([output, output[:, -1:].expand(-1, missing)], dim=1)
    output["sequences"] = _lengthened(output["sequences"], missing)
    for name in {"scores", "logits"} & set(output):
        output[name] += output[name][-1:] * missing
    return output
