"""What a random model writes: text that no reward function likes, and that no parser can read."""

from __future__ import annotations

import json
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from types import FrameType
from typing import Any

import torch

from ..callers import script_is_calling
from ..importing import on_import
from ..patching import Patch
from ..protocol.codes import Substituted
from ..record import record

_REWARDED = {"trl.trainer.grpo_trainer": "GRPOTrainer", "trl.trainer.rloo_trainer": "RLOOTrainer"}
_NOT_A_NUMBER = re.compile(r"(?:invalid literal for int.*?|could not convert string to float): ['\"](.*)['\"]", re.S)
_NOT_FOUND = re.compile(r"'NoneType' object has no attribute 'group|list index out of range|substring not found|unpack")
_SEARCHES = re.compile(r"\.(?:group\w*|r?split|r?index|findall)\(")


@dataclass
class Samples:
    texts: deque[str] = field(default_factory=lambda: deque(maxlen=256))  # decoded after a draw
    rows: int = 0  # drawn since the backward pass before them
    passes: int = 0  # backward passes so far, at the last draw

    def count(self, rows: int, *, whole: bool) -> None:
        """Rows that are not drawn whole come again for each token."""
        earlier = self.rows if self.passes == len(record.losses) else 0
        self.rows, self.passes = earlier + rows if whole else max(earlier, rows), len(record.losses)

    def broke(self, error: Exception, frame: FrameType, statement: str) -> bool:
        """Tell whether the script failed to parse one of the texts, in this frame of its own."""
        if isinstance(error, json.JSONDecodeError):
            return self._has(error.doc)
        if number := _NOT_A_NUMBER.match(str(error)):
            return any(number[1] in repr(text) for text in self.texts)
        if not (_NOT_FOUND.search(str(error)) and _SEARCHES.search(statement)):
            return False
        return any(isinstance(value, str) and len(value) > 3 and self._has(value) for value in frame.f_locals.values())

    def _has(self, part: str) -> bool:
        return any(part.strip() in text for text in self.texts)


samples = Samples()


def patches() -> Iterator[Patch]:
    yield Patch("transformers:GenerationMixin.generate", _draw)
    yield Patch("torch:multinomial", _draw)
    yield Patch("transformers:PreTrainedTokenizerBase.decode", _decode)
    yield Patch("torch:std_mean", _compare_rewards)
    yield Patch("torch:var_mean", _compare_rewards)
    for name in ("mean", "std"):
        yield Patch(f"torch:{name}", _compare_rewards)
        yield Patch(f"torch:Tensor.{name}", _compare_rewards)
    for module, trainer in _REWARDED.items():
        on_import(module, partial(_reward_patches, f"{module}:{trainer}"))


def _reward_patches(trainer: str) -> Iterator[Patch]:
    yield Patch(f"{trainer}._calculate_rewards", _rewards, if_present=True)
    yield Patch(f"{trainer}._generate_and_score_completions", _complete, if_present=True)


def _complete(original: Any, trainer: Any, *args: Any, **kwargs: Any) -> Any:
    trainer.mask_truncated_completions = False  # a random model writes no EOS token, so all would be masked
    return original(trainer, *args, **kwargs)


def _draw(original: Any, *args: Any, **kwargs: Any) -> Any:
    record.sampled |= bool(record.real_sizes) and not record.probing
    result = original(*args, **kwargs)
    drawn = getattr(result, "sequences", result)
    if record.sampled and torch.is_tensor(drawn) and drawn.ndim:
        is_whole = original.__name__ == "generate"
        if is_whole or script_is_calling():
            samples.count(len(drawn), whole=is_whole or drawn.shape[-1] > 1)
    return result


def _decode(original: Any, *args: Any, **kwargs: Any) -> Any:
    text = original(*args, **kwargs)
    if record.sampled:
        samples.texts.extend([text] if isinstance(text, str) else text)
    return text


def _rewards(original: Any, trainer: Any, *args: Any, **kwargs: Any) -> Any:
    """Equal rewards give no gradient, and would leave the optimizer untested. So every other one is raised."""
    rewards = original(trainer, *args, **kwargs)
    group = trainer.num_generations
    if not trainer.model.training or len(rewards) % group:
        return rewards
    groups = rewards.nansum(dim=1).view(-1, group)
    if not (groups == groups[:, :1]).all():
        return rewards
    record.substituted(Substituted.VARIED_REWARDS)
    return rewards + (torch.arange(len(rewards)) % 2).unsqueeze(1)


def _compare_rewards(original: Any, *args: Any, **kwargs: Any) -> Any:
    """The script's own loop is about to compare equal rewards with their group's. Change every other one, in place.

    They may be lengths or targets instead, so each keeps its sign, and one between 0 and 1 stays there.
    """
    if samples.texts and args and script_is_calling() and _are_equal_rewards(args[0]):
        record.substituted(Substituted.VARIED_REWARDS)
        with torch._C.DisableTorchFunction(), torch.inference_mode(args[0].is_inference()):
            changed = args[0].data.view(-1)[1::2]
            changed.copy_(torch.where(changed == 0, 1.0, changed / 2))
    return original(*args, **kwargs)


def _are_equal_rewards(values: Any) -> bool:
    if type(values) is not torch.Tensor or not 1 < values.numel() <= samples.rows or record.probing:
        return False
    is_plain = values.is_floating_point() and values.is_contiguous() and not (values.requires_grad or values.is_meta)
    return bool(is_plain and (values == values.flatten()[0]).all())
