"""Deciding whose fault a failure is: the script's, the dry run's, the machine's or ftfix's."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any

from ftfix.dryrun.attempt import last_error
from ftfix.dryrun.launchers import launch_obstacle
from ftfix.guest.protocol.codes import Blocked, Obstacle, Substituted
from ftfix.guest.protocol.results import Origin, Raised, Result, Stage


class Party(Enum):
    SCRIPT = "script"
    DRY_RUN = "dry-run"
    MACHINE = "machine"
    FTFIX = "ftfix"


@dataclass(frozen=True)
class Blame:
    party: Party
    obstacle: Obstacle | None = None  # unless it is the script's


# Every other obstacle is the dry run's.
_PARTIES = {
    **dict.fromkeys((Blocked.PLATFORM, Blocked.NOT_STARTED, Blocked.SLOW_IMPORTS), Party.MACHINE),
    **dict.fromkeys((Blocked.NOT_INSTALLED, Blocked.NO_NLTK_DATA, Blocked.KILLED_BY_SYSTEM), Party.MACHINE),
    **dict.fromkeys((Blocked.NO_NETWORK, Blocked.MODEL_NOT_FETCHED), Party.MACHINE),
    **dict.fromkeys((Blocked.ADAPTER_NOT_FETCHED, Blocked.DATASET_NOT_FETCHED), Party.MACHINE),
    **dict.fromkeys((Blocked.NOT_SET_UP, Blocked.INTERNAL_ERROR), Party.FTFIX),
    **dict.fromkeys((Blocked.UNSUPPORTED_RELEASE, Blocked.UNGUARDED_RELEASE), Party.FTFIX),
}

# These are all messages of Python or of a library.
_MISSING_FILE = re.compile(r"No such file|Unable to find|Couldn't find|not a local folder|Can't find|does not exist")
_OWN_MISSING_FILE = re.compile(r"(?i)(?:not|n't) (?:exist|f[io]u?nd)|no (?:such|saved|trained|checkpoint|model)")
_NATIVE_NOT_FOUND = re.compile(
    r"(?i)No such file|not found|does not exist|(?:unable to|could not|can't|cannot|failed to|error) open"
)
_ABOUT_FILES = re.compile(r"(?i)file|path|director|open|os error|\w\.\w{2,5}\b")
_NATIVE_NETWORK = re.compile(
    r"(?i)network is down|NETWORK_CONNECTION|(?:couldn't|could not|failed to) (?:connect|resolve)|dns (?:error|resol)"
    r"|name resolution"
)
_HUB_BUSY = re.compile(r"\b(?:429|50[0-4])\b.{0,40}(?:Too Many Requests|Server Error|Unavailable|Gateway)")
_MISSES_ROWS = re.compile(
    r"(?i)same length|length mismatch|inconsistent number|classes|one class|(?:list|tuple) index out of range|by zero"
)
_TOO_FEW_ROWS = re.compile(
    r"corresponds to no data|out of (?:range|bounds) for (?:dataset of )?size|smaller than the number of samples"
    r"|num_samples=0|Sample larger than population|larger sample than population|class count error|least populated"
)
_ABOUT_SIZES = re.compile(r"(?i)length|size|shape|dimension|bounds|range|mismatch")
_ABOUT_THE_GPU = re.compile(r"(?i)cuda|gpu")
_A_LARGE_NUMBER = re.compile(r"\d[\d,_]{3}|\de\d|\d ?\*\* ?\d|\d ?[MB]\b")
_ABOUT_LAYERS = re.compile(r"index -?\d+ is out of range|Unexpected key|does not require grad|empty parameter list")
# Raised by a kernel that the CPU lacks, or that is stricter there.
_ONLY_ON_THE_CPU = re.compile(
    r"""mixed dtype \(CPU\)|"(?!\w*_cuda")\w+" not implemented for '(?:Half|BFloat16)'|not compiled with CUDA"""
    r"|no NVIDIA driver|No CUDA GPUs|Cannot access accelerator|without ATen_cuda|Tried to instantiate dummy base class"
    r"|from the 'CPU' backend|not linked with support for cuda|requires CUDA support|primitive descriptor"
    r"|'torch._C' has no attribute '_(?:cuda|nccl|cudnn)|not support\w* (?:\w+ )?on CPU"
    r"|FlashAttention\d has been toggled on, but .* (?:installed|CPU)|flash-attn\d' is not available"
)
_A_SHARD = re.compile(r"\.index\.json|-\d{5}-of-\d{5}\.")
_ABOUT_A_STRATEGY = re.compile(r"process group|SingleDeviceStrategy|FSDP|DeepSpeed|no attribute 'module'")
_REWRITTEN_BY_UNSLOTH = re.compile(r"/trl/trainer/")
_ABOUT_THE_DATA = re.compile(r"(?i)column|dataset|field|^'\w+'$")
_FAMILY = re.compile(r"llama|mi[sx]tral|qwen|gemma|\bphi|falcon|bloom|neox|\bopt(?=-)|gpt2|\bt5|bart|bert")


