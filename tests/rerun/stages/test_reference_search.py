"""What the findings say of study 2 follows from the committed scores and labels."""

from dataclasses import asdict
from functools import cache
from statistics import mean

import pytest
from citeaudit.rerun.plan.params import load_settings
from citeaudit.rerun.stages.reference_parts import joined
from citeaudit.scoring.judges.calibration import recorded
from citeaudit.stats.paired import paired_difference
from citeaudit.stats.samples import RATE, collect
from common import ROOT
from reference_run import ASQA, STUDY_2, figures_left, parts, rate, rated, rows, search_gap, shown

LABELLED = ("think-cite", "rerank", "no-search", "vanilla")
ABLATIONS = ("no-attribution-reward", "no-generation-reward", "no-reflection")
METHODS = (*LABELLED[:2], *ABLATIONS, *LABELLED[2:], "closed-book", "copy-passage")


def search_settings(preset):
    return load_settings(ROOT / "params.yaml", preset).search


def cell(method, metric):
    (row,) = rows("search_cells", method=method, metric=metric)
    return row


def cost(method, name):
    return float(rows("search_costs", method=method)[0][name])


def tokens(method):
    return cost(method, "generated_tokens")


def after(iterations, metric, column="value"):
    return float(rows("search_iterations", method="think-cite", iterations=iterations, metric=metric)[0][column])


@cache
def views(method):
    return next(one.views for one in joined(list(parts().values())).scored if one.labels.method == method)


def lead(behind, ahead):
    return shown(asdict(paired_difference(behind, ahead)), "difference", "+.1f")


def labels(**wanted):
    return rows("asqa_support", **wanted)


def recall_by_question(method, column="model_label"):
    found = {}
    for row in labels(method=method):
        found.setdefault(row["question"], []).append(int(row[column]))
    return {question: mean(own) for question, own in sorted(found.items())}


def labelled(method):
    return collect([{key: {"r": value} for key, value in recall_by_question(method).items()}], {"r": RATE})["r"]


def labelled_gap(method):
    return lead(labelled(method), labelled("think-cite"))


def controls():
    """The four controls, as a row of the table gives them."""
    copied, wrong, sizes, (oracle,) = (
        rows("controls", control=name) for name in ("copy-passage", "wrong-passage", "tree-size", "oracle-reward")
    )
    assert all(row["passed"] == "True" for row in [*copied, *wrong, *sizes])
    gain = shown(oracle, form="+.1f") + ", **fails**" * (oracle["passed"] == "False")
    both = [" and ".join(map(rate, own)) for own in (copied, wrong)]
    return f"{oracle['n']} | {both[0]} | {both[1]} | {float(sizes[0]['value']):g} | {gain} |"


def scores(method):
    rates = [rate(cell(method, name)) for name in ("em_recall", "citation_recall", "citation_recall_independent")]
    words = float(cell(method, "words")["value"])
    costs = [f"{cost(method, name):,.0f}" for name in ("generated_tokens", "prompt_tokens")]
    return f"| `{method}` | {' | '.join(rates)} | {words:.0f} | {' | '.join(costs)} |"


def gaps(method, *verdicts):
    metrics = ("em_recall", "citation_recall", "citation_recall_independent")
    found = [search_gap(metric, method, verdict) for metric, verdict in zip(metrics, verdicts, strict=True)]
    marked = [text if one == "inconclusive" else f"**{text}**" for text, one in zip(found, verdicts, strict=True)]
    return f"| `{method}` | {' | '.join(marked)} | {labelled_gap(method) if method in LABELLED else 'not labelled'} |"


def accepted(judge, label, methods=LABELLED, **wanted):
    own = [row for row in labels(model_label=label, **wanted) if row["method"] in methods]
    return f"{sum(int(row[judge]) for row in own)} of the {len(own)}"


def correlation(quality, depth=1):
    return shown(rows("reward_progress", depth=depth, quality=quality)[0], form="+.2f", factor=1)


