"""Attributes that the libraries dropped, read on the objects that a parser builds."""

import dataclasses
import textwrap
from pathlib import Path

import pytest
from support import fixed, lint, write

import ftfix

HEAD = """\
import os, sys
from dataclasses import dataclass
from typing import cast
import transformers
from transformers import HfArgumentParser, Trainer, TrainingArguments
from trl import ModelConfig, SFTConfig, TrlParser

@dataclass
class Data:
    warmup_ratio: float = 0.0

@dataclass
class Mine(TrainingArguments):
    no_cuda: bool = False

parser = HfArgumentParser((Data, {}))
"""
PARSE = "data, settings = parser.parse_args_into_dataclasses()\n"
READ = "if os.path.isdir(settings.output_dir) and not settings.overwrite_output_dir:\n    sys.exit('used')\n"
EITHER = """\
if sys.argv[-1].endswith(".json"):
    data, settings = parser.parse_json_file(json_file=sys.argv[1])
else:
    data, settings = parser.parse_args_into_dataclasses()
"""
WAYS = {
    "flags": PARSE,
    "either": EITHER,
    "yaml": "data, settings = parser.parse_yaml_file(sys.argv[1])\n",
    "dict": "settings = parser.parse_dict({'output_dir': 'o'})[-1]\n",
    "rest": "data, settings, rest = parser.parse_args_into_dataclasses(return_remaining_strings=True)\n",
    "star": "*others, settings = parser.parse_args_into_dataclasses()\n",
    "added": "parser.add_argument('--x')\ndata, settings, extra = parser.parse_args_into_dataclasses()\n",
    "cast": "data, settings = cast(tuple, parser.parse_args_into_dataclasses())\n",
    "helper": """\
def parse():
    if len(sys.argv) == 2:
        return parser.parse_json_file(sys.argv[1])
    *parsed, rest = parser.parse_args_into_dataclasses(return_remaining_strings=True)
    return tuple(parsed)
data, settings = parse()
""",
}


def reported(code, stack="current"):
    results = lint(write("train.py", code), stack)
    assert not results.problems
    return [(each._subject, each.severity) for each in results.findings if each.rule == "removed-attribute"]


@pytest.mark.parametrize("way", WAYS)
def test_each_way_to_parse(way):
    assert reported(HEAD.format("TrainingArguments") + WAYS[way] + READ) == [("overwrite_output_dir", "warning")]


@pytest.mark.parametrize("way", ["flags", "either"])
def test_the_scripts_own_fields_are_not_reported(way):
    reads = "print(data.warmup_ratio, settings.no_cuda, settings.output_dir, settings.evaluation_strategy)\n"
    assert [name for name, _ in reported(HEAD.format("Mine") + WAYS[way] + reads)] == ["evaluation_strategy"]


def test_the_old_release_has_them():
    assert reported(HEAD.format("TrainingArguments") + EITHER + READ, "2025") == []


def test_trls_parser_and_classes():
    parses = "model, settings = TrlParser([ModelConfig, SFTConfig]).parse_args_and_config()\n"
    code = HEAD.format("Mine") + parses + "print(model.torch_dtype, settings.max_seq_length, model.trust_remote_code)\n"
    assert fixed(code).endswith("print(model.dtype, settings.max_length, False)\n")


def subclass(body):
    return f"@dataclass\nclass Own(Mine):\n{textwrap.indent(body, '    ')}\nparser = HfArgumentParser((Data, Own))\n"


def test_a_read_in_the_subclass_itself():
    own = subclass("def __post_init__(self):\n    super().__post_init__()\n    print(self.past_index)")
    assert [name for name, _ in reported(HEAD.format("Mine") + own + EITHER)] == ["past_index"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (subclass("overwrite_output_dir = True"), ""),
        (subclass("@property\ndef overwrite_output_dir(self):\n    return True"), ""),
        (subclass("def __post_init__(self):\n    self.overwrite_output_dir = True"), ""),
        (subclass("def __getattr__(self, name):\n    return None"), ""),
        ("from mixins import Old\nclass Own(Old, Mine): pass\nparser = HfArgumentParser((Data, Own))\n", ""),
        ("transformers.TrainingArguments.overwrite_output_dir = True\n", ""),
        ("", "settings.overwrite_output_dir = True\n"),
        ("", "for key, value in vars(data).items():\n    setattr(settings, key, value)\n"),
        ("", "settings.__dict__.update(vars(data))\n"),
        ("", "for each in filter(None, [data, settings]):\n    each.overwrite_output_dir = True\n"),
    ],
)
def test_the_script_provides_the_attribute(before, after):
    assert reported(HEAD.format("Mine") + before + EITHER + after + READ) == []


