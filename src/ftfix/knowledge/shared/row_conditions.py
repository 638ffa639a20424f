"""What reading shows of the rows of a text, and the conditions for a `Hit.only_if` that it leaves open."""

from ftfix.knowledge.api import Case, Field, Seq, Value

IF_LENGTHS_DIFFER = "the rows of a batch differ in length"
IF_ROW_IS_READ = "the run reaches such a row"
MANY_ROWS = 10  # a part of so many rows is taken to have several
TAKES_A_PART = (".train_test_split", ".random_split", ".select", ".filter", ".shard", ".take", ".skip")
_LOCAL_FILES = ("csv", "json", "text", "parquet", "arrow", None)


def known_rows(text: Value) -> list[object]:
    if isinstance(text, Field):
        return text.present
    return list(text.strings() or []) if isinstance(text, Seq) else []


def _is_from_the_hub(text: Value) -> bool:
    if not isinstance(text, Field) or text.source.name != "datasets.load_dataset":
        return False
    return text.source.value("path", 0).as_(str) not in _LOCAL_FILES


def _is_whole(case: Case, text: Value) -> bool:
    """Whether all of the known rows reach the model together."""
    return not (isinstance(text, Field) and case.facts.calls_to(*TAKES_A_PART))


def if_several_rows(case: Case, text: Value) -> str:
    """Give a `Hit.only_if`, or nothing if that is known."""
    enough = 2 if _is_whole(case, text) else MANY_ROWS
    return "" if len(known_rows(text)) >= enough or _is_from_the_hub(text) else "a batch has several rows"
