import random

import pytest

from seedb.common.errors import Error
from seedb.dashboard.functions import words
from seedb.protocol.modules import Function, Parameter
from seedb_daemon.sites.arguments import bind

FUNCTION = Function(
    name="search",
    parameters=[
        Parameter(name="query"),
        Parameter(name="ids", many=True, spread=True),
        Parameter(name="from_", option=True),
        Parameter(name="limit", type="int", option=True),
        Parameter(name="exact", type="bool", option=True, default=True),
        Parameter(name="where", type="dict", option=True),
        Parameter(name="tags", option=True, many=True),
    ],
)
PIECES = ["-", "--", "--limit", "--help", "=", " ", "\n", "'", "第", "a", ""]


def test_a_forms_values_reach_the_function_unchanged():
    chance = random.Random(1)

    def text(*more):
        return "".join(chance.choices([*PIECES, *more], k=chance.randint(1, 3)))

    for _ in range(500):
        optional = {
            "ids": [text(",") for _ in range(chance.randint(1, 3))],
            "from_": text(","),
            "limit": chance.randint(-(2**70), 2**70),
            "exact": chance.random() < 0.5,
            "where": {text(): [text(","), None]},
            "tags": [text(), text()],
        }
        given = {"query": text(","), **dict(chance.sample(sorted(optional.items()), chance.randint(0, 6)))}

        assert bind("shop.test", FUNCTION, words(FUNCTION, given)) == (given, None)


@pytest.mark.parametrize("given", [{"tags": ["a,b"]}, {"ids": ["a,b"]}, {"colour": "red"}])
def test_what_would_reach_it_changed_is_refused(given):
    with pytest.raises(Error):
        words(FUNCTION, given)
