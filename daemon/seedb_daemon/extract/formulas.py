"""Formulas as TeX: the page's own source where it has one, else converted from MathML."""

import re

from lxml import etree

from seedb_daemon.extract.tree import Element, drop, empty, name_words, text_length, text_of, word_set

_IMAGE_WORDS = word_set("math latex tex equation formula")
_FUNCTIONS = word_set(
    "sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan log ln exp lim max min det gcd sup inf"
)
# Other symbols stay as they are: `α ≤ ∞` is shorter than its commands, and renderers take it.
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "{}%#&$_"}
    | {"\\": r"\backslash ", "−": "-", "`": "‵", "∑": r"\sum ", "∏": r"\prod ", "∫": r"\int "}
    | dict.fromkeys("\u2061\u2062\u2063\u2064", " ")
)
_ACCENTS = {
    sign: name
    for name, signs in {
        "hat": "^ˆ\u0302",
        "overline": "¯‾―_\u0304\u0305",
        "vec": "→\u20d7",
        "tilde": "~˜\u0303",
        "dot": "˙\u0307",
        "ddot": "¨\u0308",
        "overbrace": "⏞",
    }.items()
    for sign in signs
}
_FONTS = {"bold": "mathbf", "double-struck": "mathbb", "script": "mathcal", "fraktur": "mathfrak"}
_SCRIPTS = {"msub": "_", "msup": "^", "msubsup": "_^", "munder": "_", "mover": "^", "munderover": "_^"}
_TAKES_LIMITS = re.compile(r"\\(?:sum|prod|int|lim|max|min|sup|inf|overbrace)|[⋃⋂∮∬]")
_ATOM = re.compile(r".|\d+(?:\.\d+)?|\\[a-zA-Z]+(?:\{[^{}]*\})?|\([^()]*\)")
_NOT_SHOWN = ("annotation", "annotation-xml", "mphantom", "none", "mprescripts")


def replace_formulas(body: Element) -> None:
    """Replace each formula, with all its renderings, by `$TeX$` in a `<code>` element."""
    for script in [one for one in body.iter("script") if one.get("type", "").startswith("math/tex")]:
        # MathJax 2 keeps the source in a script, after what it drew.
        while (drawn := script.getprevious()) is not None and "jax" in name_words(drawn) and not drawn.tail:
            drop(drawn)
        _write(script, script.text or "", "display" in script.get("type", ""))
    for formula in list(body.iter("math")):
        notes = (note for note in formula.iter("annotation") if "tex" in note.get("encoding", "tex").lower())
        source = formula.get("alttext") or next(map(text_of, notes), "") or to_tex(formula)
        _write(_with_renderings(formula), source, formula.get("display") == "block")
    for element in list(body.iter("mjx-container", "img")):
        if element.tag == "mjx-container":
            if (drawn := element.find(".//*[@data-latex]")) is not None:
                _write(element, drawn.get("data-latex", ""), element.get("display") == "true")
        elif name_words(element) & _IMAGE_WORDS and re.search(r"[\\^_=]|^.$", element.get("alt", "")):
            _write(element, element.get("alt", ""), False)


def _write(element: Element, source: str, is_block: bool) -> None:
    source = " ".join(source.split())
    if plain := re.fullmatch(r"\{\\(?:display|text)style (.*)\}", source):
        source = plain[1]
    empty(element)
    if is_block:
        element.tag, element = "div", etree.SubElement(element, "code")
    fence = "$$" if is_block else "$"
    element.tag, element.text = "code", source and f"{fence}{source}{fence}"


def _with_renderings(formula: Element) -> Element:
    """The wrapper that holds the MathML and its drawn copy, which is hidden from screen readers."""
    inner = formula
    for outer in list(formula.iterancestors())[:2]:
        others = [child for child in outer if child is not inner]
        has_text = any(map(text_length, (outer.text, *(child.tail for child in outer))))
        if has_text or not (outer.tag in ("span", "div") or "-" in outer.tag):
            break
        if others:
            drawn = all(one.get("aria-hidden") == "true" or not text_of(one) for one in others)
            return outer if drawn and len(list(outer.iter("math"))) == 1 else formula
        inner = outer
    return inner if "-" in inner.tag else formula


