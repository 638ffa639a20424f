"""Facts about a checkpoint, from its JSON files on disk or from a small table. Never from the network."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

SPECIAL_TOKENS = ("pad_token", "eos_token", "bos_token", "unk_token", "sep_token", "cls_token", "mask_token")
TABLE = Path(__file__).with_name("checkpoints.json")

# These number their positions from the pad id + 1, and so hold two tokens fewer than their table.
_OFFSET_POSITIONS = {"roberta", "xlm-roberta", "camembert", "mpnet", "longformer"}
_LEARNED_POSITIONS = {"gpt2", "bert", "distilbert", "albert", "electra", "bart", "gpt_neo", *_OFFSET_POSITIONS}


@dataclass(frozen=True)
class Checkpoint:
    model_type: str
    embedding_rows: int | None = None
    max_tokens: int | None = None  # None where positions are rotary or relative, and longer input runs
    config_has_pad: bool = False
    config_labels: int | None = None
    tokenizer_size: int | None = None
    tokenizer_max_length: int | None = None
    special: Mapping[str, str | None] = field(default_factory=dict)  # a missing key is unknown
    markup: list[str] = field(default_factory=list)  # the shapes of its tokens that look like <this> or [THIS]
    folder: Path | None = None

    def has_token(self, token: str) -> bool | None:
        if self._vocabulary:
            return token in self._vocabulary
        if token in self.special.values():
            return True
        return False if self.tokenizer_size and _is_markup(token) and _shape(token) not in self.markup else None

    @property
    def settings(self) -> frozenset[str]:
        """The keys of its config, where that is at hand."""
        return frozenset(_read_json(self.folder / "config.json") if self.folder else ())

    @cached_property
    def _vocabulary(self) -> frozenset[str]:
        return read_vocabulary(self.folder) if self.folder else frozenset()


# Popular checkpoints that the table cannot be built from, as they are gated or large. Sizes are the defaults of
# transformers' config classes, which name these checkpoints; a pad token is given as None only where a source says so.
_LLAMA_TOKENS = {"pad_token": None, "eos_token": "</s>", "bos_token": "<s>", "unk_token": "<unk>"}
_FAMILIES = {
    r"meta-llama/Llama-2-\d+b(-chat)?-hf": Checkpoint("llama", 32000, tokenizer_size=32000, special=_LLAMA_TOKENS),
    r"mistralai/Mistral-7B-v0\.1": Checkpoint("mistral", 32000, tokenizer_size=32000, special=_LLAMA_TOKENS),
    r"meta-llama/Meta-Llama-3-\d+B(-Instruct)?": Checkpoint("llama", special={"pad_token": None}),
    r"tiiuae/falcon-7b(-instruct)?": Checkpoint("falcon", 65024),
}


def find_checkpoint(name: str, near: Path) -> Checkpoint | None:
    if os.path.isdir(near / name):
        return read_checkpoint(near / name)
    return _from_hub_name(name)


@cache
def _from_hub_name(name: str) -> Checkpoint | None:
    table = _table()
    # The oldest checkpoints still answer to their names without an owner.
    known = table.get(name) or next((row for key, row in table.items() if key.partition("/")[2] == name), None)
    if known:
        return Checkpoint(**known)
    snapshot = _cached_snapshot(name)
    family = next((facts for pattern, facts in _FAMILIES.items() if re.fullmatch(pattern, name)), None)
    return (read_checkpoint(snapshot) if snapshot else None) or family


@cache
def _table() -> dict[str, dict[str, Any]]:
    return _read_json(TABLE)


def _cached_snapshot(name: str) -> Path | None:
    home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME", "~/.cache"), "huggingface")
    hub = Path(os.environ.get("HF_HUB_CACHE") or Path(home, "hub")).expanduser()
    repository = hub / f"models--{name.replace('/', '--')}"
    try:
        return repository / "snapshots" / (repository / "refs/main").read_text().strip()
    except (OSError, ValueError):
        return None


def read_checkpoint(folder: Path) -> Checkpoint | None:
    config = _read_json(folder / "config.json")
    model_type = config.get("model_type")
    if not isinstance(model_type, str) or "auto_map" in config:  # remote code may do anything
        return None
    positions = _number(config.get("max_position_embeddings") or config.get("n_positions"))
    if positions and model_type in _OFFSET_POSITIONS:
        positions -= 2
    settings = {**_read_json(folder / "tokenizer_config.json"), **_read_json(folder / "special_tokens_map.json")}
    special = {key: _content(settings[key]) for key in SPECIAL_TOKENS if key in settings}
    # Other tokenizer classes have a default pad token, which their files need not mention.
    if re.match(r"GPT2|Llama|PreTrainedTokenizer|TokenizersBackend", str(settings.get("tokenizer_class"))):
        special.setdefault("pad_token", None)
    max_length = _number(settings.get("model_max_length"))
    return Checkpoint(
        model_type,
        embedding_rows=_number(config.get("vocab_size")),
        max_tokens=positions if model_type in _LEARNED_POSITIONS else None,
        config_has_pad=config.get("pad_token_id") is not None,
        config_labels=len(config["id2label"]) if isinstance(config.get("id2label"), dict) else None,
        tokenizer_size=len(read_vocabulary(folder)) or None,
        tokenizer_max_length=max_length if max_length and max_length < 10**9 else None,
        special=special,
        folder=folder,
    )


@cache
def read_vocabulary(folder: Path) -> frozenset[str]:
    tokenizer = _read_json(folder / "tokenizer.json")
    try:
        tokens = [entry if isinstance(entry, str) else entry[0] for entry in tokenizer["model"]["vocab"]]
        added = _read_json(folder / "tokenizer_config.json").get("added_tokens_decoder", {}).values()
        return frozenset([*tokens, *(token["content"] for token in [*tokenizer["added_tokens"], *added])])
    except (KeyError, TypeError, AttributeError):
        return frozenset()


def markup_shapes(vocabulary: frozenset[str]) -> list[str]:
    return sorted({_shape(token) for token in vocabulary if _is_markup(token)})


def _is_markup(token: str) -> bool:
    return bool(re.fullmatch(r"<.*[A-Za-z].*>|\[.*[A-Za-z].*\]", token))


def _shape(token: str) -> str:
    return re.sub(r"\d+", "#", token)


def _content(token: object) -> str | None:
    content = token.get("content") if isinstance(token, dict) else token
    return content if isinstance(content, str) else None


def _number(value: object) -> int | None:
    return value if isinstance(value, int) else None


def _read_json(path: Path) -> dict[str, Any]:
    try:
        data = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return data if isinstance(data, dict) else {}
