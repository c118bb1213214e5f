import csv
import io
import json
from pathlib import Path

import openpyxl
import pyarrow.parquet
import pytest
from citeaudit.datasets.collection import read_collection
from citeaudit.datasets.settings import Reading
from citeaudit.rerun.cells.reading import read_cell
from citeaudit.scoring.replies.record import GuidedRecord
from common import shell, write_lines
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
    bare = table(
        [["question", "gold_ids", "reply"], *([f"q{n}", f"d{n}", reply] for n, reply in enumerate(replies, 1))]
    )
    without_context = cli("score", bare, "--json")["metrics"]
    assert without_context["success_mention"] == metrics["success_mention"] and "fabricated" not in without_context


@pytest.mark.model
def test_run_keeps_the_users_ids_prompt_and_schema_and_ends_with_its_advice():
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
    advice = (folder / "report.html").read_text().split("<h2>Which arm to use")[1].split("<h2")[0]
    # Three questions cannot show that a model reads.
    assert "SmolLM2-135M-Instruct" in advice and "No arm is advised" in advice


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


def tagged(*names):
    return [f"(doc_id){name}(/doc_id)" for name in names]


def parquet(rows, name="q.parquet"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), name)
    return Path(name)


@pytest.mark.parametrize(
    "gold", [["a.1", "c.3"], tagged("a.1", "c.3"), "a.1, c.3", "Answer. " + " ".join(tagged("a.1", "c.3"))]
)
@pytest.mark.parametrize(
    "context",
    [
        "{} One. {}Two,\nand more.\n{} Three.".format(*tagged("a.1", "b.2", "c.3")),
        ["One. {}".format(*tagged("a.1")), "Two,\nand more. {} Three. {}".format(*tagged("b.2", "c.3"))],
        "{0} One. {1} Two, {2} Three. {1} and more.".format(*tagged("a.1", "b.2", "c.3")),
    ],
)
def test_parquet_with_contexts_in_one_text_and_several_gold_ids(context, gold):
    path = parquet([{"Query": "q", "Context": context, "doc_ids": gold}])
    [question] = read_collection(Reading(layout="own"), path).questions
    assert [(p.id, p.text) for p in question.context] == [
        ("a.1", "One."),
        ("b.2", "Two,\nand more."),
        ("c.3", "Three."),
    ]
    assert question.gold == question.context[::2]


def test_a_folder_of_parquet_files_as_hugging_face_saves_them(cli):
    for number in (1, 2):
        passages = {"id": [f"d{number}"], "text": [f"Text {number}."]}
        parquet([with_passages(number, passages=passages)], f"set/data/part-{number}.parquet")
    Path("set/dataset_info.json").write_text("{}")
    assert understood(Path("set")) == [(f"Question {n}?", f"d{n}", f"Text {n}.", None) for n in (1, 2)]
    Path("set/data/part-2.parquet").write_text("cut")
    assert "not a readable Parquet" in cli("check", "set", code=2)


def test_check_shows_the_papers_data_set_so_that_its_columns_can_be_mapped(cli, monkeypatch):
    monkeypatch.setenv("CITEAUDIT_MIRROR", "mirror")
    # The first page has another chunk in each row, and the gold page "gone" is in no context.
    contexts = ["{} Chunk {n}. {} Page {n}.".format(*tagged("p0", f"p{n}"), n=n) for n in range(1, 7)]
    rows = [{"sual": f"Soru {n}?", "rag": text, "refs": [f"p{n}", f"gone{n}"]} for n, text in enumerate(contexts, 1)]
    parquet(rows, "mirror/siu-rag-data/train.parquet")
    message = cli("check", "siu-rag-data", code=2)
    assert all(part in message for part in ("files: train.parquet", "checksum: ", "columns: sual, rag, refs"))
    mapping = [part for pair in ("question=sual", "passages=rag", "gold_ids=refs") for part in ("--column", pair)]
    monkeypatch.setattr("citeaudit.cli.own_data.OwnData.too_long", lambda self: {})
    found = cli("check", "siu-rag-data", *mapping, "--json")
    assert found["asked"] == 4 and found["read"]["gold IDs that are not among the passages"] == "6, which are kept"
