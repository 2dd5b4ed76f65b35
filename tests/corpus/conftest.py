from pathlib import Path

import pytest


@pytest.fixture
def write():
    """write({name: text or bytes}): the folder `c` that holds them."""

    def files(contents, root="c"):
        for name, content in contents.items():
            path = Path(root, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Path(root)

    return files


@pytest.fixture
def pdf():
    """pdf(page contents, ...): a PDF file. Its font is /F, and its picture /P."""

    def build(*pages, stream_filter=b""):
        kids = b" ".join(b"%d 0 R" % (5 + 2 * number) for number in range(len(pages)))
        objects = [
            b"<</Type/Catalog/Pages 2 0 R>>",
            b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(pages)),
            b"<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>",
            b"<</Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8/Length 1>>"
            b"stream\nx\nendstream",
        ]
        for content in pages:
            objects += [
                b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents %d 0 R" % (len(objects) + 2)
                + b"/Resources<</Font<</F 3 0 R>>/XObject<</P 4 0 R>>>>>>",
                b"<</Length %d%s>>stream\n%s\nendstream" % (len(content), stream_filter, content),
            ]
        body = b"".join(b"%d 0 obj\n%s\nendobj\n" % item for item in enumerate(objects, 1))
        return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"

    return build
