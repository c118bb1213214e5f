"""One OpenAI-compatible server, through the official client, which retries time-outs, 429 and 5xx."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import openai

from citeaudit.engines.canary import EngineFault
from citeaudit.engines.openai.dialects import ABOUT_THE_REQUEST, OUT_OF_TOKENS, REPLACEMENTS, arguments_refused
from citeaudit.engines.openai.keys import is_loopback, key_for, may_have_openai_key, openai_header_names
from citeaudit.engines.openai.listing import ListEntry, Listing, listing_of
from citeaudit.engines.serving import Serving

_REFUSALS = (openai.BadRequestError, openai.UnprocessableEntityError)


class Refused(Exception):
    """The server will never take this one request, as when its prompt is too long."""


class OutOfTokens(Exception):
    """The model was still thinking when its tokens ran out."""


@cache
def _say_once(notice: str) -> None:
    print(f"citeaudit: {notice}", file=sys.stderr, flush=True)


def _words_of(error: Exception) -> str:
    """The client's own message leaves out a body that is not in OpenAI's shape, as TGI's and Gemini's are not."""
    if isinstance(error, openai.APIStatusError):
        return f"{error.status_code} {' '.join(error.response.text.split())}"
    return str(error)


class Server:
    """`refused` are the arguments that it turned out not to take."""

    def __init__(self, url: str, serving: Serving) -> None:
        self.url, self._key = url, key_for(url, serving.key_variable)
        self.refused: set[str] = set()
        # The client insists on a key, and most local servers have none.
        sent = self._key.secret or "none"
        headers: dict[str, Any] = {}
        if not may_have_openai_key(url):
            headers = dict.fromkeys(openai_header_names(), openai.omit) | {"Authorization": f"Bearer {sent}"}
        self._client = openai.OpenAI(
            base_url=url,
            api_key=sent,
            timeout=serving.timeout,
            max_retries=serving.retries,
            default_headers=headers,
            # A proxy from the environment would read a key that is meant for this machine.
            http_client=openai.DefaultHttpxClient(trust_env=not (is_loopback(url) and url.startswith("http:"))),
        )

    def without_key(self, text: str) -> str:
        return (text.replace(self._key.secret, "[key]") if self._key.secret else text)[:400]

    @contextmanager
    def _asking(self) -> Iterator[None]:
        _say_once(f"asking {self.url} {self._key.in_words}")
        # No cause is chained, since a server may quote the key in its answer.
        try:
            yield
        except (openai.AuthenticationError, openai.PermissionDeniedError) as error:
            raise EngineFault(f"{self.url} answered {error.status_code} when asked {self._key.in_words}") from None
        except (openai.OpenAIError, ValueError) as error:
            raise EngineFault(f"{self.url} failed: {self.without_key(_words_of(error))}") from None

    def models(self) -> dict[str, ListEntry]:
        """What it says now of each model that it serves. Not every server has such a list."""
        with self._asking():
            try:
                return {model.id: model.to_dict() for model in self._client.models.list().data}
            except (openai.NotFoundError, AttributeError, TypeError):
                return {}
            except openai.AuthenticationError as error:
                # Anthropic says this of a good key, which it takes in that form only for completions.
                if "Invalid bearer token" in _words_of(error):
                    return {}
                raise

    def _page(self, path: str) -> ListEntry:
        with self._asking():
            try:
                found = self._client.get(f"{self.url.removesuffix('/v1')}/{path}", cast_to=object)
            except (openai.RateLimitError, openai.InternalServerError):
                raise
            except openai.APIStatusError:
                return {}
        return found if isinstance(found, dict) else {}

    def listing(self, model: str) -> Listing:
        """Asked anew in each call, since a server can be started again with other weights."""
        return listing_of(model, self.models(), self._page)

    def _create(self, arguments: dict[str, Any]) -> Any:
        """An argument that the server does not take is replaced from then on."""
        refused = set(self.refused)
        sent = {REPLACEMENTS[key] if key in refused else key: value for key, value in arguments.items()}
        try:
            return self._client.chat.completions.create(**{key: value for key, value in sent.items() if key})
        except _REFUSALS as error:
            if not (named := arguments_refused(_words_of(error)) - refused):
                raise
        if "temperature" in named:
            _say_once(f"{arguments['model']} takes no temperature, so its server samples every reply")
        self.refused |= named
        return self._create(arguments)

    def complete(self, **arguments: Any) -> Any:
        with self._asking():
            try:
                completion = self._create(arguments)
            except _REFUSALS as error:
                words = _words_of(error)
                if OUT_OF_TOKENS.search(words):
                    raise OutOfTokens from None
                if not ABOUT_THE_REQUEST.search(words) or "timed out" in words:
                    raise
                raise Refused(f"the server refused the request: {self.without_key(words)}") from None
        if not (choices := getattr(completion, "choices", None)) or not hasattr(
            getattr(choices[0], "message", None), "content"
        ):
            raise EngineFault(f"{self.url} did not answer with a chat completion")
        return completion
