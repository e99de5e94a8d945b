import inspect

import msgspec
import pytest

from seedb_daemon.sites.signatures import Outline, outline

TYPES = ["", ": int", ": str | None", ": list[float]", ": Literal['a', 1]", ": 'Optional[bool]'", ": Kind"]
DEFAULTS = ["1", "-2.5", "'é'", "None", "True", "[1, 2]", "{'a': [None]}", "SIZE"]
HEADER = '"""Notes."""\nfrom typing import *\nSIZE = 20\nPACE = 0.5\nKind = Literal["new", "top"]\n'
PIECES = [
    *"()[]{},:|*='\"\n ",
    "\\0",
    "\\ud800",
    "1e999",
    "1j",
    "...",
    "()",
    "Kind",
    "b'\\xff'",
    "(1,):",
    "_",
]


def module(chance):
    def parameters(prefix, with_default):
        return [
            f"{prefix}{n}{chance.choice(TYPES)}" + f" = {chance.choice(DEFAULTS)}" * with_default()
            for n in range(chance.randrange(3))
        ]

    options = parameters("option", lambda: chance.random() < 0.7)
    star = chance.choice([["*rest: int"], ["*"] * bool(options)])
    listed = ", ".join([*parameters("a", lambda: False), *parameters("b", lambda: True), *star, *options])
    return f'{HEADER}async def find({listed}):\n    """Find.\n\n    @example find(1)\n    """\n'


def usable(found):
    """It can be sent to a caller, and shown."""
    sent = msgspec.json.decode(msgspec.json.encode(found), type=Outline)
    return all(function.describe("site.test") for function in sent.functions)


def test_a_signature_is_read_as_python_reads_it(chance):
    for _ in range(300):
        exec(source := module(chance), names := {})
        real = inspect.signature(names["find"]).parameters.values()

        (function,) = outline(source.encode()).functions

        assert [(p.name, p.option, p.spread, p.required, p.default) for p in function.parameters] == [
            (
                p.name,
                p.kind == p.KEYWORD_ONLY,
                p.kind == p.VAR_POSITIONAL,
                p.default is p.empty and p.kind != p.VAR_POSITIONAL,
                None if p.default is p.empty else p.default,
            )
            for p in real
        ]


@pytest.mark.filterwarnings("ignore")
def test_a_damaged_module_has_an_outline_or_a_problem(chance, mutate):
    outcomes = set()
    for _ in range(1500):
        found = outline((source := mutate(module(chance), PIECES)).encode())
        assert usable(found), source
        outcomes.add(bool(found.problem))
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    "source",
    [
        f"def f(a: {'int | ' * 900}str): ...",
        f"def f(a={'9' * 400} + 1j): ...",
        f"def f(a=0x{'f' * 5000}): ...",
        "def f(a={(1, 2): 3}): ...",
        "".join(f"A{n} = A{n + 1} | A{n + 1}\n" for n in range(60)) + "def f(a: A0): ...",
    ],
    ids=["long union", "overflow", "huge number", "odd keys", "doubling aliases"],
)
def test_an_outlandish_module_costs_only_itself(source):
    assert usable(outline(source.encode()))
