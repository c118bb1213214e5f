"""The search, its controls, the baselines, and R_g against ratings."""

import numpy as np
import pandas as pd
import pytest
from citeaudit.datasets.ratings import RatedAnswer, RatedQuestion, read_ratings
from citeaudit.engines.base import Likelihood, Reply, Runtime
from citeaudit.records import Document, Gold, Verdict
from citeaudit.rerun.cells.cell import Labels
from citeaudit.rerun.compare import comparisons
from citeaudit.rerun.compare.groups import Contrast, Group, System
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.plan.params import load_settings
from citeaudit.rerun.studies.search.analysis.controls import controlled
from citeaudit.rerun.studies.search.analysis.reward_ratings import by_answer, correlations
from citeaudit.rerun.studies.search.analysis.runs import SearchRuns
from citeaudit.rerun.studies.search.analysis.scoring import FINAL, TREES, quality, tree_size
from citeaudit.rerun.studies.search.answering import Answerer
from citeaudit.rerun.studies.search.grid import procedure_for
from citeaudit.rerun.studies.search.methods import METHODS
from citeaudit.rerun.studies.search.ratings import rate
from citeaudit.rerun.studies.search.settings import Retrieval
from citeaudit.rerun.studies.search.verdicts import judge_records
from citeaudit.rerun.studies.search.writing.problems import Problem, make_retriever
from citeaudit.scoring.judges.excerpts import excerpt_first
from citeaudit.scoring.judges.loading import overlap
from citeaudit.scoring.judges.pairs import Pair
from citeaudit.stats.samples import COUNT, RATE, collect
from citeaudit.stats.within import within_correlation
from common import ROOT
from scipy.stats import rankdata
from statsmodels.formula.api import ols

SEARCH = load_settings(ROOT / "params.yaml").search
TOWER = Document(title="Tower", text="The tower stands empty. Gulls nest there.")
MASON = Document(title="Mason", text="Edda Voss raised granite walls.")
FAR = Document(title="Plums", text="Farmers sell purple plums.")
RIGHT = "Edda Voss raised granite walls"


class Model:
    """Replies by the words that its turn is started with; a choice with no script is the first."""

    def __init__(self, script=()):
        self.script, self.requests = dict(script), []

    def generate(self, requests):
        self.requests += requests
        return [Reply(text=self.reply(request), token_ids=[1]) for request in requests]

    def reply(self, request):
        asked = request.messages[-1]["content"]
        for start, reply in self.script.items():
            if request.start.startswith(start):
                return reply(asked) if callable(reply) else reply
        return request.choices[0] if request.choices else RIGHT if "Voss raised" in asked else "Nobody knows"

    def score(self, continuations):
        return [Likelihood(log_probability=-1.0, tokens=4, prompt_tokens=1, seconds=0) for _ in continuations]

    def render(self, messages):
        return ""

    def asked(self, start):
        return [request.messages[-1]["content"] for request in self.requests if request.start.startswith(start)]


def answer(method, model, passages=2, shortest=1, depth=3, citing="asked", **tree):
    search = SEARCH.model_copy(
        update={
            "tree": SEARCH.tree.model_copy(update={"passages": 1} | tree),
            "writing": SEARCH.writing.model_copy(update={"shortest": shortest, "depth": depth, "citing": citing}),
            "baseline_passages": passages,
        }
    )
    retriever = make_retriever([TOWER, MASON], Retrieval(), Runtime())
    problem = Problem("q", "Who built the tower?", "asqa", retriever, Gold(short_answers=[["Voss"]]), unrelated=FAR)
    procedure = procedure_for(method, search, "scripted", 0, "float32")
    return Answerer(procedure, lambda _: model, lambda _: overlap).answer([problem])[0]


def cited(record):
    return record.answers[-1].output, record.docs_of(record.answers[-1])


