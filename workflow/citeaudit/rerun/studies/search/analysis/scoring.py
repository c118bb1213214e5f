"""From study 2's cells to their scores, a record at a time."""

from collections import Counter, defaultdict
from typing import cast

from citeaudit.exhibits.tables import Row
from citeaudit.records import CalibrationRecord, VerdictsRecord
from citeaudit.rerun.cells.cell import Cell
from citeaudit.rerun.cells.reading import iter_records, read_cell, read_header
from citeaudit.rerun.compare.scored import Scored, size_notes
from citeaudit.rerun.settings import Settings
from citeaudit.rerun.studies.search.analysis.node_scores import node_views
from citeaudit.rerun.studies.search.analysis.reward_ratings import score_ratings
from citeaudit.rerun.studies.search.grid import RATINGS
from citeaudit.rerun.studies.search.metrics import INDEPENDENT, SEARCH_METRICS
from citeaudit.rerun.studies.search.records import Answer, Cost, SearchRecord
from citeaudit.rerun.studies.search.settings import Search, SearchJob
from citeaudit.rerun.studies.search.verdicts import statement_count, stored_scores
from citeaudit.scoring.answers.statements import without_marks
from citeaudit.scoring.judges import calibration, model_of
from citeaudit.stats.samples import COUNT, Scores, collect

FINAL, COSTS, REWARDS, TREES, CLAIMS = "final", "costs", "rewards", "trees", "claims"
_FREE = Cost()


def prefix_rewards(record: SearchRecord) -> list[float]:
    """R_g after each sentence of the answer that was chosen."""
    rewards, position = [], record.answers[-1].node
    while position is not None:
        node = record.tree[position]
        if node.step and node.step.generation_reward is not None:
            rewards.append(node.step.generation_reward)
        position = node.parent
    return rewards[::-1]


def tree_size(record: SearchRecord) -> Scores:
    """The distinct sentences that the search scored, and the most of them on one path."""
    depths, sentences = list[int](), set()
    for node in record.tree:
        sentences.add(sentence := node.step.sentence if node.step else "")
        depths.append(0 if node.parent is None else depths[node.parent] + bool(sentence))
    return {"sentences": len(sentences - {""}), "depth": max(depths)}


def _costs(answer: Answer) -> Scores:
    policy, reward, judge = (answer.costs.get(role, _FREE) for role in ("policy", "reward", "judge"))
    return {
        "policy_calls": policy.calls,
        "prompt_tokens": policy.prompt_tokens,
        "generated_tokens": policy.output_tokens,
        "reward_calls": reward.calls,
        "judge_calls": judge.calls,
        "scoring_tokens": reward.prompt_tokens + judge.prompt_tokens,
        "seconds": policy.seconds + reward.seconds + judge.seconds,
    }


def quality(
    record: SearchRecord, answer: Answer, verdicts: dict[str, VerdictsRecord], task: str, search: Search
) -> Scores:
    """`verdicts` are by judge."""
    scores: Scores = {"failed": answer.error is not None, "empty": not answer.output.strip()}
    for judge, stored in verdicts.items():
        suffix = "" if judge == search.judge else INDEPENDENT
        found = stored_scores(record, answer, stored, task, search.rules, only_judged=bool(suffix))
        statements = statement_count(answer, stored, task, search.rules)
        found["supported_statements"] = round(statements * found["citation_recall"])
        scores |= {"words": len(without_marks(answer.output).split()), "statements": statements}
        scores |= {name + suffix: value for name, value in found.items()}
    return scores


def score_answers(cell: Cell, judged: list[Cell], search: Search) -> Scored:
    job, tally, error = cast(SearchJob, cell.settings), Counter[str](), None
    views, judges = defaultdict[str, dict[str, Scores]](dict), [judge.labels.judge for judge in judged]
    digests: dict[str, str] = {}
    streams = [iter_records(judge.path, VerdictsRecord) for judge in judged]
    for record in iter_records(cell.path, SearchRecord):
        verdicts = dict(zip(judges, map(next, streams), strict=True))
        views[COSTS][record.id] = _costs(record.answers[-1])
        if cell.labels.timed:
            continue
        digests[record.id] = record.digest
        stages = list(enumerate(record.answers, 1)) if cell.labels.method == "think-cite" else []
        # Most iterations leave the chosen answer as it was.
        needed = record.answers if stages or job.procedure.every_node else record.answers[-1:]
        by_node = {answer.node: answer for answer in needed}
        scores = {node: quality(record, one, verdicts, job.reading.layout, search) for node, one in by_node.items()}
        views[FINAL][record.id] = scores[record.answers[-1].node]
        for iteration, answer in stages:
            tokens = answer.costs.get("policy", _FREE).output_tokens
            views[str(iteration)][record.id] = scores[answer.node] | {"generated_tokens": tokens}
        for view, of_node in node_views(record, scores) if job.procedure.every_node else ():
            views[view][record.id] = of_node
        views[REWARDS][record.id] = {str(depth): reward for depth, reward in enumerate(prefix_rewards(record), 1)}
        if (tree := job.procedure.tree) and tree.children > 1:
            views[TREES][record.id] = tree_size(record)
        tally.update(
            "cut" if verdict.cut else "whole" for one in verdicts.values() for verdict in one.verdicts.values()
        )
        error = error or record.error
    samples = {}
    for view, by_question in views.items():
        names = dict.fromkeys([*SEARCH_METRICS, *(name for scores in by_question.values() for name in scores)])
        samples[view] = collect([by_question], {name: SEARCH_METRICS.get(name, COUNT) for name in names})
    reward, details = job.procedure.generation_reward, read_header(cell.path).details
    notes: Row = {"task": job.reading.layout, "form": reward and reward.form, "digests": digests}
    notes |= {"verdicts": tally.total(), "cut": tally["cut"]} | ({"offset": job.offset} if job.offset else {})
    if job.procedure.every_node:
        notes |= {"children": search.tree.children, "depth": search.writing.depth}
    return Scored(cell.study, cell.kind, cell.labels, samples, notes | size_notes(details), {"error": error})


def score_calibration(cell: Cell) -> Scored:
    judge, records = cell.labels.judge, read_cell(cell.path, CalibrationRecord)[1]
    notes = {"judge": judge, "revision": cell.pins["models"].get(model_of(judge), "")}
    return Scored(cell.study, cell.kind, cell.labels, {CLAIMS: calibration.by_claim(records)}, notes)


def score(cell: Cell, verdicts: list[Cell], settings: Settings) -> Scored:
    if cell.of_kind == RATINGS:
        return score_ratings(cell)
    return score_answers(cell, verdicts, settings.of(Search)) if cell.labels.model else score_calibration(cell)
