"""Scoring stored answers: first with a live judge, to store its verdicts, and from then on from those."""

from functools import partial
from typing import get_args

from citeaudit.records import Gold, VerdictsRecord
from citeaudit.rerun.studies.search.records import Answer, SearchRecord
from citeaudit.scoring.answers import Rules
from citeaudit.scoring.answers.citations import supports_of
from citeaudit.scoring.answers.metrics import AlceScorer
from citeaudit.scoring.answers.statements import cleaned, list_items
from citeaudit.scoring.judges.loading import Remembering
from citeaudit.scoring.judges.pairs import Judge
from citeaudit.sentences import split_sentences


def _split(known: dict[str, list[str]], text: str) -> list[str]:
    if text not in known:
        known[text] = split_sentences(text)
    return known[text]


def judge_records(records: list[SearchRecord], task: str, judge: Judge) -> list[VerdictsRecord]:
    """Every verdict that either set of rules needs, for the answer at every number of iterations."""
    judge = Remembering(judge)
    scorer = AlceScorer(judge, is_list=task == "qampari")
    # Most of them first, together, so that the judge can batch them.
    finals = (scorer.statements(r.question, r.answers[-1].output, r.docs_of(r.answers[-1])) for r in records)
    supports_of([statement for statements in finals for statement in statements], judge)
    return [_judge_record(record, task, judge) for record in records]


def _judge_record(record: SearchRecord, task: str, judge: Judge) -> VerdictsRecord:
    asked, splits = Remembering(judge), dict[str, list[str]]()
    for rules in get_args(Rules):
        scorer = AlceScorer(asked, rules, task == "qampari", partial(_split, splits))
        for answer in record.answers:
            scorer.score(record.question, answer.output, record.docs_of(answer), record.gold)
    return VerdictsRecord(id=record.id, verdicts=asked.verdicts, splits=splits)


def stored_scores(
    record: SearchRecord, answer: Answer, stored: VerdictsRecord, task: str, rules: Rules, only_judged: bool = False
) -> dict[str, float]:
    """A failed question or an empty answer scores 0 on everything, whatever ALCE's rules would do."""
    scorer = AlceScorer(Remembering(None, stored.verdicts), rules, task == "qampari", partial(_split, stored.splits))
    scores = {"citation_recall": 0.0, "citation_precision": 0.0}
    gold = Gold(claims=record.gold.claims) if only_judged else record.gold
    scores |= scorer.score(record.question, answer.output, record.docs_of(answer), gold)
    return dict.fromkeys(scores, 0.0) if answer.error or not answer.output.strip() else scores


def statement_count(answer: Answer, stored: VerdictsRecord, task: str, rules: Rules) -> int:
    if not (text := cleaned(answer.output, rules)):
        return 0
    return len(list_items(text) if task == "qampari" else _split(stored.splits, text))
