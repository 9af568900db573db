"""What plants call things: states, units and the roles of columns. Everything is matched in lower case."""

import re


def _listed(words: str) -> frozenset[str]:
    return frozenset(word.strip() for word in words.split(","))


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile("|".join(words.split()), re.IGNORECASE)


# Never a category, so missing in a text column too.
_MARKERS = _listed("""
    nan, -nan, nan%, nat, null, (null), <null>, \\n, n/a, n.a., #na, <na>, n/d, k.a., 1.#qnan, -1.#ind,
    1.#ind, i/o timeout, calc failed, pt created, no data, nodata, no sample, no result, bad input,
    bad value, scan off, comm fail, intf shut, arc off-line, not connect, over range, under range,
    out of serv, tag not found
""")
_MARKER_SHAPES = re.compile(r"[-–—?*#/._]+|#[^\W\d][\w/ ]*[!?]|#(n/a|nv|n/d|n/b)|err:\d+|\[-\d+\] .*")
_INFINITE = re.compile(r"[-+−]?(inf|infinity|∞|1\.#inf)")
# Missing among numbers, but possibly a category among words.
_STATES = _listed("""
    na, none, nil, missing, bad, error, err, fail, failed, fault, invalid, shutdown, offline, off, timeout,
    configure, overflow, underflow, ovr, uncertain, unknown, nd, n.d., bdl, <lod, <loq, <dl, <mdl, pending,
    maintenance, calibration, cal, n.n., n.b., <bg, <nwg, fehler, störung, ungültig, erreur, défaut,
    无, 无数据, 坏点, 故障, 停机, 未检出
""")

_UNIT_ATOM = r"""(?:
    (?:[kmµμunpgcdht]|da)?(?:m|g|l|pa|bar[ag]?|w|wh|va|varh?|v|a|j|hz|s|n|mol|cal|t|ohm|ω)
    |[°º]\ ?[cfk]?|deg(?:rees?)?\.?\ ?[cfk]?|[cfk℃℉]|(?:wt|vol|mol|v|w)?[-. ]?[%‰](?:\ ?(?:rh|wt|vol))?
    |pp[mbt][vw]?|psi[ag]?|atm|torr|(?:mm|in)\ ?(?:hg|h2o|wc)|rpm|ph|ntu|cp|cst|db|rh|brix|api|hp|pct|percent
    |h|hrs?|hours?|min|mins|sec|secs|seconds?|minutes?|d|days?|u|nm3|sm3|ft|in|lbs?|klb|gal|gp[mhd]|bbl|bpd
    |[as]?cf[mhd]|mmscfd|(?:mm)?btu|tph|tons?|tonnes?|mph|miles|meters?|volts?|amps?|watts?|celsius|kelvin
    |[$€£¥]|eur|usd|吨|度|米|千克|元
)\^?-?[23²³]?"""
_UNIT = re.compile(rf"(?:1?/)?{_UNIT_ATOM}(?:[/·*]{_UNIT_ATOM}){{0,3}}", re.IGNORECASE | re.VERBOSE)

