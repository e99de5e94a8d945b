"""The errors that many sites raise, each with its next step."""

from collections.abc import Iterable, Iterator, Sequence

from _typedefs import Record

import seedb


def need_login(site: str, message: str = "you are not signed in") -> seedb.Error:
    return seedb.Error("NEED_LOGIN", message, f"sign in: seedb login {site}")


def blocked(
    page: str, message: str = "the site asks for a check that only a person may answer"
) -> seedb.Error:
    return seedb.Error("BLOCKED", message, f"see what the site wants: seedb login {page}")


def not_found(message: str) -> seedb.Error:
    return seedb.Error("NOT_FOUND", message, "check the id or the address")


def empty(message: str) -> seedb.Error:
    return seedb.Error("EMPTY", message, "try other arguments")


def all_found(wanted: list[str], found: Iterable[Record]) -> Iterator[Record]:
    """The records of a batch in the order asked for, and then NOT_FOUND for those that the site left out."""
    known = {record["id"]: record for record in found}
    yield from (known[id] for id in wanted if id in known)
    if missing := [id for id in wanted if id not in known]:
        raise seedb.Error("NOT_FOUND", f"nothing is known of {', '.join(missing)}", "check the spelling")


def some(values: Sequence[str], what: str) -> Sequence[str]:
    """`values`, or BAD_VALUE if there are none."""
    if not values:
        raise seedb.Error("BAD_VALUE", f"no {what} was given", "give one or more")
    return values


def no_section(section: str) -> seedb.Error:
    return seedb.Error("BAD_VALUE", f"this page has no section {section!r}", "read the page for its sections")
