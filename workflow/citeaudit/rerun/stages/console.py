"""What a run on this machine shows: a line a stage. Snakemake's own account of each job stays in its log file."""

import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from citeaudit.rerun.stages.machine import runs_here

_TALKATIVE = {"--dry-run", "--dryrun", "--printshellcmds", "--verbose", "--quiet", "--report", "--debug-dag"}
_TALKATIVE_LETTERS = set("npq")
_STAGES = {
    "fetch_inputs": "fetching the data and models",
    "score": "scoring",
    "statistics": "computing intervals and comparisons",
    "audit_papers": "auditing the papers' numbers",
    "store_scores": "storing the scores",
    "tables": "writing the tables",
    "figures": "drawing the figures",
    "report": "writing the report",
    "findings": "writing the findings",
    "partial_report": "writing the report",
}


def is_plain(arguments: Sequence[str] = sys.argv) -> bool:
    """Nobody asked for more, or for less, than the usual."""
    letters = {letter for one in arguments if one[:1] == "-" and one[1:].isalpha() for letter in one[1:]}
    return runs_here(arguments) and _TALKATIVE.isdisjoint(arguments) and _TALKATIVE_LETTERS.isdisjoint(letters)


class StageLines(logging.Filter):
    """`doing` says in words what each rule of a study does."""

    def __init__(self, doing: dict[str, str]) -> None:
        self._doing, self._shown = _STAGES | doing, set[str]()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno > logging.INFO:
            return True
        if str(getattr(record, "event", "")) == "job_info" and (doing := self._doing.get(vars(record)["rule_name"])):
            analysis = vars(record)["wildcards"].get("analysis")
            self._say(f"{analysis}: {doing}" if analysis else doing.capitalize())
        elif str(record.msg).startswith("Nothing to be done"):
            self._say("Nothing to be done: all that was asked for is up to date, under results/.")
        return False

    def _say(self, line: str) -> None:
        if line not in self._shown:
            self._shown.add(line)
            print(line, file=sys.stderr, flush=True)


def show_stages(logger: logging.Logger, doing: dict[str, str]) -> None:
    for handler in logger.handlers if is_plain() else ():
        if isinstance(handler, logging.StreamHandler) and not isinstance(handler, logging.FileHandler):
            handler.addFilter(StageLines(doing))


def next_steps() -> list[str]:
    """What the check of a machine ends with."""
    page = Path("results/reference/report.html")
    steps = {
        "To review the study": "citeaudit verify",
        "To run it on real data": "citeaudit run --config preset=real",
        "To score your own system": "citeaudit score YOUR_REPLIES.jsonl",
    }
    published = f"is in {page}" if page.exists() else "is written by `citeaudit run reference`"
    return [f"The published study {published}", *(f"  {aim + ':':26}{command}" for aim, command in steps.items())]
