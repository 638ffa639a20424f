"""The proof for a fault that depends on what the script's variables hold."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterable, Iterator

from ftfix.analysis.facts import Facts
from ftfix.analysis.first_use import first_use
from ftfix.analysis.proof.constants import changes_in_place, worked_out
from ftfix.analysis.proof.language import unlisted_for_values
from ftfix.analysis.proof.route import Route, harmless, is_lazy
from ftfix.analysis.proof.runs import unusual_runs
from ftfix.analysis.proof.script import Script, sites_among
from ftfix.analysis.proof.state import unfollowed
from ftfix.analysis.proof.surroundings import unusual_loads
from ftfix.analysis.sites import Place, Site
from ftfix.analysis.training import Model, Pretrained, Trainer
from ftfix.analysis.values import Call, Const, Value


def state_doubts(script: Script, place: Place, raised_at: Site | None, *, at_once: bool) -> Iterator[str]:
    facts, takers, node = script.facts, script.takers(place), script.program.at(place.span)
    sites = sites_among(place, *(call.site for call, _ in takers), raised_at)
    if not (sites or node):
        return  # an option in a config or on a command line
    if any(_is_default(entry.value.resolved()) for _, entry in takers):
        yield "the option keeps its default"
    needs_a_use = not at_once or is_lazy(script, sites)
    uses = _uses(facts, sites) if needs_a_use else []
    if needs_a_use and not uses:
        yield "the script uses what is made here"
    involved = objects_of(call for call in facts.calls if call.site in sites)
    involved |= set() if raised_at else objects_of(uses)
    route = Route(script, sites + [use.site for use in uses], None if isinstance(place, Site) else node)
    yield from route.doubts()
    if any(use.name == "peft.get_peft_model" and not isinstance(use.value("model", 0), Model) for use in uses):
        yield "the model has the usual layers"
    yield from value_doubts(route, involved)
    for trainer in facts.trainers:
        if trainer in objects_of(uses):
            yield from unusual_runs(trainer)
            if facts.mentions("streaming", "to_iterable_dataset"):  # a trainer ends well on an empty stream
                yield "the stream has rows"


def value_doubts(route: Route, involved: Collection[Value | None], faults: Collection[Site] = ()) -> Iterator[str]:
    """Yield what may have changed a value unseen. The calls at the `faults` are known not to be listed ones."""
    script, facts, sites = route.script, route.script.facts, route.sites
    yield from harmless(route.earlier(unlisted_for_values(script.program)))
    yield from harmless(_hidden_variables(script, sites))
    changes = list(changes_in_place(script.program))
    yield from harmless(route.earlier(changes))
    yield from harmless(each for each in changes if isinstance(each.op, ast.BitOr))  # a library may have the dict
    # Weights on this device hold no values, so no index is out of range.
    yield from harmless(route.earlier(each for each in script.program.all(ast.Constant) if each.value == "meta"))
    until = max((site.time for site in sites), default=0)
    yield from load_doubts(script, [each for each in facts.all(Pretrained) if each.call.site.time <= until])
    doubts = [site for site in unfollowed(facts, until) if site not in faults]
    # A trainer changes the model, the tokenizer and the arguments that it is given.
    others = (each.call.site for each in facts.trainers if each not in involved)
    doubts += [site for site in others if site.time < until]
    if sites and _runs_in_another_order(script, sites[0]):
        doubts += [store.site for store in facts.stores if store.name and store.site.time > sites[0].time]
    yield from harmless(script.nodes(doubts))
    yield from harmless(worked_out(script, until))
    yield from harmless(script.forks.worked_out(until))


def load_doubts(script: Script, loaded: Iterable[Pretrained]) -> Iterator[str]:
    return harmless(script.nodes(site for each in loaded for site in unusual_loads(script.facts, each)))


def objects_of(calls: Iterable[Call]) -> set[Value | None]:
    return {each for call in calls for each in (call.receiver, call.result)}


def _uses(facts: Facts, sites: list[Site]) -> list[Call]:
    """Return the calls that put the fault to work."""
    uses = [use for site in sites if (use := first_use(facts, site))]
    trainers = [use.result for use in uses if isinstance(use.result, Trainer)]
    return uses + [call for trainer in trainers for call in trainer.called("train", "evaluate")[:1]]


def _hidden_variables(script: Script, sites: list[Site]) -> Iterator[ast.AST]:
    """Yield the lambdas and comprehensions that give a variable's name another meaning. A rule may confuse the two."""
    scopes = dict.fromkeys(scope for call in script.facts.calls for scope in call.site.step.scope.chain())
    loaded = {name for scope in scopes for _, name, value in scope.history if isinstance(value, Pretrained)}
    targets = (each for clause in script.program.all(ast.comprehension) for each in ast.walk(clause.target))
    yield from (each for each in targets if isinstance(each, ast.Name) and each.id in loaded)
    for site in sites:
        variables = site.step.scope.visible(site.time) if site.steps else {}
        around = (each for node in script.nodes([site]) for each in script.program.ancestors(node))
        for function in (each for each in around if isinstance(each, ast.Lambda)):
            if any(isinstance(each, ast.arg) and each.arg in variables for each in ast.walk(function.args)):
                yield function


def _runs_in_another_order(script: Script, site: Site) -> bool:
    """Say whether the code may run after what the interpreter read later: it is put off, or it repeats."""
    around = (each for node in script.path(site) for each in script.program.ancestors(node))
    is_put_off = any(isinstance(each, ast.GeneratorExp | ast.Lambda | ast.For | ast.While) for each in around)
    return is_put_off or is_lazy(script, [site])


def _is_default(value: Value) -> bool:
    return isinstance(value, Const) and value.assumed and not value.in_force
