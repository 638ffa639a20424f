"""What experienced authors rely on, and a stand-in or a shortened run must not take from them."""

import json
from pathlib import Path

import pytest
from small_llama import LLAMA, PRELUDE
from support import passes, trial, write

from ftfix.dryrun.running import fault_of
from ftfix.guest.protocol.codes import Blocked, Obstacle, Substituted

pytestmark = pytest.mark.stack


@pytest.fixture
def runner(runners):
    write("base/config.json", json.dumps(LLAMA))
    return runners["current"]


def codes(attempt):
    return {each.code for each in attempt.substitutions}


def test_the_script_finds_a_build_with_cuda_and_its_autocast(runner):
    code = """
        import accelerate, transformers
        from concurrent.futures import ThreadPoolExecutor
        from torch.nn.attention import SDPBackend, sdpa_kernel

        assert int(torch.version.cuda.split(".")[0]) >= 11 and torch.backends.cudnn.version() > 8000
        assert torch.distributed.is_nccl_available() and transformers.utils.is_torch_bf16_gpu_available()
        settings = TrainingArguments("out")
        assert settings.n_gpu == 1 and not settings.use_cpu
        gpu = ThreadPoolExecutor(1).submit(lambda: torch.ones(4, 4).cuda()).result()
        half = gpu.bfloat16()
        assert gpu.is_cuda and not torch.is_autocast_enabled() and half.sum().dtype == torch.bfloat16
        with torch.autocast("cuda", dtype=torch.bfloat16):
            assert torch.is_autocast_enabled() and torch.get_autocast_dtype("cuda") == torch.bfloat16
            assert {half.softmax(-1).dtype, (half**2).dtype, torch.dot(half[0], gpu[0]).dtype} == {torch.float32}
            assert torch.mv(gpu, half[0]).dtype == half.cpu().sum().dtype == torch.bfloat16
            assert half.sum().is_cuda
        with torch.autocast("cuda"):
            torch.nn.LSTM(4, 4).cuda()(gpu)[0].sum().backward()
        with sdpa_kernel(SDPBackend.EFFICIENT_ATTENTION):
            torch.nn.functional.scaled_dot_product_attention(*[gpu[None, None]] * 3, dropout_p=0.1)
        model.set_attn_implementation("flash_attention_2")
        type(model)(transformers.AutoConfig.from_pretrained("base", attn_implementation="flash_attention_2"))(ids)
        assert model.generate(ids, min_new_tokens=20, max_new_tokens=20).shape == (1, 23)
    """
    assert Substituted.DEVICES_IN_DOUBT not in codes(passes(trial(runner, PRELUDE, code)))


def test_every_row_of_a_large_batch_is_continued_and_a_bad_id_still_fails(runner):
    code = """
        prompts = torch.randint(5, 99, (20, 60)).cuda()
        drawn = model.cuda().generate(prompts, do_sample=True, num_return_sequences=2, max_new_tokens=50)
        assert drawn[:, :60].equal(prompts.repeat_interleave(2, 0)) and drawn.is_cuda
        assert not drawn[0].equal(drawn[1])
        prompts[7, 7] = 100
        model.generate(input_ids=prompts, max_new_tokens=50)
    """
    assert "index out of range" in trial(runner, PRELUDE, code).summary


def test_a_copy_of_sliced_logits_can_be_viewed_and_the_slice_cannot(runner):
    code = """
        import torch
        logits = torch.nn.Linear(2, 50_000)(torch.ones(2, 200, 2))[:, :-1]
        (logits / 0.7).view(-1, 50_000), logits.log_softmax(-1).view(-1, 50_000)
        half, labels = logits.bfloat16().flatten(0, 1), torch.ones(398).long()
        assert torch.nn.functional.cross_entropy(half, labels).dtype == torch.bfloat16
        assert half.isfinite().all() and half.max() > half.min() and half.full is None
        logits.contiguous(memory_format=torch.contiguous_format)
        logits.float().view(-1, 50_000)
    """
    attempt = trial(runner, code)
    assert "logits.float().view" in attempt.traceback
    assert not attempt.obstacle


