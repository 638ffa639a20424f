"""A finding from reading alone is an error, with a safe fix, only where its crash is proven."""

import pytest
from support import lint, write

from ftfix import explain
from ftfix.analysis.proof import Prover
from ftfix.findings import Trial

HEAD = """
import argparse, contextlib, importlib, os, pathlib, sys, threading, types
import fire, peft, pydantic, torch, transformers
from transformers import AutoTokenizer, Trainer, TrainingArguments
tok = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
"""
OLD = 'TrainingArguments("out", no_cuda=True)'
NEW = 'TrainingArguments("out", use_cpu=True)'
PADS = 'tok(["a b", "c"], padding=True)'
TRAINS = "Trainer().train()"
OPTIONS = "parser = argparse.ArgumentParser()\nparser.add_argument('--{0}')\noptions = parser.parse_args()\n"


def verdicts(code):
    findings = lint(write("train.py", f"{HEAD}{code}\n")).findings
    return [(finding.severity, finding.fix.safety) for finding in findings]


UNPROVEN = {
    "a test of an object": f"if 'no_cuda' in {NEW}.to_dict(): {OLD}",
    "a test of the files": f"if pathlib.Path(transformers.__file__).with_name('x.py').exists(): {OLD}",
    "a test of constants": f"TARGET = '5.1'\nif TARGET.startswith('4'): {OLD}",
    "an environment variable": f"if os.getenv('BEFORE'): {OLD}",
    "an option for a release": OPTIONS.format("legacy") + f"if options.legacy: {OLD}",
    "a test of the tokenizer": f"has = len(tok.all_special_tokens) > 1\nif has: {PADS}",
    "a loop's else": f"for _ in range(3): break\nelse: {OLD}",
    "a paused generator": f"def made():\n  yield {NEW}\n  yield {OLD}\nnext(made())",
    "an earlier exit": f"sys.exit(0)\n{OLD}",
    "an unused function": f"def unused(): {OLD}\n{NEW}",
    "a thread": f"def work(): {OLD}\nthreading.Thread(target=work).start()",
    "return in finally": f"def work():\n  try: {OLD}\n  finally: return\nwork()",
    "a handler that exits well": f"try: {OLD}\nexcept TypeError: sys.exit(0)",
    "a second try": f"try: {OLD}; Trainer().train()\nexcept Exception as e: print(e)\nTrainer().train()",
    "a stored manager": f"quiet = contextlib.suppress(TypeError)\nwith quiet: {OLD}",
    "a patch out of sight": f"def patch(c): c.__init__ = print\nlist(map(patch, [TrainingArguments]))\n{OLD}",
    "a patch by name": "importlib.import_module('transformers').AdamW = 1\nfrom transformers import AdamW",
    "a private table": "table = transformers._objects\ntable['AdamW'] = 1\nfrom transformers import AdamW",
    "a key removed": "d = {'a': {'no_cuda': True}}\nfor k in d: d[k].clear()\nTrainingArguments('out', **d['a'])",
    "an ignored setting": f"args = {NEW}\nargs.evaluation_strategy = 'no'",
    "an ignored keyword": "tok('a', max_length=8, pad_to_max_length=True)",
    "an unknown receiver": "next(iter([])).encode_plus('a')",
    "an item of the tokenizer": f"tok._special_tokens_map['pad_token'] = tok.eos_token\n{PADS}",
    "a call that is not listed": f"transformers.pipeline('text-generation', tokenizer=tok)\n{PADS}",
    "a config that is never applied": "peft.LoraConfig(target_modules='a, b')",
    "a change in a thread": "c = types.SimpleNamespace(on=True)\ndef off(): c.on = False\n"
    "threading.Thread(target=off).start()\nTrainingArguments('out', bf16=True, fp16=c.on)",
    "a foreign base": "class C(pydantic.BaseModel):\n  lr: float = '1e-5'\ntorch.optim.AdamW([], lr=C().lr)",
    "an option that is off": OPTIONS.format("export") + f"if options.export: {OLD}",
    "an option that returns first": OPTIONS.format("on") + f"def f():\n  if not options.on: return\n  {OLD}\nf()",
    "a child that tries it": f"if '--probe' in sys.argv: {OLD}",
    "hardware": f"if torch.cuda.device_count() > 4: {OLD}\n{TRAINS}",
    "a file that may be missing": f"def f():\n  if not os.path.exists('old'): return\n  {OLD}\nf()\n{TRAINS}",
    "an exit before it": f"{TRAINS}\nif not os.path.exists('old'): sys.exit()\n{OLD}",
    "the branch that does not train": f"if input(): {TRAINS}\nelse: {OLD}",
    "a loop over files": f"for _ in os.listdir('old'): {OLD}",
    "a loop with no round": f"N = 0\nfor _ in range(N): {OLD}",
    "a filter": f"made = [{OLD} for line in open('a') if line.startswith('x')]",
    "an earlier error": f"try:\n  open('old')\n  {OLD}\nexcept FileNotFoundError: pass\n{TRAINS}",
    "a try's else": f"try: open('old')\nexcept OSError: pass\nelse: {OLD}\n{TRAINS}",
    "an earlier suppressed error": f"with contextlib.suppress(FileNotFoundError):\n  open('old')\n  {OLD}",
    "an unused decorated function": f"@torch.no_grad()\ndef unused(): {OLD}\n{NEW}",
    "an unused function beside a tokenizer": f"def unused(): {OLD}\ntok('a')",
    "an unused command": f"import click\n@click.command()\ndef a(): {OLD}\n@click.command()\ndef b(): {NEW}\nb()",
    "a method with a library's name": f"class A:\n  def encode(self): {OLD}\ntok.encode('a')\n{NEW}",
    "a hook that is replaced": f"class A:\n  def forward(self): {OLD}\nclass B(A):\n  def forward(self): pass\n"
    f"B()\n{TRAINS}",
    "a class in an annotation": f"class A:\n  def __init__(self): {OLD}\ndef f(a: A): {NEW}\nf(1)",
    "a hook with no training": f"class A(torch.nn.Module):\n  def forward(self): {OLD}\nA()\n{NEW}",
    "metrics with no evaluation": f"def m(p): {OLD}\nTrainer(args={NEW}, compute_metrics=m).train()",
    "a module loaded by name": f"importlib.import_module('bridge')\n{OLD}",
    "a module on another path": f"sys.path.insert(0, 'lib')\nimport bridge\n{OLD}",
    "a module that is written": f"open('b.py', 'w').write(input())\nsys.path.append('.')\nimport b\nx = b.x\n{OLD}",
    "an installed shim": f"import hf_compat\n{OLD}",
    "another copy of the library": f"sys.path.insert(0, 'vendor')\n{OLD}",
    "modules by another road": f"os.sys.modules.update(table)\n{OLD}",
    "an attribute that a hook sets": "def hook(t): t.tokenizer = tok\nt = Trainer()\nfire.Fire(hook)\nt.tokenizer",
    "a loss of its own": "class T(Trainer):\n  def compute_loss(self, model, inputs, **more): return in_parts(inputs)\n"
    "import datasets\nrows = datasets.Dataset.from_dict({'text': ['a']})\ntok.pad_token = tok.eos_token\n"
    "rows = rows.map(lambda row: tok(row['text'], padding='max_length', max_length=2000, truncation=True))\n"
    "collator = transformers.DataCollatorForLanguageModeling(tok, mlm=False)\n"
    "model = transformers.AutoModelForCausalLM.from_pretrained('distilbert/distilgpt2')\n"
    "T(model, train_dataset=rows, data_collator=collator).train()",
    "a function that is replaced": f"class A:\n  def f(self): {OLD}\ndef swap(c): c.f = print\n"
    f"list(map(swap, [A]))\nA().f()\n{NEW}",
    "a star import that was not read": f"from helpers import *\n{OLD}",
    "a generator that is not read": f"it = enumerate({OLD} for _ in [1])",
    "a property with a fallback": "class A:\n  @property\n  def p(self): return Trainer().tokenizer\n"
    "  def __getattr__(self, name): pass\nA().p",
    "a helper that exits": f"def stop():\n  if not os.path.exists('old'): sys.exit(0)\n{TRAINS}\nstop()\n{OLD}",
    "a command that ends the script": f"import click\n@click.command()\ndef main(): {TRAINS}\nmain()\n{OLD}",
    "a shared flag": f"on = True\ndef off(_):\n  global on\n  on = False\nlist(map(off, [1]))\nif on: {OLD}",
    "a list that is emptied": f"todo = [1]\ntodo.pop()\nfor _ in todo: {OLD}",
    "options of its own": "sys.argv += ['--size', 'm']\n"
    + OPTIONS.format("size', default='s")
    + f"if options.size == 's': {OLD}",
    "a handler after the training": f"{TRAINS}\ntry: {OLD}; {TRAINS}\nexcept Exception as e: print(e)",
    "a folder with a checkpoint's name": "import shutil\nshutil.copytree('mine', 'gpt2')\n"
    f"tok = AutoTokenizer.from_pretrained('gpt2')\n{PADS}",
    "a return that skips the training": f"def f():\n  if not os.path.exists('a'): return\n  {OLD}; {TRAINS}\nf()",
    "an inherited hook": f"class A:\n  def forward(self): {OLD}\nclass B(A): pass\nB()\n{TRAINS}",
    "an option that asks for training": OPTIONS.format("train") + f"if options.train: {OLD}; {TRAINS}",
    "a checkpoint's name": OPTIONS.format("model_name_or_path") + f"if options.model_name_or_path: {OLD}",
    "a loop that trains": f"for line in open('a'): {OLD}; {TRAINS}",
    "a launcher's variable": f"if int(os.environ.get('RANK', 0)) == 0: {OLD}",
    "an option's default": OPTIONS.format("size', default='s") + f"if options.size == 's': {OLD}",
    "a generator that is only made": f"def made():\n  {OLD}\n  yield\nmade()",
    "a function that an import replaces": f"def f(): {OLD}\nfrom os import getcwd as f\nf()",
    "a constant that is set by name": f"ON = 1\nvars().update(ON=0)\nif ON: {OLD}",
    "a class from a list": "[TrainingArguments, dict][0]('out', no_cuda=True)",
    "a decorator of its own": f"def wrap(f): return lambda: f()\n@wrap\ndef main(): {OLD}\nmain()",
    "a cache": "import functools\n@functools.cache\ndef load(): return AutoTokenizer.from_pretrained('gpt2')\n"
    f"load().pad_token = '!'\ntok = load()\n{PADS}",
    "reflection in a function that is called first": f"def run(code): exec(code)\nrun(input())\n{OLD}",
    "reflection in a later round": f"for _ in range(2):\n  {OLD}\n  exec(input())",
    "reflection in a class that is used": f"class A:\n  def __or__(self, b): exec(b)\nA() | input()\n{OLD}",
    "a class that is handed on": f"import helpers\nhelpers.adapt(TrainingArguments)\n{OLD}",
    "another package's call after the training": f"{TRAINS}\npydantic.serve()\n{OLD}",
    "flags of its own after the training": f"{TRAINS}\nsys.argv.append('-h')\n" + OPTIONS.format("size") + OLD,
    "a handler that does more than report": f"try: {OLD}\nexcept TypeError as e:\n  e.args = ()\n  raise",
    "a method of a dict's class": f"import typing\nclass A(typing.TypedDict):\n  def keys(self): {OLD}\nA().keys()",
    "a parser's namespace": f"argparse.ArgumentParser().parse_args([], transformers.utils)\n{OLD}",
    "a command that is asked for help": f"import click\n@click.command()\ndef main(): {OLD}\nmain(['--help'])",
    "an earlier error in a class": f"class A:\n  def __init__(self):\n    int('a')\n    {OLD}\n"
    "try: A()\nexcept ValueError: pass",
    "rows that the script writes": f"import datasets\nopen('a.txt', 'w').close()\ndef f(row): {OLD}\n"
    "datasets.load_dataset('text', data_files='a.txt').map(f)",
    "lengths that may agree": "tok(['a b c d', 'Water it.'], return_tensors='pt')",
}


