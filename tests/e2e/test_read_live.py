"""What `read` takes from a live page's styles, closed panels and scrolling."""

from tests.site.documents import pdf
from tests.site.server import Reply

LINE = "The ferry to the outer islands left on time, in spite of the wind, and nobody was left on the quay."


def test_what_only_the_styles_say(cli, site):
    url = site.page("""<meta charset=utf-8><style>.l{display:flex} .n{user-select:none}
        .m::before{content:"-"}
        .t{display:table} .t>*{display:table-row} .t>*>*{display:table-cell}
        .sr{position:absolute;width:1px;height:1px;overflow:hidden}</style>
        <pre><span class=l><span class=n>7</span><span>if a:</span></span
        ><span class=l><span class=n>9</span><span>  go()</span></span></pre>
        <div style="white-space:pre;font-family:monospace">cd a\n  make</div>
        <ol style="list-style:upper-roman" start=4><li>Moor</ol>
        <p>It is <span class=m>40</span> and $4<span style="vertical-align:super">99</span>.
        <p>So <mjx-container><svg><g><g data-latex="x^2"></g></g></svg></mjx-container>
        <p>Now <span class=sr>$5.20</span><span aria-hidden=true>$520</span>
        <div class=t><div><div>A</div><div>B</div></div><div><div>1</div><div>2</div></div></div>
        <table><tr><th>P<th>Q<th>R<tr><td><svg aria-label=Included width=9 height=9></svg>
        <td><span class=sr>No</span><td><input type=checkbox id=box></table>
        <script>box.checked = true</script>
        <div style="position:relative"><canvas></canvas>
        <span style="position:absolute;left:9px;top:9px;color:transparent">Over the drawing</span></div>
        <p style="color:transparent">Secret""")
    assert cli.json("read", url)["content"].split("\n\n") == [
        "```\nif a:\n  go()\n```",
        "```\ncd a\n  make\n```",
        "IV. Moor",
        "It is -40 and $4^99.",
        "So `$x^2$`",
        "Now $5.20",
        "| A | B |\n| --- | --- |\n| 1 | 2 |",
        "| P | Q | R |\n| --- | --- | --- |\n| Included | No | [x] |",
        "Over the drawing",
    ]


def test_closed_panels_are_named_and_all_reads_them(cli, show):
    show("""<div role=tablist><button role=tab aria-selected=true aria-controls=a>Summer</button>
        <button role=tab aria-selected=false aria-controls=b>Winter</button>
        <button role=tab aria-selected=false>Spring</button></div>
        <div role=tabpanel id=a>At five</div><div role=tabpanel id=b hidden>At eight<p hidden>Secret</div>
        <h3><button aria-expanded=false>Dogs</button></h3>
        <div style="height:0;overflow:hidden">On a lead</div>
        <div hidden=until-found>Found</div><h3>Fees</h3><div hidden>Secret</div>""")
    page = cli.json("read")
    assert page["content"].split("\n\n") == [
        "[closed, and empty until clicked: Spring]",
        "**Summer**",
        "At five",
        "[closed: Winter]",
        "### Dogs",
        "[closed: Dogs]",
        "Found",
        "### Fees",
    ]
    assert page["omitted"] == ["closed panels (Winter; Dogs)"]
    whole = cli("read", "--all")
    assert "**Winter**\n\nAt eight" in whole and "On a lead" in whole and "Secret" not in whole


def test_replies_that_only_css_indents_are_nested(cli, site):
    site.routes["/forum/7"] = "<style>.in{margin-left:2em}</style><h1>Bicycles</h1>" + "".join(
        f"<div class='entry {place}'><a class=author href=/u/{name}>{name}</a> <time>May 1</time>"
        f"<div class=text>{name}: {LINE}</div></div>"
        for name, place in [("ann", ""), ("bo", "in"), ("cy", "")]
    )
    titles = [section["title"] for section in cli.json("read", site.url("/forum/7"))["sections"]]
    assert titles == ["ann · May 1", "bo · May 1 · reply to ann", "cy · May 1"]


def test_an_embedded_pdf_is_named_and_can_be_saved(cli, site, show, tmp_path):
    site.routes["/fees"] = Reply(pdf("Nine crowns"), headers={"Content-Type": "application/pdf"})
    show("<h1>Fees</h1><embed src=/fees type=application/pdf width=400 height=300>")
    assert site.url("/fees") in cli("read")
    cli("download", "embed", "--save", tmp_path / "saved")
    assert (tmp_path / "saved/fees.pdf").read_bytes().startswith(b"%PDF")


def test_an_editors_frame_is_read_whatever_its_wrapper_is_called(cli, show):
    editor = "<iframe srcdoc='<body contenteditable><p>Ten euros'></iframe>"
    show(f"<h1>Post</h1><p>{LINE}</p><div class=sidebar-wrap>{editor}</div>")
    assert "Ten euros" in cli("read")


def feed(pages, style=""):
    return f"""<div id=pane style="{style}"><div id=list></div>
        <div id=end style="height:1px"></div></div><script>
        let page = 0;
        const add = () => {{ page++; for (let n = 0; n < 8; n++)
          list.insertAdjacentHTML("beforeend", `<p style="height:200px">Boat ${{page}}-${{n}}`) }};
        add();
        new IntersectionObserver(([seen]) => seen.isIntersecting && page < {pages}
          && fetch("/slow?ms=30").then(add)).observe(end);
        </script>"""


def test_a_pane_is_scrolled_to_its_end_and_back(cli, show):
    show(feed(3, "height:300px;overflow:auto"))
    cli("eval", "pane.scrollTop = 120")
    assert "Boat 2-0" not in cli("read", "--scrolls", 0)
    page = cli.json("read")
    assert (page["content"].count("Boat"), page["partial"]) == (24, False)
    assert cli.json("eval", "pane.scrollTop") == 120


def test_an_endless_feed_stops_at_the_limit_and_says_so(cli, site):
    done = cli("read", site.page(feed("Infinity")), "--scrolls", 2)
    assert "Boat 3-7" in done and "Boat 4-0" not in done
    assert "there may be more" in done and "--scrolls 6" in done.err


def test_a_part_in_mid_page_that_loads_in_view_is_read(cli, site):
    gap = "<p style='height:4000px'>Quay</p>"
    script = "new IntersectionObserver(([seen]) => seen.isIntersecting && late.append('Tides')).observe(late)"
    assert "Tides" in cli("read", site.page(f"{gap}<div id=late></div>{gap}<script>{script}</script>"))