def attribute(result: Result) -> Blame | None:
    """Decide whose fault it is that the run did not reach its end. None if it did."""
    obstacle = result.obstacle
    if obstacle is None and result.raised is None:
        return Blame(Party.DRY_RUN, Obstacle(Blocked.NO_REWARD)) if _earns_no_reward(result) else None
    if obstacle is None and result.raised is not None and not result.raised.refused_by_gpus:
        found = (explain(result.raised, result) for explain in _EXPLANATIONS)
        obstacle = next(filter(None, found), None)
    if obstacle is None:
        return Blame(Party.SCRIPT)
    return Blame(_PARTIES.get(obstacle.code, Party.DRY_RUN), obstacle)


def may_follow_from_a_pass(raised: Raised, result: Result) -> bool:
    """One batch depends on an earlier pass only through what that has left it, such as a reference model's scores."""
    return not raised.is_within_a_batch or (result.shortcuts.results_cut and is_about_amounts(raised))


def is_about_amounts(raised: Raised) -> bool:
    return raised.is_a("LookupError") or bool(_ABOUT_SIZES.search(plain_message(raised)))


def may_need_whole_passes(raised: Raised, result: Result) -> bool:
    """Tell whether the error is of a kind that too few rows would cause."""
    passes = result.shortcuts.passes
    if not passes or raised.refused_by_gpus or not may_follow_from_a_pass(raised, result):
        return False
    if raised.is_a("AssertionError") and re.search(r"\blen\(|\.shape\[0]", raised.statement):
        return True
    counts = {count for cut in passes for count in cut}
    about_counts = _ABOUT_SIZES.search(raised.message) and counts & numbers_in(raised.message)
    return bool(about_counts or _MISSES_ROWS.search(raised.message))


def may_need_a_later_step(raised: Raised, result: Result) -> bool:
    """Tell whether the script misses what a loop that was cut short makes only in some of its rounds."""
    shortcuts = result.shortcuts
    if not (result.losses and shortcuts.passes):
        return False
    if raised.is_a("NameError") and {*shortcuts.assigned_at_times} & {*re.findall(r"'(\w+)'", raised.message)}:
        return True
    saves_at_times = any("save" in name for name in shortcuts.called_at_times)
    is_missed = _misses_a_file(raised) or bool(_OWN_MISSING_FILE.search(own_check(raised)))
    # What was saved before the training, such as cached features, is no checkpoint.
    latest = [stage for stage in result.stages if stage in (Stage.TRAINING, Stage.SAVING)][-1:]
    return is_missed and saves_at_times and latest != [Stage.SAVING]


def may_need_a_mirror(raised: Raised) -> bool:
    """Tell whether native code may have missed a file only because the working folder is the overlay's."""
    if raised.has_filename or raised.module or raised.provoked_by:
        return False
    return bool(_NATIVE_NOT_FOUND.search(raised.message)) and bool(_ABOUT_FILES.search(raised.message))


def own_check(raised: Raised) -> str:
    """Give the script's `assert` or `raise` and its message, if one of those is what stopped it."""
    is_own = raised.origin is Origin.SCRIPT and (raised.condition or re.match(r"(?:assert|raise)\b", raised.statement))
    return f"{raised.condition}\n{raised.statement}\n{plain_message(raised)}" if is_own else ""


def checks_the_models_size(raised: Raised) -> bool:
    """Tell whether the script's own check wants a large count of parameters or bytes."""
    return raised.checks_a_size and bool(_A_LARGE_NUMBER.search(own_check(raised)))


def plain_message(raised: Raised) -> str:
    """Give the message without paths and addresses, which differ between attempts."""
    return re.sub(r"\S*[/\\]\S*|\b0x\w+", "", raised.message)


def numbers_in(text: str) -> set[int]:
    """Leave out the digits in a name, such as Seq2Seq. Those of 80x160 count."""
    return set(map(int, re.findall(r"(?<![A-Za-wyz\d])\d{1,12}", text)))


def _earns_no_reward(result: Result) -> bool:
    training = result.observed.training
    untrained = training is not None and bool(training.rates) and not (training.trained or training.orphans)
    return untrained and result.shortcuts.sampled and bool(result.losses) and not any(result.losses)


def _obstacle(code: Blocked, **details: Any) -> Obstacle:
    return Obstacle(code, details)


