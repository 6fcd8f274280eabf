"""The wordings that the abstractor may write for a sentence.

Left free, a small T5 writes headlines and gives one person's deeds to another. So its decoder is
held to these: the sentence without some of its openings, asides and endings, and with a name from
the sentence before in place of "He" or "She".
"""

import re
from collections.abc import Iterator
from itertools import combinations, product

from engine.editnet.faithful import has_negation, is_faithful
from engine.editnet.grammar import (
    ADVERB,
    AUXILIARY,
    DETERMINER,
    PREPOSITION,
    SAYING,
    VERB,
    any_of,
    has_subject_only,
    is_complete,
    main_verbs,
)

_LONGEST_SENTENCE = 500  # characters
_FEWEST_WORDS = 6
_MOST_ASIDES = 3

_DASH = r"(?: --? | ?[—] ?| – )"
_DAY = (
    r"(?:on |late |early |last |this )?(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|yesterday)"
    r"(?: morning| afternoon| evening| night)?(?![\w'’-]|,? (?:\d|[A-Z][a-z]+ \d)| and| or| to \w+day)"
)
_OFFICIAL = re.compile(
    r"\b(?:officials?|police|authorities|spokes\w+|agency|ministry|department|office|statement"
    r"|reported|media|CNN|researchers|study|announced|confirmed|sheriff|website)\b",
    re.IGNORECASE,
)
_TRAILING_SOURCE = re.compile(
    rf",[\"'”’]? (?:according to |(?!and |but |who|which|after |as |when |where |while |\w+ing )"
    rf"(?:(?!{AUXILIARY})[^\s,]+ ){{0,12}}?{SAYING}).*$"
)
_LEADING_SOURCE = re.compile(
    rf"(?:[^\s,]+ ){{1,7}}?(?:said|say|says|announced|confirmed|reported) (?:{_DAY} )?"
    rf"(?:that )?(?={DETERMINER}|[A-Z\d]|at least)(?!its|his|her|their|{_DAY})"
)
_CONNECTIVE = re.compile(
    r"(?:But|And|Yet),? (?!so\b|yet\b|while)|(?:However|Meanwhile|Still|Also|Indeed|Moreover"
    r"|Furthermore|Instead|In addition|In fact|Additionally|Finally|Now), "
)
_INTRODUCTION = re.compile(
    any_of(
        "In On At After As While Although Though Despite With During Following Earlier Last"
        r" Speaking Just Amid Known Born"
    )
    + rf"[^,]*(?:, [A-Z\d][\w.]*(?: [A-Z]\w+)?(?=,))?, (?={DETERMINER}|[A-Z]|he |she |they |police )"
)
_ASIDES = [
    re.compile(r" \([^()]*\)(?=[ ,.])"),
    re.compile(rf"{_DASH}(?:(?!{_DASH}).)+{_DASH[:-1]})(?<= )(?=\w)"),
    re.compile(r"(?<=[a-z]), (?:aged )?\d\d?,(?= [a-z])"),
    re.compile(rf"(?<= ){any_of('also currently already actually eventually')} (?=[a-z])"),
]
_WHEN = re.compile(rf"(\w+) {_DAY}")
_NEEDS_ITS_DAY = re.compile(
    rf"{PREPOSITION}|{AUXILIARY}|{DETERMINER}|[A-Z].*|since|until|before|after|than|and|or|next"
    r"|every|each|through|last|late|early"
)
_APPOSITION = re.compile(
    rf", (?=who|which|a |an |the |one of|aged |from |of |\d|known |including |now |\w+ed )"
    rf".+?,(?= (?:{ADVERB} )?{VERB})"
)
_CLAUSE_END = re.compile(
    rf";|{_DASH}|, (?={DETERMINER}|\w{{2,}}ing |"
    + any_of("and but who which where when after as while with before because despite just one")
    + rf")| (?={any_of('after while when because despite following during amid but')})"
    rf"| (?=and (?:{ADVERB} )?{VERB})"
)
_PHRASE_END = re.compile(
    rf"(?:(?:{DETERMINER}|\d[\d,.]*)(?: [\w'’-]+){{0,2}} [\w-]+|[A-Z][\w-]+)(?<!ed)(?<!ing)$"
)
_PHRASE = re.compile(rf" (?={any_of('in on at for with near as before from')})|, (?=[A-Z]\w+[,.])")
_NEEDS_ITS_SCOPE = re.compile(
    r"\b(?:\w{3,}est|first|last|most|least|best|worst|all|every|same|as|such|between|both|so)\b"
)
_CANNOT_END = re.compile(
    rf"\b(?:{PREPOSITION}|{DETERMINER}|{AUXILIARY}|{SAYING}|{ADVERB}|and|or|but|that|even|shortly"
    r"|soon|comes?|came|happened|occurred|began|be|been|(?:minute|hour|day|week|month|year)s?)$"
)
_NAMED_SUBJECT = re.compile(rf"((?:[A-Z][a-z]+ ){{1,3}})(?={VERB})(?!{SAYING})[^A-Z]*$")


