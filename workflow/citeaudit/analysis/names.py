"""The names that families of comparisons may use, checked before any job starts."""

import re
from pathlib import Path
from typing import get_args

from citeaudit.attribution import metrics as alce
from citeaudit.config.guided import ARMS
from citeaudit.config.search import Method, Sweeps
from citeaudit.config.settings import Settings
from citeaudit.errors import InputError
from citeaudit.files import project_file
from citeaudit.guided import scores as guided
from citeaudit.stats.samples import RATE

INDEPENDENT = "_independent"
CITATIONS = ("citation_recall", "citation_precision")
SEARCH_METRICS = {
    **alce.METRICS,
    **{name + INDEPENDENT: alce.METRICS[name] for name in alce.JUDGED},
    "failed": RATE,
    "empty": RATE,
}
METRICS = {"guided": guided.METRICS, "search": SEARCH_METRICS}
_SYSTEMS = {
    "guided": (rf"({'|'.join(ARMS)})(@\d+)?", f"{', '.join(ARMS)}, each alone or with turns, as lmfe@2"),
    "search": (
        rf"{'|'.join(get_args(Method))}|think-cite:({'|'.join(Sweeps.model_fields)})=\w+",
        f"{', '.join(get_args(Method))}, or a sweep, as think-cite:children=3",
    ),
}


def ledger_paths() -> list[Path]:
    return sorted(project_file("data/papers").glob("*.yaml"))


def check_names(settings: Settings, params: Path) -> None:
    every_metric = [name for metrics in METRICS.values() for name in metrics]
    for name in set(settings.statistics.margins).difference(every_metric):
        raise InputError(f"{params}: statistics.margins: unknown metric {name!r}; allowed: {', '.join(every_metric)}")
    for key, family in settings.statistics.families.items():
        where, metrics, (pattern, allowed) = (
            f"{params}: statistics.families.{key}",
            METRICS[family.study],
            _SYSTEMS[family.study],
        )
        for name in set(family.metrics).difference(metrics):
            raise InputError(f"{where}.metrics: unknown metric {name!r}; allowed: {', '.join(metrics)}")
        for name in (name for pair in family.pairs for name in pair if not re.fullmatch(pattern, name)):
            raise InputError(f"{where}.pairs: unknown name {name!r}; allowed: {allowed}")