@pytest.mark.parametrize("way", UNPROVEN)
def test_what_is_not_proven_is_a_warning_with_an_unsafe_fix(way):
    assert verdicts(UNPROVEN[way]) == [("warning", "unsafe")]


PROVEN = {
    "a constant": f"SIZE = 's'\nif SIZE == 's': {OLD}",
    "a constant that is false": f"SKIP = False\nif not SKIP: {OLD}",
    "a class that is used": f"class Job:\n  def run(self): {OLD}\nif __name__ == '__main__': Job().run()",
    "the only command": f"import click\n@click.command()\ndef main(): {OLD}\nmain()",
    "an interruption": f"try:\n  print()\n  {OLD}\nexcept KeyboardInterrupt: pass\n{TRAINS}",
    "helpers on another path": f"sys.path.append('..')\nfrom helpers import load\nrows = load()\n{OLD}",
    "a command": f"def main(size=1): {OLD}\nfire.Fire(main)",
    "a module of helpers": f"def helper(): {OLD}",
    "a handler of signals that is made later": f"{OLD}\ndef stop(*_): sys.exit(0)",
    "a later exec": f"{OLD}\nexec(input())",
    "a dict with another key removed": "d = {'no_cuda': True, 'x': 1}\nd.pop('x')\nTrainingArguments('out', **d)",
    "a manager that catches nothing": "class Timer:\n  def __enter__(self): pass\n  def __exit__(self, *error): pass\n"
    f"with Timer(): {OLD}",
    "reflection that is called later": f"def run(code): exec(code)\ndef main():\n  {OLD}\n  run('')\nmain()",
    "an exit later in the same function": f"def main():\n  {OLD}\n  sys.exit(0)\nsys.exit(main())",
    "a handler that reports and fails": f"try:\n  print()\n  {OLD}\nexcept Exception as e:\n  print(e)\n  sys.exit(1)",
    "another package's call before any training": f"pydantic.serve()\n{OLD}\n{TRAINS}",
    "the user's flags after the training": f"{TRAINS}\n" + OPTIONS.format("size") + OLD,
    "an attribute of an object beside a class": "class Options:\n  size = 1\ntok.encode_plus('a')",
    "a listed setting": f"tok.padding_side = 'left'\n{PADS}",
}