def test_the_likeliest_passage_is_cited_and_its_control_writes_the_same_sentences():
    class Reader(Model):
        def score(self, parts):
            return [
                Likelihood(log_probability=-(p.text not in p.context), tokens=4, prompt_tokens=9, seconds=0)
                for p in parts
            ]

    def written(method):
        model = Reader({"Search query": lambda asked: "granite walls Voss" if "Searched for" in asked else "tower"})
        record = answer(method, model, shortest=2, citing="likeliest")
        assert not model.asked("The statement")
        return record

    chosen, first = written("no-search"), written("cite-first")
    assert cited(chosen) == (f"Nobody knows [1]. {RIGHT} [2].", [TOWER, MASON])
    assert cited(first) == (f"Nobody knows [1]. {RIGHT} [1][2].", [TOWER, MASON])
    ours, theirs = (record.answers[-1].costs["policy"] for record in (chosen, first))
    assert (ours.prompt_tokens - theirs.prompt_tokens, ours.output_tokens) == (3 * 13, theirs.output_tokens)


def test_a_node_sees_its_whole_trajectory_and_may_cite_from_it():
    queries = {"Search query": lambda asked: "granite walls Voss" if "Searched for" in asked else "tower"}
    model = Model(queries | {"The statement": lambda asked: " 2." if "Passage 2" in asked else " 1."})
    record = answer("no-search", model, shortest=2)
    assert cited(record) == (f"Nobody knows [1]. {RIGHT} [2].", [TOWER, MASON])
    for prompt in (model.asked("Helpful")[-1], model.asked("Answer")[-1]):
        assert TOWER.text in prompt and MASON.text in prompt and "Searched for: tower" in prompt
    assert "Answer so far: Nobody knows.\nSearch query: granite walls Voss" in model.asked("Helpful")[-1]


def test_the_last_rewrite_is_checked():
    step = answer("no-search", Model({"Helpful": " No", "The passages": "x"})).tree[1].step
    assert (len(step.queries), step.reflections[-1]) == (2, "No.")


def test_a_leaf_at_the_depth_limit_can_win():
    ends, texts = iter([" Yes", " No"]), iter(["Nobody knows"] * 2 + ["The tower stands empty"])
    model = Model({"Complete": lambda _: next(ends), "Answer": lambda _: next(texts), "Search query": "tower"})
    assert cited(answer("think-cite", model, depth=2, iterations=2))[0].count("[") == 2


def test_no_iteration_goes_on_a_path_that_has_ended():
    texts = iter(["The tower stands empty", "Nobody knows"])
    model = Model({"Answer": lambda _: next(texts), "Search query": "tower"})
    assert len(answer("think-cite", model, iterations=3).tree) == 7


@pytest.mark.parametrize("method", [name for name in METHODS if "passage" not in name])
def test_every_method_has_the_same_demonstrations_and_length_and_none_is_shown_the_gold(method, monkeypatch):
    seen, retrieve = [], Problem.retrieve
    monkeypatch.setattr(Problem, "retrieve", lambda self, *asked: seen.append(self.gold) or retrieve(self, *asked))
    model = Model({"Summary": "A summary", "Extract": "An extract"})
    record = answer(method, model, shortest=2, iterations=6)
    writing = next(request for request in model.requests if request.start.startswith("Answer"))
    shown = [message["content"] for message in writing.messages if message["role"] == "assistant"]
    assert shown == [f"Answer: {one.answer}" for one in SEARCH.writing.demonstrations["asqa"]] and len(shown) == 4
    assert record.answers[-1].output.count(".") == 2 and record.answers[-1].costs["policy"].output_tokens > 0
    assert record.gold.short_answers and seen and all(gold == Gold() for gold in seen)


def test_the_oracle_is_rewarded_by_the_gold_answer():
    texts = iter(["The tower stands empty", "Voss did"])
    record = answer("oracle-reward", Model({"Answer": lambda _: next(texts)}), depth=1, iterations=1)
    assert [node.reward for node in record.tree[1:]] == [0, 1] and cited(record)[0] == "Voss did [1]."
    assert tree_size(record) == {"sentences": 2, "depth": 1}


