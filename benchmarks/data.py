"""Where the real drives and pictures are. docs/performance.md says what the folder holds."""

import os
from pathlib import Path

DATA = Path(os.environ.get("ROADCAP_DATA", Path(__file__).parents[2] / "shared/data"))
