from collections.abc import Iterator
from functools import partial

import libcst as cst

from ftfix.knowledge.api import ErrorCase, Hit, Safe, failing_trainers, operand_of, set_code
from ftfix.knowledge.shared.metric_functions import hook_code

from ..columns import format_beforehand, loops_over_rows


def on_error(case: ErrorCase) -> Iterator[Hit]:
    for trainer in failing_trainers(case) if case.versions.at_least("trl", "0.17") else ():
        function = hook_code(trainer, "formatting_func")
        if function is None or len(function.results()) != 1:
            continue
        result = function.results()[0]
        batched = loops_over_rows(function)
        if not batched and isinstance(result.syntax, cst.List) and len(result.syntax.elements) == 1:
            text = result.part(result.syntax.elements[0].value)
            fix = partial(set_code, result, operand_of(text) if "\n" in text.code else text.code)
            yield Hit(result.span, ["It returns a list of one text."], fix, safe_because=Safe.CRASHES)
            continue
        gives_columns = result.definition().is_a(cst.Dict) or result.code in function.parameters
        batched = batched or result.definition().is_a(cst.List, cst.ListComp)
        if not (batched or gives_columns):
            continue
        fix = partial(format_beforehand, trainer, batched=batched, gives_columns=gives_columns)
        evidence = [f"It returns {'columns' if gives_columns else 'a list'}, and trl takes one text for each row."]
        yield Hit(function.span, evidence, fix, f"the function is written for {'batches' if batched else 'rows'}")
