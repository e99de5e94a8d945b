import re

# Editors indent it and close its brackets if it is typed.
CODE = 'def f(x):\n    if x:\n        return [1, (2)]\n    return "a"'


class Job:
    """Counts commands and the characters read. Refs come only from what the commands have printed."""

    def __init__(self, cli):
        self.cli = cli
        self.commands = 0
        self.read = ""

    def __call__(self, *words):
        said = self.cli(*words)
        self.commands += 1
        self.read += said + said.err
        return said

    def ref(self, pattern, nth=-1):
        lines = [line for line in self.read.splitlines() if re.search(pattern, line)]
        assert lines, f"no line matches {pattern!r} in:\n{self.read}"
        return re.search(rf"(?=(?:{pattern})).*?\[ref=(e\d+)\]", lines[nth])[1]

    def pairs(self, values):
        """The words of `fill` for these values, each under a pattern for its field's line."""
        return [f"{self.ref(field)}={value}" for field, value in values.items()]

    def done(self, name, goal):
        print(f"\n{name}: {self.commands} commands, {len(self.read):,} characters")
        assert self.commands <= goal
