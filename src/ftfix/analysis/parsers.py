"""What HfArgumentParser and TrlParser accept in a script, and the flags and config keys that they are given."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import libcst as cst

from ftfix.analysis.configs import read_config
from ftfix.analysis.definitions import Class
from ftfix.analysis.facts import Facts, Parser
from ftfix.analysis.nodes import Node
from ftfix.analysis.sites import Site
from ftfix.analysis.values import UNKNOWN, Call, Const, Entry, Map, Ref, Seq, Thing, Value
from ftfix.errors import InputError
from ftfix.launch.flags import Flag, FlagEditor, flags_in, span_of
from ftfix.launch.launchers import TRL_LAUNCHER_OPTIONS
from ftfix.launch.model import Launch
from ftfix.launch.words import Word
from ftfix.source.frameworks import is_config
from ftfix.source.workspace import Workspace

TRL_CONFIGS = {name.lower(): f"{name}Config" for name in ("SFT", "DPO", "GRPO", "KTO", "RLOO", "Reward")}
# The fields that trl's script for a trainer adds. They are in no exported class.
_TRL_SCRIPT_FIELDS = {"config", "env", "reward_funcs", "reward_model_name_or_path"}
_READS_FLAGS = ("parse_args_into_dataclasses", "parse_args_and_config", "parse_args")
_HIDES_FLAGS = re.compile(r"\baliases\b|argv(?:\[.*\])? *=[^=]|argv\.(?:pop|remove)|del +sys\.argv")
_PLAIN_OPTIONS = {"dataclass_types", "description", "prog", "usage", "epilog", "formatter_class"}
_NAMES_CONFIG = re.compile(r"""["']([^"'\s]+\.(?:json|ya?ml))["']""")
_MAX_CONFIG_BYTES = 50_000  # a larger file is data
_READS_FILE = {"parse_yaml_file": "yaml_file", "parse_json_file": "json_file"}


@dataclass(eq=False)
class FlagEntry(Entry):
    editor: FlagEditor | None = field(default=None, kw_only=True)  # None for a flag in Python code


def trl_parser(trainer: str) -> Parser:
    """Describe the parser of `trl TRAINER`."""
    names = ("ScriptArguments", "ModelConfig", "DatasetMixtureConfig", TRL_CONFIGS.get(trainer, "SFTConfig"))
    return Parser([("trl", name) for name in names], set(_TRL_SCRIPT_FIELDS), complete=trainer in TRL_CONFIGS)


def config_entries(path: Path, workspace: Workspace) -> list[Entry]:
    """List a config's top-level keys. One that is missing or damaged has none."""
    try:
        document = workspace.read(path)
    except InputError:
        return []
    config = read_config(document, "json" if path.suffix.lower() == ".json" else "yaml")
    return list(config.entries.values()) if isinstance(config, Map) else []


def recipe_entries(path: Path, workspace: Workspace) -> list[Entry]:
    return [entry for entry in config_entries(path, workspace) if not TRL_LAUNCHER_OPTIONS.fullmatch(entry.name)]


def parsers_of(facts: Facts, workspace: Workspace, launch: Launch | None, config: Path | None) -> list[Parser]:
    """Find the script's parsers. `config` is a file that the user says it reads."""
    given = _Given(workspace, launch, config)
    if launch and launch.trainer:
        recipe = given.path_after_config(launch.words)
        keys = recipe_entries(recipe, workspace) if recipe else []
        return [replace(trl_parser(launch.trainer), given=keys + given.flags())]
    made = [call.result for call in facts.calls_to("transformers.HfArgumentParser", "trl.TrlParser")]
    things = [each for each in dict.fromkeys(made) if isinstance(each, Thing)]
    parsers = [_parser(each, given) for each in [each for each in things if each.calls or each.escaped] or things]
    # Which of several parsers runs may depend on the flags. An alias or a changed `sys.argv` hides what it gets.
    if len(parsers) > 1 or (parsers and any(_HIDES_FLAGS.search(unit.code) for unit in facts.units)):
        return [replace(each, complete=False) for each in parsers]
    return parsers


