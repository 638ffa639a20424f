"""Making the libraries put on the pretend GPU what they would put on a real one."""

from __future__ import annotations

import concurrent.futures
import inspect
import multiprocessing.pool
import os
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import torch
import transformers
from torch.utils._device import DeviceContext, _device_constructors

from ..callers import is_inside_method_of, script_is_calling
from ..patching import Patch
from ..protocol.codes import Substituted
from ..protocol.jobs import Devices, Job
from ..record import record
from . import autocast, builds, cuda, generators, parallel, refusals
from .places import (
    can_be_tracked,
    device_at,
    is_gpu,
    is_pretended,
    place_named,
    place_of,
    put,
    script_is_asking,
    tensors_held_by,
)
from .refusals import refusal
from .state import ANYWHERE, CPU, Place, devices_unchecked, gpu
from .tracking import Tracking, compute, pin

_AUTOMATIC_MAPS = ("auto", "balanced", "balanced_low_0", "sequential")
_POOLS = (os.path.dirname(concurrent.futures.__file__), multiprocessing.pool.__file__)
_BEFORE_TORCHS_OWN = 5  # the priority of a reader of saved tensors


def patches(job: Job, count: int) -> Iterator[Patch]:
    devices = job.profile.devices
    if devices is Devices.NO_GPU:
        record.substituted(Substituted.NO_GPU)
        gpu.count = 0
        return
    gpu.is_alone = job.start.one_per_machine
    gpu.count = 1 if gpu.is_alone else count
    if not (job.profile.launched and job.gpus == job.start.processes):  # a launcher need not use every GPU
        gpu.visible = job.gpus
    if "CUDA_VISIBLE_DEVICES" in job.start.variables:
        cuda.show_only(job.start.variables["CUDA_VISIBLE_DEVICES"])
    gpu.tracked = devices is Devices.CHECKED and can_be_tracked()
    if devices is Devices.UNCHECKED:
        record.substituted(Substituted.DEVICES_IN_DOUBT, name="a library")
    elif not gpu.tracked:
        record.substituted(Substituted.DEVICES_NOT_TRACKED, release=str(torch.__version__))
    tracking = Tracking()
    yield from cuda.patches()
    yield from builds.patches()
    yield from autocast.patches()
    yield Patch("threading:Thread.start", partial(_start_thread, tracking))
    yield from generators.patches()
    yield from refusals.patches()
    yield Patch("torch.utils._device:DeviceContext.__torch_function__", _under_default_device)
    yield Patch("torch.autograd:_engine_run_backward", partial(_backward, tracking), if_present=True)
    yield Patch("transformers.pipelines.base:Pipeline.__init__", _pipeline)
    yield Patch("torch.optim.optimizer:_get_capturable_supported_devices", with_cpu, everywhere=True, if_present=True)
    torch.serialization.register_package(_BEFORE_TORCHS_OWN, _saved_location, _restore_location)
    if gpu.tracked:
        yield from _placing()
    tracking.__enter__()


def _placing() -> Iterator[Patch]:
    yield Patch("transformers:TrainingArguments.__post_init__", _Arguments().finish)
    yield _device_property("transformers:TrainingArguments.device", transformers.TrainingArguments)
    yield Patch("transformers:TrainingArguments.__getattribute__", _argument)
    if "accelerate" in sys.modules:
        yield _device_property("accelerate:Accelerator.device", sys.modules["accelerate"].Accelerator)
    yield Patch("accelerate:PartialState.__init__", _state)
    yield Patch("accelerate:Accelerator.__init__", _accelerator)
    yield Patch("accelerate:Accelerator.prepare_model", _prepare_model)
    yield Patch("torch.distributed.device_mesh:DeviceMesh.__init__", _mesh, if_present=True)
    yield from parallel.patches()
    yield Patch("torch.nn:Module.register_full_backward_hook", _backward_hook)
    yield Patch("torch.nn:Module.register_backward_hook", _backward_hook)
    yield Patch("torch.jit:ScriptFunction.__call__", _scripted)
    yield Patch("torch:ScriptMethod.__call__", _scripted)
    yield Patch("torch.utils.data.dataloader:_BaseDataLoaderIter.__init__", _start_pass)
    yield Patch("torch.utils.data.dataloader:_BaseDataLoaderIter.__next__", _next_batch)
    # Checkpointing compares each tensor's device inside a call of torch with its device outside one.
    checks = {**torch.utils.checkpoint._allowed_determinism_checks_to_fns, "default": _shape_and_dtype}
    yield Patch("torch.utils.checkpoint:_allowed_determinism_checks_to_fns", replacement=checks)
    os.register_at_fork(after_in_child=_note_fork)


