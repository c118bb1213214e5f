import pytest
from citeaudit.datasets.alce import read_alce
from citeaudit.engines.base import Likelihood, Reply, Runtime
from citeaudit.engines.call_cache import CachedEngine
from citeaudit.records import Document, Gold
from citeaudit.rerun.cells.cell import Labels
from citeaudit.rerun.compare.groups import Group
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.plan.params import load_settings
from citeaudit.rerun.studies.search.analysis import reward_progress
from citeaudit.rerun.studies.search.analysis.runs import SearchRuns
from citeaudit.rerun.studies.search.analysis.scoring import FINAL, REWARDS, prefix_rewards
from citeaudit.rerun.studies.search.answering import Answerer
from citeaudit.rerun.studies.search.grid import procedure_for, swept
from citeaudit.rerun.studies.search.settings import Retrieval, SearchJob, Sweeps
from citeaudit.rerun.studies.search.verdicts import judge_records, stored_scores
from citeaudit.rerun.studies.search.writing.problems import Problem, make_retriever, problems_for
from citeaudit.scoring.judges.loading import overlap
from citeaudit.stats.samples import RATE, collect
from common import ROOT, STORED

# Its prompts have no demonstrations, and an answer may end after one sentence.
SEARCH = load_settings(STORED / "params.yaml").search
DOCS = [
    Document(title="Tower", text="The tower stands empty."),
    Document(title="Mason", text="Edda Voss raised granite walls."),
]


class Scripted:
    """Rejects passages without Voss, asks for "granite" only when it rewrites, and ends after a sentence."""

    def __init__(self, fail=False):
        self.calls, self.fail = 0, fail

    def generate(self, requests):
        self.calls += len(requests)
        return [Reply(text=self.reply(r), token_ids=[1, 2], error="too long" if self.fail else None) for r in requests]

    def reply(self, request):
        asked = request.messages[-1]["content"]
        if request.start == "Search query:":
            return "granite walls Voss" if "did not find" in asked else "tower"
        if request.choices:
            return " No" if request.start == "Helpful:" and "Voss" not in asked else request.choices[0]
        if "leave out" in asked:
            return "who built it"
        return " 1. Edda Voss raised granite walls [7]" if "Voss" in asked else "Nobody knows"

    def score(self, continuations):
        return [Likelihood(log_probability=-1.0, tokens=4, prompt_tokens=1, seconds=0) for _ in continuations]

    def render(self, messages):
        return ""


def procedure(method):
    search = SEARCH.model_copy(
        update={
            "tree": SEARCH.tree.model_copy(update={"revision": 2, "passages": 1, "reflections": 3, "iterations": 3}),
            "baseline_passages": 1,
            "rerank_samples": 4,
        }
    )
    return procedure_for(method, search, "scripted", 0, "float32")


def answer(method, engine=None, task="asqa"):
    gold = Gold(short_answers=[["Voss"]]) if task == "asqa" else Gold(answers=[["x"]])
    problem = Problem("q", "Who built the tower?", task, make_retriever(DOCS, Retrieval(), Runtime()), gold)
    engine = engine or Scripted()
    return Answerer(procedure(method), lambda _: engine, lambda _: overlap).answer([problem])[0]


def test_reflection_rewrites_the_query_until_the_passages_serve():
    record = answer("think-cite")
    step = record.tree[1].step
    assert step.queries == ["tower", "granite walls Voss"]
    assert step.reflections == ["No. Missing: who built it", "Yes."]
    assert (step.log_ratio, step.generation_reward, step.attribution_reward, record.tree[1].reward) == (0, 0, 1, 1)
    assert [(node.parent, node.visits) for node in record.tree] == [
        (None, 6),
        (0, 3),
        (0, 3),
        (1, 1),
        (1, 1),
        (2, 1),
        (2, 1),
    ]
    assert (record.answers[-1].output, record.docs_of(record.answers[-1])) == (
        "Edda Voss raised granite walls [1].",
        DOCS[1:],
    )
    # Seven calls for each of two sentences, then one for each end.
    assert [one.costs["policy"].calls for one in record.answers] == [14, 16, 18]