def offered_options(facts: Facts, workspace: Workspace, launch: Launch | None) -> list[Entry]:
    """List the keys, at any depth, of the configs that the command names, or else the code; and then the flags."""
    given = _Given(workspace, launch, None)
    in_command = [word.text.rpartition("=")[2] for word in given.words]
    in_code = [name for unit in facts.units for name in _NAMES_CONFIG.findall(unit.code)]
    keys: list[Entry] = []
    for names in (in_command, in_code):
        paths = dict.fromkeys(path for name in names if is_config(Path(name)) and (path := given.file(name)))
        small = (path for path in paths if path.stat().st_size <= _MAX_CONFIG_BYTES)
        known = {entry.name for entry in keys}
        keys += [key for path in small for key in _nested(config_entries(path, workspace)) if key.name not in known]
    return keys + given.flags()


def _nested(entries: Iterable[Entry]) -> Iterator[Entry]:
    for entry in entries:
        yield entry
        if isinstance(entry.value, Map):
            yield from _nested(entry.value.entries.values())


def _parser(made: Thing, given: _Given) -> Parser:
    parser = Parser([], {"config", "env"} if made.call.last == "TrlParser" else set(), complete=not made.escaped)
    parser.made = made
    # Options such as `parents` and `prefix_chars` change which flags it takes.
    parser.complete &= made.call.complete and made.call.kwargs.keys() <= _PLAIN_OPTIONS
    types = made.call.value("dataclass_types", 0).resolved()
    classes = types.items if isinstance(types, Seq) and types.complete else [types]
    for each in classes:
        for base in each.lineage() if isinstance(each, Class) else [each]:
            _add_fields(base, parser)
    for call in made.called("add_argument"):
        flags = [entry.value.as_(str) for entry in call.args]
        parser.own |= {flag.lstrip("-").replace("-", "_") for flag in flags if flag}
        parser.complete &= all(flags) and call.complete
    for call in made.calls:
        keeps_rest = call.value("return_remaining_strings", None, False).truth is not False
        earlier = set(parser.given)
        if not (keeps_rest or call.site.guarded):
            _add_given(call, parser, given)
        elif not call.site.guarded and _drops_rest(call, len(classes)):
            known = len(parser.given)
            _add_given(call, parser, given)
            parser.ignored += parser.given[known:]
        parser.readers |= {entry: call for entry in parser.given if entry not in earlier}
    return parser


def _drops_rest(call: Call, classes: int) -> bool:
    """Whether the flags that no field takes go to a variable that nothing reads."""
    node = Node.at(call.site)
    assigned = node.parent.syntax
    if call.last != "parse_args_into_dataclasses" or not isinstance(assigned, cst.Assign):
        return False
    target = assigned.targets[0].target
    if call.value("return_remaining_strings", None, False).truth is not True or not isinstance(target, cst.Tuple):
        return False
    rest = target.elements[-1].value if len(target.elements) > classes else None
    # Another parser may read the same command line.
    reads_again = re.search(r"\bargv\b|\bparse_(known_)?args\(", node.unit.code)
    return isinstance(rest, cst.Name) and not reads_again and not node.part(node.unit.tree).variables(rest.value)


def _add_fields(base: Value, parser: Parser) -> None:
    if isinstance(base, Class):
        parser.own |= set(base.fields or ())
        parser.defaults += _defaults_of(base) if base.library_base else []
    elif isinstance(base, Ref) and re.fullmatch(r"(?:transformers|trl|peft)\.\w+", base.name):
        package, _, name = base.name.partition(".")
        parser.owners.append((package, name))
        parser.complete &= "vllm_serve" not in base.path  # it has other ScriptArguments
    else:
        parser.complete = False


