//! A whole game: enemies that are kept apart in caves, fast bullets, a pile of coins and sight rays.
//!
//! One entrant has a tile map and calls `relax`, as the guide recommends. The other has one static box
//! a tile, pushes its enemies apart over `find_neighbors`, and out of the walls by their contacts.

use jostle::{Body, BodyHit, BodyId, Filter, Mask, Neighbors, Ray, Shape, Strategy, Vec2, World};
use jostle_scenes::{Random, TILES_A_SIDE, caves};

use crate::race::{Contestant, Entrant, Tally, print_head, race};
use crate::settings::Settings;
use crate::tiles::Level;
use crate::worlds::{VALID, insert_all};

const ENEMIES: usize = 50_000;
const BULLETS: usize = 5_000;
const COINS: usize = 20_000;
const SIGHT_RAYS: usize = 2_000;

const WALL: u64 = 1;
const ENEMY: u64 = 1 << 1;
const BULLET: u64 = 1 << 2;
const COIN: u64 = 1 << 3;
const PLAYER: u64 = 1 << 4;

const ENEMY_RADIUS: f32 = 0.3;
const ENEMY_SPEED: f32 = 0.05;
const BULLET_SPEED: f32 = 2.0;
/// A bullet that has hit nothing is fired anew after so many frames.
const BULLET_LIFE: usize = 20;
const SIGHT: f32 = 27.0;
/// Enemies turn round after each half of these frames.
const FRAMES: usize = 80;

pub fn against_its_own_glue(settings: &Settings) -> Vec<Tally> {
    let mut tally = Tally::new("A game by the guide, against its own glue", 1.0, 1.0);
    print_head("boxes and glue", "by the guide", "µs a frame");
    let map = caves();
    let mut entrants = [Level::Boxes, Level::TileMap]
        .map(|level| -> Entrant<'_> { Box::new(Game::new(settings, &map, level)) });
    let times = race(&mut entrants, FRAMES, settings.budget(), |answers| {
        // The two games drift apart, so only their totals can agree.
        let [glued, guided] = [0, 1].map(|game| answers[game][0]);
        assert_eq!(guided[1], 0, "enemies have entered the walls");
        assert!(
            glued[0].abs_diff(guided[0]) < glued[0] / 5,
            "{glued:?} against {guided:?}"
        );
    });
    tally.compare("caves", times[0].each(1000), times[1].each(1000));
    vec![tally]
}

struct Game<'a> {
    map: &'a Mask,
    level: Level,
    world: World,
    random: Random,
    enemies: Vec<BodyId>,
    positions: Vec<Vec2>,
    headings: Vec<Vec2>,
    bullets: Vec<Bullet>,
    neighbors: Neighbors,
    rays: Vec<Ray>,
    seen: Vec<Option<BodyHit>>,
    /// Of all bullets so far.
    hits: u32,
}

struct Bullet {
    id: BodyId,
    position: Vec2,
    velocity: Vec2,
}

fn is_in_a_wall(map: &Mask, point: Vec2) -> bool {
    point.min_element() >= 0.0 && map.get(point.x as u32, point.y as u32)
}

/// A point around the middle of an empty tile.
fn open_spot(map: &Mask, random: &mut Random) -> Vec2 {
    loop {
        let middle = random.point(0.0, TILES_A_SIDE as f32).floor() + 0.5;
        if !is_in_a_wall(map, middle) {
            return middle + random.point(-0.19, 0.19);
        }
    }
}

impl<'a> Game<'a> {
    fn new(settings: &Settings, map: &'a Mask, level: Level) -> Self {
        let mut random = Random::new(4);
        let mut world = World::with_options(settings.options(Strategy::Auto));
        let ball = |radius: f32, position: Vec2, layers: u64, mask: u64| {
            let body = Body::new(Shape::circle(radius).expect(VALID), position);
            body.with_layers(layers).with_layer_mask(mask)
        };
        let positions: Vec<Vec2> = (0..ENEMIES).map(|_| open_spot(map, &mut random)).collect();
        let enemy = |&position: &Vec2| {
            ball(
                ENEMY_RADIUS,
                position,
                ENEMY,
                WALL | ENEMY | BULLET | PLAYER,
            )
        };
        let enemies = insert_all(&mut world, positions.iter().map(enemy));
        let mut bullet = |_| {
            let position = open_spot(map, &mut random);
            let body = ball(0.05, position, BULLET, WALL | ENEMY).with_fast(true);
            Bullet {
                // Bullets stop at what they hit, and must not push it.
                id: world.insert(body.with_mass(1e-6)).expect(VALID),
                position,
                velocity: random.direction() * BULLET_SPEED,
            }
        };
        let bullets = (0..BULLETS).map(&mut bullet).collect();
        let hoard = open_spot(map, &mut random);
        let coin = |_| ball(0.2, hoard + random.point(-0.1, 0.1), COIN, PLAYER).with_sensor(true);
        insert_all(&mut world, (0..COINS).map(coin));
        world
            .insert(ball(0.4, open_spot(map, &mut random), PLAYER, u64::MAX))
            .expect(VALID);
        insert_all(&mut world, level.walls(map).into_iter());
        Self {
            map,
            level,
            world,
            enemies,
            positions,
            headings: (0..ENEMIES).map(|_| random.direction()).collect(),
            bullets,
            random,
            neighbors: Neighbors::within(2.0 * ENEMY_RADIUS),
            rays: Vec::new(),
            seen: Vec::new(),
            hits: 0,
        }
    }

