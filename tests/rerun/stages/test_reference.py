"""The committed reference run: its tables follow from its scores, and the docs from its tables."""

import json
import re
from collections import Counter
from itertools import product

import pytest
from citeaudit.rerun.plan.params import load_settings
from common import ROOT, shell
from projects import flat
from reference_run import (
    ASQA,
    FINDINGS,
    OPENING_AND_STUDY_1,
    REFERENCE,
    XQUAD,
    figures_left,
    gap,
    parts,
    published,
    rate,
    rated,
    read,
    rows,
    search_gap,
    shown,
)

ABLATIONS = {"asqa-rewards", "asqa-no-reflection"}
QUARTERS = {"asqa-1", "asqa-2", "asqa-3", "asqa-4"}
TURNS = {"xquad-0-turns", "xquad-1-turn", "xquad-2-turns"}
WRONG = "false_positives_per_reference"
LMFE_VERDICTS = ("inconclusive", "inconclusive", "higher")
HEADLINES = (ROOT / "README.md").read_text().split("## Findings")[1].split("\n## ")[0]


def cell(arm, metric):
    backend, turns = arm.split("@")
    (row,) = rows("guided_cells", **XQUAD, backend=backend, turns=turns, metric=metric)
    return row


def share(row):
    return f"{float(row['value']):.0%}"


def guided_gap(metric, a, b, verdict):
    return gap(XQUAD, metric, a, b, verdict)


def baseline(name):
    return rows("guided_baselines", baseline=name, metric="success")[0]


def right_by_position(arm, turns):
    found = rows("guided_positions", backend=arm, turns=turns)
    return [round(float(row["value"]) * int(row["n"])) for row in found]


def scored(arm):
    every = (one for part in parts().values() for one in part.scored if one.kind == "guided")
    return next(one for one in every if f"{one.labels.backend}@{one.labels.turns}" == arm)


def by_question(arm, metric):
    return scored(arm).views["tag"][metric].numerators


def lists_several(arm):
    return by_question(arm, "cited_gold") + by_question(arm, "false_positives_per_sample") > 1


def several(arm):
    return lists_several(arm).sum()


def test_the_committed_tables_follow_from_the_scores():
    def values(path):
        texts = [text for row in read(path) for text in row.values()]
        return [float(text) if re.fullmatch(r"-?\d+\.\d+(e.\d+)?", text) else text for text in texts]

    committed = shell("git", "ls-files", "tables/*.csv", cwd=REFERENCE).split()
    assert "tables/claims.csv" in committed
    for name in committed:
        assert values(REFERENCE / name) == pytest.approx(values(published() / name)), name
    metrics = [flat(json.loads((folder / "metrics.json").read_text())) for folder in (REFERENCE, published())]
    assert metrics[0] == pytest.approx(metrics[1])


def test_each_part_is_its_preset_with_its_families_and_margins():
    assert set(parts()) == set(load_settings(ROOT / "params.yaml", "reference").parts)
    for preset, part in parts().items():
        then, now = part.settings, load_settings(ROOT / "params.yaml", preset)
        assert (then.dtype, then.seed) == (now.dtype, now.seed)
        assert then.statistics.margins == now.statistics.margins
        for study in (name for name, own in then.studies.items() if own.runs):
            assert then.studies[study] == now.studies[study]
            families = now.statistics.families_of(study)
            assert then.statistics.families_of(study) == {k: v for k, v in families.items() if not k.startswith("own-")}
    cells = rows("guided_cells", metric="success") + rows("search_cells", metric="citation_recall")
    assert {(row["dataset"], row["n"]) for row in cells} == {("xquad-en", "232"), ("asqa", "88")}


@pytest.mark.parametrize("presets", [TURNS, QUARTERS, ABLATIONS], ids=["turns", "quarters", "ablations"])
def test_the_parts_ran_at_the_commit_that_the_findings_name(presets):
    (commit,) = {row["commit"] for preset in presets for row in rows("origins", part=preset)}
    assert f"commit {commit[:7]}" in FINDINGS and "dirty" not in commit