@pytest.mark.parametrize("kind", ["TrainingArguments", "Mine"])
def test_a_read_that_the_script_guards(kind):
    assert reported(HEAD.format(kind) + EITHER + "x = hasattr(settings, 'past_index') and settings.past_index\n") == []


def test_a_setting_under_its_old_name_has_no_effect_unless_the_script_reads_it():
    code = HEAD.format("TrainingArguments") + PARSE + "settings.evaluation_strategy = 'epoch'\n"
    assert fixed(code).endswith("settings.eval_strategy = 'epoch'\n")
    assert (
        reported(code + "class Own(Trainer):\n    def log(self):\n        print(self.args.evaluation_strategy)") == []
    )


def test_only_code_that_got_the_object_before_the_read_may_have_set_it():
    start, read, give = (
        HEAD.format("TrainingArguments") + PARSE,
        "print(settings.no_cuda)\n",
        "globals()['f'](settings)\n",
    )

    def may_be_set(code):
        [finding] = lint(write("train.py", code)).findings
        return "the code that was given this object" in " ".join(finding.evidence)

    assert not may_be_set(start + read + "Trainer(args=settings, callbacks=[print])\n")
    assert may_be_set(start + give + read)


def test_several_reads_get_one_field():
    assert fixed(HEAD.format("TrainingArguments") + EITHER + READ * 4).count("overwrite_output_dir: bool") == 1


@pytest.mark.slow
@pytest.mark.parametrize("path", ["transformers.Seq2SeqTrainingArguments", "trl.SFTConfig", "trl.ModelConfig"])
def test_what_is_reported_is_what_the_real_object_lacks(path):
    from ftfix.versions.history import shipped

    package, owner = path.split(".")
    library = pytest.importorskip(package)
    kind = getattr(library, owner)
    real = kind(use_cpu=True) if "use_cpu" in {each.name for each in dataclasses.fields(kind)} else kind()
    homes = [(each.__module__.partition(".")[0], each.__name__) for each in kind.__mro__[:-1]]
    names = {name for home, base in homes for name in shipped(home).group(f"takes {base}") if name.isidentifier()}
    code = f"import transformers, {package}\n(parsed,) = transformers.HfArgumentParser({path}).parse_dict({{}})\n"
    found = {name for name, _ in reported(code + "".join(f"parsed.{name}\n" for name in names))}
    assert found == {name for name in names if not hasattr(real, name)} != set()


@pytest.mark.slow
def test_a_first_run_passes_with_the_warning_and_the_patch_keeps_the_flag():
    trains = """
        from datasets import Dataset
        from transformers import AutoModelForCausalLM
        rows = Dataset.from_dict({"input_ids": [[5, 6, 7]], "labels": [[5, 6, 7]]})
        Trainer(AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2"), settings, train_dataset=rows).train()
    """
    code = HEAD.format("TrainingArguments") + EITHER + READ + textwrap.dedent(trains)
    first = ftfix.dry_run(write("train.py", code), args=["--output_dir", "out"])
    (finding,) = first.findings
    assert (first.outcome, finding.rule, finding.severity) == ("passed", "removed-attribute", "warning")
    assert "may still crash" in finding.trial.reason

    write("out/config.json", "{}"), fixed(code)
    assert "exited (used)" in ftfix.dry_run(Path("train.py"), args=["--output_dir", "out"]).summary
    again = ftfix.dry_run(Path("train.py"), args=["--output_dir", "out", "--overwrite_output_dir"])
    assert (again.outcome, again.findings) == ("passed", [])
