"""Some classes accept a name that the others refuse."""

import pytest
from support import lint, write

LOADS = "from transformers import {0}\n{0}.from_pretrained({1!r}, resume_download=True)\n"


@pytest.mark.parametrize(
    ("loader", "name", "severity"),
    [
        ("AutoModelForSequenceClassification", "facebook/bart-large-cnn", "warning"),
        ("AutoModelForSeq2SeqLM", "facebook/bart-large-cnn", "error"),
        ("AutoModelForSequenceClassification", "google-bert/bert-base-uncased", "error"),
    ],
)
def test_a_model_that_takes_any_keyword(loader, name, severity):
    assert [each.severity for each in lint(write("train.py", LOADS.format(loader, name))).findings] == [severity]


@pytest.mark.parametrize(("key", "severity"), [("resume_download", "warning"), ("use_cache", "error")])
def test_a_saved_config_that_has_the_keyword(key, severity):
    write("base/config.json", f'{{"model_type": "gpt2", "{key}": false}}')
    findings = lint(write("train.py", LOADS.format("AutoModelForCausalLM", "base"))).findings
    assert [each.severity for each in findings] == [severity]


@pytest.mark.parametrize(("name", "severities"), [("facebook/nllb-200-distilled-600M", []), ("t5-small", ["error"])])
def test_a_tokenizer_that_keeps_an_old_method(name, severities):
    code = (
        f"from transformers import AutoTokenizer\nAutoTokenizer.from_pretrained({name!r}).prepare_seq2seq_batch([])\n"
    )
    assert [each.severity for each in lint(write("train.py", code)).findings] == severities