def test_it_holds_no_question_or_passage_of_the_sources(mirror):
    committed = "".join(path.read_text() for path in REFERENCE.rglob("*") if path.suffix in (".csv", ".jsonl", ".json"))
    articles = json.loads(next(mirror.rglob("xquad.en.json")).read_text())["data"]
    texts = [part["context"] for article in articles for part in article["paragraphs"]]
    texts += [asked["question"] for article in articles for part in article["paragraphs"] for asked in part["qas"]]
    for path in mirror.rglob("*_first_100_examples.json"):
        texts += [item["question"] for item in json.loads(path.read_text())]
    assert len(texts) > 1500
    assert [text for text in texts if text[:40] in committed] == []


def test_the_findings_give_every_verdict():
    listed = {
        claim: verdicts.split(" | ")
        for claim, verdicts in re.findall(r"^\| `(.+?)` \| ([a-z |]+) \|$", FINDINGS, re.MULTILINE)
    }
    expected = {}
    for paper in rows("claims", evidence="published"):
        again = {(r["dataset"], r["model"]): r["verdict"] for r in rows("claims", claim=paper["claim"])[1:]}
        run = XQUAD if paper["paper"] == "2509.06631" else ASQA
        expected[paper["claim"]] = [paper["verdict"], again.get(tuple(run.values())) or again["", ""]]
    assert listed == expected


def test_the_published_figures_in_the_findings_are_the_audits():
    def figures(text):
        return set(re.findall(r"(?<![\w.-])\d+(?:[.,]\d+)*%?", text))

    claims = [
        ["backends-differ"],
        ["hundreds-to-single-digits"],
        ["times-comparable"],
        ["gains-are-significant", "baselines-share-the-model"],
    ]
    said = [figures(text) for text in re.findall(r"\*\*Published\.\*\*(.+?)\n- ", FINDINGS, re.DOTALL)]
    for quoted, names in zip(filter(None, said), claims, strict=True):
        assert quoted <= figures(" ".join(rows("claims", claim=name)[0]["reason"] for name in names))


