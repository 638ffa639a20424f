import re
from collections.abc import Iterator
from functools import partial

import libcst as cst

from ftfix.knowledge.api import (
    Addition,
    Call,
    Case,
    Certainty,
    Edit,
    Field,
    Hit,
    Member,
    Model,
    Node,
    Safe,
    Site,
    Tokens,
    Use,
    certain_if,
    name_at,
    set_code,
)
from ftfix.knowledge.shared.resizing import resize_after

_BRACKETED = re.compile(r"<\|?/?\w+\|?>|\[/?\w+\]")
_NEEDED = "the model is to get the added tokens"


def on_code(case: Case) -> Iterator[Hit]:
    for use in case.facts.uses():
        tokenizer, model = use.tokenizer, use.model
        known = tokenizer.checkpoint
        earlier = [each for each in tokenizer.additions if each.site.time < use.site.time]
        added = [each for each in earlier if not (known and each.token and known.has_token(each.token))]
        if not added or not model.stock or tokenizer.escaped or not tokenizer.same_source(model):
            continue
        resizes = case.facts.calls_to(".resize_token_embeddings", ".set_input_embeddings")
        resizes = [call for call in resizes if call.receiver is model or not isinstance(call.receiver, Model)]
        resizes = [call for call in resizes if not case.match or call.site.time < use.site.time]
        if all(_falls_short(call, _last_new(added)) for call in resizes) and (hit := _judge(case, use, added, resizes)):
            yield hit


def _last_new(added: list[Addition]) -> Addition:
    """A token that is added again keeps its id."""
    tokens = [each.token for each in added]
    return [each for at, each in enumerate(added) if each.token is None or each.token not in tokens[:at]][-1]


def _falls_short(resize: Call, last: Addition) -> bool:
    too_early = resize.site.time < last.site.time and re.search(r"\(len\([\w.]+\)\)$", resize.site.span.code)
    return bool(too_early) or _takes_vocab_size(resize)


def _takes_vocab_size(resize: Call) -> bool:
    size = resize.value("new_num_tokens", 0)
    return isinstance(size, Member) and size.path == "vocab_size" and len(resize.values) == 1


def _judge(case: Case, use: Use, added: list[Addition], resizes: list[Call]) -> Hit | None:
    fix = partial(_resize, use, added[-1], resizes)
    evidence = []
    if resizes:
        too_small = "uses `vocab_size`, which leaves added tokens out"
        evidence = [f"The resize {too_small if _takes_vocab_size(resizes[-1]) else 'comes before these tokens'}."]
    known = use.model.checkpoint
    if not (known and known.tokenizer_size and known.embedding_rows):
        evidence.append("This fails unless the tokens exist already or the model has spare rows; ftfix cannot tell.")
        return Hit(added[0].site, evidence, fix, _NEEDED, certainty=Certainty.PROBABLE)
    padded_with = _pads_with(case, use, added)
    reaches_model = padded_with or any(not each.role for each in added)
    crashes = case.match is not None or padded_with or _is_in_the_text(case, added)
    assumes = "" if crashes else _NEEDED
    size, rows = known.tokenizer_size, known.embedding_rows
    covers_none = all(_takes_own_size(use, each) and _falls_short(each, added[0]) for each in resizes)
    is_plain = size >= rows and _keeps_the_ids(use) and covers_none
    only_if = "" if is_plain and _is_in_every_row(use, added) else "a new token reaches the model"
    tokens = list(dict.fromkeys(each.token for each in added))
    if None not in tokens and size + len(tokens) <= rows:
        return None
    new = [token for token in tokens if token and known.has_token(token) is False]
    ends = f"{use.model.name}'s embeddings end at {rows - 1}"
    is_seen = case.match and case.observed.lookup  # the failing lookup has then given the same numbers
    if new == tokens:
        first = max(0, rows - size)
        if not is_seen:
            evidence.append(f"{new[first]!r} gets id {size + first}, and {ends}.")
        excess = size + len(new) - rows
        title = f"The tokenizer has {excess} more token{'s' * (excess > 1)} than the model has embeddings."
        return Hit(
            added[0].site,
            evidence,
            fix,
            assumes,
            wording={"title": title},
            certainty=certain_if(reaches_model),
            raises=crashes,
            safe_because=Safe.CRASHES,
            on_first_use=True,
            raised_at=use.site,
            only_if=only_if,
        )
    if not is_seen:
        evidence.append(f"New tokens are numbered from {size}, and {ends}.")
    # Of a list of added words, at least one is taken to be new.
    overflows = size + len(new) + any(not each.role for each in added) > rows
    return Hit(
        added[0].site,
        evidence,
        fix,
        assumes,
        certainty=certain_if(overflows and reaches_model),
        raises=crashes,
        safe_because=Safe.CRASHES,
        on_first_use=True,
        raised_at=use.site,
        only_if=only_if,
    )


