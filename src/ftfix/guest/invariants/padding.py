"""Finding the padding of a batch by the tokenizer's pad id, as the mask or the config may be what is wrong."""

from __future__ import annotations

from typing import Any

import torch

from ..observers.calls import tokenizers
from .model_calls import pretrained_in

MAX_QUOTE = 60
MIN_NOISED = 3  # one may be the line break after a chat's last turn


def tokenizer_for(model: Any) -> Any:
    """Find the tokenizer whose ids the model is given, or None where several disagree on the pad id."""
    names = {each.name_or_path for each in pretrained_in(model)}
    own = [each for each in tokenizers if each.name_or_path in names] or tokenizers
    padding = [each for each in own if each.pad_token_id is not None]
    if len({each.pad_token_id for each in padding}) > 1:
        return None
    return (padding or own or [None])[-1]


def padding_of(ids: Any, tokenizer: Any, mask: Any = None) -> Any:
    """Mark the runs of pads at both ends of each row. Where the pad also ends or starts a text, one of them is text."""
    pad = getattr(tokenizer, "pad_token_id", None)
    if pad is None:
        return torch.zeros_like(ids, dtype=torch.bool)
    pads = ids == pad
    leading, trailing = pads.cumprod(1).bool(), pads.flip(1).cumprod(1).flip(1).bool()
    padding = leading | trailing
    if pad in (tokenizer.eos_token_id, tokenizer.sep_token_id, tokenizer.bos_token_id, tokenizer.unk_token_id):
        has_mask = torch.is_tensor(mask) and mask.shape == ids.shape
        padding &= away_from_text(padding) | (mask == 0 if has_mask else False)
    return padding & ~pads.all(1, keepdim=True)


def is_noised(ids: Any, tokenizer: Any) -> bool:
    """Tell whether single pads of a row were replaced, as a diffusion model's are so that it learns to write them."""
    pads = ids == tokenizer.pad_token_id
    between_pads = pads[:, :-2] & ~pads[:, 1:-1] & pads[:, 2:]
    return bool(between_pads.sum(1).max() >= MIN_NOISED)


def away_from_text(padding: Any) -> Any:
    beside = torch.nn.functional.pad(padding, (1, 1), value=True)
    return padding & beside[:, :-2] & beside[:, 2:]


def quoted(ids: Any, tokenizer: Any) -> str:
    """Give the start of a row's text."""
    known = [each for each in ids.tolist() if 0 <= each < len(tokenizer)] if tokenizer is not None else []
    text = " ".join(tokenizer.decode(known, skip_special_tokens=True).split()) if known else ""
    return text if len(text) <= MAX_QUOTE else text[:MAX_QUOTE] + "..."
