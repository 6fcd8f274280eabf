"""Asking a language model for a story's events. Its reply is data, and all of it is checked."""

import json
import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from ....base.cache import key_of, recall, store
from ....base.code import code_digest
from ....base.errors import StorycutError
from ....base.progress import SILENT, Progress
from ....base.spans import Span
from ...synopsis import Synopsis, WrittenEvent, synopsis_from_cues
from ...timing import Alignment
from .chat import Chat, Rejected, Reply, TooLong
from .context import ContextWindow
from .models import NAME_ONE, local_models
from .server import Writer

Line = tuple[int, str]  # a cue's index and text

_STAGE = "Waiting for the writer"
_FEWEST_EVENTS, _MOST_EVENTS = 8, 32
_SECONDS_AN_EVENT = 7.5  # of the recap
_FEWEST_LINES_AN_EVENT = 10  # of the story
_MOST_PASSAGES, _MOST_LINES_TELLING = 3, 4
_RANK_COST = 2  # the last event weighs about a third of the first
_LONGEST_EVENT = 240  # characters
_SMALLEST_PART = 6  # lines
_MOST_UNTOLD = 0.25  # the share of lines that may give no events; the line model covers those
_EVENTS_RECALLED = 4
_TOKENS_AN_EVENT = 140
_THINKING_TOKENS = 4000  # for a model that reasons first
_MOST_THINKING_TOKENS = 16_000  # for one that needs more, and may ignore a request not to think
_PROMPT = """\
Below are numbered lines of dialogue from a film or an episode.{earlier}

{lines}

A recap of {seconds} seconds will be cut from these lines, for someone who has not seen the story. \
List the {count} events that matter most to the plot, in order, from the premise to the last of \
these lines. For each, give "text": one plain sentence in the present tense that names who does \
what; "rank": 1 for the event that the recap needs most, up to {count} for the one that it needs \
least; and "lines": one to three passages, best first, any one of which tells the event by \
itself. A passage is a list of the numbers of one to four neighbouring lines, and a short one \
leaves time for more events. Use only what the lines say: if you know this story from elsewhere, \
add nothing of that, and nothing of what comes later. Reply with JSON alone: an object whose \
"events" is a list of objects with those three keys."""


class NoDialogue(StorycutError):
    """Nothing is said in the footage that the writer may read."""


class _Reading(msgspec.Struct):
    """How far a model has got with a story. It is cached after each part."""

    events: list[WrittenEvent] = []
    done: int = 0  # lines
    untold: int = 0  # lines in parts that gave no events


