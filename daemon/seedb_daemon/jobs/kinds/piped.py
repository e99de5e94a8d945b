"""What the commands that take `-` have in common."""

import re
from abc import abstractmethod
from collections.abc import AsyncIterator
from typing import Any

from seedb.common.errors import Code, Error
from seedb.protocol.pipes import Each
from seedb.protocol.sites import CallFunction
from seedb.web.redact import is_secret_name
from seedb_daemon.core.call import Call
from seedb_daemon.guard.gate import Gate
from seedb_daemon.jobs.items import FinishedItem, Input, NewItem, digest
from seedb_daemon.jobs.kinds.work import Work
from seedb_daemon.sites import inputs as piping

_LOGIN_IN_ADDRESS = re.compile(r"\s*\w+://[^/@?#\s]*:[^/@?#\s]+@")


class PipedWork(Work):
    def __init__(self, request: Each | CallFunction, call: Call) -> None:
        super().__init__(call, request.concurrency)
        self._options = request
        self.columns = piping.WantedColumns(request.field, piping.field_names(request.keep), addresses=True)

    @abstractmethod
    def value_of(self, one: piping.Input) -> Any:
        """What the command takes from an input."""

    async def inputs(self) -> AsyncIterator[NewItem]:
        file = piping.rows_file(self._options.rows, self.call.caller)
        async for batch in piping.batches(self.call, self.columns, file):
            for one in batch:
                yield self._item(one)

    def _item(self, one: piping.Input) -> NewItem:
        """Only the value and the kept fields are taken, since the rest of a record may be private."""
        details: dict[str, Any]
        try:
            value, details = self.value_of(one), {"kept": one.kept(list(self.columns.keep))}
        except Error as error:
            value, details = None, {"error": error.to_dict()}
        if self._options.job:
            self._refuse_secrets(value, one.line)
        return NewItem(digest([value, details]), Input(value, {**details, "line": one.line}))

    def _refuse_secrets(self, value: Any, line: int) -> None:
        names = [self.columns.name, *self.columns.keep, *(value if isinstance(value, dict) else ())]
        secret = next(filter(is_secret_name, names), None)
        if secret or (isinstance(value, str) and _LOGIN_IN_ADDRESS.match(value)):
            what = f"`{secret}`" if secret else "the password in its address"
            message = f"line {line}: a job stores its inputs, and {what} is a secret; nothing was run"
            raise Error(Code.BAD_VALUE, message, "leave it out, or run without --job")

    async def report(self, item: FinishedItem) -> None:
        policy, fault = Gate.of(self.call).policy, item.output.error
        records = item.output.records
        # Another machine, or an earlier policy, may have allowed what this one denies.
        urls = [item.input.value, *(record.get("url") for record in records)] if policy.restricted else []
        if any(isinstance(url, str) and "://" in url and policy.level_of(url) == "deny" for url in urls):
            denial = Error(Code.DENIED, "the policy denies agents its site", "tell the user")
            records, fault = [], fault if fault and fault["code"] == Code.DENIED else denial.to_dict()
        for record in records:
            await self.call.emit(record)
        if fault:
            failure = piping.Input(item.input.details["line"], item.input.value).failure(Error(**fault))
            await self.call.emit(failure)
