"""Code that a script is prepared to see fail, and code that only looks so."""

import textwrap

import pytest
from support import lint, rules_in, write

from ftfix import explain

HEAD = """
import contextlib, dataclasses, importlib.metadata, importlib.util, inspect, logging, sys, traceback, typing
import torch, transformers
from packaging import version
from transformers import Trainer, TrainingArguments
"""
IMPORT = "from transformers import AdamW"
KEYWORD = 'TrainingArguments("out", evaluation_strategy="epoch")'
IS_OLD = 'version.parse(transformers.__version__) < version.parse("4.46")'


def script(code):
    return HEAD + textwrap.dedent(code).replace("IMPORT", IMPORT).replace("KEYWORD", KEYWORD).replace("IS_OLD", IS_OLD)


@pytest.mark.parametrize(
    "code",
    [
        "try:\n    from transformers import AdamW\nexcept:\n    from torch.optim import AdamW\nAdamW([], lr=1e-5)\n",
        "try:\n    from datasets import load_metric\nexcept Exception:\n    load_metric = None\nprint(load_metric)\n",
        """
        try:
            from transformers.deepspeed import is_deepspeed_zero3_enabled
        except Exception:
            from transformers.integrations import is_deepspeed_zero3_enabled
        print(is_deepspeed_zero3_enabled())
        """,
        """
        try:
            from transformers import is_torch_tpu_available
        except Exception:
            def is_torch_tpu_available(): return False
        print(is_torch_tpu_available())
        """,
    ],
)
def test_an_import_with_a_fallback_is_left_alone(code):
    path = write("train.py", code)
    before = path.read_text()
    assert not lint(path, apply=True, unsafe=True).findings
    assert path.read_text() == before


GUARDED = {
    "BaseException": "try: IMPORT\nexcept BaseException: pass",
    "tuple": "try: KEYWORD\nexcept (KeyError, TypeError): pass",
    "tuple in a variable": "ERRORS = (KeyError, TypeError)\ntry: KEYWORD\nexcept ERRORS: pass",
    "missing module": "try: import transformers.deepspeed\nexcept ModuleNotFoundError: pass",
    "suppress": "with contextlib.suppress(ImportError): IMPORT",
    "expected by a test": "import pytest\nwith pytest.raises(TypeError): KEYWORD",
    "around a call": "def old(): KEYWORD\ntry: old()\nexcept Exception: TrainingArguments('out')",
    "around a call, all uncalled": "def old(): KEYWORD\ndef make():\n  try: old()\n  except Exception: pass",
    "reports and goes on": "try: KEYWORD\nexcept Exception as error: print(error)\nTrainingArguments('out')",
    "raises only others": "try: KEYWORD\nexcept TypeError as error:\n  if 'strategy' not in str(error): raise",
    "outer handler": "try:\n  try: IMPORT\n  except ImportError: raise\nexcept Exception: pass",
    "the fallback": "try: from torch.optim import AdamW\nexcept Exception: IMPORT",
    "after training": "Trainer().train()\ntry: KEYWORD\nexcept Exception as error: print(error)",
    "version": "if IS_OLD: KEYWORD",
    "variable": "flag = IS_OLD\nif flag: KEYWORD",
    "parts": "a, b = map(int, transformers.__version__.split('.')[:2])\nif (a, b) < (4, 46): KEYWORD",
    "generator": "v = tuple(int(x) for x in transformers.__version__.split('.')[:2])\nif v < (4, 46): KEYWORD",
    "prefix": "v = importlib.metadata.version('transformers')\nflag = v.startswith('4.')\nif flag: KEYWORD",
    "helper": "def flag(): return IS_OLD\nif flag(): KEYWORD",
    "helper with branches": "def flag():\n  if IS_OLD: return True\n  return False\nif flag(): KEYWORD",
    "argument": "def make(flag):\n  if flag: KEYWORD\nmake(IS_OLD)",
    "attribute": "class A:\n  def __init__(self): self.flag = IS_OLD\nif A().flag: KEYWORD",
    "flag of a branch": "flag = False\nif IS_OLD: flag = True\nif flag: KEYWORD",
    "flag of an import": "try:\n  IMPORT\n  flag = True\nexcept Exception: flag = False\nif flag: KEYWORD",
    "else of an import": "try: IMPORT\nexcept ImportError: pass\nelse: KEYWORD",
    "hasattr": "flag = hasattr(transformers, 'AdamW')\nif flag: IMPORT",
    "getattr": "found = getattr(transformers, 'AdamW', None)\nif found is not None: IMPORT",
    "asserts a lost name": "assert hasattr(transformers, 'AdamW')\nIMPORT",
    "and": "hasattr(transformers, 'AdamW') and transformers.AdamW",
    "conditional": "flag = IS_OLD\nargs = KEYWORD if flag else None",
    "find_spec": "if importlib.util.find_spec('transformers.deepspeed'): import transformers.deepspeed",
    "signature": "known = inspect.signature(TrainingArguments).parameters\nif 'evaluation_strategy' in known: KEYWORD",
    "fields": "known = {f.name for f in dataclasses.fields(TrainingArguments)}\nif 'x' in known: KEYWORD",
    "dict item": "flag, more = IS_OLD, {}\nif flag: more['evaluation_strategy'] = 'no'\nTrainingArguments('o', **more)",
    "return": "def make():\n  flag = IS_OLD\n  if not flag: return\n  KEYWORD\nmake()",
    "exit": "if not (IS_OLD): sys.exit('too new')\nKEYWORD",
    "exit in a helper": "def check():\n  if not (IS_OLD): sys.exit('too new')\ncheck()\nKEYWORD",
    "trains another way": "try: KEYWORD; Trainer().train()\nexcept Exception: print('again'); Trainer().train()",
    "assert": "assert IS_OLD\nKEYWORD",
    "continue": "for _ in range(9):\n  if not hasattr(transformers, 'AdamW'): continue\n  IMPORT",
    "defined under a test": "if IS_OLD:\n  def make(): KEYWORD",
    "TYPE_CHECKING": "if typing.TYPE_CHECKING: IMPORT",
}


