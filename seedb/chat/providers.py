"""Turns PROVIDER:NAME and a base URL into a pydantic-ai model."""

import re
import shlex
import sys
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

from pydantic_ai.exceptions import UserError
from pydantic_ai.models import Model, infer_model
from pydantic_ai.providers import Provider, infer_provider_class

from seedb.common.errors import Code, Error
from seedb.protocol.caller import Caller
from seedb.protocol.chat import Chat

_EXAMPLES = (
    "--model openai:gpt-5, or for a local server --model openai:NAME --base-url http://127.0.0.1:8080/v1"
)


def chosen_model(how: Chat, caller: Caller) -> tuple[str, str | None]:
    """The model's name and its base URL, from the flags or else the settings."""
    settings = caller.settings
    name = how.model or settings.model
    if not name:
        raise Error(Code.USAGE, "no model is chosen", f"set `model` in config.toml, or give {_EXAMPLES}")
    provider, _, model = name.partition(":")
    if not provider or not model:
        raise Error(Code.USAGE, f"{name[:100]!r} is not PROVIDER:NAME", f"write it like {_EXAMPLES}")
    # One provider's key must not go to the server that was set for another's model.
    same = (settings.model or name).partition(":")[0] == provider
    return name, how.base_url or (settings.base_url if same else None)


def open_model(name: str, base_url: str | None, env: dict[str, str]) -> Model:
    provider, _, model = name.partition(":")
    if base_url:
        _check_address(base_url)
    try:
        if provider == "openai" and base_url:
            return _compatible(model, base_url, env)
        return infer_model(name, lambda _: _provider(provider, base_url))
    except ImportError as fault:
        raise _not_installed(provider, fault) from fault
    except UserError as fault:
        if variable := re.search(r"`([A-Z][A-Z_]+)`", str(fault)):
            hint = "set that variable" + ", or give --base-url" * variable[1].endswith("_URL")
            raise Error(Code.USAGE, f"{provider} needs {variable[1]}, which is not set", hint) from fault
        raise Error(
            Code.USAGE, f"cannot use {name[:100]}: {fault}", f"choose another: {_EXAMPLES}"
        ) from fault


def _compatible(model: str, base_url: str, env: dict[str, str]) -> Model:
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    # Otherwise a stream that was cut off would pass for a whole reply.
    profile = OpenAIModelProfile(openai_chat_streaming_requires_finish_reason=True)
    server = OpenAICompatibleProvider(
        "openai-compatible", base_url=base_url, api_key=env.get("OPENAI_API_KEY"), profile=profile
    )
    return OpenAIChatModel(model, provider=server)


def _provider(name: str, base_url: str | None) -> Provider[Any]:
    try:
        kind: Any = infer_provider_class(name)
    except ValueError as fault:
        hint = "use openai, anthropic, google, ollama or another of pydantic-ai's"
        raise Error(Code.USAGE, f"there is no provider {name[:100]!r}", hint) from fault
    try:
        made: Provider[Any] = kind(base_url=base_url) if base_url else kind()
    except TypeError as fault:
        hint = "for a server that speaks Chat Completions, use --model openai:NAME with --base-url"
        raise Error(
            Code.USAGE, f"{name} cannot be used {'with' if base_url else 'without'} a base URL", hint
        ) from fault
    return made


def _check_address(base_url: str) -> None:
    try:
        parts = urlsplit(base_url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or not base_url.isprintable():
        # It is not quoted, since it may hold a key.
        raise Error(Code.USAGE, "the base URL is no web address", "write it like http://127.0.0.1:8080/v1")


def _not_installed(provider: str, fault: ImportError) -> Error:
    extra = re.search(r"pydantic-ai-slim\[([\w-]+)\]", str(fault))
    package = f"pydantic-ai-slim[{extra[1] if extra else provider}]=={version('pydantic-ai-slim')}"
    tool = "pipx inject seedb" if "pipx" in sys.prefix else f"{shlex.quote(sys.executable)} -m pip install"
    return Error(Code.USAGE, f"the provider {provider} is not installed", f'run: {tool} "{package}"')
