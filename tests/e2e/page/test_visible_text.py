"""Every command that gives a page's text gives what a person sees."""

import pytest

from tests.site.server import Reply

STYLE = """<style>
.minus::before { content: "-" } .share::after { content: "%" } [data-state]::after { content: attr(data-state) }
.glyph::before { content: "\\e5ca" } .crumb::after { content: " › " } .step::before { content: "No " counter(n) }
.tip::after { content: "Copy it"; opacity: 0; position: absolute } .echo::before { content: "Sale" }
.rated::before { content: "\\e838" / "Top rated " } .nested { &::after { content: " kg" } }
.icons { font-family: "Material Icons" } .gone { text-decoration: line-through }
.cents { position: relative; top: -.6em; font-size: 60% }
.spoken { position: absolute; width: 1px; height: 1px; overflow: hidden }
</style>"""
SEEN = {
    "<span class=minus>40</span> and <span class=share>7</span>": "-40 and 7%",
    "Gate <span data-state=shut></span>": "Gate shut",
    "<span class=nested>12</span>": "12 kg",
    "<span class=rated></span>shop": "Top rated shop",
    "<i class=glyph></i><span class=crumb>Home</span><span class='step tip'>Tools</span>": "Home Tools",
    "<span class=echo>Sale</span>": "Sale",
    "$4<sup>99</sup>, 10<sup>-3</sup>, 101<sub>2</sub>": "$4^99, 10^-3, 101_2",
    "The 2<sup>nd</sup> Acme<sup>®</sup> H<sub>2</sub>O": "The 2nd Acme® H2O",
    "<span>$7</span><span class=cents>50</span>": "$7^50",
    "<del>90 <b>euros</b></del> 70 <span class=gone>80</span>": "~~90 euros~~ 70 ~~80~~",
    "<i class=icons>arrow_upward</i> Rising": "Rising",
    "<i class=icons aria-hidden=true>done</i>": "done",
    "<i class='fa fa-check' aria-hidden=true></i>": "✓",
    "<svg class='lucide lucide-x' width=9 height=9></svg>": "✗",
    "Ann <span class=glyph title='Verified seller'></span>": "Ann Verified seller",
    "<span aria-hidden=true>3 unread</span>": "3 unread",
    "Next <span aria-hidden=true>»</span><span aria-hidden=true style='opacity:0'>sorted</span>": "Next",
    "<span class=spoken>$12.50</span><span aria-hidden=true>$12<sup>50</sup></span>": "$12.50",
    "<b style=display:inline-block>2</b><b style=display:inline-block>5</b> new": "25 new",
    "<math><msqrt><mn>49</mn></msqrt><mo>+</mo><mfrac><mn>1</mn><mi>xy</mi></mfrac></math>": "√49+1/(xy)",
    "Paid <span style=opacity:0>Copied!</span>": "Paid",
    "<svg width=9 height=9><path d='M0 0h9'/></svg>": "(icon 1)",
    "<svg width=9 height=9><path d='M0 0v9'/></svg>": "(icon 2)",
    "<span>Offer</span><span aria-hidden=true>Offer</span>": "Offer",
}


def test_snapshot_table_and_get_text_agree(cli, show):
    rows = "".join(f"<tr><td>r{number}<td>{html}" for number, html in enumerate(SEEN))
    show(f"{STYLE}<table><tr><th>Row<th><i class=icons>sort</i>Text{rows}</table>")
    expected = list(SEEN.values())

    assert [row["Text"] for row in cli.records("table")] == expected
    assert [line.split("\t")[1] for line in cli("get", "text", "table").splitlines()[1:]] == expected
    assert [line.split(" | ")[1] for line in cli("snapshot").splitlines()[2:]] == expected


def test_generated_text_from_another_origins_style_sheet(cli, show, site):
    sheet = site.url("/signs.css", host="localhost")
    site.routes["/signs.css"] = Reply('.loss::before { content: "-" }', headers={"Content-Type": "text/css"})
    show(f"<link rel=stylesheet href={sheet}><p><span>5</span> <span class=loss>6</span> <span class=loss>7")

    assert cli("get", "text", "p").strip() == "5 -6 -7"
    assert "5 -6 -7" in cli("wait", "--text", "5 -6")


