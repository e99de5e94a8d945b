"""The dashboard in a real browser: how soon a change shows, what watching costs a job, and 20 tabs.

The person's Chrome runs on the same machine, and its work counts.
"""

import os
import statistics

import psutil

from tests.bench._form import FORM, job
from tests.bench._timing import report, timed
from tests.site.cli import scratch_seedb
from tests.site.dashboard import WIDE, Person, colour_shown, dashboard
from tests.site.server import Site
from tests.site.users_chrome import paired_seedb

ROUNDS, CHANGES, TABS = 7, 24, 20
# Large enough for all the tabs to be in sight, and so to send pictures.
HUGE = (1920, 1400)
# Each change is a shade of red, by which the dashboard's page knows it.
SHADES = """<body style="background: black"><script>
var changed = [];
async function change(count, pause) {
  for (let n = 1; n <= count; n++) {
    await new Promise((resolve) => setTimeout(resolve, pause + 7 * n));
    document.body.style.background = `rgb(${n * 10}, 0, 0)`;
    changed[n] = Date.now();
  }
  return changed;
}
</script>"""
# The frame after the one in which a picture has loaded is on the screen.
NOTICE = """window.shown = [];
document.addEventListener("load", () => {
  const shade = Math.round(%s[0] / 10);
  requestAnimationFrame(() => setTimeout(() => (shown[shade] ??= Date.now())));
}, true)"""
CLOCK = (
    "<title>Clock</title><h1 id=now></h1><script>setInterval(() => now.textContent = Date(), 1000)</script>"
)


def delays(person, agent, tab, count, pause):
    """Milliseconds from each change in the agent's tab until the person's page shows it."""
    person.until(f"""!!document.querySelector('img[alt="Picture of {tab}"]')""")
    person.browser.js(NOTICE % colour_shown(tab))
    changed = agent.json("eval", f"change({count}, {pause})", "--tab", tab, "--timeout", 80)
    person.until(f"shown[{count}]")
    shown = person.browser.js("shown")
    # A change whose picture was skipped counts until a later one shows.
    return [min(filter(None, shown[n:])) - changed[n] for n in range(1, count + 1)]


def cost_of_watching(person, agent, url, size, *route):
    """The form job's median time with this screen open and with no page open. They take turns."""
    times = {True: [], False: []}
    for watched in [True, False] * ROUNDS:
        if watched:
            person.open(*route).look(size, "light")
            person.until("!!document.querySelector('img') && !document.querySelector('.blank .spinner')")
        job(agent, url)
        times[watched].append(timed(lambda: job(agent, url)))
        person.browser("tab", "close", "--mine")
    return statistics.median(times[True]), statistics.median(times[False])


def measure(driver, agent, browser, site):
    with dashboard(agent) as address:
        person = Person(browser, agent, address)
        tab = agent.json("open", site.page(SHADES))["tab"]
        found = delays(person.open("live", tab), agent, tab, CHANGES, 300)
        report(f"{driver}: a change shows in the large view, median", statistics.median(found), goal="150")
        report(f"{driver}: the same, slowest of {CHANGES}", max(found))
        browser("tab", "close", "--mine")

        form = site.page(FORM)
        watched, alone = cost_of_watching(person, agent, form, WIDE, "live", tab)
        report(f"{driver}: form job, unwatched", alone)
        report(f"{driver}: form job, watched", watched / alone, "times", goal="1.3")

        others = agent.having(SEEDB_AGENT="others")
        for page in [CLOCK] * (TABS - 2) + [SHADES]:
            last = others.json("open", site.page(page))["tab"]
        person.open("activity").look(HUGE, "light")

        def grid():
            person.go("live")
            person.until(f"document.querySelectorAll('.tile img').length == {TABS}")

        def enlarge():
            person.go("live", tab)
            person.sees_element(".stage img")

        report(f"{driver}: {TABS} tabs, until all have a picture", timed(grid))
        found = delays(person, others, last, 10, 700)
        report(f"{driver}: {TABS} tabs, a change shows in the grid, median", statistics.median(found))
        report(f"{driver}: {TABS} tabs, opening one", timed(enlarge))
        browser("tab", "close", "--mine")
        watched, alone = cost_of_watching(person, agent, form, HUGE, "live")
        report(f"{driver}: {TABS} tabs, form job with the grid open", watched / alone, "times")

        [server] = [one for one in psutil.Process().children(True) if "dashboard" in one.cmdline()]
        report(f"{driver}: the server while nobody watches", server.cpu_percent(5), "% CPU")


if __name__ == "__main__":
    with Site() as site, scratch_seedb() as browser:
        with scratch_seedb() as cli:
            measure("launched", cli, browser, site)
        with paired_seedb() as (cli, _):
            measure("extension", cli, browser, site)
    report("load average", os.getloadavg()[0], "")