def test_resolved_paths_lie_in_the_project_and_the_trainer_shows_its_parameters(runner):
    write("data/rows.txt", "a")
    code = """
        import inspect, os, pathlib, transformers
        root, rows = pathlib.Path(__file__).resolve().parent, pathlib.Path("data/rows.txt").resolve()
        assert str(rows.relative_to(root)) == os.path.relpath(rows, root) == os.path.relpath(root / "data/rows.txt")
        assert rows.is_relative_to(root) and not rows.is_relative_to(root / "out")
        os.link("data/rows.txt", "linked.txt")
        pathlib.Path("linked.txt").write_text("b")
        make = transformers.Trainer.__init__
        assert "data_collator" in make.__code__.co_varnames and "data_collator" in inspect.getfullargspec(make).args
        transformers.Trainer(collator=None)
    """
    attempt = trial(runner, code)
    assert "unexpected keyword argument 'collator'" in attempt.summary
    assert not attempt.obstacle
    assert Path("data/rows.txt").read_text() == "a"


@pytest.mark.slow
@pytest.mark.parametrize(("least", "passed"), [(1_000_000, True), (90_000_000, False)])
def test_a_check_of_the_number_of_parameters_meets_the_real_width(least, passed, runner):
    code = f"""
        if model.num_parameters() < {least}:
            raise RuntimeError("This is another model.")
    """
    attempt = trial(runner, PRELUDE, code)
    assert (attempt.passed, attempt.obstacle) == (passed, None)


def test_a_run_can_note_its_commit_and_its_tracker_and_lay_out_its_plots(runner):
    code = """
        import json, subprocess, numpy, wandb
        import matplotlib.pyplot as plt

        commit = subprocess.check_output(["git", "rev-parse", "HEAD"], text=True).strip()
        assert len(commit) == 40 and not subprocess.check_output("git status --porcelain", shell=True)
        json.dumps({"run": "runs/" + wandb.init().id})
        assert len(plt.subplots(1, 3)[1]) == 3 and len(numpy.atleast_1d(plt.subplots()[1])) == 1
        left, middle, right = plt.figure().subplots(1, 3)
        import pandas, sklearn.metrics
        pandas.Series([1]).plot().set_title(json.dumps(wandb.run.settings.run_id + "!"))
        sklearn.metrics.ConfusionMatrixDisplay(numpy.eye(2)).plot().figure_.savefig("classes.png")
        subprocess.run(["git", "push"])
    """
    attempt = trial(runner, code)
    assert '"push"' in attempt.traceback
    assert attempt.obstacle.code is Blocked.STARTS_PROGRAM


@pytest.mark.parametrize(
    ("code", "is_missing"),
    [
        ("try:\n    import no_such_kernels\nexcept ImportError:\n    raise RuntimeError('It needs kernels.')", True),
        ("raise ImportError('Run: pip install no-such-kernels')", True),
        ("raise ImportError('Run: pip install -U torch')", False),
        ("raise ImportError('Run: pip install git+https://example.org/kernels')", False),
    ],
)
def test_a_missing_package_is_the_machines_fault_in_any_words(code, is_missing, runner):
    obstacle = trial(runner, code).obstacle
    assert (obstacle and obstacle.code) == (Blocked.NOT_INSTALLED if is_missing else None)


POLICY = """
    optimizer = torch.optim.AdamW(model.parameters())
    drawn = model.generate(ids, do_sample=True, num_return_sequences=4, max_new_tokens=3)
    rewards = torch.tensor([float("42!" in tokenizer.decode(row)) for row in drawn])
    advantages = (rewards - rewards.mean()) / (rewards.std() + 1e-4)
    scores = model(drawn).logits[:, :-1].log_softmax(-1).gather(2, drawn[:, 1:, None])[..., 0]
    (scores * (drawn[:, 1:] {}) * advantages[:, None]).mean().backward()
    optimizer.step()
"""


