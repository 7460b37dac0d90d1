"""What the guards know of English: its closed classes, and how common a word is."""

from collections.abc import Mapping
from functools import cache

import regex

from mwe_core.text import ARTICLES, NEGATIONS, NUMBER_WORDS, STOP_WORDS, index_terms


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _stems(text: str) -> frozenset[str]:
    return frozenset(index_terms(text))


ARTICLE = ARTICLES["en"]
PRESENT = _words("am is are do does")
PAST = _words("was were had did")
BE = _words("am is are was were be been being")
AUXILIARY = BE | PRESENT | PAST | _words("has have")
MODAL = _words("can could may might must shall should will would ought")
RELATIVE = _words("who whom whose which that where when")
PREPOSITION = _words("""
    about above across after against along among around at before behind below beneath beside
    between beyond by down during for from in inside into near of off on onto out outside over
    per since through throughout to toward towards under until up upon via with within without
""")
# Only prepositions of one group may stand in for each other.
ALIKE_PREPOSITIONS = [
    _words(group)
    for group in (
        "in inside into at on onto upon during",
        "near by beside",
        "near to",
        "to into onto toward towards",
        "across along through throughout",
        "under beneath",
        "of in from",
        "off from",
    )
]
CONJUNCTION = _words("and or but nor if unless because although though while whereas so then")
# What follows one of these has a time of its own.
REPORTING = _words("""
    say says said tell tells told ask asks asked announced reported decided agreed confirmed
    learned heard wrote promised thinks thought noted found
""")
MONTH = _words("""
    january february march april may june july august september october november december
""")
CALENDAR = MONTH | _words("""
    monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays
    thursdays fridays saturdays sundays today tomorrow yesterday tonight noon midnight
""")
UNIT = _words("""
    second minute hour day night week weekday weekend fortnight month year decade century
    morning afternoon evening spring summer autumn winter hourly daily nightly weekly monthly
    quarterly gram kilogram milligram pound ounce ton tonne metre meter kilometre kilometer
    mile yard inch litre liter gallon pint teaspoon tablespoon degree percent cent dollar euro
    byte kilobyte megabyte gigabyte terabyte
""")
# The model takes one of these for another, or for nothing, too readily.
DECISIVE = (
    NEGATIONS
    | NUMBER_WORDS
    | CALENDAR
    | MODAL
    | _words("""
        all every each any both either only most least more less fewer few many several
        always often usually sometimes rarely seldom hardly almost nearly still again
        probably possibly perhaps maybe approximately roughly exactly
        if unless or because so except before after until since above below within
        next last previous
        i me my we us our you your he him his she her they them their
        north south east west left right
    """)
)
# Verbs that say how firm a thing is.
STANCE = _stems("want plan hope prefer like love need require recommend allow try intend expect")
# Things that people name, or pick from a fixed list.
NAMED_THINGS = _stems("""
    name codename hostname username nickname alias title password passphrase word keyword code
    label tag category type status state stage phase priority severity level mode size format
    theme font layout role permission tier edition version option flag parameter argument
    variable property attribute value policy profile template preset strategy
    branch repo repository commit file folder directory path drive volume partition bucket
    database schema table column field index view queue topic channel inbox account workspace
    script command function method class module package library plugin target hook job task
    pipeline workflow endpoint route event error exception service server host cluster node
    namespace container environment region zone network domain project app tool
    button menu tab page panel dashboard sheet section team group room
""")
# What follows one of these with no article is a command, a key or a value.
INVOKING = _stems(
    "run execute type enter use pass call press click select choose return print reply"
)
ASSIGNING = _stems("set default move rename switch change mark label tag flag save known configure")
# What has degrees is a description, and no value.
DEGREE = _words("very really quite rather fairly extremely too")
SIZE = _words("big large huge giant enormous small little tiny young old")
FUNCTION = (
    STOP_WORDS
    | AUXILIARY
    | RELATIVE
    | PREPOSITION
    | CONJUNCTION
    | _words("also here someone somebody something please")
)

# Counts in the dictionary, which was drawn from 1.6 billion words. "Warfarin" has 77.
_COMMON = 500
_KNOWN_SHARE = 0.75
_CONTRACTION = regex.compile(r"n['’]t\b")
_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}]*+").findall


def is_english(text: str) -> bool:
    words = _LETTERS(_CONTRACTION.sub("", text))
    # Names are in no dictionary, so they are left out where letter case shows them.
    plain = [word for word in words if not word[0].isupper()] or words
    known = [word.lower() in _counts() or word.lower() in FUNCTION for word in plain]
    if words and words[0].lower() in FUNCTION:
        known.append(True)
    return any(known) and sum(known) >= _KNOWN_SHARE * len(known)


def is_common(word: str) -> bool:
    return _counts().get(word, 0) >= _COMMON


@cache
def _counts() -> Mapping[str, int]:
    from spellchecker import SpellChecker

    return SpellChecker(language="en").word_frequency.dictionary
