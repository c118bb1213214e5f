"""`formula`: a form of Think&Cite's reward R_g has a value. The search's own code evaluates it."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from citeaudit.audit.checks.base import Check, Finding
from citeaudit.audit.ledger import Ledger
from citeaudit.audit.printed import Count, Number
from citeaudit.scoring.answers.generation_reward import generation_reward
from citeaudit.text import count


class Formula(Check):
    form: Literal["printed", "shifted", "telescoping", "released"]
    first_k: Count = 0
    log_ratios: list[Number] = Field(min_length=1)
    lengths: list[Annotated[Count, Field(gt=0)]]

    @model_validator(mode="after")
    def _one_length_a_sentence(self) -> Self:
        if len(self.lengths) != len(self.log_ratios):
            raise ValueError("log_ratios and lengths need one entry each for every sentence")
        return self

    def run(self, ledger: Ledger, name: str) -> Finding:
        on = f"On an answer of {count(len(self.lengths), 'sentence')}, the {self.form} form"
        assumed = f"The formula is as the ledger's source gives it, with the sum starting at k = {self.first_k}."
        try:
            value = generation_reward(self.form, self.log_ratios, self.lengths, first_k=self.first_k)
        except ZeroDivisionError:
            repaired = generation_reward("shifted", self.log_ratios, self.lengths)
            reason = (
                f"Undefined as quoted. {on} divides by zero: its k = 0 term is divided by the length of the empty "
                f"answer. Counting the new sentence in each length is enough to repair it, and gives {repaired:.3f}."
            )
            # A slip in a quotation is not the paper's.
            seen = ledger.claims[name].seen == "first-hand"
            return Finding("contradicted" if seen else "untestable", reason, assumed)
        return Finding("supported", f"{on} gives {value:.3f}.", assumed)
