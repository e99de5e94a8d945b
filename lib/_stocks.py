"""Chinese stock symbols, which every site spells its own way."""

import re

_PAGE = r"(?:xueqiu\.com/S|eastmoney\.com(?:/bj)?|10jqka\.com\.cn|sina\.com\.cn/realstock/company)/(\w+)"


def mainland(symbol: str) -> str | None:
    """`SH600519` from 600519, sh600519, 600519.SH or a quote page's address; None for any other symbol."""
    if page := re.search(r"eastmoney\.com/unify/r/([01])\.(\d{6})", symbol):
        return ("SH" if page[1] == "1" else _exchange(page[2]).replace("SH", "SZ")) + page[2]
    page = re.search(_PAGE, symbol)
    text = (page[1] if page else symbol).strip().upper()
    found = re.fullmatch(r"(SH|SZ|BJ)?(\d{6})(?:\.(SH|SS|SZ|BJ))?", text)
    if not found:
        return None
    code = found[2]
    return (found[1] or found[3] or _exchange(code)).replace("SS", "SH") + code


def _exchange(code: str) -> str:
    if code.startswith(("92", "4", "8")):
        return "BJ"
    # Shanghai's convertible bonds start with 11.
    return "SH" if code.startswith(("5", "6", "9", "11")) else "SZ"
