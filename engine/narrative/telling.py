"""From a screenplay and a model's name to a Story."""

from engine.narrative.story import Story
from engine.screenplay import Screenplay
from media.progress import SILENT, Progress


def tell_story(
    screenplay: Screenplay,
    model: str = "default",
    device: str = "auto",
    progress: Progress = SILENT,
) -> Story:
    import numpy as np

    from engine.narrative.encoder import encode
    from engine.narrative.sentences import scene_sentences

    scenes = scene_sentences(screenplay)
    n = len(scenes)
    flat = encode([s.nameless for scene in scenes for s in scene], device, progress)
    vectors = np.split(flat, np.cumsum([len(scene) for scene in scenes])[:-1])
    means = np.stack([each.sum(0) for each in vectors])
    means /= np.linalg.norm(means, axis=1, keepdims=True) + 1e-9
    edges = means @ means.T
    scores = 0.7 * np.tril(edges, -1).sum(1) + 0.3 * np.triu(edges, 1).sum(1)
    lengths = np.array([len(scene) + 1.0 for scene in scenes])
    scores = lengths if model == "longest" else scores
    expected = np.array([[0.1139], [0.3186], [0.5065], [0.7415], [0.8943]])
    curves = lengths * np.exp(-50 * ((np.arange(n) + 0.5) / n - expected) ** 2)
    curves /= curves.sum(1, keepdims=True)
    lines = [
        scene[int((each @ mean).argmax())].text if scene else ""
        for scene, each, mean in zip(scenes, vectors, means, strict=True)
    ]
    return Story(
        model,
        tuple((scores / (scores.max() + 1e-9)).clip(0, 1).tolist()),
        tuple(sorted(curves.argmax(1).tolist())),
        tuple(map(tuple, curves.tolist())),
        tuple(lines),
    )
