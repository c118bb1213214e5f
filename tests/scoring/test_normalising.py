"""The forms that make the analysis fast give what the plain ones give."""

import re
import string
from collections import Counter

from citeaudit.datasets.tags import TAG
from citeaudit.scoring.answers.metrics import normalised
from citeaudit.text import spellings, token_f1, words
from hypothesis import given, settings
from hypothesis import strategies as st


def texts(*parts):
    return st.lists(st.sampled_from(parts), max_size=14).map("".join)


@settings(max_examples=400)
@given(texts("a", "An", "n", "t", "he", "The", "é", "İ", "7", "_", " ", "\n", ".", "-", "’", "\\", "]"))
def test_normalising_is_squads(text):
    bare = "".join(letter for letter in text.lower() if letter not in string.punctuation)
    assert normalised(text) == " ".join(re.sub(r"\b(a|an|the)\b", " ", bare).split())


@settings(max_examples=400)
@given(texts("(doc_id)", "(/doc_id)", "(doc_id)x(/doc_id)", "(", ")", "/", "doc_id", "x", " ", "\n"))
def test_a_tag_ends_at_the_first_close_and_holds_no_other(text):
    assert TAG.findall(text) == re.findall(r"\(doc_id\)((?:(?!\(doc_id\)).)*?)\(/doc_id\)", text)


WORDS = texts("I", "İ", "i", "ı", "i\u0307", "s", "S", "Σ", "ς", " ", " ", ", ")


@settings(max_examples=400)
@given(WORDS, WORDS)
def test_token_f1_is_that_of_one_word_at_a_time(answer, reference):
    both = [[spellings(word) for word in words(text)] for text in (answer, reference)]
    certain = {forms[0] for text in both for forms in text if len(forms) == 1}
    ours, theirs = (Counter(forms[-1] if forms[-1] in certain else forms[0] for forms in text) for text in both)
    shared = (ours & theirs).total()
    assert token_f1(answer, reference) == (shared and 2 * shared / (ours.total() + theirs.total()))
