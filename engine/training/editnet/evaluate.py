"""The paper's table: ROUGE of EditNet, of its parts alone, and of variants."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from ....base.progress import SILENT, Progress
from ...editnet.abstractor import Abstractor
from ...editnet.catalogue import SHIPPED_WEIGHTS
from ...editnet.decisions import decisions_for
from ...editnet.editor import ABSTRACT, NewsEditor
from ...editnet.extractor import Pick
from ...editnet.length import Length
from ...editnet.network import EditNet, TaggedArticle, load_editnet
from ...editnet.news import edit_picks, pick_sentences
from ...editnet.outline import Outline
from ...editnet.summary import ACTIONS, Action, Decision
from ..corpora.documents import load_articles
from ..rouge import rouge
from ..rows import chosen

METRICS = ("rouge1", "rouge2", "rougeL")
BASELINE = "lead-3"
_RESAMPLES = 2000

Edited = list[tuple[Action, str]]  # each decision, and the text that it keeps


@dataclass
class EvaluatedArticle:
    """One article. What several rows need is worked out once, and only if a row asks."""

    network: EditNet
    outline: Outline

    @cached_property
    def sentences(self) -> list[str]:
        return [sentence.text for sentence in self.outline.sentences]

    @cached_property
    def tagged(self) -> TaggedArticle:
        return self.network.tag(self.sentences)

    @cached_property
    def picks(self) -> list[Pick]:
        return pick_sentences(self.network, self.outline, self.tagged, Length())

    @cached_property
    def rewrites(self) -> list[str | None]:
        return self.network.rewrite(self.tagged, self.picks, None, self.outline.texts)

    def extracted(self, count: int | None = None) -> Edited:
        indexes = sorted(pick.index for pick in self.picks[:count])
        return [("extract", self.sentences[at]) for at in indexes]

    def rewritten(self) -> Edited:
        indexes, actions = [pick.index for pick in self.picks], [ABSTRACT] * len(self.picks)
        return _edited(decisions_for(self.outline, indexes, actions, self.rewrites))

    def edited(
        self, editor: NewsEditor | None = None, abstractor: Abstractor | None = None
    ) -> Edited:
        network, outline, tagged, picks = self.network, self.outline, self.tagged, self.picks
        rewrites = (
            network.rewrite(tagged, picks, abstractor, outline.texts)
            if abstractor
            else self.rewrites
        )
        return _edited(edit_picks(network, outline, tagged, picks, rewrites, Length(), editor))


def _edited(decisions: Sequence[Decision]) -> Edited:
    return [(decision.action, decision.text) for decision in decisions]


def _systems(
    network: EditNet, only: Sequence[str]
) -> dict[str, Callable[[EvaluatedArticle], Edited]]:
    unscaled = Abstractor(network.t5, network.parts.adapter, rescale=False)
    unadjusted = NewsEditor(reject_penalty=0).eval().to(network.t5.device)
    unadjusted.load_state_dict(network.parts.editor.state_dict())
    systems: dict[str, Callable[[EvaluatedArticle], Edited]] = {
        BASELINE: lambda one: [("extract", text) for text in one.sentences[:3]],
        "extractor": EvaluatedArticle.extracted,
        "extractor-2": lambda one: one.extracted(2),
        "rewrite-all": EvaluatedArticle.rewritten,
        "default": EvaluatedArticle.edited,
        "soft-labels": lambda one: one.edited(unadjusted),
        "no-rescaling": lambda one: one.edited(abstractor=unscaled),
    }
    return chosen(systems, only)


def evaluate_cnndm(
    folder: Path,
    only: Sequence[str] = (),
    seed: int = 0,
    weights: Path | None = None,
    device: str = "auto",
    progress: Progress = SILENT,
) -> dict[str, dict[str, float]]:
    """Measure ROUGE in percent on test.jsonl. A `_ci` is half of the 95% bootstrap interval."""
    articles = load_articles(folder, "test")
    network = load_editnet(weights or SHIPPED_WEIGHTS, device, progress)
    systems = _systems(network, only)
    outputs: dict[str, list[Edited]] = {name: [] for name in systems}
    for done, article in enumerate(articles):
        progress("Summarizing the test articles", done / len(articles))
        one = EvaluatedArticle(network, article.outline)
        for name, system in systems.items():
            outputs[name].append(system(one))
    scores = {
        name: np.array(list(map(rouge, map(_kept, own), (one.highlights for one in articles))))
        for name, own in outputs.items()
    }
    rows = {
        name: with_intervals(scores[name], seed) | _decision_shares(outputs[name])
        for name in systems
    }
    for name in [name for name in systems if name != "default" and "default" in systems]:
        rows[f"default minus {name}"] = with_intervals(scores["default"] - scores[name], seed)
    return rows


def with_intervals(scores: np.ndarray, seed: int) -> dict[str, float]:
    """Turn (articles, METRICS) scores into a row of means and intervals, in percent."""
    row: dict[str, float] = {}
    for metric, mean, width in zip(
        METRICS, scores.mean(0), bootstrap_interval(scores, seed), strict=True
    ):
        row |= {metric: 100 * float(mean), f"{metric}_ci": 100 * float(width)}
    return row


def bootstrap_interval(scores: np.ndarray, seed: int) -> np.ndarray:
    """Half the width of the 95% interval of each column's mean."""
    random = np.random.default_rng(seed)
    means = [random.choice(scores, len(scores)).mean(0) for _ in range(_RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5], axis=0)
    return (high - low) / 2


def _kept(edited: Edited) -> list[str]:
    return [text for action, text in edited if action != "reject"]


def _decision_shares(outputs: list[Edited]) -> dict[str, float]:
    actions = [action for edited in outputs for action, _ in edited]
    words = sum(len(text.split()) for edited in outputs for text in _kept(edited))
    shares = [100 * actions.count(action) / len(actions) for action in ACTIONS]
    return dict(zip(("words", *ACTIONS), (words / len(outputs), *shares), strict=True))
