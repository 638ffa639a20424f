"""A stale flag or key is found and fixed where it is written. Nothing here imports torch."""

import subprocess
from pathlib import Path

import pytest
from support import environment_of, write

from ftfix.options import Options
from ftfix.project import Project

PARSES_FLAGS = """
    from dataclasses import dataclass
    from transformers import HfArgumentParser, TrainingArguments

    @dataclass
    class Data:
        max_seq_length: int = 8

    data, settings = HfArgumentParser((Data, TrainingArguments)).parse_args_into_dataclasses()
"""
READS_RECIPE = "from trl import SFTConfig, TrlParser\nTrlParser(SFTConfig).parse_args_and_config({})\n"
RECIPE = "# Short rows\noutput_dir: out\nmax_seq_length: 128  # tokens\nwarmup_ratio: 0.1\n"
NEW_RECIPE = "# Short rows\noutput_dir: out\nmax_length: 128  # tokens\nwarmup_steps: 0.1\n"


def lint(*names, stack="current", **options):
    results = Project(Path()).lint(list(map(Path, names)), Options(environment_of(stack), **options))
    assert not results.problems
    return results


def summary(results):
    return [(each._subject, each.severity, each.fix and each.fix.safety) for each in results.findings]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("$P --evaluation_strategy=no --max_seq_length 9 # why", "$P --eval_strategy=no --max_seq_length 9 # why"),
        ("$P \\\n  --overwrite_output_dir \\\n  --seed 1\n", "$P \\\n  --seed 1\n"),
        ('$P \\\n  --seed 1 \\\n  --overwrite_output_dir "$O"\necho\n', "$P \\\n  --seed 1\necho\n"),
        ("$P --overwrite_output_dir --seed 1 | tee log", "$P --seed 1 | tee log"),
        ('A="--seed 1 --overwrite_output_dir True"\n$P $A', 'A="--seed 1"\n$P $A'),
        ('A=(\n  --seed 1  # a\n  "--overwrite_output_dir"\n)\n$P "${A[@]}"', 'A=(\n  --seed 1  # a\n)\n$P "${A[@]}"'),
        ("$P --group_by_length True --seed 1", "$P --train_sampling_strategy group_by_length --seed 1"),
        ("$P --group_by_length False --seed 1", "$P --seed 1"),
        ("$P --warmup_ratio ${W:-0.1}", "$P --warmup_steps ${W:-0.1}"),
        ("$P --warmup_ratio 0.1 --warmup_steps 5", "$P --warmup_steps 5"),
        ("$P --warmup_steps 0 --warmup_ratio 0.1", "$P --warmup_steps 0.1"),
        ("$P --warmup_ratio 0.1\n$P --no_cuda\n", "$P --warmup_steps 0.1\n$P --use_cpu\n"),
        ("trl sft --max_seq_length 9 --packing", "trl sft --max_length 9 --packing_strategy wrapped --packing"),
        ("$P --warmup_ratio 1.0", None),
        ("$P --logging_dir logs", None),
        ("A=--no_cuda\n$P $A\npython other.py $A", None),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_flags_in_a_shell_file(before, after, newline):
    def whole(text):
        return f"O=true\nP='torchrun train.py'\n{text}".replace("\n", newline).encode()

    write("train.py", PARSES_FLAGS)
    Path("job.sh").write_bytes(whole(before))
    assert {each.location.path for each in lint("job.sh").findings} == {"job.sh"}
    lint("job.sh", apply=True)
    assert Path("job.sh").read_bytes() == whole(after or before)


@pytest.mark.parametrize(
    ("script", "flags", "stack"),
    [
        (PARSES_FLAGS, "--max_seq_length 9 --learning_r 1 --no_remove_unused_columns --eval-steps 3", "current"),
        (PARSES_FLAGS, "--evaluation_strategy no", "2023"),
        (PARSES_FLAGS.replace("max_seq_length", "warmup_ratio"), "--warmup_ratio 0.1", "current"),
        (PARSES_FLAGS.replace("(Data,", "(elsewhere(),"), "--warmup_ratio 0.1", "current"),
        (PARSES_FLAGS.replace("classes()", "classes(return_remaining_strings=True)"), "--warmup_ratio 0.1", "current"),
        ("import argparse\nargparse.ArgumentParser().parse_args()\n", "--warmup_ratio 0.1", "current"),
    ],
)
def test_flags_that_may_work_are_left(script, flags, stack):
    write("train.py", script), write("job.sh", f"python train.py {flags}\n")
    assert lint(".", stack=stack).findings == []


