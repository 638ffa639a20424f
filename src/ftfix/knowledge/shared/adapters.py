"""The peft configs of a script, and the models that they are applied to."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ftfix.knowledge.api import (
    Call,
    CannotEdit,
    Code,
    Const,
    Edit,
    Entry,
    Facts,
    Model,
    Node,
    Ref,
    Seq,
    Site,
    Span,
    Thing,
    Trainer,
    Value,
    code_of,
    literal,
    set_argument,
    set_code,
    set_value,
)


@dataclass(frozen=True)
class Config:
    """A `LoraConfig`, or another of peft's."""

    made: Thing

    @classmethod
    def of(cls, value: Value) -> "Config | None":
        made = value.resolved()
        if not isinstance(made, Thing) or made.escaped or not made.call.complete:
            return None
        return cls(made) if made.call.name.startswith("peft.") and made.call.last.endswith("Config") else None

    @property
    def kind(self) -> str:
        return self.made.call.last

    def entry(self, name: str) -> Entry | None:
        return self.made.assigned(name) or self.made.call.kwargs.get(name)

    def option(self, name: str) -> Value:
        entry = self.entry(name)
        return entry.value.resolved() if entry else Const(None)

    @property
    def task(self) -> str | None:
        task = self.option("task_type")
        if isinstance(task, Ref) and task.name.startswith("peft.TaskType."):
            return task.name.rpartition(".")[2]
        return task.as_(str)

    @property
    def targets(self) -> list[str] | None:
        """`target_modules`, if it is a list of known names."""
        targets = self.option("target_modules")
        return targets.strings() if isinstance(targets, Seq) else None


@dataclass(frozen=True)
class Adapter:
    """A config that `get_peft_model`, or a trl trainer, applies to a model."""

    config: Config
    model: Model
    call: Call

    @property
    def model_type(self) -> str | None:
        """The architecture, unless the script may have changed its layers."""
        changed = not self.model.stock or self.model.called("add_module", "named_modules", "named_children", "apply")
        return self.model.checkpoint.model_type if self.model.checkpoint and not changed else None


def lora_configs(facts: Facts) -> Iterator[Config]:
    return filter(None, (Config.of(call.result) for call in facts.calls_to("peft.LoraConfig")))


def adapters(facts: Facts) -> Iterator[Adapter]:
    direct = facts.calls_to("peft.get_peft_model")
    applied = [(call.value("peft_config", 1), call.value("model", 0), call) for call in direct]
    applied += [(trainer.given("peft_config"), trainer.given("model"), trainer.call) for trainer in facts.trainers]
    for value, given, call in applied:
        config, model = Config.of(value), given.resolved()
        if config and isinstance(model, Model):
            yield Adapter(config, model, call)


def applied_at(facts: Facts, config: Config) -> Site | None:
    """Where the config is first applied to a model."""
    return next((each.call.site for each in adapters(facts) if each.config == config), None)


def wrappings(facts: Facts, model: Model, before: Call) -> list[Call]:
    """The calls that had put an adapter on the model by then, oldest first."""
    return [
        call
        for call in facts.calls
        if call.name.startswith(("peft.get_peft_model", "peft.PeftModel"))
        and call.result is model
        and call.site.time < before.site.time
    ]


def is_wrapper(given: Entry | None, wrapping: Call) -> bool:
    """Whether this argument is what that call returned. The wrapper and the model inside are one `Model`."""
    if given is None or given.site is None:
        return False
    assigns = (
        step.span.code.startswith(f"{given.site.span.code} = ") for step in wrapping.site.steps_before(given.site)
    )
    return given.site.node is wrapping.site.node or any(assigns)


def gets_wrapper(trainer: Trainer, wrapping: Call) -> bool:
    entry = trainer.entry("model")
    if entry is None or entry.site is None:
        return False
    name, time = entry.site.span.code, trainer.call.site.time
    history = [binding for scope in entry.site.step.scope.chain() for binding in scope.history]
    rebound = any(bound == name and wrapping.site.time <= when <= time for when, bound, _ in history)
    return rebound or is_wrapper(entry, wrapping)


def as_code(targets: str | list[str], site: Site) -> str:
    if isinstance(targets, str):
        return literal(targets, site)
    return f"[{', '.join(literal(name, site) for name in targets)}]"


def set_targets(entry: Entry, targets: str | list[str]) -> list[Edit]:
    """Where they are written out: in a config file, in place, or in a variable that nothing else reads."""
    if entry.form in ("json", "yaml") and entry.written:
        span = entry.written.span
        return [span.replaced(_as_yaml(targets, span) if entry.form == "yaml" else json.dumps(targets))]
    if entry.site is None or entry.form is None:
        raise CannotEdit
    given = Node.at(entry.site)
    written = given.definition()
    readers = given.part(given.unit.tree).variables(given.name) if written != given else []
    if len(readers) > 1 or written.code[0] not in "[({'\"":
        raise CannotEdit
    return set_code(written, as_code(targets, entry.site))


def _as_yaml(targets: str | list[str], old: Span) -> str:
    ending = old.code[len(old.code.rstrip()) :]
    if isinstance(targets, str):
        return ("  " if old.code.startswith("-") else "") + json.dumps(targets) + ending
    if old.code.startswith("-"):
        return f"\n{old.indent}".join(f"- {name}" for name in targets) + ending
    return f"[{', '.join(targets)}]"


def set_task(entry: Entry, old: str, new: str) -> list[Edit]:
    """As it was written: a string, or a member of TaskType."""
    if entry.form in ("json", "yaml"):
        return set_value(entry, new)
    if old not in code_of(entry) or code_of(entry).isidentifier():
        raise CannotEdit
    return set_code(entry, code_of(entry).replace(old, new))


def unfreezes_by_hand(facts: Facts) -> bool:
    """Merely reading `requires_grad`, to count the weights that train, changes nothing."""
    return any(re.search(r"requires_grad(?:_\(|\s*=(?!=))", unit.code) for unit in facts.units)


def save_too(config: Config, layers: list[str]) -> list[Edit]:
    """Add layers to those that the adapter trains and saves."""
    saved = config.option("modules_to_save")
    kept = saved.strings() if isinstance(saved, Seq) else [] if saved.is_none else None
    if kept is None:
        raise CannotEdit
    call = config.made.call
    return set_argument(call, "modules_to_save", Code(as_code(list(dict.fromkeys(kept + layers)), call.site)))