def _resize(use: Use, last: Addition, resizes: list[Call]) -> list[Edit]:
    late = next((resize for resize in resizes if resize.site.time > last.site.time), None)
    if late and (size := late.entry("new_num_tokens", 0)):
        return set_code(size, f"len({name_at(use.tokenizer, late.site)})")
    return resize_after(use, last.site)


def _is_in_the_text(case: Case, added: list[Addition]) -> bool:
    """Say whether a token is seen in a row of the data, or in a string other than the one that adds it."""
    written = [encoding.text.as_(str) for encoding in case.facts.encodings]
    if written and None not in written and not case.facts.trainers:  # every text is known
        return any(each.token in str(text) for each in added if each.token for text in written)
    texts = [
        str(row)
        for encoding in case.facts.encodings
        if isinstance(encoding.text, Field)
        for row in encoding.text.present
    ]
    for unit in case.facts.units:
        texts += [each.code for each in Node(unit, unit.tree).find(cst.SimpleString, cst.FormattedStringText)]
    return any(sum(each.token in text for text in texts) > 1 for each in added if each.token)


def _takes_own_size(use: Use, resize: Call) -> bool:
    size = resize.entry("new_num_tokens", 0)
    if size is None or size.site is None:
        return False
    named = re.fullmatch(r"len\((\w+)\)|(\w+)\.vocab_size", size.site.span.code)
    visible = size.site.step.scope.visible(size.site.time)
    return named is not None and visible.get(named[1] or named[2]) is use.tokenizer


def _keeps_the_ids(use: Use) -> bool:
    """trl's trainers cut the rows, and a masking collator replaces tokens."""
    if use.trainer is None:
        given = [call.value("input_ids", 0) for call in use.model.calls if call.site is use.site]
    elif use.trainer.plain and use.trainer.dataset and use.model.head != "masked":
        given = [ids for name, ids in use.trainer.dataset.columns.items() if name == "input_ids"]
    else:
        return False
    return any(isinstance(ids, Tokens) and ids.key == "input_ids" and ids.encoding is use.encoding for ids in given)


def _is_in_every_row(use: Use, added: list[Addition]) -> bool:
    """Say whether each row is one text that is written with a new token in it, where no truncation reaches."""
    encoding, known = use.encoding, use.tokenizer.checkpoint
    if encoding is None or known is None or encoding.reshaped or encoding.mapping == "batch":
        return False
    call, text = encoding.call, encoding.call.entry("text", 0)
    is_alone = len(call.args) <= 1 and {"text_pair", "text_target"}.isdisjoint(call.kwargs)
    if not (text and text.site and is_alone and not call.site.branches) or use.tokenizer.assigned("truncation_side"):
        return False
    literals = _literals(_written(text.site))
    if encoding.truncates is not False or "max_length" in call.kwargs:
        # A text has at most one token for each byte, one that marks its start, and two special ones.
        room = max(0, (call.value("max_length").as_(int) or 0) - 3)
        literals = [start.encode()[:room].decode(errors="ignore") for start in literals[:1]]
    # Tokens without brackets of their own may overlap in the text, and an old one may then win.
    if not all(_BRACKETED.fullmatch(each.token or "") for each in use.tokenizer.additions):
        return False
    earlier = (each.token for each in added if each.token and each.site.time < call.site.time)
    new = [token for token in earlier if known.has_token(token) is False]
    return any(token in literal for token in new for literal in literals)


def _written(site: Site) -> cst.CSTNode:
    """Return the expression at the site, or the only one that its variable is given."""
    node = Node.at(site)
    is_set_once = sum(name == node.code for _, name, _ in site.step.scope.history) == 1
    assignment = node.bindings()[0].syntax if is_set_once and len(node.bindings()) == 1 else None
    if isinstance(assignment, cst.Assign) and isinstance(assignment.targets[0].target, cst.Name):
        return assignment.value
    return node.syntax


def _literals(text: cst.CSTNode) -> list[str]:
    """Return the parts of a string, an f-string or a sum of them. Each part that is not written out is empty."""
    if isinstance(text, cst.BinaryOperation) and isinstance(text.operator, cst.Add):
        return _literals(text.left) + _literals(text.right)
    if isinstance(text, cst.FormattedString):
        return [each.value if isinstance(each, cst.FormattedStringText) else "" for each in text.parts]
    return [value if isinstance(text, cst.SimpleString) and isinstance(value := text.evaluated_value, str) else ""]


def _pads_with(case: Case, use: Use, added: list[Addition]) -> bool:
    """Say whether one of the tokens is the pad token, and something pads a batch with it."""
    pads = any(encoding.pads for encoding in use.tokenizer.encodings)
    if use.trainer:
        own_collator = use.trainer.kind == "SFTTrainer" and use.trainer.given("data_collator").is_none
        pads |= own_collator or use.trainer.collation(case.versions) not in ("stack", "unknown")
    return pads and any(each.role == "pad_token" for each in added)
