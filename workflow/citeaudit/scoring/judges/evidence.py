"""The few sentences of a premise that bear on a claim. An NLI model that reads all the rest accepts too much."""

from collections.abc import Sequence

from citeaudit.records import Verdict
from citeaudit.scoring.judges.pairs import Judge, Pair
from citeaudit.sentences import split_at_stops
from citeaudit.text import search_terms

# Both were chosen on the development parts in benchmarks/labelled_claims.py.
_MOST_SENTENCES, _FEW_WORDS = 4, 1 / 3


def _quoted(pair: Pair) -> str | None:
    """Where the premise has the claim word for word, the whole sentences in which it stands."""
    if not pair.claim or pair.claim not in pair.premise:
        return None
    before, claim, after = pair.premise.partition(pair.claim)
    return split_at_stops(before)[-1] + claim[:-1] + split_at_stops(claim[-1] + after)[0]


def evidence_for(pair: Pair) -> str:
    """Each sentence is the one with the most of the claim's words that are still missing; of those, the shortest."""
    sentences, missing = split_at_stops(pair.premise), set(search_terms(pair.claim))
    terms, chosen = [set(search_terms(sentence)) for sentence in sentences], list[int]()
    while len(chosen) < _MOST_SENTENCES:
        best = max(range(len(sentences)), key=lambda at: (len(missing & terms[at]), -len(sentences[at])))
        if chosen and not missing & terms[best]:
            break
        chosen.append(best)
        missing -= terms[best]
    evidence = " ".join(sentences[at] for at in sorted(chosen))
    return evidence if pair.claim in evidence else _quoted(pair) or evidence


def _shares_few_words(pair: Pair) -> bool:
    wanted = set(search_terms(pair.claim))
    return len(wanted.intersection(search_terms(pair.premise))) < _FEW_WORDS * len(wanted)


def on_evidence(judge: Judge) -> Judge:
    """Words cannot find the evidence for a free paraphrase or a translation. There all of the premise is read too."""

    def judged(pairs: Sequence[Pair]) -> list[Verdict]:
        verdicts = judge([Pair(evidence_for(pair), pair.claim) for pair in pairs])
        open_ = [at for at, pair in enumerate(pairs) if not verdicts[at].supported and _shares_few_words(pair)]
        for at, whole in zip(open_, judge([pairs[at] for at in open_]), strict=True):
            cost = {"tokens": verdicts[at].tokens + whole.tokens, "seconds": verdicts[at].seconds + whole.seconds}
            verdicts[at] = whole.model_copy(update=cost)
        return verdicts

    return judged