def figures_of_study_1():
    def same(a, b, turns):
        return share(rows("divergence_pairs", turns=turns, a=a, b=b)[0])

    def under_another_extractor(metric):
        found = rows("controls", arm="xgrammar@0 against none@0")
        return next(f"{100 * float(row['value']):+.1f}" for row in found if row["detail"].startswith(f"{metric} "))

    def missed(turns):
        return shown(rows("rerun_extrapolation", turns=turns, a="lmfe", b="xgrammar")[0], "extra_missed", "+,.0f", 1)

    def masks(arm):
        return f"{float(rows('guided_costs', backend=arm)[0]['mask_median_ms']):.2f}"

    wrong = [guided_gap(WRONG, f"xgrammar@{n}", f"lmfe@{n}", verdict) for n, verdict in enumerate(LMFE_VERDICTS)]
    lost = by_question("lmfe@2", "success") < by_question("xgrammar@2", "success")
    assert not (by_question("lmfe@2", "success") > by_question("xgrammar@2", "success")).any()
    gained = by_question("xgrammar@2", "success") - by_question("xgrammar@0", "success")
    first, *later = right_by_position("xgrammar", 0)
    arms = [f"{arm}@{turns}" for arm in ("outlines", "xgrammar", "lmfe") for turns in (0, 1, 2)]
    fabricated = sorted(rate(cell(arm, "fabricated_per_reference")) for arm in arms)
    return [
        f"there are {fabricated[0]} to {fabricated[-1]} such IDs per 100 questions",
        f"valid replies {guided_gap('valid', 'none@0', 'xgrammar@0', 'higher')}; success "
        f"{guided_gap('success', 'none@0', 'xgrammar@0', 'inconclusive')} by a regex, and "
        f"{under_another_extractor('success')} by a strict parser",
        f"success {guided_gap('success', 'none@2', 'xgrammar@2', 'equivalent')} and valid replies "
        f"{guided_gap('valid', 'none@2', 'xgrammar@2', 'equivalent')}",
        f"against Outlines {guided_gap('success', 'outlines@2', 'xgrammar@2', 'equivalent')}, and against LMFE "
        f"{guided_gap('success', 'lmfe@2', 'xgrammar@2', 'higher')}",
        f"under XGrammar: success {guided_gap('success', 'xgrammar@0', 'xgrammar@2', 'higher')}",
        f"with no example: {missed(0)}",
        f"{rate(baseline('random'))} percent of the time, and BM25's best {shown(baseline('bm25'))}",
        f"right in {first} of 58 questions with the gold passage first, and in {later[0]}, {later[1]} and {later[2]}",
        f"Only {shown(cell('none@0', 'valid'))} percent",
        f"{several('xgrammar@0')} replies list several IDs, and unguided {several('none@0')}",
        f"rise by {guided_gap('hallucination', 'none@0', 'xgrammar@0', 'higher')}",
        f"the rise is {under_another_extractor('hallucination')}",
        f"{shown(cell('none@2', 'valid'))} percent of unguided replies are valid, and {same('none', 'xgrammar', 2)}",
        f"LMFE lowers success, by {guided_gap('success', 'none@2', 'lmfe@2', 'lower')}",
        f"{same('outlines', 'xgrammar', 0)} of the questions with no example, and {same('outlines', 'xgrammar', 2)}",
        f"to {same('xgrammar', 'lmfe', 0)} and {same('xgrammar', 'lmfe', 2)}",
        f"in {lost.sum()} questions, all for the worse",
        f"In {by_question('lmfe@2', 'first_cited_gold')[lost].sum():g} of them",
        f"in {by_question('lmfe@2', 'cited_gold').sum():g} questions, against XGrammar's "
        f"{by_question('xgrammar@2', 'cited_gold').sum():g}",
        f"lead of {guided_gap('success', 'lmfe@0', 'xgrammar@0', 'inconclusive')}",
        f"{scored('lmfe@2').notes['at_bound']} of LMFE's answers reach that, and "
        f"{scored('xgrammar@2').notes['at_bound']} of XGrammar's",
        f"{wrong[0]} with no example, {wrong[1]} with one, and {wrong[2]} with two",
        f"{guided_gap(WRONG, 'xgrammar@0', 'xgrammar@2', 'lower')} per 100 questions, from "
        f"{rate(cell('xgrammar@0', WRONG))} to {rate(cell('xgrammar@2', WRONG))}",
        f"fall from {several('xgrammar@0')} to {several('xgrammar@2')}",
        f"net gain of {gained.sum():g} successes, {gained[lists_several('xgrammar@0')].sum():g} are in",
        f"on only {(by_question('lmfe@2', WRONG) != by_question('xgrammar@2', WRONG)).sum()} questions",
        f"goes from {rate(cell('none@0', 'success'))} to {rate(cell('none@2', 'success'))}",
        f"{missed(0)} references beyond LMFE with no example, and {missed(1)}",
        f"{masks('xgrammar')} ms for XGrammar, {masks('outlines')} for Outlines and {masks('lmfe')} for LMFE",
        f"lower it, by {guided_gap('answer_f1', 'none@0', 'lmfe@0', 'lower')}",
        f"{shown(cell('xgrammar@1', 'fabricated_listed'))} percent",
    ]


def test_every_figure_of_the_opening_and_of_study_1_is_its_row():
    phrases = [
        *figures_of_study_1(),
        f"correctness {search_gap('em_recall', 'rerank', 'inconclusive')}",
        f"{search_gap('citation_recall_independent', 'rerank', 'inconclusive')} for a judge that neither saw",
        f"{search_gap('citation_recall', 'rerank', 'inconclusive')} for the one that both optimise",
        f"correlates at {rated('shifted', 'utility')}and {rated('shifted', 'correctness')}",
        f"the first is {rated('shifted', 'utility', answers='not empty')}",
    ]
    assert figures_left(phrases, OPENING_AND_STUDY_1) == []


