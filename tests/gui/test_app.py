import os
import subprocess
import sys

from tests.processes import ROOT, run_storycut


def test_the_window_opens_without_the_heavy_libraries():
    program = """
import sys
from storycut.gui.app import start
app, window = start()
while not window.session.media.jobs:  # until it has settled in
    app.processEvents()
assert window.editor.set_length.associatedObjects()
print(sorted({"torch", "numpy", "av", "cv2", "onnxruntime"} & set(sys.modules)))
window.close()
"""
    result = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True
    )
    assert (result.returncode, result.stdout.strip()) == (0, "[]")


def test_an_unusable_display_is_an_error_not_an_abort():
    result = run_storycut(env={**os.environ, "QT_QPA_PLATFORM": "no-such-thing"})
    assert result.returncode == 1
    assert "could not open on the display" in result.stderr
