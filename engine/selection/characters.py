"""Who is in a series, and which lines are theirs: by speaker in a script, else by mention."""

import re
from collections import Counter
from collections.abc import Sequence

from ...base.words import LETTERS, names_in
from ..episode import Analysis
from ..recap import Recap
from ..timing import cues_within

_ADDRESSED = re.compile(r", ([^\W\d_]{2,})(?=[.?!,])")
_OATHS = {"God", "Jesus", "Christ", "Lord", "Sir", "Mr", "Mrs", "Ms", "Dr", "OK", "Okay"}


def characters(recap: Recap) -> list[str]:
    """List the characters, most heard first. With no script, use the names that are addressed."""
    lines: Counter[str] = Counter()
    said = []
    for analysis in (episode.analysis for episode in recap.episodes):
        elements = (e for scene in analysis.screenplay.scenes for e in scene.elements)
        speakers = [e.speaker.title() for e in elements if e.kind == "dialogue" and e.speaker]
        lines.update(speakers)
        if analysis.alignment and not speakers:
            said += [cue.text for cue in analysis.alignment.cues]
    addressed = set(_ADDRESSED.findall("\n".join(said))) - _OATHS
    lines.update({name: count for name, count in names_in(said).items() if name in addressed})
    return [name for name, _ in lines.most_common()]


def cues_of(analysis: Analysis, name: str) -> list[int]:
    """Find the cues that a character speaks or, if there are none, those that name them."""
    assert analysis.alignment
    cues, wanted = analysis.alignment.cues, _words(name)
    spoken = [
        at
        for scene, placement in zip(
            analysis.screenplay.scenes, analysis.alignment.scenes, strict=True
        )
        for line in placement.lines
        if _is_speaker(scene.elements[line.element].speaker, wanted)
        for at in cues_within(cues, line.start, line.end)
    ]
    return spoken or _mentions([cue.text for cue in cues], name)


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


def _mentions(texts: Sequence[str], name: str) -> list[int]:
    """Find the texts that mention the whole name, or its first word unless that is a title."""
    words = name.split()
    if not words:
        return []
    forms = [r"\s+".join(map(re.escape, words))]
    if words[0].rstrip(".").title() not in _OATHS:
        forms.append(re.escape(words[0]))
    # Scripts with no capitals, such as Chinese, mostly have no spaces either.
    edge = r"\b" if name.lower() != name.upper() else ""
    pattern = re.compile(rf"{edge}(?:{'|'.join(forms)}){edge}", re.IGNORECASE)
    found = [(at, match) for at, text in enumerate(texts) for match in pattern.finditer(text)]
    if any(match[0].islower() and not match.string.islower() for _, match in found):
        found = [(at, match) for at, match in found if _is_name(match)]  # "Will", but not "will"
    return list(dict.fromkeys(at for at, _ in found))


def _is_name(match: re.Match[str]) -> bool:
    before, after = match.string[: match.start()].rstrip(), match.string[match.end() :]
    mid_sentence = before[-1:].isalpha() or before.endswith(",")
    return not match[0].islower() and (mid_sentence or not after[:1].isspace())
