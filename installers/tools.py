"""The programs that a build runs, in an environment that lasts only as long as the build."""

import os
import subprocess
from pathlib import Path

from systems import PYTHON

_FROM_CONDA = (f"python={PYTHON}", "pip", "uv", "binutils", "xz", "resvg")
# For the launchers and icons, and what `storycut.base.hub` needs to fetch a model.
_FROM_PYPI = ("distlib", "pillow", "huggingface-hub", "msgspec", "platformdirs")
_SETTINGS = {
    "CONDA_OVERRIDE_GLIBC": "2.34",  # the oldest systems that the downloads run on
    "CONDA_OVERRIDE_OSX": "14.0",
    "CONDA_OVERRIDE_WIN": "10",
    "MACOSX_DEPLOYMENT_TARGET": "14.0",
    "UV_LINK_MODE": "copy",  # a hard link would be changed by whatever else uses the cache
    "UV_SYSTEM_CERTS": "1",  # as pip does
}


class Tools:
    def __init__(self, work: Path) -> None:
        self.work = work
        self.prefix = work / "tools"
        inherited = {key: text for key, text in os.environ.items() if not key.startswith("PYTHON")}
        self._environment = inherited | _SETTINGS
        self._environment["PATH"] = f"{self.prefix / 'bin'}:{os.environ['PATH']}"
        self._environment["UV_PYTHON"] = str(self.prefix / "bin" / "python")
        self._environment["STORYCUT_HOME"] = str(work / "home")
        self._conda(self.prefix, *_FROM_CONDA)
        self.run("uv", "pip", "install", "--quiet", *_FROM_PYPI)

    def run(self, *command: str | Path, **variables: str) -> str:
        """Run a program, and return what it printed."""
        environment = self._environment | variables
        return subprocess.check_output(command, cwd=self.work, env=environment, encoding="utf-8")

    def fetch(self, name: str, *arguments: str) -> list[Path]:
        """Unpack conda packages without installing them, and return their folders."""
        cache = self._conda(self.work / name, "--download-only", *arguments)
        return sorted(index.parents[1] for index in cache.glob("**/info/index.json"))

    def _conda(self, prefix: Path, *arguments: str) -> Path:
        cache = prefix.with_name(f"{prefix.name}-cache")
        self.run(
            *("micromamba", "create", "--quiet", "--yes", "--prefix", prefix, "--no-pyc"),
            *("--override-channels", "--channel", "conda-forge", *arguments),
            CONDA_PKGS_DIRS=str(cache),
        )
        return cache
