"""print(), the file pickers, and folders."""

from pathlib import Path

import pytest

PRINTS = {
    "the page": "print()",
    "a new frame": "document.body.appendChild(document.createElement('iframe')).contentWindow.print()",
    "a popup": "const popup = window.open(); popup.document.write('Bill'); popup.print(); popup.close()",
}


@pytest.mark.core
@pytest.mark.parametrize("what", PRINTS)
def test_printing_is_reported_and_blocks_nothing(cli, show, what):
    show(f"""<button onclick="{PRINTS[what]}; log.push('after')">Print</button>""")

    assert "asks to print" in cli("click", "button")
    assert cli.js("log") == ["after"]


@pytest.mark.driver("extension")
def test_a_page_that_prints_as_it_loads_can_be_read(cli, site):
    assert "asks to print" in cli("open", site.page("<body onload=print()>Bill 7"))
    assert "Bill 7" in cli("snapshot")


@pytest.mark.core
def test_what_a_page_writes_to_a_picked_file_is_a_download(cli, show):
    show("""<button>Save</button><script>onclick = async () => {
      const file = await showSaveFilePicker({ suggestedName: 'notes', types: [{ accept: { 'text/plain': ['.txt'] } }] });
      const out = await file.createWritable();
      await out.write('one two three'); await out.write({ type: 'write', position: 4, data: new Blob(['2']) });
      await out.truncate(7); await out.seek(7); await new Blob(['!']).stream().pipeTo(out) }</script>""")

    [saved] = map(Path, cli.json("click", "button", "--save", "got")["downloads"])

    assert (saved.name, saved.read_text()) == ("notes.txt", "one 2wo!")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "trip/days").mkdir(parents=True)
    (tmp_path / "trip/plan.txt").write_text("north")
    (tmp_path / "trip/days/one.txt").write_text("rain")


@pytest.mark.driver("launched")
def test_upload_answers_the_pickers_that_open_files(cli, show, folder):
    show("<p>Another tab, which is in front")
    show("""<button id=file>File</button><button id=tree>Folder</button><script>
    async function read(handle) { if (handle.kind === 'file') return [handle.name, await (await handle.getFile()).text()];
      return [handle.name, (await Promise.all((await Array.fromAsync(handle.values())).map(read))).sort()] }
    file.onclick = async () => log.push(await read((await showOpenFilePicker())[0]));
    tree.onclick = async () => log.push(await read(await showDirectoryPicker()))</script>""")

    cli("upload", "#file", "trip/plan.txt")
    cli("upload", "#tree", "trip")

    cli("wait", "--js", "log.length == 2")
    plan = ["plan.txt", "north"]
    assert cli.js("log") == [plan, ["trip", [["days", [["one.txt", "rain"]]], plan]]]


@pytest.mark.driver("launched")
def test_a_folder_goes_to_a_folder_field_or_a_drop_zone(cli, show, folder, tmp_path):
    (tmp_path / "empty").mkdir()
    show("<p>Another tab, which is in front")
    show("""<input id=tree type=file webkitdirectory><input id=plain type=file multiple>
    <div id=zone style=height:99px ondragover='return false'
      ondrop='hit(event, event.dataTransfer.items[0].webkitGetAsEntry().isDirectory); return false'><input type=file hidden></div>""")

    cli.fails("BAD_VALUE", "upload", "#plain", "trip")
    cli.fails("BAD_VALUE", "upload", "#tree", "empty")
    assert cli.json("upload", "#tree", "trip")["notes"] == []
    cli("upload", "#zone", "trip")

    assert cli.js("[...tree.files].map((file) => file.webkitRelativePath).sort()") == [
        "trip/days/one.txt",
        "trip/plan.txt",
    ]
    assert cli.js("[log, plain.files.length]") == [[True], 0]


@pytest.mark.desktop
@pytest.mark.driver("extension")
def test_a_tab_in_the_background_says_why_it_gets_no_folder(cli, show, folder):
    tab = show("<input id=tree type=file webkitdirectory>")

    assert "tab activate" in cli.fails("UNSUPPORTED", "upload", "#tree", "trip")
    cli("tab", "activate", tab)
    cli("upload", "#tree", "trip")

    assert cli.js("tree.files.length") == 2
