//! What a history adds to a clone, what a rollback adds to the next frame, and what the distance adds to a look back.

use jostle::{Body, BodyId, Filter, Mask, Ray, Shape, Vec2, World};
use jostle_scenes::Random;

use crate::race::{Tally, Timing, print_head, race_parts, timed};
use crate::settings::Settings;
use crate::worlds::VALID;

const HISTORY: usize = 61;

#[derive(Clone, Copy)]
struct Scene {
    name: &'static str,
    movers: usize,
    statics: usize,
    /// How far a body moves in a frame, and one in how many does.
    step: f32,
    one_in: usize,
    /// Whether those are others in each frame.
    take_turns: bool,
    /// The side of a map in which a tile is dug every ten frames.
    map: u32,
}

const BRISK: Scene = Scene {
    name: "2,000 move",
    movers: 2_000,
    statics: 0,
    step: 0.2,
    one_in: 1,
    take_turns: false,
    map: 0,
};
const SCENES: [Scene; 7] = [
    BRISK,
    Scene {
        name: "20,000 move",
        movers: 20_000,
        ..BRISK
    },
    Scene {
        name: "20,000 drift",
        movers: 20_000,
        step: 0.002,
        ..BRISK
    },
    Scene {
        name: "2,000 and 200,000 walls",
        statics: 200_000,
        ..BRISK
    },
    Scene {
        name: "200 of 20,000 move",
        movers: 20_000,
        one_in: 100,
        ..BRISK
    },
    Scene {
        name: "a tenth take turns",
        movers: 20_000,
        one_in: 10,
        take_turns: true,
        ..BRISK
    },
    Scene {
        name: "2,000 and a dug map",
        map: 1024,
        ..BRISK
    },
];

#[derive(Clone)]
struct Game {
    scene: Scene,
    world: World,
    ids: Vec<BodyId>,
    map: Option<BodyId>,
}

impl Game {
    fn new(scene: Scene, history: usize) -> Self {
        let mut random = Random::new(1);
        let side = 2.0 * ((scene.movers + scene.statics) as f32).sqrt();
        let mut world = World::new();
        world.keep_history(history);
        let mut scatter = |shape: Shape, count: usize, is_static: bool| {
            let body = |_| Body::new(shape.clone(), random.point(0.0, side)).with_static(is_static);
            world.insert_many((0..count).map(body)).expect(VALID)
        };
        scatter(
            Shape::rectangle(Vec2::ONE).expect(VALID),
            scene.statics,
            true,
        );
        let ids = scatter(Shape::circle(0.5).expect(VALID), scene.movers, false);
        let map = (scene.map > 0).then(|| {
            let mask = Mask::from_fn(scene.map, scene.map, |_, y| y > 80).expect(VALID);
            let body = Body::new(Shape::mask(mask).expect(VALID), Vec2::ZERO);
            world.insert(body.with_static(true)).expect(VALID)
        });
        let mut game = Self {
            scene,
            world,
            ids,
            map,
        };
        for _ in 0..HISTORY + 4 {
            game.edit();
            game.world.detect().expect(VALID);
        }
        game
    }

    fn edit(&mut self) {
        let frame = self.world.frame() as usize;
        let first = if self.scene.take_turns {
            frame % self.scene.one_in
        } else {
            0
        };
        for &id in self.ids[first..].iter().step_by(self.scene.one_in) {
            let way = Vec2::from_angle(id.index() as f32 + 0.1 * frame as f32) * self.scene.step;
            let position = self.world.pose(id).expect(VALID).position();
            self.world.set_position(id, position + way).expect(VALID);
        }
        if let Some(map) = self.map.filter(|_| frame.is_multiple_of(10)) {
            self.world
                .set_tile(map, frame as u32 / 10 % 1000, 90, false)
                .expect(VALID);
        }
    }

    fn time_a_frame(&mut self) -> f64 {
        self.edit();
        timed(|| self.world.detect().expect(VALID))
    }

    fn time_a_shot(&self, back: f64) -> f64 {
        let shot = Ray::new(Vec2::splat(20.0), Vec2::X);
        let time = self.world.frame() as f64 - back;
        timed(|| {
            self.world
                .at(time)
                .expect(VALID)
                .cast_ray(shot, 50.0, Filter::ALL)
        })
    }
}

pub fn against_the_plain_case(settings: &Settings) -> Vec<Tally> {
    let mut clones = Tally::new("A clone with a history, against without", 0.5, 0.5);
    let mut frames = Tally::new("A clone's first frame, against any other", 0.8, 0.67);
    let mut shots = Tally::new("60 frames back, against one", 0.33, 0.33);
    let compare = |tally: &mut Tally, name: &str, times: [Timing; 2]| {
        tally.compare(name, times[0].each(1000), times[1].each(1000))
    };
    let mut games =
        SCENES.map(|scene| (scene.name, Game::new(scene, 0), Game::new(scene, HISTORY)));

    print_head("no history", "60 frames", "µs a clone");
    for (name, plain, kept) in &games {
        let steps: [&mut dyn FnMut() -> f64; 2] =
            [&mut || timed(|| plain.world.clone()), &mut || {
                timed(|| kept.world.clone())
            }];
        compare(&mut clones, name, race_parts(steps, settings.budget()));
    }

    print_head("1 back", "60 back", "µs a shot");
    for (name, _, game) in &games {
        for (share, suffix) in [(0.0, ""), (0.5, " ½")] {
            let steps: [&mut dyn FnMut() -> f64; 2] =
                [&mut || game.time_a_shot(1.0 - share), &mut || {
                    game.time_a_shot(60.0 - share)
                }];
            compare(
                &mut shots,
                &format!("{name}{suffix}"),
                race_parts(steps, settings.budget()),
            );
        }
    }

    print_head("any frame", "after a rollback", "µs a detect");
    for (name, _, ordinary) in &mut games {
        let mut rolled = Game::new(ordinary.scene, HISTORY);
        let mut roll_back = || {
            let snapshot = rolled.world.clone();
            rolled.time_a_frame();
            rolled.world = snapshot;
            rolled.time_a_frame()
        };
        // It too runs twice, so that both find the cache alike.
        let mut go_on = || {
            ordinary.time_a_frame();
            ordinary.time_a_frame()
        };
        compare(
            &mut frames,
            name,
            race_parts([&mut go_on, &mut roll_back], settings.budget()),
        );
    }
    vec![clones, frames, shots]
}
