"""The one way from a file's bytes to its text."""

import codecs

from mockserver.documents.errors import DocumentError

_UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_ADVICE = "not UTF-8 text. Save the file as UTF-8."


def decode_text(data: bytes, *, whole: bool = True) -> str:
    """UTF-8, unless a byte order mark says UTF-16, as it does in a file that PowerShell wrote.

    Data that is not the `whole` file may end inside a character. Raises DocumentError.
    """
    encoding = "utf-16" if data.startswith(_UTF_16_MARKS) else "utf-8-sig"
    try:
        text = codecs.getincrementaldecoder(encoding)().decode(data, whole)
    except UnicodeDecodeError as error:
        raise DocumentError(_ADVICE, line=data.count(b"\n", 0, error.start) + 1) from None
    if "\0" in text[:4]:  # UTF-32, or UTF-16 without its mark
        raise DocumentError(_ADVICE, line=1)
    return text