def drafts(sentence: str, before: str = "") -> list[str]:
    """The sentence itself first. `before` is the sentence that precedes it."""
    text = re.sub(r" \.$", ".", " ".join(sentence.split()))
    if len(text) > _LONGEST_SENTENCE or not text.endswith("."):
        return [text]
    body, sources = _without_source(text[:-1])
    found = {text: None}
    for opened in _openings(body, before):
        for ended in _endings(opened):
            for short, source in product(_without_asides(ended), sources):
                if len(short.split()) >= _FEWEST_WORDS:
                    found[_finished(short + source)] = None
    chunk = f"{before} {text}"
    return [draft for draft in found if draft == text or is_faithful(draft, text, chunk)]


def _finished(text: str) -> str:
    first = text.split()[0]
    text = text[0].upper() + text[1:] if first.islower() else text  # not iPhone or eBay
    return text if text.endswith(".") else f"{text}."


def _without_source(text: str) -> tuple[str, list[str]]:
    """The statement, and what may follow it. Only an official's report can stand as a fact."""
    source = _TRAILING_SOURCE.search(text)
    if not source:
        return text, [""]
    body = text[: source.start()]
    speaker = source[0].split(", ")[1] if source[0].startswith(", ") else ""
    optional = _OFFICIAL.search(speaker) and is_complete(body)
    return body, [source[0], ""] if optional else [source[0]]


def _openings(text: str, before: str) -> Iterator[str]:
    yield text
    for pattern in (_CONNECTIVE, _INTRODUCTION, _LEADING_SOURCE):
        opening = pattern.match(text)
        if not opening or (pattern is _LEADING_SOURCE and not _OFFICIAL.search(opening[0])):
            continue
        rest = text[opening.end() :]
        if pattern is _CONNECTIVE or is_complete(rest):
            text = rest
            yield text
    pronoun, subject = re.match("(He|She) ", text), _NAMED_SUBJECT.match(before)
    if pronoun and subject and re.search(r"\bhis\b" if pronoun[1] == "He" else r"\bher\b", before):
        if not re.match(rf"(?i:{DETERMINER}|he |she |it |they |there |but |and )", subject[1]):
            yield subject[1] + text[pronoun.end() :]


def _endings(text: str) -> Iterator[str]:
    yield text
    cuts = [cut.start() for cut in _CLAUSE_END.finditer(text)]
    for cut in _PHRASE.finditer(text):
        kept = text[: cut.start()]
        if _PHRASE_END.search(kept) and not _NEEDS_ITS_SCOPE.search(kept):
            cuts.append(cut.start())
    for cut in sorted(set(cuts)):
        kept, lost = text[:cut].rstrip(",;"), text[cut:]
        if has_negation(kept) and not lost.startswith((",", ";")):
            continue  # "did not leave" is not "did not leave because of it"
        if is_complete(kept) and not main_verbs(lost) and not _CANNOT_END.search(kept):
            yield kept


def _without_asides(text: str) -> Iterator[str]:
    spans = [found.span() for pattern in _ASIDES for found in pattern.finditer(text)]
    spans += [
        (found.end(1), found.end())
        for found in _WHEN.finditer(text)
        if not _NEEDS_ITS_DAY.fullmatch(found[1])
    ]
    if (found := _APPOSITION.search(text)) and _is_subject(text[: found.start()]):
        spans.append(found.span())
    spans = sorted(sorted(set(spans), key=lambda span: span[0] - span[1])[:_MOST_ASIDES])
    for count in range(len(spans) + 1):
        for chosen in combinations(spans, count):
            if all(a[1] <= b[0] for a, b in zip(chosen, chosen[1:], strict=False)):
                yield _without(text, chosen)


def _is_subject(text: str) -> bool:
    opens_otherwise = re.match(rf"(?i:{PREPOSITION}|{ADVERB}|after|last|but|and|\w+ing )", text)
    return "," not in text and not opens_otherwise and has_subject_only(text)


def _without(text: str, spans: tuple[tuple[int, int], ...]) -> str:
    for start, end in reversed(spans):
        joins_words = text[start - 1] != " " and text[end : end + 1].isalnum()
        text = text[:start] + " " * joins_words + text[end:]
    return text
