#!/usr/bin/env bash
# Adds four libraries of Windows 10 to the Wine prefix $WINEPREFIX, so that the Windows download can
# be tried under Debian 12's Wine 8. It needs micromamba and binutils. Windows needs none of this.
set -euo pipefail
system=${WINEPREFIX:?name a Wine prefix}/drive_c/windows/system32
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

CONDA_OVERRIDE_WIN=10 CONDA_PKGS_DIRS=$work/packages micromamba create --quiet --yes --prefix ./unused \
    --download-only --no-deps --platform win-64 --override-channels --channel conda-forge icu=78 ucrt
wine winecfg -v win10
for name in ucrtbase icuuc78 icudt78; do
    cp "$(find packages -name $name.dll -print -quit)" "$system"
done

# Wine's own ucrtbase has no complex numbers for NumPy, and its mscms no colour profiles for Qt.
for program in python.exe pythonw.exe; do
    for name in ucrtbase mscms; do
        wine reg add "HKCU\\Software\\Wine\\AppDefaults\\$program\\DllOverrides" /v $name /d native /f
    done
done

# Intel's OpenMP would ask Wine about the processor's memory, which it cannot answer.
wine reg add 'HKCU\Environment' /v KMP_AFFINITY /d disabled /f

# Makes a DLL that only forwards calls. Standard input has a line NAME=DLL.NAME for each.
forward() {
    { echo EXPORTS; cat; } >"$1.def"
    ld -m i386pep --shared --entry 0 -o "$system/$1.dll" "$1.def"
}
# Packages written in Rust need this for random numbers.
echo ProcessPrng=advapi32.SystemFunction036 | forward bcryptprimitives
# These return 0, which tells Qt that the screen has no colour profile.
printf '%s=kernel32.IsDebuggerPresent\n' GetColorProfileFromHandle CloseColorProfile WcsCreateIccProfile OpenColorProfileW | forward mscms
# Qt needs ICU's functions without the version in their names.
objdump -p "$system/icuuc78.dll" | sed -nE 's/.* ((ucnv|UCNV)_\w+)_78$/\1=icuuc78.\1_78/p' | forward icuuc
