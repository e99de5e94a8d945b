"""Commands about the secrets in the vault, and the record that is stored for each."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from seedb.common import files
from seedb.common.errors import Code, Error
from seedb.common.places import Places
from seedb.common.vault import is_in_keychain
from seedb.protocol.base import Done, Records, Request, Result, arg, opt


class SecretInfo(Result):
    name: str
    site: str
    totp: bool
    store: Literal["keychain", "file"]

    def render(self) -> str:
        what = "one-time codes" if self.totp else "a secret"
        store = "the keychain" if self.store == "keychain" else "an encrypted file"
        return f"{self.name}: {what} for {self.site}, in {store}"


class StoredSecret(files.Stored, kw_only=True):
    """A secret's `secrets/NAME.json`. Its value is in the vault, under `handle`."""

    name: str
    # A host, with its scheme and port if they were given.
    site: str
    totp: bool
    handle: str

    @classmethod
    def find(cls, places: Places, name: str) -> Self | None:
        return files.load(secret_file(places, name), cls)

    @classmethod
    def named(cls, places: Places, name: str) -> Self:
        if found := cls.find(places, name):
            return found
        hint = f"see `seedb secret list`, or ask the user to run: seedb secret set {name} --site SITE"
        raise Error(Code.BAD_VALUE, f"there is no secret {name!r}", hint)

    @classmethod
    def all(cls, places: Places) -> list[Self]:
        found = (files.load(path, cls) for path in sorted((places.state / "secrets").glob("[!.]*.json")))
        return [secret for secret in found if secret]

    def info(self) -> SecretInfo:
        store: Literal["keychain", "file"] = "keychain" if is_in_keychain(self.handle) else "file"
        return SecretInfo(name=self.name, site=self.site, totp=self.totp, store=store)


def secret_file(places: Places, name: str) -> Path:
    """Names are in any letter case, as files are on Windows and macOS."""
    if not re.fullmatch(r"\w[\w.-]{0,62}", name):
        # It is not quoted, since it may be the secret itself, given by mistake.
        hint = "give the name of a secret in `seedb secret list`: letters, digits, dots and dashes"
        raise Error(Code.USAGE, "that cannot be a secret's name", hint)
    return places.state / "secrets" / f"{name.lower()}.json"


class SecretSet(Request[SecretInfo]):
    """Store a password or token for one site. The value comes from a prompt or stdin, never an argument.

    `fill --secret REF=NAME` then types it, only on that site. It is masked in all output.
    """

    command = "secret set"
    local = True
    writes = True
    name: Annotated[str, arg("What to call it, such as shop-password.")]
    site: Annotated[str, opt("Its site, such as shop.example. Subdomains count too.")]
    totp: Annotated[bool, opt("It is the seed of one-time codes, in base32 or as an otpauth:// address.")] = (
        False
    )


class SecretList(Records[SecretInfo]):
    """List the names and sites of the stored secrets, never their values."""

    command = "secret list"


class SecretRemove(Request[Done]):
    """Remove a stored secret."""

    command = "secret rm"
    local = True
    writes = True
    name: Annotated[str, arg("A secret of `secret list`.")]
