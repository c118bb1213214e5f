"""Where the gold passages stand, so that no habit of citing one position can pass for reading."""

import random
from collections import Counter
from dataclasses import replace

from citeaudit.datasets.types import Question
from citeaudit.files import seed_from


def _placed(question: Question, positions: set[int]) -> Question:
    gold = iter([passage for passage in question.context if passage in question.gold])
    others = iter([passage for passage in question.context if passage not in question.gold])
    context = tuple(next(gold if position in positions else others) for position in range(len(question.context)))
    return replace(question, context=context)


def _shape(question: Question) -> tuple[int, int]:
    return len(question.context), sum(passage in question.gold for passage in question.context)


def balanced(questions: list[Question], seed: int) -> list[tuple[Question, int]]:
    """Each question with its block's number. In a block of as many questions as passages, all of one shape, every
    position holds a gold passage equally often. So fewer questions are still the first few of more.
    """
    seen, placed = Counter[tuple[int, int]](), []
    for question in questions:
        size, gold = shape = _shape(question)
        block, turn = divmod(seen[shape], size)
        seen[shape] += 1
        draw = random.Random(seed_from(seed, "block", shape, block))
        pattern, shift = draw.sample(range(size), gold), draw.sample(range(size), size)[turn]
        placed.append((_placed(question, {(position + shift) % size for position in pattern}), block))
    return placed


def rotated(examples: list[Question], block: int) -> list[Question]:
    """The examples' gold passages stand apart, and move on by one with each block, whatever the question's do."""
    turned = []
    for number, example in enumerate(examples):
        size, gold = _shape(example)
        first = block + number * max(1, size // len(examples))
        turned.append(_placed(example, {(first + offset) % size for offset in range(gold)}))
    return turned
