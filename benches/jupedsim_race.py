"""Races the crowd against JuPedSim: 1,000 people leave a room of 30 by 20 m through four doors.

    pip install jupedsim
    cargo build --release --bin crowd && python benches/jupedsim_race.py

Both use one thread and their default settings, and take turns. The crowd is timed as a whole
process, with its start-up and its pictures; JuPedSim only while it steps.
"""

import re
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import jupedsim
import shapely

PEOPLE = 1000
TURNS = 3
ROOM = shapely.box(0, 0, 30, 20)
DOORS = [shapely.box(x - 0.5, y, x + 0.5, y + 2) for x in (5, 25) for y in (-2, 20)]
EXITS = [shapely.box(x - 0.5, y, x + 0.5, y + 0.5) for x in (5, 25) for y in (-2, 21.5)]
FLOOR = shapely.union_all([ROOM, *DOORS])
SECONDS = 60
CROWD = Path(__file__).resolve().parent.parent / "target/release/crowd"


def crowd_speed(seed: int) -> float:
    """Simulated seconds a CPU second."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    with tempfile.TemporaryDirectory() as folder:
        plan = Path(folder, "room.wkt")
        plan.write_text(FLOOR.wkt)
        exits = ["--exit=" + ",".join(map(str, box.bounds)) for box in EXITS]
        flags = f"--agents {PEOPLE} --start=0,0,30,20 --seconds {SECONDS} --seed {seed} --threads 1"
        before = spent()
        command = [str(CROWD), "--map", str(plan), "--out", folder, *exits, *flags.split()]
        summary = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return float(re.findall(r"([\d.]+) s\n", summary)[0]) / (spent() - before)


def jupedsim_speed(seed: int) -> float:
    """Simulated seconds a CPU second."""
    simulation = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=FLOOR)
    stages = [simulation.add_exit_stage(box) for box in EXITS]
    journeys = [simulation.add_journey(jupedsim.JourneyDescription([stage])) for stage in stages]
    starts = jupedsim.distribute_by_number(
        polygon=ROOM, number_of_agents=PEOPLE, distance_to_agents=0.42, distance_to_polygon=0.25, seed=seed
    )
    for start in starts:
        distances = [box.distance(shapely.Point(start)) for box in EXITS]
        nearest = distances.index(min(distances))
        simulation.add_agent(
            jupedsim.CollisionFreeSpeedModelAgentParameters(
                journey_id=journeys[nearest], stage_id=stages[nearest], position=start
            )
        )
    before = time.process_time()
    while simulation.agent_count() > 0 and simulation.elapsed_time() < SECONDS:
        simulation.iterate()
    return float(simulation.elapsed_time()) / (time.process_time() - before)


def main() -> None:
    print("simulated seconds a CPU second")
    for seed in range(1, TURNS + 1):
        ours, theirs = crowd_speed(seed), jupedsim_speed(seed)
        print(f"crowd {ours:.1f}, JuPedSim {theirs:.2f}: {ours / theirs:.0f} times as fast", flush=True)


if __name__ == "__main__":
    main()
