from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import Case, Hit, Safe, Site, Tokenizer, certain_if, insert_between
from ftfix.knowledge.shared.eos import masks_eos


def on_code(case: Case) -> Iterator[Hit]:
    for tokenizer in case.facts.all(Tokenizer):
        padded = min(_padding_sites(case, tokenizer), key=lambda site: site.time, default=None)
        special = tokenizer.checkpoint.special if tokenizer.checkpoint else {}
        if padded is None or special.get("pad_token") or tokenizer.escaped or not tokenizer.call.complete:
            continue
        settings = [entry.site for entry in tokenizer.assignments if entry.name.startswith("pad_token")]
        # trl's trainers give the tokenizer a pad token themselves.
        trl = [each for each in case.facts.trainers if not each.plain and each.given("processing_class") is tokenizer]
        settings += [each.call.site for each in trl if case.versions.at_least("trl", "0.17")]
        if any(site is None or site.time < padded.time for site in settings):
            continue
        branches_in_loop = padded.loops and len(padded.branches) > 1
        if branches_in_loop and any(site and padded.loops[-1] in site.steps for site in settings):
            continue  # an earlier round of the loop may set it, and skip the padding
        hides_eos = any(masks_eos(case, each) for each in case.facts.trainers if each.padder is tokenizer)
        fix = partial(insert_between, tokenizer.call.site, padded, [tokenizer], "{0}.pad_token = {0}.eos_token")
        assumes = "the model need not learn the EOS token" if hides_eos else ""
        late = " It is set only later." if settings else ""
        evidence = [f"This pads, and {tokenizer.name or 'the tokenizer'} has no pad token.{late}"]
        yield Hit(
            padded,
            evidence,
            fix,
            assumes,
            certainty=certain_if("pad_token" in special),
            safe_because=Safe.CRASHES,
            at_once=any(each.call.site is padded for each in tokenizer.encodings),
            on_first_use=True,
            only_if="the tokenizer has a maximum length" if _may_skip_padding(tokenizer, padded) else "",
        )


def _may_skip_padding(tokenizer: Tokenizer, padded: Site) -> bool:
    """transformers does not pad to `max_length` if neither the call nor the tokenizer has one."""
    calls = [each.call for each in tokenizer.encodings if each.call.site is padded and each.padding != "longest"]
    has_limit = tokenizer.checkpoint is not None and tokenizer.checkpoint.tokenizer_max_length is not None
    return not has_limit and any(call.value("max_length").as_(int) is None for call in calls)


def _padding_sites(case: Case, tokenizer: Tokenizer) -> Iterator[Site]:
    yield from (each.call.site for each in tokenizer.encodings if each.pads)
    for trainer in case.facts.trainers:
        turned_off = trainer.collator is not None and not trainer.collator.call.value("padding", default=True).truth
        if (
            trainer.padder is tokenizer
            and trainer.collation(case.versions) not in ("stack", "unknown")
            and not turned_off
        ):
            yield trainer.started
