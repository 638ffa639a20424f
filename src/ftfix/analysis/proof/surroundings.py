"""Whether what is loaded, from a checkpoint or from a cache, is as the interpreter has it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ftfix.analysis.facts import Facts
from ftfix.analysis.sites import Site
from ftfix.analysis.training import Pretrained, Trainer
from ftfix.analysis.values import Call, Thing

_WRITES_FILES = re.compile(
    r"(shutil|subprocess)\..*|os\.(replace|renames?|(sym)?link|system|popen|f?chdir)|contextlib\.chdir"
    r"|(.*\.)?(save_\w+|\w+_download|write_(bytes|text)|(sym|hard)link_to|extract(all)?"
    r"|to_(json\w*|csv|parquet)|save|touch|savetxt|tofile|FileIO|FileHandler|urlretrieve)"
)
_USUAL_CLASS = re.compile(
    r"(GPT2|GPTNeoX?|(?:Distil)?Bert|(?:XLM)?Roberta|Albert|Electra|T5|Llama|Mistral)(Tokenizer(Fast)?|\w*Model|For\w+)"
)
_CHOOSE_THE_CLASS = ("tokenizer_type", "tokenizer_class", "model_type", "subfolder", "gguf_file")


def unusual_loads(facts: Facts, loaded: Pretrained) -> Iterator[Site]:
    """Yield what may give a class, or a checkpoint, that acts otherwise than the common ones."""
    call = loaded.call
    config = call.value("config")
    has_own_config = not (config.is_none or (isinstance(config, Thing) and config.call.last == "from_pretrained"))
    may_bring_code = call.value("trust_remote_code").truth is not False and not loaded.checkpoint
    chooses_class = may_bring_code or any(name in call.kwargs for name in _CHOOSE_THE_CLASS)
    if has_own_config or chooses_class or not _is_usual_class(loaded):
        yield call.site
    yield from (each.site for each in facts.calls if each.site.time < call.site.time and writes_files(each))


def _is_usual_class(loaded: Pretrained) -> bool:
    if loaded.class_name.startswith("Auto"):
        return True
    named = _USUAL_CLASS.fullmatch(loaded.class_name)
    if named and loaded.checkpoint:
        return named[1].lower() == re.sub("[-_]", "", loaded.checkpoint.model_type)
    return named is not None


def writes_files(call: Call) -> bool:
    if call.last == "open":
        return call.value("mode", 0 if call.receiver else 1, default="r").as_(str) not in ("r", "rb", "rt")
    # A path's `replace` takes one argument, and a text's takes two.
    is_move = call.receiver is not None and call.last in ("rename", "replace") and len(call.args) == 1
    return is_move or isinstance(call.receiver, Trainer) or bool(_WRITES_FILES.fullmatch(call.name))