def _defaults_of(made: Class) -> list[Entry]:
    defaults = []
    for name in made.fields or ():
        value = made.scope.names.get(name)
        if isinstance(value, Const) and isinstance(value.place, Site):
            statement = value.place.step.span
            if statement.code.startswith(f"{name}:"):
                defaults.append(Entry(name, value, key=statement.between(statement.start, statement.start + len(name))))
    return defaults


def _add_given(call: Call, parser: Parser, given: _Given) -> None:
    lenient = call.value("allow_extra_keys", 1, False).truth is not False
    keys: list[Entry] = []
    if call.last in _READS_FLAGS:
        written = call.value("args", 0).resolved()
        words = given.words if written.is_none else _words_in_code(written)
        parser.given += given.flags() if written.is_none else _flags_in_code(written, words)
        if call.last == "parse_args_and_config":
            parser.reads_config = True
            lenient = call.value("fail_with_unknown_args", 2, True).truth is not True
            path = given.path_after_config(words) or given.config
            keys = config_entries(path, given.workspace) if path else []
    elif call.last in _READS_FILE:
        parser.reads_config = True
        path = given.file(call.value(_READS_FILE[call.last], 0).as_(str))
        keys = config_entries(path, given.workspace) if path else []
    elif call.last == "parse_dict" and isinstance(settings := call.value("args", 0).resolved(), Map):
        keys = list(settings.entries.values())
    parser.given[:0] = keys
    parser.ignored += keys if lenient else []


def _words_in_code(written: Value) -> list[Word]:
    items = written.items if isinstance(written, Seq) else []
    return [Word.computed(item.as_(str) or "") for item in items]


def _flags_in_code(written: Value, words: Sequence[Word]) -> list[Entry]:
    entries: list[Entry] = []
    for flag in flags_in(words):
        item = written.item(Const(flag.position))
        if isinstance(item, Const) and item.place:
            entries.append(FlagEntry(flag.name, flag_value(flag), key=item.place))
    return entries


def flag_value(flag: Flag) -> Value:
    if not flag.values:
        return Const(True)
    text = flag.values[0].text
    if len(flag.values) > 1 or not flag.values[0].is_known:
        return UNKNOWN
    if text.lower() in ("true", "yes", "false", "no") and not flag.name.endswith("strategy"):
        return Const(text.lower() in ("true", "yes"))
    try:
        return Const(int(text) if text.isdecimal() else float(text))
    except ValueError:
        return Const(text)


@dataclass(frozen=True)
class _Given:
    """What is known of the script's command line."""

    workspace: Workspace
    launch: Launch | None
    config: Path | None

    @property
    def words(self) -> Sequence[Word]:
        return self.launch.words if self.launch else ()

    def flags(self) -> list[Entry]:
        if self.launch is None:
            return []
        entries: list[Entry] = []
        for flag in flags_in(self.words):
            key, editor = span_of(flag.key, self.workspace), FlagEditor(flag, self.launch, self.workspace)
            entries.append(FlagEntry(flag.name, flag_value(flag), key=key, editor=editor))
        return entries

    def path_after_config(self, words: Sequence[Word]) -> Path | None:
        named = [flag.values[0].text for flag in flags_in(words) if flag.name == "config" and flag.values]
        return self._found(named[0]) if named else None

    def file(self, name: str | None) -> Path | None:
        """Find the config that is parsed. Where its name was lost on the way, it is the script's only argument."""
        if name is None and len(self.words) == 1 and is_config(Path(self.words[0].text)):
            name = self.words[0].text
        return self.config if name is None else self._found(name)

    def _found(self, name: str) -> Path | None:
        launch = self.launch
        folders = [launch.folder] if launch and launch.folder else [self.workspace.root]
        if launch and not launch.folder:
            folders.append(launch.script.parent)
        return next(filter(os.path.isfile, (Path(os.path.normpath(folder / name)) for folder in folders)), None)