def write_synopsis(
    alignment: Alignment,
    footage: Sequence[Span],
    seconds: float,
    writer: Writer,
    progress: Progress = SILENT,
) -> Synopsis:
    """Ask the writer for the synopsis of a recap that is `seconds` long.

    It is sent only the dialogue that lies wholly in `footage`.
    """
    lines = [
        (index, " ".join(cue.text.split()))
        for index, cue in enumerate(alignment.cues)
        if any(start <= cue.start and cue.end <= end for start, end in footage)
    ]
    if not lines:
        raise NoDialogue("there is no dialogue for the writer to read")
    progress(_STAGE)
    wanted = min(round(seconds / _SECONDS_AN_EVENT), len(lines) // _FEWEST_LINES_AN_EVENT)
    total = min(max(wanted, _FEWEST_EVENTS), _MOST_EVENTS)
    failure = writer.says("it lists no chat model that runs on its own machine")
    for model in [writer.model] if writer.model else local_models(writer, progress):
        key = key_of("writer", code_digest(__file__), writer.url, model, lines, total)
        reading = recall(key, _Reading) or _Reading()
        if reading.done < len(lines):
            try:
                window = ContextWindow(Chat(writer, model, progress))
            except Rejected as error:
                if writer.model:
                    raise
                failure = str(error)
                continue
            for _ in _read_in_parts(lines, total, reading, window):
                store(key, reading)
        return synopsis_from_cues(reading.events, alignment)
    raise StorycutError(f"{failure}; {NAME_ONE}")


def _read_in_parts(
    lines: Sequence[Line], total: int, reading: _Reading, window: ContextWindow
) -> Iterator[None]:
    """Advance `reading` to the end, and yield whenever it is worth keeping.

    The lines go all at once if the context window allows; else in halves, quarters and so on.
    """
    size, recalled = len(lines), _EVENTS_RECALLED
    while part := lines[reading.done : reading.done + size]:
        window.chat.progress(_STAGE, reading.done / len(lines) or None)
        count = min(math.ceil(total * len(part) / len(lines)), len(part))
        earlier = reading.events[-recalled:] if recalled else []
        try:
            found = _ask(part, count, earlier, window)
        except TooLong:
            if len(part) > _SMALLEST_PART:
                size = math.ceil(len(part) / 2)
            elif earlier:
                recalled //= 2
            else:
                raise
            continue
        reading.events += found
        reading.done += len(part)
        reading.untold += 0 if found else len(part)
        if reading.untold > _MOST_UNTOLD * len(lines):
            cause = "its reply has no events with lines that exist"
            raise StorycutError(window.chat.writer.says(cause))
        if found or reading.done == len(lines):
            yield


def _ask(
    part: Sequence[Line], count: int, earlier: Sequence[WrittenEvent], window: ContextWindow
) -> list[WrittenEvent]:
    """Ask for one part's events, accepting only a reply that saw all of its lines."""
    recalled = " ".join(event.text for event in earlier)
    prompt = _PROMPT.format(
        earlier=f" Before them: {recalled}" if recalled else "",
        lines="\n".join(f"{number}. {text}" for number, (_, text) in enumerate(part, 1)),
        count=count,
        seconds=round(count * _SECONDS_AN_EVENT),
    )
    chat, schema = window.chat, _schema(count, len(part))
    tokens = _TOKENS_AN_EVENT * (count + 1)
    room = tokens // 2  # what a reply usually takes
    window.check(prompt, room)

    def told(reply: Reply) -> list[WrittenEvent]:
        return list({event.text: event for event in _events(reply.text, part, count)}.values())

    reply = chat.complete(prompt, tokens, schema)
    if reply.cut_short or not told(reply):
        tokens += _THINKING_TOKENS
        silenced = not reply.text and not reply.cut_short  # as some models are by a schema
        reply = chat.complete(prompt, tokens, None if silenced else schema)
    if reply.cut_short and reply.thought and len(told(reply)) < count:
        tokens += _MOST_THINKING_TOKENS - _THINKING_TOKENS
        reply = chat.complete(prompt, tokens, schema, think=False)
    events = told(reply)
    if reply.cut_short and reply.thought and not events:
        cause = "its model thinks until it has no room to answer; give it a larger context window"
        spent = reply.reply_tokens >= tokens  # then a shorter part would not help
        raise (StorycutError if spent else TooLong)(chat.writer.says(f"{cause}, or use another"))
    if reply.cut_short and len(events) < count and len(part) > _SMALLEST_PART:
        raise chat.too_long()
    if events and reply.reply_tokens > room:
        window.check(prompt, reply.reply_tokens)
    return sorted(events[: 2 * count], key=lambda event: event.passages[0])


def _schema(count: int, lines: int) -> dict[str, Any]:
    def listed(items: dict[str, Any], most: int) -> dict[str, Any]:
        return {"type": "array", "items": items, "minItems": 1, "maxItems": most}

    def record(**fields: object) -> dict[str, Any]:
        return {"type": "object", "properties": fields, "required": list(fields)}

    text = {"type": "string", "maxLength": _LONGEST_EVENT}
    number = {"type": "integer", "minimum": 1, "maximum": lines}
    passages = listed(listed(number, _MOST_LINES_TELLING), _MOST_PASSAGES)
    event = record(text=text, rank=number | {"maximum": count}, lines=passages)
    return record(events=listed(event, count))


def _events(reply: str, part: Sequence[Line], count: int) -> Iterator[WrittenEvent]:
    """Yield each valid event in a reply, which may be in a code fence or be cut short."""
    for found in re.finditer(r"\{[^{}]*\}", reply):
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            event = json.loads(found[0], strict=False)
            listed, rank = event["lines"], event.get("rank")
            lists = [each for each in listed if type(each) is list] or [listed]
            passages = [cues for numbers in lists if (cues := _cues(numbers, part))]
            rank = min(max(rank, 1), count) if type(rank) is int else 1
            words = "".join(c if c.isprintable() else " " for c in event["text"] + "")
            text = textwrap.shorten(words, _LONGEST_EVENT, placeholder="…")
            if passages and any(map(str.isalpha, text)):
                weight = round(count / (count + _RANK_COST * (rank - 1)), 3)
                yield WrittenEvent(text, tuple(passages[:_MOST_PASSAGES]), weight)


def _cues(numbers: Sequence[object], part: Sequence[Line]) -> tuple[int, ...]:
    """Return the cues of those line numbers that exist."""
    known = [n for n in numbers if type(n) is int and 1 <= n <= len(part)]
    return tuple(sorted({part[n - 1][0] for n in known[:_MOST_LINES_TELLING]}))
