import random

import msgspec
import pytest

from seedb.cmdline import app
from seedb.cmdline.parser import parse_request, wants_json
from seedb.cmdline.values import read_plain
from seedb.common.errors import Error
from seedb.protocol.caller import Options
from seedb.protocol.catalog import commands
from seedb.protocol.parameters import parameters


def parsed(*words):
    request, options = parse_request(list(words), "/")
    given = {name: value for name, value in msgspec.structs.asdict(options).items() if value}
    return request.command, msgspec.to_builtins(request), given


@pytest.mark.parametrize(
    "value",
    ["-5", "-ten", "-python", "-ojson", "-", "--- notes ---", "--5", "", " ", "第一 🙂", "$HOME", "~", "*"],
)
def test_a_value_that_looks_like_a_flag_is_a_value(value):
    assert parsed("type", value) == ("type", {"text": value}, {})


@pytest.mark.parametrize("value", ["-t", "--submit", "--help", "-h", "--", "--output=json"])
def test_after_two_dashes_everything_is_a_value(value):
    assert parsed("type", "--", value) == ("type", {"text": value}, {})


@pytest.mark.parametrize(
    "line", ["-t t5 -o json tab current", "tab -t t5 current --output=JSON", "tab current --tab=t5 -o json"]
)
def test_common_options_go_anywhere(line):
    assert parsed(*line.split()) == ("tab current", {}, {"tab": "t5", "output": "json"})


def test_an_options_value_may_look_like_a_flag():
    assert parsed("wait", "--text", "--help")[1] == {"text": "--help"}
    assert parsed("mouse", "wheel", "1", "2", "-300")[1] == {"x": 1, "y": 2, "deltas": [-300]}


def test_an_alias_is_its_command():
    assert parsed("open", "example.com") == parsed("tab", "open", "example.com")


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("snapshto", "seedb snapshot"),
        ("tab shut", "close"),
        ("--colour tab list", "--colour"),
        ("click e1 --doubel", "--double"),
        ("click", "TARGET"),
        ("click e1 e2", "e2"),
        ("snapshot --budget lots", "integer"),
        ("snapshot --budget -1", "budget"),
        ("snapshot --budget 99999999999999999999999", "budget"),
        ("snapshot -o xml", "yaml"),
        ("snapshot -t", "needs a value"),
        ("snapshot --timeout nan", "timeout"),
        ("snapshot --timeout -1", "timeout"),
        ("click e1 --double=maybe", "--double"),
    ],
)
def test_a_bad_line_is_named_with_a_next_step(line, named):
    with pytest.raises(Error) as failed:
        parsed(*line.split())

    assert failed.value.code == "USAGE"
    assert failed.value.hint
    assert named in f"{failed.value.message} {failed.value.hint}"


def test_any_line_parses_or_is_an_error_of_ours():
    chance = random.Random(1)
    pool = ["", "-", "--", "-t", "-o", "json", "--timeout", "1e999", "-5", "e1", "=", "--x=", "\0", "é", "-i"]
    outcomes = set()
    for _ in range(2000):
        words = [*chance.choice(list(commands())).split(), *chance.choices(pool, k=chance.randrange(4))]
        words.insert(chance.randrange(len(words) + 1), chance.choice(pool))
        try:
            outcomes.add(bool(parsed(*words)))
        except Error as error:
            outcomes.add(error.exit_status)
    assert outcomes == {True, 2}


def test_a_line_that_is_read_without_typer_is_read_as_typer_would():
    chance = random.Random(2)
    pool = ["0", "7", "007", "-5", "1.5", "0.05", "2.", "9" * 20, "١", "", " 3", "--", "-x", "~/a *", "第一"]
    plain = 0
    for kind in [*commands().values(), Options]:
        options = [one for one in parameters(kind) if one.flags]
        for _ in range(30):
            words = []
            for option in chance.choices(options, k=chance.randrange(4)) if options else []:
                words += [option.flags[-1], *([] if option.kind is bool else [chance.choice(pool)])]
            words += ["--", *chance.choices(pool, k=chance.randrange(4))]
            if (read := read_plain(kind, words)) is not None:
                plain += 1
                typers = app.read(kind, "", words)
                given = {name: value for name, value in typers.items() if value or name in read}
                assert msgspec.json.encode(read, order="sorted") == msgspec.json.encode(given, order="sorted")
    assert plain > 500


@pytest.mark.parametrize(
    ("words", "env", "wanted"),
    [
        (["nope", "-o", "json"], {}, True),
        (["nope", "--output=JSONL"], {}, True),
        (["nope"], {"SEEDB_OUTPUT": "json"}, True),
        (["nope", "-o", "text"], {"SEEDB_OUTPUT": "json"}, False),
        (["nope", "--", "-o", "json"], {}, False),
        (["nope", "curl -o json"], {}, False),
    ],
)
def test_the_form_of_an_error_is_known_without_parsing(words, env, wanted):
    assert wants_json(words, env) is wanted
