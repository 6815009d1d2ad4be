//! A file of questions as a sheet with one small picture for each.

use std::path::Path;

use anyhow::{Result, bail};
use jostle::{Body, Body3, Dimension, ShapeKind, Vec2, Vec3, World, World3, WorldOf};
use jostle_draw::{Drawing, Drawing3, Picture};

use super::answer::answer;
use super::assets::Assets;
use super::lines::for_each_question;
use super::question::Question;
use super::shapes::{AnyShape, shape, vector};
use crate::console::tell;

const KEYS: [&str; 2] = ["a", "b"];
const FLAT_WIDTH: u32 = 300;
const SOLID_WIDTH: u32 = 400;
const MOST_PANELS: usize = 1000;

pub fn picture(path: &Path, width: u32, shows_boxes: bool) -> Result<Picture> {
    let mut panels = Vec::new();
    for_each_question(Some(path), |id, question, assets| {
        if panels.len() == MOST_PANELS {
            bail!(
                "{} has more than {MOST_PANELS} questions, which is the limit for a picture",
                path.display()
            );
        }
        match question.and_then(|question| panel(&question, assets, shows_boxes)) {
            Ok(panel) => panels.push(panel),
            Err(error) => tell(format_args!(
                "warning: question {id} is not drawn: {error:#}"
            )),
        }
        Ok(())
    })?;
    if panels.is_empty() {
        bail!("{} has no question that can be drawn", path.display());
    }
    Ok(sheet(panels, width))
}

/// Rows of as many panels as fit in `width`. Each comes with its own.
fn sheet(panels: Vec<(Picture, u32)>, width: u32) -> Picture {
    let mut rows: Vec<Vec<Picture>> = Vec::new();
    let mut room = 0;
    for (panel, its_width) in panels {
        match rows.last_mut() {
            Some(row) if its_width <= room => row.push(panel),
            _ => {
                rows.push(vec![panel]);
                room = width;
            }
        }
        room = room.saturating_sub(its_width);
    }
    let rows: Vec<_> = rows
        .iter()
        .map(|row| Picture::sheet(row, row.len()))
        .collect();
    Picture::sheet(&rows, 1)
}

/// The question's picture, and its width.
fn panel(
    question: &Question<'_>,
    assets: &mut Assets,
    shows_boxes: bool,
) -> Result<(Picture, u32)> {
    let time = answer(question, assets)?.parse::<f32>().ok();
    let mut plane = World::new();
    let mut space = World3::new();
    let mut has_mask = false;
    for (tag, key) in (0..).zip(KEYS).filter(|(_, key)| question.has(key)) {
        match shape(question, key, assets)? {
            AnyShape::Flat(shape, pose) => {
                has_mask |= matches!(shape.kind(), ShapeKind::Tiles { .. });
                plane.insert(Body::new(shape, pose).with_tag(tag))?
            }
            AnyShape::Solid(shape, pose) => space.insert(Body::new(shape, pose).with_tag(tag))?,
        };
    }
    let id: String = question.id().trim_matches('"').chars().take(32).collect();
    let label = |_, tag: u64| KEYS[tag as usize].to_owned();
    if space.is_empty() {
        let middle_of = |body: &Body| body.shape().bounds(body.pose()).center().extend(0.0);
        let moved = |body: &Body, by: Vec3| {
            body.pose()
                .with_position(body.pose().position() + by.truncate())
        };
        let get = |key: &str| Ok(vector::<Vec2, 2>(question, key)?.extend(0.0));
        let path = play(&mut plane, question, time, get, middle_of, moved)?;
        let drawing = Drawing::of(&plane)
            .with_title(id)
            .with_width(FLAT_WIDTH)
            .with_y_down(has_mask)
            .with_boxes(shows_boxes)
            .with_path(path.into_iter().map(Vec3::truncate))
            .with_labels(label);
        Ok((drawing.picture(), FLAT_WIDTH))
    } else {
        let middle_of = |body: &Body3| body.shape().bounds(body.pose()).center();
        let moved = |body: &Body3, by: Vec3| body.pose().with_position(body.pose().position() + by);
        let get = |key: &str| vector::<Vec3, 3>(question, key);
        let path = play(&mut space, question, time, get, middle_of, moved)?;
        let drawing = Drawing3::of(&space)
            .with_title(id)
            .with_width(SOLID_WIDTH)
            .with_boxes(shows_boxes)
            .with_path(path)
            .with_labels(label);
        Ok((drawing.picture(), SOLID_WIDTH))
    }
}

/// Adds a ghost where a sweep ends, and finds the contacts. Gives the path of the ray or sweep up to `time`.
///
/// The vectors of a flat world have a z of zero here.
fn play<S: Dimension<D>, const D: usize>(
    world: &mut WorldOf<S, D>,
    question: &Question<'_>,
    time: Option<f32>,
    get: impl Fn(&str) -> Result<Vec3>,
    middle_of: impl Fn(&Body<S>) -> Vec3,
    moved: impl Fn(&Body<S>, Vec3) -> S::Pose,
) -> Result<Vec<Vec3>> {
    let bodies: Vec<_> = world.bodies().map(|(_, body)| body).collect();
    let path = match (question.get::<String>("query")?.as_str(), &bodies[..]) {
        ("ray", [.., target]) => {
            let origin = get("origin")?;
            let direction = get("direction")?;
            let past_target = 1.5 * middle_of(target).distance(origin) / direction.length();
            vec![origin, origin + direction * time.unwrap_or(past_target)]
        }
        ("sweep", [mover, ..]) => {
            let motion = get("motion")? * time.unwrap_or(1.0);
            let ghost = mover.clone().with_pose(moved(mover, motion));
            world.insert(ghost.with_active(false))?;
            vec![middle_of(mover), middle_of(mover) + motion]
        }
        _ => Vec::new(),
    };
    world.detect()?;
    Ok(path)
}
