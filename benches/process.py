"""Times a whole process, and takes its peak memory."""

import os
import subprocess
import sys
import time


def seconds_and_bytes(command: list[str], *, hides_notes: bool = False) -> tuple[float, int]:
    """Runs it without its output. If it fails, so does this program."""
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL if hides_notes else None)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - began
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
