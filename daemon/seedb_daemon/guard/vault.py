"""The daemon's side of the vault: gives a secret only to its own site, and masks it in every output."""

import asyncio
import time
from typing import Any
from urllib.parse import urlsplit

from seedb.common.errors import Code, Error
from seedb.common.vault import Vault
from seedb.protocol.base import Channel
from seedb.protocol.vault import StoredSecret
from seedb.web.urls import web_address
from seedb_daemon.core.call import Call, Proceed
from seedb_daemon.core.daemon import Daemon, Service
from seedb_daemon.guard.known_secrets import KnownSecrets
from seedb_daemon.guard.output_mask import OutputMask
from seedb_daemon.util.hosts import host_of, is_within

# A code that is about to expire would be refused by the time that the form is sent.
_CODE_LIFE_SECONDS = 3


class VaultAccess(Service):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self.mask = OutputMask()
        self._vault = Vault(daemon.places)
        # An empty file for each secret that was ever filled. Its page may outlive the daemon.
        self._used = daemon.places.state / "secrets" / "used"
        self._recalled: asyncio.Task[None] | None = None

    async def value_for(self, secret: StoredSecret, origin: str) -> str:
        """What to type in a frame of this origin: the secret, or its present one-time code."""
        if not is_own_site(origin, secret.site):
            where = "a frame with no site" if origin == "null" else origin
            message = f"the secret {secret.name} is only for {secret.site}, and this field is on {where}"
            raise Error(Code.DENIED, message, "do not type it there; tell the user if the page asked for it")
        value = await asyncio.to_thread(self._vault.get, secret.handle)
        if value is None:
            hint = f"ask the user to run: seedb secret set {secret.name} --site {secret.site}"
            raise Error(Code.BAD_VALUE, f"the value of the secret {secret.name} is gone from the vault", hint)
        if secret.totp:
            value = await _one_time_code(value)
        else:
            self._used.mkdir(mode=0o700, exist_ok=True)
            (self._used / secret.name.lower()).touch()
        self._hide(secret.name, value)
        return value

    async def recall(self) -> None:
        """Before the first command, learn the secrets that an earlier daemon filled."""
        if not self._recalled:
            self._recalled = asyncio.create_task(self._recall())
        try:
            await asyncio.shield(self._recalled)
        except Error:
            self._recalled = None
            raise

    async def _recall(self) -> None:
        for used in self._used.glob("*"):
            secret = StoredSecret.find(self.daemon.places, used.name)
            if secret and (value := await asyncio.to_thread(self._vault.get, secret.handle)):
                self._hide(secret.name, value)

    def _hide(self, name: str, value: str) -> None:
        self.mask.add(name, value)
        self.daemon.service(KnownSecrets).add(value)


def is_own_site(origin: str, site: str) -> bool:
    """True on the site's host and its subdomains, by https or by the scheme that the site has by default."""
    here, own = urlsplit(origin), urlsplit(web_address(site))
    port = here.port or {"http": 80, "https": 443}.get(here.scheme)
    return (
        here.scheme in ("https", own.scheme)
        and own.port in (None, port)
        and is_within(host_of(origin), host_of(own.geturl()))
    )


async def _one_time_code(seed: str) -> str:
    from seedb.web import totp  # Few daemons need it.

    codes = totp.generator(seed)
    if (left := codes.interval - time.time() % codes.interval) < _CODE_LIFE_SECONDS:
        await asyncio.sleep(left + 0.05)
    return codes.now()


class _MaskedChannel:
    def __init__(self, channel: Channel, mask: OutputMask) -> None:
        self._channel, self._mask = channel, mask
        self.read = channel.read

    async def emit(self, item: Any) -> None:
        await self._channel.emit(self._mask.apply(item))

    def note(self, text: str) -> None:
        self._channel.note(self._mask.text(text))


async def mask_secrets(call: Call, proceed: Proceed) -> Any:
    access = call.daemon.service(VaultAccess)
    try:
        await access.recall()
    except Error as error:
        call.note(f"secrets that were filled before the daemon started are not masked: {error.message}")
    mask = access.mask
    call.channel = _MaskedChannel(call.channel, mask)
    try:
        return mask.apply(await proceed())
    except Error as error:
        error.message, error.hint = mask.text(error.message), mask.text(error.hint)
        raise
    finally:
        # A timeout is reported as this error.
        if late := call.if_late:
            late.message, late.hint = mask.text(late.message), mask.text(late.hint)
