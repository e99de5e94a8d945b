"""Keeps the keys in the environment out of what the model and the user are shown."""

from seedb.web.redact import MASK

_ENDINGS = ("_KEY", "_TOKEN", "_SECRET", "_PASSWORD")
# A shorter value could be any page's word.
_SHORTEST = 8


def without_keys(text: str, env: dict[str, str]) -> str:
    for name, value in env.items():
        if name.upper().endswith(_ENDINGS) and len(key := value.strip()) >= _SHORTEST:
            text = text.replace(key, MASK)
    return text
