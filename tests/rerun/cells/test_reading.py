"""Reading a cell that is damaged, or holds half of a character."""

import json

import pytest
from citeaudit.errors import InputError
from citeaudit.files import parse_json_values
from citeaudit.rerun.cells.reading import iter_records
from citeaudit.rerun.studies.search.records import SearchRecord
from hypothesis import given
from hypothesis import strategies as st
from projects import plan


@pytest.fixture
def searches(stored):
    return [cell.path for cell in plan().cells if cell.kind == "search"]


def scored_parts(record):
    lists = map(list, (record.answers, record.passages, record.tree))
    return record.id, record.question, record.gold, record.error, *lists


def change_first_record(path, **fields):
    header, first, *rest = path.read_text().splitlines()
    path.write_text("\n".join([header, json.dumps(json.loads(first) | fields), *rest, ""]))


def test_a_stored_half_of_a_character_is_read_as_the_replacement_character(searches):
    change_first_record(searches[0], passages=[{"title": "\U0001f642 \\ud83d", "text": "\ud83d"}])
    [passage] = next(iter_records(searches[0], SearchRecord)).passages
    assert (passage.title, passage.text) == ("\U0001f642 \\ud83d", "\ufffd")


@given(st.text(st.sampled_from("\\ud8c3a\ud83d\ude42\U0001f642"), max_size=8))
def test_json_loses_only_its_halves_of_characters(text):
    written = json.dumps(text)
    expected = json.loads(written).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    assert parse_json_values(written, "a file") == [(1, expected)]


@pytest.mark.parametrize("fields", [{"answers": [7]}, {"answers": None}, {"gold": []}, {"tree": [{"parent": "x"}]}])
def test_a_damaged_part_is_named_when_it_is_read(fields, searches):
    change_first_record(searches[0], **fields)
    with pytest.raises(InputError, match="damaged"):
        list(map(scored_parts, iter_records(searches[0], SearchRecord)))


def test_a_cut_cell_is_refused(searches):
    whole = searches[0].read_text()
    for text in (whole[:-20], whole[: whole.rindex("\n{") + 1]):
        searches[0].write_text(text)
        with pytest.raises(InputError, match="damaged"):
            list(iter_records(searches[0], SearchRecord))
