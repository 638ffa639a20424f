from collections.abc import Iterator
from functools import partial

import libcst as cst

from ftfix.knowledge.api import CannotEdit, Edit, ErrorCase, Hit, Node, failing_lines, insert_before

from ..fixes.methods import methods_named, parameters_of


def on_error(case: ErrorCase) -> Iterator[Hit]:
    if not case.versions.at_least("transformers", "4.46"):
        return
    error = case.match.error
    if error.kind == "KeyError":
        scopes = [line.scope for line in failing_lines(case)[:1]]
    else:
        called = [frame.function for frame in error.frames if frame.package is None] + [
            case.match.groups.get("hook", "")
        ]
        scopes = methods_named(case, *(name for name in called if name.startswith("on_")))
    for scope in scopes:
        if "tokenizer" in scope.parameters and "processing_class" not in scope.parameters:
            evidence = [f"`{scope.name}` takes `tokenizer`, which Trainer no longer passes."]
            yield Hit(scope.span, evidence, partial(_take_new_name, scope), "only Trainer calls this method")
        elif keys := [key for key in scope.find(cst.SimpleString) if _reads_tokenizer(key)]:
            evidence = [f"`{scope.name}` looks up `tokenizer`, which Trainer no longer passes."]
            yield Hit(keys[0].span, evidence, partial(_rename, keys), "this dict holds the callback's keywords")


def _reads_tokenizer(key: Node) -> bool:
    is_key = key.parent.is_a(cst.Index) or (key.parent.is_a(cst.Arg) and key.parent.parent.name in ("get", "pop"))
    return key.text == "tokenizer" and is_key


def _rename(keys: list[Node]) -> list[Edit]:
    return [key.span.replaced(key.code.replace("tokenizer", "processing_class")) for key in keys]


def _take_new_name(method: Node) -> list[Edit]:
    (name,) = [method.part(each.name) for each in parameters_of(method).params if each.name.value == "tokenizer"]
    if not method.body:
        raise CannotEdit
    alias = insert_before(method.body[0].step, "tokenizer = processing_class") if method.variables("tokenizer") else []
    return [name.span.replaced("processing_class"), *alias]
