import re
from collections import Counter

from seedb_daemon.page.world import SCRIPTS


def test_top_level_names_differ_since_the_files_share_one_scope():
    declared = re.compile(r"^(?:export )?(?:async )?(?:function\*?|const|let|class) (\w+)", re.MULTILINE)
    names = Counter(
        name for path in SCRIPTS.glob("*.js") for name in declared.findall(path.read_text("utf-8"))
    )

    assert len(names) > 100
    assert [name for name, count in names.items() if count > 1] == []
