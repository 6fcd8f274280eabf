import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storycut.base.errors import StorycutError
from storycut.media import lettering
from storycut.media.cards import check_card_text, draw_card


@settings(max_examples=15)
@given(st.text("Wi .\n%{}:'\\<&é", max_size=200), st.sampled_from([(320, 180), (180, 320)]))
def test_text_stays_inside_the_card(text, size):
    left, top, right, bottom = draw_card(f"A{text}"[:120].replace("\n\n", " "), "b", size).getbbox()
    assert 0 < left < right < size[0]
    assert 0 < top < bottom < size[1]


def test_text_is_centred():
    left, top, right, bottom = draw_card("Previously", "", (640, 360)).getbbox()
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((320, 180), abs=8)


@pytest.mark.parametrize("letters", ["ЖЯ", "ΣΩ", "אש", "場面"])
def test_other_alphabets_are_drawn_or_refused_but_never_boxes(letters):
    try:
        check_card_text(letters)
    except StorycutError as error:
        assert "no installed font has" in str(error)
        return
    first, second = (np.array(draw_card(letter, "", (320, 180))) for letter in letters)
    assert (first != second).any()


def test_text_that_would_be_drawn_backwards_is_refused(monkeypatch):
    monkeypatch.setattr(lettering.features, "check", lambda name: False)
    monkeypatch.setattr(lettering, "_font_for", lambda character, bold: None)
    check_card_text("Précédemment")
    with pytest.raises(StorycutError, match="FriBiDi"):
        check_card_text("בפרקים הקודמים")
