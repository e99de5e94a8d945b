"""The processes of one scratch home, found by pid or by that home and never by name alone."""

import contextlib

import psutil

from tests.site.desktop import eventually


def daemon_of(cli):
    return psutil.Process(cli.json("daemon", "status")["pid"])


def browser_of(cli):
    """The launched one."""
    return psutil.Process(cli.records("browser", "list")[0]["pid"])


def below(parent, mark):
    """The descendants that have this in their command line."""
    found = []
    for child in parent.children(recursive=True):
        with contextlib.suppress(psutil.Error):
            found += [child] * (mark in " ".join(child.cmdline()))
    return found


def renderers(browser):
    """Those of pages. An extension's, and that of Chrome's own toolbar, have flags of their own."""
    others = below(browser, "--extension-process") + below(browser, "--top-chrome-webui")
    return [one for one in below(browser, "--type=renderer") if one not in others]


def is_alive(process):
    try:
        # A zombie's sockets stay open until its other threads have ended too.
        ended = process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
        return process.is_running() and not ended
    except psutil.NoSuchProcess:
        return False


def kill(*processes):
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
    eventually(lambda: not any(map(is_alive, processes)))


def of_home(cli):
    """All that was started for this home, orphans too. Chrome's children name it in their arguments."""
    home, found = cli.env["SEEDB_HOME"], []
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if process.environ().get("SEEDB_HOME") == home or f"={home}/" in " ".join(process.cmdline()):
                found.append(process)
    return [process for process in found if is_alive(process)]


def stop_and_find_nothing_left(cli):
    cli("daemon", "stop")
    eventually(lambda: not of_home(cli), 30)
