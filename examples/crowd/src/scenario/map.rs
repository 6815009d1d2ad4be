//! A floor from the user's plan or grid map.

use std::path::Path;

use jostle::{Aabb2, Mask, Shape, ShapeKind, UVec2, Vec2};
use jostle_io::{Document, Format, ReadOptions};

use super::{Floor, Group, Scenario};
use crate::console;
use crate::error::SetupError;

/// So many people anywhere on a map. Only a grid brings exits.
pub fn read_map(path: &Path, people: usize) -> Result<Scenario, SetupError> {
    let mut scenario = scenario_of(&Document::read(path, &ReadOptions::new())?, path)?;
    let exits = (0..scenario.goals.len()).collect();
    scenario.groups.push(Group::new("all", people, exits));
    Ok(scenario)
}

/// The floor of a `document` that was read from `path`, without people.
pub(super) fn scenario_of(document: &Document, path: &Path) -> Result<Scenario, SetupError> {
    let warn = |warning: &str| console::warn(format_args!("{}:  {warning}", path.display()));
    document.warnings().iter().for_each(|warning| warn(warning));

    let mut parts = Vec::new();
    let mut exits = Vec::new();
    for body in document.bodies(0) {
        match (document.format(), body.shape().kind()) {
            (
                Format::GridMap,
                ShapeKind::Tiles {
                    mask: blocked,
                    origin,
                    ..
                },
            ) => {
                let walkable =
                    Mask::from_fn(blocked.width(), blocked.height(), |x, y| !blocked.get(x, y))?;
                let shifted = |exit: Aabb2| Aabb2::new(exit.min() + origin, exit.max() + origin);
                exits.extend(border_exits(&walkable).into_iter().map(shifted));
                if walkable.area() > 0 {
                    parts.push(Shape::tiles(walkable, Vec2::ONE)?.translated(origin)?);
                }
            }
            (Format::Wkt | Format::GeoJson, ShapeKind::Compound(members)) => {
                parts.extend_from_slice(members)
            }
            (Format::Wkt | Format::GeoJson, _) => parts.push(body.shape().clone()),
            _ => return Err(SetupError::NoFloor),
        }
    }
    let count = parts.len();
    parts.retain(|part| {
        !matches!(
            part.kind(),
            ShapeKind::Point(_) | ShapeKind::Segment(_) | ShapeKind::Polyline(_)
        )
    });
    if parts.len() < count {
        warn("points and lines are neither floor nor wall, and are left out");
    }

    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut scenario = Scenario {
        origin: document.origin().truncate(),
        y_points_down: document.format().y_points_down(),
        sources: vec![path.to_owned()],
        ..Scenario::new(name, Floor::new(parts)?)
    };
    scenario.add_exits(exits);
    Ok(scenario)
}

/// An exit for each run of walkable cells along the four sides.
pub(super) fn border_exits(walkable: &Mask) -> Vec<Aabb2> {
    let size = UVec2::new(walkable.width(), walkable.height());
    let last = size.saturating_sub(UVec2::ONE);
    let mut exits = Vec::new();
    for (first, along) in [
        (UVec2::ZERO, UVec2::X),
        (last * UVec2::X, UVec2::Y),
        (last * UVec2::Y, UVec2::X),
        (UVec2::ZERO, UVec2::Y),
    ] {
        let cells: Vec<UVec2> = (0..size.dot(along))
            .map(|step| first + along * step)
            .collect();
        let is_walkable = |cell: &UVec2| walkable.get(cell.x, cell.y);
        let runs = cells.chunk_by(|a, b| is_walkable(a) == is_walkable(b));
        exits.extend(
            runs.filter(|run| is_walkable(&run[0]))
                .map(|run| Aabb2::new(run[0].as_vec2(), run[run.len() - 1].as_vec2() + 1.0)),
        );
    }
    exits
}
