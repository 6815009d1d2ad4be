"""Vicsek's model: birds that fly as their neighbours do form one flock. It draws `flock.png`.

pip install matplotlib && python flock.py
"""

import matplotlib.pyplot as plt
import numpy as np

import jostle

BIRDS = 4000
SIDE = 32.0
SIGHT = 1.0
SPEED = 0.3
NOISE = 0.6
STEPS = 1000


def main() -> None:
    random = np.random.default_rng(1)
    positions = random.uniform(0, SIDE, (BIRDS, 2))
    headings = np.exp(2j * np.pi * random.random(BIRDS))
    orders = []
    for _ in range(STEPS):
        lists = jostle.neighbors_within(positions, SIGHT, period=SIDE)
        seen = headings[lists.indices]
        pull = np.bincount(lists.owners, seen.real, BIRDS) + 1j * np.bincount(lists.owners, seen.imag, BIRDS)
        headings = np.exp(1j * (np.angle(headings + pull) + random.uniform(-NOISE, NOISE, BIRDS)))
        positions = (positions + SPEED * np.column_stack([headings.real, headings.imag])) % SIDE
        orders.append(abs(headings.mean()))

    figure, (sky, history) = plt.subplots(1, 2, figsize=(11, 5), layout="constrained")
    sky.quiver(*positions.T, headings.real, headings.imag, np.angle(headings), cmap="hsv", clim=(-np.pi, np.pi))
    sky.set(title=f"{BIRDS} birds after {STEPS} steps, coloured by heading", aspect=1, xlim=(0, SIDE), ylim=(0, SIDE))
    sky.set_facecolor("black")
    history.plot(orders)
    history.set(title="How well they are aligned", xlabel="step", ylabel="length of the mean heading", ylim=(0, 1))
    figure.savefig("flock.png")

    print(f"The alignment rose from {orders[0]:.2f} to {orders[-1]:.2f}. See flock.png.")
    assert orders[0] < 0.2
    assert orders[-1] > 0.7


if __name__ == "__main__":
    main()
