"""The quality that historians write beside each value."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np

from woakelm.arrays import Ints, Mask
from woakelm.data.reading import words
from woakelm.data.reading.cells import Cells, distinct, to_numpy
from woakelm.data.reading.draft import Column, Draft, Limit
from woakelm.data.reading.number_text import plain_characters

BAD_QUALITY = "bad quality"
_GOOD_WORDS = ("good", "ok", "gut", "valid", "好", "正常", "良好")
_STATUS = re.compile("status|状态", re.IGNORECASE)  # may be the state of the plant instead
_TRUTHS = {"true": "1", "false": "0"}
_BELOW, _ABOVE = ("<", "<=", "≤"), (">", ">=", "≥")
_OPC_GOOD = range(128, 224)  # 192 and its substates, and the 128 and 133 of WinCC and Wonderware


def bad_rows(quality: Cells) -> Mask:
    texts, places = distinct(quality.as_text())
    texts = [plain_characters(text) for text in texts]
    counts = np.bincount(places, minlength=len(texts) + 1)
    codes = {
        code: count for text, count in zip(texts, counts, strict=False) if (code := _code(text)) is not None
    }
    good = _good_codes(quality.name.lower(), codes)
    praised = _good_words(texts, counts)
    bad = [_is_bad_word(text, praised) if _code(text) is None else _code(text) not in good for text in texts]
    rows: Mask = np.array([*bad, False])[places]
    return rows


def _good_words(texts: list[str], counts: Ints) -> set[str]:
    """The words for a good value. In a language unknown here, that is the word on most rows."""
    known = {text for text in texts if text.lower().startswith(_GOOD_WORDS)}
    usual = {text for text, count in zip(texts, counts, strict=False) if 2 * count > counts.sum()}
    return known or {text for text in usual if _code(text) is None and not _is_bad_word(text, set())}


def _is_bad_word(text: str, praised: set[str]) -> bool:
    return text not in praised if praised else bool(words.BAD_QUALITY.search(text)) or words.is_state(text)


def _code(text: str) -> int | None:
    try:
        return int(_TRUTHS.get(text.lower(), text), 16 if "x" in text else 10)
    except ValueError:
        return None


def _good_codes(name: str, counts: dict[int, int]) -> set[int]:
    """Vendors disagree on whether 0 is good, so the name and the codes in use decide."""
    if "valid" in name or "good" in name:
        return {1}
    if name == "confidence":  # Honeywell's per cent, with -1 for none
        return {code for code in counts if code > 0}
    if counts.keys() == {0, 100}:  # per cent good
        return {100}
    opc = {code for code in counts if code in _OPC_GOOD}
    if opc - {133}:
        return opc
    return opc | {max(counts, key=counts.__getitem__, default=0)}


def is_quality(cells: Cells) -> bool:
    """Whether a column is named as a quality and holds what historians write there."""
    if not words.QUALITY_NAME.search(cells.name):
        return False
    known = [
        text.lower().startswith(_GOOD_WORDS) or words.BAD_QUALITY.search(text) or _code(text) is not None
        for text in cells.sample
    ]
    is_foreign = cells.is_worded and len(set(cells.sample)) <= 4 and not _STATUS.search(cells.name)
    return is_foreign or sum(map(bool, known)) >= 0.8 * len(known)


def is_qualifier(cells: Cells) -> bool:
    """Whether a column holds the signs of results such as <0.01, which a lab's database keeps apart."""
    return cells.has_text and set(cells.sample) <= {"=", *_BELOW, *_ABOVE}


def censored_by(column: Column, qualifier: Cells) -> Column:
    signs = to_numpy(qualifier.text)
    below, above = ((np.isin(signs, marks) & ~column.absent) for marks in (_BELOW, _ABOVE))
    if column.is_text or not (rows := below | above).any():
        return column
    return column.rejecting(rows, [*map(Limit, column.values[rows].tolist(), below[rows].tolist())])


def apply_tag_qualities(draft: Draft, cells: list[Cells], notes: list[str]) -> Draft:
    """In a wide export with a quality after each tag, blank the bad values and drop the qualities."""
    columns: dict[str, Column] = {column.name: column for column in draft.columns}
    pairs = [
        (tag.name, quality)
        for tag, quality in pairwise(cells)
        if tag.name in columns and quality.name in columns and not columns[tag.name].is_text
        if not words.QUALITY_NAME.search(tag.name)
        if is_quality(quality) and any(text.lower() in ("good", "192") for text in quality.sample)
    ]
    if len(pairs) < 2 or draft.stamps is None:  # a single such column may be the class to predict
        return draft
    for tag, quality in pairs:
        if tag in columns:
            columns[tag] = columns[tag].rejecting(bad_rows(quality), BAD_QUALITY)
            del columns[quality.name]
    notes.append(f"{words.counted(len(pairs), 'quality column')} applied to the values and left out")
    return replace(draft, columns=list(columns.values()), time_place=min(draft.time_place, len(columns)))
