"""`read -`, `fetch -` and `download -` as a job."""

from typing import Any

import msgspec

from seedb.common.errors import Code, Error
from seedb.protocol.pipes import Each
from seedb.protocol.sites import Pace
from seedb.web.redact import Redactor
from seedb.web.shapes import with_kept
from seedb.web.traffic import Entry
from seedb_daemon.core.call import Call
from seedb_daemon.jobs.items import Item, Outcome, Output, Spec, State
from seedb_daemon.jobs.kinds.piped import PipedWork
from seedb_daemon.jobs.kinds.work import BeforeWriting, spec_of
from seedb_daemon.sites import inputs
from seedb_daemon.sites.each import piped_address, piped_kind

# These are raised before a request is made.
_BEFORE_SENDING = (Code.USAGE, Code.BAD_VALUE, Code.NO_BROWSER, Code.PROFILE, Code.NEEDS_APPROVAL)


class EachWork(PipedWork):
    def __init__(self, request: Each, call: Call) -> None:
        super().__init__(request, call)
        self._request, self._kind = request, piped_kind(request.of)
        self.writes = self._command("-").acts

    async def start(self) -> Spec:
        request, values = self._request, dict(self._request.values)
        headers = {line: line.partition(":")[::2] for line in values.pop("header", [])}
        secret = [line for line, header in headers.items() if _holds_secret(dict([header]))]
        withheld = [f"the header {headers[line][0]}" for line in secret]
        values |= {"header": [line for line in headers if line not in secret]} if headers else {}
        if _holds_secret({}, values.get("data") or ""):
            withheld.append("--data")
            del values["data"]
        stored = msgspec.structs.replace(request, values=values, rows=None)
        identity = [request.of, values, request.field, request.keep]
        return spec_of(stored, f"{request.of} -", identity, withheld=withheld)

    def value_of(self, one: inputs.Input) -> Any:
        return one.value(self._request.field)

    async def run(self, item: Item, browser: str | None, before_writing: BeforeWriting) -> Outcome:
        if unreadable := item.input.details.get("error"):
            return Outcome(State.FAILED, Output(error=unreadable))
        call, caller = self.call, self.call.caller.having(browser=browser)
        running = None
        try:
            address = piped_address(item.input.value)
            if not self._kind.paces_itself:
                await call.run(Pace(site=address), caller)
            if self.writes:
                await before_writing()
            running = Call(call.daemon, self._command(address), caller, call, call)
            record = (await running.execute()).plain()
        except Error as error:
            unsent = not running or running.progress.refused or error.code in _BEFORE_SENDING
            if self.writes and not unsent:
                return Outcome.of_error(State.UNKNOWN, error)
            return Outcome.of_error(State.SKIPPED if error.code is Code.EMPTY else State.FAILED, error)
        if self._request.job and "headers" in record:
            record["headers"] = {
                name: value for name, value in record["headers"].items() if not _holds_secret({name: value})
            }
        return Outcome(State.DONE, Output([with_kept(record, item.input.details["kept"])]))

    def _command(self, address: str) -> Any:
        return msgspec.convert({**self._request.values, self._kind.piped_field: address}, self._kind)


def _holds_secret(headers: dict[str, str], body: str = "") -> bool:
    named = {name.strip().lower(): value.strip() for name, value in headers.items()}
    redactor = Redactor()
    redactor.learn(Entry(number=0, url="", request_headers=named, request_body=body))
    return bool(redactor.fresh) or any(name.endswith("cookie") for name in named)