def _provoked(raised: Raised, result: Result) -> Obstacle | None:
    if raised.provoked_by is None and raised.origin is Origin.GUEST:
        return _obstacle(Blocked.INTERNAL_ERROR, error=last_error(raised.traceback), place=raised.place)
    return raised.provoked_by


def _machine(raised: Raised, result: Result) -> Obstacle | None:
    message = raised.message
    if raised.module and "." not in raised.module:
        return _obstacle(Blocked.NOT_INSTALLED, module=raised.module, python=result.python)
    if raised.is_a("MemoryError") or re.search("can't allocate memory|Cannot allocate memory", message):
        return _obstacle(Blocked.MEMORY_LIMIT)
    if raised.is_a("EOFError") and "reading a line" in message:
        return _obstacle(Blocked.WAITS_FOR_INPUT)
    if raised.is_a("ImportError") and (
        needed := re.search(r"(\w+) is required for plotting|requires (matplotlib)", message)
    ):
        return _obstacle(Blocked.NOT_INSTALLED, module=needed[1] or needed[2], python=result.python)
    adapter = re.search(r"Can't find 'adapter_config.json' at '(([\w-]+)/[\w.-]+)'", message)
    if adapter and raised.cause == "LocalEntryNotFoundError" and adapter[1] not in raised.in_existing_folders:
        return _obstacle(Blocked.ADAPTER_NOT_FETCHED, name=adapter[1])
    if raised.is_a("ConnectionError") and (dataset := re.search(r"Couldn't reach '([^']+)'", message)):
        return _obstacle(Blocked.DATASET_NOT_FETCHED, name=dataset[1])
    if raised.is_a("OfflineModeIsEnabled") and raised.origin is not Origin.SCRIPT:
        return _obstacle(Blocked.NO_NETWORK, host="the Hub, in offline mode")
    if raised.is_a("OSError", "HTTPError") and _HUB_BUSY.search(message):
        return _obstacle(Blocked.NO_NETWORK, host="the Hub, which is busy")
    if raised.is_a("LookupError") and (resource := re.search(r"nltk\.download\('(\w+)'\)", message)):
        return _obstacle(Blocked.NO_NLTK_DATA, name=resource[1], python=result.python)
    return None


def _native_code(raised: Raised, result: Result) -> Obstacle | None:
    """Native code that the guest does not redirect is stopped by the kernel, or looks in the wrong tree."""
    if raised.has_filename:
        return None
    if _NATIVE_NETWORK.search(raised.message):
        return _obstacle(Blocked.NATIVE_NETWORK)
    if re.search(r"Permission denied|readonly database", raised.message):
        return _obstacle(Blocked.NATIVE_WRITE)
    if raised.existing_files and _NATIVE_NOT_FOUND.search(raised.message):
        return _obstacle(Blocked.NATIVE_READ, path=raised.existing_files[0])
    if result.shortcuts.partial_mirror and "os error 2" in raised.message:  # Rust does not say which
        return _obstacle(Blocked.NATIVE_READ, path="a file")
    return None


def _switched_off(raised: Raised, result: Result) -> Obstacle | None:
    if raised.switched_off:
        return _obstacle(Blocked.SERVICE_RESULT)
    about_score = re.search(r"metric_for_best_model|^'eval_\w+'$|'float' object", raised.message)
    if about_score and result.substituted(Substituted.METRIC):
        return _obstacle(Blocked.METRIC_SCORE)
    if raised.parses_output_of:
        return _obstacle(Blocked.PROGRAM_OUTPUT, name=raised.parses_output_of)
    services = result.substituted(Substituted.NO_SERVICE)
    providers = [*(each["name"] for each in services if each["name"] == "google.colab")]
    providers += result.shortcuts.skipped_programs
    if providers and _misses_a_file(raised):
        return _obstacle(Blocked.FILE_FROM_SKIPPED_STEP, name=providers[-1])
    return None


def _shortening(raised: Raised, result: Result) -> Obstacle | None:
    shortcuts = result.shortcuts
    if may_need_whole_passes(raised, result):
        names_a_cut = any(numbers_in(raised.message) >= set(cut) for cut in shortcuts.passes)
        if shortcuts.out_of_time or names_a_cut or _divides_by_a_count(raised, result):
            return _obstacle(Blocked.NEEDS_WHOLE_PASSES)
    if raised.counts_the_steps and (shortcuts.passes or result.substituted(Substituted.FEW_STEPS)):
        return _obstacle(Blocked.STEP_NOT_REACHED)
    if raised.outruns_the_history and shortcuts.too_long_to_train and result.substituted(Substituted.FEW_STEPS):
        return _obstacle(Blocked.STEP_NOT_REACHED)
    return _obstacle(Blocked.STEP_NOT_REACHED) if may_need_a_later_step(raised, result) else None


