import json

import msgspec
import pytest

from seedb.common.errors import Error
from seedb_daemon.tabs.model.locators import LocatorStep, Pattern, parse

LETTERS = [*"ab '\"`\\/(){}[],.:=\n\t\r\b\f", "é", "中", "😀", "u0041", "\xa0"]
PIECES = [*LETTERS, "true", "-1", "9" * 12, "name:", ".nth(", ".first()", "/a/i", "\\u", "\\ud83d", "\\u{"]


def written(chance, noise):
    """A locator as a model or Playwright would write it, and its steps."""

    def quoted(text):
        in_json = json.dumps(text, ensure_ascii=chance.random() < 0.5)
        in_single = "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
        return chance.choice([in_json, in_single])

    calls, steps = [], []
    for _ in range(chance.randint(1, 3)):
        text, exact, index = noise(LETTERS), chance.random() < 0.5, chance.randint(-3, 99)
        gap, flag, pattern = noise(" ", 2), json.dumps(exact), Pattern(text, exact)
        choices = {
            f"getByRole('link',{gap}{{name:{quoted(text)}, exact: {flag}}})": LocatorStep(
                "role", "link", pattern
            ),
            f"getByText({gap}{quoted(text)}, {{ 'exact':{gap}{flag}, }})": LocatorStep(
                "text", pattern=pattern
            ),
            f"getByTestId({quoted(text)}{gap})": LocatorStep("attribute", "data-testid", Pattern(text, True)),
            r"getByLabel(/a[/)]\/'/i)": LocatorStep("label", pattern=Pattern(r"a[/)]\/'", flags="i")),
        }
        if calls:
            choices[f"nth({gap}{index})"] = LocatorStep("nth", index=index)
            choices[f"filter({{hasText: {quoted(text)}}})"] = LocatorStep("filter", pattern=Pattern(text))
        calls.append(chance.choice(list(choices)))
        steps.append(choices[calls[-1]])
    return chance.choice(["", "page."]) + ".".join(calls), steps


def test_a_locator_means_what_was_written(chance, noise):
    for _ in range(500):
        text, steps = written(chance, noise)
        assert parse(text) == steps, text


def test_a_damaged_locator_is_refused_or_can_be_sent_to_a_page(chance, noise, mutate):
    outcomes = set()
    for _ in range(1000):
        try:
            steps = parse(mutate(written(chance, noise)[0], PIECES))
            outcomes.add(msgspec.json.decode(msgspec.json.encode(steps), type=list[LocatorStep]) == steps)
        except Error as error:
            outcomes.add(error.code)
    assert outcomes == {True, "USAGE"}


@pytest.mark.parametrize(
    "text",
    [
        "getByText('a').nth(true)",
        "getByRole('heading', {level: true})",
        "getByRole('link', {name: 'a', name: 'b'})",
        r"getByText('\ud83d')",
        r"getByText('\u{110000}')",
    ],
)
def test_a_locator_with_no_one_meaning_is_refused(text):
    with pytest.raises(Error, match="USAGE"):
        parse(text)
