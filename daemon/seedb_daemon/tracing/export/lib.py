"""`trace export --as lib`: the site module for a traced list."""

import keyword
import re
from collections.abc import Sequence

from seedb.common.errors import Code, Error
from seedb_daemon.tracing.digest import Digest, TracedList
from seedb_daemon.tracing.export import from_page, from_requests
from seedb_daemon.tracing.export.module import OWN_NAMES, ModuleBuilder
from seedb_daemon.tracing.export.request import NeedsPage


def module(digest: Digest, number: int = 0, renames: Sequence[str] = ()) -> tuple[str, ModuleBuilder]:
    """The code for the list with this number, or else the likeliest; and the builder that wrote it."""
    traced, names = _chosen(digest, number), _parse_renames(renames)
    builder = ModuleBuilder(digest, traced, names)
    try:
        body = from_requests.body(builder)
    except NeedsPage as reason:
        builder = ModuleBuilder(digest, traced, names)
        body = from_page.body(builder, str(reason))
    if unknown := names.keys() - set(builder.names):
        hint = f"its names are {', '.join(builder.names)}"
        raise Error(Code.BAD_VALUE, f"the function has no {unknown.pop()[:60]!r} to rename", hint)
    if len({names.get(name, name) for name in builder.names}) < len(builder.names):
        raise Error(
            Code.BAD_VALUE, "two names would be the same", f"its names are {', '.join(builder.names)}"
        )
    return builder.module(body), builder


def exportable(digest: Digest) -> dict[int, TracedList]:
    """The lists by their number, without those whose request may write, as sending it would write again."""
    numbered = enumerate(digest.lists, 1)
    return {n: one for n, one in numbered if digest.writing.isdisjoint(page.entry.number for page in one.run)}


def _chosen(digest: Digest, number: int) -> TracedList:
    name, lists = digest.trace.start.name, exportable(digest)
    if not digest.lists:
        message = (
            f"the trace {name} has no data source: no response holds a list or record that the page showed"
        )
        hint = f"trace a visit that shows the data, or: seedb trace export {name} --as script"
        raise Error(Code.EMPTY, message, hint)
    if number and number > len(digest.lists):
        raise Error(Code.BAD_VALUE, f"the trace has no list {number}", f"give 1 to {len(digest.lists)}")
    if not lists or (number and number not in lists):
        last = digest.lists[(number or 1) - 1].run[-1].entry
        message = f"the data came from {last.id}, which may have changed something"
        raise Error(Code.EMPTY, message, "if it only reads, trace a visit that goes on to the next page")
    return lists[number or min(lists)]


def _parse_renames(pairs: Sequence[str]) -> dict[str, str]:
    names = {}
    for pair in pairs:
        old, equals, new = (part.strip() for part in pair.partition("="))
        if not equals or not re.fullmatch(r"[A-Za-z]\w*", new, re.ASCII):
            hint = "write it as --rename q=query, with letters, digits and underscores"
            raise Error(Code.BAD_VALUE, f"{pair[:100]!r} is not OLD=NEW", hint)
        if keyword.iskeyword(new) or new in OWN_NAMES:
            raise Error(Code.BAD_VALUE, f"the module needs the name {new!r} itself", "choose another")
        names[old] = new
    return names
