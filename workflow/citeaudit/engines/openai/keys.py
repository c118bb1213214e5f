"""Which key goes to which address. OpenAI's is in many environments, and must not reach a stranger's server."""

import os
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import urlsplit

from citeaudit.engines.serving import OPENAI_KEY


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _origin(url: str) -> tuple[str, str]:
    parts = urlsplit(url.strip().lower())
    usual_port = ":443" if parts.scheme == "https" else ":80"
    return parts.scheme, parts.netloc.removesuffix(usual_port)


def may_have_openai_key(url: str) -> bool:
    scheme, host = _origin(url)
    is_openai = scheme == "https" and f".{host}".endswith(".api.openai.com")
    return is_openai or is_loopback(url) or (scheme, host) == _origin(os.environ.get("OPENAI_BASE_URL", ""))


def openai_header_names() -> list[str]:
    """The headers that OpenAI's client fills from the environment. They may hold secrets too."""
    custom = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
    return ["OpenAI-Organization", "OpenAI-Project", *filter(None, custom)]


@dataclass(frozen=True)
class ApiKey:
    """`secret` is empty where none is sent. `in_words` follows an address, and never holds the secret."""

    in_words: str
    secret: str = field(default="", repr=False)


def key_for(url: str, variable: str) -> ApiKey:
    if variable == OPENAI_KEY and not may_have_openai_key(url):
        return ApiKey(
            f"with no key, since {OPENAI_KEY} goes only to OpenAI, to this machine and to OPENAI_BASE_URL. Name "
            "this server's own with --key-variable, --judge-key-variable, or key_variable under `models`"
        )
    if not (secret := os.environ.get(variable, "").strip()):
        return ApiKey(f"with no key, since {variable} is not set")
    exposed = urlsplit(url).scheme == "http" and not is_loopback(url)
    return ApiKey(f"with the key in {variable}" + (", over plain HTTP" if exposed else ""), secret)
