"""The ways in which ordinary scripts get their labels from a file."""

import json

import pytest
from support import fixed, passes, rules_in, trial, write

SCRIPT = """\
import csv, json
import pandas as pd
from datasets import Dataset, load_dataset
from tqdm import tqdm
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

NAME = "distilbert/distilbert-base-uncased"
tokenizer = AutoTokenizer.from_pretrained(NAME)
model = AutoModelForSequenceClassification.from_pretrained(NAME, num_labels=2)
ids = {{"bad": 0, "good": 1}}
{}
data = data.map(lambda batch: tokenizer(batch["text"], truncation=True), batched=True)
Trainer(model, TrainingArguments("out"), train_dataset=data, processing_class=tokenizer).train()
"""
LINES = 'rows = [json.loads(line) for line in open("rows.jsonl") if line.strip()]\n'
LIST = "\ndata = Dataset.from_list(rows)"
FRAMES = [
    'pd.read_csv("rows.csv", encoding="UTF-8")',
    'pd.read_csv("rows.csv", usecols=["text", "label"])',
    'pd.read_csv("rows.csv").drop(columns=["mood"])',
    'pd.read_csv("rows.csv").drop("mood", axis=1)',
    'pd.read_csv("rows.csv").rename(columns={"label": "old", "mood": "labels"}).drop(columns="old")',
]
BY_A_LIBRARY = [
    *(f"data = Dataset.from_pandas({frame})" for frame in FRAMES),
    'data = Dataset.from_csv("rows.csv")',
    'data = Dataset.from_json("rows.jsonl")',
    'data = load_dataset("csv", data_files="rows.csv", split="train").rename_columns({"label": "labels"})',
]
BY_THE_SCRIPT = [
    LINES + LIST,
    LINES + "data = Dataset.from_pandas(pd.DataFrame(rows))",
    LINES + 'data = Dataset.from_dict({"text": [r["text"] for r in rows], "label": [r["label"] for r in rows]})',
    'rows = []\nfor line in open("rows.jsonl").readlines():\n    rows.append(json.loads(line.strip()))' + LIST,
    'rows = list(csv.DictReader(open("rows.csv")))' + LIST,
]
NUMBERED = [
    LINES + 'for row in rows:\n    row["label"] = ids[row["label"]]' + LIST,
    LINES + 'for row in tqdm(rows):\n    row["label"] = ids[row["label"]]' + LIST,
    LINES + 'for row in tqdm(rows):\n    row.update(label=ids[row["label"]])' + LIST,
    LINES + 'for i in range(len(rows)):\n    rows[i]["label"] = ids[rows[i]["label"]]' + LIST,
    LINES + 'for i, row in enumerate(rows):\n    row["label"] = ids[row["label"]]' + LIST,
    LINES + 'for row in rows:\n    row["labels"] = ids[row.pop("label")]' + LIST,
    LINES + 'rows = [{**row, "label": ids[row["label"]]} for row in rows]' + LIST,
    LINES + 'data = Dataset.from_list(rows).class_encode_column("label")',
    LINES + 'data = Dataset.from_list(rows).map(lambda row: {"label": ids[row["label"]]})',
    LINES + 'rows = [{"text": row["text"], "label": row["number"]} for row in rows]' + LIST,
    'rows = [{"text": r["text"], "label": int(r["number"])} for r in csv.DictReader(open("rows.csv"))]' + LIST,
    'data = Dataset.from_pandas(pd.read_csv("rows.csv").rename(columns={"label": "name", "number": "label"}))',
    'data = Dataset.from_csv("rows.csv").rename_columns({"label": "name", "number": "label"})',
    'data = Dataset.from_pandas(pd.read_csv("rows.csv").drop(columns="label").rename(columns={"number": "label"}))',
]


@pytest.fixture(autouse=True)
def files():
    rows = [
        {"text": f"Stay {n}.", "label": ("bad", "good")[n % 2], "mood": ("bad", "good")[n % 2], "number": n % 2}
        for n in range(6)
    ]
    write("rows.jsonl", "".join(f"{json.dumps(row)}\n" for row in rows))
    write("rows.csv", "".join(",".join(map(str, row)) + "\n" for row in [rows[0], *(row.values() for row in rows)]))


@pytest.mark.parametrize("loading", BY_A_LIBRARY + BY_THE_SCRIPT)
def test_names_are_found(loading):
    assert rules_in(SCRIPT.format(loading)) == ["string-labels"]


@pytest.mark.parametrize("loading", NUMBERED)
def test_numbers_get_no_finding(loading):
    assert rules_in(SCRIPT.format(loading)) == []


@pytest.mark.slow
@pytest.mark.stack
@pytest.mark.parametrize("loading", BY_A_LIBRARY + BY_THE_SCRIPT + NUMBERED)
def test_the_real_libraries_agree(loading, runners):
    code = SCRIPT.format(loading)
    assert trial(runners["current"], code).passed == (loading in NUMBERED)
    if loading in BY_A_LIBRARY:
        passes(trial(runners["current"], fixed(code)))
