"""Keeps the addresses of remote browsers in the vault, by name. Each method can block."""

from pathlib import Path
from urllib.parse import quote

from seedb.common import files
from seedb.common.places import Places
from seedb.common.vault import Vault


class _StoredRemote(files.Stored):
    handle: str


class RemoteStore:
    def __init__(self, places: Places) -> None:
        self._folder = places.state / "remotes"
        self._vault = Vault(places)

    def has(self, name: str) -> bool:
        return self._file(name).exists()

    def address_of(self, name: str) -> str | None:
        stored = files.load(self._file(name), _StoredRemote)
        return self._vault.get(stored.handle) if stored else None

    def remember(self, name: str, address: str) -> None:
        former = files.load(self._file(name), _StoredRemote)
        files.save(self._file(name), _StoredRemote(handle=self._vault.put(address)))
        if former:
            self._vault.remove(former.handle)

    def forget(self, name: str) -> None:
        if stored := files.load(self._file(name), _StoredRemote):
            self._vault.remove(stored.handle)
            self._file(name).unlink()

    def _file(self, name: str) -> Path:
        return self._folder / f"{quote(name, safe='')[:200]}.json"
