"""What a sentence states of a system: its value, its gain over another, or its rank.

The patterns are over the words that `names.with_mentions` gives: in lower case, with no plural or third-person s, and
with `§0`, `§1` and so on for the rows and columns that are named.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from citeaudit.audit.checks.prose.names import stem

_REACHES = (
    r"(?:reach|achiev|obtain|scor|attain|yield|record|post|deliver|produc|show|giv|get)(?:e|ed|ing|ting)?|ha[sd]|got"
)
_BEATS = (
    r"(?:outperform|beat|surpass|exceed|lead|top)(?:e|ed|ing|ped)?|improv(?:e|ed|ing) (?:up)?on|improv(?:e|ed|ing) over"
    r"|(?:i[s]|wa[s]|are|perform(?:ed)?) (?:\w+ly )?(?:better|superior) (?:than|to)"
)
_IS = r"is|was|are|remain(?:ed)?|perform(?:ed|ing)?|rank(?:ed|ing)?|being|having"
_NUMBER = r"(?P<number>[−-]?\d+(?:\.\d+)?)"
_UNIT = r"(?P<unit>(?: (?:absolute|percentage|relative|percent|%|§\d+|[a-z0-9]+(?= point)))*(?: (?:point|pp))?)"
_OTHERS = r"(?P<all>(?:all|every|each)(?: (?:of|the|other|\d+|previou|prior|existing|competing|compared))* "
_OTHERS += r"(?:baseline|method|model|system|approache?|competitor|backend|other|alternative))"
_BEST_OTHER = (
    r"(?P<best>(?:the )?(?:(?:previou|prior|next|second) )?(?:best|strongest)(?: \w+)?? (?:baseline|competitor))"
)
_RIVAL = rf"(?:(?:the |that of )?(?P<rival>§\d+)|{_BEST_OTHER})"
_GAIN = r"(?:gain|improvement|margin|lead|increase)"
_PREDICATES: list[tuple[Literal["value", "gain", "rank"], re.Pattern[str]]] = [
    ("gain", re.compile(rf"(?:{_BEATS}) {_RIVAL} (?:[^,]*? )?by (?:a margin of )?{_NUMBER}{_UNIT}(?= |$)")),
    ("gain", re.compile(rf"(?:{_REACHES}) an? (?:\w+ )?{_GAIN} of {_NUMBER}{_UNIT} (?:[^,]*? )?over {_RIVAL}")),
    ("gain", re.compile(rf"(?:{_REACHES}|gain(?:ed)?) (?:an? )?{_NUMBER}{_UNIT} (?:{_GAIN} )?over {_RIVAL}")),
    ("gain", re.compile(rf"(?:{_IS}|{_REACHES}) {_NUMBER}{_UNIT} (?:(?:higher|better) than|above|ahead of) {_RIVAL}")),
    ("gain", re.compile(rf"improv(?:e|ed|ing) \S+ (?:[^,]*? )?by {_NUMBER}{_UNIT} (?:[^,]*? )?over {_RIVAL}")),
    ("rank", re.compile(rf"(?:{_BEATS}) (?:{_OTHERS}|(?:the )?(?P<rival>§\d+))(?! (?:[^,]* )?by )")),
    (
        "rank",
        re.compile(
            rf"(?:{_IS}|{_REACHES}) (?:\w+ly )?(?:the )?(?P<extreme>best|worst|highest|lowest|fewest|smallest|largest)"
        ),
    ),
    ("value", re.compile(rf"(?:{_REACHES}) (?:an? (?:\S+ ){{1,4}}?of |an? )?{_NUMBER}(?= |$)")),
]
_VERB = rf"(?:{_REACHES}|{_BEATS}|{_IS}|improv(?:e|ed|ing)|gain(?:ed)?)"
_ADVERB = r"(?:(?:\w+ly|also|still|then|thu|now|even) )*"
_OPENS_A_CLAUSE = re.compile(
    rf"(?: ,)? (?:;|:|while|wherea|but|although|though)(?= )"
    rf"| , (?:and (?![−-]?\d+\.\d)|which |(?=(?:\w+ly )?\w+ing )|(?={_ADVERB}{_VERB} ))"
    rf"| and (?={_ADVERB}{_VERB} |it |§\d+ {_ADVERB}{_VERB} )"
)
_SUBJECT = re.compile(
    rf"(?P<subject>§\d+)(?: (?:model|method|system|approach|backend|baseline))?(?: ,)?(?: which| that)? {_ADVERB}$"
)
_CARRIED_ON = re.compile(rf"(?:it |thereby )?{_ADVERB}")
_FURTHER_VALUE = re.compile(r"(?: ,)?(?: and| ,) (?=[−-]?\d+\.\d)")
_EVERY = re.compile(
    r"\b(?:(?:on|in|acros?s|for|at) (?:all|every|each|both)|consistently|always|alway|across the board)\b"
)
# One of these anywhere in a sentence may limit all that it says.
_LIMITS = re.compile(
    r"\b(?:except|exception|excluding|apart|aside|unless|if|would|could|may|might|should|expect\w*|hypothes\w+|not|never"
    r"|respectively|whether|reported|claim(?:ed)?)\b|^(?!.*\btable\b).*\bfig(?:ure)?\b"
)
_CONCEDES = re.compile(r"\b(?:but|although|though|however|save)\b")
_VALUE_FIRST = re.compile(r"\bthe (\S+) of (§\d+)((?: (?:on|in|at) §\d+)?) (?:is|was) ([−-]?\d+\.\d+)")
_CONDITIONS = re.compile(r"\b(?:on|in|at|for|with|without|under|using|when|after|before|among|across|given|once|of)\b")
_PLAIN_WORDS = """
a an the our its their that it and of on in at for to over across with by than as is are was we all every each both
other table see shown shows show according from overall also still even new novel proposed simple strong impressive
remarkable final state art clear large wide absolute percentage percent point points pp % ( ) , evaluated tested score
scores performance result results value rate rates dataset datasets data set sets benchmark benchmarks task tasks
metric metrics setting settings scenario condition column columns model models method methods system systems approach
baseline baselines backend backends consistently always significantly substantially clearly notably particular summary
addition fact contrast example instance experiments paper work board experiment extensive empirical evaluation
demonstrate indicate confirm reveal observe find present propose introduce which thereby can be seen finally moreover
furthermore additionally specifically importantly remarkably
"""
_PLAIN = frozenset(map(stem, _PLAIN_WORDS.split()))


@dataclass(frozen=True)
class ProseClaim:
    """`context` are the other mentions that apply to it, and `unexplained` the words that may limit it further."""

    kind: Literal["value", "gain", "rank"]
    subject: int
    context: list[int]
    unexplained: list[str]
    number: str = ""
    unit: str = ""
    rival: int | None = None
    extreme: str = ""
    everywhere: bool = False


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"§(\d+)", text)]


def _unexplained(text: str) -> list[str]:
    text = re.sub(r"\b(?:table|figure) \w+|this (?:paper|work)|by a \w+ margin|(?<=all )\d+", "", text)
    text = re.sub(r"(?:(?<=the )|(?<=experiment on ))\d+(?= (?:dataset|benchmark|task|backend|method))", "", text)
    return [word for word in text.split() if word not in _PLAIN and word[0] != "§"]


def _statement(kind: Literal["value", "gain", "rank"], found: re.Match[str], subject: int, around: str) -> ProseClaim:
    parts = found.groupdict()
    rival = int(parts["rival"][1:]) if parts.get("rival") else None
    # Inside the pattern, only what follows a preposition, or stands for the measure, can limit it.
    inside = " ".join(re.findall(r"\b(?:on|in|at|for|with|when|under) (?!§)(.*?)(?= by | over |$)", found[0]))
    inside += " ".join(re.findall(r" an? (.*) of ", found[0])) if kind == "value" else ""
    context = [number for number in _numbers(f"{found[0]} {around}") if number not in (subject, rival)]
    # "The lowest rates (0.49% and 3.06%)" only adds its figures.
    words = _unexplained(f"{inside} {around}")
    words = [word for word in words if kind != "rank" or not re.fullmatch(r"\d+\.\d+", word)]
    # "The best baseline" leaves out a method that the table does not mark.
    words += ["baseline"] if parts.get("extreme") and "baseline" in around else []
    extreme = "highest" if kind == "rank" and found[0].startswith("exceed") else parts.get("extreme") or ""
    figures = parts.get("number") or "", parts.get("unit") or ""
    everywhere = bool(_EVERY.search(around))
    return ProseClaim(kind, subject, context, words, *figures, rival, extreme, everywhere)


def _of_clause(clause: str, subject: int | None, opening: str) -> tuple[list[ProseClaim], int | None]:
    """With the subject that a later clause may carry on."""
    for verb in re.finditer(rf"(?<!\S)(?={_VERB} )", clause):
        before = clause[: verb.start()]
        if own := _SUBJECT.search(before):
            lead = before[: own.start()]
            # "A and B", or "A with B", is not B.
            if re.search(r"(?:§\d+|\b(?:and|or|with|without|of|plu|than|to|from|by|on|in|for)|\+) (?:the )?$", lead):
                return [], None
            named = int(own["subject"][1:])
            around = f"{lead} {before[own.end('subject') :]}"
        elif subject is not None and _CARRIED_ON.fullmatch(before):
            named, around = subject, before
        else:
            continue
        for kind, pattern in _PREDICATES:
            if found := pattern.match(clause, verb.start()):
                rest, *further = (
                    _FURTHER_VALUE.split(clause[found.end() :]) if kind == "value" else [clause[found.end() :]]
                )
                statements = [_statement(kind, found, named, f"{opening} {around} {rest}")]
                for more in further:
                    if again := pattern.match(f"get {more}"):
                        statements.append(
                            _statement(kind, again, named, f"{opening} {around} {again.string[again.end() :]}")
                        )
                return statements, named
        return [], named
    last = re.search(r"\b(?:present|propose|introduce) §(\d+)(?: ,|$)", clause)
    return [], int(last[1]) if last else None


def statements_in(marked: str) -> Iterator[ProseClaim]:
    if _LIMITS.search(marked):
        return
    marked = _VALUE_FIRST.sub(r"\2 get \4 \1\3", marked)
    subject, opening = None, ""
    for number, clause in enumerate(map(str.strip, _OPENS_A_CLAUSE.split(marked))):
        # "On Arbel, ..." holds for the whole sentence.
        if not number and (fronted := re.match(rf"(?:\w+ , )?(?={_CONDITIONS.pattern})[^,]* , ", clause)):
            opening, clause = fronted[0][:-2].rpartition(" , ")[2], clause[fronted.end() :]
        elif not number and _CONDITIONS.match(clause) and not re.search(rf" {_VERB} ", clause):
            opening = clause
        statements, subject = _of_clause(clause, subject, opening)
        # A rank may be taken back in part: "on all benchmarks but QQP".
        yield from (one for one in statements if one.kind != "rank" or not _CONCEDES.search(marked))
