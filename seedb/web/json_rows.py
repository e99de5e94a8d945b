"""The list in a JSON response as records, and the values around it."""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import urljoin

from seedb.common.errors import Code, Error
from seedb.web import paging_names
from seedb.web.json_path import Path, at, dotted
from seedb.web.json_text import unpacked
from seedb.web.paging_names import plain
from seedb.web.shapes import changed

# In a path, every item of a list or every value of an object.
EACH = "*"
FAILURE_WORDS = re.compile(
    r"too many|rate.?limit|throttl|quota|slow down|try again|\berror\b|\bfail|unavailable|maintenance"
    r"|timed? ?out|went wrong|denied|forbidden|unauthori|expired|频繁|稍后|失败|错误|繁忙",
    re.IGNORECASE,
)
_SUCCESS = (0, 1, 200, "0", "200", "ok", "success", "successful", "succeeded", "成功", "", None)
# An empty result often leaves its list out, but still has fields such as these.
_ROUTINE_FIELD = re.compile(
    r"kind|etag|typename|object|q|query|took|.*(time|timestamp|id|version)|prev.*|self"
)
_COLUMN_LISTS = ("columns", "columnnames", "cols", "fields", "headers", "header", "head", "keys", "meta")
_COLUMN_NAMES = ("name", "field", "key", "id", "title", "label", "text")
_LINK_FIELDS = ("url", "html_url", "web_url", "absolute_url", "permalink", "link", "href")


def items_at(data: Any, path: Path) -> list[Any] | None:
    """The items of the list at a path, or None if there is no list. `*` goes through every item."""
    if EACH not in path:
        found = unpacked(at(data, path))
        return found if isinstance(found, list) else None
    index = path.index(EACH)
    groups, rest = unpacked(at(data, path[:index])), path[index + 1 :]
    if not isinstance(groups, dict | list):
        return None
    items: list[Any] = []
    for group in groups.values() if isinstance(groups, dict) else groups:
        inner = items_at(group, rest) if rest else None
        items += inner if inner is not None else [one for one in [at(group, rest)] if isinstance(one, dict)]
    return items


def envelope(data: Any, path: Path) -> dict[Path, Any]:
    """The values of a response that are outside the list at `path`."""
    own = tuple(map(str, path[: path.index(EACH)] if EACH in path else path))

    def walk(value: Any, place: Path) -> Iterator[tuple[Path, Any]]:
        steps = tuple(map(str, place))
        if (steps == own and not isinstance(value, dict)) or (steps == own and EACH in path):
            return
        value = unpacked(value) if steps == own[: len(steps)] else value
        if isinstance(value, dict | list):
            for key, inner in value.items() if isinstance(value, dict) else enumerate(value[:5]):
                yield from walk(inner, (*place, key))
        else:
            yield place, value

    return dict(walk(data, ()))


def checked_items(data: Any, path: Path) -> list[Any]:
    """As `items_at`, but tells an empty list from an error that came with status 200, and raises that."""
    items = items_at(data, path)
    if items:
        return items
    fields = envelope(data, path)
    raise_if_failure(fields)
    is_null = bool(path) and isinstance(holder := unpacked(at(data, path[:-1])), dict)
    is_null = is_null and holder.get(path[-1], ...) is None
    if items is None and not is_null and not all(_is_routine(*field) for field in fields.items()):
        said = ", ".join(f"{dotted(place)}={value!r}" for place, value in list(fields.items())[:4])
        raise changed(f"the response has no list at `{dotted(path) or 'its top'}`\n{said[:200]}")
    return []


def raise_if_failure(fields: dict[Path, Any]) -> None:
    """Raise if these fields of a response report an error."""
    if not any(_is_failure(*field) for field in fields.items()):
        return
    said = "; ".join(value for value in fields.values() if isinstance(value, str))[:200]
    if re.search("too many|rate.?limit|throttl|quota|slow down|频繁", said, re.IGNORECASE):
        raise Error(Code.BLOCKED, f"the site answered with a refusal\n{said}", "too many requests: try later")
    raise Error(
        Code.NETWORK, f"the site answered with an error\n{said}".strip(), "check the arguments, or try later"
    )


def _is_failure(place: Path, value: Any) -> bool:
    names = [plain(step) for step in place if isinstance(step, str)]
    if not names or len(names) > 2:
        return False
    if any(re.fullmatch(r"err(or)?s?(code|no|msg|message)?|exception|fault", name) for name in names):
        return not _is_success(value) or value is True
    if names[-1] in ("ok", "success"):
        return value is False
    if names[-1] in ("code", "status", "statuscode", "ret") and type(value) is int:
        return value < 0 or 400 <= value < 600
    is_message = names[-1] in ("status", "message", "msg", "detail", "reason", "warning", "note")
    return is_message and isinstance(value, str) and bool(FAILURE_WORDS.search(value))


def _is_success(value: Any) -> bool:
    return (value.lower() if isinstance(value, str) else value) in _SUCCESS


def _is_routine(place: Path, value: Any) -> bool:
    name = plain(str(place[-1])) if place else ""
    known = (paging_names.PAGE_SIZE, paging_names.PAGE_COUNT, paging_names.TOTAL, _ROUTINE_FIELD)
    flags = (paging_names.HAS_MORE, paging_names.IS_LAST, paging_names.NEXT)
    if any(isinstance(step, int) for step in place[1:]) or "retry" in name:
        return False
    if paging_names.is_position(name) or any(names.fullmatch(name) for names in (*known, *flags)):
        return True
    return name in ("ok", "success") or (value is not True and _is_success(value))


def column_names(data: Any, path: Path, width: int) -> list[str]:
    """The names that a response gives to the `width` values of each row at `path`, nearest first."""
    for depth in range(len(path) - 1, -1, -1):
        holder = unpacked(at(data, path[:depth]))
        for key, value in _fields(holder):
            if plain(key) in _COLUMN_LISTS and isinstance(value, list) and len(value) == width:
                names = [_column_name(one) for one in value]
                if all(names):
                    return names
    return []


def _fields(holder: Any) -> Iterator[tuple[str, Any]]:
    """An object's fields, and then those of the objects within it, as in `schema.fields`."""
    if isinstance(holder, dict):
        yield from holder.items()
        yield from (field for inner in holder.values() if isinstance(inner, dict) for field in inner.items())


def _column_name(column: Any) -> str:
    names = map(column.get, _COLUMN_NAMES) if isinstance(column, dict) else [column]
    return next((name for name in names if name and isinstance(name, str)), "")


def as_record(item: Any, url: str, columns: Sequence[str] = ()) -> dict[str, Any]:
    """An item as a dict. If it has a link, that is its `url`, made absolute against `url`."""
    if isinstance(item, list) and len(item) == len(columns) == len(set(columns)):
        item = dict(zip(columns, item, strict=True))
    if not isinstance(item, dict):
        return {"value": item}
    links = map(item.get, _LINK_FIELDS[: 1 if "url" in item else None])
    link = next((one for one in links if isinstance(one, str) and re.match(r"https?://\w|/\w", one)), None)
    return item | {"url": urljoin(url, link) if link[0] == "/" else link} if link else item
