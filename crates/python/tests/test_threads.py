"""The GIL, the pool, and forks. What could hang runs in a process of its own."""

import os
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import jostle
from jostle import Shape, World

#: It has a job for each part of the engine that can use threads.
PRELUDE = """
import os, numpy as np, jostle

def job(_=None):
    points = np.random.default_rng(1).uniform(0, 300, (80_000, 2))
    world = jostle.World()
    world.insert(jostle.Shape.circle(0.3), points)
    world.detect()
    world.relax(1)
    found = [
        jostle.pairs_within(points, 1), jostle.nearest(points, 2)[1],
        jostle.pairs_of_boxes(np.hstack([points, points + 1])), jostle.pairs_meeting(jostle.Shape.circle(0.5), points),
        world.contacts().b, world.cast_ray(points[:2000], (1, 0)).id,
        jostle.World.from_bytes(world.to_bytes()).positions(),
    ]
    return hash(b"".join(array.tobytes() for array in found))
"""


def run(script, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(script)]
    subprocess.run(command, env={**environment, **variables}, check=True, timeout=200)


def test_no_result_depends_on_the_threads():
    run("""
        results = set()
        for threads in (1, 2, 5):
            jostle.set_num_threads(threads)
            results.add(job())
        assert len(results) == 1 and jostle.get_num_threads() == 5
    """)


@pytest.mark.skipif(sys.platform != "linux", reason="it counts threads in /proc")
@pytest.mark.parametrize("threads", [1, 3])
def test_just_as_many_threads_are_started_as_were_asked_for(threads):
    script = f"""
        import time
        before = len(os.listdir("/proc/self/task"))
        job()
        # Those that built a tree may take a moment to be gone.
        for _ in range(500):
            if len(os.listdir("/proc/self/task")) - before == {threads - 1}:
                break
            time.sleep(0.01)
        else:
            raise AssertionError(os.listdir("/proc/self/task"))
    """
    run(script, RAYON_NUM_THREADS=str(threads))


def test_openmps_variable_is_followed():
    run("assert jostle.get_num_threads() == 7", OMP_NUM_THREADS="7")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_children_and_grandchildren_of_a_fork_work_on():
    run("""
        import multiprocessing, signal
        jostle.set_num_threads(3)
        expected = job()
        with multiprocessing.get_context("fork").Pool(2) as pool:
            assert pool.map(job, range(2)) == [expected] * 2
        for generation in range(2):
            if child := os.fork():
                assert os.waitpid(child, 0)[1] == 0
                break
            signal.alarm(100)
            assert jostle.get_num_threads() == 3
            assert job() == expected
        assert job() == expected
    """)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_child_can_use_the_world_that_another_thread_was_changing():
    run("""
        import signal, threading
        points = np.random.default_rng(1).uniform(0, 300, (50_000, 2))
        world = jostle.World()
        ids = world.insert(jostle.Shape.circle(0.3), points)

        def play():
            while True:
                world.set_positions(ids, points + world.frame % 2)
                world.detect()

        threading.Thread(target=play, daemon=True).start()
        for _ in range(10):
            if not (child := os.fork()):
                signal.alarm(20)
                world.detect()
                os._exit(len(world.contacts()) != len(jostle.pairs_touching(points, np.float32(0.3))))
            assert os.waitpid(child, 0)[1] == 0
    """)


@pytest.mark.parametrize(
    "call", ["pairs", "nearest", "boxes", "detect", "rays", "relax", "few bodies", "two shapes", "a shape"]
)
def test_a_long_call_lets_other_threads_run(call, random):
    points = random.uniform(0, 300, (100_000, 2))
    boxes = np.hstack([points, points + 1])
    world = World()
    world.insert(Shape.circle(0.5), points)
    heights = random.random((40, 40))
    terrain = Shape.height_field(heights)
    few = World(3)
    few.insert(terrain, np.zeros((2, 3)))
    long_call = {
        "few bodies": lambda: (few.set_positions(0, (0.5, 0.001 * few.frame, 0)), few.detect()),
        "two shapes": lambda: jostle.contact(terrain, (0, 0, 0), terrain, (0.5, 0, 0)),
        "a shape": lambda: Shape.compound([terrain, terrain]),
        "pairs": lambda: jostle.pairs_within(points, 1),
        "nearest": lambda: jostle.nearest(points, 3),
        "boxes": lambda: jostle.pairs_of_boxes(boxes),
        "detect": world.detect,
        "rays": lambda: world.cast_ray(points, (1, 0)),
        "relax": lambda: world.relax(1),
    }[call]
    gate = threading.Lock()
    gate.acquire()
    ran = []
    bystander = threading.Thread(target=lambda: (gate.acquire(), ran.append(True)))
    interval = sys.getswitchinterval()
    # With this, a thread gets the GIL only if another gives it up.
    sys.setswitchinterval(1000)
    try:
        bystander.start()
        gate.release()
        for _ in range(200):
            if not ran:
                long_call()
        assert ran
    finally:
        sys.setswitchinterval(interval)
        bystander.join()


def test_threads_can_share_a_world_and_particles(random):
    points = random.uniform(0, 100, (10_000, 2))
    world, particles = World(), jostle.Particles(skin=0.1)
    ids = world.insert(Shape.circle(0.5), points)
    expected = len(jostle.pairs_within(points, 1))

    def step(number):
        world.set_positions(ids, points + 256 * number)
        world.detect()
        world.cast_ray(points[:500], (1, 0))
        return len(world.contacts()), len(particles.pairs_within(points, 1))

    with ThreadPoolExecutor(4) as threads:
        assert_array_equal(list(threads.map(step, range(40))), expected)
    assert world.frame == 40


def test_reading_all_bodies_survives_removals_by_another_thread():
    world = World()
    world.insert(Shape.circle(1), np.zeros((20_000, 2)))

    def step(number):
        if number % 2:
            world.remove(world.insert(Shape.circle(1), np.ones((9, 2))))
        return len(world.positions())

    with ThreadPoolExecutor(4) as threads:
        assert min(threads.map(step, range(600))) == 20_000
