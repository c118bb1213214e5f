"""Why a file scores as it does: its metrics and causes as tables, and a page of its answers."""

from pathlib import Path

from citeaudit.errors import InputError
from citeaudit.exhibits.tables import Table, as_csv
from citeaudit.exhibits.templates import html_templates
from citeaudit.files import write_whole
from citeaudit.scoring.results import FileScores, bounded_interval

_STATEMENT_COLUMNS = ["id", "question", "text", "citations", "supported", "score", "cause", "evidence"]
_PAGE_MARK = b'<meta name="generator" content="citeaudit score">'


def metric_rows(result: FileScores) -> list[list[str]]:
    """The name, the value with its interval, n and the method. With labels, the corrected recall comes first."""
    rows = []
    corrected = [
        ("citation_recall", " by your labels", one["citation_recall"]) for one in [result.extra.get("labels")] if one
    ]
    for name, whose, one in [*corrected, *((name, "", one) for name, one in result.estimates().items())]:
        unit, factor = (", %", 100) if result.scales[name].is_rate else ("", 1)
        rows.append([name + whose + unit, bounded_interval(one, 2, factor), str(one["n"]), one["method"]])
    return rows


def causes_in_words(result: FileScores) -> str | None:
    if not (total := result.extra.get("statements")):
        return None
    causes = {cause: times for cause, times in result.extra["causes"].items() if times}
    counts = {"supported": total - sum(causes.values())} | causes
    return f"Of {total:,} statements: {', '.join(f'{cause} {times:,}' for cause, times in counts.items())}."


def require_ours_or_new(path: Path, suffix: str) -> None:
    """Before the judge is asked, so that a slip costs no time, and no file of the user's."""
    if path.suffix.lower() != suffix:
        raise InputError(f"{path}: name a {suffix} file")
    if path.exists():
        with path.open("rb") as stream:
            start = stream.read(500)
        if _PAGE_MARK not in start and start.splitlines()[:1] != [",".join(_STATEMENT_COLUMNS).encode()]:
            raise InputError(f"{path}: citeaudit did not write it, or it has been changed; name another file")


def write_statements(result: FileScores, path: Path) -> None:
    rows = [row | {"citations": " ".join(map(str, row["citations"]))} for row in result.statement_rows()]
    write_whole(path, as_csv(Table("statements", "", rows, columns=_STATEMENT_COLUMNS)))


def write_answers_page(result: FileScores, name: str, notes: list[str], path: Path) -> None:
    """The answers with the lowest citation recall come first."""
    page = (
        html_templates(Path(__file__).parent)
        .get_template("answers.html.j2")
        .render(
            name=name,
            metrics=metric_rows(result),
            notes=list(filter(None, [causes_in_words(result), *notes])),
            warnings=result.warnings,
            questions=sorted(result.questions, key=lambda one: one.scores.get("citation_recall", 2)),
        )
    )
    write_whole(path, page)