LENIENT = PARSES_FLAGS.replace("settings =", "settings, rest =").replace("es()", "es(return_remaining_strings=True)")


@pytest.mark.parametrize(("later", "is_dropped"), [("", True), ("other(rest)", False), ("other(sys.argv)", False)])
def test_a_flag_that_the_script_drops_is_a_warning(later, is_dropped):
    write("train.py", f"{LENIENT}    {later}\n"), write("job.sh", "python train.py --evaluation_strategy steps\n")
    assert summary(lint("job.sh")) == [("evaluation_strategy", "warning", "unsafe")] * is_dropped


def test_a_field_is_renamed_together_with_its_flag():
    own = LENIENT.replace("class Data:", "class Data(TrainingArguments):").replace("max_seq_length", "warmup_ratio")
    write("train.py", own.replace("(Data, TrainingArguments)", "(Data,)").replace("data, settings", "data"))
    write("job.sh", "python train.py --warmup_ratio 0.05\n")
    lint(".", apply=True, unsafe=True)
    assert "warmup_steps:" in Path("train.py").read_text()
    assert Path("job.sh").read_text() == "python train.py --warmup_steps 0.05\n"


@pytest.mark.parametrize("names", [("train.py", "config.yaml"), (".",), ("job.sh",), ("trl.sh",)])
def test_a_recipe_is_fixed_and_the_fix_is_undone(names):
    write("train.py", READS_RECIPE.format("")), write("config.yaml", RECIPE)
    if names[0].endswith(".sh"):
        write("job.sh", "python train.py --config config.yaml\n"), write("trl.sh", "trl sft --config config.yaml\n")
    assert summary(lint(*names)) == [("max_seq_length", "error", "safe"), ("warmup_ratio", "error", "safe")]
    subprocess.run(["patch", "-p0", "-o", "patched"], input=lint(*names, diff=True).patch.data, check=True)
    lint(*names, apply=True)
    assert Path("config.yaml").read_text() == Path("patched").read_text() == NEW_RECIPE
    Project(Path()).undo()
    assert Path("config.yaml").read_text() == RECIPE


def test_a_recipe_by_itself_is_safe_to_fix_only_if_it_must_be_trls():
    write("config.yaml", RECIPE), write("sure.yaml", RECIPE + "dataset_text_field: text\n")
    assert summary(lint("config.yaml")) == [
        ("max_seq_length", "warning", "unsafe"),
        ("warmup_ratio", "warning", "unsafe"),
    ]
    assert {(each.location.path, each.fix.safety) for each in lint(".").findings} == {("sure.yaml", "safe")}


def test_a_key_that_the_parser_ignores_is_not_safe_to_fix():
    write("train.py", READS_RECIPE.format("fail_with_unknown_args=False")), write("config.yaml", RECIPE)
    assert summary(lint("train.py", "config.yaml"))[0] == ("max_seq_length", "warning", "unsafe")


def test_a_field_that_the_script_reads_is_declared_in_its_own_class_under_any_name():
    own = "from dataclasses import dataclass\nfrom transformers import TrainingArguments\n"
    write("own.py", f"{own}@dataclass\nclass Mine(TrainingArguments):\n    depth: int = 2\n")
    code = """
        from transformers import HfArgumentParser
        from own import Mine as Settings
        parser = HfArgumentParser(Settings)
        parser = HfArgumentParser(Settings)
        (settings,) = parser.parse_args_into_dataclasses()
        print(settings.overwrite_output_dir)
    """
    write("train.py", code), write("job.sh", "python train.py --overwrite_output_dir\n")
    lint("job.sh", apply=True, unsafe=True)
    assert "depth: int = 2\n    overwrite_output_dir: bool = False" in Path("own.py").read_text()


def test_a_json_file_that_is_the_only_argument():
    reads = "import os, sys\nHfArgumentParser((Data, TrainingArguments)).parse_json_file(os.path.abspath(sys.argv[1]))"
    write("train.py", PARSES_FLAGS.rpartition("data, ")[0].replace("\n    ", "\n").rstrip(" ") + reads)
    write("run.json", '{"max_seq_length": 9, "evaluation_strategy": "no", "overwrite_output_dir": true}')
    lint("train.py", "run.json", apply=True)
    assert Path("run.json").read_text() == '{"max_seq_length": 9, "eval_strategy": "no"}'


