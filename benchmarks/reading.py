"""Scoring many answers."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import CITEAUDIT, command


def _answer(number: int) -> dict[str, object]:
    facts = [f"Lamp {number} burns walnut oil", f"Bridge {number} has granite arches", f"Town {number} sells plums"]
    output = " ".join(f"{fact} [{mark}]." for mark, fact in enumerate(facts, 1))
    return {"question": f"Question {number}?", "output": output, "docs": [{"text": f"{fact}. " * 20} for fact in facts]}


def main(scale: float) -> None:
    print("Reading users' files")
    with TemporaryDirectory() as scratch:
        folder, seconds = Path(scratch), []
        for size in (round(1000 * scale), round(10_000 * scale)):
            (folder / "answers.json").write_text(json.dumps(list(map(_answer, range(size)))))
            seconds.append(
                command([*CITEAUDIT, "score", "answers.json", "--judge", "overlap", "--rules", "strict"], folder)[0]
            )
            print(f"  scoring {size:,} answers: {seconds[-1]:.1f} s", flush=True)
        print(f"  that is {seconds[1] / seconds[0]:.1f} times as long; at most 12")
