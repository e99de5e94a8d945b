"""Stores secret values: in the system's keychain, or in encrypted files where there is none.

`put` returns a handle, which is no secret and may be stored anywhere. Every method can block, since a
keychain may ask the user to unlock it.
"""

import contextlib
import os
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from seedb.common import files
from seedb.common.errors import Code, Error
from seedb.common.places import Places

if TYPE_CHECKING:
    from cryptography.fernet import Fernet

_SERVICE = "seedb"
_KEYCHAIN, _FILE = "keychain-", "file-"


class _EncryptedValue(files.Stored):
    token: str


class _VaultKey(files.Stored):
    key: str


def is_in_keychain(handle: str) -> bool:
    return handle.startswith(_KEYCHAIN)


class Vault:
    def __init__(self, places: Places) -> None:
        self._folder = places.state / "vault"
        # Apart from the values, so that a copy of one folder does not give them away.
        self._key_file = places.config / "vault-key.json"

    def put(self, value: str) -> str:
        import keyring

        id = secrets.token_hex(12)
        with _keychain_errors(), contextlib.suppress(keyring.errors.NoKeyringError):
            keyring.set_password(_SERVICE, _KEYCHAIN + id, value)
            # The backend for "no keychain, please" takes a value and forgets it.
            if keyring.get_password(_SERVICE, _KEYCHAIN + id) == value:
                return _KEYCHAIN + id
        token = self._cipher().encrypt(value.encode()).decode()
        files.save(self._file(_FILE + id), _EncryptedValue(token=token))
        return _FILE + id

    def get(self, handle: str) -> str | None:
        """The value, or None if it was removed or its key is lost."""
        if is_in_keychain(handle):
            import keyring

            with _keychain_errors():
                return keyring.get_password(_SERVICE, handle)
        from cryptography.fernet import InvalidToken

        stored = files.load(self._file(handle), _EncryptedValue)
        with contextlib.suppress(InvalidToken):
            return self._cipher().decrypt(stored.token).decode() if stored else None
        return None

    def remove(self, handle: str) -> None:
        if not is_in_keychain(handle):
            self._file(handle).unlink(missing_ok=True)
            return
        import keyring

        with _keychain_errors(), contextlib.suppress(keyring.errors.PasswordDeleteError):
            keyring.delete_password(_SERVICE, handle)

    def _file(self, handle: str) -> Path:
        return self._folder / f"{os.path.basename(handle)}.json"

    def _cipher(self) -> "Fernet":
        from cryptography.fernet import Fernet
        from filelock import FileLock

        # Two first uses at once must not each make a key.
        with FileLock(files.private_folder(self._folder) / ".lock"):
            if not (stored := files.load(self._key_file, _VaultKey)):
                files.save(self._key_file, stored := _VaultKey(key=Fernet.generate_key().decode()))
        return Fernet(stored.key)


@contextlib.contextmanager
def _keychain_errors() -> Iterator[None]:
    try:
        yield
    # Backends let their own libraries' errors through, which share no base class.
    except Exception as fault:
        hint = (
            "have the user unlock it; PYTHON_KEYRING_BACKEND=keyring.backends.null.Keyring uses files instead"
        )
        raise Error(Code.DAEMON, f"the system's keychain refused: {fault}", hint) from fault
