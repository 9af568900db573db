"""One cell as a date and a time of day, in whichever way a locale writes them."""

import re
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

from woakelm.data.reading.number_text import plain_characters

# English, German, French, Spanish, Italian, Portuguese, Dutch, Nordic, Polish, Turkish and Russian.
_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio janeiro januari styczeń stycznia ocak январь января",
    "february februar février fevrier febrero febbraio fevereiro februari luty lutego şubat февраль февраля",
    "march märz maerz mrz mars marzo março maart mrt marts marzec marca mart март марта",
    "april avril abril aprile kwiecień kwietnia nisan апрель апреля",
    "may mai mayo maggio maio mei maj maja mayıs май мая",
    "june juni juin junio giugno junho czerwiec czerwca haziran июнь июня",
    "july juli juillet julio luglio julho lipiec lipca temmuz июль июля",
    "august août aout agosto augustus augusti sierpień sierpnia ağustos август августа",
    "september septembre septiembre settembre setembro wrzesień września eylül сентябрь сентября",
    "october oktober octobre octubre ottobre outubro październik października ekim октябрь октября",
    "november novembre noviembre novembro listopad listopada kasım ноябрь ноября",
    "december dezember décembre diciembre dicembre dezembro desember grudzień grudnia aralık декабрь декабря",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, start=1)
    for name in names.split()
    for length in (3, 4, None)
}
_WEEKDAYS = """monday tuesday wednesday thursday friday saturday sunday montag dienstag mittwoch donnerstag
    freitag samstag sonntag lundi mardi mercredi jeudi vendredi samedi dimanche lunes martes miércoles jueves
    viernes sábado domingo"""
