"""Saves and loads a profile's settings, with its proxy's password in the vault. Each function can block."""

import logging
from pathlib import Path

from msgspec.structs import replace

from seedb.common.errors import Code, Error
from seedb.common.places import Places
from seedb.common.vault import Vault
from seedb.protocol.profiles import Profile, profile_folders
from seedb_daemon.browsers.proxy import Proxy


def save_profile(places: Places, folder: Path, profile: Profile) -> None:
    """A password in `profile.proxy` goes to the vault first, so that a failure loses nothing."""
    vault, former = Vault(places), Profile.load(folder).proxy_password
    profile = replace(profile, format=Profile().format)
    if profile.proxy and (proxy := Proxy.parse(profile.proxy)).password:
        profile = replace(profile, proxy=proxy.without_password, proxy_password=vault.put(proxy.password))
    profile.save(folder)
    if former and former != profile.proxy_password:
        vault.remove(former)


def proxy_of(places: Places, name: str, profile: Profile) -> Proxy | None:
    """The profile's proxy, with its password."""
    proxy = Proxy.parse(profile.proxy) if profile.proxy else None
    if proxy and profile.proxy_password:
        if (password := Vault(places).get(profile.proxy_password)) is None:
            message = f"the password for the proxy of the profile {name} is gone from the vault"
            raise Error(Code.PROFILE, message, f"give it again: seedb profile update {name} --proxy URL")
        proxy.password = password
    return proxy


def migrate_profiles(places: Places) -> None:
    """Move the passwords of format 1 into the vault. A profile that cannot be moved works on as it is."""
    for folder in profile_folders(places):
        try:
            profile = Profile.load(folder)
            if profile.proxy and Proxy.parse(profile.proxy).password:
                save_profile(places, folder, profile)
        except (Error, OSError) as fault:
            logging.warning("the profile %s was not migrated: %s", folder.name, fault)
