"""The proof for an import, a keyword or an attribute that the release lacks."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from ftfix.analysis.proof import callees as known
from ftfix.analysis.proof.exits import training
from ftfix.analysis.proof.program import Function, Program, binds, name_of
from ftfix.analysis.proof.route import Route, harmless
from ftfix.analysis.proof.script import Script, sites_among
from ftfix.analysis.proof.spreads import changes_to_keywords
from ftfix.analysis.proof.stock import stores_of
from ftfix.analysis.proof.wrong_values import load_doubts, objects_of, value_doubts
from ftfix.analysis.sites import Place, Site
from ftfix.analysis.training import Pretrained


def name_doubts(script: Script, place: Place, errors: Sequence[str], raised_at: Site | None) -> Iterator[str]:
    program, takers = script.program, script.takers(place)
    node = program.at(place.span)
    if isinstance(node, Function):
        yield from _override_doubts(script, node, errors, raised_at)
        return
    faults = sites_among(place, *(call.site for call, _ in takers))
    route = Route(script, faults + sites_among(raised_at), None if faults else node)
    yield from route.doubts(errors)
    calls = [(found, entry) for call, entry in takers if isinstance(found := script.node(call.site), ast.Call)]
    for call, entry in calls:
        if not _is_written_in(call, node):
            yield from harmless(changes_to_keywords(script.forks, call, entry.name))
    callees = [call.func for call, _ in calls] or _callee_of(node)
    yield from harmless(route.earlier(stores_of(program, _names_in(node, *callees))))
    if isinstance(node, ast.alias):
        yield from harmless(route.earlier(known.spellings(program, node.name)))
    objects = objects_of(call for call in script.facts.calls if call.site in route.sites)
    yield from load_doubts(script, [each for each in objects if isinstance(each, Pretrained)])
    needs_values = bool(raised_at)
    for callee in callees:
        if known.is_library_name(program, callee):
            yield from harmless(route.earlier(known.uses_as_values(program, callee)))
        elif known.is_library_object(program, callee):
            yield from harmless(route.earlier(known.spellings(program, name_of(callee))))
        elif known.is_plain_variable(program, callee):
            needs_values = True
        else:
            yield from harmless([callee])
    if needs_values:
        yield from value_doubts(route, {*objects, *script.facts.trainers[:1]}, faults)


def _callee_of(node: ast.AST | None) -> list[ast.expr]:
    if isinstance(node, ast.Call):
        return [node.func]
    return [node] if isinstance(node, ast.Attribute) else []


def _names_in(*nodes: ast.AST | None) -> set[str]:
    return {each.name.rpartition(".")[2] if isinstance(each, ast.alias) else name_of(each) for each in nodes if each}


def _is_written_in(call: ast.Call, node: ast.AST | None) -> bool:
    """Say whether the node is an argument of the call, and not an item of something that is spread."""
    keywords = [each for each in call.keywords if each.arg]
    return node in (*call.args, *keywords, *(each.value for each in keywords))


def _override_doubts(script: Script, method: Function, errors: Sequence[str], trains_at: Site | None) -> Iterator[str]:
    """A trainer calls the method in every step, so a script that trains in no other way must crash."""
    yield from harmless(_other_ways_to_train(script.program, method))
    if trains_at:
        route = Route(script, [trains_at])
    elif script.is_imported:
        route = Route(script, [], method)
    else:
        yield "the script trains with this class"
        return
    yield from route.doubts(errors)


def _other_ways_to_train(program: Program, method: Function) -> Iterator[ast.AST]:
    made = program.parent(method)
    if not known.is_plain_subclass(program, made):
        yield made
    yield from (each for each in program.reads(made) if not program.call_of(each))
    others = (use for use, path in program.imported_uses if path.endswith("Trainer"))
    yield from (each for each in others if not isinstance(program.parent(each), ast.ClassDef | ast.arg | Function))
    yield from (each for each in training(program, by_hand=True) if not program.holds(method, each))
    yield from (each for each in program.named("training_step") if isinstance(each, Function) and each is not method)
    stores = (each for name in (method.name, "train") for each in program.named(name) if binds(each))
    yield from (each for each in stores if isinstance(each, ast.Attribute))
