import pytest

from seedb_daemon.guard.rules import parse

CLEAN = """[sites]
"bank.example" = "deny"
"help.bank.example" = "allow"
"bücher.example" = "read"
"straße.example" = "read"
"127.0.0.1" = "ask"
"[::1]" = "ask"
"""


@pytest.mark.parametrize(
    ("url", "level"),
    [
        ("https://bank.example/", "deny"),
        ("HTTPS://WWW.Bank.Example.:8443/a?b#c", "deny"),
        ("https://help.bank.example@bank.example/", "deny"),
        ("https://bank.example\\@other.example/", "deny"),
        ("https:bank.example", "deny"),
        ("https://b%61nk.example/", "deny"),
        ("https://ｂａｎｋ。example/", "deny"),
        ("https://ba\u00adn\tk.example/", "deny"),
        ("view-source:https://bank.example/", "deny"),
        ("blob:https://bank.example/1234", "deny"),
        ("wss://live.bank.example/", "deny"),
        pytest.param(f"https://{'a' * 9000}@bank.example/", "deny", id="long"),
        ("https://a.help.bank.example/", "allow"),
        ("https://notbank.example/", "allow"),
        ("https://bank.example.other.example/?bank.example", "allow"),
        ("https://BÜCHER.example/", "read"),
        ("https://bu\u0308cher.example/", "read"),
        ("https://xn--bcher-kva.example/", "read"),
        ("https://xn--strae-oqa.example/", "read"),
        ("https://strasse.example/", "allow"),
        ("http://0x7f.1:80/", "ask"),
        ("http://2130706433/", "ask"),
        ("http://[0:0::1]:3000/", "ask"),
        ("http://[::ffff:127.0.0.1]/", "ask"),
    ],
)
def test_no_spelling_gets_a_host_past_its_rule(url, level):
    assert parse(CLEAN.encode()).level_of(url) == level


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "# mine\n\n" + CLEAN.upper().replace("SS", "ß"),
        CLEAN.replace('"bank.example"', "bank.example"),
        CLEAN.replace('"bank.example"', '"*.bank.example."'),
        CLEAN.replace('"bank.example"', '"https://bank.example:443/"'),
    ],
)
def test_rules_as_people_type_them(text):
    def levels(text):
        return {site: rule.rule for site, rule in parse(text.encode()).rules.items()}

    assert levels(text) == levels(CLEAN)


def test_the_rest_covers_files_but_not_a_blank_page():
    policy = parse(b'[sites]\n"*" = "deny"\n"a.example" = "allow"')
    urls = ["file:///etc/hosts", "chrome://history", "https://b.example", "about:blank", "http://a.example"]
    assert list(map(policy.level_of, urls)) == ["deny", "deny", "deny", "allow", "allow"]


@pytest.mark.parametrize(
    ("data", "line"),
    [
        (b'[sites]\n"a.example" = deny\n', 2),
        (b'[sites]\n\n"a.example" = "deny', 3),
        (b'[sites]\r\n# "a.example"\r\n"a.example" = "block"\r\n', 3),
        (b'[sites]\n"a.example" = false', 2),
        (b'[sites]\n"a.example" = ["deny"]', 2),
        (b'[sites]\n"a.example" = {}', 2),
        (b'\n[site]\n"a.example" = "deny"', 2),
        (b'"a.example" = "deny"', 1),
        (b'[sites]\n"a.example/admin" = "deny"', 2),
        (b'[sites]\n"a.*" = "deny"', 2),
        (b'[sites]\n"a.example, b.example" = "deny"', 2),
        (b'[sites]\n"a.example:1" = "deny"\n"A.example:2" = "allow"', 3),
        (b'[sites]\n"b\xfccher.example" = "deny"', 2),
    ],
)
def test_a_fault_is_named_with_its_line(data, line):
    with pytest.raises(ValueError, match=f"^line {line}: "):
        parse(data)