def with_cpu(original: Any, *args: Any, **kwargs: Any) -> list[str]:
    """Add the pretend GPU's type to a list of the devices that support something."""
    return [*original(*args, **kwargs), "cpu"]


def _note_fork() -> None:
    gpu.in_bad_fork = gpu.started


def _shape_and_dtype(tensor: Any) -> dict[str, Any]:
    return {"shape": tensor.shape, "dtype": tensor.dtype}


def _backward(tracking: Tracking, original: Any, *args: Any, **kwargs: Any) -> Any:
    """Follow what is computed again in the backward pass. Gradients have no place yet, so nothing is refused."""
    with tracking, devices_unchecked():
        return original(*args, **kwargs)


def _start_thread(tracking: Tracking, original: Any, thread: Any) -> None:
    """A mode holds for one thread, so those that the script starts enter it too."""
    if script_is_calling(through=_POOLS):
        thread.run = partial(_run_thread, tracking, thread.run)
    original(thread)


def _run_thread(tracking: Tracking, run: Any) -> None:
    with tracking:
        run()


def _backward_hook(original: Any, *args: Any, **kwargs: Any) -> Any:
    gpu.doubted_for = "a backward hook"
    return original(*args, **kwargs)


def _scripted(original: Any, *args: Any, **kwargs: Any) -> Any:
    """No mode sees inside TorchScript, and it may move its arguments."""
    with devices_unchecked():
        return compute(original, args, kwargs)


def _under_default_device(
    original: Any, context: DeviceContext, function: Any, types: Any, args: Any = (), kwargs: Any = None
) -> Any:
    kwargs = kwargs or {}
    if is_pretended(context.device) and function in _device_constructors():
        place = place_named(context.device)
        if place is not CPU and not (script_is_asking() or kwargs.get("generator")):
            place = ANYWHERE  # a library, or a stand-in, may have taken another path than on a GPU
        if kwargs.get("device") is None:
            result = function(*args, **{**kwargs, "device": device_at(place)})
            return put(result, place) if torch.is_tensor(result) else result
    return original(context, function, types, args, kwargs)


def _saved_location(storage: Any) -> str | None:
    place = getattr(storage, "ftfix_place", CPU)
    return None if place is CPU else f"cuda:{place}"


def _restore_location(storage: Any, location: str) -> Any:
    if not location.startswith(("cuda", "mps", "cpu:")):
        return None
    storage.ftfix_place = place_named(location)
    return storage


def _libraries_device(for_script: bool = False) -> Any:
    return device_at(gpu.current if is_gpu(gpu.of_libraries) else gpu.of_libraries, for_script)


def _device_property(target: str, owner: type) -> Patch:
    real = inspect.getattr_static(owner, "device")

    def device(instance: Any) -> Any:
        real.fget(instance)  # which sets up the process
        return _libraries_device(script_is_asking())

    return Patch(target, replacement=property(device))


class _Arguments:
    """The guest sets `use_cpu` in all TrainingArguments, so it first notes what the script had asked for."""

    wanted_gpu = False

    def finish(self, original: Any, arguments: Any) -> None:
        pins = arguments.dataloader_pin_memory
        if gpu.count and not (arguments.use_cpu or getattr(arguments, "no_cuda", False)):
            gpu.of_libraries, self.wanted_gpu = gpu.current, True
        else:
            gpu.of_libraries = ANYWHERE if self.wanted_gpu else CPU  # a copy has the guest's value
        original(arguments)
        if is_gpu(gpu.of_libraries):
            arguments.dataloader_pin_memory = pins


def _argument(original: Any, arguments: Any, name: str) -> Any:
    """A script may place its other models by these."""
    value = original(arguments, name)
    if name in ("use_cpu", "n_gpu") and is_gpu(gpu.of_libraries) and script_is_calling():
        return False if name == "use_cpu" else max(value, 1)
    return value


def _state(original: Any, state: Any, *args: Any, **kwargs: Any) -> None:
    gpu.libraries_use_nccl = is_gpu(gpu.of_libraries) and kwargs.get("backend") in (None, "nccl")
    original(state, *args, **kwargs)
    if state.num_processes > 1:
        gpu.current = state.local_process_index % max(gpu.count, 1)
    state.device = _libraries_device()


