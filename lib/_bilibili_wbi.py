"""Bilibili's WBI checksum, for the routes that want one and whose pages make no request to collect."""

import hashlib
import re
from urllib.parse import quote, urlencode

PLACES: tuple[int, ...] = (46, 47, 18, 2, 53, 8, 23, 32, 15, 50, 10, 31, 58, 3, 45, 35)
PLACES += (27, 43, 5, 49, 33, 9, 42, 19, 29, 28, 14, 39, 12, 38, 41, 13)


def signed_query(keys: str, params: dict[str, object], seconds: int) -> str:
    """The query with its checksum. `keys` is the 64 characters that every visitor is given."""
    values = {name: re.sub(r"[!'()*]", "", str(value)) for name, value in {**params, "wts": seconds}.items()}
    query = urlencode(sorted(values.items()), quote_via=quote)
    mixed = "".join(keys[place] for place in PLACES)
    return f"{query}&w_rid={hashlib.md5((query + mixed).encode()).hexdigest()}"