@pytest.mark.parametrize("way", GUARDED)
def test_guarded_code_is_silent(way):
    assert rules_in(script(GUARDED[way])) == []


EXPOSED = {
    "another class": "try: KEYWORD\nexcept ValueError: pass",
    "ImportError for a keyword": "try: KEYWORD\nexcept ImportError: pass",
    "a subclass": "try: IMPORT\nexcept ModuleNotFoundError: pass",
    "interrupt": "try: KEYWORD\nexcept KeyboardInterrupt: pass",
    "suppresses another": "with contextlib.suppress(OSError): KEYWORD",
    "finally": "try: KEYWORD\nfinally: print()",
    "logs and raises": "try: KEYWORD\nexcept Exception:\n  logging.exception('no')\n  raise",
    "first clause raises": "try: KEYWORD\nexcept TypeError: raise\nexcept Exception: pass",
    "exits": "try: IMPORT\nexcept ImportError: sys.exit('install it')\nprint()",
    "exits in a helper": "def die(): sys.exit(1)\ntry: IMPORT\nexcept ImportError: die()\nprint()",
    "checks its input": "assert hasattr(transformers.AutoTokenizer.from_pretrained('gpt2'), 'chat_template')\nKEYWORD",
    "defined in a try": "try:\n  def make(): KEYWORD\nexcept Exception: pass\nmake()",
    "also called bare": "def make(): KEYWORD\ntry: make()\nexcept Exception: pass\nmake()",
    "after the branch": "if IS_OLD: print('old')\nKEYWORD",
    "minimum release": "if IS_OLD: raise RuntimeError('upgrade')\nKEYWORD",
    "asserted minimum": "assert transformers.__version__ >= '4.30'\nKEYWORD",
    "asserts a present name": "assert hasattr(transformers, 'LlamaTokenizer')\nKEYWORD",
    "at run time": "if typing.TYPE_CHECKING: pass\nelse: IMPORT",
}


@pytest.mark.parametrize("way", EXPOSED)
def test_a_bug_is_not_hidden_by_what_only_looks_like_a_guard(way):
    (finding,) = lint(write("train.py", script(EXPOSED[way]))).findings
    assert finding.severity == "error"


UNSURE = {
    "around main": "def main(): KEYWORD\nif __name__ == '__main__':\n  try: main()\n  except: traceback.print_exc()",
    "in main": "def main():\n  try: KEYWORD\n  except Exception as e:\n    print(e)\n    return 1\nsys.exit(main())",
    "around training": "try: KEYWORD; Trainer().train()\nexcept Exception: print('failed')\nprint('done')",
    "cleans up": "try: KEYWORD; Trainer().train()\nexcept Exception: print('failed'); torch.cuda.empty_cache()",
    "memory alone": "try: KEYWORD; Trainer().train()\nexcept Exception as e:\n  if 'memory' not in str(e): raise",
    "else": "try: open('x')\nexcept Exception: pass\nelse: KEYWORD",
    "Python's version": "if sys.version_info >= (4,): sys.exit()\nKEYWORD; Trainer().train()",
    "another package": "if importlib.util.find_spec('wandb') is None: sys.exit()\nKEYWORD; Trainer().train()",
    "a device": "if torch.cuda.is_available(): KEYWORD; Trainer().train()",
    "test inside a callee": "def load():\n  hasattr(torch, 'compile')\n  return input()\n"
    "if load(): KEYWORD; Trainer().train()",
}


@pytest.mark.parametrize("way", UNSURE)
def test_a_bug_that_a_run_may_survive_or_miss_is_a_warning(way):
    (finding,) = lint(write("train.py", script(UNSURE[way]))).findings
    assert finding.severity == "warning"


@pytest.mark.parametrize(
    ("opening", "closing", "severity"),
    [
        ("if __name__ == '__main__':", "", "error"),
        ("if input():", "", "warning"),
        ("try:", "except Exception: pass", "note"),
        ("if IS_OLD:", "", "note"),
    ],
)
def test_any_rule_gives_only_a_note_on_guarded_code(opening, closing, severity):
    code = f"tok = transformers.AutoTokenizer.from_pretrained('gpt2')\n{opening}\n  tok(['a'], padding=True)\n{closing}"
    (finding,) = lint(write("train.py", script(code))).findings
    assert finding.severity == severity
    assert severity == "error" or finding.fix.safety == "unsafe"


@pytest.mark.parametrize(("use", "severity"), [("", "note"), ("load()", "error"), ("fire.Fire(load)", "error")])
def test_a_newer_import_in_a_function_that_nothing_calls_is_a_note(use, severity):
    code = f"import fire\ndef load():\n    from transformers import Qwen3ForCausalLM\n{use}"
    (finding,) = lint(write("train.py", code), "2023").findings
    assert (finding.rule, finding.severity) == ("library-too-old", severity)


def test_a_traceback_overrules_the_guard():
    path = write("train.py", f"import transformers\nif transformers.__version__ > '4':\n    {IMPORT}\n")
    frames = f'Traceback (most recent call last):\n  File "train.py", line 3, in <module>\n    {IMPORT}\n'
    finding = explain(frames + "ImportError: cannot import name 'AdamW' from 'transformers'", script=path)[0]
    assert finding.fix
