SITE = "deps.dev"


def test_dependencies_of_the_default_version_pipe_into_osv(answering):
    (direct,) = answering(SITE)("dependencies", "PyPI:requests", "--direct")
    assert (direct["id"], direct["requirement"]) == ("pypi:jinja2@2.4.1", ">=2")
    assert answering("osv.dev")("query", "-", stdin=direct["url"])[0]["fixed"] == ["2.10.1"]


def test_names_with_a_scope_or_a_colon(answering):
    def known(system, name):
        key = {"system": system.upper(), "name": name, "version": "1.0"}
        return {
            "url": f"https://api.deps.dev/v3/systems/{system}/packages/{name}/versions/1.0",
            "json": {"versionKey": key},
        }

    deps = answering(SITE, known("npm", "@types/node"), known("maven", "a.b:c"))
    assert deps("version", "npm:@types/node@1.0")[0]["url"] == "https://deps.dev/npm/%40types%2Fnode/1.0"
    assert deps("version", "maven:a.b:c@1.0")[0]["title"] == "a.b:c"
    assert "SYSTEM:NAME" in deps.fails("BAD_VALUE", "versions", "requests")
    deps.fails("UNSUPPORTED", "dependencies", "go:golang.org/x/text@v0.14.0")
