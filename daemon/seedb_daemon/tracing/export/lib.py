"""`trace export --as lib`: the site module for a traced list."""

from seedb.common.errors import Code, Error
from seedb_daemon.tracing.digest import Digest
from seedb_daemon.tracing.export import from_page
from seedb_daemon.tracing.export.from_requests import NeedsPage, RequestFunction
from seedb_daemon.tracing.export.module import ModuleBuilder


def module(digest: Digest) -> str:
    name = digest.trace.start.name
    # Sending one of these again would write again.
    lists = [one for one in digest.lists if not any(page.entry.number in digest.writing for page in one.run)]
    if digest.lists and not lists:
        message = f"the data came from {digest.lists[0].run[-1].entry.id}, which may have changed something"
        raise Error(Code.EMPTY, message, "if it only reads, trace a visit that goes on to the next page")
    if not lists:
        message = (
            f"the trace {name} has no data source: no response holds a list or record that the page showed"
        )
        raise Error(
            Code.EMPTY,
            message,
            f"trace a visit that shows the data, or: seedb trace export {name} --as script",
        )
    builder = ModuleBuilder(digest.trace, lists[0])
    try:
        return builder.module(RequestFunction(builder).body())
    except NeedsPage as reason:
        builder = ModuleBuilder(digest.trace, lists[0])
        return builder.module(from_page.body(builder, digest, str(reason)))
