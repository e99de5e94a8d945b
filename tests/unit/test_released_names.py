from pathlib import Path

from tests.released.surface import surface

RELEASED = dict(
    line.split(":") for line in (Path(__file__).parents[1] / "released/names.txt").read_text().splitlines()
)


def test_every_released_name_is_still_offered():
    offered = surface()

    assert [name for name in RELEASED if name not in offered] == []
    lost = {name: set(parts.split()) - set(offered[name]) for name, parts in RELEASED.items()}
    assert {name: parts for name, parts in lost.items() if parts} == {}


def test_released_fields_keep_their_order():
    """A stored `--once` digest depends on it."""
    offered = surface()
    for name, parts in RELEASED.items():
        if name.startswith("fields "):
            assert [field for field in offered[name] if field in parts.split()] == parts.split(), name
