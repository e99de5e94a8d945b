import re
from pathlib import Path

from tests.site.demo import NOTE, tour

README = (Path(__file__).parents[2] / "README.md").read_text("utf-8")


def test_log_in_save_a_note_and_pipe_two_functions_as_the_readme_shows(own_cli, shop):
    said = []
    table = tour(own_cli, shop, say=said.append).splitlines()

    assert shop.notes == [NOTE]
    assert len(table) == 1 + 25
    assert table[1].split() == ["Desk", "lamp,", "green", "5.5", "7"]
    printed = "\n".join(said).replace(shop.url(""), "http://127.0.0.1:8000")
    printed = re.sub(r"(?m)^t\d+ ", "t1 ", printed).splitlines()
    shown = "".join(re.findall(r"```console\n(.*?)```", README, re.DOTALL)).splitlines()
    assert shown and [line for line in shown if line not in [*printed, "…"]] == []
