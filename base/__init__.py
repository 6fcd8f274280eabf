"""What every layer needs: errors, progress, files, the cache, devices and model downloads."""

import logging
import os
import warnings

# ONNX Runtime and Hugging Face send telemetry unless it is turned off before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

# The package prints nothing itself: the command line and the window listen to this logger.
logging.getLogger("storycut").addHandler(logging.NullHandler())
os.environ.setdefault("HF_HUB_VERBOSITY", "error")
os.environ.setdefault("HF_HUB_DISABLE_SYMLINKS_WARNING", "1")  # Windows copies files instead
# Otherwise a model's contents go in a store for the whole cache, and removing it frees no space.
os.environ.setdefault("HF_HUB_DISABLE_SHARED_BLOBS", "1")
# In a notebook, importing the hub's client warns about progress bars that we never show.
warnings.filterwarnings("ignore", "IProgress not found", module="tqdm.auto")
