"""The page as one action saw it before, during and after, and what of that is worth telling. Pure."""

from dataclasses import dataclass, field

from seedb_daemon.tabs.model import diff
from seedb_daemon.tabs.model.tree import KEY, Line
from seedb_daemon.tabs.model.view import View

# The room for snapshot lines in a report. Of a new page, a glimpse is enough.
_REPORT_CHARACTERS, _NEW_PAGE_CHARACTERS = 900, 500


@dataclass
class ChangeTracker:
    before: View | None = None
    during: list[View] = field(default_factory=list)
    after: View | None = None
    # The keys of elements whose new state the action has told already.
    verified: set[str] = field(default_factory=set)

    @property
    def same_document(self) -> bool:
        return bool(self.before and self.after and self.before.document == self.after.document)

    @property
    def shown_anew(self) -> bool:
        """As a refused form is. Its unchanged lines are no news, but their refs are gone."""
        return (
            bool(self.before and self.after and self.before.url == self.after.url) and not self.same_document
        )

    def difference(self) -> diff.Difference:
        if not (self.before and self.after):
            return diff.Difference([], [])
        return diff.compare(self.before.lines, self.after.lines, same_document=self.same_document)

    def passing_messages(self) -> list[str]:
        if not (self.before and self.during and self.after):
            return []
        seen = [line for view in self.during if view.document == self.before.document for line in view.lines]
        return diff.passing(seen, self.before.lines + self.after.lines)

    def news(self, difference: diff.Difference, snap: bool) -> list[str]:
        """With `snap` a snapshot follows that has the controls, so only other news is worth a line."""
        came = [(mark, line) for mark, line in difference.came if self._is_news(line)]
        if snap and self.after:
            shown = {line.text for line in self.after.interactive_lines}
            came = [
                (mark, line) for mark, line in came if line.text not in shown and not KEY.search(line.text)
            ]
        more = "seedb snapshot --diff" if self.same_document and not snap else "seedb snapshot"
        room = _REPORT_CHARACTERS if self.same_document else _NEW_PAGE_CHARACTERS
        return diff.brief(diff.Difference(came, [] if snap else difference.went), more, room)

    def _is_news(self, line: Line) -> bool:
        told = len(line.nodes) == 1 and line.nodes[0][1] in self.verified
        return "[invalid" in line.text or not (told or line.text.startswith("img "))