def test_yaml_that_a_script_loads_from_a_path_that_it_is_given():
    loads = "settings = yaml.safe_load(open(sys.argv[1]))\nTrainingArguments(**settings['training'])\n"
    write("train.py", f"import sys, yaml\nfrom transformers import TrainingArguments\n{loads}")
    write("run.yaml", "training:\n  no_cuda: true\n")
    assert not lint("train.py", "run.yaml", apply=True).skipped
    assert Path("run.yaml").read_text() == "training:\n  use_cpu: true\n"


@pytest.mark.parametrize(
    "use",
    [
        "TrainingArguments(**cfg.training)",
        "TrainingArguments(**OmegaConf.to_container(cfg, resolve=True)['training'])",
        "hydra.utils.instantiate(cfg.training, _convert_='all')",
    ],
)
def test_a_hydra_config_and_its_overrides(use):
    code = f"""
        import hydra
        from omegaconf import OmegaConf
        from transformers import TrainingArguments

        @hydra.main(config_path="conf", config_name="config", version_base=None)
        def main(cfg):
            print(OmegaConf.to_yaml(cfg))
            {use}

        main()
    """
    target = "_target_: transformers.TrainingArguments\n" if "instantiate" in use else ""
    write("train.py", code)
    write("conf/config.yaml", "defaults:\n  - training: short\n  - _self_\ntraining:\n  warmup_ratio: 0.2\n")
    write("conf/training/short.yaml", f"{target}warmup_ratio: 0.1  # share\nevaluation_strategy: epoch\n")
    write("job.sh", "python train.py training.evaluation_strategy=steps +training.no_cuda=true\n")
    lint(".", apply=True)
    assert Path("conf/config.yaml").read_text().endswith("  warmup_steps: 0.2\n")
    assert Path("conf/training/short.yaml").read_text() == f"{target}warmup_steps: 0.1  # share\neval_strategy: epoch\n"
    assert Path("job.sh").read_text() == "python train.py training.eval_strategy=steps +training.use_cpu=true\n"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("stage: sft\nfinetuning_type: lora\noutput_dir: out\nwarmup_ratio: 0.1\n", "llama-factory"),
        ("base_model: a/b\nsequence_len: 9\nwarmup_ratio: 0.1\n", "axolotl"),
        ("output_dir: out\nwarmup_ratio: 0.1\n", "other-yaml"),
        ("a: [\n", "other-yaml"),
    ],
)
def test_other_configs_are_named_as_not_checked(text, reason):
    results = lint(write("config.yaml", text))
    assert (results.findings, [each.reason for each in results.skipped]) == ([], [reason])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"dataset_text_field: text\n\tpacking: true\n", "not valid YAML at line 2"),
        ("dataset_text_field: text\n".encode("utf-16"), "saved as UTF-16"),
    ],
)
def test_a_named_recipe_that_cannot_be_read_gets_its_cause(caplog, data, cause):
    Path("recipe.yaml").write_bytes(data)
    assert not lint("recipe.yaml").problems
    assert f"recipe.yaml: {cause}" in caplog.text


def test_a_recipe_is_fixed_whatever_the_case_of_its_suffix():
    recipe = write("RECIPE.YAML", "# A recipe\ndataset_text_field: text\nmax_seq_length: 512\nreport_to:\n  - none\n")
    (finding,) = lint(recipe).findings
    assert "+max_length: 512" in finding.fix.diff


@pytest.mark.parametrize(
    "code",
    [
        'parser.add_argument("--optim", default="adamw_hf")\nTrainingArguments(optim=parser.parse_args().optim)',
        '@dataclass\nclass My(TrainingArguments):\n    optim: str = field(default="adamw_hf")\nHfArgumentParser(My)',
    ],
)
def test_a_stale_default_is_fixed_where_it_is_declared(code):
    start = "import argparse\nfrom dataclasses import dataclass, field\nparser = argparse.ArgumentParser()\n"
    text = f"{start}from transformers import HfArgumentParser, TrainingArguments\n{code}\n"
    write("train.py", text), write("job.sh", "python train.py\n")
    lint("job.sh", apply=True, unsafe=True)
    assert Path("train.py").read_text() == text.replace("adamw_hf", "adamw_torch")


def test_a_stale_value_of_a_flag():
    write("train.py", PARSES_FLAGS), write("job.sh", "python train.py --optim 'adamw_hf' --seed 1\n")
    lint("job.sh", apply=True, unsafe=True)
    assert Path("job.sh").read_text() == "python train.py --optim adamw_torch --seed 1\n"


