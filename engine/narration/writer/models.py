"""Which of a server's models may be given the dialogue when the user has named none."""

import re
from typing import TypeVar

import msgspec

from ....base.errors import StorycutError
from ....base.progress import Progress
from .server import KEY_VARIABLE, Writer

T = TypeVar("T")
NAME_ONE = "name a model with --writer-model"
# Ollama passes a request for NAME:cloud or NAME:SIZE-cloud on to its makers' servers.
_CLOUD = re.compile(r"[:-]cloud(:|$)", re.I)
# Models that cannot write, though some answer with nonsense. Others show it by refusing a chat.
_NO_WRITER = re.compile(r"embed|rerank|guard|whisper|\b(bge|e5|gte|tts|ocr)\b|all-minilm", re.I)


class _Model(msgspec.Struct):
    id: str


class _Models(msgspec.Struct):
    data: list[_Model] | None = None


class _OllamaModel(msgspec.Struct):
    name: str = ""
    model: str = ""
    remote_host: str | None = None
    remote_model: str | None = None


class _OllamaModels(msgspec.Struct):
    models: list[_OllamaModel] | None = None


def local_models(writer: Writer, progress: Progress) -> list[str]:
    """The models that run on the server itself and may be able to chat, in the server's order."""
    listed = _listing(writer, f"{writer.root}/models", _Models, progress).data or []
    # Only Ollama's own API shows that a model with an ordinary name stands for a remote one.
    tags = _listing(writer, f"{writer.root.removesuffix('/v1')}/api/tags", _OllamaModels, progress)
    remote = {
        _untagged(name)
        for model in tags.models or []
        if model.remote_host or model.remote_model
        for name in (model.name, model.model)
    }
    names = [model.id for model in listed] or ["default"]  # a server with one model takes any name
    return [
        name
        for name in names
        if not (_CLOUD.search(name) or _untagged(name) in remote or _NO_WRITER.search(name))
    ]


def _listing(writer: Writer, path: str, kind: type[T], progress: Progress) -> T:
    """Fetch a list of models. It is empty if the server has none; a refusal is an error."""
    response = writer.request(path, None, progress)
    if response.status in (401, 403):
        cause = f"it refused to list its models; put its key in {KEY_VARIABLE}, or {NAME_ONE}"
        raise StorycutError(writer.says(cause))
    if response.status >= 500 and response.status != 501:
        raise StorycutError(writer.says(f"it did not list its models ({response}); {NAME_ONE}"))
    try:
        return msgspec.json.decode(response.body, type=kind)
    except (ValueError, RecursionError):
        return kind()


def _untagged(name: str) -> str:
    return name.lower().removesuffix(":latest")