def test_a_policy_loop_gets_rewards_that_differ_and_its_own_loss_must_use_them(runner):
    attempt = passes(trial(runner, PRELUDE, POLICY.format(">= 0")))
    assert Substituted.VARIED_REWARDS in codes(attempt)
    assert not fault_of(attempt)
    assert fault_of(trial(runner, PRELUDE, POLICY.format("< 0")))


SCORED_FIRST = """
    from torch.utils.data import DataLoader
    texts, optimizer = ids.repeat(60, 1), torch.optim.SGD(model.parameters())
    with torch.no_grad():
        reference = [row for batch in DataLoader(texts, batch_size=4) for row in model(batch).logits]
    for text, wanted in DataLoader(range(60), 4, collate_fn=lambda rows: (texts[rows], reference[rows[-1] + {}])):
        (model(text).logits - wanted).sum().backward()
        optimizer.step()
"""
HOOKED = """
    seen, long = [], ids.repeat(40, 110)
    model.model.layers[1].register_forward_hook(lambda layer, inputs, output: seen.append(output))
    model.model(long)
    (seen[-1] * long[:, {}:, None]).sum().backward()
"""
COUNTED = """
    optimizer, steps = torch.optim.SGD(model.parameters()), 0
    for _ in range(1000):
        model.lm_head(torch.ones(model.config.hidden_size)).sum().backward()
        optimizer.step()
        steps += 1
    assert steps {}
"""
MISCOUNTED = """
    long = 0
    for row in rows:
        if len(row["labels"]) > 2:
            long += 1
"""
SHARDED = """
    from torch.distributed.fsdp import fully_shard
    torch.distributed.init_process_group("nccl")
    fully_shard(model).set_requires_gradient_sync(True)
    model(ids, labels=ids).loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0).full_tensor()
"""


@pytest.mark.parametrize(
    ("code", "obstacle", "passed"),
    [
        (SCORED_FIRST.format(0), None, True),
        pytest.param(SCORED_FIRST.format(1), None, False, marks=pytest.mark.slow),
        (HOOKED.format(0), None, True),
        pytest.param(HOOKED.format(1), None, False, marks=pytest.mark.slow),
        (COUNTED.format("== 1000"), Blocked.STEP_NOT_REACHED, False),
        (COUNTED.format("< 10"), None, False),
        (MISCOUNTED + COUNTED.format("and long == 3"), None, False),
        (SHARDED, None, True),
    ],
    ids=["reference", "wrong reference", "hook", "wrong hook", "all steps", "too many steps", "rows", "sharded"],
)
def test_a_shortcut_is_taken_back_where_the_script_relies_on_what_it_left_out(code, obstacle, passed, runner):
    attempt = trial(runner, PRELUDE, code)
    assert (attempt.obstacle and attempt.obstacle.code, attempt.passed) == (obstacle, passed), attempt.traceback


def test_a_costly_loop_ends_after_fewer_steps(runner):
    code = """
        import torch
        layer = torch.nn.Linear(1, 1)
        optimizer = torch.optim.SGD(layer.parameters())
        for _ in range(500):
            sum(map(layer, torch.ones({}, 1))).backward()
            optimizer.step()
    """
    cheap, costly = (len(passes(trial(runner, code.format(calls))).losses) for calls in (1, 1500))
    assert costly < 12 < cheap


@pytest.mark.slow
def test_two_ranks_end_a_costly_loop_in_the_same_round(runner, monkeypatch):
    monkeypatch.setattr(runner, "gpus", 2)
    code = """
        import torch
        torch.distributed.init_process_group("gloo")
        layer = torch.nn.Linear(1, 1)
        optimizer = torch.optim.SGD(layer.parameters())
        for _ in range(500):
            sum(map(layer, torch.ones(1 + 1500 * torch.distributed.get_rank(), 1))).backward()
            torch.distributed.all_reduce(layer.weight.grad)
            optimizer.step()
    """
    attempt = passes(trial(runner, code))
    assert Substituted.TWO_RANKS in codes(attempt)
    assert len(attempt.losses) < 12


