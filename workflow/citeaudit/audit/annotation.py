"""A copy of a PDF, with the cells of each finding highlighted and its reason as their note."""

import ctypes
import io
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import pypdfium2
import pypdfium2.raw as pdfium

from citeaudit.audit.readers.grids import PageBox
from citeaudit.files import write_whole

_COLOURS = {"contradicted": (255, 120, 120), "inconclusive": (255, 220, 80)}
_MARGIN = 1.5


def _highlight(page: pypdfium2.PdfPage, box: PageBox, verdict: str, note: str) -> None:
    left, bottom, right, top = box.left - _MARGIN, box.bottom, box.right + _MARGIN, box.top
    mark = pdfium.FPDFPage_CreateAnnot(page, pdfium.FPDF_ANNOT_HIGHLIGHT)
    pdfium.FPDFAnnot_SetColor(mark, pdfium.FPDFANNOT_COLORTYPE_Color, *_COLOURS[verdict], 255)
    pdfium.FPDFAnnot_SetRect(mark, pdfium.FS_RECTF(left, top, right, bottom))
    corners = pdfium.FS_QUADPOINTSF(left, top, right, top, left, bottom, right, bottom)
    pdfium.FPDFAnnot_AppendAttachmentPoints(mark, corners)
    pdfium.FPDFAnnot_SetFlags(mark, pdfium.FPDF_ANNOT_FLAG_PRINT)
    text = ctypes.create_string_buffer(f"{verdict}: {note}\0".encode("utf-16-le", errors="replace"))
    pdfium.FPDFAnnot_SetStringValue(mark, b"Contents", ctypes.cast(text, pdfium.FPDF_WIDESTRING))
    pdfium.FPDFPage_CloseAnnot(mark)


def annotate(paper: Path, out: Path, marks: Iterable[tuple[PageBox, str, str]]) -> None:
    """Each mark has a place, a verdict and a note."""
    with closing(pypdfium2.PdfDocument(paper)) as document:
        for box, verdict, note in marks:
            with closing(document[box.page]) as page:
                _highlight(page, box, verdict, note)
        document.save(copy := io.BytesIO())
    write_whole(out, copy.getvalue())
