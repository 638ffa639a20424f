from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import ErrorCase, Hit, literal
from ftfix.knowledge.shared.feeds import loop_feeds


def on_error(case: ErrorCase) -> Iterator[Hit]:
    for feed in loop_feeds(case):
        site = feed.loaders[0].call.site
        if not case.facts.calls_to(".set_format", ".with_format"):
            yield Hit(
                site,
                ["The script calls neither `set_format` nor `with_format`."],
                partial(feed.chained, f"with_format({literal('torch', site)})"),
                assumes="the loop wants every column of numbers as a tensor",
            )
        elif texts := feed.text_columns:
            evidence = [f"`{texts[0]}` is text, which stays a list in any format."]
            yield Hit(site, evidence, partial(feed.without, texts), f"the loop has no use for `{texts[0]}`")
