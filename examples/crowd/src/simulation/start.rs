//! Where people stand at the start.

use jostle::{Aabb2, Vec2};
use jostle_scenes::Random;

use super::space::Space;
use crate::error::SetupError;
use crate::place::{Group, Place, holds};
use crate::route::Field;

/// Nobody starts nearer to another than this, which makes 11 people a square metre.
const LEAST_SPACING: f32 = 0.32;
/// The height of an equilateral triangle of side 1.
const ROW_HEIGHT: f32 = 0.866;
const SHIFTS: u8 = 8;
/// People are numbered square by square, so that neighbours lie together in memory.
const SQUARE: f32 = 16.0;

/// Random spots of a shaken honeycomb, which is as wide-meshed as the crowd allows.
pub(super) fn positions(
    place: &Place,
    group: &Group,
    field: &Field,
    space: &Space,
    random: &mut Random,
) -> Result<Vec<Vec2>, SetupError> {
    if group.people == 0 {
        return Ok(Vec::new());
    }
    let lattice = &space.lattice;
    let region = group.start_bounds(&place.floor);
    let nodes = lattice
        .nodes_in(region)
        .filter(|&node| field.leads_out(lattice.index(node)));
    let area = nodes.count() as f32 * lattice.spacing * lattice.spacing;
    let is_free = |spot: &Vec2| {
        field
            .way_from(lattice, *spot, |node| space.is_clear(*spot, node))
            .is_some()
            && group.start.as_ref().is_none_or(|start| holds(start, *spot))
            && space.has_room_at(*spot)
    };

    let mut spacing = (area / (3.0 * group.people as f32)).sqrt();
    let mut shift = 0;
    let mut room = 0;
    let mut spots = loop {
        spacing = spacing.max(LEAST_SPACING);
        let spots: Vec<Vec2> = honeycomb(region, spacing, shift, random)
            .filter(is_free)
            .collect();
        room = room.max(spots.len());
        match room {
            _ if room >= group.people => break spots,
            _ if spacing > LEAST_SPACING => spacing *= 0.8,
            // In a narrow place, much depends on where the rows fall.
            ..10_000 if shift + 1 < SHIFTS => shift += 1,
            0 => return Err(SetupError::StartCutOff),
            _ => {
                return Err(SetupError::TooManyPeople {
                    asked: group.people,
                    room,
                });
            }
        }
    };
    if place.has_named_exits
        && group.start.is_some()
        && let Some(exit) = field.exit_cut_off_from(lattice, &spots)
    {
        return Err(SetupError::ExitCutOff(place.describe(group.exits[exit])));
    }
    random.shuffle(&mut spots);
    spots.truncate(group.people);
    spots.sort_by_key(|spot| [spot.y, spot.x].map(|along| (along / SQUARE).floor() as i32));
    Ok(spots)
}

/// Spots in `region`, each moved at random as far as it can be without coming too near another.
fn honeycomb(
    region: Aabb2,
    spacing: f32,
    shift: u8,
    random: &mut Random,
) -> impl Iterator<Item = Vec2> {
    let pitch = Vec2::new(spacing, spacing * ROW_HEIGHT);
    let count = (region.size() / pitch).floor();
    let first = region.center() + (f32::from(shift) / f32::from(SHIFTS) - count / 2.0) * pitch;
    let play = (spacing - LEAST_SPACING) / 2.0;
    let cells = (0..=count.y as u32).flat_map(move |y| (0..=count.x as u32).map(move |x| (x, y)));
    cells.map(move |(x, y)| {
        let spot = first + Vec2::new(x as f32 + (y % 2) as f32 / 2.0, y as f32) * pitch;
        spot + random.direction() * play * random.between(0.0, 1.0).sqrt()
    })
}
