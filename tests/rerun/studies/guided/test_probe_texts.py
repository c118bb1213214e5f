"""`probe` tries a valid text under any schema that people use, or says that it has none."""

import json

import pytest
from citeaudit.rerun.studies.guided.grammars.probe import is_valid
from citeaudit.rerun.studies.guided.grammars.probe_texts import texts_for
from citeaudit.scoring.replies.own_schema import read_schema
from citeaudit.scoring.replies.schema import validator_for
from jsonschema import Draft202012Validator, FormatChecker

STRING, INTEGER = {"type": "string"}, {"type": "integer"}


def holding(**fields):
    return {"type": "object", "properties": fields, "required": list(fields)}


def valid_values(schema):
    return [json.loads(text) for text in texts_for(schema) if is_valid(validator_for(schema), text)]


@pytest.mark.parametrize(
    "field",
    [
        *(STRING | {"format": name} for name in ("date", "uuid", "ipv4")),
        STRING | {"pattern": "^[A-Z]{2}-[0-9]{4}$"},
        INTEGER | {"multipleOf": 7, "minimum": 3},
        {"type": "array", "prefixItems": [INTEGER, STRING | {"format": "date"}], "minItems": 2, "items": False},
        holding(next={"anyOf": [{"type": "null"}, {"allOf": [{"$ref": "#"}]}]}),
        {"allOf": [{"$ref": "#/$defs/named"}, holding(age=INTEGER)]},
    ],
)
def test_some_text_is_valid_and_none_that_is_called_valid_breaks_a_format(field, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    schema = holding(v=field) | {"$defs": {"named": holding(name=STRING)}}
    values = valid_values(schema)
    assert values and all(map(Draft202012Validator(schema, format_checker=FormatChecker()).is_valid, values))
    assert not list(tmp_path.iterdir())


def test_the_keys_of_joined_objects_stand_in_the_schemas_order():
    assert list(valid_values({"allOf": [holding(zebra=INTEGER), holding(ant=INTEGER)]})[0]) == ["zebra", "ant"]


def test_a_raw_tab_is_tried():
    assert '{"v": "a\tb"}' in texts_for(holding(v=STRING | {"maxLength": 40}))


def test_a_schema_that_allows_nothing_is_refused(tmp_path, cli):
    (path := tmp_path / "s.json").write_text(json.dumps(holding(v={"allOf": [STRING, INTEGER]})))
    assert "give one with --text" in cli("probe", "--schema", path, code=2)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda schema: schema,
        lambda schema: {"name": "cited", "strict": True, "schema": schema},
        lambda schema: {"response_format": {"type": "json_schema", "json_schema": {"name": "a", "schema": schema}}},
        lambda schema: {"type": "function", "function": {"name": "cite", "parameters": schema}},
        lambda schema: {"name": "cite", "input_schema": schema},
    ],
)
def test_a_schema_is_read_out_of_the_request_that_it_is_sent_in(wrap, tmp_path):
    schema = holding(schema=STRING)
    (path := tmp_path / "s.json").write_text(json.dumps(wrap(schema)))
    assert read_schema(path) == schema
