"""Who is in a series, and where: by speaker in a script, else by how their names are used."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...base.spans import Span
from ...base.words import LETTERS, capitalized
from ..episode import Analysis
from ..recap import Recap
from ..timing import Alignment, cues_within, story_cues

_TITLES = (
    "Mr|Mrs|Ms|Miss|Dr|Doctor|Agent|Detective|Officer|Sheriff|Captain|Colonel|Major|General|"
    "Lieutenant|Sergeant|Commander|Chief|President|Senator|Professor|Coach|Uncle|Aunt|Lord|Lady|"
    "King|Queen|Prince|Princess|Sir|Ser"
)
_NOT_NAMES = {
    *_TITLES.casefold().split("|"),
    *("god", "jesus", "christ", "ok", "okay", "ma", "madam", "honor", "grace", "majesty"),
    *("mom", "mum", "mommy", "mummy", "mama", "mother", "dad", "daddy", "papa", "father"),
}
_WORD = re.compile(r"(?<![^\W\d_]['’])\b[^\W\d_]{2,}(?:['’][^\W\d_]{3,})?")  # O'Neil, but not 's
_AFTER_TITLE = re.compile(rf"\b(?:{_TITLES})\.? $", re.IGNORECASE)
_AFTER_NAME = re.compile(r"[^\W\d_],? [A-Z][a-z]+(?:['’]s)? $")
_OPENS_CALL = re.compile(
    rf"(?:^|[,.?!-]|\b(?:hey|hi|hello|thanks|thank you|morning))\s*(?:(?:{_TITLES})\.? )?$",
    re.IGNORECASE,
)
_ENDS_CALL = re.compile(r" ?(?:[,.?!…\n]|--|$)")
_BEFORE_A_THING = re.compile(r"\b(?:in|at|the|a|an|into|your|my|our) $", re.IGNORECASE)
_CONTEXT = 24  # characters before a name
_FEWEST_MENTIONS = 3
_PRESENT = 45.0  # seconds on each side of a line that calls somebody, within its scene


class _Use(NamedTuple):
    """One use of a word that may be a name, and what the words around it suggest."""

    word: str
    is_capitalized: bool
    is_inside: bool  # it does not start a sentence, so a capital means something
    is_call: bool  # as in "Ada, wait" or "Thank you, Dr. Byron."
    is_titled: bool
    is_surname: bool  # it follows another name, as in "Ada Byron" or "New York"
    is_thing: bool  # as in "in Boston" or "the Bureau"


def characters(recap: Recap) -> list[str]:
    """List the characters, first those who speak or, with no script, are named the most."""
    counts: Counter[str] = Counter()
    said = []
    for analysis in (episode.analysis for episode in recap.episodes):
        elements = (e for scene in analysis.screenplay.scenes for e in scene.elements)
        speakers = [e.speaker.title() for e in elements if e.kind == "dialogue" and e.speaker]
        counts.update(speakers)
        if analysis.alignment and not speakers:
            said += [cue.text for cue in story_cues(analysis.alignment)]
    counts.update(_people_named("\n".join(" ".join(text.split()) for text in said)))
    return [name for name, _ in counts.most_common()]


def cues_of(analysis: Analysis, name: str, until: float = math.inf) -> list[int]:
    """Find the cues that a character speaks, among those that start before `until`.

    With no script, find those that name them, and the talk around a line that is said to them.
    """
    assert analysis.alignment
    cues, wanted = [cue for cue in analysis.alignment.cues if cue.start < until], _words(name)
    spoken = [
        at
        for scene, placement in zip(
            analysis.screenplay.scenes, analysis.alignment.scenes, strict=True
        )
        for line in placement.lines
        if _is_speaker(scene.elements[line.element].speaker, wanted)
        for at in cues_within(cues, line.start, line.end)
    ]
    if spoken:
        return spoken
    found = set()
    for at, match in _mentions([" ".join(cue.text.split()) for cue in cues], name):
        found.add(at)
        if _use_of(match).is_call:
            found.update(cues_within(cues, *_talk_around(analysis.alignment, cues[at].middle)))
    return sorted(found)


def _talk_around(alignment: Alignment, time: float) -> Span:
    """The stretch in which somebody who is spoken to at this time is likely to be present."""
    spans = (span for scene in alignment.scenes for span in scene.spans)
    start, end = next(((a, b) for a, b in spans if a <= time <= b), (time, time))
    return max(start, time - _PRESENT), min(end, time + _PRESENT)


def _people_named(text: str) -> Counter[str]:
    """Count how often each person is named. A call counts twice, since it shows them present."""
    names = capitalized(text).keys() - _NOT_NAMES
    uses: dict[str, list[_Use]] = {}
    for match in _WORD.finditer(text):
        if (word := match[0].lower()) in names:
            uses.setdefault(word, []).append(_use_of(match))
    counts: Counter[str] = Counter()
    for own in filter(_is_person, uses.values()):
        ((name, _),) = Counter(use.word for use in own if use.is_capitalized).most_common(1)
        counted = (use for use in own if use.is_capitalized or use.is_call)
        counts[name] = sum(1 + use.is_call for use in counted if not use.is_surname)
    return counts


def _use_of(match: re.Match[str]) -> _Use:
    word, start = match[0], match.start()
    before = match.string[max(0, start - _CONTEXT) : start].rpartition("\n")[2]
    is_titled = bool(_AFTER_TITLE.search(before))
    after_word = before[-2:-1].isalpha()
    return _Use(
        word,
        is_capitalized=word[0].isupper() and not word.isupper(),
        is_inside=is_titled or after_word or before.endswith(", "),
        is_call=bool(_ENDS_CALL.match(match.string, match.end()) and _OPENS_CALL.search(before)),
        is_titled=is_titled,
        is_surname=not is_titled and bool(_AFTER_NAME.search(before)),
        is_thing=bool(_BEFORE_A_THING.search(before)),
    )


def _is_person(uses: Sequence[_Use]) -> bool:
    """Whether a word is written as a name, and used as a person's is."""
    inside = [use.is_capitalized for use in uses if use.is_inside]
    personal = sum(use.is_call or use.is_titled for use in uses) / len(uses)
    things = sum(use.is_thing or use.is_surname for use in uses) / len(uses)
    # Some subtitles capitalize few names. A word that is often called out is one all the same.
    least = 0.15 if personal > 0.25 and sum(inside) >= _FEWEST_MENTIONS else 0.5
    is_known = sum(1 + use.is_call for use in uses) >= _FEWEST_MENTIONS
    return is_known and sum(inside) > least * len(inside) and things < 0.2 + 2 * personal


