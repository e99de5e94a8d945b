"""Taking lists and optional fields out of loosely shaped JSON."""

from collections.abc import Callable, Iterable, Iterator

from _typedefs import Json, Record

import seedb


def rows(data: Json, path: str = "", *, nullable: bool = False) -> list[Json]:
    """The list of objects at `path`. With `nullable`, null is an empty list; a missing key never is."""
    if nullable:
        above, _, key = path.rpartition(".")
        parent = seedb.dig(data, above) if above else data
        if isinstance(parent, dict) and parent.get(key, True) is None:
            return []
    return seedb.validate(seedb.dig(data, path) if path else data, list[dict[str, Json]])


def pick(row: Json, /, **paths: str) -> Record:
    """Optional values by dotted path, under new names."""
    return {name: seedb.dig(row, path, None) for name, path in paths.items()}


def counts(row: Json, /, **paths: str) -> Record:
    """Like `pick`, for counts that may be written as `1.2万`."""
    return {name: seedb.parse_count(value) for name, value in pick(row, **paths).items()}


def numbers(row: Json, /, **paths: str) -> Record:
    """Like `pick`, for figures that may come as text. Raises CHANGED if every key is missing."""
    if isinstance(row, dict) and not any(path.partition(".")[0] in row for path in paths.values()):
        raise seedb.changed(f"the response has no `{next(iter(paths.values()))}`")
    return {name: number(value) for name, value in pick(row, **paths).items()}


def number(value: Json, times: int = 1) -> int | float | None:
    """A figure as an int or a float, or None for a placeholder such as `-`."""
    try:
        figure = float(value) if times == 1 else round(float(value) * times, 6)
    except (TypeError, ValueError):
        return None
    return int(figure) if figure.is_integer() else figure


def web_link(text: str | None) -> str:
    """A whole address from a home page that may have been typed without its scheme."""
    text = (text or "").strip()
    return text if not text or text.startswith(("http://", "https://")) else f"http://{text}"


def china_time(value: Json) -> str | None:
    """ISO 8601 from a time that a site shows in UTC+8."""
    return seedb.iso_date(value, tz=8)


def with_replies(found: Iterable[Json], key: str, convert: Callable[[Json], Record]) -> Iterator[Record]:
    """The record of each comment, and after it those of the replies that it holds under `key`."""
    for row in found:
        comment = convert(row)
        yield comment | {"depth": 0}
        for reply in row.get(key) or ():
            yield convert(reply) | {"parent": comment["id"], "depth": 1}
