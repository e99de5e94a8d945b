"""`--as lib`."""

from seedb.common.errors import Code, Error
from seedb_daemon.tracing.digest import Digest
from seedb_daemon.tracing.export import from_page
from seedb_daemon.tracing.export.draft import Draft
from seedb_daemon.tracing.export.from_requests import NeedsPage, RequestFunction


def module(digest: Digest) -> str:
    name = digest.trace.start.name
    # Sending one of these again would write again.
    findings = [
        one for one in digest.findings if not any(page.entry.number in digest.writing for page in one.run)
    ]
    if digest.findings and not findings:
        message = (
            f"the data came from {digest.findings[0].run[-1].entry.id}, which may have changed something"
        )
        raise Error(Code.EMPTY, message, "if it only reads, trace a visit that goes on to the next page")
    if not findings:
        message = (
            f"the trace {name} has no data source: no response holds a list or record that the page showed"
        )
        raise Error(
            Code.EMPTY,
            message,
            f"trace a visit that shows the data, or: seedb trace export {name} --as script",
        )
    draft = Draft(digest.trace, findings[0])
    try:
        return draft.module(RequestFunction(draft).body())
    except NeedsPage as reason:
        draft = Draft(digest.trace, findings[0])
        return draft.module(from_page.body(draft, digest, str(reason)))
