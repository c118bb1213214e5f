"""What must hold before any job is queued. It leaves the data and the models on disk, so that no job needs a hub."""

import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from huggingface_hub.constants import HF_HUB_CACHE

from citeaudit.datasets.fetch import fetch, source_names
from citeaudit.errors import InputError
from citeaudit.files import MEGABYTE
from citeaudit.rerun.cells.cell import Cell
from citeaudit.rerun.cells.grid import UNPINNED
from citeaudit.rerun.cells.parts import Parts
from citeaudit.rerun.cells.tasks import Task, gpu_count, gpus_of
from citeaudit.rerun.plan import slurm
from citeaudit.rerun.plan.gpus import require_driver, visible_gpus
from citeaudit.rerun.plan.job_estimates import Budget, machine_mb
from citeaudit.rerun.plan.plan import Plan, pinned_now, require_pinned_versions, require_pins
from citeaudit.rerun.plan.servers import require_pinned_servers
from citeaudit.rerun.plan.weights import ModelFiles, find_model
from citeaudit.rerun.settings import Settings
from citeaudit.rerun.studies import STUDIES


class _Problems:
    """All of them are told at once, since mending one and trying again is slow."""

    def __init__(self) -> None:
        self.found: dict[str, None] = {}

    @contextmanager
    def noted(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.found[str(error)] = None

    def stop(self) -> None:
        if self.found:
            raise InputError("\n  and ".join(self.found))


def _find_models(cells: list[Cell], problems: _Problems) -> dict[str, ModelFiles]:
    heavy = {name for cell in cells if cell.of_kind.needs_weights for name in cell.pins["models"]}
    models = {}
    for name, revision in {name: pin for cell in cells for name, pin in cell.pins["models"].items()}.items():
        with problems.noted():
            models[name] = find_model(name, "main" if revision == UNPINNED else revision, name in heavy)
    with problems.noted():
        _require_disk(sum(size for model in models.values() for size in model.absent.values()))
    return models


def _require_disk(needed: int) -> None:
    cache = Path(HF_HUB_CACHE).absolute()
    free = shutil.disk_usage(next(folder for folder in [cache, *cache.parents] if folder.exists())).free
    if needed > free:
        raise InputError(
            f"the models need {needed / 1e9:.1f} GB more, and {cache} has {free / 1e9:.1f} GB free; "
            "set HF_HOME to a folder on a larger disk"
        )


def require_fit(task: Task, settings: Settings, models: dict[str, ModelFiles], gpu_mb: int) -> None:
    """Weights only: a model that passes may still lack room for its keys and values."""
    taken, whole = defaultdict[int, dict[str, float]](dict), gpu_mb * MEGABYTE
    for name, numbers in gpus_of(task.missing, settings).items():
        serving = settings.serving_of(name)
        for number in numbers if name in models else ():
            each = taken[number][name] = models[name].bytes_in_memory(settings.dtype, serving) / len(numbers)
            if serving.can.reserve_memory:
                taken[number][name] = serving.memory_share * whole
                if each > taken[number][name]:
                    raise InputError(
                        f"the weights of {name} take {each / 1e9:.0f} GB a GPU, and its memory_share is "
                        f"{taken[number][name] / 1e9:.0f} GB; under `models`, raise its gpus or set a quantization"
                    )
    for sharing in taken.values():
        if sum(sharing.values()) > whole:
            raise InputError(
                f"{' and '.join(sharing)}: {sum(sharing.values()) / 1e9:.0f} GB on a GPU of {whole / 1e9:.0f} GB; "
                "under `models`, change a device or a memory_share"
            )


def _require_gpus(tasks: list[Task], settings: Settings, models: dict[str, ModelFiles], local: bool) -> None:
    needed, gpu_mb = max((gpu_count(task.missing, settings) for task in tasks), default=0), settings.resources.gpu_mb
    if needed > (cap := slurm.number("MAX_GPUS", 0) or needed) and not local:
        raise InputError(f"a job needs {needed} GPUs, and {slurm.PREFIX}MAX_GPUS allows {cap}")
    if needed and local:
        if len(here := visible_gpus()) < needed:
            raise InputError(
                f"a job needs {needed} of this machine's GPUs, and {len(here)} can be seen; use a cluster "
                "(docs/cluster.md), or change `models` and `resources.gpus`"
            )
        gpu_mb = min(filter(None, here.values()), default=gpu_mb)
    for task in tasks if gpu_mb else ():
        require_fit(task, settings, models, gpu_mb or 0)


def _require_vllm_device(cells: list[Cell], settings: Settings) -> None:
    """A CUDA build of vLLM would take the first GPU unasked, in every job at once."""
    for name, gpus in gpus_of(cells, settings).items():
        if settings.serving_of(name).can.reserve_memory and not gpus:
            from citeaudit.engines.torch.loading import cuda_version

            if cuda_version():
                raise InputError(f"{name} runs on vLLM, built here for CUDA, and has no GPU; set resources.gpus")


def _require_driver() -> None:
    from citeaudit.engines.torch.loading import cuda_version

    require_driver(cuda_version())


def _read_data(plan: Plan, cells: list[Cell], problems: _Problems) -> None:
    by_data = defaultdict(list)
    for cell in (cell for cell in cells if not cell.parents):
        by_data[cell.kind, cell.labels.dataset].append(cell)
    for own in by_data.values():
        with problems.noted():
            STUDIES[own[0].study].jobs().check(plan.settings, own)


def _check_machine(plan: Plan, cells: list[Cell], local: bool, problems: _Problems) -> dict[str, ModelFiles]:
    studies, settings = {cell.study for cell in cells}, plan.settings
    tasks, models = [task for task in plan.tasks if task.cells[0].study in studies], _find_models(cells, problems)
    checks = [partial(_require_gpus, tasks, settings, models, local), partial(_require_vllm_device, cells, settings)]
    checks += [partial(Budget(task, settings).require_memory, machine_mb()) for task in tasks if local and task.missing]
    if cells and not local and slurm.setting("PARTITION"):
        checks.append(partial(slurm.require_scheduler))
    checks.append(partial(require_pinned_servers, cells, plan.cells, settings, plan.pins))
    if local and any(gpus_of(cells, settings).values()) and visible_gpus():
        checks.append(partial(_require_driver))
    for check in checks:
        with problems.noted():
            check()
    return models


def diagnose(plan: Plan, local: bool) -> list[str]:
    """All that would stop the run. No weights and no data are downloaded, and no model is loaded."""
    problems, settings = _Problems(), plan.settings
    with problems.noted():
        if settings.pin_automatically:
            pinned_now(plan, download=False)
        else:
            require_pins(plan, plan.missing)
            require_pinned_versions(plan, plan.missing)
    for serving in {
        run.model: settings.serving_of(run.model) for s in settings.studies.values() for run in s.runs
    }.values():
        with problems.noted():
            if absent := [name for name in serving.can.packages if not find_spec(name)]:
                raise InputError(
                    f"{absent[0]} is not installed here; `make setup-{absent[0]}` makes an environment with it"
                )
    _read_data(plan, [cell for cell in plan.missing if settings.datasets[cell.labels.dataset].path], problems)
    _check_machine(plan, plan.missing, local, problems)
    return list(problems.found)


def preflight(plan: Plan, study: str, local: bool) -> None:
    cells, problems = [cell for cell in plan.missing if cell.study == study], _Problems()
    require_pins(plan, cells)
    with problems.noted():
        require_pinned_versions(plan, cells)
    _read_data(plan, cells, problems)
    models = _check_machine(plan, cells, local, problems)
    problems.stop()
    for model in models.values():
        model.download()
    for cell in cells:
        # Generating again may give other text, which what was made from the old text would not fit.
        if any(parent.is_missing for parent in cell.parents):
            cell.path.unlink(missing_ok=True)
            Parts(cell.path).discard()


def fetch_all(plan: Plan) -> None:
    problems = _Problems()
    public = source_names()
    for name, pin in {name: pin for cell in plan.missing for name, pin in cell.pins["data"].items()}.items():
        with problems.noted():
            if name in public:
                fetch(name, pin)
    models = _find_models(plan.missing, problems)
    problems.stop()
    for model in models.values():
        model.download()
    print(f"All that the missing cells of {plan.settings.preset} need is on disk.")