def test_what_the_findings_say_of_every_cell():
    def values(table, **wanted):
        return {float(row["value"]) for row in rows(table, **wanted)}

    def verdicts(**wanted):
        return {row["verdict"] for row in rows("comparisons", **wanted)}

    assert values("guided_cells", metric="error") == {0}
    assert values("guided_cells", backend="grounded", metric="fabricated_listed") == {0}
    assert max(values("guided_cells", metric="success")) <= float(baseline("bm25")["value"])
    of_cells = [(row["control"], row["passed"]) for row in rows("controls", **XQUAD) if row["control"] != "extractor"]
    assert Counter(of_cells) == {("above-chance", "True"): 18, ("position", "True"): 18, ("cut-off", "True"): 15}
    for turns, arm, metric in product((1, 2), ("outlines", "xgrammar"), ("success", "valid", "answer_f1")):
        assert verdicts(a=f"none@{turns}", b=f"{arm}@{turns}", metric=metric) == {"equivalent"}
    for turns in (0, 1, 2):
        assert verdicts(a=f"outlines@{turns}", b=f"xgrammar@{turns}", metric="success") == {"equivalent"}
    assert verdicts(family="grounding", metric="success") | verdicts(family="llguidance") == {"equivalent"}
    assert verdicts(family="turns-help", metric=WRONG) == {"lower"}
    assert verdicts(metric="fabricated_per_reference") == {"inconclusive"}
    for pair in (rows("divergence_pairs", a="xgrammar", b="lmfe", turns=turns)[0] for turns in (0, 2)):
        assert int(pair["token boundaries"]) == round(232 * (1 - float(pair["value"])))
    changed = rows("guided_extractor_changes", metric="hallucination", a="none@0", b="xgrammar@0", extractor="mention")
    assert [row["verdict_then"] for row in changed] == ["inconclusive"]


def test_every_figure_in_the_readmes_findings_is_its_row():
    assert rows("claims", claim="backends-differ")[0]["reason"].startswith("Of 18 pairs")
    phrases = [
        "none of the 18 pairs",
        f"valid by {guided_gap('valid', 'none@0', 'xgrammar@0', 'higher')}",
        f"success by {guided_gap('success', 'none@2', 'xgrammar@2', 'equivalent')}",
        f"leads it by {guided_gap('success', 'lmfe@2', 'xgrammar@2', 'higher')}",
        f"success by {guided_gap('success', 'xgrammar@0', 'xgrammar@2', 'higher')}",
        f"to {shown(cell('xgrammar@2', 'success'))}",
        f"scores {shown(baseline('bm25'))}",
        f"{search_gap('citation_recall_independent', 'rerank', 'inconclusive')} over the first, and "
        f"{search_gap('citation_recall_independent', 'no-search', 'higher')} over the second",
    ]
    assert figures_left(phrases, HEADLINES) == []
    assert (ROOT / re.search(r"!\[.*\]\((.+)\)", HEADLINES)[1]).is_file()


def test_every_number_in_the_readmes_findings_is_on_the_published_page():
    page = re.sub(r"<(script|style).*?</\1>|<[^>]+>", " ", (published() / "report.html").read_text(), flags=re.DOTALL)
    prose = re.sub(r"\]\(.*?\)", "]", " ".join(HEADLINES.split()))
    numbers = re.findall(r"[+-]?\d+\.\d \[.+?\]|\d+(?:[.,]\d+)*", prose)
    assert len(numbers) > 12
    assert [number for number in numbers if not re.search(rf"(?<![\d.]){re.escape(number)}(?!\d)", page)] == []


def test_the_manual_gives_what_each_backend_lets_through():
    def accepted(column, **wanted):
        return {round(40 * float(row[column])) for row in rows("conformance", n="40", **wanted)}

    def line(column, backends):
        ours = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
        groups = [[{"tokenizer": "Qwen"}, {"tokenizer": "Llama-3"}]]
        groups += [[{"tokenizer": ours, "language": language}] for language in ("English", "Turkish")]
        found = [{n for one in group for b in backends for n in accepted(column, backend=b, **one)} for group in groups]
        return "".join(f" | {number}" for [number] in found)

    manual, others = (ROOT / "docs/backends.md").read_text(), ["outlines", "xgrammar", "llguidance"]
    assert f"or llguidance{line('value', others)} |" in manual and f"| LMFE{line('value', ['lmfe'])} |" in manual
    assert f"punctuation{line('without_stop', ['lmfe'])} |" in manual
    assert f"control){line('invalid', [*others, 'lmfe'])} |" in manual
