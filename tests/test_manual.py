"""Every link of the manual leads to a file, and to a heading that it has."""

import re

import pytest
from common import ROOT
from markdown_it import MarkdownIt

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def anchors(page):
    tokens = MarkdownIt().parse(page.read_text())
    headings = [tokens[place + 1].content for place, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    parts = [part for token in MarkdownIt().parse(page.read_text()) for part in token.children or []]
    for link in (part.attrs.get("href") or part.attrs["src"] for part in parts if part.type in ("link_open", "image")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), link
