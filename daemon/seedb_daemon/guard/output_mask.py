"""Replaces the vault's secrets, in whatever a command gives back, with `[secret NAME]`."""

import re
from typing import Any

import msgspec

from seedb.protocol.base import Jsonl
from seedb.web.redact import spellings

# From this length a secret is unlike any other text: it is masked inside words, in any case, and when cut.
_DISTINCT = 8


class _MaskedSecret:
    def __init__(self, name: str, value: str) -> None:
        self.value = value
        self._label = f"[secret {name}]"
        forms = "|".join([*sorted(map(re.escape, spellings(value)), key=len, reverse=True), _loosely(value)])
        # The label comes first, so that masking twice changes nothing.
        label = re.escape(self._label)
        if len(value) < _DISTINCT:
            word_start = r"(?:(?<![^\W_])|(?<=%[\dA-F]{2})|(?<=\\n))"
            self._pattern = re.compile(rf"{label}|{word_start}(?:{forms})(?![^\W_])")
        else:
            cut_short = rf"(?P<start>{_loosely(value[:_DISTINCT])}.{{0,{len(value)}}}?)(?=…)"
            self._pattern = re.compile(f"{label}|{forms}|{cut_short}", re.IGNORECASE)

    def replace(self, text: str) -> str:
        return self._pattern.sub(self._replacement, text)

    def _replacement(self, found: re.Match[str]) -> str:
        start = found.groupdict().get("start")
        if start and not _letters(self.value).startswith(_letters(start)):
            # It only begins like the secret, which may yet stand later in it.
            return start[0] + self.replace(start[1:])
        return self._label


class OutputMask:
    def __init__(self) -> None:
        self._secrets: list[_MaskedSecret] = []

    def __bool__(self) -> bool:
        return bool(self._secrets)

    def add(self, name: str, value: str) -> None:
        if all(secret.value != value for secret in self._secrets):
            self._secrets.append(_MaskedSecret(name, value))
            # Longest first, in case one secret holds another.
            self._secrets.sort(key=lambda secret: -len(secret.value))

    def text(self, text: str) -> str:
        for secret in self._secrets:
            text = secret.replace(text)
        return text

    def apply(self, value: Any) -> Any:
        """A masked copy of a result, a record or an event."""
        return self._copy(value) if self._secrets else value

    def _copy(self, value: Any) -> Any:
        match value:
            case str():
                return self.text(value)
            case bytes():
                return self.text(value.decode(errors="surrogateescape")).encode(errors="surrogateescape")
            case Jsonl() if self.text(value.lines) != value.lines:
                # Masking the encoded text could break an escape.
                records = self._copy(msgspec.json.Decoder().decode_lines(value.lines))
                return Jsonl(msgspec.json.Encoder().encode_lines(records).decode())
            case Jsonl():
                return value
            case msgspec.Struct():
                fields = {name: self._copy(getattr(value, name)) for name in value.__struct_fields__}
                return msgspec.structs.replace(value, **fields)
            case dict():
                return {self._copy(key): self._copy(item) for key, item in value.items()}
            case list() | tuple():
                return type(value)(map(self._copy, value))
        return value


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def _loosely(value: str) -> str:
    """Allows for Markdown's backslashes, for collapsed white space, and for the gaps in a card's number."""
    gap = r"[ -]?" if value.isdigit() else r"\\{0,3}"
    return r"\s+".join(gap.join(map(re.escape, word)) for word in value.split())
