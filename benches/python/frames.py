"""Measures what a frame costs through Python, against the same frame in Rust.

    pip install ./crates/python && python benches/python/frames.py [THREADS]

A frame sets all positions, detects, and counts the deep contacts. Rust plays it in a process of its own, from
`frames.rs`. The two take turns, and the ratio is the median over the turns.
"""

import itertools
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import jostle

ROOT = Path(__file__).resolve().parents[2]
SECONDS = 4.0
FRAMES = 16
DEEP = np.float32(0.1)


@dataclass
class Scene:
    name: str
    dimensions: int
    bodies: int
    #: The share of the bodies that are polygons.
    polygons: float = 0.0
    #: How far a body moves in a frame, at most, on each axis.
    stride: float = 0.15


SCENES = [
    Scene("circles", 2, 100_000),
    Scene("circles and polygons", 2, 100_000, polygons=0.5),
    Scene("circles, slowly", 2, 100_000, stride=0.004),
    Scene("spheres", 3, 100_000),
    Scene("circles", 2, 10_000),
    Scene("circles", 2, 1_000),
]


def shape_of(dimensions: int, radius: float, corners: float) -> jostle.Shape:
    if not corners:
        return jostle.Shape.circle(radius) if dimensions == 2 else jostle.Shape.sphere(radius)
    angles = 2 * np.pi * np.arange(corners) / corners
    return jostle.Shape.polygon(radius * np.column_stack([np.cos(angles), np.sin(angles)]))


def baked(scene: Scene) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each body's radius and corners, and frames that go there and back. A body has about 0.8 contacts."""
    random = np.random.default_rng(1)
    corners = random.integers(3, 9, scene.bodies) * (random.random(scene.bodies) < scene.polygons)
    sizes = np.column_stack([random.uniform(0.35, 0.65, scene.bodies), corners])
    side = (scene.bodies * (2.0 if scene.dimensions == 2 else 2.7)) ** (1 / scene.dimensions)
    starts = random.uniform(0, side, (scene.bodies, scene.dimensions))
    strides = random.uniform(-scene.stride, scene.stride, starts.shape)
    return sizes, np.array([starts + strides * min(frame, FRAMES - frame) for frame in range(FRAMES)])


def cost(scene: Scene, dtype: str, threads: int) -> float:
    sizes, frames = baked(scene)
    world = jostle.World(scene.dimensions, dtype=dtype)
    ids = world.insert([shape_of(scene.dimensions, *size) for size in sizes])
    our_frames = list(frames.astype(dtype))

    def play() -> tuple[float, int]:
        start = time.perf_counter()
        deep = 0
        for positions in our_frames:
            world.set_positions(ids, positions)
            world.detect()
            deep += int(np.count_nonzero(world.contacts().depth > DEEP))
        return time.perf_counter() - start, deep

    arguments = map(str, (scene.dimensions, dtype.removeprefix("float"), scene.bodies, FRAMES))
    command = [str(ROOT / "target/release/examples/frames_for_python"), *arguments]
    environment = {**os.environ, "RAYON_NUM_THREADS": str(threads)}
    turns: list[tuple[float, float]] = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as rust:
        assert rust.stdin
        assert rust.stdout
        rust.stdin.write(sizes.tobytes() + frames.tobytes())
        deadline = time.perf_counter() + SECONDS
        while time.perf_counter() < deadline:
            rust.stdin.write(b".")
            rust.stdin.flush()
            their_seconds, their_count = map(float, rust.stdout.readline().split())
            our_seconds, our_count = play()
            # The corners of polygons come from two libraries' sines.
            assert abs(our_count - their_count) <= 1e-4 * their_count
            turns.append((our_seconds, their_seconds))
    ratio = statistics.median(ours / theirs for ours, theirs in turns[1:])
    each = statistics.median(theirs for _, theirs in turns[1:]) / FRAMES / scene.bodies * 1e9
    print(f"{scene.bodies:>7} {scene.name:<22} {dtype}  {ratio:.2f} times Rust's {each:.0f} ns a body")
    return ratio


def main() -> None:
    threads = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    jostle.set_num_threads(threads)
    subprocess.run(["cargo", "build", "--quiet", "--release", "--example", "frames_for_python"], cwd=ROOT, check=True)
    costs = [cost(scene, dtype, threads) for scene, dtype in itertools.product(SCENES, ("float32", "float64"))]
    print(f"{statistics.geometric_mean(costs):.2f} on average, {max(costs):.2f} at worst")


if __name__ == "__main__":
    main()
