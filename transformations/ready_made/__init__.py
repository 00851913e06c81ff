"""Input formats for common standards, one JSON file each."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any


def ready_made_formats() -> dict[str, dict[str, Any]]:
    return {path.stem: json.loads(path.read_bytes()) for path in sorted(Path(__file__).parent.glob("*.json"))}
