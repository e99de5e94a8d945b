"""Pages whose lists draw only the rows in sight, each in another way. Row `n` says `S{n}`."""

import json

_SCRIPT = """<script>
var options = OPTIONS, port = document.getElementById("port"), body = document.getElementById("body");
var heightOf = (n) => (options.uneven ? 20 + ((n * 7) % 30) : 25);
var tops = [0];
for (let n = 0; n < options.count; n++) tops.push(tops[n] + heightOf(n));
var offset = 0, view = port ? port.clientHeight : innerHeight;
var scrolled = () => (port ? port.scrollTop : Math.max(0, -body.getBoundingClientRect().top));
var position = () => (options.wheel ? offset : scrolled());
var cellsOf = CELLS, rowOf = ROW;
function draw() {
  const shown = [];
  for (let n = 0; n < options.count; n++) {
    const isKept = n === options.keeps;
    if (isKept || (tops[n + 1] > position() - 30 && tops[n] < position() + view + 30)) shown.push(n);
  }
  if (options.stopsAt < shown[0]) return;
  const place = (n) => `position:absolute;width:100%;height:${heightOf(n)}px;top:${tops[n] - offset}px`;
  body.innerHTML = shown.map((n, at) => rowOf(n, place(n), at)).reverse().join("");
}
if (!options.wheel) body.style.height = `${tops.at(-1)}px`;
var timer;
(port ?? window).addEventListener("scroll", () => {
  clearTimeout(timer);
  if (options.late) timer = setTimeout(draw, options.late);
  else draw();
});
port?.addEventListener("wheel", (event) => {
  if (!options.wheel) return;
  event.preventDefault();
  offset = Math.max(0, Math.min(tops.at(-1) - view, offset + event.deltaY / 2));
  draw();
});
draw();
</script>"""

_CELLS = "(n) => `<span role=gridcell>S${n}</span> <span role=gridcell>${n % 3}</span>`"
_HEADER = "<div role=row><b role=columnheader>sku</b> <b role=columnheader>qty</b></div>"


def _script(row, cells=_CELLS, **options):
    options = json.dumps({"count": 80, **options})
    return _SCRIPT.replace("OPTIONS", options).replace("CELLS", cells).replace("ROW", row)


def _port(wheel=False):
    overflow = "hidden" if wheel else "auto"
    body = "<div id=body style=position:relative></div>"
    return f"<div id=port style=height:300px;overflow:{overflow}>{body}</div>"


def grid(index="n + 2", declares=81, cells=_CELLS, **options):
    """An ARIA grid. `index` is an expression for `aria-rowindex`, where `at` counts the drawn rows."""
    attribute = f"aria-rowindex=${{{index}}}" if index else ""
    row = f'(n, style, at) => `<div role=row {attribute} style="${{style}}">${{cellsOf(n)}}</div>`'
    count = f"aria-rowcount={declares}" if declares else ""
    port = _port(options.get("wheel", False))
    return f"<div role=grid {count}>{_HEADER}{port}</div>" + _script(row, cells, **options)


def plain_list(text="S${n}", *, in_page=False, **options):
    """Striped items without roles, in a box of their own or scrolling with the page."""
    row = f'(n, style) => `<div class=${{n % 2 ? "odd" : "even"}} style="${{style}}">{text}</div>`'
    box = "<h1>Stock</h1><div id=body style=position:relative></div><footer>About us</footer>"
    return (box if in_page else _port()) + _script(row, **options)


def wide_grid(*, numbered):
    """Twelve columns, of which the first is pinned and four others are drawn."""
    return f"""<div id=port role=grid style=width:500px;overflow:auto></div><script>
    function draw() {{
      const first = Math.max(1, Math.floor(port.scrollLeft / 100) + 1);
      const columns = [0, 1, 2, 3, 4].map((k) => first + k).filter((c) => c < 12);
      const cell = (r, c, place) => `<span role=${{r ? "gridcell" : "columnheader"}}
        style="width:100px;${{place}}" ${{{json.dumps(numbered)} ? `aria-colindex=${{c + 1}}` : ""}}
        >${{r ? `r${{r}}c${{c}}` : `c${{c}}`}}</span>`;
      port.innerHTML = [0, 1, 2].map((r) => `<div role=row
        style=position:relative;display:flex;width:1200px>${{cell(r, 0, "position:sticky;left:0")}}
        ${{columns.map((c) => cell(r, c, `position:absolute;left:${{c * 100}}px`)).join("")}}
        </div>`).join("");
    }}
    port.onscroll = draw; draw()</script>"""


def feed(loads):
    """A list that adds the ten items from `/more?n=N` as its end comes into sight."""
    return f"""<ul id=list></ul><p id=end>End</p><script>var n = 0;
    var add = () => {{ for (let k = 0; k < 10; k++) list.innerHTML += `<li style=height:100px>S${{n++}}`; }};
    add();
    new IntersectionObserver(async ([seen]) => {{
      if (seen.isIntersecting && n <= {loads} * 10 && (await fetch("/more?n=" + n)).ok) add();
    }}).observe(end)</script>"""
