"""The form of a reply: its fields, its bounds, and the ways to read IDs from it."""

from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from citeaudit.validation import Strict

Extractor = Literal["tag", "json", "mention"]
EXTRACTORS: tuple[Extractor, ...] = get_args(Extractor)


class ReplyForm(Strict):
    json_schema: dict[str, Any] | None = None
    answer_field: str = "response"
    ids_field: str = "document_ids"
    tagged: bool = True


class Bounds(Strict):
    """Limits that every guided arm's schema gains, so that no reply can run on. Validity is judged without them."""

    answer_characters: Annotated[int, Field(ge=1, le=10_000)] | None = None
    ids: Annotated[int, Field(ge=2, le=1000)] | None = None
