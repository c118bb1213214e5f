"""Scoring answers with numbered citation marks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from citeaudit.datasets.alce import Item, alce_item
from citeaudit.datasets.rows import FileRow
from citeaudit.errors import InputError
from citeaudit.scoring.answers.citations import pair_for, supports_of
from citeaudit.scoring.answers.markdown import read_sentences
from citeaudit.scoring.answers.marks import MARK, OTHER_STYLE, numbers_in
from citeaudit.scoring.answers.metrics import METRICS, AlceScorer
from citeaudit.scoring.answers.statements import Statement
from citeaudit.scoring.judges import OVERLAP, model_of
from citeaudit.scoring.results import FileScores, ScoredQuestion
from citeaudit.scoring.setup import ScoringSetup
from citeaudit.sentences import segmenter, split_sentences
from citeaudit.text import count

MAX_ANSWER_CHARACTERS = 50_000
_MULTILINGUAL = re.compile("xnli|multiling|mdeberta|xlm|mt5|m3", re.IGNORECASE)


def _is_list(item: Item, dataset: str | None) -> bool:
    if named := dataset or item.dataset:
        return named == "qampari"
    return bool(item.gold.answers and not item.gold.short_answers and not item.gold.claims)


def _prepared(item: Item, options: ScoringSetup) -> Item:
    """With the user's own marks written as ours."""
    if item.output is None:
        raise InputError(f"{item.where}: has no `output`, the answer to be scored, as ALCE's result layout does")
    if len(item.output) > MAX_ANSWER_CHARACTERS:
        raise InputError(f"{item.where}: the answer is longer than the limit of {MAX_ANSWER_CHARACTERS:,} characters")
    if item.docs is not None and item.question is None and _is_list(item, options.dataset):
        raise InputError(f"{item.where}: has no `question`, which QAMPARI's statements are made with")

    def ours(named: str) -> str:
        if (name := named.strip()) in item.doc_ids and not name.isdecimal():
            return f"[{item.doc_ids.index(name) + 1}]"
        # An unknown ID cites no passage, as a number out of range does.
        numbers = numbers_in(name) if MARK.fullmatch(f"[{name}]") else [len(item.doc_ids) + 1]
        return "".join(f"[{number + 1 - options.first_mark}]" for number in numbers)

    if pattern := options.own_mark:
        return replace(item, output=pattern.sub(lambda match: ours(match[1] or ""), item.output))
    return (
        item if options.first_mark else replace(item, output=MARK.sub(lambda match: ours(match[0][1:-1]), item.output))
    )


def _in_another_script(text: str) -> bool:
    letters = [letter for letter in text if letter.isalpha()]
    return 2 * sum(letter > "\u024f" for letter in letters) > len(letters)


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
    if options.rules == "alce":
        if unread := [m for text in outputs for m in MARK.findall(text) if not re.fullmatch(r"\[\d+\]", m)]:
            yield f"ALCE's rules misread {count(len(unread), 'mark')}, such as {unread[0]}; --rules strict reads them."
        if cut := sum("\n" in (item.output or "").strip() for item in items):
            yield f"ALCE's rules score only the first line of {count(cut, 'answer')}; --rules strict scores the rest."
    english = not options.judge_server and not _MULTILINGUAL.search(options.judge)
    claims = [statement.claim for statement in every] + [claim for item in items for claim in item.gold.claims or []]
    if english and (foreign := sum(map(_in_another_script, claims))):
        reads = "reads only Latin letters" if model_of(options.judge) == OVERLAP else "may read only English"
        yield f"The judge {options.judge} {reads}, and {count(foreign, 'statement')} here had another script."
    if unparsed := options.about_judge()["unread"]:
        yield f"The judge said neither yes nor no in {count(unparsed, 'reply', 'replies')}, which are left out."


def score_answers(path: Path, rows: list[FileRow], options: ScoringSetup, judged: bool = True) -> FileScores:
    """Without `judged`, the fields that need a judge are left aside, so that no model is loaded."""
    items = [_prepared(alce_item(row), options) for row in rows]
    if not judged:
        items = [replace(item, docs=None, gold=item.gold.model_copy(update={"claims": None})) for item in items]
    segmenter(options.language or "en")
    readers = cache(split_sentences), cache(partial(read_sentences, language=options.language))
    scorers = [AlceScorer(options.asked, options.rules, _is_list(item, options.dataset), *readers) for item in items]
    statements = [
        [] if item.docs is None else scorer.statements(item.question or "", item.output or "", item.docs)
        for item, scorer in zip(items, scorers, strict=True)
    ]
    # All at once, so that the judge can batch them.
    supports, questions, differ = iter(supports_of([s for own in statements for s in own], options.asked)), [], 0
    for item, scorer, own in zip(items, scorers, statements, strict=True):
        answer = (item.question or "", item.output or "", item.docs, item.gold)
        scores = scorer.score(*answer)
        differ += scores != replace(scorer, rules="alce" if options.rules == "strict" else "strict").score(*answer)
        shown = [
            {
                "text": statement.claim,
                "citations": list(statement.numbers),
                "supported": None if support.unread else support.supported,
                "score": None if support.unread else support.score,
                "premise": pair_for("", statement.cited).premise,
            }
            for statement, support in zip(own, supports, strict=False)
        ]
        questions.append(ScoredQuestion(item.where, item.id, item.question, dict(scores), shown))
    if judged and not any(one.scores or item.docs is not None for one, item in zip(questions, items, strict=True)):
        raise InputError(f"{path}: nothing to score against; an answer needs `docs`, `qa_pairs`, `answers` or `claims`")
    over_limit = sum(statement.over_limit for own in statements for statement in own)
    extra = {"rules": options.rules, "rules_differ": differ, "over_three_marks": over_limit}
    result = FileScores(questions, METRICS, list(_warnings(items, statements, options)), extra=extra)
    result.extra["judge"] = options.about_judge()
    if guessed := sum(_is_list(item, None) and not (options.dataset or item.dataset) for item in items):
        result.warnings.append(
            f"Read as QAMPARI's lists, for their `answers` field: {count(guessed, 'answer')}. For prose, add "
            "--dataset asqa."
        )
    result.notes.append(
        f"Scored by the {options.rules} rules. The alce and strict rules score {differ:,} of "
        f"{count(len(items), 'answer')} differently."
    )
    empty = sum(item.docs is not None and not own for item, own in zip(items, statements, strict=True))
    if empty and options.rules == "alce":
        result.notes.append(
            f"ALCE's rules leave {count(empty, 'empty answer')} out of the citation metrics; --rules strict "
            "scores them 0."
        )
    if over_limit:
        result.notes.append(f"{count(over_limit, 'statement')} had more than 3 marks; only the first 3 are read.")
    return result
