"""One answer's passages, and which of them a mark, an ID, an address or a quoted text names."""

import re
from dataclasses import dataclass
from typing import Any

from citeaudit.datasets.field_paths import first_at
from citeaudit.datasets.rows import as_text
from citeaudit.errors import InputError
from citeaudit.records import Document
from citeaudit.scoring.layouts.names import PASSAGE_ADDRESS, PASSAGE_ID, PASSAGE_TEXT, PASSAGE_TITLE

# Marks that we write into an answer count from here, so that they are told from the answer's own.
_OURS = 10**9


def _without_tracking(address: str) -> str:
    return re.sub(r"[?&]utm_\w+=[^&#]*|#:~:.*", "", address).rstrip("/")


@dataclass(frozen=True)
class GivenPassage:
    """`text` is None where only a name was given."""

    text: str | None
    title: str = ""
    id: str = ""
    address: str = ""

    @classmethod
    def of(cls, value: Any, text_path: str | None = None) -> "GivenPassage":
        if not isinstance(value, dict):
            return cls(value if isinstance(value, str) else None)
        title, name, address = (
            first_at(value, p, (str, int, float)) for p in (PASSAGE_TITLE, PASSAGE_ID, PASSAGE_ADDRESS)
        )
        text = first_at(value, [text_path] if text_path else PASSAGE_TEXT, str)
        return cls(text, as_text(title), as_text(name), _without_tracking(as_text(address)))


class Sources:
    """A place counts from 1, and one past the end names no passage. With `by_id`, a number is a passage's own ID."""

    def __init__(self, sources: list[GivenPassage], where: str, first_mark: int = 1) -> None:
        for source in (source for source in sources if source.text is None):
            name = source.id or source.address or source.title
            raise InputError(f"{where}: the passage {name!r} needs a `text`; see --column text=NAME and --corpus")
        self.sources, self.by_id, self._first_mark = sources, False, first_mark
        self.docs = [Document(title=source.title, text=source.text or "") for source in sources]
        self.were_given, self._marked = bool(sources), dict[int | str, int]()

    def named(self, name: str) -> int | None:
        """Chunks that share the name become one passage, at the place of the first."""
        names = (name, _without_tracking(name))
        places = [
            at for at, one in enumerate(self.sources) if name and (one.id == name or one.address == names[1] != "")
        ]
        if len(places) > 1:
            text = "\n".join(self.sources[at].text or "" for at in places)
            self.docs[places[0]] = Document(title=self.sources[places[0]].title, text=text)
        return places[0] + 1 if places else None

    def mark(self, cited: int | str | GivenPassage) -> str:
        """For a place, a name, or a passage that a citation brings with it."""
        if isinstance(cited, GivenPassage):
            cited = self._taken_in(cited)
        elif isinstance(cited, str):
            cited = self.named(cited) or cited
        return f"[{_OURS + self._marked.setdefault(cited, len(self._marked))}]"

    def _taken_in(self, source: GivenPassage) -> int | str:
        texts = [one.text for one in self.sources]
        if source.text is not None and source.text in texts:
            return texts.index(source.text) + 1
        if source.text is None:
            return self.named(source.id) or self.named(source.address) or source.id or source.address
        self.add(source)
        return len(self.docs)

    def add(self, source: GivenPassage) -> None:
        if source.text is not None:
            self.sources.append(source)
            self.docs.append(Document(title=source.title, text=source.text))

    @property
    def has_marks_of_ours(self) -> bool:
        return bool(self._marked)

    def by_place(self, number: int) -> int:
        return number + 1 - self._first_mark

    def place_of(self, number: int) -> int:
        """Of a mark's number."""
        if 0 <= number - _OURS < len(self._marked):
            cited = list(self._marked)[number - _OURS]
            return cited if isinstance(cited, int) else len(self.docs) + 1 + number - _OURS
        return (self.named(str(number)) or len(self.docs) + 1 + number) if self.by_id else self.by_place(number)