_FILLERS = {name[:length] for name in _WEEKDAYS.split() for length in (2, 3, 4, None)} | {
    *("t", "d", "st", "nd", "rd", "th", "er", "de", "of", "at", "um", "uhr", "à", "г"),
    *"年月日号년월일",
}
_ZONE_HOURS = {
    **{"z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2, "mez": 1, "mesz": 2},
    **{"eet": 2, "eest": 3, "msk": 3, "sast": 2, "sgt": 8, "hkt": 8, "awst": 8, "jst": 9, "kst": 9},
    **{"aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13, "brt": -3, "est": -5, "edt": -4, "cdt": -5},
    **{"mst": -7, "mdt": -6, "pst": -8, "pdt": -7},
}
_SHARED_ZONES = ("cst", "ist", "ast")  # each names several zones

_HALF_DAY = r"[ap]\.? ?m\b\.?|上午|下午|午前|午後|오전|오후"
_ZONE = rf"(?:utc|gmt)? ?[-+]\d\d?(?::?\d\d)?|(?:{'|'.join([*_ZONE_HOURS, *_SHARED_ZONES])})\b"
_CLOCK_DIGITS = r"\d\d?[:h时時]\d\d?分?(?::?\d\d?秒?(?:[.,:]\d+)?)?|\d\d?\.\d\d\.\d\d(?:[.,]\d+)?"
# Used by both Python and Arrow, so it keeps to the syntax that they share.
DATE_AND_CLOCK = (
    r"(?i)^(?P<date>|.*?(?:\d{4}:|[\s_t日]))"
    rf"(?P<clock>(?:(?:{_HALF_DAY}) ?)?(?:{_CLOCK_DIGITS})(?: ?(?:{_HALF_DAY}))?"
    rf"|\d\d? ?(?:{_HALF_DAY})|\d\d?[时時点])"
    rf" ?(?P<zone>{_ZONE})?(?:\[.*\]| [a-z]{{3,4}})?(?P<year> \d{{4}})?$"
)
# Spellings that are turned into usual ones before the pattern above is tried.
REWRITES = (
    (r'^="(.*)"$', r"\1"),
    (r"^(?:'|L?DTL?#)(\d)", r"\1"),  # a spreadsheet's guard, or the type that a PLC writes
    (r"(:\d\d|\d{4}) \([A-Za-z][A-Za-z ]+ Time\)$", r"\1"),  # a browser spells the zone out
    (r" klo (\d)", r" \1"),  # Finnish
    (r"(\d) h (\d\d)$", r"\1:\2"),  # Canadian French
    (r"π\.?μ\.?$", "AM"),  # Greek
    (r"μ\.?μ\.?$", "PM"),
    # A period is dated by its start.
    (r"^(\d+[-/.]\d+[-/.]\d+ \d\d?:[\d:]+) (?:-|~|to) \d+[-/.]\d+[-/.]\d+ \d\d?:[\d:]+$", r"\1"),
    (r"^(\d+[-/.]\d+[-/.]\d+ \d\d?:\d\d)(?: - | ?~ ?| to )\d\d?:\d\d$", r"\1"),
    (r"^(\d{4})(\d\d)(\d\d)[T _-]?(\d\d)(\d\d)(\d\d)", r"\1-\2-\3 \4:\5:\6"),
    (r"^(\d{4})(\d\d)(\d\d)[T _-]?(\d\d)(\d\d)", r"\1-\2-\3 \4:\5"),
    (r"^(\d{4}[-/]\d\d?[-/]\d\d?)[-_ T](\d\d)[-.:](\d\d)[-.:](\d\d)", r"\1 \2:\3:\4"),
    (r"^(\d+[-/.]\d+[-/.]\d+)[ T](\d\d?)\.(\d\d)$", r"\1 \2:\3"),
    (r"^(\d{4}[-/]\d\d?[-/]\d\d?)[ T](\d\d)$", r"\1 \2:00"),
    (r"^(\d+[-/.]\d+[-/.]\d+)[-,:](\d\d?:)", r"\1 \2"),
    (r"^(\d\d?:[\d:.]+(?: [AP]M)?),? (\d+[-/.]\d+[-/.]\d+)$", r"\2 \1"),
    (r"^(\d\d?\.\d\d\.\d\d)$", r"\1 00:00"),  # a lone 12.03.24 is a date, though it could be a clock
)
_EPOCH = date(1970, 1, 1).toordinal()
_LONGEST = 80


class Days(NamedTuple):
    """Days since 1970 under each order of day, month and year; None where there is no such date."""

    dmy: int | None = None
    mdy: int | None = None
    ymd: int | None = None


NO_DATE = Days()


@lru_cache(maxsize=4096)
def read_date(text: str) -> Days:
    text = plain_characters(text).lower().strip(" ,:_@-")
    if len(text) > _LONGEST or re.search(r"[^\w\s,./()'-]", text):
        return NO_DATE
    text = re.sub(r"(星期|周).|\(.\)", "", text)
    numbers = re.findall("[0-9]+", text)
    words = re.findall(r"[^\W0-9_]+", text)
    months = [_MONTHS[word] for word in words if word in _MONTHS]
    if any(word not in _MONTHS and word not in _FILLERS for word in words):
        return NO_DATE
    if months and len(numbers) < 3:
        return _with_month_name(numbers, months[-1], text)
    return _all_digits(numbers, text)


def month_number(name: str) -> int | None:
    return _MONTHS.get(name.lower().rstrip("."))


def _with_month_name(numbers: list[str], month: int, text: str) -> Days:
    if len(numbers) == 1 and (len(numbers[0]) == 4 or re.fullmatch(r"\D+-\d\d", text)):
        return _fixed(numbers[0], month, 1)
    if len(numbers) != 2:
        return NO_DATE
    day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
    return _fixed(year, month, int(day))


def _all_digits(numbers: list[str], text: str) -> Days:
    if re.fullmatch(r"\d{8}t?", text):
        return _fixed(text[:4], int(text[4:6]), int(text[6:8]))
    if re.fullmatch(r"\d{4}([-/]\d\d|年\d\d?月)|\d\d?/\d{4}", text):
        month, year = sorted(numbers, key=len)
        return _fixed(year, int(month), 1)
    if len(numbers) != 3:
        return NO_DATE
    first, second, third = numbers
    if len(first) == 4 or "年" in text:
        return _fixed(first, int(second), int(third))
    return Days(
        dmy=_day(third, int(second), int(first)),
        mdy=_day(third, int(first), int(second)),
        ymd=_day(first, int(second), int(third)),
    )


def _fixed(year: str, month: int, day: int) -> Days:
    return Days(*[_day(year, month, day)] * 3)


def full_years(years: Any, are_short: Any) -> Any:
    """For one year or an array: from two digits, or from the Buddhist era, in which Thai systems count."""
    return years + are_short * (1900 + 100 * (years < 69)) - 543 * ((years >= 2500) & (years < 2600))


def _day(year: str, month: int, day: int) -> int | None:
    full_year = full_years(int(year), len(year) == 2)
    try:
        return date(full_year, month, day).toordinal() - _EPOCH if 1800 <= full_year <= 2200 else None
    except (ValueError, OverflowError):
        return None


def read_clock(text: str) -> int | None:
    """Microseconds since midnight. 24:00 is the end of the day."""
    hour, minute, second, fraction = [*re.findall("[0-9]+", text), "0", "0", "0"][:4]
    hours = int(hour)
    if half := re.search("[ap上下前後전후]", text.lower()):
        hours = hours if hours > 12 else hours % 12 + (12 if half[0] in "p下後후" else 0)
    seconds = hours * 3600 + int(minute) * 60 + int(second)
    if seconds > 86_400 or int(minute) > 59 or int(second) > 60:
        return None
    return seconds * 1_000_000 + int(fraction.ljust(6, "0")[:6])


def read_zone(text: str, american: bool) -> int | None:
    """Minutes ahead of UTC. CST counts only where the column shows that it is `american`."""
    text = text.lower()
    if offset := re.search(r"([-+])(\d\d??):?(\d\d)?$", text):
        return (-1 if offset[1] == "-" else 1) * (int(offset[2]) * 60 + int(offset[3] or 0))
    hours = -6 if american and text == "cst" else _ZONE_HOURS.get(text)
    return None if hours is None else hours * 60


def split_time(text: str) -> tuple[str, str]:
    """A cell's date and its clock. Either may be empty."""
    if len(text) > _LONGEST:
        return text, ""
    text = plain_characters(text)
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    parts = re.match(DATE_AND_CLOCK, text)
    return (parts["date"] + (parts["year"] or ""), parts["clock"]) if parts else (text, "")


def is_date(text: str) -> bool:
    return read_date(split_time(text)[0]) != NO_DATE


def is_clock(text: str) -> bool:
    day, clock = split_time(text)
    return not day and bool(clock)


def is_twelve_hour(text: str) -> bool:
    """Whether a cell ends in a clock that could lack its AM or PM."""
    return bool(re.search(r"\s(0?[1-9]|1[0-2]):\d\d(:\d\d(\.\d+)?)?$", text))
