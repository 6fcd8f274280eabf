"""Finding out whether a server reads the whole of a prompt.

Ollama drops the start of a prompt that is too long, and says nothing. It does the same when the
reply fills the context window. No chat API gives the window's size, and the characters in a token
differ fivefold between languages, so the only evidence is the server's count of what it read.
"""

import random
import re
import secrets

from .chat import Chat

_SMALLEST_WINDOW = 2048  # tokens: the least that a known server has by default
_TEMPLATE_TOKENS = 100  # what a chat template may add
_LEAST_PADDING = 150  # tokens; fewer are too rough a sample
_MOST_CHARACTERS_A_TOKEN = 6  # numbered lines have about 3
_TOLERANCE = 0.3  # a server that drops whole blocks is off by a half or more
_WORD = re.compile(r"\s*\S{1,12}")  # or some of one, where no spaces are written
_LATIN_LETTER = re.compile(r"[A-Za-z ]")


class ContextWindow:
    """The context window of one model. Making it sends a request that has none of the dialogue."""

    def __init__(self, chat: Chat) -> None:
        self.chat = chat
        self._overhead = self._count(f"{_nonce()}Hello.")

    def check(self, prompt: str, room: int) -> None:
        """Raise TooLong if the server would drop any of the prompt to write `room` tokens."""
        if not (self.chat.refuses_overflow or self._fits(prompt, room)):
            raise self.chat.too_long()

    def _fits(self, prompt: str, room: int) -> bool:
        """Count the prompt's tokens, and again with a sample of its own words after it.

        If both were read whole, the count grows in step with the text. The second request and
        the real one start as the first does, so the server has most of their work in its cache.
        """
        # Some servers do not count what they had cached, so a second try starts with a nonce.
        for start in (str, _nonce) if self._overhead else ():
            tokens = self._count(start() + prompt) - self._overhead
            if tokens <= 0:
                continue
            at_least = max(tokens, len(prompt) / _MOST_CHARACTERS_A_TOKEN)
            padding = _sample(prompt, max(room, _LEAST_PADDING) / at_least)
            growth = self._count(start() + prompt + padding) - self._overhead - tokens
            expected = tokens * len(padding.encode()) / len(prompt.encode())
            if abs(growth - expected) <= _TOLERANCE * expected:
                return True
            if growth == 0 or start is _nonce:
                return False
        # The server counts nothing, so the prompt must fit any window.
        return _most_tokens(prompt) + _TEMPLATE_TOKENS + room <= _SMALLEST_WINDOW

    def _count(self, prompt: str) -> int:
        return self.chat.complete(prompt, tokens=1).prompt_tokens


def _nonce() -> str:
    return f"({secrets.randbelow(9000) + 1000})\n"


def _sample(text: str, share: float) -> str:
    words = _WORD.findall(text)
    return "".join(random.Random(0).choices(words, k=round(share * len(words)) + 1))


def _most_tokens(text: str) -> float:
    """Overestimate the tokens: one for every two Latin letters, and one for each other byte."""
    return len(text.encode()) - len(_LATIN_LETTER.findall(text)) / 2