def test_every_figure_of_study_2_is_its_row():
    needed = [rows("comparisons", family="equal-tokens", metric=name)[0] for name in ("em_recall", "citation_recall")]
    phrases = [
        *map(scores, METHODS),
        gaps("rerank", "inconclusive", "inconclusive", "inconclusive"),
        gaps("no-attribution-reward", "inconclusive", "higher", "higher"),
        gaps("no-generation-reward", "inconclusive", "lower", "inconclusive"),
        gaps("no-reflection", "inconclusive", "inconclusive", "inconclusive"),
        gaps("no-search", "inconclusive", "higher", "higher"),
        gaps("vanilla", "inconclusive", "higher", "higher"),
        f"| {controls()}",
        f"wrote {tokens('rerank') / tokens('think-cite'):.0%} as many",
        f"after 7 iterations and {after(7, 'em_recall', 'generated_tokens'):.0f} tokens",
        f"that recall by {lead(*(views(m)['final']['citation_recall'] for m in ('rerank', 'no-generation-reward')))}",
        f"about {needed[0]['questions_needed']} and {needed[1]['questions_needed']} questions",
        f"takes {tokens('think-cite') / tokens('no-search'):.1f} times",
        f"two iterations, at {after(2, 'em_recall', 'generated_tokens') / tokens('no-search'):.1f} times",
        f"give {100 * after(2, 'em_recall'):.1f} in correctness, and {100 * after(2, 'citation_recall'):.1f} and "
        f"{100 * after(2, 'citation_recall_independent'):.1f} in citation recall, for "
        f"{after(2, 'em_recall', 'generated_tokens'):.0f} tokens",
        f"eight add {lead(*(views('think-cite')[stage]['citation_recall'] for stage in ('2', 'final')))}",
        f"costs {tokens('think-cite') / tokens('no-reflection') - 1:.0%} more",
        f"precision rises by {search_gap('citation_precision', 'no-search', 'higher')} for DeBERTa, and narrowly, by "
        f"{search_gap('citation_precision_independent', 'no-search', 'higher')}",
        f"precision is only {rate(cell('think-cite', 'citation_precision'))}",
        f"answer differ by {search_gap('words', 'no-search', 'lower', factor=1)}",
        f"`closed-book`, by {search_gap('em_recall', 'closed-book', 'higher')}",
        f"correctness at {correlation('em_recall')}, and with citation recall at {correlation('citation_recall')}",
        f"two sentences, at {correlation('em_recall', 2)} and {correlation('citation_recall', 2)}",
        f"a temperature of {search_settings('asqa-1').writing.sentence_temperature}",
        f"all {len(labels())} statements",
        f"{accepted('deberta', 0, LABELLED[:2])} unsupported statements of the search and `rerank`, and "
        f"{accepted('deberta', 0, LABELLED[2:])}",
        f"BART accepts {accepted('bart', 0, ['think-cite'], deberta=1)}",
        f"DeBERTa accepts {accepted('deberta', 0)}",
        f"BART {accepted('bart', 0)}",
        f"{accepted('deberta', 1)} and {accepted('bart', 1)}",
        ", ".join(f"{100 * labelled(method).value:.1f} for `{method}`" for method in LABELLED),
        *(
            "| ".join(rated(form, target, fixed) for target in ("utility", "correctness") for fixed in ("", "length"))
            for form in ("length", "shifted", "telescoping", "released")
        ),
        *(rated(form, "utility", answers="not empty").strip() for form in ("telescoping", "shifted", "length")),
    ]
    assert figures_left(phrases, STUDY_2) == []
    assert {row["value"] for metric in ("failed", "empty") for row in rows("search_cells", metric=metric)} <= {"0.0"}
    assert {row["passed"] for row in rows("controls", **ASQA)} == {"True"}


@pytest.mark.parametrize("metric", ["em_recall", "citation_recall", "citation_recall_independent"])
def test_the_search_has_its_final_scores_within_reranks_tokens(metric):
    assert after(7, metric, "generated_tokens") <= tokens("rerank")
    assert list(views("think-cite")["7"][metric].numerators) == list(views("think-cite")["final"][metric].numerators)


@pytest.mark.parametrize("metric", ["citation_recall", "citation_recall_independent"])
def test_nearly_all_of_the_gain_is_there_after_two_iterations(metric):
    without = float(cell("no-search", metric)["value"])
    assert (after(2, metric) - without) / (after(10, metric) - without) > 0.85


def test_the_ablations_verdicts_on_citation_precision():
    def verdicts(method):
        metrics = ("citation_precision", "citation_precision_independent")
        return [rows("comparisons", a=method, metric=metric)[0]["verdict"] for metric in metrics]

    assert verdicts("no-generation-reward") == ["lower", "inconclusive"]
    assert verdicts("no-reflection") == ["equivalent", "equivalent"]


def test_how_much_of_the_lead_over_vanilla_needs_no_tree():
    def gain(method):
        return float(cell(method, metric)["value"]) - float(cell("vanilla", metric)["value"])

    metric = "citation_recall_independent"
    assert 0.5 < gain("no-search") / gain("think-cite") < 0.8 < gain("rerank") / gain("think-cite") < 1
    assert "More than half of that lead" in STUDY_2 and "over four fifths as much" in STUDY_2


@pytest.mark.parametrize(("judge", "least", "most"), [("deberta", 0.7, 1), ("bart", 0.7, 1), ("model_label", 0.4, 0.6)])
def test_the_second_sentences_share_of_the_lead_over_no_search(judge, least, most):
    def supported(method, statement):
        return len(labels(method=method, statement=statement, **{judge: 1}))

    first, second = (supported("think-cite", n) - supported("no-search", n) for n in (1, 2))
    assert least < second / (first + second) < most


@pytest.mark.parametrize(("judge", "metric"), [("deberta", "citation_recall"), ("bart", "citation_recall_independent")])
def test_the_labelled_statements_are_those_that_were_scored(judge, metric):
    for method in LABELLED:
        sample = views(method)["final"][metric]
        stored = dict(zip(sample.ids, sample.numerators, strict=True))
        assert recall_by_question(method, judge) == pytest.approx(stored)


def test_both_judges_are_measured_against_people_and_the_manual_gives_every_judges_figures():
    settings, manual = search_settings("asqa-1"), (ROOT / "docs/judges.md").read_text()
    assert {settings.judge, settings.independent_judge} <= set(recorded())
    for judge, row in recorded().items():
        auc, kappa = (f"{row[n]:.2f} [{row[f'{n}_low']:.2f}, {row[f'{n}_high']:.2f}]" for n in ("auc", "kappa"))
        assert f"| `{judge}` | {auc} | {kappa} |" in manual


def test_the_four_parts_have_one_design_and_ask_each_question_once():
    quarters = [search_settings(f"asqa-{number}") for number in (1, 2, 3, 4)]
    assert all(one.model_copy(update={"runs": quarters[0].runs}) == quarters[0] for one in quarters)
    asked = [run.offset + n for one in quarters for run in one.runs for n in range(run.questions)]
    assert asked == list(range(100 - quarters[0].development))
