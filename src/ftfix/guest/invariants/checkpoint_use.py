"""Whether training starts from the checkpoint's weights, and what follows it uses the trained ones."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import torch

from ..callers import is_inside_method_of
from ..observers.steps import before_backward, before_step, rate_of
from ..patching import Patch
from ..problems import recorded
from ..protocol.invariants import Invariant, Line
from ..protocol.model_measures import Measured
from ..record import record
from ..shortening import loops
from ..stand_ins.models import MARK
from ..survey.feeds import training_feed
from ..survey.reading import read
from .measuring import Check, at_end, current_line
from .model_calls import peft_models, pretrained_in, seen
from .saving import is_untouched, saves
from .weights import is_trained

SAMPLE = 256  # elements of each matrix
UNRELATED = 0.3  # as a cosine
NEARLY_ALL = 0.9
FINE_TUNING_RATE = 5e-5  # a model that learns from nothing needs more

check = Check(Invariant.SAVING)


@dataclass
class _Loaded:
    body: Any
    line: Line | None
    samples: dict[Any, Any]  # of the weight of each linear layer
    is_reset: bool = False  # before the training


@dataclass
class _Seen:
    loaded: list[_Loaded] = field(default_factory=list)
    has_begun: bool = False
    loads_weights: bool = False  # with `load_state_dict`, outside a trainer and peft
    rate: float = 0.0
    loops: list[Any] = field(default_factory=list)  # around the latest backward pass
    used_since: dict[Any, Line | None] = field(default_factory=dict)  # the models that were called outside those


_seen = _Seen()


def patches() -> Iterator[Patch]:
    yield Patch("transformers:PreTrainedModel.from_pretrained", _load)
    yield Patch("torch.nn:Module.load_state_dict", _load_state_dict)
    before_backward.subscribe(_before_backward)
    before_step.subscribe(_note_rate)
    seen.listeners.append(_note_use)
    at_end(_measure)


def _load(original: Any, /, *args: Any, **kwargs: Any) -> Any:
    result = original(*args, **kwargs)
    if not _seen.has_begun:
        with recorded("sampling a checkpoint's weights"), torch._C.DisableTorchFunction():
            body = (result[0] if isinstance(result, tuple) else result).base_model
            layers = [each for each in body.modules() if type(each).__name__ in ("Linear", "Conv1D")]
            samples = {layer: _sample(layer) for layer in layers if not layer.weight.is_meta}
            _seen.loaded.append(_Loaded(body, current_line(), samples))
    return result


def _load_state_dict(original: Any, /, *args: Any, **kwargs: Any) -> Any:
    _seen.loads_weights |= "train" not in seen.inside and not is_inside_method_of(*peft_models())
    return original(*args, **kwargs)


def _sample(layer: Any) -> Any:
    return layer.weight.detach().flatten()[:SAMPLE].float().clone()


def _before_backward(loss: Any) -> None:
    _seen.loops, _seen.used_since = list(loops.running), {}
    if _seen.has_begun:
        return
    _seen.has_begun = True
    known = {float(sample.sum()) for loaded in _seen.loaded for sample in loaded.samples.values()}
    for loaded in _seen.loaded:
        # An adapter may take its start out of the weights, and a student may be given its teacher's layers.
        has_adapter = any("lora_" in name for name, _ in loaded.body.named_parameters())
        if loaded.samples and not (has_adapter or _seen.loads_weights):
            reset = sum(_is_new(_sample(layer), first, known) for layer, first in loaded.samples.items())
            loaded.is_reset = reset >= NEARLY_ALL * len(loaded.samples)


def _is_new(now: Any, first: Any, known: set[float]) -> bool:
    is_comparable = now.shape == first.shape and float(now.sum()) not in known
    return is_comparable and float(torch.cosine_similarity(now, first, dim=0)) < UNRELATED


def _note_rate(optimizer: Any) -> None:
    _seen.rate = max(_seen.rate, *(rate_of(group, "initial_lr") for group in optimizer.param_groups))


def _note_use(model: Any, args: tuple[Any, ...], kwargs: dict[str, Any], output: Any) -> None:
    is_after = record.losses and "train" not in seen.inside and not any(loop in _seen.loops for loop in loops.running)
    if is_after and model not in _seen.used_since:
        _seen.used_since[model] = current_line()


def _measure() -> None:
    with torch._C.DisableTorchFunction():
        models = {each for call in seen.calls if call.trains for each in pretrained_in(call.model)}
        trained = [each for each in models if any(map(is_trained, each.parameters()))]
        for loaded in _seen.loaded:
            if loaded.is_reset and loaded.body in trained:
                check.violated(Measured.CHECKPOINT_RESET, loaded.line)
        if trained and not _seen.loads_weights:
            _find_bare_config(trained)
            _find_untrained_in_use(trained)


def _find_bare_config(trained: list[Any]) -> None:
    """A language model may be pretrained from a config. A classifier at a fine-tuning rate is not meant to be."""
    feed = training_feed()
    if _seen.loaded or not feed or _seen.rate > FINE_TUNING_RATE:
        return
    if all(getattr(each.config, MARK, False) and each.get_output_embeddings() is None for each in trained):
        is_a_tagger = type(feed.model).__name__.endswith("ForTokenClassification")
        if is_a_tagger or any(row.label is not None or row.span for row in read(feed).scored):
            line = next(call.line for call in seen.calls if call.trains)
            check.violated(Measured.BUILT_FROM_CONFIG, line, kind=type(feed.model).__name__, rate=_seen.rate)


def _find_untrained_in_use(trained: list[Any]) -> None:
    """The checkpoint is rightly used as a baseline beside the trained model, and not in its place."""
    kinds = {(type(each), each.name_or_path) for each in trained}
    used = _seen.used_since
    is_checkpoint = all((type(each), getattr(each, "name_or_path", None)) in kinds for each in used)
    if used and is_checkpoint and not saves.has_merged and all(map(is_untouched, used)):
        model, line = next(iter(used.items()))
        check.violated(Measured.CHECKPOINT_USED_INSTEAD, line, name=model.name_or_path)
