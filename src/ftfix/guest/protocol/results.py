"""What the guest tells ftfix: events while an attempt runs, and its result. These are facts, not verdicts."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from .codes import Obstacle, Substituted, Substitution
from .memory import MemoryLog
from .observations import Observations


class Stage(Enum):
    STARTING = "starting"
    LOADING_DATA = "loading-data"
    PREPARING_DATA = "preparing-data"
    LOADING_MODEL = "loading-model"
    TRAINING = "training"
    EVALUATING = "evaluating"
    SAVING = "saving"


@dataclass(frozen=True)
class Entered:
    """An event: the script is at this stage."""

    stage: Stage
    done: int | None = None  # rows, steps or batches
    total: int | None = None


@dataclass(frozen=True)
class Exited:
    """An event: the attempt's process has ended."""

    code: int


class Origin(Enum):
    """Whose code raised an exception."""

    SCRIPT = "script"
    LIBRARY = "library"  # or a stand-in that raises as the library would
    GUEST = "guest"


@dataclass(frozen=True)
class Raised:
    """The exception that ended the script."""

    traceback: str  # without the guest's frames
    kinds: tuple[str, ...]  # its class, and that class's bases
    message: str
    origin: Origin
    place: str = ""  # the innermost frame, as FILE:LINE
    statement: str = ""  # that frame's line
    condition: str = ""  # that the script's own `assert` or `raise` there depends on
    functions: tuple[str, ...] = ()  # of all the frames
    classes: tuple[str, ...] = ()  # whose methods those are
    cause: str = ""  # the class of the exception that it was raised from
    module: str = ""  # that could not be imported
    has_filename: bool = False  # Python's own file calls set one, and native code does not
    existing_files: tuple[str, ...] = ()  # those that the message quotes, and that the script can see
    in_existing_folders: tuple[str, ...] = ()  # quoted paths whose folder exists, and so are no Hub names
    switched_off: bool = False  # the message names the stand-in for a service
    parses_output_of: str = ""  # a program that was skipped
    parses_generated_text: bool = False  # which a random model wrote
    depends_on_predictions: bool = False  # which a trained model would change
    counts_the_steps: bool = False  # the script's own check refused a count of steps or rounds
    outruns_the_history: bool = False  # it wants more entries of a trainer's log than there are
    misreads_attentions: bool = False  # of which a tiny model has fewer heads
    checks_tiny_shape: bool = False  # the script's own check refused a shape that only a stand-in has
    checks_a_size: bool = False  # the script's own check refused a count of parameters or bytes
    refused_by_gpus: bool = False  # the guest raised it as a run on GPUs would, for a fault of the script
    provoked_by: Obstacle | None = None  # what the guest refused or saw fail, if the exception came of that

    def is_a(self, *kinds: str) -> bool:
        return any(kind in self.kinds for kind in kinds)

    @property
    def is_within_a_batch(self) -> bool:
        """Whether it came while one batch was made, or went through the model."""
        return bool({"forward", "backward", "fetch"} & set(self.functions))


@dataclass(frozen=True)
class Shortcuts:
    """What the dry run left out, as far as that can make a correct script fail."""

    passes: tuple[tuple[int, int], ...] = ()  # how many rows or rounds each shortened pass had, of how many
    results_cut: bool = False  # one of them did not train, and the script may have kept what it computed
    cropped_sizes: tuple[int, ...] = ()  # of long rows, as the script's own layers and hooks saw them
    out_of_time: bool = False  # for whole passes
    changed_in_loops: tuple[str, ...] = ()  # variables
    assigned_at_times: tuple[str, ...] = ()  # variables that a loop sets only in some rounds
    called_at_times: tuple[str, ...] = ()
    skipped_programs: tuple[str, ...] = ()  # that the script may count on
    smaller_batches: bool = False  # than the Trainer's
    too_long_to_train: bool = False  # a trainer's run, even for a thorough attempt
    may_train: bool = False  # it made an optimizer, and ran a model
    sampled: bool = False  # from a random model
    probed: bool = False  # the guest ran the script's model for a measurement
    partial_mirror: bool = False  # the working folder was too large to copy


@dataclass(frozen=True)
class Result:
    raised: Raised | None = None
    obstacle: Obstacle | None = None  # that stopped the script, with no exception of its own
    progress: int = 0  # milestones passed; only comparable between attempts at one script
    stages: tuple[Stage, ...] = ()  # that were reached, the latest last
    losses: tuple[float, ...] = ()
    substitutions: tuple[Substitution, ...] = ()
    shortcuts: Shortcuts = field(default_factory=Shortcuts)
    observed: Observations = field(default_factory=Observations)
    memory: MemoryLog | None = None  # of an estimate
    # The widths that the tiny models have, and those that they stand in for.
    tiny_sizes: tuple[int, ...] = ()
    real_sizes: tuple[int, ...] = ()
    wanted_environment: dict[str, str] = field(default_factory=dict)  # that a new guest must start with
    problems: tuple[str, ...] = ()  # exceptions in the guest's own code that did not end the run
    python: str = ""
    output: str = ""  # the end of what the script printed

    def substituted(self, code: Substituted) -> list[dict[str, Any]]:
        """Give the details of each substitution of this kind."""
        return [each.details for each in self.substitutions if each.code is code]
