"""The names that sites give to the parameters and fields of paging. Match them against `plain(name)`."""

import re

PAGE = re.compile(r"p|pg|pn|paged|(?!.*per).*page(no|num|number|index|idx)?|current|number")
OFFSET = re.compile(r".*offset|.*skip|start(index|row|at|with)?|from|begin")
CURSOR = re.compile(r".*(cursor|after|before|since|until|token|continuation|marker|(max|min|last)id).*|next")
PAGE_SIZE = re.compile(r".*(size|limit|perpage|maxresults)|count|first|top|take|length|rows|n")

HAS_MORE = re.compile(r"(has|is|can)?(load)?(more|next)(page|pages|data|items|results)?")
IS_LAST = re.compile(r"(is)?(end|last|lastpage|done|finished)|nomore")
PAGE_COUNT = re.compile(r"total(page|pages)|pagecount|pages|numpages|nbpages|lastpage|maxpage")
TOTAL = re.compile(
    r"total(count|items|results|hits|elements|records|rows|size|entries|found|value)?|nbhits|numfound"
    r"|(odata|results?|rows?|items?|records?|filtered.*)?count|recordsfiltered"
)
# A field that is empty or missing on the last page.
NEXT = re.compile(
    r"(odata)?next(page)?(url|link|href|uri|offset|cursor|start|token|marker|key|id|number)?"
    r"|continuation(token)?|continue|after|cursor|truncated|下一?[页頁]"
)


def plain(name: str) -> str:
    """A field's or header's name in lower case, with only its letters."""
    return re.sub(r"^x-(wp-|pagination-)?|[\W\d_]", "", name.lower())


def is_position(name: str) -> bool:
    """True for the name of a page number, an offset or a cursor."""
    return any(names.fullmatch(plain(name)) for names in (PAGE, OFFSET, CURSOR))
