"""The cells that study 1's settings ask for."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import cast

from citeaudit.engines.backends import BACKENDS
from citeaudit.engines.backends.published_vocabularies import PUBLISHED
from citeaudit.rerun.cells.cell import Cell, Kind, Labels
from citeaudit.rerun.cells.grid import VERDICTS, Grid
from citeaudit.rerun.settings import fewest
from citeaudit.rerun.studies.base import Work
from citeaudit.rerun.studies.guided.settings import (
    ARMS,
    Arm,
    Conformance,
    ConformanceJob,
    Guided,
    GuidedJob,
    GuidedRun,
    ReplayJob,
    backend_of,
    replayable,
)
from citeaudit.scoring.judges import OVERLAP, model_of

REPLIES = Kind("guided", "generate_guided", doing="generating the replies of study 1")
CAUSES = Kind(
    "causes", "explain", derived=True, needs_weights=False, sharded=False, doing="finding where the backends part"
)
REPLAY = replace(CAUSES, name="replay")
CONFORMANCE = Kind(
    "conformance",
    "pass_replies",
    needs_weights=False,
    sharded=False,
    doing="passing replies through the backends",
)


def _packages(arms: Iterable[Arm]) -> list[str]:
    return [name for backend in map(backend_of, arms) if backend in BACKENDS for name in BACKENDS[backend].packages]


def _arms(grid: Grid, run: GuidedRun, turns: int, seed: int | None, timed: bool = False) -> dict[Arm, Cell]:
    """A cell for each arm that the model's engine can run."""
    settings, guided, cells = grid.settings, grid.settings.of(Guided), {}
    serving = settings.serving_of(run.model)
    for arm in (arm for arm in guided.arms if serving.serves(backend_of(arm))):
        served = serving.served(backend_of(arm))
        job = GuidedJob(
            reading=settings.datasets[run.dataset].reading(),
            questions=fewest(run.questions, guided.timing.questions) if timed else run.questions,
            split=run.split,
            skip=run.skip,
            seed=settings.seed,
            model=run.model,
            dtype="float32" if served.url else settings.dtype,
            arm=arm,
            turns=turns,
            temperature=0.0 if seed is None else guided.temperature,
            sample_seed=seed,
            served=served,
            timed=timed,
            conversation=guided.conversation,
        )
        labels = Labels(run.dataset, run.model, arm, turns=turns, seed=seed, timed="timed" if timed else "")
        libraries = ["bm25s", *_packages([] if served.url else [arm])]
        libraries += ["pysbd"] if guided.conversation.sentences else []
        # An engine with one backend may be slow to start, so it serves every turn count and seed.
        sharing = served.url or backend_of(arm) or "xgrammar"
        if serving.can.mix_backends:
            sharing = "" if timed else f"turns{turns}"
        cells[arm] = grid.cell(
            REPLIES,
            labels,
            job,
            models=[run.model],
            libraries=libraries,
            sharing=sharing,
            backend=backend_of(arm),
            code=[arm],
        )
    return cells


def _explanations(grid: Grid, run: GuidedRun, turns: int, arms: dict[Arm, Cell]) -> Iterator[Cell]:
    guided, labels = grid.settings.of(Guided), Labels(run.dataset, run.model, turns=turns)
    if not (tokenizer := grid.settings.serving_of(run.model).tokenizer_of(run.model)):
        return
    cell = partial(grid.cell, labels=labels, models=[tokenizer])
    if len(parents := [arms[arm] for arm in replayable(arms)]) > 1:
        yield cell(CAUSES, job=guided.conversation, libraries=_packages(arms), parents=parents, code=arms)
    if unserved := [arm for arm in ARMS if arm in guided.arms and arm not in arms]:
        job = ReplayJob(conversation=guided.conversation, arms=unserved)
        yield cell(REPLAY, job=job, libraries=_packages(unserved), parents=[arms["none"]])


def _conformance(grid: Grid, asked: Conformance) -> Iterator[Cell]:
    conversation = grid.settings.of(Guided).conversation.model_copy(update={"sentences": 1, "example_form": "json"})
    for tokenizer, (language, dataset) in product(asked.tokenizers, asked.languages.items()):
        job = ConformanceJob(
            reading=grid.settings.datasets[dataset].reading(),
            language=language,
            questions=asked.questions,
            seed=grid.settings.seed,
            tokenizer=tokenizer,
            backends=asked.backends,
            optional_field=asked.optional_field,
            conversation=conversation,
        )
        models, sources = ([], [PUBLISHED[tokenizer].source]) if tokenizer in PUBLISHED else ([tokenizer], [])
        libraries = ["bm25s", "pysbd", "tokenizers", "transformers", *_packages(asked.backends)]
        labels = Labels(dataset, tokenizer, "" if asked.backends == list(BACKENDS) else "-".join(asked.backends))
        yield grid.cell(CONFORMANCE, labels, job, models=models, libraries=libraries, sources=sources)


def cells(grid: Grid) -> Iterator[Cell]:
    guided = grid.settings.of(Guided)
    yield from _conformance(grid, guided.conformance) if guided.conformance else ()
    for run in guided.runs:
        for seed, turns in product([None, *guided.seeds], guided.turns):
            arms = _arms(grid, run, turns, seed)
            for cell in arms.values():
                yield cell
                if guided.judge and guided.judge != OVERLAP:
                    yield grid.verdicts(guided.judge, cell)
            if seed is None:
                yield from _explanations(grid, run, turns, arms)
        for turns in guided.turns if guided.timing.questions else ():
            if guided.timing.turns is None or turns in guided.timing.turns:
                yield from _arms(grid, run, turns, None, timed=True).values()


def work(cells: list[Cell]) -> Work:
    """A reply is taken to fill a third of its room. Arms that share a model share the prompt and half their tokens."""
    first = cells[0]
    if first.of_kind == CONFORMANCE:
        names = cast(ConformanceJob, first.settings).backends
        return Work({}, {name: 400 * BACKENDS[name].mask_seconds for name in names})
    if first.of_kind == VERDICTS:
        return Work({model_of(first.labels.judge): 100 * len(cells)})
    jobs = [cast(GuidedJob, parent.settings) for cell in cells for parent in cell.parents or [cell]]
    conversation, backends = jobs[0].conversation, [backend_of(job.arm) for job in jobs]
    reply, passage = conversation.max_tokens / 3, 45 + 35 * (conversation.sentences or 4)
    masks = {name: reply * library.mask_seconds * backends.count(name) for name, library in BACKENDS.items()}
    if first.parents:
        return Work({}, masks)
    prompts = sum(1 + job.turns for job in jobs) if first.labels.timed else len({job.turns for job in jobs})
    shared = 0.5 if jobs[0].served.can.mix_backends and not first.labels.timed else 1
    return Work({first.labels.model: prompts * conversation.passages * passage + shared * reply * len(jobs)}, masks)
