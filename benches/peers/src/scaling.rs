//! jostle against itself: on more threads, and with more bodies.

use std::time::Instant;

use jostle::{BroadPhase, Strategy};
use jostle_scenes::{Mix, Recipe, Scene};
use rayon::ThreadPoolBuilder;

use crate::race::Tally;
use crate::settings::Settings;
use crate::worlds::{shape_scene, world_of};

const FEWEST_TURNS: usize = 7;

/// Plays all its frames once, and gives the number of bodies in them.
type Loop<'a> = Box<dyn FnMut() -> usize + Send + 'a>;

/// The best nanoseconds a body of each loop, on its number of threads. They take turns.
fn best_times<const N: usize>(settings: &Settings, loops: [(usize, Loop<'_>); N]) -> [f64; N] {
    let pool = |threads| {
        ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .expect("threads can be started")
    };
    let mut loops = loops.map(|(threads, play)| (pool(threads), play, f64::MAX));
    let started = Instant::now();
    let mut turns = 0;
    while turns < FEWEST_TURNS || started.elapsed() < settings.budget() {
        for (pool, play, best) in &mut loops {
            *best = best.min(pool.install(|| {
                let start = Instant::now();
                let bodies = play();
                start.elapsed().as_secs_f64() * 1e9 / bodies as f64
            }));
        }
        turns += 1;
    }
    loops.map(|(.., best)| best)
}

fn broad_phase(settings: &Settings, scene: Scene, bodies: usize) -> Loop<'static> {
    let frames = scene.bake(Recipe::new(bodies));
    let mut broad = BroadPhase::with_options(settings.options(Strategy::Auto));
    Box::new(move || {
        frames
            .iter()
            .for_each(|boxes| broad.update(boxes).expect("the scenes are valid"));
        frames.len() * bodies
    })
}

fn whole_frame(settings: &Settings, bodies: usize) -> Loop<'static> {
    let shaped = shape_scene("uniform", bodies, Mix::Both);
    let (mut world, ids) = world_of(&shaped, settings.options(Strategy::Auto));
    Box::new(move || {
        for poses in &shaped.poses {
            world
                .set_poses(&ids, poses)
                .and_then(|()| world.detect())
                .expect("the scenes are valid");
        }
        shaped.poses.len() * bodies
    })
}

pub fn against_itself(settings: &Settings) -> Vec<Tally> {
    let mut large = Tally::new("Two threads against one, 100,000", 1.6, 1.6);
    let mut any = Tally::new("Two threads against one, any size", 0.95, 0.95);
    println!(
        "{:<11} {:>8} {:>9} {:>9} {:>7}   (ns a body)",
        "scene", "bodies", "one", "two", "ratio"
    );
    let mut compare = |name: &str, bodies: usize, make: &dyn Fn() -> Loop<'static>| {
        let [one, two] = best_times(settings, [(1, make()), (2, make())]);
        println!(
            "{name:<11} {bodies:>8} {one:>9.1} {two:>9.1} {:>7.2}",
            any.add(one / two)
        );
        if bodies == 100_000 {
            large.add(one / two);
        }
    };
    for (scene, bodies) in settings.cases(Scene::STANDARD) {
        compare(scene.name, bodies, &|| broad_phase(settings, scene, bodies));
    }
    for &bodies in &settings.bodies {
        compare("whole frame", bodies, &|| whole_frame(settings, bodies));
    }

    let mut million = Tally::new("A body of 1,000,000 against one of 100,000", 0.67, 0.67);
    let loops =
        [100_000, 1_000_000].map(|bodies| (1, broad_phase(settings, Scene::STANDARD[0], bodies)));
    let [few, many] = best_times(settings, loops);
    println!("uniform: {few:.1} ns a body of 100,000, and {many:.1} of 1,000,000");
    million.add(few / many);
    vec![large, any, million]
}
