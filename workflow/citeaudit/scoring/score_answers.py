"""Scoring answers that cite passages."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from citeaudit.datasets.alce import Item
from citeaudit.datasets.rows import FileRow
from citeaudit.datasets.settings import Role
from citeaudit.errors import InputError
from citeaudit.records import Document
from citeaudit.scoring.answers import Rules
from citeaudit.scoring.answers.citations import Support, pair_for, supports_of
from citeaudit.scoring.answers.markdown import read_sentences
from citeaudit.scoring.answers.marks import MARK, OTHER_STYLE
from citeaudit.scoring.answers.metrics import METRICS, AlceScorer
from citeaudit.scoring.answers.refusals import is_refusal
from citeaudit.scoring.answers.statements import Statement
from citeaudit.scoring.judges import BY_LANGUAGE, OVERLAP, model_of
from citeaudit.scoring.judges.evidence import evidence_for
from citeaudit.scoring.judges.languages import in_another_script
from citeaudit.scoring.judges.pairs import Pair, UnreadVerdict
from citeaudit.scoring.layouts.answers import read_answers
from citeaudit.scoring.results import CAUSES, FileScores, ScoredQuestion, ScoredStatement, State
from citeaudit.scoring.setup import ScoringSetup
from citeaudit.sentences import segmenter, split_sentences
from citeaudit.stats.samples import RATE
from citeaudit.text import count, words

_MULTILINGUAL = re.compile("xnli|multiling|mdeberta|xlm|mt5|m3", re.IGNORECASE)


def _is_list(item: Item, dataset: str | None) -> bool:
    if named := dataset or item.dataset:
        return named == "qampari"
    return bool(item.gold.answers and not item.gold.short_answers and not item.gold.claims)


def _warnings(items: list[Item], statements: list[list[Statement]], options: ScoringSetup) -> Iterator[str]:
    outputs = [item.output or "" for item in items if item.docs is not None]
    every = [statement for own in statements for statement in own]
    if other := [match[0] for text in outputs if (match := OTHER_STYLE.search(re.sub("`[^`]*`", "", text)))]:
        yield (
            f"Marks of another style, such as {other[0]}, are not read as citations: {count(len(other), 'answer')}. "
            "Describe yours with --pattern."
        )
    if outputs and not any(statement.numbers for statement in every):
        yield "No answer has a citation mark that these rules read, such as [1], so citations score 0. See --pattern."
    if zeros := sum(0 in statement.numbers for statement in every):
        yield f"[0] is cited in {count(zeros, 'statement')}. If your marks count from 0, add --first-mark 0."
    pairs = zip(items, statements, strict=True)
    if past := sum(n > len(item.docs or []) for item, own in pairs for one in own for n in one.numbers):
        yield f"No passage is named by {count(past, 'mark')}. A statement with such a mark is not supported."
    if options.rules == "alce":
        if unread := [m for text in outputs for m in MARK.findall(text) if not re.fullmatch(r"\[\d+\]", m)]:
            yield f"ALCE's rules misread {count(len(unread), 'mark')}, such as {unread[0]}; --rules strict reads them."
        if cut := sum("\n" in (item.output or "").strip() for item in items):
            yield f"ALCE's rules score only the first line of {count(cut, 'answer')}; --rules strict scores the rest."
    english = not options.judge_server and options.judge != BY_LANGUAGE and not _MULTILINGUAL.search(options.judge)
    claims = [statement.claim for statement in every] + [claim for item in items for claim in item.gold.claims or []]
    if english and (foreign := sum(map(in_another_script, claims))):
        reads = "reads only Latin letters" if model_of(options.judge) == OVERLAP else "may read only English"
        yield f"The judge {options.judge} {reads}, and {count(foreign, 'statement')} here had another script."
    if unparsed := options.about_judge()["unread"]:
        yield (
            f"The judge said neither yes nor no in {count(unparsed, 'reply', 'replies')}. A value is the least that "
            "it can be, and its interval holds whatever those verdicts are."
        )


def _notes(result: FileScores, items: list[Item], options: ScoringSetup) -> Iterator[str]:
    yield f"Scored by the {options.rules} rules. Published numbers are by ALCE's: --rules alce."
    states = Counter(one.state for one, item in zip(result.questions, items, strict=True) if item.docs is not None)
    if states["refusal"]:
        yield f"Left out of the citation metrics, for only declining to answer: {count(states['refusal'], 'answer')}."
    if options.rules == "alce":
        if states["empty"]:
            yield f"ALCE's rules leave {count(states['empty'], 'empty answer')} out of the citation metrics."
        if over_limit := result.extra["over_three_marks"]:
            yield f"{count(over_limit, 'statement')} had more than 3 marks; only the first 3 are read."


def _cause(statement: Statement, support: Support) -> str | None:
    if not statement.cited:
        return "names nothing" if statement.numbers else "uncited"
    if isinstance(support.verdict, UnreadVerdict):
        return "no verdict"
    if support.supported:
        return None
    return "contradicted" if getattr(support.verdict, "contradicted", False) else "not supported"


def _scored(statement: Statement, support: Support) -> ScoredStatement:
    cause, texts = _cause(statement, support), "\n".join(passage.text for passage in statement.cited)
    return ScoredStatement(
        text=statement.claim,
        citations=list(statement.numbers),
        supported=None if cause == "no verdict" else support.supported,
        score=support.verdict.probability if support.verdict and cause != "no verdict" else None,
        cause=cause,
        evidence=evidence_for(Pair(texts, statement.claim)) if statement.cited else None,
        premise=pair_for("", statement.cited).premise,
    )


def _question(item: Item, scorer: AlceScorer, statements: list[Statement], may_be_unread: bool) -> ScoredQuestion:
    state: State = "answered" if (item.output or "").strip() else "empty"
    if scorer.rules == "strict" and is_refusal(statements):
        state, statements = "refusal", []
    answer = (item.question or "", item.output or "", None if state == "refusal" else item.docs, item.gold)
    scores, supports = scorer.score(*answer), supports_of(statements, scorer.judge)
    if scorer.rules == "strict" and item.docs is not None:
        scores["refusal"] = state == "refusal"
    shown = list(map(_scored, statements, supports))
    ceilings = scorer.score(*answer, at_most=True) if may_be_unread else {}
    return ScoredQuestion(item.where, item.id, item.question, dict(scores), shown, state, dict(ceilings))


def _rules_differ(item: Item, scorer: AlceScorer) -> bool:
    """Whether the two rules find other statements or citations in it, which takes no judge."""

    def read(rules: Rules) -> list[tuple[list[str], tuple[Document, ...], int]]:
        found = replace(scorer, rules=rules).statements(item.question or "", item.output or "", item.docs or [])
        return [(words(one.claim), one.cited, one.marks) for one in found]

    return read("alce") != read("strict") or (item.docs is not None and not read("alce"))


def score_answers(
    path: Path, rows: list[FileRow], paths: Mapping[Role, str], options: ScoringSetup, judged: bool = True
) -> FileScores:
    """Without `judged`, the fields that need a judge are left aside, so that no model is loaded."""
    answers, warnings = read_answers(rows, paths, options)
    items = [answer.item for answer in answers]
    for item in (i for i in items if i.docs is not None and i.question is None and _is_list(i, options.dataset)):
        raise InputError(f"{item.where}: has no `question`, which QAMPARI's statements are made with")
    if not judged:
        items = [replace(item, docs=None, gold=item.gold.model_copy(update={"claims": None})) for item in items]
    segmenter(options.language or "en")
    readers = cache(split_sentences), cache(partial(read_sentences, language=options.language))
    scorers = [
        AlceScorer(options.asked, options.rules, _is_list(one.item, options.dataset), *readers, one.sources.place_of)
        for one in answers
    ]
    statements = [
        [] if item.docs is None else scorer.statements(item.question or "", item.output or "", item.docs)
        for item, scorer in zip(items, scorers, strict=True)
    ]
    # All at once, so that the judge can batch them.
    supports_of([statement for own in statements for statement in own], options.asked)
    # Only a chat judge can say neither yes nor no.
    questions = list(map(partial(_question, may_be_unread=bool(options.judge_server)), items, scorers, statements))
    if judged and not any(one.scores or item.docs is not None for one, item in zip(questions, items, strict=True)):
        raise InputError(
            f"{path}: nothing to score against; an answer needs `docs`, `qa_pairs`, `answers` or `claims` (name yours "
            "with --column passages=NAME)"
        )
    result = FileScores(questions, METRICS | {"refusal": RATE}, [*warnings, *_warnings(items, statements, options)])
    causes = Counter(one.cause for question in questions for one in question.statements or [])
    result.extra = {
        "rules": options.rules,
        "rules_differ": sum(map(_rules_differ, items, scorers)),
        "over_three_marks": sum(statement.over_limit for own in statements for statement in own),
        "statements": causes.total(),
        "causes": {cause: causes[cause] for cause in CAUSES},
        "judge": options.about_judge(),
    }
    if guessed := sum(_is_list(item, None) and not (options.dataset or item.dataset) for item in items):
        result.warnings.append(
            f"Read as QAMPARI's lists, for their `answers` field: {count(guessed, 'answer')}. For prose, add "
            "--dataset asqa."
        )
    result.notes += _notes(result, items, options)
    return result
