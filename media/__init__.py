"""Video, sound and subtitle files. Knows nothing of screenplays."""

import os

# Both libraries report to their makers unless told not to before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
