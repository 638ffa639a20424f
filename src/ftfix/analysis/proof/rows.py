"""Whether a dataset has rows, so that a function under `map` is called."""

from __future__ import annotations

import re

from ftfix.analysis.data import Dataset, Field, Splits
from ftfix.analysis.facts import Facts
from ftfix.analysis.proof.surroundings import writes_files
from ftfix.analysis.values import Call, Value

_KEEP_ROWS = {"map", "shuffle", "select", "train_test_split", "rename_column", "class_encode_column", "cast_column"}


def keeps_its_rows(facts: Facts, use: Call) -> bool:
    """Say whether the dataset of this call has rows: the script did not write them, and made only listed calls."""
    earlier = [each for each in facts.calls if each is not use and each.site.time <= use.site.time]
    steps = [each for each in earlier if isinstance(each.receiver, Dataset | Splits)]
    made = [each.result for each in earlier if each.name.startswith(("datasets.Dataset.from_", "pandas.DataFrame"))]
    is_listed = all(each.name in _KEEP_ROWS and not each.value("batched").truth for each in steps)
    has_splits = all(each.values for each in earlier if each.name == "datasets.DatasetDict")
    is_listed &= all(len(each.values) == 1 for each in earlier if each.name == "pandas.DataFrame")
    is_listed &= not any(map(writes_files, earlier))
    is_listed &= all(_selects_a_row(each) for each in steps if each.name == "select")
    return is_listed and has_splits and not any(map(_may_be_empty, (use.receiver, *made)))


def _selects_a_row(call: Call) -> bool:
    rows = call.entry("indices", 0)
    code = rows.site.span.code if rows and rows.site else ""
    return re.fullmatch(r"range\([1-9][\d_]*\)|\[\d[\d, ]*\]", code) is not None


def _may_be_empty(data: Value | None) -> bool:
    if isinstance(data, Splits):
        return any(map(_may_be_empty, (*data.named.values(), data.others)))
    if not isinstance(data, Dataset):
        return False
    is_written_out = data.call.last in ("from_dict", "from_list", "DataFrame")
    has_rows = any(isinstance(each, Field) and each.rows for each in data.columns.values())
    return data.may_be_empty or (is_written_out and not has_rows)
