"""What a policy of 1,000 rules adds to a command."""

from tests.bench._timing import medians, report
from tests.site.cli import scratch_seedb
from tests.site.server import Site

PAGE = "<title>Form</title><h1>Release</h1><label>Version <input id=version></label><button>Save</button>"
LEVELS = ["deny", "read", "ask", "allow"]
COMMANDS = [("snapshot",), ("fill", "#version", "2.4.0")]


def main():
    with Site() as site, scratch_seedb() as plain, scratch_seedb() as ruled:
        rules = [f'"site{number}.test" = "{LEVELS[number % 4]}"' for number in range(1000)]
        (ruled.home / "policy.toml").write_text("\n".join(["[sites]", *rules]))
        ruled.fails("DENIED", "open", site.url("/", "site996.test"))
        for cli in plain, ruled:
            cli("open", site.page(PAGE, "a.b.shop.test"))
        for words in COMMANDS:
            steps = {"plain": lambda words=words: plain(*words), "ruled": lambda words=words: ruled(*words)}
            times = medians(steps, rounds=101)
            report(f"{words[0]}, no policy", times["plain"])
            added = (times["ruled"] / times["plain"] - 1) * 100
            report(f"{words[0]}, added by 1,000 rules", added, "%", "under 5")


if __name__ == "__main__":
    main()
