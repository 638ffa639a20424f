"""What an estimate patches: the guards and stand-ins of a dry run, with its own models, batches and steps."""

from __future__ import annotations

import sys
import weakref
from collections.abc import Iterable, Iterator

import torch

from ..patching import Layer, Need
from ..protocol.codes import Blocked, Substituted
from ..protocol.memory import Estimating, Gap, MemoryLog, Sharding
from ..record import Stop, record
from ..shortening.cuts import cuts
from ..stand_ins import precision
from ..survey.plan import is_sampled
from . import batches, generation, kernels, machine, optimizers, trainer, training, weights
from .hollow import Hollow
from .ledger import ledger

_LEFT_OUT = ("training", "checkpoints", "loaders", "long rows", "generated text", "settings of sharding")


def for_estimate(ordinary: Iterable[Layer], card: Estimating) -> Iterator[Layer]:
    """Give the layers of an ordinary attempt, less those that shrink or observe it, and then the estimate's."""
    if not _storages_can_be_watched():
        raise Stop(
            Blocked.UNSUPPORTED_RELEASE, package="torch", release=str(torch.__version__), point="lasting storages"
        )
    for layer in ordinary:
        if layer.name == "sharding":
            machine.note_launchers_sharding()
        if layer.name == "models":
            yield Layer(layer.name, layer.need, weights.loader_patches())
        elif layer.name == "precision":
            yield Layer(layer.name, layer.need, precision.mixed_precision_patches())
        elif not (layer.observes or layer.name in _LEFT_OUT):
            yield layer
    yield Layer("kernels", Need.REQUIRED, kernels.patches(card.capability))
    yield Layer("weights", Need.REQUIRED, weights.patches(card.change))
    yield Layer("optimizers", Need.REQUIRED, optimizers.patches())
    yield Layer("steps", Need.REQUIRED, training.patches())
    yield Layer("generation", Need.REQUIRED, generation.patches())
    yield Layer("trainer", Need.REQUIRED, trainer.patches(card.change))
    yield Layer("batches", Need.REQUIRED, batches.patches(card.change))
    yield Layer("card", Need.REQUIRED, machine.patches(card))
    Hollow().__enter__()


def _storages_can_be_watched() -> bool:
    """Old releases make a new Python object for a storage each time that it is asked for."""
    tensor = torch.empty(1)
    return weakref.ref(tensor.untyped_storage())() is not None


def _note_stand_ins() -> None:
    """Note what the ordinary stand-ins left out, as far as it changes the memory."""
    setup, codes = ledger.setup, {each.code for each in record.substitutions}
    switched_off = {each.details["name"] for each in record.substitutions if each.code is Substituted.NO_SPEED_UP}
    setup.is_sampled = is_sampled()
    if Substituted.UNSLOTH in codes or "liger_kernel" in sys.modules:
        ledger.gaps.add(Gap.FUSED_KERNELS)
    if setup.sharding is None and "FSDP" in switched_off:
        setup.sharding = Sharding(deepspeed=False, stage=3)
    if setup.sharding is None and ("DeepSpeed" in switched_off or Substituted.NO_STRATEGY in codes):
        ledger.gaps.add(Gap.SPLIT_MODEL)


def memory_log(came_to_its_end: bool) -> MemoryLog:
    _note_stand_ins()
    progress = training.progress
    trained = cuts.is_trained or (came_to_its_end and progress.passes > 0)
    gaps = [gap for gap in Gap if gap in ledger.gaps]
    parts = [int(part) for part in ledger.parts]
    return MemoryLog(
        list(ledger.sizes),
        parts,
        list(ledger.events),
        trained,
        ledger.setup,
        gaps,
        progress.one_pass,
        progress.one_step,
    )
