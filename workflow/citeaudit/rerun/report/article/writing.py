"""Filling in the template, and typesetting the result."""

import json
import traceback
from pathlib import Path
from typing import Any

import typst
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from citeaudit.errors import InputError
from citeaudit.exhibits.numbers import number
from citeaudit.exhibits.tables import markdown_text
from citeaudit.rerun.report.article import facts
from citeaudit.rerun.report.article.facts import Facts, NoLongerHolds

_HELPERS = (
    facts.holds,
    facts.lead,
    facts.passes_by_one,
    facts.percent,
    facts.share_by_question,
    facts.with_interval,
    number,
)


def filled(template: Path, known: Facts) -> str:
    environment = Environment(
        loader=FileSystemLoader(template.parent),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(text=markdown_text)
    helpers = {helper.__name__: helper for helper in _HELPERS}
    try:
        return environment.get_template(template.name).render(helpers, rows=known.rows, row=known.row, run=known.run)
    except NoLongerHolds as error:
        *_, last = (frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(template))
        raise InputError(f"{template}, line {last.lineno}: {error}. Rewrite that sentence") from error


def _as_data(node: SyntaxTreeNode, figures: Path) -> dict[str, Any]:
    data = {"type": node.type, "children": [_as_data(child, figures) for child in node.children]}
    if node.type == "image":
        drawn = figures / f"{Path(str(node.attrs['src'])).stem}.svg"
        return data | {"svg": drawn.read_text(encoding="utf-8")}
    return data if node.is_root else data | {"text": node.content, "tag": node.tag}


def typeset(markdown: str, figures: Path) -> bytes:
    """Typst is given the text as data, so none of it is read as code."""
    tree = SyntaxTreeNode(MarkdownIt("commonmark").enable("table").parse(markdown))
    given = {"article": json.dumps(_as_data(tree, figures))}
    return typst.compile(
        Path(__file__).with_name("article.typ").read_bytes(), sys_inputs=given, ignore_system_fonts=True
    )
