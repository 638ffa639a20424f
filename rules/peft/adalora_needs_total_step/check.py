from collections.abc import Iterator
from functools import partial

from ftfix.knowledge.api import Arguments, Call, Case, Const, Hit, set_argument


def on_code(case: Case) -> Iterator[Hit]:
    if not case.versions.at_least("peft", "0.15"):
        return
    for call in case.facts.calls_to("peft.AdaLoraConfig"):
        if not call.args and call.value("total_step").is_none:
            steps, assumes = _steps(case, call)
            fix = partial(set_argument, call, "total_step", steps) if steps else None
            yield Hit(call.site, ["This config has no `total_step`."], fix, assumes, at_once=True)


def _steps(case: Case, call: Call) -> tuple[int | None, str]:
    """The run's own length where it is written, or else the least that peft takes, where nothing goes by it."""
    ends = [call.value(name, default=0).resolved() for name in ("tinit", "tfinal")]
    known = [each.value for each in ends if isinstance(each, Const) and isinstance(each.value, int)]
    if len(known) < len(ends):
        return None, ""
    limits = {each.setting("max_steps").as_(int) or 0 for each in case.facts.all(Arguments)}
    if len(limits) == 1 and (limit := limits.pop()) > sum(known):
        return limit, f"the run takes {limit:,} steps"
    if any(store.name == "total_step" for store in case.facts.stores) or case.facts.calls_to(".set_total_step"):
        return sum(known) + 1, "the script sets the real number of steps before it trains"
    if not case.facts.mentions("update_and_allocate"):
        return sum(known) + 1, "the number does not matter, since the script never calls `update_and_allocate`"
    return None, ""
