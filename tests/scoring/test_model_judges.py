"""A judge's batches fit its memory."""

import pytest
import torch
import transformers
from citeaudit.engines.base import Runtime
from citeaudit.scoring.judges import model_judges
from citeaudit.scoring.judges.pairs import Pair
from common import NLI


def test_the_true_judges_batch_follows_the_free_memory():
    xxl = transformers.T5Config(d_model=4096, d_ff=10240, num_heads=64)
    few, many = (model_judges.tokens_that_fit(xxl, 2, 2048, free * 2**30, 16384) for free in (13, 60))
    assert 2048 < few < 8192 and many == 16384


@pytest.mark.model
def test_a_judge_that_runs_out_of_memory_halves_its_batch():
    judge, pairs = model_judges.load_model_judge(NLI, Runtime()), [Pair("It is red.", f"It is {n}.") for n in range(5)]
    expected, decide = [verdict.probability for verdict in judge(pairs)], judge._decide

    def short_of_memory(inputs):
        if len(inputs.input_ids) > 2:
            raise torch.OutOfMemoryError
        return decide(inputs)

    judge._decide = short_of_memory
    assert [verdict.probability for verdict in judge(pairs)] == pytest.approx(expected, abs=1e-5)
