"""Replaces any number of strings in one pass over a text, by looking up its words."""

import re
from collections import defaultdict

# An escape such as %3D or \n is matched apart, so that it does not become the start of the next word.
_WORD = re.compile(r"%[\dA-Fa-f]{2}|\\u[\dA-Fa-f]{4}|\\[nrt]|([^\W_]+)")


class WordIndex:
    """Finds a string by its longest word, so it is missed where other letters run into that word."""

    def __init__(self) -> None:
        self._replacements: dict[str, str] = {}
        # For each word: where it starts in a string that has it, and that string's length.
        self._places: defaultdict[str, set[tuple[int, int]]] = defaultdict(set)

    def add(self, string: str, replacement: str) -> None:
        words = [found for found in _WORD.finditer(string) if found[1]]
        if longest := max(words, key=lambda found: len(found[1]), default=None):
            self._replacements[string] = replacement
            self._places[longest[1]].add((longest.start(), len(string)))

    def replace(self, text: str) -> str:
        if not self._places:
            return text
        pieces, done = [], 0
        for word in _WORD.finditer(text):
            for offset, length in sorted(self._places.get(word[1], ()), key=lambda place: -place[1]):
                start = word.start() - offset
                if start >= done and (replacement := self._replacements.get(text[start : start + length])):
                    pieces += [text[done:start], replacement]
                    done = start + length
        return "".join([*pieces, text[done:]])
