from storycut import summarize_series
from storycut.engine.selection.characters import characters, cues_of
from storycut.media.cue import Cue
from tests.engine.series.shows import write_episode


def recap_of(folder, *scenes):
    """Each scene is a list of lines, and a long pause follows it."""
    cues = [
        Cue(300 * number + 3 * at, 300 * number + 3 * at + 2.5, text)
        for number, scene in enumerate(scenes)
        for at, text in enumerate(scene)
    ]
    write_episode(folder, "S01E01", cues)
    return summarize_series(folder, duration=30)


def test_people_are_offered_by_how_much_they_matter_and_places_are_not(tmp_path):
    talked_of = [f"I think Quillon hid {n} ledgers in Boston." for n in range(9)]
    called = [f"Give me {n} of them, Ada." for n in range(3)]
    once = ["Thank you, Marrow.", "I will go, and you will stay, and we will see.", "Oh, God."]
    assert characters(recap_of(tmp_path, talked_of, called, once)) == ["Quillon", "Ada"]


def test_a_name_that_the_subtitles_seldom_capitalize_is_offered(tmp_path):
    lines = [f"Take {n}, {'chuck' if n % 3 else 'Chuck'}." for n in range(12)]
    assert characters(recap_of(tmp_path, lines, ["Stay here, please."] * 9)) == ["Chuck"]


def test_a_character_is_followed_where_spoken_to_but_not_where_only_spoken_of(tmp_path):
    present = ["Where were you last night?", "Answer me, Ada.", "I was at the mill."]
    absent = ["The ferry is late.", "I think Ada took it.", "Then we must walk."]
    analysis = recap_of(tmp_path, present, absent).episodes[0].analysis
    assert cues_of(analysis, "Ada") == [0, 1, 2, 4]
    assert cues_of(analysis, "Ada", until=2.8) == []
