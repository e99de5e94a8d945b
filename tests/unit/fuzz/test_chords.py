import string

from seedb.common.errors import Error
from seedb_daemon.interact.actions.keys import MODIFIER_BITS, chord, modifiers

MODIFIERS = {"ctrl": "Control", "Control": "Control", "Cmd": "Meta", "option": "Alt", "SHIFT": "Shift"}
KEYS = {
    **{character: character for character in string.punctuation + string.digits + "az é中😀"},
    "enter": "Enter",
    "Esc": "Escape",
    "F12": "F12",
    "down": "ArrowDown",
    "Space": " ",
    "plus": "+",
}


def test_a_chord_is_its_modifiers_and_then_its_key(chance):
    for _ in range(1000):
        held, key = chance.sample(list(MODIFIERS), chance.randrange(4)), chance.choice(list(KEYS))
        meant = [MODIFIERS[name] for name in held]

        assert [one.key for one in chord("+".join([*held, key]))] == [*meant, KEYS[key]]
        assert [one.key for one in modifiers(chance.choice([",", "+", ", "]).join(held))] == meant


def test_any_text_is_a_chord_or_is_refused(noise):
    outcomes = set()
    for _ in range(2000):
        try:
            *held, last = chord(noise([*MODIFIERS, *"++++ ,aA\n\0İ", "Tab"], 5))
            outcomes.add(bool(last.key) and all(key.key in MODIFIER_BITS for key in held))
        except Error as error:
            outcomes.add(error.code)
    assert outcomes == {True, "USAGE"}
