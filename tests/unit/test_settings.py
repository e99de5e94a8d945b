import pytest

from seedb.common.errors import Error
from seedb.common.settings import resolve
from seedb.protocol.caller import Options


@pytest.fixture
def settings(tmp_path):
    def resolved(config=None, options=None, **variables):
        if config is not None:
            (tmp_path / "config.toml").write_bytes(config.encode() if isinstance(config, str) else config)
        return resolve((options or Options()).as_settings(), {"SEEDB_HOME": str(tmp_path), **variables}, "/")[
            0
        ]

    return resolved


def test_flag_beats_variable_beats_file_beats_default(settings):
    assert settings().timeout is None
    assert settings("timeout = 3").timeout == 3
    assert settings(SEEDB_TIMEOUT="2").timeout == 2
    assert settings(options=Options(timeout=0), SEEDB_TIMEOUT="2").timeout == 0
    assert settings(SEEDB_TIMEOUT="").timeout == 3


def test_a_conversation_is_an_agent_unless_one_is_named(settings):
    assert settings().agent == "default"
    assert settings(CODEX_THREAD_ID="abc").agent == "abc"
    assert settings(CODEX_THREAD_ID="abc", SEEDB_AGENT="mine").agent == "mine"


@pytest.mark.parametrize("word", ["1", "true", "TRUE", "yes", "On", "true "])
def test_a_switch_is_on_as_people_write_it(settings, word):
    assert settings(SEEDB_HEADED=word).headed is True


@pytest.mark.parametrize("word", ["0", "False", "no", "OFF"])
def test_a_variable_turns_off_what_the_file_turns_on(settings, word):
    assert settings("debug = true", SEEDB_DEBUG=word).debug is False


@pytest.mark.parametrize(
    "config",
    [
        '\ufeffoutput = "json"\r\n\r\nchrome_args = "-x"\r\n',
        '# mine\n  output="JSON"\nchrome_args = "-x"',
        "Output = 'json'\nchrome-args = '-x'",
    ],
)
def test_a_file_as_people_save_it_reads_the_same(settings, config):
    assert (settings(config).output, settings().chrome_args) == ("json", "-x")


@pytest.mark.parametrize(
    ("config", "named"),
    [
        ("timeout = 5\noutput = json", "line 2"),
        ("timout = 5", "timout"),
        ('timeout = "soon"', "soon"),
        ("timeout = -1", "-1"),
        ("timeout = nan", "nan"),
        ('output = "xml"', "xml"),
        ("[seedb]\ntimeout = 5", "seedb"),
        ('chrome = "C:\\Users\\chrome.exe"', "single quotes"),
        (b"agent = 'caf\xe9'", "UTF-8"),
        ("a = " + "[" * 5000, "config.toml"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(settings, config, named):
    with pytest.raises(Error) as failed:
        settings(config)

    assert failed.value.code == "USAGE"
    assert "config.toml" in failed.value.message
    assert named in f"{failed.value.message} {failed.value.hint}"


@pytest.mark.parametrize("name", ["user", "seedb", ""])
def test_an_agent_cannot_pass_for_another_kind_of_owner(settings, name):
    with pytest.raises(Error, match="agent cannot be"):
        settings(options=Options(agent=name))