@pytest.mark.parametrize(
    ("method", "output", "roles"),
    [
        ("no-reflection", "Nobody knows [1].", {"policy", "reward", "judge"}),
        ("no-search", "Edda Voss raised granite walls [1].", {"policy"}),
        ("no-generation-reward", "Edda Voss raised granite walls [1].", {"policy", "judge"}),
        ("no-attribution-reward", "Edda Voss raised granite walls [1].", {"policy", "reward"}),
        ("vanilla", "Nobody knows [1].", {"policy"}),
        ("closed-book", "Nobody knows [1].", {"policy"}),
        ("copy-passage", "The tower stands empty [1].", set()),
    ],
)
def test_each_method_uses_only_its_own_parts(method, output, roles):
    final = answer(method).answers[-1]
    assert (final.output, set(final.costs)) == (output, roles)


def test_rerank_keeps_the_best_supported_draft_and_pays_for_all():
    class SecondIsRight(Scripted):
        sentences = iter(["Nobody knows", "The tower stands empty", "Nobody cares", "Nobody tells"])

        def reply(self, request):
            return super().reply(request) if request.choices else next(self.sentences)

    final = answer("rerank", SecondIsRight()).answers[-1]
    assert final.output == "The tower stands empty [1]."
    assert final.costs["policy"].calls == 4 * answer("vanilla").answers[-1].costs["policy"].calls


def test_an_ablation_pays_nothing_for_shared_nodes_but_is_charged_for_them(tmp_path):
    model = Scripted()
    engine = CachedEngine(model, "scripted", Runtime(cache=tmp_path))
    full, made = answer("think-cite", engine), model.calls
    ablated = answer("no-generation-reward", engine)
    assert model.calls == made
    assert ablated.answers[-1].costs["policy"] == full.answers[-1].costs["policy"]


@pytest.mark.parametrize("task", ["asqa", "qampari"])
@pytest.mark.parametrize("method", ["think-cite", "vanilla"])
def test_a_failed_question_scores_zero_on_everything(method, task):
    record = answer(method, Scripted(fail=True), task)
    scores = stored_scores(record, record.answers[-1], judge_records([record], task, overlap)[0], task, "alce")
    assert record.error == "too long" and len(scores) == 4 and set(scores.values()) == {0}


def test_a_reward_that_tracks_quality_is_seen_to():
    def run_of(sign):
        records = []
        for number in range(30):
            record = answer("think-cite" if number % 2 else "no-reflection")
            record.id, record.tree[1].step.generation_reward = str(number), sign * (number % 2 + number / 100)
            records.append(record)
        stored = zip(records, judge_records(records, "asqa", overlap), strict=True)
        final = {r.id: stored_scores(r, r.answers[-1], verdicts, "asqa", "alce") for r, verdicts in stored}
        views = {
            FINAL: collect([final], dict.fromkeys(final["0"], RATE)),
            REWARDS: collect([{r.id: {"1": prefix_rewards(r)[0]} for r in records}], {"1": RATE}),
        }
        scored = Scored("search", "search", Labels("d"), views, {"form": "shifted"})
        return SearchRuns(Group("search", "d", "m", {}), "asqa", {"think-cite": scored})

    found = [reward_progress.describe(run, run.group(), "a against b")[1][0]["verdict"] for run in map(run_of, (1, -1))]
    assert found == ["supported", "contradicted"]


def test_a_sweep_adds_only_values_that_differ():
    variants = swept(procedure("think-cite"), Sweeps(children=[2, 3], form=["shifted", "released"]))
    assert list(variants) == ["think-cite:children=3", "think-cite:form=released"]
    assert variants["think-cite:children=3"].tree.children == 3


def test_the_splits_are_apart_and_a_question_can_keep_to_its_own_passages():
    items = read_alce(ROOT / "data/sample/asqa.json")

    def problems(split, corpus):
        own = procedure("vanilla").model_copy(update={"retrieval": Retrieval(corpus=corpus)})
        return problems_for(
            SearchJob(reading={"layout": "asqa"}, split=split, development=4, procedure=own), "asqa", items, Runtime()
        )

    tests, development = problems("test", "pooled"), problems("development", "own")
    assert (len(tests), len({problem.id for problem in tests + development})) == (8, 12)
    assert (len(tests[0].retrieve("", 5)), len(development[0].retrieve("", 5))) == (5, 3)
