"""A whole process's memory, as Linux reports it."""

from pathlib import Path
from typing import Literal


def process_megabytes(process: int | Literal["self"], field: Literal["VmRSS", "VmHWM"]) -> float:
    """What it holds now, or the most that it has held. `getrusage` would count its parent's too."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.partition(f"{field}:")[2].split()[0]) / 1000
