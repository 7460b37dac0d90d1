"""Words whose meaning depends on who says them or when, such as "my" and "tomorrow".

Equal texts that hold one may be different facts. A word that is listed in error costs only a second
fact, and only between two speakers or two days, so the lists lean towards including it.
"""

from datetime import date
from functools import cache, lru_cache

import regex

_SPEAKER = """
    i im ive me my mine myself
    ich mich mir mein(?:e[mnrs]?)? ik mij mijn je j(?=['’]) moi mes yo mi mis m[ií][oa]s? conmigo
    estoy tengo vivo quiero prefiero miei mie meus? minhas? mim sou sono estou tenho moro
    jag jeg mig mitt
    mina mnie mój moj[ae] mam jestem jsem můj minä minun olen benim bana tôi saya aku εγώ μου
    я мне меня мной мо[йяёеию] моего моей моих мені мене мій أنا אני שלי לי मैं मेर[ाीे] मुझे
    나는 나의 내 내가 저는 저의 제가
"""
_SPEAKER_UNSPACED = "我(?!们|們)|私(?=[はのがにをも])|僕|俺|わたし|ฉัน|ผม"
# These are English words or names too, and count only beside a sign of another language.
_SPEAKER_ELSEWHERE = "soy mon ma min ben eu io ho"
_NOT_ENGLISH = "el la los las al del de que es est le les un une il di che bir à é è"
_SPEAKERS = """
    we us our ours ourselves wir uns unser(?:e[mnrs]?)? wij ons onze nous notre nos nosotr[oa]s
    nuestr[oa]s? noi nostr[oaie] nós noss[oa]s? мы нас нам наш[аеи]?
"""
_SPEAKERS_UNSPACED = "我们|我們|私たち|우리"

_NEAR = "this|next|last|coming|past"
_COUNT = r"[\w.-]+|a\sfew|a\scouple\sof"
_UNITS = "minute|min|hour|day|week|fortnight|month|year"
_WEEKDAYS = "(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
_DAYS = f"{_WEEKDAYS}|morning|afternoon|evening|night"
_MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"
# After these, a word for a time is a habit or counts from something else: "the last Friday".
_NOT_FROM_NOW = (
    "(?<!(?:in|over|within|for)\\s)the|every|each|jede[nrs]?|am|guten|elke|la|cada|chaque|ogni"
)
_ACRONYMS = ("US", "EU", "IO", "MA", "MI", "IM")
_FROM_THE_DAY = rf"""
    today tonight tomorrow tmrw yesterday (?:{_NEAR})\s(?:{_DAYS})
    in\s(?:{_COUNT})\s(?:{_UNITS})s? (?:{_UNITS})s?\s(?:ago|from\snow)
    heute (?:über)?morgen (?:vor)?gestern vandaag gisteren vanavond aujourd['’]hui demain hier
    ce\s(?:soir|matin) hoy mañana ayer anoche esta\s(?:noche|tarde) oggi (?:dopo)?domani ieri
    stasera hoje amanhã ontem i\s?dag i\s?morgon i\s?går dziś dzisiaj jutro wczoraj bugün yarın
    dün сегодня (?:после)?завтра (?:поза)?вчера сьогодні вчора اليوم غدا أمس היום מחר אתמול आज कल
"""
_FROM_THE_DAY_UNSPACED = "[今明昨后後前][天日]|今[晚夜朝]|오늘|내일|어제|วันนี้|พรุ่งนี้|เมื่อวาน"
_NEAR_ELSEWHERE = (
    r"(?:diese|nächste|letzte)[mnrs]?|deze|volgende?|vorige?|cette|ce|est[ae]|quest[ao]|"
    r"próxim[ao]|prossim[ao]|(?:эт|следующ|прошл)\w+"
)
_AFTER_ELSEWHERE = r"prochaine?|derni[eè]re?|que\s(?:viene|vem)|pas+ad[ao]|scors[ao]|prossim[ao]"
_PERIODS = {
    "week": ("week|weekend|sprint", r"woche|week|semaine|semana|settimana|недел\w", "[周週]|星期"),
    "month": ("month|quarter", r"monat|maand|mois|mes|mese|mês|месяц\w?", "[个個]?月"),
    "year": (
        f"year|spring|summer|autumn|fall|winter|{_MONTHS}",
        r"jahr|jaar|année|año|anno|ano|год\w?",
        "年",
    ),
}


def names_the_speaker(text: str, plural: bool = False) -> bool:
    """Whether the text says "I" or "my", or with `plural` also "we" or "our"."""
    return (
        _holds(text, _SPEAKER, _SPEAKER_UNSPACED)
        or (plural and _holds(text, _SPEAKERS, _SPEAKERS_UNSPACED))
        or (_holds(text, _SPEAKER_ELSEWHERE) and _holds(text, _NOT_ENGLISH))
    )


def means_another_time(text: str, one: date, other: date) -> bool:
    """Whether the text, said on these two days, points to two times, as "next week" may."""
    if one == other:
        return False
    text = regex.sub(rf"(?i)\b(?:{_NOT_FROM_NOW})\s+(?:{_NEAR}|morgen|mañana)\b", "", text)
    if _holds(text, _FROM_THE_DAY, _FROM_THE_DAY_UNSPACED):
        return True
    differs = {
        "week": one.isocalendar()[:2] != other.isocalendar()[:2],
        "month": (one.year, one.month) != (other.year, other.month),
        "year": one.year != other.year,
    }
    return any(
        _holds(
            text,
            rf"(?:{_NEAR})\s(?:{english}) (?:{_NEAR_ELSEWHERE})\s(?:{others}) "
            rf"(?:{others})\s(?:{_AFTER_ELSEWHERE})",
            f"[这這本上下今来先明去昨](?:{unspaced})",
        )
        for period, (english, others, unspaced) in _PERIODS.items()
        if differs[period]
    )


@lru_cache(maxsize=64)  # A new text is asked about once for each of its candidates.
def _holds(text: str, words: str, unspaced: str = "(?!)") -> bool:
    found = _pattern(words, unspaced).finditer(" ".join(text.split()))
    return any(word[0] not in _ACRONYMS or text.isupper() for word in found)


@cache
def _pattern(words: str, unspaced: str) -> regex.Pattern[str]:
    """A word inside a flag or an abbreviation ("i.e.") does not count."""
    spaced = "|".join(words.split())
    return regex.compile(rf"(?<![\w.-])(?:{spaced})(?![\w-]|\.\w)|{unspaced}", regex.IGNORECASE)
