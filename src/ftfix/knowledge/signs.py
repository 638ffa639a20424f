"""Matching a problem that is described in words with the rules' `signs`."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from ftfix.knowledge.catalog import pages
from ftfix.knowledge.glossary import in_english
from ftfix.knowledge.ranking import is_common, stem

MAX_TEXT = 4000
SPAN = 22  # a sign's words must all be within this many of the text's
_NEGATION_REACH = 3
# Shares of a sign, by the rarity of its words: for a related rule, and for a possible cause.
_MOST, _NEARLY = 0.6, 0.7
_ENOUGH_WORDS = 3
_GAPS_PER_WORD = 3  # a part of a sign that is more scattered than this is there by chance
_TROUBLE_REACH = 4
_SCATTER_COST = 0.5  # the share of its score that a sign loses if its words are spread over the whole span
# No prose: a line of Trainer's log, which other rules read, and the values that a verbose traceback prints.
_LOGGED = re.compile(r"\{[^{}]*\}|\b\w{1,60}=None\b|'\w{1,60}': \[[^\]]{0,200}\]")
_ABOUT_MODELS = re.compile(
    r"(?i)model|train|tun(?:e|ing)|generat|class|label|loss|predict|eval|token|prompt|lora|adapter|peft|epoch|accuracy|f1"
    r"|inference|reward|grad|gpu|checkpoint|bert|llama|gpt|qwen|mistral|gemma|whisper|t5|llm|metric|batch|dpo|merg|weights"
    r"|wav2vec|learning rate|sft|grpo|mixtral|deepspeed|fsdp|resum"
)
# Phrases, and what each is read as. They are replaced in this order.
_PHRASES = (
    (r"n['’]t\b", " not"),  # noqa: RUF001
    (r"\b(?:out.o[fn]|not enough|insufficient).(?:gpu |cuda )?(?:memory|vram)\b", "oom"),
    (r"\b(process|script|job|program) (?:\w+ )?(?:not|never) (?:finish|end|exit)\w*", r"\1 hangs"),
    (r"\b(?:appear|seem)(?:s|ed)? to\b", " "),
    (r"\bineffective\b|\bnot (?:effective|tak\w+ effect)\b", "no effect"),
    (r"\bwav2vec ?2(?:\.0)?\b", "wav2vec2"),
    (r"\bblock(?:s|ed|ing)? (?=(?:at|on)\b)", "hangs "),
    (r"\bmessed up\b|\bmakes? no sense\b|\brandom (?:characters|symbols|words)\b", "nonsense"),
    (r"\bcontinu\w+ (?:the )?(?=train)", "resume "),
    (r"\bstart\w* (?:all )?over\b|\bfrom (?:0|zero|the beginning)\b(?![.,]\d)", r"\g<0> scratch"),
    (r"\bpre.trained\b", "pretrained"),
    (r"takes forever", "slow"),
    (r"\bfine.?tun\w*|\b(?:tuned|tuning|sft)\b", "training"),
    (r"label_0", "label0"),
    (r"\b(?:over and over|again and again)\b", "repeat"),
    (r"\b(?:go|goes|going|went) up\b", "increase"),
    (r"\b(?:not|never|barely|hardly) chang\w+|\b(?:no|not (?:\w+ )?any) (?:change|difference)s?\b", "same"),
    (r"\b\d ?kb?\b", "kb"),
    (r"(?<![\d.])0\.0+(?!\d)", "0"),
    (r"\b0\.69\d*", "0.693"),
    (r"\b(?:very|extremely|really|quite)\b", " "),
)
# Words that people use for one another. Each group is read as its first word.
_SAME = (
    "not no non never without cannot cant wont dont doesnt didnt isnt arent none nothing neither nor barely hardly "
    "fails unable missing lacks",
    "same identical exactly constant equal unchanged flat stuck plateau stalls stays remains frozen",
    "different differ vary varies varying inconsistent mismatch discrepancy fluctuates nondeterministic",
    "worse poor poorly bad badly terrible degraded degrades degradation lower low awful",
    "decrease drop drops dropped dropping fall falls fell down declines",
    "increase grow grows grew rise rises rose climbs creeps leak leaks accumulates",
    "improve better converge learn progress",
    "stop stops stopped stopping end terminate finish halt",
    "output generate answer response respond reply replies completion predict inference result produce "
    "probability probabilities",
    "nonsense gibberish garbage garbled incoherent meaningless junk nonsensical weird strange noise",
    "repeat rambles rambling repetition repetitive loop loops echo echoes copies parrots",
    "load reload restore",
    "evaluation eval validation val valid dev evaluate",
    "accuracy f1 score performance perform acc quality wer bleu rouge cer",
    "class label category",
    "adapter lora qlora peft",
    "every each all always everything regardless whatever",
    "one single",
    "zero 0",
    "nan inf",
    "prompt question instruction input",
    "memory vram ram",
    "base original pretrained untrained untuned vanilla",
    "empty blank whitespace",
    "slow slower slowly",
    "hang hangs freezes deadlock",
    "upgrade update",
    "add added new special custom extra",
    "huge large big bigger larger",
    "tiny small smaller",
    "gpu gpus cuda",
    "cut truncated incomplete abruptly",
    "explode diverge spike spikes jump jumps",
    "show print log logs logged logging report display appear",
    "time run runs",
    "call trigger invoke",
    "sudden suddenly sharp sharply",
    "resume resumed resuming restart",
    "checkpoint ckpt",
    "forever endless endlessly nonstop indefinitely infinite infinitely",
    "unrelated irrelevant",
    "keep keeps continue continues",
    "multiple multi several two 2 4 8",
    "kb kilobytes bytes",
    "killed sigkill",
    "eos endoftext",
    "immediately instantly",
)
# These say what is wrong. Without them the rest of a sign only names the setting, which any report may share.
_TROUBLE = {
    *("same", "different", "worse", "nonsense", "repeat", "slow", "hang", "oom", "nan", "zero", "empty", "cut"),
    *("explode", "forever", "unrelated", "killed", "kb", "increase", "decrease", "sudden"),
    *("start", "beginn", "stair"),
}


class _Seen(NamedTuple):
    rule: str
    sign: str
    found: set[str]
    share: float
    gaps: int  # other words of the text between the sign's


def ranked_by_signs(text: str) -> list[tuple[str, float, str]]:
    """List the rules that have a sign in the text, each with a score and its best sign.

    If no sign is there in full, those that lack only a small part count.
    """
    partial = _partial_signs(text)
    whole = [each for each in partial if each.share == 1]
    nearly = [each for each in partial if each.share >= _NEARLY and len(each.found) >= _ENOUGH_WORDS]
    nearly = [each for each in nearly if each.gaps <= _GAPS_PER_WORD * len(each.found)]
    nearly = list(filter(_shows_its_trouble, nearly))
    by_rule: dict[str, list[_Seen]] = {}
    for each in whole or nearly:
        by_rule.setdefault(each.rule, []).append(each)
    ranked = []
    for rule, seen in by_rule.items():
        best = max(seen, key=lambda each: _weight(each.found) * _closeness(each))
        together = _weight(concept for each in seen for concept in each.found)
        ranked.append((rule, _closeness(best) * (_weight(best.found) + together) / 2, best.sign))
    return sorted(ranked, key=lambda each: -each[1])


def is_mostly_shown(rule: str, text: str) -> bool:
    """Tell whether the text has most of one of the rule's signs, with the word for what is wrong."""
    return any(each.rule == rule and _shows_its_trouble(each) for each in _partial_signs(text))


