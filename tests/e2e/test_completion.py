import shutil
import subprocess
from pathlib import Path

import pytest

from tests.site.cli import SEEDB

PRESS_TAB = """source ~/.bashrc
for line in "$@"; do
  read -ra COMP_WORDS <<< "$line"; [[ $line == *" " ]] && COMP_WORDS+=("")
  COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _seedb_completion seedb; echo "${COMPREPLY[@]}"
done"""


@pytest.mark.skipif(not shutil.which("bash"), reason="there is no bash")
def test_bash_completes_commands_options_and_choices(own_cli):
    path = f"{Path(SEEDB).parent}:{own_cli.env['PATH']}"
    cli = own_cli.having(HOME=str(own_cli.home), SHELL="/bin/bash", PATH=path)
    cli("--install-completion")
    wanted = {
        "seedb snaps": "snapshot",
        "seedb -t t5 tab cu": "current",
        "seedb net route ": "add list rm",
        "seedb click e1 --dou": "--double",
        "seedb tab list -o js": "json jsonl",
    }

    done = subprocess.run(["bash", "-c", PRESS_TAB, "", *wanted], env=cli.env, capture_output=True, text=True)

    assert (done.stdout.splitlines(), done.stderr) == (list(wanted.values()), "")


def test_other_shells_get_their_script(own_cli):
    assert "#compdef seedb" in own_cli("completion", "show", "zsh")
    assert "fish" in own_cli.having(SHELL="/bin/csh").fails("USAGE", "completion", "show")
