//! A file of questions as a sheet with one small picture for each.

use std::path::Path;

use anyhow::{Result, bail};
use jostle::glam::DVec3;
use jostle::{Body, ShapeKind, WidePose3, WideWorld, WideWorld3};
use jostle_draw::{Drawing, Drawing3, Picture};

use super::answer::{answer, vector_like};
use super::assets::Assets;
use super::layout::Layout;
use super::lines::for_each_question;
use super::question::Question;
use super::shapes::AnyShape;
use crate::console::tell;
use crate::input::Encoding;

const KEYS: [&str; 2] = ["a", "b"];
const FLAT_WIDTH: u32 = 300;
const SOLID_WIDTH: u32 = 400;
const MOST_PANELS: usize = 1000;

pub fn picture(path: &Path, encoding: &Encoding, width: u32, shows_boxes: bool) -> Result<Picture> {
    let mut panels = Vec::new();
    for_each_question(Some(path), encoding, |id, question, assets| {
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
    let layout = Layout::of(question, assets);
    let time = answer(question, &layout, assets)?.parse::<f64>().ok();
    let mut actors = Vec::new();
    for side in (0..KEYS.len()).filter(|&side| question.has(KEYS[side])) {
        actors.push(Actor {
            side,
            shape: layout.shape(question, side, assets)?,
            origin: layout.origins[side],
            is_ghost: false,
        });
    }
    let path = add_motion(&mut actors, question, time)?;

    let mut plane = WideWorld::new();
    let mut space = WideWorld3::new();
    let mut has_mask = false;
    for actor in actors {
        let tag = actor.side as u64;
        match actor.shape {
            AnyShape::Flat(shape, pose) => {
                has_mask |= matches!(shape.kind(), ShapeKind::Tiles { .. });
                let body = Body::wide(shape, actor.origin.truncate() + pose.position().as_dvec2());
                plane.insert(body.with_tag(tag).with_active(!actor.is_ghost))?
            }
            AnyShape::Solid(shape, pose) => {
                let position = actor.origin + pose.position().as_dvec3();
                let body = Body::wide(shape, WidePose3::from(pose).with_position(position));
                space.insert(body.with_tag(tag).with_active(!actor.is_ghost))?
            }
        };
    }
    let id: String = question.id().trim_matches('"').chars().take(32).collect();
    let label = |_, tag: u64| KEYS[tag as usize].to_owned();
    if space.is_empty() {
        plane.detect()?;
        let drawing = Drawing::of_wide(&plane)
            .with_title(id)
            .with_width(FLAT_WIDTH)
            .with_y_down(has_mask)
            .with_boxes(shows_boxes)
            .with_wide_path(path.into_iter().map(DVec3::truncate))
            .with_labels(label);
        Ok((drawing.picture(), FLAT_WIDTH))
    } else {
        space.detect()?;
        let drawing = Drawing3::of_wide(&space)
            .with_title(id)
            .with_width(SOLID_WIDTH)
            .with_boxes(shows_boxes)
            .with_wide_path(path)
            .with_labels(label);
        Ok((drawing.picture(), SOLID_WIDTH))
    }
}

/// A shape of a question. In the plane, z is zero.
#[derive(Clone)]
struct Actor {
    side: usize,
    shape: AnyShape,
    origin: DVec3,
    is_ghost: bool,
}

impl Actor {
    fn middle(&self) -> DVec3 {
        let center = match &self.shape {
            AnyShape::Flat(shape, pose) => shape.bounds(*pose).center().extend(0.0),
            AnyShape::Solid(shape, pose) => shape.bounds(*pose).center(),
        };
        self.origin + center.as_dvec3()
    }
}

/// Adds a ghost where a sweep ends. Gives the path of the ray or sweep up to `time`.
fn add_motion(
    actors: &mut Vec<Actor>,
    question: &Question<'_>,
    time: Option<f64>,
) -> Result<Vec<DVec3>> {
    Ok(
        match (question.get::<String>("query")?.as_str(), &actors[..]) {
            ("ray", [.., target]) => {
                let origin = vector_like(&target.shape, question, "origin")?;
                let direction = vector_like(&target.shape, question, "direction")?;
                let past_target = 1.5 * target.middle().distance(origin) / direction.length();
                vec![origin, origin + direction * time.unwrap_or(past_target)]
            }
            ("sweep", [mover, ..]) => {
                let motion = vector_like(&mover.shape, question, "motion")? * time.unwrap_or(1.0);
                let ghost = Actor {
                    origin: mover.origin + motion,
                    is_ghost: true,
                    ..mover.clone()
                };
                let path = vec![mover.middle(), ghost.middle()];
                actors.push(ghost);
                path
            }
            _ => Vec::new(),
        },
    )
}
