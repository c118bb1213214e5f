"""Which judge can read a pair."""

from collections.abc import Callable, Sequence

from citeaudit.records import Verdict
from citeaudit.scoring.judges import ENGLISH_JUDGE, MULTILINGUAL_JUDGE
from citeaudit.scoring.judges.pairs import Judge, Pair
from citeaudit.sentences import language_of


def in_another_script(text: str) -> bool:
    letters = [letter for letter in text if letter.isalpha()]
    return 2 * sum(letter > "\u024f" for letter in letters) > len(letters)


def judge_for(pair: Pair, language: str | None) -> str:
    """`language` is the user's word for the whole file."""
    texts = (pair.premise, pair.claim)
    foreign = any(language_of(text) != "en" or in_another_script(text) for text in texts)
    return MULTILINGUAL_JUDGE if (language != "en" if language else foreign) else ENGLISH_JUDGE


def by_language(load: Callable[[str], Judge], language: str | None) -> Judge:
    def judged(pairs: Sequence[Pair]) -> list[Verdict]:
        names, own = [judge_for(pair, language) for pair in pairs], dict[str, list[Pair]]()
        for name, pair in zip(names, pairs, strict=True):
            own.setdefault(name, []).append(pair)
        verdicts = {name: iter(load(name)(asked)) for name, asked in own.items()}
        return [next(verdicts[name]) for name in names]

    return judged