@pytest.mark.parametrize(("method", "start"), [("summary", "Summary"), ("snippet", "Extract")])
def test_a_condensed_passage_is_read_and_the_whole_one_is_cited(method, start):
    model = Model({start: lambda asked: "Voss raised it" if "Voss" in asked else "Irrelevant."})
    assert cited(answer(method, model)) == (f"{RIGHT} [1].", [MASON])
    assert "Voss raised it" in model.asked("Answer")[0] and "granite" not in model.asked("Answer")[0]
    assert cited(answer(method, Model({start: "irrelevant"}))) == ("Nobody knows.", [])


def test_interact_shows_a_checked_passage_for_one_sentence():
    checks = iter([" Yes", " No"])
    model = Model({"Summary": "Something", "Read in full": lambda _: next(checks), "I need": " 2."})
    answer("interact", model, shortest=2)
    assert [(MASON.text in asked, TOWER.text in asked) for asked in model.asked("Answer")] == [(1, 0), (0, 0)]


def test_inline_search_starts_with_no_passage():
    queries = iter(["tower", "granite walls Voss"])
    model = Model({"Search query": lambda _: next(queries)})
    assert cited(answer("inline-search", model, shortest=2)) == (f"Nobody knows [1]. {RIGHT} [2].", [TOWER, MASON])
    assert "Passage" not in model.asked("Search query")[0]


def test_vtg_finds_evidence_rewrites_and_keeps_only_the_citation_that_it_needs():
    record = answer("vtg", Model({"Search query": "granite walls Voss"}), passages=1)
    assert cited(record) == (f"{RIGHT} [1].", [MASON])
    assert len(record.drafts[0][0].queries) == 2 and record.answers[-1].costs["judge"].calls > 2


def test_attribute_first_writes_from_its_spans_and_cites_their_passages():
    model = Model({"Next comes": lambda asked: " 2." if "Sentence 2" in asked else " 1."})
    assert cited(answer("attribute-first", model, shortest=2)) == (f"{RIGHT} [1]. Nobody knows [2].", [MASON, TOWER])
    assert "stands empty" in model.asked("Answer")[1] and "Gulls" not in model.asked("Answer")[1]


@pytest.mark.parametrize(("method", "supported"), [("copy-passage", 2), ("wrong-passage", 0)])
def test_one_text_cites_its_own_passage_or_another_questions(method, supported):
    record = answer(method, None)
    verdicts = {SEARCH.judge: judge_records([record], "asqa", overlap)[0]}
    scores = quality(record, record.answers[-1], verdicts, "asqa", SEARCH)
    assert (scores["words"], scores["statements"], scores["supported_statements"]) == (7, 2, supported)


def test_an_excerpt_is_tried_before_the_whole_premise():
    def reads_little(pairs):
        return [Verdict(supported=p.claim in p.premise and len(p.premise) < 30, probability=0, tokens=1) for p in pairs]

    pairs = [Pair(TOWER.text, claim) for claim in ("Gulls nest there.", "Gulls nest here.")]
    assert [(v.supported, v.tokens) for v in excerpt_first(reads_little)(pairs)] == [(True, 1), (False, 2)]


@pytest.mark.parametrize(
    ("change", "correctness", "citations"),
    [
        ({}, "", ""),
        ({"copy-passage": 0.7}, "", "copy-passage"),
        ({"wrong-passage": 0.2}, "", "wrong-passage"),
        ({"wrong-passage": None}, "", "wrong-passage"),
        ({"oracle-reward": 0.0}, "oracle-reward", ""),
        ({"sentences": 9}, "tree-size", "tree-size"),
        ({"depth": 1}, "tree-size", "tree-size"),
    ],
)
def test_a_failed_control_withholds_the_verdicts_that_it_bears_on(change, correctness, citations):
    values = {"think-cite": 1, "vanilla": 0, "no-search": 0, "oracle-reward": 1, "copy-passage": 1, "wrong-passage": 0}
    values |= {"sentences": 10, "depth": 2} | change

    def view(scores, scale=RATE):
        return collect([{str(n): scores for n in range(20)}], dict.fromkeys(scores, scale))

    trees = view({name: values.pop(name) for name in ("sentences", "depth")}, COUNT)
    methods = {
        name: Scored(
            "search", "search", Labels("d"), {FINAL: view({"em_recall": v, "citation_recall": v, "failed": 0})}
        )
        for name, v in values.items()
        if v is not None
    }
    methods["think-cite"].views[TREES] = methods["oracle-reward"].views[TREES] = trees
    group = controlled(SearchRuns(Group("search", "d", "m", {}), "asqa", methods), [], {"": "judge"})
    for metric, withheld in (("em_recall", correctness), ("citation_recall", citations)):
        [row] = comparisons.compare(group, "f", metric, [Contrast.of(System("vanilla"), System("think-cite"))], None)
        assert (row["withheld_by"], row["verdict"]) == (withheld, "inconclusive" if withheld else "higher")


