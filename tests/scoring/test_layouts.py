"""Answers and scores as other tools and services write them."""

import json
from pathlib import Path

import pandas as pd
import pytest
from citeaudit.scoring.answers.markdown import read_sentences
from citeaudit.scoring.layouts.sources import GivenPassage, Sources
from citeaudit.scoring.layouts.spans import marked_text
from common import ROOT, write_lines
from hypothesis import given
from hypothesis import strategies as st
from projects import plan, publish, rows_of

CASES = ROOT / "tests/fixtures/cases"
LAMP, BRIDGE = "The lighthouse burns walnut oil.", "The bridge has seven arches."
BOTH = f"{LAMP} {BRIDGE}"


@pytest.fixture
def scored(cli, tmp_path):
    def score(rows, *options, code=0):
        return cli(
            "score", write_lines(tmp_path / "a.jsonl", rows), "--judge", "overlap", "--json", *options, code=code
        )

    return score


def supported(found):
    return [one["supported"] for question in found["questions"] for one in question["statements"]]


@pytest.mark.parametrize(("name", "case"), json.loads((CASES / "layouts.json").read_text()).items())
def test_each_case_has_its_value(name, case, cli, monkeypatch):
    monkeypatch.chdir(CASES / "layouts")
    command, code, says = (case.get(key, usual) for key, usual in (("command", None), ("exit", 0), ("says", "")))
    found = cli(*command, "--json", code=code)
    assert says in str(found)
    if not code:
        values = (
            found["comparisons"][0] if "comparisons" in found else {k: v["value"] for k, v in found["metrics"].items()}
        )
        right = {key: value for key, value in case.items() if key not in ("command", "says")}
        assert {key: round(values[key], 4) for key in right} == right


def openai_file(index, name):
    return {"type": "file_citation", "index": index, "file_id": name}


REPLIES = {
    "openai's file search": {
        "output": [
            {"type": "reasoning", "summary": []},
            {
                "type": "file_search_call",
                "results": [{"file_id": "f1", "text": LAMP}, {"file_id": "f2", "text": BRIDGE}],
            },
            {
                "type": "message",
                "role": "assistant",
                "content": [
                    {"type": "output_text", "text": BOTH, "annotations": [openai_file(32, "f1"), openai_file(61, "f2")]}
                ],
            },
        ]
    },
    "openai's assistants": {
        "docs": [{"id": "f1", "text": BOTH}],
        "content": [
            {
                "type": "text",
                "text": {
                    "value": f"{LAMP}【4:0†a】 {BRIDGE}【4:0†a】",
                    "annotations": [
                        {
                            "type": "file_citation",
                            "text": "【4:0†a】",
                            "start_index": n,
                            "end_index": n + 7,
                            "file_citation": {"file_id": "f1"},
                        }
                        for n in (32, 68)
                    ],
                },
            }
        ],
    },
    "cohere's second version, with one span over two sentences": {
        "message": {
            "role": "assistant",
            "content": [{"type": "text", "text": BOTH}],
            "citations": [
                {"start": 0, "end": 61, "sources": [{"type": "document", "id": "d", "document": {"snippet": BOTH}}]}
            ],
        }
    },
    "gemini's SDK, by bytes alone": {
        "candidates": [
            {
                "content": {
                    "role": "model",
                    "parts": [{"text": "Hm.", "thought": True}, {"text": f"{'ğ' * 40} {BOTH}"}],
                },
                "grounding_metadata": {
                    "grounding_chunks": [{"retrieved_context": {"text": text}} for text in (BRIDGE, LAMP)],
                    "grounding_supports": [
                        {"segment": {"end_index": 113}, "grounding_chunk_indices": [1]},
                        {"segment": {"start_index": 114, "end_index": 142}, "grounding_chunk_indices": [0]},
                    ],
                },
            }
        ]
    },
    "anthropic's, with no documents": {
        "content": [
            {"type": "text", "text": f"{t} ", "citations": [{"cited_text": t, "document_index": 7}]}
            for t in (LAMP, BRIDGE)
        ]
    },
    "IDs in brackets": {
        "docs": [{"id": "doc_7", "text": BRIDGE}, {"id": "doc_2", "text": LAMP}],
        "output": f"{LAMP[:-1]} [doc_2]. {BRIDGE} [doc_2, doc_7]",
    },
    "numbers that are IDs, raised": {
        "docs": [{"id": 70, "text": BRIDGE}, {"id": 1, "text": LAMP}],
        "output": f"{LAMP}<sup>1</sup> {BRIDGE}<sup>70</sup> [70]",
    },
    "places, beside IDs that no mark names": {
        "docs": [{"id": 6669150, "text": LAMP}, {"id": 2, "text": BRIDGE}],
        "output": f"{LAMP} [1] {BRIDGE} [2]",
    },
    "a link in the prose": {
        "docs": [{"url": "https://a.example/x", "text": BOTH}],
        "output": f"The [lighthouse](https://a.example/x?utm_source=y) burns walnut oil. {BRIDGE} [9](https://a.example/x/)",
    },
    "an empty passage keeps its place": {"docs": ["", LAMP, BRIDGE], "output": f"{LAMP} [2] {BRIDGE} [3]"},
    "a lead-in's mark": {"docs": [BOTH], "output": f"These are the facts [1]:\n- {LAMP}\n- {BRIDGE}"},
}


