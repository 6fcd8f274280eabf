"""What a track's name and text say about it."""

import re
from dataclasses import replace
from itertools import takewhile

from ..cue import Cue, SubtitleTrack, in_order
from ..language import language_of_tag, language_of_text
from .markup import plain_text

_FORCED = re.compile(r"\b(?:forced|foreign)\b")
_SIGNS = re.compile(r"\bsigns\b")
_LIKE_SIGNS = re.compile(r"\b(?:signs|songs?|karaoke|lyrics|titles|text|op|ed)\b")
_FULL = re.compile(r"\b(?:full(?! signs| dub| ?hd)|complet[aeo]?s?)\b")
_DIALOGUE = re.compile(r"\bdi[aá]log")  # "Dialogue + Signs" is full; "Foreign dialogue" is not
_HEARING_IMPAIRED = re.compile(r"\b(?:sdh|cc|hearing.impaired)\b")
# A bare "no" may be Norwegian, as in "Film.no.forced.srt".
_DENIED = re.compile(r"\b(?:no (?!forced|sdh)|(?:non|not|without|w/o|excl\w*)\W+)\w+")
_ADDED = re.compile(r"(?:[+&]|\b(?:and|with|w/|plus|incl\w*)\W).*|[^(\[,]*\bincluded")
_KIND = re.compile(
    r"forced|foreign|signs|songs|sdh|cc|hearing|impaired|default|full|subs?|subtitles?|captions?"
    r"|dialog(?:ue)?|track|und|brazilian|latin|american|european|canadian|simplified"
    r"|traditional",
    re.IGNORECASE,
)
_LEAST_LETTERS = 200  # to tell a language by
_MOST_SIGNS = 500  # different lines; a film has about a thousand


def finished(track: SubtitleTrack, label: str) -> SubtitleTrack:
    """Sort a track and set its language and flags. `label` is a title, or such as "en.forced"."""
    cues, signs = _ordered(track.cues), _ordered(track.signs)
    text = plain_text(" ".join(cue.text for cue in (cues or signs)[:600]))
    stated = track.language or language_of_label(label)
    told = language_of_text(text) if len(text) >= _LEAST_LETTERS else None
    # Muxers tag anything as English, which the text tells reliably. Between two other languages the
    # tag wins, since the text may confuse close ones.
    trusted = stated and "en" not in (stated, told)
    # A film may be called "Signs" or "Foreign Affairs", and its tracks named after it.
    is_whole = len({cue.text for cue in cues}) > _MOST_SIGNS and "forced" not in label.lower()
    return replace(
        track,
        cues=cues,
        signs=signs,
        language=stated if trusted else told or stated,
        forced=track.forced or (is_forced(label) and not is_whole),
        hearing_impaired=track.hearing_impaired or bool(_HEARING_IMPAIRED.search(_said(label))),
    )


def is_forced(label: str) -> bool:
    """Whether the label says that a track has only signs or foreign lines."""
    said = _said(label)
    own = _ADDED.sub("", said)  # "English + Signs" is the English track
    if _FULL.search(said):
        return False
    signs = _SIGNS.search(said) and _LIKE_SIGNS.search(own) and not _DIALOGUE.search(said)
    return bool(signs or _FORCED.search(own))


def _said(label: str) -> str:
    """Return the label in lower case, without what it denies, as in "non-forced"."""
    return _DENIED.sub("", re.sub(r"[\d_]+", " ", label.lower()))


def language_of_label(label: str) -> str | None:
    return next(filter(None, map(language_of_tag, _words(label))), None)


def label_of(stem: str) -> str:
    """The end of a file's name that describes the track: "en.forced" of "Film.2020.en.forced"."""
    _, *parts = stem.split(".")
    return ".".join(reversed(list(takewhile(is_label, reversed(parts))))) or stem * is_label(stem)


def is_label(text: str) -> bool:
    """Whether the text only names a language or a kind of track, as "2_English (SDH)" does."""
    words = _words(text)
    return bool(words) and all(_KIND.fullmatch(word) or language_of_tag(word) for word in words)


def _words(text: str) -> list[str]:
    """Split a label into words, keeping a region with its language, as in "pt-BR"."""
    return re.findall(r"[a-z]{2}-[A-Z][A-Za-z]{1,3}\b|[^\W\d_]+", text)


def _ordered(cues: tuple[Cue, ...]) -> tuple[Cue, ...]:
    """Sort cues and drop empty ones. A cue that whole-second times rounded away gets a second."""
    whole = all(float(cue.start).is_integer() and float(cue.end).is_integer() for cue in cues)
    if whole:
        cues = tuple(replace(cue, end=cue.end + (cue.end == cue.start)) for cue in cues)
    shown = (cue for cue in cues if cue.end > cue.start and plain_text(cue.text).strip())
    return in_order(dict.fromkeys(shown))
