import os
import random

import pytest


@pytest.fixture(params=range(int(os.environ.get("FUZZ_SEEDS", "1"))))
def chance(request):
    """Seeded. `FUZZ_SEEDS=200 pytest tests/unit/fuzz` runs each test with that many seeds."""
    return random.Random(request.param)


@pytest.fixture
def noise(chance):
    """A function that joins a few pieces of a pool."""
    return lambda pool, most=8: "".join(chance.choices(pool, k=chance.randrange(most + 1)))


@pytest.fixture
def mutate(chance):
    """A function that damages a text or bytes in a few places, with pieces of a pool."""

    def mutated(text, pool):
        for _ in range(chance.randint(1, 3)):
            start = chance.randrange(len(text) + 1)
            text = text[:start] + chance.choice([*pool, text[:0]]) + text[start + chance.randrange(4) :]
        return text

    return mutated