def _words(text: str) -> list[str]:
    return LETTERS.findall(text.casefold())


def _is_speaker(speaker: str | None, wanted: list[str]) -> bool:
    """Whether a speaker's name means the wanted character.

    ADA is "Ada Byron", and ADA BYRON is "Ada" or "Byron", but ADA'S MOTHER is neither.
    """
    own = _words(speaker) if speaker else []
    if not (own and wanted) or ("s" in own and "s" not in wanted):
        return False
    return set(wanted) <= set(own) or own in (wanted[:1], wanted[-1:])


def _mentions(texts: Sequence[str], name: str) -> list[tuple[int, re.Match[str]]]:
    """Find the texts that mention the whole name, or its first word unless that is a title."""
    words = name.split()
    if not words:
        return []
    forms = [r"\s+".join(map(re.escape, words))]
    if words[0].rstrip(".").casefold() not in _NOT_NAMES:
        forms.append(re.escape(words[0]))
    # Scripts with no capitals, such as Chinese, mostly have no spaces either.
    edge = r"\b" if name.lower() != name.upper() else ""
    pattern = re.compile(rf"{edge}(?:{'|'.join(forms)}){edge}", re.IGNORECASE)
    found = [(at, match) for at, text in enumerate(texts) for match in pattern.finditer(text)]
    if any(match[0].islower() and not match.string.islower() for _, match in found):
        found = [(at, match) for at, match in found if _is_name(match)]  # "Will", but not "will"
    return found


def _is_name(match: re.Match[str]) -> bool:
    before, after = match.string[: match.start()].rstrip(), match.string[match.end() :]
    mid_sentence = before[-1:].isalpha() or before.endswith(",")
    return not match[0].islower() and (mid_sentence or not after[:1].isspace())
