"""`citeaudit verify`."""

import os
import random
import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from citeaudit.cli.output import JsonFlag, print_json, say
from citeaudit.errors import InputError
from citeaudit.text import count, listed

if TYPE_CHECKING:
    from citeaudit.rerun.verify.verification import Checked, Verification

_SHOWN_DIFFERENCES = 3


def _tally(outcomes: list["Checked"]) -> str:
    tally = Counter(outcome.result for outcome in outcomes)
    return (
        f"{tally['same']} of {len(outcomes)} are the same, {tally['near tie']} differ by a near tie, "
        f"{tally['unstable']} are unstable, and {tally['differs']} differ otherwise"
    )


def _difference(outcome: "Checked") -> str:
    where = f"  {outcome.cell}, question {outcome.question}"
    if outcome.result == "differs":
        shown, more = outcome.differences[:_SHOWN_DIFFERENCES], outcome.differences[_SHOWN_DIFFERENCES:]
        return f"{where}: DIFFERS: {'; '.join(shown)}" + (f"; {len(more)} more" if more else "")
    if outcome.result == "unstable":
        return f"{where}: unstable, so not confirmed. This machine itself gives it one way alone, another in a batch"
    if not outcome.gaps:
        return f"{where}: a near tie. It is the same when it is asked alone, outside a batch"
    gaps = listed([f"{gap:.2g}" for gap in outcome.gaps])
    return f"{where}: a near tie. It is the same with another token taken where the logits were {gaps} apart"


def _account(part: "Verification", outcomes: list["Checked"]) -> str:
    if not outcomes:
        return f"{part.name}: not verified, since it holds no score of a single question."
    by_tokens = all(outcome.compared != "scores" for outcome in outcomes)
    how = "Tokens and scores were compared." if by_tokens else "It has no digests of tokens, so scores were compared."
    lines = [f"{part.name}: {_tally(outcomes)}. {how}"]
    lines += [f"  It ran here with {listed(other)}." for other in [part.remaker.other_versions] if other]
    return "\n".join([*lines, *(_difference(outcome) for outcome in outcomes if outcome.result != "same")])


def verify(
    questions: Annotated[int, typer.Option(min=1, help="How many to draw from each part.")] = 2,
    seed: Annotated[int | None, typer.Option(help="Of the draw. By default a new one, which is printed.")] = None,
    part: Annotated[list[str] | None, typer.Option(help="Only this part. May be repeated.")] = None,
    folder: Annotated[Path | None, typer.Option(help="Where the parts are, if not in results/reference.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Generate some of the published study's replies again, and compare. Exits with 1 if one differs."""
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    from citeaudit.rerun.plan.job_estimates import duration
    from citeaudit.rerun.stages.publication import published_parts
    from citeaudit.rerun.stages.reference_parts import read_parts
    from citeaudit.rerun.verify.verification import Verification

    parts, seed = read_parts(folder or published_parts()), random.randrange(10**6) if seed is None else seed
    for name in set(part or []).difference(parts):
        raise InputError(f"--part: unknown part {name!r}; allowed: {', '.join(parts)}")
    chosen = [Verification(own, questions, seed) for name, own in parts.items() if name in (part or parts)]
    if not any(one.draws for one in chosen):
        raise InputError(f"{folder or published_parts()}: there is no score of a single question to verify")
    print(
        f"Making {count(questions, 'question')} of each of {count(len(chosen), 'part')} again, drawn with "
        f"--seed {seed}. Expect about {duration(sum(one.seconds for one in chosen))}, which can be off twofold, and "
        "more for downloads and for each reply that differs.",
        file=sys.stderr,
        flush=True,
    )
    found = {}
    for one in chosen:
        found[one.name] = list(one.outcomes())
        if not as_json:
            say(_account(one, found[one.name]))
            sys.stdout.flush()
    every = [outcome for outcomes in found.values() for outcome in outcomes]
    if as_json:
        print_json({"seed": seed, "parts": {name: list(map(asdict, own)) for name, own in found.items()}})
    else:
        say(f"In all, {_tally(every)}.")
    raise typer.Exit(int(any(outcome.result == "differs" for outcome in every)))
