"""Loading datasets, and following their columns through `map` and the other operations."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ftfix.analysis.data import ColumnNames, Dataset, Field, Row, Splits, TextCell
from ftfix.analysis.machine import Machine
from ftfix.analysis.tables import read_table
from ftfix.analysis.values import NONE, UNKNOWN, Call, Const, Entry, Map, Seq, Value

# With any other option, the file may be read in a way that `read_table` does not follow.
_PLAIN_OPTIONS = {
    *("path", "data_files", "split", "cache_dir", "num_proc", "keep_in_memory", "sample_by"),
    *("sep", "delimiter", "lines", "encoding", "usecols", "low_memory"),
}
_ENCODINGS = ("utf-8", "utf8", "utf-8-sig")
_SAME_ROWS = {"shuffle", "sort", "flatten_indices"}
_CHANGES_A_LIST = {"pop", "remove", "clear", "update"}
_FEWER_ROWS = {"filter", "select", "shard", "take", "skip"}


def function(machine: Machine, call: Call) -> Value | None:
    first = call.value("path", 0)
    match call.name:
        case "datasets.load_dataset":
            return _load(machine, call)
        case "datasets.load_from_disk" | "datasets.Dataset.load_from_disk" | "datasets.DatasetDict.load_from_disk":
            return Splits({}, loaded_from=call.value("dataset_path", 0).as_(str))
        case "datasets.Dataset.from_dict" | "pandas.DataFrame" if isinstance(first, Map) and len(call.values) == 1:
            columns = {name: _column(name, value, call) for name, value in first.values.items()}
            columns |= _text_columns(machine, call, {k: v.items for k, v in first.values.items() if isinstance(v, Seq)})
            is_empty = all(value.truth is False for value in first.values.values()) and first.complete
            return Dataset(call, columns, first.complete, frame=call.name == "pandas.DataFrame", may_be_empty=is_empty)
        case "datasets.Dataset.from_list" if isinstance(first, Seq) and first.complete and len(call.values) == 1:
            return _from_records(first.items, call)
        case "datasets.Dataset.from_list" | "pandas.DataFrame" if _has_read_rows(first) and len(call.values) == 1:
            return _from_read_rows(machine, first, call)
        case "datasets.Dataset.from_csv" | "datasets.Dataset.from_json" if len(call.args) == 1:
            return _read(machine, call, call.last.removeprefix("from_"), first)
        case "datasets.Dataset.from_pandas" if isinstance(first, Dataset) and "features" not in call.kwargs:
            return replace(first, columns=dict(first.columns), frame=False)
        case "datasets.Dataset.from_dict" | "datasets.Dataset.from_list" | "datasets.Dataset.from_pandas":
            return Dataset(call)
        case "sklearn.model_selection.train_test_split" if call.complete:
            return Seq([_part(entry.value) for entry in call.args for _ in range(2)])
        case "torch.utils.data.random_split" if isinstance(lengths := call.value("lengths", 1), Seq):
            return Seq([call.value("dataset", 0)] * len(lengths.items), lengths.complete)
        case "torch.utils.data.TensorDataset" if len(call.args) > 1 and isinstance(call.args[-1].value, Field):
            return Dataset(call, {"labels": call.args[-1].value})  # by custom, they come last
        case "datasets.DatasetDict":
            return Splits(first.values if isinstance(first, Map) else {k: e.value for k, e in call.kwargs.items()})
        case "pandas.read_parquet" | "pandas.read_excel" if "sheet_name" not in call.kwargs:
            return Dataset(call, frame=True)
        case "pandas.read_csv" | "pandas.read_json":
            return replace(_read(machine, call, call.last.removeprefix("read_"), first), frame=True)
    return None


def _part(whole: Value) -> Value:
    """One side of a split. Between them, the two sides hold every row."""
    if isinstance(whole, Dataset):
        return whole.with_columns(dict(whole.columns))
    whole.escape()
    return whole if isinstance(whole, Field) else UNKNOWN


def _load(machine: Machine, call: Call) -> Value:
    kind, files, split = call.value("path", 0).as_(str), call.value("data_files"), call.value("split")
    by_split = files.values if isinstance(files, Map) else {"train": files}
    if kind not in ("csv", "json", "text"):
        splits = Splits({}, Dataset(call, loaded_from=kind), loaded_from=kind)
    else:
        splits = Splits({name: _read(machine, call, kind, file) for name, file in by_split.items()})
    if split.is_none:
        return splits
    name = split.as_(str)
    chosen = splits.item(Const(name.partition("[")[0])) if name else UNKNOWN
    return chosen.thinned() if isinstance(chosen, Dataset) and "[" in (name or "") else chosen


def _read(machine: Machine, call: Call, kind: str, file: Value) -> Dataset:
    encoding, chosen = call.value("encoding", default="utf-8").as_(str) or "", call.value("usecols")
    if not call.complete or set(call.kwargs) - _PLAIN_OPTIONS or encoding.lower() not in _ENCODINGS:
        return Dataset(call)
    if kind == "text":
        return Dataset(call, {"text": Field("text", call, kind=str)}, complete=True)
    name = (file.items[0] if isinstance(file, Seq) and len(file.items) == 1 else file).as_(str)
    delimiter = call.value("sep" if "sep" in call.kwargs else "delimiter", default=",").as_(str)
    table = read_table(machine.folder_with(name) / name, kind, delimiter) if name and delimiter else None
    if not table or not name or not (wanted := list(table) if chosen.is_none else _names(chosen)):
        return Dataset(call)
    columns: dict[str, Value] = {key: Field(key, call, rows, name) for key, rows in table.items() if key in wanted}
    return Dataset(call, columns, complete=True)


def _has_read_rows(rows: Value) -> bool:
    return isinstance(rows, Seq) and any(
        isinstance(cell, TextCell) for row in rows.items if isinstance(row, Map) for cell in row.values.values()
    )


def _from_read_rows(machine: Machine, rows: Value, call: Call) -> Dataset:
    assert isinstance(rows, Seq)
    records = [row.values if isinstance(row, Map) else {} for row in rows.items]
    cells = {name: [record.get(name, UNKNOWN) for record in records] for name in records[0]}
    columns = {name: Field(name, call) for name in cells} | _text_columns(machine, call, cells)
    return Dataset(call, dict(columns), frame=call.name == "pandas.DataFrame")


def _text_columns(machine: Machine, call: Call, cells: dict[str, list[Value]]) -> dict[str, Field]:
    """Those whose values the script read as text. Which rows it kept is not known."""
    texts = [name for name, values in cells.items() if values and all(isinstance(each, TextCell) for each in values)]
    # A row may have been changed under a name that was not followed, as in `rows[i]["label"] = ...`.
    changed = (each.owner for each in machine.facts.stores if each.name is None)
    updated = (each.receiver for each in machine.facts.calls if each.last in _CHANGES_A_LIST)
    return {} if not texts or UNKNOWN in (*changed, *updated) else {name: Field(name, call, kind=str) for name in texts}


def _column(name: str, value: Value, call: Call) -> Value:
    if not isinstance(value, Seq):
        return value
    rows = [_plain(item) for item in value.items]
    return Field(name, call, rows if value.complete and UNKNOWN not in rows else None)


def _plain(value: Value) -> object:
    if isinstance(value, Seq) and value.complete:
        return [item.value if isinstance(item, Const) else UNKNOWN for item in value.items]
    return value.value if isinstance(value, Const) else {} if isinstance(value, Map) else UNKNOWN


def _from_records(records: list[Value], call: Call) -> Dataset:
    rows = [record.values for record in records if isinstance(record, Map) and record.complete]
    if not rows or len(rows) < len(records):
        return Dataset(call, may_be_empty=not records)
    columns = {name: _column(name, Seq([row.get(name, NONE) for row in rows]), call) for name in rows[0]}
    return Dataset(call, columns, complete=True)


def method(machine: Machine, call: Call) -> Value | None:
    receiver = call.receiver
    if isinstance(receiver, Dataset) and receiver.frame:
        return _frame_method(receiver, call)
    if isinstance(receiver, Field) and ("inplace" in call.kwargs or call.name in _CHANGES_A_LIST):
        receiver.forget()
    if not isinstance(receiver, Dataset | Splits):
        return None
    if call.name == "save_to_disk":
        receiver.saved_to = (call.entry("dataset_path", 0) or Entry("", call.value("dataset_dict_path"))).value.as_(str)
        return NONE
    if isinstance(receiver, Dataset):
        return _dataset_method(machine, receiver, call)
    if call.name in ("items", "values", "pop", "update"):
        receiver.escape()
    return _each(receiver, lambda dataset: _dataset_method(machine, dataset, call))


def _each(splits: Splits, operation: Callable[[Dataset], Value]) -> Splits:
    def apply(value: Value) -> Value:
        return operation(value) if isinstance(value, Dataset) else UNKNOWN

    return Splits({name: apply(value) for name, value in splits.named.items()}, apply(splits.others))


def _frame_method(frame: Dataset, call: Call) -> Value:
    if "inplace" in call.kwargs or call.name in ("insert", "pop", "update"):
        frame.forget()
    if call.name == "reset_index" and call.value("drop").truth:
        return frame.with_columns(dict(frame.columns))
    if call.name in ("dropna", "sample", "drop_duplicates", "copy", "head", "tail") and "axis" not in call.kwargs:
        return frame.thinned()
    if call.name == "rename" and not call.args and call.kwargs.keys() == {"columns"}:
        return _renamed(frame, call.value("columns"))
    if call.name == "drop" and not call.args and call.kwargs.keys() == {"columns"}:
        return _without(frame, call.value("columns"))
    if call.name == "drop" and len(call.values) == 2 and call.value("axis").as_(int) == 1:
        return _without(frame, call.value("labels", 0))
    return UNKNOWN


def _dataset_method(machine: Machine, dataset: Dataset, call: Call) -> Value:
    columns = dataset.columns
    if call.name == "map":
        return _map(machine, dataset, call)
    if call.name in _SAME_ROWS or (call.name == "with_format" and "columns" not in call.kwargs):
        return dataset.with_columns(dict(columns))
    if call.name in _FEWER_ROWS:
        may_be_empty = dataset.may_be_empty or _may_leave_nothing(machine, dataset, call)
        return replace(dataset.thinned(), may_be_empty=may_be_empty)
    if call.name == "train_test_split":
        return Splits({name: dataset.with_columns(dict(columns)) for name in ("train", "test")})
    if call.name == "remove_columns":
        return _without(dataset, call.value("column_names", 0))
    if call.name == "select_columns" and (names := _names(call.value("column_names", 0))):
        return dataset.with_columns({name: dataset.item(Const(name)) for name in names}, complete=True)
    if call.name == "rename_column":
        old, new = call.value("original_column_name", 0), call.value("new_column_name", 1).as_(str)
        moved = dataset.item(old)
        return _with(_without(dataset, old), new, moved)
    if call.name == "rename_columns":
        return _renamed(dataset, call.value("column_mapping", 0))
    if call.name == "class_encode_column":
        return _with(dataset, call.value("column", 0).as_(str), _encoded(dataset.item(call.value("column", 0))))
    if call.name in ("add_column", "cast_column"):
        return _with(dataset, call.value("column" if call.name != "add_column" else "name", 0).as_(str), UNKNOWN)
    if call.name == "set_transform" or (call.name == "set_format" and call.entry("columns", 1)):
        shown = _names(call.value("columns", 1)) if call.name == "set_format" else None
        dataset.transformed = shown is None
        dataset.columns = {name: columns.get(name, UNKNOWN) for name in shown or ()}
        dataset.complete = shown is not None
    return UNKNOWN


def _may_leave_nothing(machine: Machine, dataset: Dataset, call: Call) -> bool:
    if call.name in ("select", "take"):
        written = [entry.site.node for entry in call.args[:1] if entry.site]
        ranges = [each for each in machine.facts.calls_to("builtins.range") if each.site.node in written]
        sizes = ranges[-1].values[-1:] if ranges else call.values[:1]
        return any(size.truth is False for size in sizes)
    # A filter may well drop all of the few rows that a script spells out.
    return any(isinstance(each, Field) and each.rows is not None and not each.file for each in dataset.columns.values())


def _encoded(column: Value) -> Value:
    if not isinstance(column, Field) or not column.present or column.null_rows:
        return UNKNOWN
    numbers = {name: number for number, name in enumerate(sorted(set(map(str, column.present))))}
    return replace(column, rows=[numbers[str(row)] for row in column.present], kind=int)


def _names(value: Value) -> list[str] | None:
    name = value.as_(str)
    return [name] if name else value.strings() if isinstance(value, Seq) else None


def _with(dataset: Dataset, name: str | None, value: Value) -> Value:
    return dataset.with_columns({**dataset.columns, name: value}) if name else UNKNOWN


def _renamed(dataset: Dataset, mapping: Value) -> Value:
    if not (isinstance(mapping, Map) and mapping.complete):
        return UNKNOWN
    names = {old: new for old, value in mapping.values.items() if (new := value.as_(str))}
    if len(names) < len(mapping.entries):
        return UNKNOWN
    if dataset.frame and not dataset.complete:  # pandas skips a name that is not there
        return UNKNOWN
    for old in names:
        dataset.item(Const(old))
    return dataset.with_columns({names.get(name, name): column for name, column in dataset.columns.items()})


def _without(dataset: Dataset, removed: Value) -> Dataset:
    if isinstance(removed, ColumnNames):
        # An earlier stage's names cover all that is unknown here, but not what was added since.
        same_source = removed.dataset.call is dataset.call
        kept = {name: c for name, c in dataset.columns.items() if name not in removed.dataset.columns}
        kept = {name: c for name, c in kept.items() if not (isinstance(c, Field) and c.name == name)}
        return dataset.with_columns(kept, dataset.complete or (same_source and not removed.dataset.complete))
    names = [] if removed.is_none else _names(removed)
    if names is None:
        return dataset.with_columns({}, complete=False)
    return dataset.with_columns({name: column for name, column in dataset.columns.items() if name not in names})


def _map(machine: Machine, dataset: Dataset, call: Call) -> Value:
    batched, extra = call.value("batched").truth, call.value("fn_kwargs")
    if not call.complete or {"input_columns", "features"} & set(call.kwargs):
        return UNKNOWN
    row = Row({name: Entry(name, column) for name, column in dataset.columns.items()}, dataset.complete, dataset)
    given = Call("", call.site, [Entry("", row)], dict(extra.entries) if isinstance(extra, Map) else {})
    given.complete = (extra.is_none or (isinstance(extra, Map) and extra.complete)) and len(call.args) < 2
    given.complete &= not {"with_indices", "with_rank"} & set(call.kwargs)
    outer, machine.mapping = machine.mapping, None if batched is None else "batch" if batched else "row"
    result = machine.call(call.value("function", 0), given)
    machine.mapping = outer
    if not isinstance(result, Map):
        return dataset.with_columns({}, complete=False)
    # Columns that the function set on its argument count, whatever it returns.
    changed = {name: value for name, value in row.values.items() if value is not dataset.columns.get(name)}
    kept = _without(dataset, call.value("remove_columns"))
    added = changed if result is row else changed | result.values
    kept.entries = dataset.entries | {name: (row.entries | result.entries)[name] for name in added}
    if result is not row and not result.complete:
        return kept.with_columns(added, complete=False)
    lost = dataset.complete and not row.complete
    return kept.with_columns(added if lost else kept.columns | added, kept.complete and not lost)
