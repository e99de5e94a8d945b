"""Taking values out of a site's data, so that a changed shape is CHANGED and names the field."""

import html
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar, overload
from urllib.parse import unquote

import msgspec

from seedb.common.errors import Code, Error
from seedb.web.json_path import at, dotted, steps_of

T = TypeVar("T")
_REQUIRED: Any = object()
# Outside strings, what JavaScript allows and JSON does not. A Map or a Set becomes its array.
_NOT_JSON = re.compile(r'("(?:[^"\\]|\\.)*")|(\bundefined\b)|\bnew (?:Map|Set)\((\))?|\)')
_STRING = r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""
_ESCAPE = re.compile(r"\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))")


def changed(message: str) -> Error:
    return Error(Code.CHANGED, message, "the site has changed: update its module (seedb lib list SITE)")


@overload
def validate(data: Any, shape: type[T]) -> T: ...
@overload
def validate(data: Any, shape: Any) -> Any: ...
def validate(data: Any, shape: Any) -> Any:
    """Convert parsed JSON to `shape`: a msgspec Struct, or any type such as `list[Item] | None`.

    Unknown fields are ignored, and numbers may arrive as strings.
    """
    try:
        return msgspec.convert(data, shape, strict=False)
    except msgspec.ValidationError as error:
        raise changed(f"the response has another shape: {error}") from None


def dig(data: Any, path: str | Sequence[str | int], default: Any = _REQUIRED) -> Any:
    """The value at a dotted path such as `data.items.0.title`, or at a list of keys if one has a dot.

    The path leads on through a string that holds JSON. Where the value is missing or null, gives
    `default`, or without one raises CHANGED.
    """
    if (found := at(data, path)) is not None:
        return found
    if default is not _REQUIRED:
        return default
    steps = steps_of(data, path)
    depth = next(depth for depth in range(len(steps) + 1) if at(data, steps[:depth]) is None)
    raise changed(f"the response has no `{dotted(steps[: depth or 1])}`")


def find_all(data: Any, *keys: str) -> Iterator[Any]:
    """Every value under one of `keys`, at any depth, in order. Does not look inside a match."""
    if isinstance(data, dict):
        for key, value in data.items():
            if key in keys:
                yield value
            else:
                yield from find_all(value, *keys)
    elif isinstance(data, list):
        for value in data:
            yield from find_all(value, *keys)


def embedded_json(text: str, marker: str = "", default: Any = _REQUIRED) -> Any:
    """The JSON object or array that follows `marker` in a page, a script or a JSONP reply.

    The marker is a variable (`ytInitialData`), a script's id (`__NEXT_DATA__`) or type
    (`application/ld+json`), or an attribute (`data-page`); without one, the first value in the text.
    """
    for source in _sources(text, marker):
        source = _NOT_JSON.sub(
            lambda match: match[1] or ("null" if match[2] else "[]" if match[3] else ""), source
        )
        try:
            return json.JSONDecoder(strict=False).raw_decode(source)[0]
        except ValueError:
            continue
    if default is _REQUIRED:
        raise changed(
            f"the response holds no JSON after `{marker}`" if marker else "the response holds no JSON"
        )
    return default


def _sources(text: str, marker: str) -> Iterator[str]:
    between = r"""(?:["']?\]?\s*[=:(]\s*|["']?[^<>{}\[\]]*>\s*)""" if marker else r"\A[^{\[]*"
    name = re.escape(marker)
    for found in re.finditer(name + r"""=(?:"([{\[][^"]*)"|'([{\[][^']*)')""", text) if marker else ():
        yield html.unescape(found[1] or found[2])
    for found in re.finditer(name + between + r"(?=[{\[])", text):
        yield text[found.end() :].partition("</script")[0]
    for found in re.finditer(name + r"""["']?\]?\s*=\s*JSON\.parse\(\s*""" + _STRING, text):
        units = _ESCAPE.sub(_unescaped, found[1][1:-1])
        yield units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescaped(escape: re.Match[str]) -> str:
    if code := escape[1] or escape[2]:
        return chr(int(code, 16))
    return {"n": "\n", "t": "\t", "r": "\r"}.get(escape[3], escape[3])


def find_id(value: str | int, bare: str, *in_url: str, what: str = "an id") -> str:
    """An id given as itself or inside an address.

    `bare` is a regular expression for the whole id; each of `in_url` is searched for, and has `{}`
    where the id stands: `find_id(story, r"\\d+", r"/item\\?id={}")`.
    """
    text = str(value).strip()
    for pattern in in_url:
        if found := re.search(pattern.replace("{}", f"(?P<id>{bare})") + r"(?![A-Za-z0-9])", unquote(text)):
            return found["id"]
    if re.fullmatch(bare, text):
        return text
    raise Error(Code.BAD_VALUE, f"{text[:200]!r} is not {what}", "give the id, or the address of its page")


def record(**fields: Any) -> dict[str, Any]:
    """A record without its empty fields (None, "" and []); 0 and False stay."""
    return {key: value for key, value in fields.items() if value not in (None, "", [])}


def with_kept(result: dict[str, Any], kept: dict[str, Any]) -> dict[str, Any]:
    """A result with fields of its input. Where the two differ on a key, the input's is `input_<key>`."""
    return {f"input_{k}" if result.get(k, value) != value else k: value for k, value in kept.items()} | result