def _shows_its_trouble(seen: _Seen) -> bool:
    return _TROUBLE.intersection(_concepts(seen.sign)) <= seen.found


def _closeness(seen: _Seen) -> float:
    """Words that stand together are one statement. Far apart, they may belong to several."""
    return 1 - _SCATTER_COST * seen.gaps / SPAN


def nearly_shown(text: str) -> dict[str, float]:
    """Score the rules that have most of a sign in the text."""
    scores: dict[str, float] = {}
    for each in _partial_signs(text):
        scores[each.rule] = max(scores.get(each.rule, 0), _weight(each.found))
    return scores


@lru_cache(maxsize=2)
def _partial_signs(text: str) -> list[_Seen]:
    given = _described(text)
    seen = []
    for rule, own in _signs().items():
        for sign, wanted in own:
            if _weight(set(wanted).intersection(given)) < _MOST * _weight(wanted):
                continue
            found, gaps = _found_together(wanted, given)
            share = 1.0 if found == set(wanted) else _weight(found) / _weight(wanted)
            if share >= _MOST:
                seen.append(_Seen(rule, sign, found, share, gaps))
    return seen


def _described(text: str) -> list[str]:
    text = in_english(re.sub("[!\uff01]{5,}", " only exclamation marks ", text[:MAX_TEXT]))
    return _concepts(_LOGGED.sub(" ", text)) if _ABOUT_MODELS.search(text) else []


