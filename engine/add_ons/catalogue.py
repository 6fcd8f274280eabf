"""Each add-on: what it is for, how large it is, and where it comes from."""

from dataclasses import dataclass
from pathlib import PurePosixPath

from ...base.optional import Need
from ..narration.voices import Voice

VOICE_REPO = "rhasspy/piper-voices"
_BASIC_FILES = ("config.json", "model.safetensors", "tokenizer.json")
_WHISPER_FILES = (*_BASIC_FILES, "generation_config.json")
_VOICE_MEGABYTES = {"x_low": 28, "low": 65, "medium": 65, "high": 115}
_NO_NARRATION = "Without it, a recap can be played and exported only with its narration off."


@dataclass(frozen=True, kw_only=True)
class AddOn:
    key: str  # its name in the preferences file, and a package's folder
    name: str
    purpose: str
    megabytes: int  # about how much is downloaded
    without: str = ""  # what declining costs; one that does not say is downloaded unasked


@dataclass(frozen=True, kw_only=True)
class Model(AddOn):
    repo: str
    files: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Package(AddOn):
    module: str
    requirements: tuple[str, ...]
    unpacked_megabytes: int  # with the packages that it needs
    index: str = ""  # searched as well as pip's own
    replaces: str = ""  # an installed package that it takes the place of
    trial: str = ""  # code that must run, after `import module`, before it is put to use


SENTENCES = Model(
    key="sentences",
    name="Reading",
    purpose="Reads scripts and subtitles. Every recap needs it.",
    megabytes=90,
    repo="Xenova/all-MiniLM-L6-v2",
    files=("onnx/model.onnx", "tokenizer.json"),
)
MODELS = (
    SENTENCES,
    Model(
        key="listening",
        name="Listening",
        purpose="Writes down what is said in a video that has no usable subtitles.",
        without="Without it, Storycut needs subtitles for this video.",
        megabytes=295,
        repo="openai/whisper-base",
        files=_WHISPER_FILES,
    ),
    Model(
        key="quick-listening",
        name="Quick listening",
        purpose="Finds an English script’s lines in the sound, and checks doubtful subtitles.",
        without="Without it, Storycut needs subtitles that are timed to this video.",
        megabytes=155,
        repo="openai/whisper-tiny",
        files=_WHISPER_FILES,
    ),
    Model(
        key="languages",
        name="Other languages",
        purpose="Chooses the lines of a story that is not in English.",
        without="Without it, the English model chooses the lines, and chooses them less well.",
        megabytes=480,
        repo="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        files=("model.safetensors", "tokenizer.json"),
    ),
    Model(
        key="picture",
        name="The picture",
        purpose="Looks at a film that has few words, and searches the picture.",
        without="Without it, wordless footage is chosen by its sound and cutting, and the picture "
        "cannot be searched.",
        megabytes=815,
        repo="google/siglip-base-patch16-224",
        files=_BASIC_FILES,
    ),
    Model(
        key="documents",
        name="Documents",
        purpose="Summarizes articles and other prose.",
        without="Without it, this document cannot be summarized.",
        megabytes=245,
        repo="google-t5/t5-small",
        files=_BASIC_FILES,
    ),
)
NARRATION = Package(
    key="narration",
    name="Narration",
    purpose="Piper, the program that speaks. It is under the GPL.",
    without=_NO_NARRATION,
    megabytes=75,
    unpacked_megabytes=185,
    module="piper",
    requirements=("piper-tts>=1.3",),
)


def voice_model(voice: Voice) -> Model:
    return Model(
        key=voice.name,
        name=f"Voice: {voice.label}",
        purpose="Speaks a recap’s narration.",
        without=_NO_NARRATION,
        megabytes=_VOICE_MEGABYTES[voice.name.rpartition("-")[2]],
        repo=VOICE_REPO,
        files=(voice.file, f"{voice.file}.json"),
    )


def voice_in(file: str) -> Voice:
    """The voice that a file of Piper's repository belongs to."""
    return Voice(PurePosixPath(file).name.partition(".")[0])


def offer_for(need: Need) -> AddOn | None:
    """The add-on to offer, or None for what is too small and too basic to ask about."""
    if need.name == NARRATION.module:
        return NARRATION
    if need.name == VOICE_REPO:
        return voice_model(voice_in(need.files[0]))
    return next((model for model in MODELS if model.repo == need.name and model.without), None)
