"""A pygame shooter: a tile map, a horde that is kept apart, and bullets that cannot tunnel.

    pip install pygame-ce && python shooter.py

Walk with WASD, and shoot with the mouse. With `--demo` it plays itself, checks the outcome and draws `shooter.png`.
That needs no screen, given `SDL_VIDEODRIVER=dummy`.
"""

import sys

import numpy as np
import pygame
from numpy.typing import ArrayLike

from jostle import Shape, World

TILE = 32
COLUMNS, ROWS = 30, 20
HORDE = 300
DT = 1 / 60
WALLS, HERO, ENEMIES, BULLETS = 1, 2, 4, 8
HERO_SPEED, ENEMY_SPEED, BULLET_SPEED = 200, 30, 3000


class Game:
    def __init__(self) -> None:
        self.solid = np.pad(np.zeros((ROWS - 2, COLUMNS - 2), bool), 1, constant_values=True)
        self.solid[4:7, 8] = self.solid[13:16, 21] = self.solid[5, 19:23] = self.solid[14, 7:11] = True
        self.world = World()
        self.world.insert(Shape.tiles(self.solid, TILE), static=True, layers=WALLS)
        middle = (TILE * COLUMNS / 2, TILE * ROWS / 2)
        self.hero = self.world.insert(Shape.circle(12), middle, layers=HERO, mass=np.inf)
        free = TILE * (np.argwhere(~self.solid)[:, ::-1] + 0.5)
        starts = np.random.default_rng(1).permutation(free[np.hypot(*(free - middle).T) > 6 * TILE])[:HORDE]
        self.enemies = self.world.insert(Shape.circle(9), starts, layers=ENEMIES)
        self.bullets = np.empty(0, np.int64)
        self.velocities = np.empty((0, 2))
        self.bites = 0

    def shoot(self, target: ArrayLike) -> None:
        muzzle = self.world.positions(self.hero)
        aim = np.subtract(target, muzzle)
        if aim.any():
            bullet = self.world.insert(Shape.circle(2), muzzle, fast=True, layers=BULLETS, layer_mask=WALLS | ENEMIES)
            self.bullets = np.append(self.bullets, bullet)
            self.velocities = np.vstack([self.velocities, BULLET_SPEED * aim / np.hypot(*aim)])

    def step(self, walk: ArrayLike) -> None:
        world = self.world
        hero = world.move_and_slide(self.hero, np.multiply(walk, HERO_SPEED), DT, layers=WALLS).position
        positions = world.positions(self.enemies)
        ways = hero - positions
        world.set_positions(self.enemies, positions + ways * ENEMY_SPEED * DT / np.hypot(*ways.T).clip(1)[:, None])
        world.relax(2)
        # Bullets fly after that, since `relax` would push one that has ended in something.
        world.set_positions(self.bullets, world.positions(self.bullets) + self.velocities * DT)
        world.detect()

        events = world.events()
        self.bites += int(np.sum(events.began & (events.a == self.hero) & np.isin(events.b, self.enemies)))
        struck = world.first_hit(self.bullets).id
        spent = struck != -1
        dead = np.isin(self.enemies, struck)
        world.remove([*self.bullets[spent], *self.enemies[dead]])
        self.bullets, self.velocities, self.enemies = self.bullets[~spent], self.velocities[~spent], self.enemies[~dead]

    def draw(self, screen: pygame.Surface) -> None:
        screen.fill("gray10")
        for row, column in np.argwhere(self.solid):
            screen.fill("slategray", (column * TILE, row * TILE, TILE, TILE))
        for position in self.world.positions(self.enemies):
            pygame.draw.circle(screen, "tomato", position, 9)
        for position, velocity in zip(self.world.positions(self.bullets), self.velocities, strict=True):
            pygame.draw.line(screen, "gold", position, position - velocity * DT / 3, 3)
        pygame.draw.circle(screen, "skyblue", self.world.positions(self.hero), 12)
        pygame.display.set_caption(f"{len(self.enemies)} enemies left, {self.bites} bites")


def play(game: Game, screen: pygame.Surface) -> None:
    clock = pygame.time.Clock()
    while all(event.type != pygame.QUIT for event in pygame.event.get()):
        keys = pygame.key.get_pressed()
        if pygame.mouse.get_pressed()[0]:
            game.shoot(pygame.mouse.get_pos())
        game.step((keys[pygame.K_d] - keys[pygame.K_a], keys[pygame.K_s] - keys[pygame.K_w]))
        game.draw(screen)
        pygame.display.flip()
        clock.tick(1 / DT)


def demo(game: Game, screen: pygame.Surface) -> None:
    """Walk in a circle, and shoot at the nearest enemy in sight."""
    world = game.world
    while len(game.enemies) and world.frame < 6000:
        eye = world.positions(game.hero)
        hits = world.cast_ray(eye, world.positions(game.enemies) - eye, layers=WALLS | ENEMIES)
        seen = hits.point[np.isin(hits.id, game.enemies)]
        if len(seen):
            game.shoot(seen[np.hypot(*(seen - eye).T).argmin()])
        game.step((np.cos(world.frame / 50), np.sin(world.frame / 50)))
        # A bullet flies more than a tile's width in a frame, and still none gets out.
        assert len(world.bodies_in_box((0, 0), screen.get_size())) == len(world)
        if world.frame == 100:
            game.draw(screen)
            pygame.image.save(screen, "shooter.png")
    print(f"{HORDE - len(game.enemies)} of {HORDE} shot in {world.frame} frames, with {game.bites} bites")
    assert len(game.enemies) == 0


if __name__ == "__main__":
    pygame.display.init()
    run = demo if "--demo" in sys.argv else play
    run(Game(), pygame.display.set_mode((TILE * COLUMNS, TILE * ROWS)))
