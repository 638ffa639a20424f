from collections.abc import Callable, Iterator
from functools import partial

from ftfix.knowledge.api import (
    Call,
    CannotEdit,
    Case,
    Edit,
    ErrorCase,
    Hit,
    Model,
    Node,
    Site,
    insert_after,
    insert_before,
    name_at,
    remove_statement,
    replace_callee,
    set_code,
    spell,
)
from ftfix.knowledge.shared.origins import assignment_of
from ftfix.knowledge.shared.reloading import path_of, saves


def on_error(case: ErrorCase) -> Iterator[Hit]:
    for call in case.failing_calls(f".{case.match.groups['method']}")[:1]:
        model = Node.at(call.site).owner
        if model and (fix := _remedy(case, call, model)):
            evidence = [f"`{model.code}` is the model without peft's wrapper."]
            yield Hit(call.site, evidence, fix, "you want the model with the adapter")


def _remedy(case: Case, call: Call, written: Node) -> Callable[[], list[Edit]] | None:
    model = call.receiver
    for wrapping in case.facts.calls_to("peft.get_peft_model", "peft.PeftModel.from_pretrained"):
        if wrapping.result is model and wrapping.site.stands_alone:
            return partial(_keep_wrapper, wrapping)
        if wrapping.result is model and (target := assignment_of(wrapping)):
            return partial(_call_on, call, written, wrapping.site.part(target).span.code, wrapping.site)
    for trainer in case.facts.trainers:
        if (
            trainer.model is model
            and not trainer.given("peft_config").is_none
            and (name := assignment_of(trainer.call))
        ):
            return partial(
                _call_on, call, written, f"{trainer.call.site.part(name).span.code}.model", trainer.call.site
            )
    if not isinstance(model, Model):
        return None
    folders = [path_of(folder) for _, folder in saves(case, model.call.site)]
    if model.source and path_of(model.source) in folders and model.class_name.startswith("AutoModel"):
        return partial(replace_callee, case.facts, model.call, f"peft.AutoPeft{model.class_name.removeprefix('Auto')}")
    configs = case.facts.calls_to("peft.LoraConfig")
    if len(configs) == 1 and not case.facts.mentions("get_peft_model(", "peft_config=", "add_adapter("):
        return partial(_wrap, case, call, written, configs[0])
    return None


def _keep_wrapper(wrapping: Call) -> list[Edit]:
    call = Node.at(wrapping.site)
    model = call.argument("model", 0)
    if model is None:
        raise CannotEdit
    return [call.span.inserted(call.span.start, f"{model.code} = ")]


def _call_on(call: Call, written: Node, wrapper: str, made: Site) -> list[Edit]:
    if made.step.scope is not call.site.step.scope:
        raise CannotEdit
    if made.time < call.site.time:
        return set_code(written, wrapper)
    if not call.site.stands_alone:
        raise CannotEdit
    moved = wrapper + call.site.span.code.removeprefix(written.code)
    return remove_statement(call.site.step) + insert_after(made.step, moved)


def _wrap(case: Case, call: Call, model: Node, config: Call) -> list[Edit]:
    function, importing = spell(case.facts, call.site, "peft.get_peft_model")
    line = f"{model.code} = {function}({model.code}, {name_at(config.result, call.site)})"
    return importing + insert_before(call.site.step, line)