def test_a_control_shows_its_marks_and_answers_to_either_name(cli, show):
    show("<button onclick='hit(event, 1)'><s>$9</s> $4<sup>99</sup></button>")

    assert '- button "~~$9~~ $4^99" [ref=e1]' in cli("snapshot")
    cli("click", "getByRole('button', { name: '~~$9~~ $4^99' })")
    cli("click", "getByRole('button', { name: '$9 $499' })")
    assert cli.js("log") == [1, 1]


def test_aria_hidden_content_counts_only_in_plain_sight(cli, show):
    show("""<button onclick="screen_.append('3 files copied')">Run</button><div id=screen_ aria-hidden=true></div>
    <div style="width:200px; overflow:hidden; display:flex"><p style="flex:0 0 200px">First slide</p>
    <p aria-hidden=true style="flex:0 0 200px">Second slide</p></div>
    <div aria-hidden=true style="width:30px"><div>1</div><div>2</div><div>3</div></div>
    <a href=#x aria-hidden=true><img alt=Cover></a><img aria-hidden=true alt=Flourish>
    <span aria-hidden=true style="cursor:pointer" onclick="hit(event, 'shut')">×</span>""")

    assert cli("snapshot").splitlines()[1:] == [
        '- button "Run" [ref=e1]',
        "- text: First slide",
        '- clickable "×" [ref=e2]',
    ]
    assert "+ text: 3 files copied" in cli("click", "e1")
    cli("click", "e2")
    assert cli.js("log") == ["shut"]


def test_text_that_fades_in_is_a_change_and_what_waits_below_is_content(cli, show):
    show("""<button onclick="saved.style.opacity = 1">Save</button><p id=saved style=opacity:0>Saved</p>
    <div style=opacity:0><span style=cursor:pointer>Delete</span></div><p style="opacity:0; margin-top:2000px">Later""")

    assert cli("snapshot").splitlines()[1:] == [
        '- button "Save" [ref=e1]',
        '- clickable "Delete" [ref=e2]',
        "- text: Later",
    ]
    assert "+ text: Saved" in cli("click", "e1")


def test_a_snapshot_tells_what_a_person_sees_at_a_glance(cli, show):
    show(f"""{STYLE}<ul><li><a class="tab active" href=#a>Open</a><li><a class="tab not-active" href=#b>Shut</a></ul>
    <ol start=5><li>Wash<li value=9>Page \u206812\u2069</ol><progress></progress>
    <table><tr><th aria-sort=descending>Sum<th>Who</table>
    <button aria-label=Inbox>7</button><button><i class=icons>save</i> Keep</button>
    <button><i class="fa-solid fa-trash fa-lg"></i></button><img role=button alt=Marker title=Depot>""")

    assert cli("snapshot").splitlines()[1:] == [
        '- link "Open" [ref=e1] [current]',
        '- link "Shut" [ref=e2]',
        "- listitem: 5. Wash",
        "- listitem: 9. Page 12",
        "- progressbar [busy]",
        "- row: Sum [sorted descending] | Who",
        '- button "Inbox" [ref=e3]: 7',
        '- button "Keep" [ref=e4]',
        "- button [ref=e5] [hint: fa-trash]",
        '- button "Marker" [ref=e6]: Depot',
        "… the page seems to be still loading its content: seedb wait --load",
    ]


@pytest.mark.parametrize(
    "html",
    [
        "<h1>One</h1><p>Two  <b>three</b>\n four</p><p>five<br>six<br><br>seven</p><ul><li>a<li>b</ul>",
        "<pre>def f():\n\n    return  1\n</pre><div>x<span style='display:inline-block'>y</span></div>",
        "<table><tr><td>a<td><td>c<tr><td><td>e<td>f</table><div style='text-transform:uppercase'>up</div>",
        "<details><summary>More</summary>no</details><div hidden>no</div><label><input value=no>Name</label>",
    ],
)
def test_get_text_lays_out_plain_text_as_chrome_does(cli, show, html):
    show(f"<main>{html}</main>")

    text = cli.json("get", "text", "main")
    assert text.replace("\n\n", "\n") == cli.js("document.querySelector('main').innerText").replace(
        "\n\n", "\n"
    )
