import pytest

from tests.engine.screenplay.conftest import outline

BODY = "\n\nAnn waits by the door.\n\n                    ANN\n          Who is there?\n\n"


@pytest.mark.parametrize(
    ("line", "heading"),
    [
        ("12A INT. HOUSE 12A", "INT. HOUSE"),
        ("A12     EXT. ROUTE 66 - DAY          A12  *", "EXT. ROUTE 66 - DAY"),
        ("7BEACH7", "BEACH"),
        ("25-AINT. HALL - DAY25-A", "INT. HALL - DAY"),
        ("3. INT HOUSE DAY", "INT HOUSE DAY"),
        ("INT. DEN - AFTERNOON 61", "INT. DEN - AFTERNOON"),
        ("INT. LOBBY - M.L.S. 4", "INT. LOBBY - M.L.S."),
        ("EXT. PARIS - NIGHT 1944", "EXT. PARIS - NIGHT 1944"),
        ("INT. ROOM 101", "INT. ROOM 101"),
        ("INTERIOR - HOUSE", "INTERIOR - HOUSE"),
        ("Exterior: garden - night", "EXTERIOR: GARDEN - NIGHT"),
        ("int. house - day", "INT. HOUSE - DAY"),
        ("ext garden night", "EXT GARDEN NIGHT"),
        ("I/E. CAR", "I/E. CAR"),
        ("HOTEL LOBBY - NIGHT", "HOTEL LOBBY - NIGHT"),
        ("INTÉRIEUR CUISINE - JOUR", "INTÉRIEUR CUISINE - JOUR"),
        ("KÜCHE - INNEN/TAG", "KÜCHE - INNEN/TAG"),
        ("AUSSEN. HOF - NACHT", "AUSSEN. HOF - NACHT"),
        ("ESTERNO PIAZZA - NOTTE", "ESTERNO PIAZZA - NOTTE"),
        ("ИНТ. КУХНЯ – ДЕНЬ", "ИНТ. КУХНЯ – ДЕНЬ"),
        ("内景 医院 日", "内景 医院 日"),
        ("DISSOLVE TO:15 EXT. PIER - DAY 15", "EXT. PIER - DAY"),
        ("INT. THE LONG GALLERY OF THE WINTER PALACE -\nNIGHT", None),
    ],
)
def test_headings(read, line, heading):
    scenes = read(f"EXT. ROAD - DAY{BODY}{line}{BODY}").scenes
    assert [scene.heading for scene in scenes[1:]] == [heading or line.replace("\n", " ")]


@pytest.mark.parametrize(
    "line",
    [
        "Interior decorators swarm over the house.",
        "INTO THE FIRE",
        "EXTRA POLICE ARRIVE.",
        "CLOSE ON ANN",
        "12 ANGLE ON THE DOOR 12",
        "It has been a long day - night falls.",
    ],
)
def test_lines_that_only_resemble_headings(read, line):
    assert len(read(f"EXT. ROAD - DAY{BODY}{line}{BODY}").scenes) == 1


def test_a_production_draft(read, tmp_path):
    screenplay = read("""
                              THE SHED

                             Written by
                             A. N. Author

                                            Second draft 3/14/25

        CAST

        ANN
        A keeper, forty.

        SETS

        INT. SHED
        EXT. YARD

                              ACT ONE

             FADE IN:

        1    INT. SHED - DAY                                       1

             Ann hunts through the shelves. She pulls down a       *
             crate, and the whole of the wall comes

                                                   (CONTINUED)

                                                                 2.
        1    CONTINUED:                                            1

             down with it.

                                 ANN (V.O.)                        *
                       I had looked in every place                 *
                                 (MORE)

                                                                 3.

                                 ANN (V.O.) (CONT'D)
                       but one.

                                 BO
                       How many were there?

                                 ANN'S VOICE
                       42.

        2    OMITTED                                               2

                           END OF ACT ONE

        3    EXT. YARD - NIGHT                                     3

                       ANN                         BO
                 Put it down, Bo,            (backing off)
                 right now.               It is mine.

                                                    FADE OUT.

                              THE END

        Back to the list of scripts
        """)
    assert screenplay.title == "THE SHED"
    assert outline(screenplay) == [
        "# INT. SHED - DAY",
        "Ann hunts through the shelves. She pulls down a crate, and the whole of the wall comes"
        " down with it.",
        "ANN: I had looked in every place but one.",
        "BO: How many were there?",
        "ANN: 42.",
        "# EXT. YARD - NIGHT",
        "ANN: Put it down, Bo, right now.",
        "BO: (backing off)",
        "BO: It is mine.",
        "> FADE OUT.",
        "THE END",
    ]
    rows = (tmp_path / "script.txt").read_text().split("\n")
    assert [rows[scene.line][:14] for scene in screenplay.scenes] == [
        "1    INT. SHED",
        "3    EXT. YARD",
    ]


def test_a_cold_open_with_dialogue_is_a_scene(read):
    text = "OVER BLACK\n\n          ANN (V.O.)\n     It began in May.\n\nINT. SHED" + BODY
    assert outline(read(text))[:4] == ["#", "OVER BLACK", "ANN: It began in May.", "# INT. SHED"]


def test_one_character_keeps_one_name(read):
    cues = ["DR. MORRISON"] * 20 + ["DR MORRISON", "Dr. Morrison (cont’d)", "DR. MORRISON V.O."]
    cues += ["DR. MORISON", "DR. MORRISON (ON PHONE) (CONT'D)", "GUARD 1", "GUARD 2"]
    speeches = "".join(f"                    {cue}\n          Is it you?\n\n" for cue in cues)
    [scene] = read(f"INT. WARD - DAY\n\nA ward.\n\n{speeches}").scenes
    speakers = [element.speaker for element in scene.elements[1:]]
    assert speakers == ["DR. MORRISON"] * 25 + ["GUARD 1", "GUARD 2"]


def test_a_word_broken_at_a_line_end_is_mended_and_a_compound_is_not(read):
    text = "INT. HALL\n\nShe is singing. We hear her sing-\ning a well-\nknown song, half-\nawake"
    text += ", off-\nkey, red-\neyed."
    assert "her singing a well-known song" in outline(read(text))[1]