def _accelerator(original: Any, *args: Any, **kwargs: Any) -> None:
    if kwargs.get("cpu") and script_is_calling():
        gpu.of_libraries = CPU
    original(*args, **kwargs)


def _pipeline(original: Any, pipeline: Any, *args: Any, device: Any = None, **kwargs: Any) -> None:
    """Releases differ in whether a pipeline takes the GPU unasked, so such a model may be anywhere."""
    model = args[0] if args else kwargs.get("model")
    if device is None and gpu.tracked and gpu.count and not hasattr(model, "hf_device_map"):
        on_gpu = any(is_gpu(place_of(tensor)) for tensor in tensors_held_by(model))
        device = device_at(gpu.current if on_gpu else ANYWHERE)
    elif device is not None and device != -1:
        device = device_at(place_named(device))
    original(pipeline, *args, device=device, **kwargs)


def _prepare_model(original: Any, accelerator: Any, model: Any, *args: Any, **kwargs: Any) -> Any:
    """Make the check that accelerate leaves out for a CPU. Since 5, transformers keeps no map of one device."""
    devices = set(getattr(model, "hf_device_map", {}).values())
    is_bitsandbytes = getattr(model, "is_loaded_in_4bit", False) or getattr(model, "is_loaded_in_8bit", False)
    is_elsewhere = len(devices) == 1 and accelerator.num_processes > 1 and devices != {_libraries_device()}
    if is_bitsandbytes and is_elsewhere and gpu.count > 1 and transformers.__version__.startswith("4."):
        message = "You can't train a model that has been loaded in 8-bit or 4-bit precision on a different device"
        raise refusal(ValueError(f"{message} than the one you're training on."))
    return original(accelerator, model, *args, **kwargs)


def _mesh(original: Any, mesh: Any, device_type: str, *args: Any, **kwargs: Any) -> None:
    """A mesh chooses the rank's GPU, unless the script has started CUDA."""
    original(mesh, device_type, *args, **kwargs)
    if device_type == "cuda" and not gpu.started:
        gpu.current = torch.distributed.get_rank() % max(gpu.count, 1)


def _start_pass(original: Any, iterator: Any, loader: Any) -> None:
    """Without an accelerator torch only warns, and pins nothing."""
    iterator._ftfix_pins = loader.pin_memory
    loader.pin_memory = False
    if type(loader.sampler) is torch.utils.data.RandomSampler and torch.utils._device.CURRENT_DEVICE is not None:
        next(iter(loader.sampler), None)  # a short pass never shuffles, which a default device may refuse
    try:
        original(iterator, loader)
    finally:
        loader.pin_memory = iterator._ftfix_pins


def _next_batch(original: Any, iterator: Any) -> Any:
    batch = original(iterator)
    if getattr(iterator, "_ftfix_pins", False):
        for tensor in tensors_held_by(batch):
            pin(tensor)
    return batch


def place_model(model: Any, device_map: Any) -> None:
    """Put a model that was just loaded where `device_map`, or its quantization, would have put it."""
    is_quantized = getattr(model, "is_quantized", False)
    if device_map is None and not is_quantized:
        return
    place = _place_by_map("cuda" if device_map is None else device_map)
    if is_quantized and place is not CPU and (device_map is None or _hooks_every_quantized_model()):
        place = ANYWHERE
    for tensor in tensors_held_by(model):
        put(tensor, place)
    if device_map in _AUTOMATIC_MAPS and gpu.count > 1 and not is_inside_method_of(transformers.Trainer):
        model.hf_device_map = {"": device_at(0), next(reversed(model._modules), "head"): device_at(1)}
    elif device_map is not None:
        model.hf_device_map = {"": device_at(gpu.current if place == ANYWHERE else place)}


def _place_by_map(device_map: Any) -> Place:
    """Give the model's place. One that is split has hooks that fetch its inputs from anywhere."""
    if not gpu.count:
        return CPU
    if device_map in _AUTOMATIC_MAPS:
        targets: list[Any] = list(range(gpu.count))
    else:
        targets = list(device_map.values()) if isinstance(device_map, Mapping) else [device_map]
    places = {CPU if target == "disk" else place_named(target) for target in targets}
    return places.pop() if len(places) == 1 else ANYWHERE


def _hooks_every_quantized_model() -> bool:
    dispatch = getattr(sys.modules.get("accelerate"), "dispatch_model", None)
    return dispatch is not None and "is_bnb_quantized" in dispatch.__code__.co_varnames
