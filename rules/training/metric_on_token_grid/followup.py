from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import Edit, ErrorCase, Hit, Model, fresh_name, insert_before, operand_of, set_code, upstream
from ftfix.knowledge.shared.scoring import Scoring, failing_scorings


def on_error(case: ErrorCase) -> Iterator[Hit]:
    calls, heads = failing_scorings(case), {model.head for model in case.facts.all(Model)}
    heads |= {"causal" for trainer in case.facts.trainers if trainer.kind == "SFTTrainer"}
    generates = case.facts.mentions("predict_with_generate")  # generated tokens do not line up with the labels
    if calls and len(heads) == 1 and heads <= {"causal", "masked", "token", "seq2seq"} and not generates:
        shifted = any(":-1]" in each.code for each in upstream(calls[0].predictions))
        raw = "unknown" in case.match.error.message  # scikit-learn's word for three dimensions
        fix = partial(_flatten, calls, shift=heads == {"causal"} and not shifted, raw=raw)
        evidence = ["The model predicts a class for each token, and this metric takes one for each row."]
        yield Hit(calls[0].call.span, evidence, fix, "the metric is to count each token that has a label")


def _flatten(calls: list[Scoring], *, shift: bool, raw: bool) -> list[Edit]:
    labels, predictions = calls[0].labels, calls[0].predictions
    if "label" in predictions.code and "label" not in labels.code:  # accuracy is often given them in either order
        labels, predictions = predictions, labels
    predicted, expected, scored = (fresh_name(name, labels.span) for name in ("predicted", "expected", "scored"))
    classes = operand_of(predictions) + (".argmax(-1)" if raw else "")
    values = f"{classes}[:, :-1], {operand_of(labels)}[:, 1:]" if shift else f"{classes}, {labels.code}"
    edits = insert_before(labels.step, f"{predicted}, {expected} = {values}", f"{scored} = {expected} != -100")
    for each in (each for call in calls for each in (call.labels, call.predictions)):
        edits += set_code(each, f"{expected if each.code == labels.code else predicted}[{scored}]")
    return edits
