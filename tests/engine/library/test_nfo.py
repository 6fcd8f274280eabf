import pytest
from hypothesis import given
from hypothesis import strategies as st

from storycut.engine.library.nfo import Nfo, read_nfo
from tests.engine.library.nfos import DECLARATION, record

FIRST = record(title="Ebb", season=1, episode=12, plot="Zoë leaves.", playcount=1)
SECOND = record(title="Flow", season=1, episode=13, plot="Ben stays.", playcount=0, resume=1500.5)
EBB = Nfo("Ebb", "", 1, (12,), "Zoë leaves.", True)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("nfo") / "a.nfo"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_nfo(path)

    return read


@pytest.mark.parametrize(
    "content",
    [
        DECLARATION + FIRST,
        (DECLARATION + FIRST).replace("\n", "\r\n").encode("utf-8-sig"),
        FIRST.encode("utf-16"),
        FIRST + "https://example.org/episode?id=1&lang=en",
        FIRST.replace("Zoë leaves.", "<![CDATA[<p>[B]Zo&euml;[/B] leaves.</p>]]>"),
        FIRST.replace("Zoë", "Zo&euml;").replace("<title>", "<!-- a remark --><title>"),
        FIRST.replace("<title>", "<actor><title>Dr</title><episode>3</episode></actor><title>"),
        FIRST.replace("plot>", "outline>"),
    ],
)
def test_one_record_however_it_is_saved(read, content):
    assert read(content) == EBB


def test_text_keeps_its_ampersands(read):
    for plot in ("Ada & Ben row.", "Ada &amp; Ben row.", "<![CDATA[Ada & Ben row.]]>"):
        assert read(record(plot=plot)).plot == "Ada & Ben row."


def test_a_double_episode(read):
    both = Nfo("Ebb / Flow", "", 1, (12, 13), "Zoë leaves.\n\nBen stays.", False, 1500.5)
    assert read(DECLARATION + SECOND + DECLARATION + FIRST) == both
    assert read(f"<multiepisodenfo>{FIRST}{SECOND}</multiepisodenfo>") == both
    assert read(record(season=1, episode=12, episodenumberend=14)).numbers == (12, 13, 14)


@pytest.mark.parametrize(
    "content",
    ["", "https://example.org/title/1", "░▒▓█ <GROUP> █▓▒░\n".encode("cp437") * 40, bytes(999)],
)
def test_junk_says_nothing(read, content):
    assert read(content) is None


def test_values_that_make_no_sense_are_left_out(read):
    fields = {"season": -1, "episode": "²", "playcount": "many", "episodenumberend": 10**8}
    assert read(record(**fields, resume=float("nan"))) == Nfo()


def test_a_record_that_is_cut_short_says_nothing(read):
    assert not any(read(FIRST[:end]) for end in range(0, len(FIRST) - 1, 5))


@given(st.integers(0, len(FIRST)), st.integers(0, 9), st.binary(max_size=9))
def test_damage_never_raises(read, start, length, noise):
    whole = FIRST.encode()
    found = read(whole[:start] + noise + whole[start + length :])
    assert found is None or isinstance(found, Nfo)
