"""What each action was reported to have done, beside what the server saw."""

import itertools
from collections import Counter

DONE, UNKNOWN, REFUSED = "done", "unknown", "refused"
# How often an action with each report may have happened.
_ALLOWED = {DONE: (1,), UNKNOWN: (0, 1), REFUSED: (0,)}


class Ledger:
    def __init__(self):
        self.reports = {}
        self.arrivals = []
        self.complaints = []
        self._numbers = itertools.count(1)

    def token(self, agent):
        return f"{agent}-{next(self._numbers)}"

    def arrived(self, token, desk):
        self.arrivals.append(token)
        if token.partition("-")[0] != desk:
            self.complaints.append(f"{token!r} was sent from the page of {desk}")

    def report(self, token, outcome, said):
        self.reports[token] = outcome, said

    def wrongs(self):
        seen = Counter(self.arrivals)
        found = [f"{token!r} happened, and nobody asked for it" for token in seen.keys() - self.reports]
        for token, (outcome, said) in self.reports.items():
            if seen[token] not in _ALLOWED[outcome]:
                found.append(f"{token} was reported as {outcome} and happened {seen[token]} times: {said}")
        return self.complaints + found

    def summary(self):
        seen = Counter(self.arrivals)
        counts = Counter(outcome for outcome, _ in self.reports.values())
        happened = sum(seen[token] for token, (outcome, _) in self.reports.items() if outcome == UNKNOWN)
        return (
            f"{counts[DONE]:,} done, {counts[REFUSED]:,} refused, "
            f"{counts[UNKNOWN]:,} of unknown outcome (of which {happened:,} had happened)"
        )
