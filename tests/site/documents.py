"""Small documents that are not pages."""

import io

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

FEED = b"""<?xml version="1.0"?><rss version="2.0"><channel><title>Harbour news</title>
<item><title>Ferries return</title><link>/1</link><pubDate>Wed, 01 May 2024 08:00:00 GMT</pubDate>
<description>On &lt;b&gt;time&lt;/b&gt;.</description></item></channel></rss>"""


def pdf(*pages):
    """A page is a line of text, or a list of `(x, y, text)`."""

    def dictionary(**entries):
        return DictionaryObject({NameObject(f"/{name}"): value for name, value in entries.items()})

    font = dictionary(
        Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica")
    )
    writer = PdfWriter()
    for text in pages:
        placed = [(20, 200, text)] if isinstance(text, str) else text
        page = writer.add_blank_page(600, 300)
        page[NameObject("/Resources")] = dictionary(Font=dictionary(F1=font))
        content = DecodedStreamObject()
        content.set_data(
            " ".join(f"BT /F1 12 Tf {x} {y} Td ({words}) Tj ET" for x, y, words in placed).encode()
        )
        page.replace_contents(content)
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()
