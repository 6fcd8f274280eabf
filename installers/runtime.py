"""A Python that runs from any folder, with Storycut, its packages and its first model."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pruning
from systems import HERE, PYTHON, ROOT, TORCH, System
from tools import Tools

# What a first recap in English needs. `storycut.base.hub` looks for it in the folder "models".
MODEL, MODEL_FILES = "Xenova/all-MiniLM-L6-v2", ("tokenizer.json", "onnx/model.onnx")
_FETCH_MODEL = (
    "import sys; from storycut.base.hub import model_folder; "
    "print(model_folder(sys.argv[1], sys.argv[2:]))"
)
_CPU_TORCH_INDEX = "https://download.pytorch.org/whl/cpu"
# Hundreds of models that are never imported, and torch's files in a later Python's syntax.
_NOT_COMPILED = r"/transformers/models/(?!auto/|bert/|siglip/|whisper/|__init__)|/torch/.*/py3\d\d_"


def assemble(system: System, runtime: Path, tools: Tools) -> list[Path]:
    """Fill the folder `runtime`, and return the unpacked conda packages that it was made from."""
    print("Fetching Python", file=sys.stderr)
    conda_packages = _add_python(system, runtime, tools)
    print("Installing the packages", file=sys.stderr)
    tools.run("uv", "build", "--quiet", "--out-dir", "wheels", ROOT)
    (wheel,) = tools.work.glob("wheels/storycut-*.whl")
    _add_packages(system, runtime / system.site, wheel, tools)
    _add_model(runtime / "models" / MODEL, wheel, tools)
    pruning.prune(runtime, system)
    if system.name == "linux":
        _link_for_qt(runtime / "lib", runtime / system.site / "PySide6" / "Qt" / "lib")
        torch = (runtime / system.site).glob("torch/lib/libtorch_[cp]*.so")
        tools.run("strip", "--strip-unneeded", runtime / system.python, *torch)  # saves 100 MB
    print("Compiling", file=sys.stderr)
    # Unpacking may change the files' times, so Python is told not to compare them.
    tools.run(
        *("python", "-W", "ignore", "-m", "compileall", "-q", "-j", "0", "-x", _NOT_COMPILED),
        *("--invalidation-mode", "unchecked-hash", "-s", runtime, runtime / system.library),
    )
    return conda_packages


def _add_python(system: System, runtime: Path, tools: Tools) -> list[Path]:
    """Copy conda-forge's files as they are.

    Installing them would write this folder's path into them, and break their signatures on macOS.
    """
    wanted = f"python={PYTHON}", *system.conda_packages
    packages = tools.fetch("packages", "--platform", system.conda_platform, *wanted)
    for package in packages:
        if not package.name.startswith("ucrt-"):  # it is part of Windows 10
            shutil.copytree(package, runtime, symlinks=True, dirs_exist_ok=True, ignore=_info)
    if system.name == "windows":
        for library in runtime.glob("Library/bin/*.dll"):  # Windows looks beside the program
            library.replace(runtime / library.name)
        # With this file, Python ignores PYTHONPATH, PYTHONHOME and the user's own packages.
        paths = "\n".join([system.library, system.extensions, system.site])
        (runtime / f"python{PYTHON.replace('.', '')}._pth").write_text(paths, encoding="utf-8")
    return packages


def _info(folder: str, names: list[str]) -> list[str]:
    return ["info"] if Path(folder, "info", "index.json").is_file() else []


def _add_packages(system: System, site: Path, wheel: Path, tools: Tools) -> None:
    torch = _cpu_torch(tools) if system.name == "linux" else f"torch=={TORCH}"
    left_out = tools.work / "left-out.txt"
    left_out.write_text("\n".join(system.left_out), encoding="utf-8")
    tools.run(
        *("uv", "pip", "install", "--quiet", "--target", site, "--only-binary", ":all:"),
        *("--python-platform", system.wheel_platform, "--excludes", left_out.name),
        *(f"{wheel.relative_to(tools.work)}[narration]", "pip", torch),  # pip installs add-ons
    )
    shutil.copy(HERE / "storycut_start.py", site)


def _cpu_torch(tools: Tools) -> Path:
    """Fetch the CPU build from pip's own index if it is there, and else from PyTorch's.

    PyPI's torch for Linux is the CUDA build, which the "+cpu" refuses.
    """
    download = "python", "-m", "pip", "download", "--quiet", "--no-deps", "--dest", "wheels"
    for index in ((), ("--index-url", _CPU_TORCH_INDEX)):
        try:
            tools.run(*download, *index, f"torch=={TORCH}+cpu")
        except subprocess.CalledProcessError:
            continue
        return next(tools.work.glob("wheels/torch-*.whl"))
    sys.exit(f"torch {TORCH}+cpu is neither in pip's index nor at {_CPU_TORCH_INDEX}.")


def _link_for_qt(libraries: Path, qt: Path) -> None:
    """Qt looks only in its own folder. LD_LIBRARY_PATH would reach the programs that we start."""
    for library in [*libraries.glob("*.so*"), libraries / "pulseaudio"]:
        (qt / library.name).symlink_to(os.path.relpath(library, qt))


def _add_model(folder: Path, wheel: Path, tools: Tools) -> None:
    """Let Storycut fetch the model, since it knows the revision and checks the weights."""
    tools.run("uv", "pip", "install", "--quiet", "--no-deps", wheel)
    fetched = Path(tools.run("python", "-c", _FETCH_MODEL, MODEL, *MODEL_FILES).strip())
    for name in MODEL_FILES:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(fetched / name, folder / name)
