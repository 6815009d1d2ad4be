"""Times large crowds as whole processes, with their start-up and all their files, and takes their peak memory.

    cargo build --release --bin crowd && python benches/crowd_scale.py

It takes about eight minutes on two cores, and fails if a target is missed.
"""

import json
import sys
import tempfile
from pathlib import Path

from process import seconds_and_bytes

CROWD = Path(__file__).resolve().parent.parent / "target/release/crowd"
# The scene, its people and the simulated seconds.
RUNS = [("city", 250_000, 180), ("stadium", 250_000, 180), ("city", 1_000_000, 60), ("stadium", 1_000_000, 60)]
MOST_IN_REAL_TIME = 250_000
MOST_GIGABYTES = 2.0


def run(scene: str, people: int, seconds: int) -> bool:
    """Prints a line, and says whether the run met its targets."""
    with tempfile.TemporaryDirectory() as folder:
        flags = f"--scene {scene} --agents {people} --seconds {seconds} --threads 2"
        elapsed, peak = seconds_and_bytes([str(CROWD), *flags.split(), "--out", folder])
        summary = json.loads(Path(folder, "summary.json").read_text())
    speed = summary["time_s"] / elapsed
    gigabytes = peak / 1e9
    is_met = gigabytes < MOST_GIGABYTES and (people > MOST_IN_REAL_TIME or speed >= 1)
    slowest = summary["performance"]["in_the_slowest_second"]
    print(
        f"{scene:8} {people:9,} people, {summary['inside']:9,} after {seconds:3} s: {speed:.2f} times real time, "
        f"{slowest:.2f} in the slowest second, {gigabytes:.2f} GB{'' if is_met else '  MISSED'}",
        flush=True,
    )
    return bool(is_met)


if __name__ == "__main__":
    results = [run(*row) for row in RUNS]
    sys.exit(0 if all(results) else 1)
