"""A cell's work in progress. Jobs add parts, each shard is closed, and then the parts become the cell.

Run as a module, it gathers one cell. It uses only the standard library, so that it starts at once.
"""

import json
import shutil
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from citeaudit.errors import InputError, reported
from citeaudit.files import digest, whole_lines, write_whole
from citeaudit.rerun.cells.dvc_guard import keep


def as_line(value: dict[str, Any]) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


class Parts:
    def __init__(self, cell: Path) -> None:
        self._cell = cell
        self.folder = cell.with_suffix(".partial")

    @cached_property
    def lines(self) -> dict[str, str]:
        """By question. Of two writers' records one is kept, and a line that a crash spoilt is left to be redone."""
        lines: dict[str, str] = {}
        for part in sorted(self.folder.glob("*.jsonl")):
            with suppress(FileNotFoundError):
                for line in whole_lines(part):
                    with suppress(ValueError, KeyError, TypeError):
                        lines.setdefault(json.loads(line)["id"], line)
        return lines

    def _write(self, name: str, text: str) -> None:
        # Another writer may have finished the cell, and removed this folder, at any moment.
        with suppress(FileNotFoundError):
            if not self._cell.exists():
                write_whole(self.folder / name, text)

    def add(self, lines: dict[str, str]) -> None:
        self.lines.update(lines)
        text = "".join(f"{line}\n" for line in lines.values())
        self._write(f"{digest(text)[:16]}.jsonl", text)

    def close(self, shard: int, shards: int, header: dict[str, Any], order: list[str]) -> None:
        """`order` is every question of the cell, of which this shard has each `shards`th."""
        self._write(f"{shard}of{shards}.shard", as_line({"header": header, "order": order}) + "\n")

    def _closing(self, path: Path) -> dict[str, Any] | None:
        with suppress(FileNotFoundError, ValueError):
            return json.loads(path.read_bytes())
        return None

    def is_closed(self, shard: int, shards: int) -> bool:
        closing = self._closing(self.folder / f"{shard}of{shards}.shard")
        return closing is not None and all(name in self.lines for name in closing["order"][shard::shards])

    def gather(self) -> None:
        closings = list(filter(None, map(self._closing, sorted(self.folder.glob("*.shard")))))
        whole = closings and all(name in self.lines for name in closings[0]["order"])
        if not self._cell.exists():
            if not whole:
                raise InputError(f"{self.folder}: some records are missing; run again, which makes only those")
            header, order = closings[0]["header"], closings[0]["order"]
            machines = {as_line(closing["header"]["hardware"]): closing["header"]["hardware"] for closing in closings}
            header |= {"records": len(order), "other_hardware": list(machines.values())[1:]}
            write_whole(self._cell, "".join(f"{line}\n" for line in [as_line(header), *map(self.lines.get, order)]))
        self.discard()

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


if __name__ == "__main__":
    with reported():
        cell = Path(sys.argv[1])
        Parts(cell).gather()
        keep(cell)
