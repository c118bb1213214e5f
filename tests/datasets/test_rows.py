"""Which format a file or a folder is read as."""

import json
import shutil

import citeaudit
import openpyxl
import pandas as pd

ROWS = [{"question": f"What is in box {n}?", "passage": f"Box {n} holds ığ, {n}.", "id": n} for n in range(8)]


def test_a_folder_of_two_formats_is_read_only_where_they_hold_the_same_rows(tmp_path, cli):
    frame = pd.DataFrame(ROWS)
    frame.to_csv(tmp_path / "a.csv", index=False)
    frame.to_parquet(tmp_path / "b.parquet")
    frame.to_excel(tmp_path / "c.xlsx", index=False)
    (tmp_path / "~$c.xlsx").write_text("A lock.")
    (tmp_path / "dataset_info.json").write_text(json.dumps({"description": "Boxes."}))
    assert cli("check", tmp_path, "--json")["questions"] == 8
    book = openpyxl.load_workbook(tmp_path / "c.xlsx")
    book.active["B3"] = "Box 1 is empty."
    book.save(tmp_path / "c.xlsx")
    assert "c.xlsx, hold other rows" in cli("check", tmp_path, code=2)
    (tmp_path / "c.xlsx").rename(tmp_path / "c.xls")
    assert "c.xls: this format is not read" in cli("check", tmp_path, code=2)


def test_every_command_reads_a_format_in_the_same_way(tmp_path, cli):
    def answers(output):
        return pd.DataFrame([{"question": "Who?", "output": output, "docs": '[{"text": "Edda Voss built it."}]'}])

    with pd.ExcelWriter(book := tmp_path / "book.xlsx") as writer:
        answers("Nobody knows [1].").to_excel(writer, sheet_name="old", index=False)
        answers("Edda Voss built it [1].").to_excel(writer, sheet_name="new", index=False)
    answers("Edda Voss built it [1].").to_json(unnamed := tmp_path / "run.score", orient="records")
    for path in (book, shutil.copy(book, tmp_path / "book.XLSM"), unnamed):
        scored = cli("score", path, "--sheet", "new", "--judge", "overlap", "--json")
        assert scored["metrics"]["citation_recall"]["value"] == 1
    assert citeaudit.score(book, sheet="old", judge="overlap").set_index("metric").value["citation_recall"] == 0
