"""Times `jostle pairs` on large files that it makes, and takes its peak memory.

    pip install numpy
    cargo build --release --bin jostle && python benches/files.py

A table has frames of 10,000 random bodies with about 0.8 contacts each. A time is the least of three runs.
"""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from process import seconds_and_bytes

JOSTLE = Path(__file__).resolve().parent.parent / "target/release/jostle"
BODIES = 10_000
SIDE = 140.0
RUNS = 3


@dataclass
class Table:
    name: str
    frames: int
    header: str = "frame,id,x,y"
    #: It is given the frame, the id, x, y and a radius.
    row: str = "{},{},{:.3f},{:.3f}\n"
    flags: tuple[str, ...] = ("--radius", "0.5")

    def write(self, path: Path) -> None:
        random = np.random.default_rng(1)
        radii = random.uniform(0.35, 0.65, BODIES).tolist()
        with path.open("w") as file:
            print(self.header, file=file)
            for frame in range(self.frames):
                x, y = random.uniform(0, SIDE, (2, BODIES)).tolist()
                file.writelines(map(self.row.format, [frame] * BODIES, range(BODIES), x, y, radii))


TABLES = [
    Table("1 million rows", 100),
    Table("10 million", 1000),
    Table("10 million, with radii", 1000, "frame,id,x,y,radius", "{},{},{:.3f},{:.3f},{:.2f}\n", ()),
    Table("10 million, ids in quotes", 1000, row='{},"p{}",{:.3f},{:.3f}\n'),
]


def run(path: Path, flags: tuple[str, ...], threads: int) -> tuple[float, float]:
    """The seconds, and the peak in MB."""
    command = [str(JOSTLE), "pairs", str(path), *flags, "--threads", str(threads)]
    seconds, peak = seconds_and_bytes(command, hides_notes=True)
    return seconds, peak / 1e6


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for table in TABLES:
            table.write(path)
            two, megabytes = min(run(path, table.flags, 2) for _ in range(RUNS))
            one, _ = min(run(path, table.flags, 1) for _ in range(RUNS))
            size = path.stat().st_size / 1e6
            print(f"{table.name:26} {size:4.0f} MB: {two:.2f} s, {one:.2f} on one thread, {megabytes:.0f} MB at most")


if __name__ == "__main__":
    main()
