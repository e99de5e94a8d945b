"""Dragging, highlighting, pasting, hovering and files in real libraries, judged by each library's state."""

import contextlib

import pytest

from tests.apps import widget_pages

LISTS = """dnd-kit pangea sortablejs sortablejs-pointer dragula jquery-ui shopify html5sortable pragmatic
formkit muuri"""
MOVES = {
    "Ash before Elm": ["Birch Cedar Ash Elm", "Fir Oak"],
    "Elm after Ash": ["Ash Elm Birch Cedar", "Fir Oak"],
    "Ash after Cedar": ["Birch Cedar Ash Elm", "Fir Oak"],
    "Cedar before Fir": ["Ash Birch Elm", "Cedar Fir Oak"],
    "Ash after Oak": ["Birch Cedar Elm", "Fir Oak Ash"],
}
MARKS = {
    "plotly": ".point:nth-child(2) path",
    "plotly-dots": ".point:nth-child(2)",
    "echarts": "locator('path[fill=teal]').nth(1)",
    "highcharts": "locator('.highcharts-markers .highcharts-point').nth(1)",
    "recharts": "locator('.recharts-bar-rectangle').nth(1)",
}


@pytest.fixture(scope="module")
def page_of(tmp_path_factory):
    """The address of a library on its widget page. Each page is built once."""
    sites = {}
    with contextlib.ExitStack() as stack:

        def address(page, library):
            if page not in sites:
                sites[page] = stack.enter_context(widget_pages.serve(page, tmp_path_factory.mktemp(page)))
            return sites[page].url(f"/?library={library}")

        yield address


@pytest.mark.parametrize(
    ("layout", "move"),
    [*(("down", move) for move in MOVES), ("across", "Ash before Elm"), ("across", "Ash after Fir")],
)
@pytest.mark.parametrize("library", LISTS.split())
def test_drag(cli, page_of, library, layout, move):
    source, side, goal = move.split()
    cli("open", f"{page_of('drag_lists', library)}&{layout}")

    said = cli("drag", f"text={source}", f"text={goal}", f"--{side}", exits=None)

    order = [" ".join(names) for names in cli.js("order()")]
    if (library, layout, move) == ("jquery-ui", "across", "Ash before Elm") and said.code == "BAD_VALUE":
        pytest.xfail("it lands one place short, and says so")
    assert (order, said.err) == (MOVES.get(move, ["Birch Cedar Elm", "Fir Ash Oak"]), "")
    assert "unverified" not in said


@pytest.mark.parametrize(
    "library", ["quill", "tiptap", "lexical", "slate", "trix", "ckeditor", "ace", "codemirror5"]
)
def test_highlight_type_and_paste(cli, page_of, library):
    cli("open", page_of("text_editors", library))

    said = [
        cli("highlight", "ten"),
        cli("type", "twelve"),
        cli("highlight", "euros a day"),
        cli("paste", "pounds"),
    ]
    said += [cli("highlight", "The price"), cli("press", "Delete", "I", "t")]

    assert cli.js("text()").strip() == "It is twelve pounds."
    assert "unverified" not in "".join(said)


@pytest.mark.parametrize("library", MARKS)
def test_hover_shows_a_marks_value(cli, page_of, library):
    cli("open", page_of("pointer_tools", library))

    assert "47" in cli("hover", MARKS[library]).partition("\n")[2]


def test_the_edges_of_a_diagram_are_clicked(cli, page_of):
    cli("open", page_of("pointer_tools", "react-flow"))

    for end in "cb":
        cli("click", f"getByLabel('Edge from a to {end}')")

    assert cli.js("log") == ["ac", "ab"]


@pytest.fixture
def trip(tmp_path):
    (tmp_path / "trip/days").mkdir(parents=True)
    (tmp_path / "trip/plan.txt").write_text("north")
    (tmp_path / "trip/days/one.txt").write_text("rain")
    return ["trip/days/one.txt", "trip/plan.txt"]


def test_file_pickers(cli, page_of, trip, tmp_path):
    cli("open", page_of("pointer_tools", "browser-fs-access"))

    cli("upload", "text=Open", "trip/plan.txt")
    cli("upload", "text=Folder", "trip")
    cli("click", "text=Save", "--save", "got")

    assert cli.js("log") == ["north", trip]
    assert (tmp_path / "got/note.txt").read_text() == "kept"


def test_a_folder_is_dropped(cli, page_of, trip):
    cli("open", page_of("pointer_tools", "dropzone"))
    cli("upload", "text=Drop files here", "trip")

    assert sorted(cli.js("log")) == trip


@pytest.mark.driver("extension")
def test_printing_from_a_hidden_frame(cli, page_of):
    cli("open", page_of("pointer_tools", "print-js"))

    assert "asks to print" in cli("click", "text=Print")
    assert 'button "Print"' in cli("snapshot")
