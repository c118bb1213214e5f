"""The committed reference run: its tables follow from its scores, and the docs from its tables."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from citeaudit.audit.run import audit
from citeaudit.errors import InputError
from citeaudit.files import ledger_paths, read_yaml
from citeaudit.rerun.plan.params import load_settings
from citeaudit.rerun.report.article.facts import share_by_question
from citeaudit.rerun.report.article.writing import filled, typeset
from citeaudit.rerun.stages.publication import Publication
from citeaudit.rerun.studies.search.analysis.node_scores import whole_trees
from citeaudit.rerun.studies.search.tree.policies import mcts_by_iteration
from citeaudit.rerun.studies.search.tree.replay import TreeReplay
from citeaudit.scoring.judges.calibration import recorded
from common import ROOT, shell
from projects import flat, plan, publish
from pypdfium2 import PdfDocument
from reference_run import REFERENCE, facts, parts, published, read

FINDINGS = (ROOT / "docs/findings.md").read_text()


def search_settings(preset):
    return load_settings(ROOT / "params.yaml", preset).search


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


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_every_table_of_a_run_fits_its_pages_whole(stored):
    publish(plan())
    paths = [*Path("results/stored/tables").glob("*.tex"), *(published() / "tables").glob("*.tex")]
    body = "\\clearpage\n".join(path.read_text() for path in paths)
    Path("all.tex").write_text(f"\\documentclass{{article}}\\begin{{document}}\n{body}\\end{{document}}\n")
    said = shell("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all.tex")
    assert len(paths) > 40 and re.findall(r"(?:Overfull|Float too large).*\n.*", said) == []
    printed = re.sub(r"\W", "", "".join(page.get_textpage().get_text_range() for page in PdfDocument("all.pdf")))
    assert all(re.sub(r"\W", "", claim.claim) in printed for claim in audit(ledger_paths()).claims)
    assert "LMFormatEnforcer" in printed and "successifitcites" in printed


def test_each_part_is_its_preset_with_its_families_and_margins():
    assert set(parts()) == set(load_settings(ROOT / "params.yaml", "reference").parts)
    amendments = read_yaml(REFERENCE / "amendments.yaml")
    for preset, part in parts().items():
        then, now = part.settings, load_settings(ROOT / "params.yaml", preset)
        assert (then.dtype, then.seed) == (now.dtype, now.seed)
        assert then.statistics.margins == now.statistics.margins
        for study in (name for name, own in then.studies.items() if own.runs):
            assert then.studies[study] == now.studies[study]
            families = {k: v for k, v in now.statistics.families_of(study).items() if not k.startswith("own-")}
            changed = {name for name, family in families.items() if then.statistics.families[name] != family}
            assert changed <= amendments.keys()
            assert all(families[name].pairs == list(map(tuple, amendments[name]["pairs"])) for name in changed)
    assert not any("dirty" in row["commit"] for row in facts().rows("origins"))


def test_it_holds_no_question_or_passage_of_the_sources(mirror):
    committed = "".join(path.read_text() for path in REFERENCE.rglob("*") if path.suffix in (".csv", ".jsonl", ".json"))
    articles = json.loads(next(mirror.rglob("xquad.en.json")).read_text())["data"]
    texts = [part["context"] for article in articles for part in article["paragraphs"]]
    texts += [asked["question"] for article in articles for part in article["paragraphs"] for asked in part["qas"]]
    for path in mirror.rglob("*_first_100_examples.json"):
        texts += [item["question"] for item in json.loads(path.read_text())]
    assert len(texts) > 1500
    assert [text for text in texts if text[:40] in committed] == []


def test_the_committed_findings_are_the_template_filled_in():
    assert filled(ROOT / "docs/findings.md.j2", facts()) == FINDINGS


@pytest.mark.parametrize(
    "sentence",
    [
        '{{ asqa.gap("em_recall", "rerank", "think-cite", "higher") }}',
        '{{ asqa.every("supported", "claims", claim="no-such-claim") }}',
        '{{ row("verdicts", claim="backends-differ", verdict="supported") }}',
    ],
)
def test_a_verdict_that_the_tables_do_not_give_fails_the_build_at_its_line(sentence, tmp_path):
    (template := tmp_path / "a.j2").write_text(
        '{% set asqa = run("asqa", "HuggingFaceTB/SmolLM2-360M-Instruct") %}\n' + sentence
    )
    with pytest.raises(InputError, match=r"a\.j2, line 2: it is no longer so that"):
        filled(template, facts())


def text_of(pdf):
    return "".join(page.get_textpage().get_text_range() for page in PdfDocument(pdf))


def test_the_committed_pdf_has_every_number_of_the_findings_in_eight_pages():
    numbers = set(re.findall(r"\d+\.\d+", re.sub(r"\]\(.*?\)", "", FINDINGS)))
    assert len(PdfDocument(REFERENCE / "findings.pdf")) <= 8 and len(numbers) > 200
    assert numbers <= set(re.findall(r"\d+\.\d+", text_of(REFERENCE / "findings.pdf")))


def test_text_stays_text_in_the_pdf(tmp_path):
    awkward = '#read("a") $x$ @b = // c'
    assert text_of(typeset(f"# T\n\n{awkward}\n\n| a |\n| - |\n| {awkward} |\n", tmp_path)).count(awkward) == 2


def test_every_number_in_the_readmes_findings_is_in_the_findings_and_on_the_published_page():
    headlines = (ROOT / "README.md").read_text().split("## Findings")[1].split("\n## ")[0]
    numbers = re.findall(r"\d+(?:[.,]\d+)*", re.sub(r"\]\(.*?\)", "]", headlines))
    assert len(numbers) > 6 and (ROOT / re.search(r"!\[.*\]\((.+)\)", headlines)[1]).is_file()
    page = re.sub(r"<(script|style).*?</\1>|<[^>]+>", " ", (published() / "report.html").read_text(), flags=re.DOTALL)
    for text in (FINDINGS, page):
        assert [number for number in numbers if not re.search(rf"(?<![\d.]){re.escape(number)}(?!\d)", text)] == []


@pytest.mark.parametrize(("judge", "metric"), [("deberta", "citation_recall"), ("bart", "citation_recall_independent")])
@pytest.mark.parametrize("method", ["think-cite", "rerank", "no-search", "vanilla"])
def test_the_labelled_statements_are_those_that_were_scored(method, judge, metric):
    labelled = share_by_question(facts().rows("labels/asqa_support", method=method), judge)
    stored = facts().run("asqa", "HuggingFaceTB/SmolLM2-360M-Instruct").sample(method, metric)
    assert stored.numerators == pytest.approx(labelled.only(stored.ids).numerators)


def test_the_manual_gives_what_each_backend_lets_through():
    def accepted(column, **wanted):
        return {round(40 * float(row[column])) for row in facts().rows("conformance", **wanted)}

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


@pytest.mark.parametrize("preset", ["unbounded-2-turns", "asqa-1"])
def test_a_part_that_is_made_again_today_joins_the_others_and_keeps_its_amendment(preset, tmp_path):
    folder = shutil.copytree(REFERENCE / "parts", tmp_path / "parts").parent
    shutil.copy(REFERENCE / "amendments.yaml", folder)
    Publication(folder).take([replace(parts()[preset], settings=load_settings(ROOT / "params.yaml", preset))])
    assert "afterwards" in Publication(folder).settings.statistics.families["citations-improve"].amended


def test_the_findings_name_the_commit_of_each_run():
    made = facts().rows("origins", kind="guided") + facts().rows("origins", kind="search")
    assert [row["part"] for row in made if row["commit"][:7] not in FINDINGS] == []


def test_on_each_published_tree_a_replay_gives_what_the_live_search_did():
    """`oracle-reward` was searched live, and its rewards often tie."""
    cells = {cell.labels.method: cell for cell in facts().scored if cell.labels.dataset == "asqa-trees"}
    trees, live = whole_trees(cells["whole-tree"]), cells["oracle-reward"].views
    assert len(trees) == 60 and all(len(tree.nodes) == 39 for tree in trees.values())
    for position, question in enumerate(live["final"]["words"].ids):
        tree = trees[question]
        replay = TreeReplay(tree, tree.rewards(["em_recall"]), [0, 1, 2], 10, 0)
        *_, (answer, written) = mcts_by_iteration(replay, 0.2)
        tokens = sum(tree.nodes[node.address]["generated_tokens"] for node in written)
        assert tokens == live["costs"]["generated_tokens"].numerators[position]
        for metric in ("em_recall", "citation_recall", "words"):
            assert tree.answer(answer.address)[metric] == live["final"][metric].numerators[position]