SAVING = """
    from torch.nn.parallel import DistributedDataParallel
    torch.distributed.init_process_group("nccl")
    torch.cuda.set_device(rank := torch.distributed.get_rank())
    calls = []
    model.register_forward_hook(lambda *_: calls.append(torch.is_grad_enabled()))
    wrapped = DistributedDataParallel(model.bfloat16().cuda(), device_ids=[rank])
    optimizer = torch.optim.AdamW(model.parameters())
    for step in range(3):
        wrapped(ids, labels=ids).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        model.save_pretrained("out")
"""


@pytest.mark.slow
def test_measuring_a_saved_model_leaves_its_gradients_synchronized(runner, measuring, monkeypatch):
    monkeypatch.setattr(measuring, "gpus", 2)
    assert Substituted.NOT_MEASURED not in codes(passes(trial(measuring, PRELUDE, SAVING)))


def test_a_failure_that_only_measuring_causes_does_not_count(runner, measuring):
    assert Substituted.NOT_MEASURED in codes(passes(trial(measuring, PRELUDE, SAVING, "assert all(calls)")))


@pytest.mark.parametrize(
    ("test", "passed"), [("hits > best", True), ("best + 0.01 < hits and ids.ndim", True), ("hits < best", False)]
)
def test_a_score_of_zero_is_the_first_best(test, passed, runner):
    code = f"""
        best, loss = 0, model(ids, labels=ids).loss
        loss.backward()
        hits = (loss < 0).float().mean()
        if {test}:
            best, epoch = hits, 1
            torch.save(model.state_dict(), "best.pt")
        torch.load("best.pt")
    """
    attempt = trial(runner, PRELUDE, code)
    assert attempt.passed == (Substituted.ZERO_AS_BEST in codes(attempt)) == passed


@pytest.mark.parametrize(
    ("code", "program"),
    [
        ("int(subprocess.check_output(['wc', '-l', 'train.py']).split()[0])", "wc"),
        (
            "with os.popen('nvidia-smi -L') as stream:\n    text = stream.read()\nname, rest = text.split(':')",
            "nvidia-smi",
        ),
        ("if not subprocess.run(['ls'], capture_output=True).stdout:\n    raise RuntimeError('No data.')", "ls"),
        ("print(subprocess.check_output('nvidia-smi'))\nname, rest = 'a'.split(':')", None),
        ("print(subprocess.check_output('nvidia-smi'), absent)", None),
    ],
)
def test_only_an_error_in_reading_a_skipped_programs_output_is_excused(code, program, runner):
    attempt = trial(runner, "import os, subprocess\n", code)
    assert attempt.traceback
    assert attempt.obstacle == (program and Obstacle(Blocked.PROGRAM_OUTPUT, {"name": program}))


def test_a_limit_of_zero_is_no_best_score(runner):
    code = """
        model(ids, labels=ids).loss.backward()
        start = 0
        if start < 0:
            start = 0
            raise ValueError
    """
    passes(trial(runner, PRELUDE, code))


def test_more_sequences_than_beams_fail_in_a_large_batch_too(runner):
    code = "model.generate(ids.repeat(20, 20), do_sample=True, num_beams=2, num_return_sequences=4, max_new_tokens=50)"
    assert "num_beams" in trial(runner, PRELUDE, code).summary


def test_equal_targets_that_pass_for_rewards_stay_in_their_range(runner):
    code = """
        tokenizer.decode(model.generate(ids, do_sample=True, num_return_sequences=4, max_new_tokens=3)[0])
        targets = torch.ones(4)
        print(targets.mean())
        torch.nn.functional.binary_cross_entropy(torch.rand(4), targets)
    """
    passes(trial(runner, PRELUDE, code))


@pytest.mark.parametrize(
    "check",
    [
        "params = {'length': 4096}\nassert params['length'] <= 1024",
        "n = sum(p.numel() for p in model.parameters() if not p.requires_grad)\nassert n > 0, 'of 70B params'",
    ],
)
def test_a_check_that_fails_at_any_size_is_no_check_of_the_size(check, runner):
    attempt = trial(runner, PRELUDE, check)
    assert attempt.summary.startswith("AssertionError")
    assert Substituted.TINY_MODEL in codes(attempt)
