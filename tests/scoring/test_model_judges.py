"""A judge reads all of a passage, in batches that fit its memory."""

import pytest
import torch
import transformers
from citeaudit.engines.base import Runtime
from citeaudit.records import Verdict
from citeaudit.scoring.judges import model_judges
from citeaudit.scoring.judges.pairs import Pair
from citeaudit.scoring.judges.windows import in_windows
from common import NLI, write_lines
from hypothesis import given
from hypothesis import strategies as st
from tiny_models import tiny_model


def test_the_true_judges_batch_follows_the_free_memory():
    xxl = transformers.T5Config(d_model=4096, d_ff=10240, num_heads=64)
    few, many = (model_judges.tokens_that_fit(xxl, 2, 2048, free * 2**30, 16384) for free in (13, 60))
    assert 2048 < few < 8192 and many == 16384


def test_a_text_to_text_judge_reads_2048_tokens(tmp_path):
    judge = model_judges.load_model_judge(tiny_model("t5", tmp_path), Runtime())
    [verdict] = judge([Pair("The lamp burns walnut oil. " * 1000, "It burns oil.")])
    assert verdict.cut and verdict.tokens in range(2040, 2049)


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


@given(st.integers(0, 20_000), st.integers(0, 20_000), st.integers(300, 3000))
def test_a_sentence_is_found_wherever_it_stands(before, after, limit):
    def short_sighted(pairs):
        return [
            Verdict(
                supported=pair.claim in pair.premise[:limit], probability=0, cut=len(pair.premise) > limit, tokens=1
            )
            for pair in pairs
        ]

    claim = "The lighthouse burns walnut oil."
    found, absent = in_windows(short_sighted)([Pair("x" * before + text + "y" * after, claim) for text in (claim, "")])
    assert found.supported and not absent.supported and not found.cut and not absent.cut


@pytest.mark.model
def test_the_default_judge_tells_causes_apart_and_a_second_run_loads_no_model(cli, tmp_path, monkeypatch):
    filler = "Sheep graze on the northern slopes in spring. " * 60
    docs = [f"{filler}The lighthouse burns walnut oil.", "The bridge has seven arches."]
    output = "The lighthouse burns walnut oil [1]. The bridge has no arches [2]. Its builder was a poet [2]."
    path = write_lines(tmp_path / "a.jsonl", [{"output": output, "docs": docs}])
    found = cli("score", path, "--json")
    assert [one["cause"] for one in found["questions"][0]["statements"]] == [None, "contradicted", "not supported"]
    with monkeypatch.context() as patch:
        patch.setattr(model_judges, "load_model_judge", None)
        assert cli("score", path, "--json") == found
    assert "is wrong on" in cli("score", path, "--judge", NLI, "--judge-label", "contradiction", code=2)