def _sampling(raised: Raised, result: Result) -> Obstacle | None:
    samples = result.substituted(Substituted.DATASET_SAMPLED) + result.substituted(Substituted.LOCAL_DATASET)
    samples += result.substituted(Substituted.DATASET_SAMPLED_OF_UNKNOWN)
    if not (samples and _TOO_FEW_ROWS.search(raised.message)):
        return None
    if max(numbers_in(raised.message), default=0) >= max(each.get("total", math.inf) for each in samples):
        return None  # the real dataset lacks that row too
    return _obstacle(Blocked.NEEDS_MORE_ROWS, name=samples[0]["name"], error=last_error(raised.traceback))


def _stand_ins(raised: Raised, result: Result) -> Obstacle | None:
    message = plain_message(raised)
    needs_gpu = _ONLY_ON_THE_CPU.search(message) or _ABOUT_THE_GPU.search(own_check(raised))
    if needs_gpu and not result.substituted(Substituted.NO_GPU):
        return _obstacle(Blocked.NEEDS_GPU, error=last_error(raised.traceback))
    if raised.parses_generated_text:
        return _obstacle(Blocked.RANDOM_TEXT, error=last_error(raised.traceback))
    if raised.depends_on_predictions:
        return _obstacle(Blocked.SCORE_NOT_REACHED, error=last_error(raised.traceback))
    may_miss_a_layer = _ABOUT_LAYERS.search(message) or checks_the_models_size(raised)
    if may_miss_a_layer and result.substituted(Substituted.FEWER_LAYERS):
        return _obstacle(Blocked.NEEDS_LAYER, error=last_error(raised.traceback))
    if _misses_a_file(raised) and _A_SHARD.search(raised.message) and result.tiny_sizes and _saved(result):
        return _obstacle(Blocked.NEEDS_SHARDS)
    if "Unrecognized configuration class" in message and result.substituted(Substituted.OTHER_CONFIG):
        return _obstacle(Blocked.STAND_IN_OF_OTHER_KIND)
    if re.search(r"Target modules? .*not found", message) and (name := _of_another_family(result)):
        return _obstacle(Blocked.STAND_IN_OF_OTHER_FAMILY, name=name)
    return None


def _frameworks(raised: Raised, result: Result) -> Obstacle | None:
    message, error = plain_message(raised), last_error(raised.traceback)
    if raised.is_a("MissingMandatoryValue") or (raised.is_a("HydraException") and "You must specify" in message):
        return _obstacle(Blocked.EXITED, status=error)  # as argparse does for a required argument
    if _ABOUT_A_STRATEGY.search(message) and result.substituted(Substituted.NO_STRATEGY):
        return _obstacle(Blocked.NEEDS_STRATEGY, error=error)
    if raised.is_a("FileNotFoundError") and re.search(r"(?:epoch|step)=\d+.*\.ckpt", raised.message):
        return _obstacle(Blocked.STEP_NOT_REACHED) if result.substituted(Substituted.FEW_STEPS) else None
    rewritten = _REWRITTEN_BY_UNSLOTH.search(raised.place) and not _ABOUT_THE_DATA.search(message)
    if rewritten and result.substituted(Substituted.UNSLOTH):
        return _obstacle(Blocked.NEEDS_UNSLOTH, error=error)
    return None


_EXPLANATIONS: tuple[Callable[[Raised, Result], Obstacle | None], ...] = (
    _provoked,
    _machine,
    _native_code,
    _switched_off,
    launch_obstacle,
    _shortening,
    _sampling,
    _stand_ins,
    _frameworks,
)


def _misses_a_file(raised: Raised) -> bool:
    return raised.is_a("FileNotFoundError") or bool(_MISSING_FILE.search(raised.message))


def _saved(result: Result) -> bool:
    return Stage.SAVING in result.stages


def _divides_by_a_count(raised: Raised, result: Result) -> bool:
    """Tell whether the divisor may be zero only because a loop ran for too few rounds."""
    if not raised.is_a("ZeroDivisionError"):
        return False
    divisor = re.findall(r"\w+", raised.statement.partition("/")[2])
    return raised.origin is not Origin.SCRIPT or bool(set(divisor) & set(result.shortcuts.changed_in_loops))


def _of_another_family(result: Result) -> str:
    """Find a model whose name shows that --stand-in has replaced it with one of another architecture."""
    replaced = [each["name"] for each in result.substituted(Substituted.OTHER_CONFIG)]
    for model in result.substituted(Substituted.TINY_MODEL):
        family = _FAMILY.search(model["name"].lower())
        if family and family[0] not in model["kind"] and model["name"] in replaced:
            return str(model["name"])
    return ""
