//! Crowds that meet only themselves and lie on one spot, against the same crowds side by side.

use jostle::{Body, Pose, Strategy, Vec2, World};
use jostle_scenes::Mix;

use crate::race::{Tally, nearly_same_pairs, print_head, race};
use crate::settings::Settings;
use crate::worlds::{insert_all, posed_in_turn, shape_scene};

const BODIES: usize = 100_000;

pub fn against_side_by_side(settings: &Settings) -> Vec<Tally> {
    let mut tally = Tally::new("Floors, against the same side by side", 0.67, 0.5);
    print_head("side by side", "on one spot", "ns a body");
    for (floors, mix) in [8, 32]
        .into_iter()
        .flat_map(|floors| [(floors, Mix::Circles), (floors, Mix::Both)])
    {
        // One scene is cut into strips, and each strip is a floor.
        let shaped = shape_scene("uniform", BODIES, mix);
        let across = || shaped.poses[0].iter().map(|pose| pose.position().x);
        let left = across().fold(f32::MAX, f32::min);
        let width = (across().fold(f32::MIN, f32::max) - left) * 1.0001 / floors as f32;
        let floor_of: Vec<u32> = across().map(|x| ((x - left) / width) as u32).collect();

        let mut entrants = [false, true].map(|is_stacked| {
            // Side by side they get a gap, and need no layers.
            let shift = Vec2::X * if is_stacked { -width } else { 8.0 };
            let place = |(pose, &floor): (&Pose, &u32)| {
                pose.with_position(pose.position() + shift * floor as f32)
            };
            let frames: Vec<Vec<Pose>> = shaped
                .poses
                .iter()
                .map(|poses| poses.iter().zip(&floor_of).map(place).collect())
                .collect();
            let body = |index: usize| {
                let body = Body::new(shaped.shapes[index].clone(), frames[0][index]);
                let layer = 1 << floor_of[index];
                if is_stacked {
                    body.with_layers(layer).with_layer_mask(layer)
                } else {
                    body
                }
            };
            let mut world = World::with_options(settings.options(Strategy::Auto));
            let ids = insert_all(&mut world, (0..BODIES).map(body));
            posed_in_turn(world, ids, frames)
        });
        let times = race(
            &mut entrants,
            shaped.poses.len(),
            settings.budget(),
            |answers| nearly_same_pairs(answers, 1e-3),
        );
        tally.compare(
            &format!("{floors} floors, {}", mix.name()),
            times[0].each(BODIES),
            times[1].each(BODIES),
        );
    }
    vec![tally]
}
