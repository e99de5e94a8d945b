"""A PDF's text by page, with tables rebuilt from where their cells lie."""

import re
from dataclasses import dataclass
from itertools import zip_longest

import pypdfium2 as pdfium

from seedb.common.errors import Code, Error
from seedb.common.limits import READ_PDF_PAGES
from seedb_daemon.extract.document import Document, Source
from seedb_daemon.extract.media import download_hint, unreadable

# A gap between words starts a new cell if it is wider than this part of the line's height.
_CELL_GAP = 0.75
# The same for a gap with no space character in it, in a file that writes its spaces.
_BARE_CELL_GAP = 0.3
_LIST_MARKER = re.compile(r"\W|\(?\w{1,3}[.)]|\[\w+\]")


@dataclass
class _WordRun:
    """Words that stand close together: a line of prose, or a cell. Coordinates grow to the right and up."""

    text: str
    left: float
    bottom: float
    right: float
    top: float
    starts_line: bool
    line_height: float

    def overlaps(self, left: float, right: float) -> bool:
        return self.left < right and left < self.right

    def absorb(self, other: "_WordRun", gap: str) -> None:
        self.text += gap + other.text
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)
        self.bottom, self.top = min(self.bottom, other.bottom), max(self.top, other.top)


def read_pdf(source: Source) -> Document:
    hint = download_hint(source.url)
    try:
        with pdfium.PdfDocument(source.body) as file:
            if len(file) > READ_PDF_PAGES:
                message = f"the PDF has {len(file):,} pages; read takes {READ_PDF_PAGES:,}"
                raise Error(Code.TOO_LARGE, message, hint)
            pages = [_page_text(page) for page in file]
            title, author = file.get_metadata_value("Title"), file.get_metadata_value("Author")
    except (pdfium.PdfiumError, UnicodeError) as fault:
        locked = getattr(fault, "err_code", None) == pdfium.raw.FPDF_ERR_PASSWORD
        raise unreadable(source.url, "a PDF locked by a password" if locked else "a damaged PDF") from None
    if not any(pages):
        raise Error(Code.EMPTY, f"{source.url} is a PDF of pictures, such as a scan, with no text", hint)
    numbered = (f"## Page {number}\n\n{text}" for number, text in enumerate(pages, 1) if text)
    content = "\n\n".join(numbered) if len(pages) > 1 else pages[0]
    return Document(source.url, "pdf", content, title, author, facts={"pages": str(len(pages))})


def _page_text(page: pdfium.PdfPage) -> str:
    rows = _rows(_runs(page.get_textpage()))
    page.close()
    blocks = []
    start = 0
    while start < len(rows):
        table = _table_at(rows, start)
        if table:
            blocks.append(f"\n{_markdown(table)}\n")
        else:
            blocks.append("".join(("\n" if run.starts_line else " ") + run.text for run in rows[start])[1:])
        start += len(table) or 1
    return re.sub(r"\n{3,}", "\n\n", "\n".join(blocks)).strip()