def _weight(concepts: Iterable[str]) -> float:
    return sum(_rarity()[each] for each in set(concepts))


@cache
def _rarity() -> dict[str, float]:
    signs = _signs()
    rules_with = Counter(concept for own in signs.values() for concept in {c for _, each in own for c in each})
    return {concept: math.log(1 + len(signs) / rules) for concept, rules in rules_with.items()}


def _found_together(wanted: list[str], given: list[str]) -> tuple[set[str], int]:
    """Give the largest part of a sign that is close together, and negated where the sign negates it, with its gaps."""
    negated = {word for before, word in pairwise(wanted) if before == "not"}
    places = []
    for at, word in enumerate(given):
        if word in negated:
            fits = "not" in given[max(0, at - _NEGATION_REACH) : at]
        else:
            fits = word in wanted and (given[at - 1 : at] != ["not"] or "not" in wanted)
        if fits:
            places.append(at)
    if len(set(wanted)) > 1:
        places = [at for at in places if given[at] != "same" or _is_beside_another(at, places, given)]
    spans = ({given[at] for at in places if start <= at < start + SPAN} for start in places)
    found = max(spans, key=_weight, default=set())
    if not negated <= found:
        return set(), 0
    return found | {"not"} if negated else found, _fewest_gaps(found, places, given)


def _is_beside_another(at: int, places: list[int], given: list[str]) -> bool:
    """Anything can be "the same". Far from the sign's other words, it is said of something else."""
    return any(abs(other - at) <= _TROUBLE_REACH and given[other] != given[at] for other in places)


def _fewest_gaps(found: set[str], places: list[int], given: list[str]) -> int:
    last: dict[str, int] = {}
    shortest = SPAN
    for at in places:
        if given[at] in found:
            last[given[at]] = at
            if len(last) == len(found):
                shortest = min(shortest, at - min(last.values()) + 1)
    return shortest - len(found)


def _concepts(text: str) -> list[str]:
    plain = text.lower()
    for phrase, meaning in _PHRASES:
        plain = re.sub(phrase, meaning, plain)
    words = re.findall(r"\d+(?:\.\d+)?|[a-z][a-z0-9]*", plain)
    same = _same()
    return [same.get(stem(word), stem(word)) for word in words if word == "all" or not is_common(word)]


@cache
def _same() -> dict[str, str]:
    return {stem(word): group.partition(" ")[0] for group in _SAME for word in group.split()}


@cache
def _signs() -> dict[str, list[tuple[str, list[str]]]]:
    listed = {rule: page.keys.get("signs") for rule, page in pages().items()}
    return {rule: [(sign, _concepts(str(sign))) for sign in own] for rule, own in listed.items() if type(own) is list}
