//! The races of the broad phase.

use jostle::Strategy;
use jostle_scenes::{Recipe, Scene, space_frames};

use crate::boxes::{Broccoli, Parry2, Parry3, Rstar, entrant, jostle};
use crate::race::{Tally, per_body, race, same_pairs};
use crate::settings::Settings;

/// `Auto` on every scene and size, and the grid and the quadtree on the five scenes at 100,000.
pub fn against_the_fastest(settings: &Settings) -> Vec<Tally> {
    let mut standard = Tally::new("Auto, five scenes", 6.0, 3.0);
    let mut unkind = Tally::new("Auto, unkind scenes", 6.0, 3.0);
    let mut others = [
        (Strategy::Grid, Tally::new("Grid, 100,000", 2.5, 1.0)),
        (
            Strategy::Quadtree,
            Tally::new("Quadtree, 100,000", 1.5, 1.0),
        ),
    ];
    println!(
        "{:<11} {:>8} {:>9} {:>9} {:>9} {:>7}   (ns a body)",
        "scene", "bodies", "broccoli", "parry", "auto", "ratio"
    );
    for (scene, bodies) in settings.cases(Scene::all()) {
        let frames = scene.bake(Recipe::new(bodies));
        let is_standard = Scene::STANDARD
            .iter()
            .any(|standard| standard.name == scene.name);
        let others = if is_standard && bodies == 100_000 {
            &mut others[..]
        } else {
            &mut []
        };
        let mut entrants = vec![
            entrant(Broccoli::default(), &frames),
            entrant(Parry2::new(false), &frames),
            entrant(Parry2::new(true), &frames),
            entrant(jostle(settings.options(Strategy::Auto)), &frames),
        ];
        entrants.extend(
            others
                .iter()
                .map(|(strategy, _)| entrant(jostle(settings.options(*strategy)), &frames)),
        );
        let times = per_body(
            race(&mut entrants, frames.len(), settings.budget(), same_pairs),
            bodies,
        );
        let broccoli = times[0];
        let parry = times[1].min(times[2]);
        let auto = times[3];
        let peer = broccoli.min(parry);
        let ratio = if is_standard {
            &mut standard
        } else {
            &mut unkind
        }
        .add(peer / auto);
        print!(
            "{:<11} {bodies:>8} {broccoli:>9.1} {parry:>9.1} {auto:>9.1} {ratio:>7.2}",
            scene.name
        );
        for ((strategy, tally), time) in others.iter_mut().zip(&times[4..]) {
            print!("   {strategy} {time:.1} ({:.2})", tally.add(peer / time));
        }
        println!();
    }
    [standard, unkind]
        .into_iter()
        .chain(others.map(|(_, tally)| tally))
        .collect()
}

pub fn against_rstar(settings: &Settings) -> Vec<Tally> {
    let mut tally = Tally::new("RTree against rstar", 1.0, 0.9);
    println!(
        "{:<11} {:>8} {:>9} {:>9} {:>7}   (ns a body)",
        "scene", "bodies", "rstar", "rtree", "ratio"
    );
    for (scene, bodies) in settings.cases(Scene::STANDARD) {
        let frames = scene.bake(Recipe {
            frames: 4,
            ..Recipe::new(bodies)
        });
        let mut entrants = [
            entrant(Rstar::default(), &frames),
            entrant(jostle(settings.options(Strategy::RTree)), &frames),
        ];
        let times = per_body(
            race(&mut entrants, frames.len(), settings.budget(), same_pairs),
            bodies,
        );
        println!(
            "{:<11} {bodies:>8} {:>9.1} {:>9.1} {:>7.2}",
            scene.name,
            times[0],
            times[1],
            tally.add(times[0] / times[1])
        );
    }
    vec![tally]
}

pub fn in_space(settings: &Settings) -> Vec<Tally> {
    const BODIES: usize = 100_000;
    let mut tally = Tally::new("Auto in 3D, 100,000", 2.0, 2.0);
    let frames = space_frames(Recipe::new(BODIES));
    let mut entrants = [
        entrant(Parry3::new(false), &frames),
        entrant(Parry3::new(true), &frames),
        entrant(jostle(settings.options(Strategy::Auto)), &frames),
    ];
    let times = per_body(
        race(&mut entrants, frames.len(), settings.budget(), same_pairs),
        BODIES,
    );
    let parry = times[0].min(times[1]);
    println!(
        "3D, {BODIES} bodies: parry3d {parry:.1}, auto {:.1} ns a body, ratio {:.2}",
        times[2],
        tally.add(parry / times[2])
    );
    vec![tally]
}