def to_tex(element: Element) -> str:
    """Presentation MathML as TeX. An unknown or malformed element gives its content."""
    tag = element.tag
    if tag in _NOT_SHOWN:
        return ""
    if not len(element) and tag != "mspace":
        return _token(element)
    parts = [to_tex(child).strip() for child in element]
    if tag in _SCRIPTS and len(parts) == len(_SCRIPTS[tag]) + 1:
        return _scripted(element, parts)
    if tag == "mfrac" and len(parts) == 2:
        lineless = re.fullmatch(r"0(?:\.0+)?[a-z]*", element.get("linethickness", ""))
        return f"{{{parts[0]} \\atop {parts[1]}}}" if lineless else f"\\frac{{{parts[0]}}}{{{parts[1]}}}"
    if tag == "mroot" and len(parts) == 2:
        return f"\\sqrt[{parts[1]}]{{{parts[0]}}}"
    if tag == "msqrt":
        return f"\\sqrt{{{_join(parts)}}}"
    if tag == "menclose" and "strike" in element.get("notation", ""):
        return f"\\cancel{{{_join(parts)}}}"
    if tag == "mfenced":
        opening, closing = element.get("open", "("), element.get("close", ")")
        inside = element.get("separators", ",")[:1].join(parts)
        return opening.translate(_ESCAPES) + inside + closing.translate(_ESCAPES)
    if tag == "mtable":
        return "\\begin{matrix}" + " \\\\ ".join(parts) + "\\end{matrix}"
    if tag in ("mtr", "mlabeledtr"):
        return " & ".join(parts)
    if tag == "mmultiscripts":
        split = next((n for n, child in enumerate(element) if child.tag == "mprescripts"), len(parts))
        before, after = _script_pairs(parts[split + 1 :]), _script_pairs(parts[1:split])
        return (before and "{}" + before) + parts[0] + after
    return parts[0] if tag == "maction" else _join(parts)


def _token(element: Element) -> str:
    text = text_of(element)
    if element.tag in ("mtext", "ms") and text:
        return "\\text{" + re.sub(r"\s+", " ", element.text or "").translate(_ESCAPES) + "}"
    if text in _FUNCTIONS:
        return f"\\{text}"
    font = _FONTS.get(element.get("mathvariant", "")) or (len(text) > 1 and text.isalpha() and "mathrm")
    return f"\\{font}{{{text}}}" if font else text.translate(_ESCAPES)


def _scripted(element: Element, parts: list[str]) -> str:
    base, *scripts = parts
    if element.tag in ("mover", "munder") and not _TAKES_LIMITS.match(base):
        accent = _ACCENTS.get(text_of(element[1]))
        if element.tag == "mover":
            return f"\\{accent}{{{base}}}" if accent else f"\\overset{{{scripts[0]}}}{{{base}}}"
        return f"\\underline{{{base}}}" if accent == "overline" else f"\\underset{{{scripts[0]}}}{{{base}}}"
    base = base if _ATOM.fullmatch(base) else f"{{{base}}}"
    return base + "".join(
        f"{sign}{{{text}}}" for sign, text in zip(_SCRIPTS[element.tag], scripts, strict=True)
    )


def _script_pairs(parts: list[str]) -> str:
    return "".join(f"{'_^'[number % 2]}{{{text}}}" for number, text in enumerate(parts) if text)


def _join(parts: list[str]) -> str:
    """The parts side by side, with a space only where a command or a number would run on."""
    text = ""
    for part in filter(None, parts):
        runs_on = re.search(r"\\[a-zA-Z]+ [^\W\d]$|\d \d$", f"{text[-20:]} {part[0]}")
        text += " " + part if runs_on else part
    return text
