"""Think&Cite's agent: think, retrieve, reflect, verbalize, cite."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from citeaudit.engines.base import Engine
from citeaudit.rerun.studies.search.records import Step
from citeaudit.rerun.studies.search.settings import Prompt, TreeSettings, Writing
from citeaudit.rerun.studies.search.tree.mcts import Expansion
from citeaudit.rerun.studies.search.tree.replay import node_name
from citeaudit.rerun.studies.search.writing.problems import Problem
from citeaudit.rerun.studies.search.writing.routines import Routine, run_together
from citeaudit.rerun.studies.search.writing.writer import Writer
from citeaudit.sentences import LINE_END, SENTENCE_END


@dataclass(frozen=True)
class ThinkCiteAgent:
    engine: Engine
    writing: Writing
    tree: TreeSettings
    seed: int

    def __call__(self, expansions: Sequence[Expansion[Problem, Step]]) -> list[Step]:
        writers = list(map(self._writer, expansions))
        return run_together(self.engine, [writer.guarded(self._expand(writer)) for writer in writers])

    def _writer(self, expansion: Expansion[Problem, Step]) -> Writer:
        writer = Writer(expansion.problem, expansion.moves, expansion.address, self.writing, self.seed)
        writer.remembered, writer.origin = expansion.moves, node_name(expansion.address)
        return writer

    def _expand(self, writer: Writer) -> Routine[None]:
        if (yield from writer.decide_to_end()):
            return
        yield from self._search(writer, writer.prompts.query)
        rewrites, tokens, usual_heat = self.tree.reflections, self.tree.query_tokens, self.writing.sentence_temperature
        for round_ in range(rewrites + 1 if rewrites else 0):
            query, heat = writer.step.queries[-1], self.tree.query_temperature
            if (yield from writer.agrees(f"reflect {round_}", writer.prompts.reflect, heat, query=query)):
                writer.step.reflections.append("Yes.")
                break
            if round_ == rewrites:
                writer.step.reflections.append("No.")
                break
            critique = yield from writer.ask(
                f"critique {round_}",
                writer.prompts.critique,
                tokens,
                temperature=usual_heat,
                stop=SENTENCE_END,
                query=query,
            )
            writer.step.reflections.append(f"No. Missing: {critique}")
            yield from self._search(writer, writer.prompts.rewrite, query=query, critique=critique)
        yield from writer.write_and_cite()

    def _search(self, writer: Writer, prompt: Prompt, **values: Any) -> Routine[None]:
        call, heat = f"query {len(writer.step.queries)}", self.tree.query_temperature
        values = {"query": "", "critique": ""} | values
        asked = yield from writer.ask(call, prompt, self.tree.query_tokens, temperature=heat, stop=LINE_END, **values)
        writer.step.queries.append(asked)
        writer.step.retrieved = writer.problem.retrieve(asked, self.tree.passages)
