"""The number of steps that is written for AdaLoRA."""

import pytest
from support import fixed, rules_in

CONFIG = "import peft, transformers\nconfig = peft.AdaLoraConfig(tinit=20, tfinal=30{})\n"
ALLOCATES = "model.base_model.update_and_allocate(step)\n"


@pytest.mark.parametrize(
    ("rest", "written"),
    [
        ("transformers.TrainingArguments('o', max_steps=400)\n" + ALLOCATES, ", total_step=400"),
        ("transformers.TrainingArguments('o', max_steps=50)\n", ", total_step=51"),
        ("config.total_step = len(loader)\n" + ALLOCATES, ", total_step=51"),
        (ALLOCATES, ""),  # a wrong number would end the schedule at the wrong step
    ],
)
def test_the_steps(rest, written):
    assert rules_in(CONFIG.format("") + rest) == ["adalora-needs-total-step"]
    assert fixed(CONFIG.format("") + rest) == CONFIG.format(written) + rest


def test_an_old_peft_needs_none():
    assert rules_in(CONFIG.format(""), "2023") == []
