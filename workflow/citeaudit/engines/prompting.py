"""From messages to a model's tokens. Needs the tokenizer and the configuration, not the weights."""

from jinja2 import TemplateError

from citeaudit.engines.backends.vocabulary import load_vocabulary
from citeaudit.engines.base import Messages, Request, Runtime
from citeaudit.engines.torch.loading import load_config
from citeaudit.errors import InputError


class Prompter:
    def __init__(self, name: str, runtime: Runtime) -> None:
        self._name = name
        self.vocabulary = load_vocabulary(name, runtime.revision(name))
        config = load_config(name, runtime).get_text_config()
        limits = [getattr(config, "max_position_embeddings", None), runtime.serving_of(name).context_length]
        self.context_length: int | None = min(filter(None, limits), default=None)
        self._last_encoded: tuple[Messages, str, list[int]] | None = None

    def render(self, messages: Messages) -> str:
        tokenizer = self.vocabulary.tokenizer
        if not messages:
            return tokenizer.bos_token or tokenizer.eos_token
        if not tokenizer.chat_template:
            raise InputError(f"{self._name!r} has no chat template; use an instruction-tuned model")
        try:
            # Some templates print today's date, which would change the prompt from day to day.
            return tokenizer.apply_chat_template(
                messages, tokenize=False, add_generation_prompt=True, date_string="26 Jul 2024", enable_thinking=False
            )
        except TemplateError as error:
            raise InputError(f"the chat template of {self._name!r} refuses the prompt: {error}") from error

    def encode(self, request: Request) -> list[int]:
        # The arms of a question come one after another, with one prompt.
        if self._last_encoded is None or self._last_encoded[:2] != (request.messages, request.start):
            text = self.render(request.messages) + request.start
            tokens = self.vocabulary.tokenizer.encode(text, add_special_tokens=False, verbose=False)
            self._last_encoded = request.messages, request.start, tokens
        return self._last_encoded[2]

    def too_long(self, prompt_tokens: int, max_tokens: int) -> str | None:
        if self.context_length is None or prompt_tokens + max_tokens <= self.context_length:
            return None
        return (
            f"a prompt of {prompt_tokens:,} tokens and a reply of up to {max_tokens:,} "
            f"pass the model's limit of {self.context_length:,}"
        )
