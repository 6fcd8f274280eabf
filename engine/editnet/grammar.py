"""Just enough English to tell whether some words hold a clause's main verb."""

import re


def any_of(words: str) -> str:
    """A pattern for one whole word from a list."""
    return rf"(?:{'|'.join(words.split())})(?![\w'’-])"


DETERMINER = any_of("the a an its his her their our this these those several many some two three")
PREPOSITION = any_of("in on at of for with by from to into over under about between against as")
SAYING = any_of(
    "said says say told tells added adds wrote writes reported reports announced confirmed argued"
    " argues explained explains noted notes warned warns insisted insists stated states believes?"
    " believed thinks? thought suggests? suggested fears? feared admitted revealed"
)
AUXILIARY = any_of(
    "is are was were am has have had will would can could may might must should does do did"
    r" cannot \w+n['’]t (?:[Ii]t|[Hh]e|[Ss]he|[Tt]hat|[Tt]here)['’]s \w+['’](?:re|ve|ll|d|m)"
)
_PAST = any_of(
    r"[a-z]{2,}[a-df-z]ed used agreed freed beat became began bought broke brought built came"
    " caught chose cut drew drove fell felt fled flew fought found gave got grew heard held hit"
    " kept knew led left lost made meant met paid put ran rose sank sat saw sent set shook shot"
    " sold sought spent spoke stole stood struck swept taught threw took went withdrew woke won"
    " wore"
)
_PRESENT = any_of(
    "appears? becomes? comes? continues? faces gets? gives? goes includes? makes? remains? seems?"
    " takes? wants?"
)
_PRESENT_WITH_OBJECT = rf"[a-z]{{2,}}[^\Wsu]s(?= {any_of('the a an its his her their')})"
VERB = rf"(?:{AUXILIARY}|{SAYING}|{_PAST}|{_PRESENT}|{_PRESENT_WITH_OBJECT})"
ADVERB = any_of(r"[a-z]{2,}ly not also now still just never already since once all both then later")

_OPENS_CLAUSE = any_of(
    "who whom whose which that when where while whilst because although though if unless whether"
    " what how why but"
)
_MAY_OPEN_CLAUSE = any_of("after before as since until once and or so")
_VERB_GROUP = rf"{VERB}(?: (?:{ADVERB} )*(?:{VERB}|be\b|been\b|being\b))*"
_NOT_FINITE = (
    rf"(?:{DETERMINER}|{PREPOSITION}|be|been|being|having)(?: {ADVERB})? (?!{AUXILIARY}){VERB}"
    rf"|(?:to|having) {_VERB_GROUP}"
)
_PARTS = re.compile(
    rf"(?<![\w'’-])(?:{_NOT_FINITE}|(?P<verb>{_VERB_GROUP})"
    rf"|(?P<opener>(?i:{_OPENS_CLAUSE}))|(?P<maybe>(?i:{_MAY_OPEN_CLAUSE})))"
)
_REPORTING = re.compile(rf"\b{SAYING}$")


def main_verbs(text: str) -> list[str]:
    """The finite verbs that no word such as "who" or "because" has claimed for its own clause."""
    verbs, waiting, maybe = [], 0, False
    for part in _PARTS.finditer(text):
        waiting += part.lastgroup == "opener"
        maybe |= part.lastgroup == "maybe"
        if part.lastgroup == "verb":
            if waiting:
                waiting -= 1
            elif not maybe:
                verbs.append(part[0])
            maybe = False
    return verbs


def is_complete(text: str) -> bool:
    """It has a main verb, and every clause that it opens, by "who" or "said", has a verb too."""
    owed = 1
    for part in _PARTS.finditer(re.sub(r"\b(?=that\b)(?<=said |says )that", "", text)):
        if part.lastgroup == "verb":
            owed = max(owed - 1, 0) + bool(_REPORTING.search(part[0]))
        elif part.lastgroup == "opener" and part.start():
            owed += 1
    return owed == 0


def has_subject_only(text: str) -> bool:
    return not any(part.lastgroup in ("verb", "opener") for part in _PARTS.finditer(text))