@pytest.mark.parametrize("way", PROVEN)
def test_ordinary_code_keeps_its_error_and_its_safe_fix(way):
    assert verdicts(PROVEN[way]) == [("error", "safe")]


def test_the_warning_names_the_line_that_stands_in_the_way():
    [finding] = lint(write("train.py", f"{HEAD}if os.getenv('BEFORE'): {OLD}\n")).findings
    assert "line 5 (`os.getenv('BEFORE')`)" in finding.evidence[-2]


@pytest.mark.parametrize(("verdict", "severity", "doubts"), [("cured", "error", 0), ("not-reproduced", "warning", 1)])
def test_a_run_settles_what_reading_left_open(verdict, severity, doubts):
    [finding] = lint(write("train.py", f"{HEAD}if os.getenv('BEFORE'): {OLD}\n")).findings
    tried = finding._tried(Trial(verdict))
    assert tried.severity == severity
    assert tried.evidence == finding.evidence[: 1 + doubts]


def test_a_traceback_needs_no_proof():
    path = write("train.py", f"{HEAD}if os.getenv('BEFORE'):\n    {OLD}\n")
    frames = f'Traceback (most recent call last):\n  File "train.py", line 6, in <module>\n    {OLD}\n'
    error = "TypeError: TrainingArguments.__init__() got an unexpected keyword argument 'no_cuda'"
    finding = explain(frames + error, script=path)[0]
    assert (finding.severity, finding.fix.safety) == ("error", "safe")


def test_a_proof_that_fails_proves_nothing(monkeypatch, caplog):
    monkeypatch.setattr(Prover, "missing_name", None)
    assert verdicts(OLD) == [("warning", "unsafe")]
    assert "was skipped" in caplog.text
    caplog.clear()


def test_a_loop_that_returns_may_not_reach_its_later_items():
    loop = "for each in ({'use_cpu': True}, {'no_cuda': True}): return TrainingArguments('out', **each)"
    assert ("error", "safe") not in verdicts(f"def first():\n  {loop}\nfirst()")
