import json
import random
import re
from pathlib import Path

import pytest

from seedb.common.errors import Error
from seedb.protocol.caller import Caller
from seedb_daemon.tracing import steps
from seedb_daemon.tracing.events import Trace, TraceStep
from seedb_daemon.tracing.replay_plan import Variables, load, prepare

FILE = {"variables": {"city": "Zürich"}, "steps": [{"command": "fill", "target": "#a", "value": "{{city}}"}]}
TEXT = json.dumps(FILE, indent=1, ensure_ascii=False)


def by_person(*actions, **facts):
    return [
        TraceStep(time=n, number=n, tab="t1", by="person", action=one, **facts)
        for n, one in enumerate(actions, 1)
    ]


def fill(target, value):
    return {"command": "fill", "target": target, "value": value}


@pytest.mark.parametrize("text", [TEXT, "\ufeff" + TEXT, TEXT.replace("\n", "\r\n") + "\r\n\r\n"])
def test_a_step_file_as_editors_save_it(text, tmp_path):
    (tmp_path / "steps.json").write_bytes(text.encode())
    file = load(tmp_path / "steps.json")

    [step] = prepare(file, Variables(file, [], {}), Caller.here())

    assert [list(pair) for pair in step.request.fields] == [["#a", "Zürich"]]


def test_the_step_file_in_the_docs_is_valid(tmp_path):
    text = (Path(__file__).parents[2] / "docs" / "tracing.md").read_text("utf-8")
    (tmp_path / "steps.json").write_text(re.search(r"```json\n(.*?)```", text, re.DOTALL)[1])
    file = load(tmp_path / "steps.json")

    prepared = prepare(file, Variables(file, ["password=x"], {}), Caller.here())

    assert [step.request.command for step in prepared] == ["goto", "fill", "fill", "click"]
    assert prepared[-1].success.request == "POST /order"


def test_a_flag_beats_the_environment_which_beats_the_file():
    file = steps.StepFile(variables={"a": "file", "b": "file", "c-c": "{{a}}!"}, steps=[])
    variables = Variables(file, ["A=flag"], {"SEEDB_VAR_A": "env", "SEEDB_VAR_B": "env"})

    assert [variables.value(name) for name in ("a", "b", "c_c")] == ["flag", "env", "flag!"]


def test_a_variable_that_names_itself_is_missing():
    variables = Variables(steps.StepFile(variables={"a": "{{a}}"}, steps=[]), [], {})
    variables.value("a")

    with pytest.raises(Error, match="the steps need a"):
        variables.check()


@pytest.mark.parametrize(
    ("field", "text", "expected"),
    [
        ("value", "{{v}} {{{{v}}", "a'&/ {{v}}"),
        ("url", "https://a.example/{{v}}?q={{v}}", "https://a.example/a%27%26/?q=a%27%26%2F"),
        ("target", "getByText('{{v}}')", "getByText('a\\'&/')"),
        ("js", "go('{{v}}')", "go('a\\u{27}\\u{26}\\u{2f}')"),
    ],
)
def test_a_value_stays_text_where_it_is_put(field, text, expected):
    assert steps.expand(text, lambda name: "a'&/", field) == expected


@pytest.mark.parametrize("seed", range(20))
def test_whatever_was_typed_is_typed_again(seed, tmp_path):
    text = "".join(random.Random(seed).choices(["{", "}", "{{x}}", '"', "\\", "\n", "@", "键", "a"], k=9))
    (tmp_path / "steps.json").write_bytes(steps.encode(steps.plan(by_person(fill("#a", text)))))
    file = load(tmp_path / "steps.json")

    [step] = prepare(file, Variables(file, [], {}), Caller.here())

    assert step.request.fields[0][1] == text


def test_a_mended_field_is_one_step_and_a_password_has_no_default():
    mended = steps.essential(Trace(by_person(fill("#a", "Adq"), fill("#b", "x"), fill("#a", "Ada"))))
    secret = steps.plan(by_person(fill("#p", "masked-1"), field="Pass word", secret=True))

    assert [step.typed for step in mended] == ["x", "Ada"]
    assert secret.variables == {"pass_word": None} and secret.steps[0]["value"] == "{{pass_word}}"
