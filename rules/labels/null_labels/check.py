from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import CannotEdit, Case, Edit, Field, Hit, literal, spell
from ftfix.knowledge.shared.data_loading import describe_nulls, drop_nulls, is_frame
from ftfix.knowledge.shared.feeds import Feed, feeds
from ftfix.knowledge.shared.row_conditions import IF_ROW_IS_READ

MAX_NULL_SHARE = 0.15


def on_code(case: Case) -> Iterator[Hit]:
    for feed in feeds(case):
        if not (
            case.match
            or case.observed.training
            or (feed.trainer and feed.trainer.collation(case.versions) != "unknown")
        ):
            continue
        for field in feed.labels:
            if field.null_rows:
                fix = partial(_drop, case, feed, field)
                yield Hit(
                    field.source.site,
                    [describe_nulls(field)],
                    fix,
                    "rows without a label can be dropped",
                    only_if=IF_ROW_IS_READ,
                )


def _drop(case: Case, feed: Feed, field: Field) -> list[Edit]:
    """One blank makes pandas read a column of classes as floats, and dropping it leaves them so."""
    # Many nulls in a computed column are classes that its mapping lacks, and dropping them would hide that.
    if case.facts.mentions("].map(") and field.present.count(None) > MAX_NULL_SHARE * len(field.present):
        raise CannotEdit
    numbers = [row for row in field.present if isinstance(row, int | float)]
    regression = feed.model is not None and feed.model.call.value("num_labels").as_(int) == 1
    floats = field.kind is float or is_frame(field) or field.file.endswith((".csv", ".tsv"))
    if regression or not (floats and numbers and all(float(number).is_integer() for number in numbers)):
        return drop_nulls(field)
    int64 = literal("int64", field.source.site)
    if is_frame(field):
        return drop_nulls(field, then_on_frame=f".astype({{{{column}}: {int64}}})")
    value, importing = spell(case.facts, field.source.site, "datasets.Value")
    return importing + drop_nulls(field, f".cast_column({{column}}, {value}({int64}))")
