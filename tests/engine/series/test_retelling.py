import numpy as np

from storycut.engine.models.series.retelling import without_retellings
from storycut.engine.selection.repeats import Heard
from storycut.media.cue import Cue
from tests.engine.series.shows import lines_of

TOLD = "Quillon was poisoned at the vineyard, and his widow is the suspect."
RETOLD = "The police think that Quillon's wife murdered him with poison."
OTHER = "I am pregnant, and we are moving to Lisbon in the spring."


def test_only_the_best_telling_keeps_its_score():
    cues = [[Cue(100, 104, text)] for text in (RETOLD, TOLD, OTHER)]
    scores = [np.array([score]) for score in (0.5, 0.6, 0.4)]
    retold, told, other = np.concatenate(without_retellings(cues, scores))
    assert (told, other) == (0.6, 0.4)
    assert retold < 0.25


def test_episodes_with_no_lines_have_nothing_to_lower():
    assert [len(own) for own in without_retellings([[], []], [np.zeros(0)] * 2)] == [0, 0]


def test_in_a_series_a_line_with_the_same_rare_words_is_a_repeat():
    cues = (*lines_of(1), *[Cue(0, 1, "And his was at the, is that it?")] * 20)
    again = "They questioned a widow about how Quillon got poisoned."
    assert Heard([TOLD], retold=True).repeats(again, cues)
    assert not Heard([TOLD], retold=True).repeats(OTHER, cues)
    assert not Heard([TOLD]).repeats(again, cues)
