def faults(cli, exits=1):
    findings = cli.records("doctor", exits=exits)
    assert all(finding["ok"] or finding["fix"] for finding in findings)
    return {one["check"]: f"{one['message']} {one['fix']}" for one in findings if not one["ok"]}


def test_doctor_finds_each_fault_and_passes_once_they_are_mended(own_cli, site):
    cli = own_cli
    assert "SEEDB_CHROME" in faults(cli.having(SEEDB_CHROME="/no/such/chrome"))["browser"]
    cli("profile", "create", "work", "--proxy", f"http://ada:hush@127.0.0.1:{site.port}")
    assert faults(cli, exits=0) == {}
    assert cli.records("tab", "list") == []

    site.stop()
    (cli.home / "lib").mkdir()
    (cli.home / "lib" / "shop.test.py").write_text("async def broken(:\n")
    cli("extension", "install")
    found = faults(cli.having(SEEDB_TIMEOUT="soon"))

    assert list(found) == ["settings", "extension", "profile work", "module shop.test"]
    assert "SEEDB_TIMEOUT" in found["settings"]
    assert "no browser has loaded it" in found["extension"]
    assert "--proxy" in found["profile work"]
    assert "hush" not in found["profile work"]
    assert "line 1" in found["module shop.test"]
    (cli.home / "policy.toml").write_text('[sites]\n"bank.test" = "maybe"')
    assert "line 2" in faults(cli)["policy"]


def test_doctor_says_why_the_daemon_cannot_start(own_cli):
    (own_cli.home / "state").write_text("")

    assert "SEEDB_HOME" in faults(own_cli)["daemon"]