@pytest.mark.parametrize("name", REPLIES)
def test_both_sentences_get_their_passages_from_json_and_from_a_table(name, scored, cli, tmp_path):
    row = {"question": "Q?"} | REPLIES[name]
    assert supported(scored([row])) == [True, True]
    cells = {key: value if isinstance(value, str) else json.dumps(value) for key, value in row.items()}
    pd.DataFrame([cells]).to_csv(path := tmp_path / "a.csv", index=False)
    assert supported(cli("score", path, "--judge", "overlap", "--json")) == [True, True]


@given(
    st.lists(
        st.tuples(st.sampled_from([LAMP, "Çığ düştü!", "Is it (so)?"]), st.sets(st.integers(1, 3))),
        min_size=1,
        max_size=5,
    )
)
def test_a_span_marks_its_own_sentence_and_no_other(sentences):
    sources, text, spans = Sources([GivenPassage("x", id=f"d{n}") for n in (1, 2, 3)], "here"), "", []
    for sentence, cited in sentences:
        spans.append({"start": len(text), "end": len(text + sentence), "document_ids": [f"d{n}" for n in cited]})
        text += f"{sentence} "
    read = read_sentences(marked_text(text, spans, sources, "here"))
    assert [(one.text, set(map(sources.place_of, one.numbers))) for one in read] == sentences


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (
            {
                "output": LAMP,
                "docs": [LAMP],
                "citations": [{"start": 0, "end": 9, "text": "other", "document_ids": ["a"]}],
            },
            "is not in the answer",
        ),
        ({"output": LAMP, "annotations": [openai_file(32, "f1")]}, "whose text is not there"),
        ({"output": {"final": LAMP}, "docs": [LAMP]}, "--column output=PATH"),
        ({"output": [LAMP, BRIDGE], "docs": [LAMP]}, "holds 2 answers"),
        ({"output": LAMP, "docs": [{"body": LAMP}]}, "--column text=NAME"),
    ],
)
def test_what_cannot_be_read_is_named(row, cause, scored):
    assert cause in scored([row], code=2)


def test_any_field_is_mapped_by_a_dotted_path(scored):
    row = {"run": {"asked": "Q?", "turns": [{"said": f"{LAMP} [1]"}], "hits": [{"doc": {"body": LAMP}}]}}
    paths = ["question=run.asked", "output=run.turns.0.said", "passages=run.hits", "text=doc.body"]
    found = scored([row], *(part for path in paths for part in ("--column", path)))
    assert supported(found) == [True] and found["questions"][0]["question"] == "Q?"
    assert "no column 'run.nothing' for output" in scored([row], "--column", "output=run.nothing", code=2)
    log = {"question": "Q?", "gold": {"ids": ["a"]}, "out": {"text": "(doc_id)a(/doc_id)"}}
    assert (
        scored([log], "--column", "gold_ids=gold.ids", "--column", "reply=out.text")["metrics"]["success"]["value"] == 1
    )


