"""A typed method for each page command. docs/commands.md describes what each does."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypedDict, TypeVar, Unpack

from seedb.protocol import acting, seeing
from seedb.protocol.acting import Changes
from seedb.protocol.base import Request

T = TypeVar("T")
Button = Literal["left", "right", "middle"]


class Acting(TypedDict, total=False):
    """The options of every action."""

    snap: bool
    dialog: Literal["accept", "dismiss"]
    dialog_text: str


class PageCommands(ABC):
    @abstractmethod
    async def send(self, request: Request[T]) -> T: ...

    async def eval(self, js: str, target: str | None = None, *, args: Sequence[Any] = ()) -> Any:
        """The value of an expression, statements or a function, which is called with `args`."""
        return (await self.send(seeing.Eval(js=js, target=target, args=list(args)))).value
