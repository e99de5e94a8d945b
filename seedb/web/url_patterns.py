"""The patterns that pick requests by their address."""


def url_matches(pattern: str, url: str) -> bool:
    """Whether the address holds `pattern`, in which `*` is any text and `|` separates alternatives."""
    return any(_holds_in_order(url, one.split("*")) for one in pattern.split("|") if one or not pattern)


def _holds_in_order(text: str, pieces: list[str]) -> bool:
    for piece in filter(None, pieces):
        _, found, text = text.partition(piece)
        if not found:
            return False
    return True