DATE_NAME = _any_of("""
    (?<!up)(?<!vali)date stamp(?!ing) zeitstempel datum fecha ^data$ ^dag$ ^dt$ ^ts$ epoch unix
    日期 时间戳 日時 дата
""")
TIME_NAME = _any_of(
    f"{DATE_NAME.pattern} (date.?)?time(.?stamp)? zeit heure hora ^ora$ tijd ^tid$ czas 时间 时刻 時間 время"
)
YEAR_NAME = _any_of("year yr yy yyyy jahr année annee año ano anno jaar år rok год 年 年份")
MONTH_NAME = _any_of("month mon mo mm monat mois mes mês mese maand måned månad miesiąc месяц 月 月份")
DAY_NAME = _any_of("day dy dd day.?of.?month tag jour día dia giorno dag dzień день 日")
DAY_OF_YEAR_NAME = _any_of("doy jday day.?of.?year julian.?day")
HOUR_NAME = _any_of("hour hr he hour.?ending stunde heure hora 小时")
CLOCK_HOUR_NAME = _any_of(f"{HOUR_NAME.pattern} hh uur час 时 時")
MINUTE_NAME = _any_of("minutes? min mn mm minuto minuut минута 分 分钟")
SECOND_NAME = _any_of("seconds? sec ss sekunde seconde segundo секунда 秒")
DOUBTFUL_MINUTE_NAME = _any_of("min mn mm")  # or a minimum, manganese, or rain
TAG_NAME = _any_of(r"""
    (tag|var|variable|point|signal|sensor|item|param|parameter|channel|metric)[\s_]?(name|id|index|path)?
    name path ip_name _field analyte analysis determinand component
    messstelle 位号 测点 测点名称 点名 标签 标签名 变量 变量名 参数
""")
PLACE_NAME = _any_of(r"""
    (sampl(e|ing)[\s_]?)?(point|location|site|station|stream|device|equipment|asset|machine)[\s_]?(name|id)?
    probenahmestelle anlage 取样点 采样点 设备 设备名称
""")
LIMIT_NAME = _any_of(r"""
    [lu][sc]l target nominal specs? specification limits? sollwert grenzwert 上限 下限
    (spec|lower|upper|low|high|min|max)\.?[\s_](spec|limit|min|max|low|high)\.?([\s_]limit)?
""")
VALUE_NAME = _any_of(r"""
    (var|tag|int|float|real|num|v|ip_trend|ip_input)?[\s_]?value[y]? val result reading
    (mess)?wert valeur valor valore waarde 值 数值 测量值 значение
""")
QUALITY_NAME = _any_of("""
    qualit integrity status valid ^good$ ^flags?$ ^confidence$ calidad güte 质量 品质 状态
""")
UNIT_NAME = _any_of(r"(eng\w*[\s_.]?)?units?(abbreviation)? uom eu einheit unité unidad 单位")
BOOKKEEPING_NAME = _any_of(rf"""
    {TIME_NAME.pattern} {QUALITY_NAME.pattern}
    (^|[\s_])(id|no|index|row|ms|key)$ milli marker ^column\s\d ^#$ 序号
""")
BAD_QUALITY = _any_of("""
    bad uncertain doubt question invalid fail error timeout schlecht ungültig mauvais malo 坏 无效
""")
ROW_COUNT = re.compile(r"\(?\d+ rows?(\(s\))?( affected| selected)?[.)]?")  # ends a database's answer
STATISTIC = re.compile(
    r"""(grand\ |sub|daily\ |monthly\ |shift\ )?(
        totals?|sum|average|avg|mean|median|min(imum)?|max(imum)?|count|range|variance
        |st(an)?d(ard)?\.?\ ?(dev(iation)?)?|stdev|summe|gesamt|mittel(wert)?|durchschnitt|anzahl
        |moyenne|somme|promedio|m[eé]dia|suma|totale|totaal|gemiddelde|m[ií]nimo|m[aá]ximo
        |合计|总计|小计|平均值?|均值|最大值?|最小值?|标准差|итого|среднее
    )[.:：]?""",
    re.IGNORECASE | re.VERBOSE,
)


def is_infinite(text: str) -> bool:
    return bool(_INFINITE.fullmatch(text.lower()))


def is_marker(text: str) -> bool:
    """Whether a cell can mean nothing but a missing value."""
    text = text.lower()
    return text in _MARKERS or bool(_MARKER_SHAPES.fullmatch(text)) or is_infinite(text)


def is_state(text: str) -> bool:
    return text.lower() in _STATES


def is_usual_category(text: str) -> bool:
    """Whether a state is also a likely label, as in a column of defects that are all "None"."""
    return text.lower() in ("na", "none", "nil", "off", "unknown")


def is_unit(text: str) -> bool:
    return len(text) <= 24 and bool(_UNIT.fullmatch(text))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(text: str) -> str:
    """A user's cell, short enough for a message."""
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= 40 else f'"{text[:39]}…"'


def listed(names: list[str]) -> str:
    shown = ", ".join(quoted(name) for name in names[:8])
    return shown if len(names) <= 8 else f"{shown} and {len(names) - 8:,} more"
