"""A click beside a tab that spins or floods: `python -m tests.bench.nuisances`."""

from tests.bench._timing import medians, report, timed
from tests.site.cli import scratch_seedb
from tests.site.faults import NUISANCES
from tests.site.server import Site
from tests.site.users_chrome import paired_seedb


def measure(driver, cli, site):
    cli("open", site.page("<button onclick='this.textContent++'>0</button>"))
    other, click = cli.having(SEEDB_AGENT="other"), {"click": lambda: cli("click", "button")}
    report(f"{driver}: a click", medians(click)["click"])
    for name, script in NUISANCES.items():
        other("open", site.page("Nuisance", "nuisance.test"))
        other("eval", f"void setTimeout(() => {{ {script} }}, 200)")
        report(f"{driver}: a click beside a tab that {name}", medians(click)["click"])
        report(f"{driver}: closing that tab", timed(lambda: other("tab", "close")))


def main():
    with Site() as site:
        with scratch_seedb() as cli:
            measure("launched", cli, site)
        with paired_seedb() as (cli, _):
            measure("extension", cli, site)


if __name__ == "__main__":
    main()
