//! The built-in places. Each grows to hold the people asked for.

use std::f32::consts::TAU;

use jostle::{Aabb2, Mask, Shape, UVec2, Vec2};
use jostle_scenes::Random;

use super::map::border_exits;
use super::{Floor, Group, Scenario};
use crate::error::SetupError;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Scene {
    /// 6,000 people leave the pitch and the stands by four gates
    Stadium,
    /// 200 people leave a room by a door of 1.2 m
    Bottleneck,
    /// Two streams of 300 meet in a corridor, and form lanes
    Lanes,
    /// 10,000 people leave a generated city by its streets
    City,
}

impl Scene {
    pub fn build(self, people: Option<usize>) -> Result<Scenario, SetupError> {
        match self {
            Self::Stadium => stadium(people.unwrap_or(6000)),
            Self::Bottleneck => bottleneck(people.unwrap_or(200)),
            Self::Lanes => lanes(people.unwrap_or(600)),
            Self::City => city(people.unwrap_or(10_000)),
        }
    }
}

/// A scene in which all make for the same exits.
fn evacuation(
    name: &str,
    parts: Vec<Shape>,
    people: usize,
    start: Option<Shape>,
    exits: Vec<Aabb2>,
) -> Result<Scenario, SetupError> {
    let mut scenario = Scenario::new(name, Floor::new(parts)?);
    let exits = scenario.add_exits(exits);
    scenario.groups.push(Group {
        start,
        ..Group::new("all", people, exits)
    });
    Ok(scenario)
}

fn stadium(people: usize) -> Result<Scenario, SetupError> {
    const ROWS: usize = 7;
    const ROW_DEPTH: f32 = 1.4;
    const SECTORS: usize = 16;
    const STANDS: f32 = ROWS as f32 * ROW_DEPTH;
    const BACK_WALL: f32 = 2.5;
    const CONCOURSE: f32 = 7.0;
    let growth = (people as f32 / 6000.0).sqrt().max(1.0);
    let pitch = Vec2::new(40.0, 24.0) * growth;

    // Points from one share of a turn to another, on the oval that lies `out` beyond the pitch.
    let arc = |out: f32, from: f32, to: f32, sides: usize| {
        (0..=sides).map(move |side| {
            let (sin, cos) = libm::sincosf(TAU * (from + (to - from) * side as f32 / sides as f32));
            Vec2::new(cos, sin) * (pitch + out)
        })
    };
    let oval = |out: f32| arc(out, 0.0, 1.0, 96).skip(1).collect::<Vec<_>>();
    // A barrier across one sector, which leaves half an aisle free at each end.
    let barrier = |sector: usize, out: f32, thickness: f32| {
        let half_aisle = 1.8 * growth / (TAU * (pitch + out).element_sum() / 2.0);
        let border = |sector: usize| (sector as f32 + 0.5) / SECTORS as f32;
        let from = border(sector) + half_aisle;
        let to = border(sector + 1) - half_aisle;
        (arc(out, from, to, 6).chain(arc(out + thickness, to, from, 6))).collect::<Vec<_>>()
    };
    let mut barriers = Vec::new();
    for sector in 0..SECTORS {
        barriers.extend((0..ROWS).map(|row| barrier(sector, row as f32 * ROW_DEPTH, 0.35)));
        barriers.push(barrier(sector, STANDS, BACK_WALL));
    }

    let outer_wall = STANDS + BACK_WALL + CONCOURSE;
    let mut parts = vec![Shape::polygon_with_holes(&oval(outer_wall), &barriers)?];
    let mut exits = Vec::new();
    for outward in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        let at = |beyond: f32, length: f32| {
            let size = outward.abs() * length + outward.perp().abs() * 8.0 * growth;
            Aabb2::from_center(outward * (pitch + outer_wall + beyond), size)
        };
        parts.push(Shape::aabb(at(1.0, 6.0))?);
        exits.push(at(3.5, 1.0));
    }
    let start = Some(Shape::polygon(&oval(STANDS))?);
    evacuation("stadium", parts, people, start, exits)
}

fn bottleneck(people: usize) -> Result<Scenario, SetupError> {
    // An odd side puts the door on a row of nodes, however coarse those are.
    let side = ((people as f32 / 1.5).sqrt().max(6.0).ceil() as u32 | 1) as f32;
    let room = Shape::aabb(Aabb2::new([-side, -side / 2.0], [0.0, side / 2.0]))?;
    let door = Shape::aabb(Aabb2::new([0.0, -0.6], [1.0, 0.6]))?;
    let yard = Shape::aabb(Aabb2::new([1.0, -3.0], [6.0, 3.0]))?;
    let start = Some(room.clone());
    let exit = Aabb2::new([5.5, -3.0], [6.0, 3.0]);
    evacuation(
        "bottleneck",
        vec![room, door, yard],
        people,
        start,
        vec![exit],
    )
}

fn lanes(people: usize) -> Result<Scenario, SetupError> {
    let width = (people as f32 / 3.0).sqrt().max(4.0).ceil();
    let length = 5.0 * width;
    let stretch = |from: f32, to: f32| Aabb2::new([from.min(to), 0.0], [from.max(to), width]);
    let floor = Floor::new(vec![Shape::aabb(stretch(-length / 2.0, length / 2.0))?])?;
    let mut scenario = Scenario::new("lanes", floor);
    for (name, side, people) in [
        ("eastward", -1.0, people.div_ceil(2)),
        ("westward", 1.0, people / 2),
    ] {
        let exits =
            scenario.add_exits([stretch(-side * length / 2.0, -side * (length / 2.0 - 0.5))]);
        scenario.groups.push(Group {
            start: Some(Shape::aabb(stretch(side, side * (length / 2.0 - 2.0)))?),
            ..Group::new(name, people, exits)
        });
    }
    Ok(scenario)
}

fn city(people: usize) -> Result<Scenario, SetupError> {
    let side = (people as f32 * 6.0).sqrt().max(100.0) as u32;
    let mut walkable = Mask::from_fn(side, side, |_, _| true)?;
    let mut random = Random::new(7);
    // A district is cut in two by a street, which is wider in a larger one, until it is one block.
    let mut districts = vec![(UVec2::ZERO, UVec2::splat(side))];
    while let Some((low, high)) = districts.pop() {
        let size = high - low;
        let axis = usize::from(size.y > size.x);
        let length = size.max_element();
        if length > 36 {
            let street = (3 + length / 30).min(14);
            let cut = low[axis] + ((length - street) as f32 * random.between(0.35, 0.65)) as u32;
            let mut end = high;
            let mut start = low;
            end[axis] = cut;
            start[axis] = cut + street;
            districts.extend([(low, end), (start, high)]);
        } else if random.below(12) > 0 {
            for y in low.y..high.y {
                (low.x..high.x).try_for_each(|x| walkable.set(x, y, false))?;
            }
        }
    }
    let exits = border_exits(&walkable);
    let streets = Shape::tiles(walkable, Vec2::ONE)?;
    evacuation("city", vec![streets], people, None, exits)
}
