"""A tab's refs. A number is given out when it is first shown, and never again."""

from seedb.common import limits
from seedb.common.errors import Code, Error
from seedb_daemon.tabs.model.tree import KEY, key_of
from seedb_daemon.tabs.tab import Part, Tab


class Refs(Part):
    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self._inherited = tab.last_ref
        self._top_document = ""
        self._numbers: dict[str, int] = {}
        self._keys: dict[int, str] = {}

    def follow(self, top_document: str) -> None:
        """Forget the refs of the page that the tab has left."""
        if top_document != self._top_document:
            self._top_document = top_document
            self._numbers.clear()
            self._keys.clear()

    def ref(self, key: str) -> str:
        if key not in self._numbers:
            number = self._numbers[key] = self.tab.next_ref()
            self._keys[number] = key
            if len(self._keys) > limits.PAGE_ELEMENTS:
                del self._numbers[self._keys.pop(number - limits.PAGE_ELEMENTS)]
        return f"e{self._numbers[key]}"

    def of(self, document: str, id: int) -> str:
        return self.ref(key_of(document, id))

    def publish(self, text: str) -> str:
        """The text with a ref in place of each key."""
        pieces = KEY.split(text)
        pieces[1::2] = map(self.ref, pieces[1::2])
        return "".join(pieces)

    def find(self, number: int) -> tuple[str, int]:
        """The document that a ref is in, and its id there."""
        if number in self._keys:
            document, _, id = self._keys[number].rpartition("/")
            return document, int(id)
        if 0 < number <= self._inherited:
            raise Error(Code.STALE_REF, f"e{number} is from before seedb reconnected", "take a new snapshot")
        if 0 < number <= self.tab.last_ref:
            raise Error(
                Code.STALE_REF, f"e{number} was on a page that this tab has left", "take a new snapshot"
            )
        raise Error(Code.NO_ELEMENT, f"{self.tab.id} has no ref e{number}", "get refs: seedb snapshot -i")
