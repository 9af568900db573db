"""From the bytes of a text file to a grid: its separator, and the grid that suits it."""

import csv
import io
import re
from dataclasses import replace

from woakelm.data.reading import limits
from woakelm.data.reading.aligned import aligned_rows
from woakelm.data.reading.delimited import DelimitedGrid
from woakelm.data.reading.encoding import NOT_A_TABLE, as_utf8
from woakelm.data.reading.grid import HEAD_ROWS, Grid, RowGrid
from woakelm.data.reading.markup import markup_rows
from woakelm.data.reading.words import quoted
from woakelm.data.table import ReadOptions
from woakelm.errors import AmbiguousFileError, FileError, SettingsError

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}

_SEPARATOR_NAMES = {name: mark for mark, name in SEPARATORS.items()} | {"\\t": "\t", "pipe": "|"}
_INNER_SPACES = re.compile(r" (?=\d\d?:)|(?<=[^\d ]) (?! )|(?<! ) (?=[^-\d ])| (?=\d{4} \d\d?:)")
_GUARD = re.compile(r'="([^"\n]*)"')  # ="007" keeps a spreadsheet from converting the cell
_TOP_BYTES = 2**20
_SAMPLE_LINES = 40
_SAMPLE_CHARACTERS = 3_000
_LINES_OUTSIDE_TABLE = 10_000


def open_text(content: bytes, options: ReadOptions) -> tuple[Grid, ReadOptions]:
    content, encoding = as_utf8(content, options.encoding)
    options = replace(options, encoding=encoding)
    top = content[:_TOP_BYTES]
    if not top.strip():
        raise FileError("The file is empty. Export the data again.")
    if len(re.findall(b"[\x00-\x08\x0e-\x19]", top[:4096])) > len(top[:4096]) // 100:
        raise FileError(NOT_A_TABLE)
    if re.match(rb'\s*(\{\s*"|\[\s*[{\[])', top):
        raise FileError("The file holds JSON, not a table. Export the data as CSV or as an Excel workbook.")
    if re.match(rb"\s*<[?!a-zA-Z]", top) and re.search(rb"(?i)<(\?xml|html|table|!doctype)", top):
        return RowGrid(markup_rows(content.decode())), options
    return split_text(content, options)


def split_text(content: bytes, options: ReadOptions) -> tuple[Grid, ReadOptions]:
    """The grid of a text in UTF-8."""
    content = content.replace(b"\x00", b"")  # left by fields of fixed width
    separator = _given_separator(options.separator)
    if hint := re.match(rb'(?i)"?sep=([ -~\t])"?[,;]*(?=[\r\n])', content):
        separator, content = separator or _given_separator(hint[1].decode()), content[hint.end() :]
    sample = _sample(content)
    separator, quote = _dialect(sample, separator)
    options = replace(options, separator=separator)
    # Arrow would take a quote after a space as part of the cell.
    if separator != " " and f"{separator} {quote}" not in sample:
        return DelimitedGrid(content, separator, quote, options.decimal), options
    limits.check_shape((content.count(b"\n") or content.count(b"\r")) - _LINES_OUTSIDE_TABLE, 0)
    if separator == " ":
        return RowGrid(aligned_rows(content.decode())), options
    lines = io.StringIO(content.decode(), newline="")
    rows = csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True)
    return RowGrid(list(rows)), options


def _given_separator(separator: str | None) -> str | None:
    if not separator:
        return None
    separator = _SEPARATOR_NAMES.get(separator.lower(), separator)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\x00':
        names = ", ".join(SEPARATORS.values())
        raise SettingsError(f"The separator must be one character or one of: {names}.")
    return separator


def _sample(content: bytes) -> str:
    """Lines from well below any titles."""
    lines = re.split(r"[\r\n]+", content[:_TOP_BYTES].decode(errors="ignore"), maxsplit=HEAD_ROWS)
    lines = [line for line in lines[:HEAD_ROWS] if line.strip()]
    if len(content) > _TOP_BYTES and len(lines) > 1:
        lines.pop()  # it may be cut short
    longest = max(map(len, lines[-_SAMPLE_LINES:]), default=1)
    limits.check_shape(0, max((line.count(mark) for line in lines[-2:] for mark in ",;\t"), default=0) // 2)
    count = min(_SAMPLE_LINES, max(3, _SAMPLE_CHARACTERS // longest))
    return "\n".join(line.strip(" ")[: 10 * _SAMPLE_CHARACTERS] for line in lines[-count:])


def _dialect(sample: str, separator: str | None) -> tuple[str, str]:
    import clevercsv  # slow to import, and workbooks do without it

    # Spaces inside dates and words are not offered as separators, and a run of padding counts as one.
    shown = re.sub(" +", " ", _INNER_SPACES.sub("", _GUARD.sub(r'"\1"', sample)))
    dialect = clevercsv.Detector().detect(shown, delimiters=[separator] if separator else list(SEPARATORS))
    if dialect is None and separator is None:
        raise AmbiguousFileError(
            f"It is not clear what separates the columns in lines such as {quoted(sample.splitlines()[-1])}. "
            "Name the separator with --separator.",
            "separator",
        )
    apostrophes = dialect is not None and dialect.quotechar == "'" and '"' not in sample
    found = dialect.delimiter if dialect else ""
    return separator or found or (" " if " " in sample else ","), "'" if apostrophes else '"'
