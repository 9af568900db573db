"""From the bytes of a text file to UTF-8, which is what Arrow parses."""

import codecs

import chardet

from woakelm.data.reading.words import quoted
from woakelm.errors import AmbiguousFileError, SettingsError

ENCODINGS = {
    "ascii": "UTF-8",
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16-LE",
    "utf-16-be": "UTF-16-BE",
    "gb18030": "GB18030",
    "cp1252": "Windows-1252",
}
NOT_A_TABLE = "The file is not a table. Save the data as CSV or as an Excel workbook."

_ASCII_AS_IT_IS = ("UTF-8", "GB18030", "Windows-1252")
_PADDING = b"\x00\x1a"  # with which loggers fill up their files
_INVISIBLE = (
    "\u200b\u200e\u200f\ufeff"  # left by web pages, by Windows in its dates, and where files were joined
)
_BLOCK_BYTES = 2**15


def as_utf8(content: bytes, given: str | None) -> tuple[bytes, str]:
    """The text without invisible marks, and the name of the encoding that it was in."""
    end = _start_of_ascii(content)
    encoding = given or _detected(content, end)
    end = end if encoding in _ASCII_AS_IT_IS else len(content)
    text = _decoded(content[:end], encoding)
    for mark in _INVISIBLE:
        text = text.replace(mark, "")
    if (start := text.encode(errors="replace")) != content[:end]:
        content = b"".join([start, memoryview(content)[end:]])
    return content.rstrip(_PADDING), encoding


def _start_of_ascii(content: bytes) -> int:
    """A line from which on all is ASCII. In most exports that is the whole bulk, which needs no decoding."""
    blocks = reversed(range(0, len(content), _BLOCK_BYTES))
    last = next((start for start in blocks if not content[start : start + _BLOCK_BYTES].isascii()), 0)
    return content.find(b"\n", last + _BLOCK_BYTES) + 1 or len(content)


def _detected(content: bytes, length: int) -> str:
    # Unlike charset-normalizer, chardet does not take "°C" in Windows-1252 for a Chinese character.
    found = chardet.detect(content.rstrip(_PADDING) or content, max_bytes=length, include_encodings=ENCODINGS)
    if found["encoding"] is None:
        message = f"{NOT_A_TABLE} If it is text, name its encoding with --encoding."
        raise AmbiguousFileError(message, "encoding")
    return ENCODINGS[codecs.lookup(found["encoding"]).name]


def _decoded(content: bytes, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except LookupError:
        usual = ", ".join(dict.fromkeys(ENCODINGS.values()))
        raise SettingsError(f"There is no encoding {quoted(encoding)}. Usual ones are {usual}.") from None
    except UnicodeError:
        raise AmbiguousFileError(
            f"The file is not written in {encoding}. Name another encoding with --encoding.", "encoding"
        ) from None
