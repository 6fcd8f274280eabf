"""A made-up model and made-up packages, each served from this machine."""

import os
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from storycut.engine.add_ons.catalogue import Model, Package
from tests.base.test_hub import LATER, hub  # noqa: F401

MODEL = Model(
    key="made-up",
    name="Made up",
    purpose="Is a test.",
    without="Without it, nothing.",
    megabytes=2,
    repo="maker/model",
    files=("model.bin",),
)
PACKAGE = Package(
    key="parrot",
    name="Parrot",
    purpose="Is a test.",
    megabytes=1,
    unpacked_megabytes=1,
    module="parrot",
    requirements=("parrot",),
)


@pytest.fixture
def models(hub, monkeypatch, tmp_path):  # noqa: F811
    """The stand-in hub, for the processes that the test starts."""
    for name in set(os.environ) - set(hub.env):
        monkeypatch.delenv(name)
    for name in ("HF_ENDPOINT", "HF_HOME", "STORYCUT_HOME", "NO_PROXY"):
        monkeypatch.setenv(name, hub.env[name])
    hub.repo = tmp_path / "hub" / "models--maker--model"
    hub.file = hub.repo / "snapshots" / LATER / "model.bin"
    return hub


class Index(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path.endswith(".whl") and self.server.stall:
            self.server.stall()
        else:
            super().do_GET()

    def log_message(self, *message):
        pass


def write_wheel(index, name, version, code="", needs=()):
    (index / name).mkdir(parents=True, exist_ok=True)
    info, needed = f"{name}-{version}.dist-info", "".join(f"Requires-Dist: {n}\n" for n in needs)
    files = {
        f"{name}/__init__.py": code,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needed}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": f"[console_scripts]\n{name} = {name}:main\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(index / name / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)


@pytest.fixture
def index(tmp_path, monkeypatch, empty_home):
    """pip's only index. `publish` puts a wheel in it."""
    pytest.importorskip("pip")
    folder = tmp_path / "index"
    folder.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Index, directory=folder)) as server:
        for name in [name for name in os.environ if name.startswith("PIP_")]:
            monkeypatch.delenv(name)
        server.address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("PIP_INDEX_URL", server.address)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        server.folder, server.publish, server.stall = folder, partial(write_wheel, folder), None
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()
