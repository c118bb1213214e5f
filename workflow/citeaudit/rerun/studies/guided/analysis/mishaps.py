"""Replies that a reader would not expect, counted in the open."""

from citeaudit.exhibits.tables import Row
from citeaudit.rerun.compare.comparisons import sides
from citeaudit.rerun.compare.findings import Subsection
from citeaudit.rerun.compare.groups import Group
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.studies.guided.analysis.runs import GuidedRuns
from citeaudit.scoring.replies.form import Extractor
from citeaudit.text import count, listed


def describe(run: GuidedRuns, extractor: Extractor) -> Subsection:
    cells = [cell for seeds in run.cells.values() for cell in seeds]

    def total(metric: str, among: list[Scored], only: str | None = None) -> int:
        views = (cell.views[extractor] for cell in among)
        return int(sum((view[metric].numerators * view[only or metric].numerators).sum() for view in views))

    def first(kind: str, among: list[Scored]) -> str | None:
        return next((quote for cell in among if (quote := cell.quotes.get(kind)) is not None), None)

    sentences, replies = [], sum(len(cell.views[extractor]["valid"].ids) for cell in cells)
    for arm in run.arms:
        own = [cell for cell in cells if cell.labels.backend == arm]
        if arm != "none" and (broken := total("invalid", own)):
            example = "" if (quote := first("invalid", own)) is None else f", such as {quote!r}"
            sentences.append(
                f"{arm} ended {count(broken, 'reply', 'replies')} that the schema does not allow{example}."
            )
    if truncated := total("truncated", cells):
        succeeded = total("success", cells, only="truncated")
        shares = {str(system): own[0].views[extractor]["truncated"].value for system, own in run.cells.items()}
        least, most = (
            f"{shares[name]:.0%} under {name}"
            for name in (min(shares, key=shares.__getitem__), max(shares, key=shares.__getitem__))
        )
        sentences.append(
            f"{truncated:,} of {replies:,} replies were cut off, from {least} to {most}. None is valid. By the IDs "
            f"they had written they include {count(succeeded, 'success', 'successes')}, which valid_success leaves out."
        )
    if failed := total("error", cells):
        reason = f" The first: {quote}." if (quote := first("error", cells)) else ""
        sentences.append(f"{failed:,} of {replies:,} replies failed, and stay in the denominators.{reason}")
    if any("declared" in served for cell in cells for served in cell.notes["served"].values()):
        sentences.append(
            "A server wrote these replies. A canary showed that it applied a schema; which library and which weights "
            "it used is as declared, and was not verified."
        )
    if left_out := cells[0].notes["left_out"]:
        sentences.append(
            f"Questions of the data set not asked: {listed([f'{n:,} ({why})' for why, n in left_out.items()])}."
        )
    return Subsection(sentences)


def cut_off_caveat(group: Group, rows: list[Row]) -> str:
    """A verdict can rest on IDs from replies that never ended, and must not be quoted without that."""
    compared = (system for row in rows for system in sides(row))
    shares = {name: group.systems[name]["truncated"].value for name in compared if "truncated" in group.systems[name]}
    if not any(shares.values()) or any("cut-off" in row["withheld_by"] for row in rows):
        return ""
    worst = max(shares, key=shares.__getitem__)
    return f" Under {worst}, {shares[worst]:.1%} of the replies were cut off, the most of the cells compared."


def bound_doubt(run: GuidedRuns, group: Group, rows: list[Row]) -> str:
    """Our bound on an answer's length is not the paper's, so no claim is decided by what it alone could cause."""
    counts = []
    for row in (row for row in rows if row["verdict"] in ("higher", "lower")):
        first, second = (group.systems[system][row["metric"]] for system in sides(row))
        differing = int((first.numerators != second.only(first.ids).numerators).sum())
        bounded = [round(run.share(system, "at_bound") * len(first.ids)) for system in sides(row)]
        if abs(bounded[0] - bounded[1]) < differing:
            return ""
        counts.append(
            f"{row['a']} and {row['b']} differ on {count(differing, 'question')}, while {bounded[0]} and "
            f"{bounded[1]} of their answers reach it"
        )
    return f"Our bound on an answer's length could account for that: {'; '.join(counts)}." if counts else ""