def test_numbers_that_could_be_ids_or_places_are_warned_of(scored):
    rows = [{"docs": [{"id": 0, "text": LAMP}, {"id": 1, "text": BRIDGE}], "output": f"{LAMP} [1]"}]
    assert supported(found := scored(rows)) == [False] and "--marks place" in found["warnings"][0]
    assert supported(found := scored(rows, "--marks", "place")) == [True] and not found["warnings"]


def test_our_own_cells_and_score_files_are_compared(stored, cli):
    publish(planned := plan())
    cells = {
        cell.labels.backend: cell.path
        for cell in planned.cells
        if cell.kind == "guided" and cell.labels.turns == 1 and not cell.labels.timed
    }
    [found] = cli("compare", cells["none"], cells["xgrammar"], "--metric", "success", "--json")["comparisons"]
    ours = [
        float(rows_of("guided_cells", backend=arm, turns="1", metric="success")[0]["value"])
        for arm in ("none", "xgrammar")
    ]
    assert [found["a"], found["b"]] == pytest.approx(ours)
    searched = next(cell.path for cell in planned.cells if cell.kind == "search" and cell.labels.method == "vanilla")
    assert "citation_recall" in cli("score", searched, "--judge", "overlap", "--json")["metrics"]

    scores = Path(ROOT, "tests/fixtures/format-1-part/scores")
    files = [next(scores.glob(f"*_{arm}_*.csv")) for arm in ("lmfe", "xgrammar")]
    [found] = cli("compare", *files, "--metric", "success", "--json")["comparisons"]
    assert (found["n"], found["difference"]) == (232, pytest.approx(10 / 232))


NAMED = [
    {"id": "bridge.pdf", "url": "https://b.org", "text": BRIDGE},
    {"id": "a3f9", "url": "https://a.org", "text": LAMP},
]


@pytest.mark.parametrize(
    ("output", "causes"),
    [
        (f"{LAMP[:-1]} [[1]](https://a.org).", [None]),
        (f"{LAMP} [Atlas](https://a.org) {BRIDGE} [Maps](https://b.org)", [None, None]),
        (f"{BRIDGE[:-1]} [1](https://invented.org/x).", ["names nothing"]),
        (f"{LAMP[:-1]} ([Atlas](https://a.org), [Fake](https://invented.org)).", ["names nothing"]),
        (f"{BRIDGE[:-1]} [bridge.pdf, p. 3].", [None]),
        (f"{BRIDGE[:-1]} [bridge.pdf][invented.pdf].", ["names nothing"]),
        (f"{BRIDGE[:-1]} [bridge.pdf, invented].", ["names nothing"]),
        (f"{LAMP[:-1]} [a3f9]. {LAMP[:-1]} [b7c2].", [None, "names nothing"]),
        ([{"text": LAMP[:-1], "citations": [1]}, {"text": "Dragons fly", "citations": []}], [None, "uncited"]),
    ],
)
def test_a_link_or_an_id_names_its_own_passage_or_nothing(output, causes, scored):
    [question] = scored([{"output": output, "docs": NAMED}])["questions"]
    assert [one["cause"] for one in question["statements"]] == causes


@pytest.mark.parametrize(
    "message",
    [
        {"role": "assistant", "content": None, "refusal": "I can't help with that."},
        {"role": "assistant", "content": [{"type": "refusal", "refusal": "I can't help with that."}]},
    ],
)
def test_a_services_own_refusal_is_one(message, scored):
    assert scored([{"output": message, "docs": NAMED}])["metrics"]["refusal"]["value"] == 1
