"""One-time codes from a seed."""

import re

import pyotp

from seedb.common.errors import Code, Error


def generator(seed: str) -> pyotp.TOTP:
    """Takes base32 as sites show it, in groups and in any case, or the otpauth:// address of a QR code."""
    try:
        is_address = seed.lower().startswith("otpauth:")
        made = pyotp.parse_uri(seed) if is_address else pyotp.TOTP(re.sub(r"[\s-]", "", seed))
        if isinstance(made, pyotp.TOTP) and made.now():
            return made
    except (ValueError, ZeroDivisionError):
        pass
    hint = "give the key that the site shows beside its QR code, and not a code of six digits"
    raise Error(Code.BAD_VALUE, "that is not a seed of time-based one-time codes", hint)