    fn keep_apart_by_relaxing(&mut self) {
        self.world.relax(1).expect(VALID);
        self.world
            .read_positions(&self.enemies, &mut self.positions)
            .expect(VALID);
    }

    /// Each enemy gives way by half of each overlap. The enemies were inserted first, so an id's index is theirs.
    fn keep_apart_by_hand(&mut self) {
        self.world
            .find_neighbors(Filter::layers(ENEMY), &mut self.neighbors)
            .expect(VALID);
        for (id, near) in self.neighbors.iter() {
            let own = self.positions[id.index()];
            let mut push = Vec2::ZERO;
            for other in near {
                let away = (own - self.positions[other.id().index()]).normalize_or(Vec2::X);
                push += away * (ENEMY_RADIUS - 0.5 * other.distance());
            }
            self.world.set_position(id, own + push).expect(VALID);
        }
        for (id, _) in self.neighbors.iter() {
            self.positions[id.index()] = self.world.pose(id).expect(VALID).position();
        }
    }

    fn leave_walls_by_hand(&mut self) {
        let first_wall = ENEMIES + BULLETS + COINS + 1;
        for contact in self.world.contacts() {
            if contact.a().index() < ENEMIES && contact.b().index() >= first_wall {
                self.positions[contact.a().index()] -= contact.normal() * contact.depth();
            }
        }
    }

    fn fly_bullets(&mut self) {
        for bullet in &mut self.bullets {
            bullet.position += bullet.velocity;
            self.world
                .set_position(bullet.id, bullet.position)
                .expect(VALID);
        }
    }

    fn fire_spent_bullets_anew(&mut self, frame: usize) {
        for (number, bullet) in self.bullets.iter_mut().enumerate() {
            let has_hit = self.world.first_hit(bullet.id).is_some();
            self.hits += u32::from(has_hit);
            if has_hit || (frame + number).is_multiple_of(BULLET_LIFE) {
                bullet.position = open_spot(self.map, &mut self.random);
                bullet.velocity = self.random.direction() * BULLET_SPEED;
                self.world
                    .teleport(bullet.id, bullet.position)
                    .expect(VALID);
            }
        }
    }

    fn look_ahead(&mut self) {
        let lookers = self.positions.iter().zip(&self.headings).take(SIGHT_RAYS);
        self.rays.clear();
        self.rays
            .extend(lookers.map(|(&position, &heading)| Ray::new(position, heading)));
        self.world
            .cast_rays(&self.rays, SIGHT, Filter::layers(WALL), &mut self.seen);
    }
}

impl Contestant for Game<'_> {
    fn step(&mut self, frame: usize) {
        let speed = if frame < FRAMES / 2 {
            ENEMY_SPEED
        } else {
            -ENEMY_SPEED
        };
        for (position, heading) in self.positions.iter_mut().zip(&self.headings) {
            *position += heading * speed;
        }
        self.world
            .set_poses(&self.enemies, &self.positions)
            .expect(VALID);
        match self.level {
            Level::TileMap => self.keep_apart_by_relaxing(),
            Level::Boxes => self.keep_apart_by_hand(),
        }
        self.fly_bullets();
        self.world.detect().expect(VALID);
        if self.level == Level::Boxes {
            self.leave_walls_by_hand();
        }
        self.fire_spent_bullets_anew(frame);
        self.look_ahead();
    }

    /// How many bullets have hit, and how many enemies are within walls.
    fn answer(&self) -> Vec<[u32; 2]> {
        let walled = self
            .positions
            .iter()
            .filter(|&&position| is_in_a_wall(self.map, position));
        vec![[self.hits, walled.count() as u32]]
    }
}
