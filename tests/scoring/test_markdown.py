"""Answers as real systems write them: the right value, or a warning."""

import json

import pytest
from citeaudit.scoring.answers.markdown import read_sentences
from citeaudit.scoring.judges.known_pairs import KNOWN
from common import ROOT, write_lines
from hypothesis import given
from hypothesis import strategies as st
from mock_server import MockServer

CASES = ROOT / "tests/fixtures/cases"
STRICT = ("--judge", "overlap", "--rules", "strict", "--json")
DOCS = [{"id": "lamp", "text": "The lighthouse burns walnut oil."}, {"id": "bridge", "text": "The bridge has arches."}]


@pytest.mark.parametrize(("name", "right"), json.loads((CASES / "answers.json").read_text()).items())
def test_each_case_has_its_value_or_a_warning(name, right, cli):
    found = cli("score", CASES / "answers" / name, *STRICT)
    if "warning" in right:
        assert found["warnings"]
    else:
        assert {key: round(found["metrics"][key]["value"], 4) for key in right} == right and not found["warnings"]


@pytest.mark.parametrize(
    ("output", "cited"),
    [
        ("One [1–3]. Two ［2，3］. Three [1]-[3].", [[1, 2, 3], [2, 3], [1, 2, 3]]),
        ("One.[1]Two!【2】【3】 Three?\n[1]", [[1], [2, 3], [1]]),
        ('He said "one." [1] *Two.*[2] (Three.) [3]', [[1], [2], [3]]),
        ("One [1](https://a.org/2). Two<sup>2</sup>, of 5 m<sup>2</sup>. Three \\[3\\].", [[1], [2], [3]]),
        ("One[^1].\n\n[^1]: A source. With more.", [[1]]),
        ("One [1].\n\n[1]: https://a.org", [[1]]),
        ("One [1].\n\n### References\n1. A book. 2020.\n2. Another.\n\n## More\nTwo [2].", [[1], [2]]),
        ("One [1].\n\n**Sources:**\n- [1] A book.\n\nTwo [2].", [[1], [2]]),
        ("One [1]. Two [2].\n\n[1] A book.\n[2] Another.", [[1], [2]]),
        ("One [1]. Kaynaklar: [1]", [[1]]),
        ("One is so.\n\nSource: [2]", [[2]]),
        ("- One [1].\n  - Source: An atlas\n- Two [2].\n- Three.", [[1], [2], []]),
        ("- One.\n  - Source: [1]\n- Two.\n  - Source: [2]", [[1], [2]]),
        ("One [1]. Sources: An atlas. Two [2].", [[1], [2]]),
        ("One. (Source: [1]) Two. (Source: [2])", [[1], [2]]),
        ("A title\n---\nOne [1].\nTwo.\n---\n## Three [2]", [[1], [], [2]]),
        ("One [1].\n\n[1] also says that dragons guard it.", [[1], [1]]),
        ("One [1].\n\n[1] Ost, A. (2020). On the oil of lamps.", [[1]]),
        ("1. **A title**\n   One [1].\n2. **Another**\n   - Two [2].", [[1], [2]]),
        ("They are [1]:\n- **Ostrane**\n- **Veldmark**", [[1], [1]]),
        ("| Fact | Source |\n|-|-|\n| One is so. Two is too. | [1] |", [[1], [1]]),
        ("Sources of light are lamps [1].", [[1]]),
        ("**Overview**\n\nKey points:\n1. One [1]\n2. **Two** [2]", [[1], [2]]),
        ("Title\n=====\n\nOne [1].\n\n---\n\nTwo [2].", [[1], [2]]),
        ("Thoughts [3].</think>One [1].\n```python\nx[2]\n```", [[1]]),
        ("<think>Cut off [3].", []),
        ("<p>One [1].</p><ul><li>Two.</li></ul>", [[1], []]),
        ("One [1].\n\nSource: the moon is made of cheese [2].", [[1], [2]]),
        ("A line that is\nwrapped [1].", [[1]]),
        ("| a | b |\n|---|---|\n| One | so [1] |", [[1]]),
        (
            "Lee et al. (2020) agree [1]. So do Kim et al. [2]. It ended in World War II. Then peace [3].",
            [[1], [2], [], [3]],
        ),
        ("Kanunun 5. Maddesi açıktır [1]. Prof. Dr. Ak 19. yüzyılı yazdı [2].", [[1], [2]]),
        ('It is 5" wide [1]. The dogs\' bowl is not [2]. It\'s "small" [3].', [[1], [2], [3]]),
    ],
)
def test_each_sentence_gets_its_own_marks(output, cited):
    assert [sentence.numbers for sentence in read_sentences(output)] == cited


