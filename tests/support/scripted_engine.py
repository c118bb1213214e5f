"""Stands in for `engines.torch.engine`, where the model is not the subject. Its replies depend on the prompt."""

from citeaudit.engines.base import Likelihood, Reply
from mock_server import scripted_text


class TorchEngine:
    def __init__(self, name, runtime, backend=None):
        pass

    def generate(self, requests):
        return [Reply(text=self._text(request), reported_tokens=9, finish="stop") for request in requests]

    def _text(self, request):
        if request.choices:
            return request.choices[0]
        return scripted_text(request.messages[-1]["content"], request.guidance and request.guidance.schema)

    def score(self, continuations):
        return [
            Likelihood(log_probability=-len(one.text), tokens=4, prompt_tokens=1, seconds=0) for one in continuations
        ]

    def render(self, messages):
        return ""

    def describe(self, backend):
        return {"engine": "torch", "backend": backend}
