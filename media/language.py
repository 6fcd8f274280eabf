"""Languages, as two-letter codes."""

from contextlib import suppress


def language_of_text(text: str) -> str | None:
    import chardet

    return chardet.detect(text.encode(errors="ignore")[:20_000]).get("language")


def language_of_tag(tag: str | None) -> str | None:
    """From a track's tag: "eng", "ger", "deu" or "pt-BR"."""
    from babelfish import Error, Language

    code = (tag or "").lower().split("-")[0]
    if len(code) == 3:
        for read in (Language, Language.fromalpha3b):
            with suppress(Error, ValueError):
                return read(code).alpha2
    return code if len(code) == 2 else None