def _runs(page: pdfium.PdfTextPage) -> list[_WordRun]:
    """The page's words in the file's own order, which keeps columns of prose apart."""
    count = page.count_chars()
    text = page.get_text_range(errors="replace")
    if len(text) != count:
        # Boxes are found by index, and here the indexes count something else, such as surrogates.
        text = "".join(chr(min(pdfium.raw.FPDFText_GetUnicode(page, n), 0x10FFFF)) for n in range(count))
    runs: list[_WordRun] = []
    # PDFium writes a hyphen at the end of a line as one of these two, with no line break.
    words = list(re.finditer("[^\\s\x02\ufffe]+[\x02\ufffe]?", text))
    is_bare = [pdfium.raw.FPDFText_IsGenerated(page, word.start() - 1) == 1 for word in words]
    writes_spaces = sum(is_bare) < 0.7 * len(words)
    for word, bare in zip(words, is_bare, strict=True):
        left, bottom, _, top = page.get_charbox(word.start(), loose=True)
        right = page.get_charbox(word.end() - 1, loose=True)[2]
        letters = (
            re.sub("[\x02\ufffe]", "-", word[0]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        )
        run = _WordRun(letters, min(left, right), bottom, max(left, right), top, True, top - bottom)
        last = runs[-1] if runs else None
        if last and last.bottom < top - 0.3 * run.line_height and bottom + 0.3 * run.line_height < last.top:
            run.starts_line = False
            height = max(run.line_height, last.line_height)
            # In a monospaced font a space is as wide as a letter.
            space = max(_CELL_GAP * height, 1.3 * (right - left) / len(letters))
            if run.left - last.right < (_BARE_CELL_GAP * height if bare and writes_spaces else space):
                last.absorb(run, " ")
                continue
        runs.append(run)
    return runs


def _rows(runs: list[_WordRun]) -> list[list[_WordRun]]:
    """Runs that lie side by side, each joined with the lines that it wraps to."""
    rows: list[list[_WordRun]] = []
    for run, following in zip_longest(runs, runs[1:]):
        row = rows[-1] if rows else []
        # Two runs under one cell are a new row, not that cell's next line.
        is_split = row and following and not following.starts_line and following.left < row[-1].right
        if row and run.left >= row[-1].right and run.top > min(cell.bottom for cell in row):
            # The first cell's earlier lines were taken for rows of their own.
            while len(row) == 1 and len(rows) > 1 and len(rows[-2]) == 1 and _wraps(rows[-2][0], row[0]):
                above = rows[-2][0]
                beside = above.bottom + 0.5 * run.line_height < run.top
                centred = above.top + row[0].bottom < 2 * run.top - 0.7 * run.line_height
                if above.right > run.left or not (beside or centred):
                    break
                above.absorb(row[0], "\n")
                row[0] = rows.pop(-2)[0]
            row.append(run)
        elif len(row) > 1 and run.left >= row[-2].right and _wraps(row[-1], run) and not is_split:
            row[-1].absorb(run, "\n")
        else:
            rows.append([run])
    return rows


def _wraps(above: _WordRun, run: _WordRun) -> bool:
    gap = above.bottom - run.top
    return run.overlaps(above.left, above.right) and -0.5 * run.line_height < gap < 1.2 * run.line_height


def _table_at(rows: list[list[_WordRun]], start: int) -> list[list[str]]:
    """The cells of the table that starts at this row, or nothing."""
    # Long cells in a first row are columns of prose.
    if len(rows[start]) < 2 or all(len(cell.text) > 120 for cell in rows[start]):
        return []
    columns = [(cell.left, cell.right) for cell in rows[start]]
    end = start + 1
    while end < len(rows) and (widened := _widen(columns, rows[end])):
        row, above = rows[end], rows[end - 1]
        gap = min(cell.bottom for cell in above) - max(cell.top for cell in row)
        if not -row[0].line_height < gap < 2.5 * row[0].line_height:
            break
        columns, end = widened, end + 1
    while len(rows[end - 1]) < 2:
        end -= 1
    table = [
        [" ".join(cell.text for cell in row if cell.overlaps(*column)) for column in columns]
        for row in rows[start:end]
    ]
    is_list = len(columns) == 2 and all(_LIST_MARKER.fullmatch(row[0]) or not row[0] for row in table)
    full = sum(len(row) > 1 for row in rows[start:end])
    return table if full >= 2 and full >= len(table) / 2 and not is_list else []


def _widen(columns: list[tuple[float, float]], row: list[_WordRun]) -> list[tuple[float, float]]:
    """The columns with this row in them, or nothing if one of its cells lies across two."""
    for cell in row:
        hits = [column for column in columns if cell.overlaps(*column)]
        if len(hits) > 1 or (hits and sum(other.overlaps(*hits[0]) for other in row) > 2):
            return []
        left, right = hits[0] if hits else (cell.left, cell.right)
        columns = [
            *(one for one in columns if one not in hits),
            (min(left, cell.left), max(right, cell.right)),
        ]
    return sorted(columns)


def _markdown(table: list[list[str]]) -> str:
    used = [column for column in zip(*table, strict=True) if any(column)]
    rows = [[" ".join(cell.replace("|", "\\|").split()) for cell in row] for row in zip(*used, strict=True)]
    rows.insert(1, ["---"] * len(used))
    return "\n".join("|" + "".join(f" {cell} |" if cell else " |" for cell in row) for row in rows)