@given(
    st.lists(st.sampled_from([*"[]1.*`'\n #-|<>^(): ", "Word", "et al.", "[2]", "</think>", "Sources"]), max_size=40)
)
def test_any_text_is_read_into_sentences_with_words(pieces):
    assert all(any(map(str.isalnum, sentence.text)) for sentence in read_sentences("".join(pieces)))


def test_a_language_can_be_named():
    assert [len(read_sentences("Er kam am 3. Mai an [1].", language)) for language in ("en", "de")] == [2, 1]


@pytest.mark.parametrize(
    ("marks", "options"),
    [
        (("[ID:1]", "[ID:2]"), ["--pattern", r"\[ID:(\d+)\]"]),
        (("【4:0†a】", "【4:1†b】"), ["--pattern", r"【\d+:(\d+)†.*?】", "--first-mark", "0"]),
        (("[0]", "[1]"), ["--first-mark", "0"]),
        (("<lamp>", "<bridge>"), ["--pattern", "<(.*?)>"]),
    ],
)
def test_other_marks_warn_until_they_are_described(marks, options, cli, tmp_path):
    output = "It burns walnut oil {}. The bridge has arches {}.".format(*marks)
    path = write_lines(tmp_path / "a.jsonl", [{"output": output, "docs": DOCS}])
    assert cli("score", path, *STRICT)["warnings"]
    found = cli("score", path, *STRICT, *options)
    statements = [(one["text"], one["citations"], one["supported"]) for one in found["questions"][0]["statements"]]
    assert statements == [("It burns walnut oil.", [1], True), ("The bridge has arches.", [2], True)]
    assert not found["warnings"]


def test_alces_rules_say_what_they_leave_unread(cli):
    for name, cause in (("mark-ranges", "[1-3]"), ("headings", "first line")):
        assert cause in " ".join(cli("score", CASES / f"answers/{name}.json", *STRICT, "--rules", "alce")["warnings"])


def test_a_server_judges_once_and_an_unread_verdict_is_no_verdict(cli, tmp_path):
    path = write_lines(tmp_path / "a.jsonl", [{"output": "Alpha [1]. Beta [1]. Gamma [1].", "docs": DOCS}])
    replies = {"Alpha.": "<think>No?</think> **Yes**.", "Beta.": "No, it is not.", "Gamma.": "No idea"}
    replies |= {pair.claim: f"The passages {'' if yes else 'do not '}support it." for pair, yes in KNOWN.items()}
    with MockServer() as server:
        server.text_for = lambda request: replies[request["messages"][-1]["content"].split("Statement: ")[-1]]
        for _ in range(2):
            found = cli("score", path, "--judge", "mock", "--judge-server", server.url, "--json")
        server.shutdown()
    assert [one["supported"] for one in found["questions"][0]["statements"]] == [True, False, None]
    # Only the unread one is asked a second time.
    assert (found["judge"]["unread"], len(server.requests)) == (1, len(KNOWN) + 4)
    assert [found["metrics"]["citation_recall"][key] for key in ("value", "at_most")] == pytest.approx([1 / 3, 2 / 3])
    assert "neither yes nor no" in found["warnings"][0]
