"""`secret set` and `secret rm`. They run in the caller's process, which can prompt without an echo."""

import getpass
import os
import re
from urllib.parse import urlsplit

from seedb.cmdline.parser import Invocation
from seedb.common import files, limits
from seedb.common.errors import Code, Error
from seedb.common.vault import Vault, is_in_keychain
from seedb.protocol.base import Channel, Done
from seedb.protocol.stdin import read_text
from seedb.protocol.vault import SecretInfo, SecretRemove, SecretSet, StoredSecret, secret_file
from seedb.web import totp
from seedb.web.urls import origin_of, web_address

_SHORTEST = 3
_NO_KEYCHAIN = (
    "there is no system keychain, so it is in an encrypted file. That keeps it from other users and from "
    "searches of your disk, but not from a program that runs as you."
)


async def set(request: SecretSet, invocation: Invocation, channel: Channel) -> SecretInfo:
    places = invocation.caller.places
    file, site = secret_file(places, request.name), _site(request.site)
    former = StoredSecret.find(places, request.name)
    value = _prompt(request) if os.isatty(0) else await _stdin(channel)
    if len(value.strip()) < _SHORTEST:
        hint = "type it at the prompt in a terminal, or pipe it in"
        raise Error(
            Code.BAD_VALUE, f"a secret needs at least {_SHORTEST} characters; nothing was stored", hint
        )
    if request.totp:
        totp.generator(value)
    vault = Vault(places)
    secret = StoredSecret(name=request.name, site=site, totp=request.totp, handle=vault.put(value))
    files.save(file, secret)
    if former:
        vault.remove(former.handle)
        channel.note(f"it replaces the former {former.name} for {former.site}")
    if not is_in_keychain(secret.handle):
        channel.note(_NO_KEYCHAIN)
    return secret.info()


async def rm(request: SecretRemove, invocation: Invocation, channel: Channel) -> Done:
    places = invocation.caller.places
    secret = StoredSecret.named(places, request.name)
    Vault(places).remove(secret.handle)
    secret_file(places, secret.name).unlink()
    return Done(message=f"removed {secret.name}")


def _site(typed: str) -> str:
    """The host, with the scheme and port if they were typed. A path is dropped."""
    url = web_address(typed)
    if not re.fullmatch(r"[\w.:-]+", urlsplit(url).hostname or ""):
        raise Error(Code.BAD_VALUE, f"{typed[:100]!r} is not a site", "write it like shop.example")
    origin = origin_of(url)
    return origin if "://" in typed else origin.partition("://")[2]


def _prompt(request: SecretSet) -> str:
    try:
        return getpass.getpass(f"{'Seed' if request.totp else 'Value'} of {request.name} (not shown): ")
    except EOFError:
        return ""


async def _stdin(channel: Channel) -> str:
    """Without the line ends that `echo` and editors add. Spaces may be a part of a password."""
    return (await read_text(channel, "secret", limits.SECRET_BYTES)).strip("\r\n")
