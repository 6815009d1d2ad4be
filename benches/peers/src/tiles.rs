//! A tile map against one static box for each of its tiles.

use jostle::{Body, BodyId, Filter, Mask, Ray, Shape, Strategy, Vec2, World};
use jostle_scenes::{Random, TILES_A_SIDE, caves, specks};

use crate::race::{Tally, entrant_of, nearly_same_pairs, print_head, race};
use crate::settings::Settings;
use crate::worlds::{VALID, insert_all};

const CIRCLES: usize = 50_000;
const RAYS: usize = 20_000;
const RAY_LENGTH: f32 = 27.0;
const FRAMES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    TileMap,
    Boxes,
}

impl Level {
    /// The static bodies of a map.
    pub fn walls(self, map: &Mask) -> Vec<Body> {
        let wall = |shape: Shape, position: Vec2| Body::new(shape, position).with_static(true);
        if self == Self::TileMap {
            return vec![wall(
                Shape::tiles(map.clone(), Vec2::ONE).expect(VALID),
                Vec2::ZERO,
            )];
        }
        let tile = Shape::rectangle(Vec2::ONE).expect(VALID);
        let cells = (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| (x, y)));
        let solid = cells.filter(|&(x, y)| map.get(x, y));
        solid
            .map(|(x, y)| wall(tile.clone(), Vec2::new(x as f32, y as f32) + 0.5))
            .collect()
    }
}

/// Circles and rays start anywhere, within the walls too.
pub fn against_boxes(settings: &Settings) -> Vec<Tally> {
    let mut tally = Tally::new("Tile maps, against one box a tile", 1.2, 1.0);
    print_head("boxes", "tile map", "ns a body or ray");
    for (name, map) in [("caves", caves()), ("specks", specks())] {
        let mut random = Random::new(3);
        let side = TILES_A_SIDE as f32;
        let circles: Vec<_> = (0..CIRCLES)
            .map(|_| (random.point(0.0, side), random.point(-0.2, 0.2)))
            .collect();
        let frame = |number: usize| {
            let time = number.min(FRAMES - number) as f32;
            circles
                .iter()
                .map(|&(start, velocity)| start + velocity * time)
                .collect()
        };
        let frames: Vec<Vec<Vec2>> = (0..FRAMES).map(frame).collect();
        let world_of = |level: Level, positions: &[Vec2]| {
            let mut world = World::with_options(settings.options(Strategy::Auto));
            let circle = Shape::circle(0.3).expect(VALID);
            let ids = insert_all(
                &mut world,
                positions
                    .iter()
                    .map(|&position| Body::new(circle.clone(), position)),
            );
            insert_all(&mut world, level.walls(&map).into_iter());
            (world, ids)
        };

        let mut entrants = [Level::Boxes, Level::TileMap].map(|level| {
            entrant_of(
                world_of(level, &frames[0]),
                |(world, ids), frame| {
                    world.set_poses(ids, &frames[frame]).expect(VALID);
                    world.detect().expect(VALID);
                },
                |(world, _)| {
                    // All walls count as one.
                    let number = |id: BodyId| id.index().min(CIRCLES) as u32;
                    world
                        .contacts()
                        .iter()
                        .map(|contact| [number(contact.a()), number(contact.b())])
                        .collect()
                },
            )
        });
        let times = race(&mut entrants, FRAMES, settings.budget(), |answers| {
            nearly_same_pairs(answers, 0.0)
        });
        tally.compare(
            &format!("{name}, detect"),
            times[0].each(CIRCLES),
            times[1].each(CIRCLES),
        );

        let rays: Vec<Ray> = (0..RAYS)
            .map(|_| Ray::new(random.point(0.0, side), random.direction()))
            .collect();
        let mut entrants = [Level::Boxes, Level::TileMap].map(|level| {
            entrant_of(
                (world_of(level, &[]).0, Vec::new()),
                |(world, hits), _| world.cast_rays(&rays, RAY_LENGTH, Filter::ALL, hits),
                |(_, hits)| {
                    let times = (0..)
                        .zip(hits)
                        .filter_map(|(ray, hit)| Some((ray, hit.as_ref()?.t())));
                    times
                        .map(|(ray, t)| [(t * 1e3) as u32, 1 << 20 | ray])
                        .collect()
                },
            )
        });
        let times = race(&mut entrants, 1, settings.budget(), |answers| {
            nearly_same_pairs(answers, 1e-3)
        });
        tally.compare(
            &format!("{name}, rays"),
            times[0].each(RAYS),
            times[1].each(RAYS),
        );
    }
    vec![tally]
}
