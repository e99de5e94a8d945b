"""The errors that many sites raise, each with its next step."""

import seedb


def need_login(site, message="you are not signed in"):
    return seedb.Error("NEED_LOGIN", message, f"sign in: seedb login {site}")


def blocked(page, message="the site asks for a check that only a person may answer"):
    return seedb.Error("BLOCKED", message, f"see what the site wants: seedb login {page}")


def not_found(message):
    return seedb.Error("NOT_FOUND", message, "check the id or the address")


def empty(message):
    return seedb.Error("EMPTY", message, "try other arguments")


def all_found(wanted, found):
    """The records of a batch in the order asked for, and then NOT_FOUND for those that the site left out."""
    known = {record["id"]: record for record in found}
    yield from (known[id] for id in wanted if id in known)
    if missing := [id for id in wanted if id not in known]:
        raise seedb.Error("NOT_FOUND", f"nothing is known of {', '.join(missing)}", "check the spelling")


def some(values, what):
    """The arguments of a function that takes any number of them, but not none."""
    if not values:
        raise seedb.Error("BAD_VALUE", f"no {what} was given", "give one or more")
    return values


def no_section(section):
    return seedb.Error("BAD_VALUE", f"this page has no section {section!r}", "read the page for its sections")
