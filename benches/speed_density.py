"""Plots the crowd's speed against its density in a corridor of 1.8 m, beside measured people.

    pip install matplotlib
    cargo build --release --bin crowd && python benches/speed_density.py MEASURED.csv docs/speed_density.png

MEASURED.csv has the columns density_per_m2 and speed_m_s. As in the experiment, the widths of the
entrance and the outlet set the density, which is taken over 2 m of the corridor while it is steady.
"""

import csv
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

from matplotlib import pyplot

CROWD = Path(__file__).resolve().parent.parent / "target/release/crowd"
FPS = 5
WIDTH = 1.8
ENTRANCES = [(entrance, WIDTH) for entrance in (0.5, 0.7, 1.0, 1.45, 1.8)]
OUTLETS = [(WIDTH, outlet) for outlet in (1.4, 1.2, 1.1, 0.95, 0.7)]


def floor(entrance: float, outlet: float) -> str:
    """Stretches of the way, each by its width and its two ends."""
    parts = [(10, 8.3, 18), (entrance, 8, 8.3), (3.8, 4, 8), (WIDTH, -4, 4), (outlet, -4.3, -4), (6, -7, -4.3)]
    rings = [f"(({-w / 2} {a}, {w / 2} {a}, {w / 2} {b}, {-w / 2} {b}, {-w / 2} {a}))" for w, a, b in parts]
    return f"MULTIPOLYGON ({', '.join(rings)})"


def simulate(entrance: float, outlet: float, seed: int) -> tuple[float, float]:
    """Density and speed."""
    tracks: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "floor.wkt").write_text(floor(entrance, outlet))
        flags = f"--map floor.wkt --agents 160 --start=-5,9,5,18 --exit=-3,-7,3,-6 --seed {seed} --fps {FPS}"
        command = [str(CROWD), *flags.split(), "--trajectories", "tracks.csv"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        for row in csv.DictReader(Path(folder, "tracks.csv").read_text().splitlines()):
            tracks.setdefault(row["id"], []).append(float(row["y"]))
    frames = max(map(len, tracks.values()))
    steady = range(int(0.35 * frames), int(0.65 * frames))
    speeds = [(y[f] - y[f + 1]) * FPS for y in tracks.values() for f in steady if f + 1 < len(y) and -2 < y[f] < 0]
    return len(speeds) / len(steady) / (2 * WIDTH), mean(speeds)


def main(measured_path: str, picture_path: str) -> None:
    rows = csv.DictReader(Path(measured_path).read_text().splitlines())
    measured = sorted((float(row["density_per_m2"]), float(row["speed_m_s"])) for row in rows)
    simulated = [simulate(*widths, seed) for widths in ENTRANCES + OUTLETS for seed in (1, 2)]
    figure, axes = pyplot.subplots(figsize=(6, 3.6), layout="constrained")
    axes.plot(*zip(*measured, strict=True), "s-", color="#d5350f", label="measured (Forschungszentrum Jülich)")
    axes.plot(*zip(*simulated, strict=True), "o", color="#0072b2", label="simulated")
    axes.set(xlabel="density, people/m²", ylabel="speed, m/s", xlim=(0, None), ylim=(0, None))
    axes.legend()
    figure.savefig(picture_path, dpi=110)


if __name__ == "__main__":
    main(*sys.argv[1:])
