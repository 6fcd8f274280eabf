#!/usr/bin/env bash
# Tries a download on its own system: installers/check.sh DOWNLOAD
# On Windows it installs the program, so use a machine that has no Storycut to lose.
set -euo pipefail
trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT
place="$trial/Vidéo tools"
mkdir "$place"

case $1 in
    *.exe)
        "$1" //S
        top=$(cygpath "$LOCALAPPDATA")/Programs/Storycut
        storycut=$top/storycut.exe python=$top/runtime/python.exe
        ;;
    *-macos-*)
        tar -xf "$1" -C "$place"
        top=$place/Storycut.app/Contents
        storycut=$top/MacOS/storycut python=$(echo "$top"/Resources/runtime/bin/python3.??)
        ;;
    *)
        tar -xf "$1" -C "$place" --strip-components 1
        storycut=$place/storycut python=$(echo "$place"/runtime/bin/python3.??)
        ;;
esac

cp "$(dirname "$0")/check_imports.py" "$trial"
cd "$trial"
export STORYCUT_HOME=home HF_HOME=models
HF_HUB_OFFLINE=1 "$storycut" demo -o recap.mp4
echo "A lighthouse keeper is found dead. A detective asks who put out the light." >plot.txt
"$storycut" demo --synopsis plot.txt --trust-synopsis --narrate --duration 0:20 -o narrated.mp4
"$storycut" doctor
"$python" check_imports.py
if [[ $1 == *.exe ]]; then "$top/uninstall-storycut.exe" //S; fi