@pytest.mark.parametrize(("stack", "after"), [("current", "-1"), ("2023", "0")])
def test_zero_steps_no_longer_mean_no_limit(stack, after):
    trains = "from transformers import Trainer\n    Trainer(load(), settings, train_dataset=rows()).train()\n"
    write("train.py", f"{LENIENT}    {trains}"), write("job.sh", "python train.py --max_steps 0\n")
    lint(".", stack=stack, apply=True, unsafe=True)
    assert Path("job.sh").read_text() == f"python train.py --max_steps {after}\n"


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("job.sh", "--rpo_alpha 0.5 --seed 1", "--loss_type sigmoid sft --loss_weights 1.0 0.5 --seed 1"),
        ("job.sh", "--loss_type ipo --rpo_alpha 1", "--loss_type ipo sft --loss_weights 1.0 1"),
        ("job.sh", "--sharded_ddp zero_dp_2 --seed 1", "--seed 1"),
        ("run.yaml", "rpo_alpha: 0.5\n", 'loss_type: ["sigmoid", "sft"]\nloss_weights: [1.0, 0.5]\n'),
    ],
)
def test_an_option_whose_successor_may_differ_waits_for_unsafe(name, before, after):
    write("train.py", READS_RECIPE.format("").replace("SFT", "DPO"))
    start, files = ("python train.py ", [name]) if name == "job.sh" else ("", ["train.py", name])
    write(name, start + before)
    assert not lint(*files, apply=True).applied
    lint(*files, apply=True, unsafe=True)
    assert Path(name).read_text() == start + after


MAKES_PARSER = """
import argparse, dataclasses, json, os, sys
from transformers import HfArgumentParser, TrainingArguments
parser = HfArgumentParser(TrainingArguments)
"""
PARSE = "parser.parse_args_into_dataclasses"
OWN_FIELD = (
    "@dataclasses.dataclass\nclass Own:\n    {}\n"
    "HfArgumentParser((TrainingArguments, Own)).parse_args_into_dataclasses()"
)


@pytest.mark.parametrize(
    ("code", "is_error"),
    [
        (f"{PARSE}()", True),
        (f"parser.add_argument('--fast', action='store_true')\n{PARSE}()", True),
        (f"if len(sys.argv) == 2 and sys.argv[1].endswith('.json'):\n    pass\nelse:\n    {PARSE}()", True),
        (OWN_FIELD.format("rest: str = dataclasses.field(default='', metadata={'help': 'The rest'})"), True),
        (OWN_FIELD.format("rest: str = dataclasses.field(default='', metadata={'nargs': '...'})"), False),
        (OWN_FIELD.format("cuda_graphs: bool = True"), False),
        (f"parser.add_argument_group('old').add_argument('--no_cuda', action='store_true')\n{PARSE}()", False),
        (f"parser.add_argument('--cuda', action=argparse.BooleanOptionalAction)\n{PARSE}()", False),
        (f"parser.add_argument('--rest', nargs='...')\n{PARSE}()", False),
        (f"{PARSE}(None, True)", False),
        (f"def read():\n    if len(sys.argv) == 2:\n        return\n    return {PARSE}()\nread()", True),
        (f"def read():\n    if not os.path.exists('replay'):\n        return\n    return {PARSE}()\nread()", False),
        (f"os.path.exists('replay') and {PARSE}()", False),
        (f"sys.argv.clear()\n{PARSE}()", False),
        (f"if os.path.exists('replay'):\n    {PARSE}()", False),
    ],
)
def test_a_flag_is_an_error_only_for_a_plain_parser(code, is_error):
    write("train.py", MAKES_PARSER + code + "\n")
    write("job.sh", "python train.py --output_dir out --no-cuda\n")
    found = summary(lint("job.sh"))
    assert [each[1:] for each in found if {"error", "safe"} & {*each}] == [("error", "safe")] * is_error


@pytest.mark.parametrize(("code", "severity"), [("", "error"), ("json.dump({}, open('run.json', 'w'))", "warning")])
def test_a_key_is_no_error_if_the_script_may_write_the_config(code, severity):
    write("train.py", f"{MAKES_PARSER}{code}\nparser.parse_json_file(sys.argv[1])\n")
    write("run.json", '{"no_cuda": true}')
    write("job.sh", "python train.py run.json\n")
    assert [each.severity for each in lint("job.sh").findings] == [severity]
