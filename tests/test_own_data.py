import csv
import io
import json
from pathlib import Path

import openpyxl
import pytest
from citeaudit.config.common import Reading
from citeaudit.datasets.collection import read_collection
from citeaudit.records.cells import read_cell
from citeaudit.records.types import GuidedRecord
from conftest import shell, write_lines
from hypothesis import given
from hypothesis import strategies as st

HEADER = ["question", "gold_id", "passage", "answer"]
ROWS = [[f'Soru {n}; ne, "nasıl"?', f"İş[{n}]", f"Şu {n}. metin,\nikinci satır", f"=yanıt {n}"] for n in range(1, 7)]
EXPECTED = [tuple(row) for row in ROWS]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(rows, name="q.csv", separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    Path(name).write_bytes(text.getvalue().encode(encoding))
    return Path(name)


def understood(path, corpus=None, **options):
    questions = read_collection(Reading(layout="own", **options), path, corpus).questions
    return [(q.text, q.gold[0].id, q.gold[0].text, q.answer) for q in questions]


def with_passages(number, **changes):
    passages = [{"id": f"d{number}", "text": f"Text {number}."}, {"id": f'"x{number}"', "text": "Filler " * number}]
    return {"question": f"Question {number}?", "passages": passages, "gold_ids": [f"d{number}"]} | changes


@given(
    st.sampled_from(",;\t|"),
    st.sampled_from([str.lower, str.upper, lambda name: f" {name.title().replace('_', ' ')} "]),
    st.sampled_from([[], [["Export, 2026"], []], [["", "", "", ""]]]),
    st.sampled_from(["utf-8", "utf-8-sig"]),
    st.permutations(range(4)),
)
def test_a_csv_as_people_save_it(separator, spell, above, encoding, order):
    rows = [[row[column] for column in order] for row in [list(map(spell, HEADER)), *ROWS]]
    assert (
        understood(table([*above, *rows[:3], [], *rows[3:], [""] * 4], separator=separator, encoding=encoding))
        == EXPECTED
    )


def test_a_workbook_with_several_sheets(cli):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Sorular")
    for row in [["Title"], [], HEADER, *ROWS]:
        sheet.append(row)
    book.save("q.xlsx")
    assert understood(Path("q.xlsx")) == EXPECTED
    book.copy_worksheet(sheet)
    book.save("q.xlsx")
    assert "--sheet" in cli("check", "q.xlsx", code=2)
    assert understood(Path("q.xlsx"), sheet="sorular") == EXPECTED


def test_another_encoding_needs_its_flag(cli):
    path = table([HEADER, *ROWS], encoding="cp1254")
    assert "--encoding" in cli("check", path, code=2)
    assert understood(path, encoding="cp1254") == EXPECTED


def test_mapped_columns_and_a_corpus_file(cli):
    path = table([["Sual", "Kaynak", "answer"], *([q, f"{name}; İş[1]", answer] for q, name, _, answer in ROWS)])
    corpus = table([["ID", "Text"], *(row[1:3] for row in ROWS)], "corpus.csv")
    assert understood(path, corpus, columns={"question": "SUAL", "gold_ids": "kaynak"}) == EXPECTED
    assert "'Sual', 'Kaynak'" in cli("check", path, code=2)
    assert "--corpus" in cli("check", path, "--column", "question=Sual", "--column", "gold_ids=Kaynak", code=2)


@pytest.mark.parametrize("command", [["check"], ["run", "--data"]])
@pytest.mark.parametrize(
    ("last", "named"),
    [
        (with_passages(3, gold_ids=["d9"]), ["line 3", "'d9'", "not among the passages"]),
        (with_passages(1, passages=[{"id": "d1", "text": "Other."}]), ["line 3", "'d1'", "two texts", "line 1"]),
        (with_passages(3, question=" "), ["line 3", "question is empty"]),
        (with_passages(3, gold_ids=[]), ["line 3", "no gold ID"]),
        ({}, ["too few questions", "2 questions"]),
    ],
)
def test_bad_rows_stop_before_any_generation(command, last, named, cli):
    message = cli(*command, write_lines(Path("q.jsonl"), [with_passages(1), with_passages(2), last]), code=2)
    assert all(part in message for part in named), message
    assert not Path("results").exists()


@pytest.mark.model
def test_a_long_prompt_warns_in_check_and_stops_run(cli):
    rows = [with_passages(1), with_passages(2, question="why " * 9000), with_passages(3)]
    options = (write_lines(Path("q.jsonl"), rows), "--turns", "0")
    found = cli("check", *options, "--json")
    assert (found["questions"], found["passages"], len(found["warnings"])) == (3, 6, 1)
    assert "--skip-too-long" in cli("run", "--data", *options, code=2)
    cli("run", "--data", *options, "--skip-too-long", "--dry-run")
    assert "- '2'" in next(Path("results/own-q").glob("params-*.yaml")).read_text()


def test_logged_replies_are_scored_by_all_three_extractors(cli):
    replies = ['{"response": "a", "document_ids": ["(doc_id)d1(/doc_id)"]}', '{"document_ids": ["d2"]}', "See d3.", ""]
    path = write_lines(Path("q.jsonl"), [with_passages(n, reply=reply) for n, reply in enumerate(replies, 1)])
    metrics = cli("score", path, "--json")["metrics"]
    assert [metrics[name]["value"] for name in ("success", "success_json", "success_mention")] == [0.25, 0.5, 0.75]
    bare = table([["question", "gold_ids", "reply"], *(["q", f"d{n}", reply] for n, reply in enumerate(replies, 1))])
    without_context = cli("score", bare, "--json")["metrics"]
    assert without_context["success_mention"] == metrics["success_mention"] and "fabricated" not in without_context


@pytest.mark.model
def test_run_keeps_the_users_ids_prompt_and_schema_and_ends_with_a_choice():
    sources = {"type": "array", "items": {"type": "string"}, "minItems": 1, "maxItems": 1}
    schema = {
        "type": "object",
        "properties": {"sources": sources, "text": {"type": "string"}},
        "required": ["sources", "text"],
    }
    Path("schema.json").write_text(json.dumps(schema))
    Path("prompt.txt").write_text("Reply as {sources, text}.")
    data = table(
        [["id", *HEADER], *([f"=q{n}", q, f'{name}"', *rest] for n, (q, name, *rest) in enumerate(ROWS))],
        "my $(data).csv",
    )
    options = [
        "--schema",
        "schema.json",
        "--prompt",
        "prompt.txt",
        "--arms",
        "none,grounded",
        "--turns",
        "1",
        "--max-tokens",
        "30",
    ]
    shell("citeaudit", "run", "--data", data, *options, "--questions", "3")

    header, records = read_cell(next(Path("results/cells/guided").glob("*grounded*")), GuidedRecord)
    assert (
        header.settings["conversation"]["system"] == "Reply as {sources, text}." and header.details["schema"] == schema
    )
    assert all(
        any(json.dumps(name, ensure_ascii=False) in record.text for name in record.context_ids) for record in records
    )
    folder = Path("results/own-my-data")
    cells = list(csv.DictReader((folder / "tables/guided_cells.csv").read_text().splitlines()))
    assert [row["value"] for row in cells if (row["backend"], row["metric"]) == ("grounded", "fabricated_listed")] == [
        "0.0"
    ]
    assert not any(
        cell.startswith("=")
        for path in folder.glob("tables/*.csv")
        for row in csv.reader(io.StringIO(path.read_text()))
        for cell in row
    )
    ending = (folder / "report.html").read_text().split("<h2")[-1]
    assert (
        "Which arm to use" in ending
        and "SmolLM2-135M-Instruct" in ending
        and "This is a tie" in ending
        and "worst loss" in ending
    )


@pytest.mark.parametrize(
    "rows",
    [
        [["question", "passage"], ["q", "One."], ["q", "It's two."]],
        [["question", "passage_1", "Passage 2"], ["q", "One.", "It's two."]],
        [["question", "gold_passages"], ["q", str(["One.", "It's two."])]],
        [["question", "gold_passages"], ["q", json.dumps(["One.", "It's two."])]],
    ],
)
def test_several_gold_passages_however_they_are_laid_out(rows):
    [question] = read_collection(Reading(layout="own"), table(rows)).questions
    assert [passage.text for passage in question.gold] == ["One.", "It's two."]


def test_a_column_that_only_looks_like_ids_can_be_unmapped(cli):
    path = table([["doc_id", "question", "context"], ["law", "a", "One."], ["law", "b", "Two."]])
    assert "--column gold_ids=" in cli("check", path, code=2)
    assert [row[2] for row in understood(path, columns={"gold_ids": ""})] == ["One.", "Two."]


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ({"type": "objekt"}, "not a JSON schema"),
        ({"properties": {"a": {"$ref": "#/$defs/gone"}}}, "points to nothing"),
        ({"properties": {"a": {"type": "string"}}}, "--ids-field"),
        ({"properties": {"a": {"type": "string"}, "b": {"type": "array"}}, "required": ["c"]}, "--turns 0"),
    ],
)
def test_a_schema_that_cannot_serve_is_refused(schema, cause, cli):
    Path("s.json").write_text(json.dumps(schema))
    assert cause in cli("check", table([HEADER, *ROWS]), "--schema", "s.json", code=2)
