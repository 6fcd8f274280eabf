import weakref

from storycut import summarize
from storycut.base import loaded
from storycut.resources import SAMPLE_SCRIPT, SAMPLE_SUBTITLES, SAMPLE_VIDEO


def test_the_models_are_kept_between_analyses_and_freed_for_a_cut(empty_home, tmp_path):
    recap = summarize(SAMPLE_SCRIPT, SAMPLE_VIDEO, SAMPLE_SUBTITLES, duration=15, device="cpu")
    kept = dict(loaded._models)
    assert all(loaded.loaded(key, list) is model for key, model in kept.items())
    ours = [weakref.ref(m) for m in kept.values() if type(m).__module__.startswith("storycut")]
    del kept
    recap.export(tmp_path / "recap.mp4")
    assert len(ours) >= 2 and not any(model() for model in ours)
