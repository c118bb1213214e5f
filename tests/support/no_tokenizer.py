"""Stands in for `engines.prompting` where a mock's model has no tokenizer, since finding that out imports torch."""

from citeaudit.errors import InputError


class Prompter:
    def __init__(self, name, runtime):
        raise InputError(f"cannot load the tokenizer of {name!r}")