@pytest.mark.parametrize(("first", "withheld"), [(0.0, ""), (1.0, "cite-first"), (None, "")])
def test_precision_gets_no_verdict_where_citing_the_first_passages_does_as_well(first, withheld):
    def cell(precision, recall=1):
        scores = {"citation_recall": recall, "citation_precision": precision, "failed": 0}
        view = collect([{str(n): scores for n in range(20)}], dict.fromkeys(scores, RATE))
        return Scored("search", "search", Labels("d"), {FINAL: view})

    methods = {"vanilla": cell(0, 0), "no-search": cell(1), "copy-passage": cell(1), "wrong-passage": cell(0, 0)}
    methods |= {} if first is None else {"cite-first": cell(first)}
    group = controlled(SearchRuns(Group("search", "d", "m", {}), "asqa", methods), [], {"": "judge"})
    pair = [Contrast.of(System("vanilla"), System("no-search"))]
    for metric, control in (("citation_precision", withheld), ("citation_recall", "")):
        assert comparisons.compare(group, "f", metric, pair, None)[0]["withheld_by"] == control


@pytest.mark.parametrize("seed", range(3))
def test_the_correlation_within_questions_is_that_of_a_regressions_residuals(seed):
    rng, questions = np.random.default_rng(seed), np.repeat(np.arange(40), 4)
    length = rng.normal(size=160)
    x, y = (length + rng.normal(size=160) + questions / 10 for _ in range(2))
    table = pd.DataFrame({"q": questions, "x": rankdata(x), "y": rankdata(y), "z": rankdata(length)})
    for fixed, terms in ((None, "C(q)"), (length, "C(q) + z")):
        found = within_correlation(questions, x, y, fixed)
        assert found.value == pytest.approx(np.corrcoef([ols(f"{v} ~ {terms}", table).fit().resid for v in "xy"])[0, 1])
        assert found.low < found.value < found.high and found.n == 160


def test_a_reward_that_only_counts_words_has_nothing_left_with_length_held_fixed():
    class Wordy(Model):
        def score(self, parts):
            return [Likelihood(log_probability=len(p.text), tokens=1, prompt_tokens=1, seconds=0) for p in parts]

    rng, asked = np.random.default_rng(0), []
    for number in range(100):
        texts = [" ".join("a" * rng.integers(2, 6) for _ in range(size)) for size in rng.integers(3, 30, 4)]
        answers = [RatedAnswer("s", f"{text} [1].", len(text.split()) + rng.normal(0, 4), 0) for text in texts]
        asked.append(RatedQuestion(str(number), "part", "Why?", answers))
    notes = {"pair": "a pair", "parts": {question.id: question.part for question in asked}}
    scored = Scored("search", "ratings", Labels("rated"), by_answer(rate(asked, Wordy(), Model())), notes)
    rows = [row for row in correlations(scored) if row["answers"] == "all"]
    alone, fixed = (row for row in rows if (row["form"], row["target"]) == ("telescoping", "utility"))
    assert alone["low"] > 0.7 and fixed["low"] < 0 < fixed["high"]


def test_alces_ratings_are_read_whole(mirror):
    questions = read_ratings(mirror / "human_eval_utility_completed.json")
    assert [len(question.answers) for question in questions] == [4] * 200
