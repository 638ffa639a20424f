"""The one watcher of backward passes and optimizer steps. Whatever measures them subscribes here.

No subscriber is called during a probe, and the exception of one does not reach the script or the others.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch.optim.optimizer import register_optimizer_step_post_hook, register_optimizer_step_pre_hook

from ..patching import Patch
from ..problems import recorded
from ..record import record


class Event:
    def __init__(self, name: str) -> None:
        self._name = name
        self._subscribers: list[Callable[[Any], None]] = []

    def subscribe(self, observe: Callable[[Any], None]) -> None:
        self._subscribers.append(observe)

    def announce(self, subject: Any) -> None:
        if record.probing:
            return
        for observe in self._subscribers:
            with recorded(f"watching {self._name}"), torch._C.DisableTorchFunction():
                observe(subject)


# These two give the loss,
before_backward, after_backward = Event("a backward pass"), Event("a backward pass")
# and these the optimizer, whose gradients are there by then.
before_step, after_step = Event("an optimizer step"), Event("an optimizer step")


def patches() -> Iterator[Patch]:
    yield Patch("torch:Tensor.backward", _backward)
    register_optimizer_step_pre_hook(_before_step)
    register_optimizer_step_post_hook(lambda optimizer, *_: after_step.announce(optimizer))


def held_by(optimizer: Any) -> list[Any]:
    return [weight for group in optimizer.param_groups for weight in group["params"]]


def rate_of(group: dict[str, Any], name: str = "lr") -> float:
    """Adafactor's own schedule has no rate."""
    rate = group.get(name, group.get("lr"))
    return 1.0 if rate is None else float(rate)


def has_gradient(weight: Any) -> bool:
    return weight.grad is not None and (weight.grad.is_sparse or bool(weight.grad.any()))


def _backward(original: Any, loss: Any, /, *args: Any, **kwargs: Any) -> Any:
    if getattr(loss, "_ftfix_watched", False):  # a function mode calls this a second time
        return original(loss, *args, **kwargs)
    before_backward.announce(loss)
    loss._ftfix_watched = True
    try:
        result = original(loss, *args, **kwargs)
    finally:
        loss._ftfix_watched = False
    after_backward.announce(loss)
    return result


def _before_step(optimizer: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """With a closure, as under Lightning, the gradients are computed inside `step`."""
    closure = kwargs.get("closure", args[1] if len(args) > 1 else None)
    if not callable(closure):
        return before_step.announce(optimizer)

    def observed() -> Any:
        loss = closure()
        before_step.announce(optimizer)
        return loss

    if "closure" in kwargs:
        return args, {**kwargs, "closure": observed}
    return (args[0], observed, *args[2:]), kwargs
