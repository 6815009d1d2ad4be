//! A file of questions as a sheet with one small picture for each.

use std::path::Path;

use anyhow::{Result, bail};
use jostle::{Body, Pose, Ray, ShapeKind, Vec2, World};
use jostle_draw::{Drawing, Picture};

use super::answer::answer;
use super::lines::for_each_question;
use super::question::Question;
use super::shapes::{AnyShape, Masks, shape, vector};
use crate::console::tell;

const PANEL_WIDTH: u32 = 300;
const MOST_PANELS: usize = 1000;

pub fn picture(path: &Path, width: u32, shows_boxes: bool) -> Result<Picture> {
    let mut panels = Vec::new();
    for_each_question(Some(path), |id, question, masks| {
        if panels.len() == MOST_PANELS {
            bail!(
                "{} has more than {MOST_PANELS} questions, which is the limit for a picture",
                path.display()
            );
        }
        match question.and_then(|question| panel(&question, masks, shows_boxes)) {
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
    Ok(Picture::sheet(&panels, (width / PANEL_WIDTH) as usize))
}

fn panel(question: &Question<'_>, masks: &mut Masks, shows_boxes: bool) -> Result<Picture> {
    let answer = answer(question, masks)?;
    let mut world = World::new();
    for (tag, key) in (0..).zip(["a", "b"]).filter(|(_, key)| question.has(key)) {
        let AnyShape::Flat(shape, pose) = shape(question, key, masks)? else {
            bail!("it is in space")
        };
        world.insert(Body::new(shape, pose).with_tag(tag))?;
    }
    let bodies: Vec<Body> = world.bodies().map(|(_, body)| body).collect();
    let middle_of = |body: &Body| body.shape().bounds(body.pose()).center();
    let time = answer.parse::<f32>().ok();
    let get = |key: &str| vector::<Vec2, 2>(question, key);
    let path = match (question.get::<String>("query")?.as_str(), &bodies[..]) {
        ("ray", [.., target]) => {
            let ray = Ray::new(get("origin")?, get("direction")?);
            let past_target =
                1.5 * middle_of(target).distance(ray.origin()) / ray.direction().length();
            vec![ray.origin(), ray.point_at(time.unwrap_or(past_target))]
        }
        ("sweep", [mover, ..]) => {
            let motion = get("motion")? * time.unwrap_or(1.0);
            world.insert(
                mover
                    .clone()
                    .with_pose(Pose::at(mover.pose().position() + motion))
                    .with_active(false),
            )?;
            vec![middle_of(mover), middle_of(mover) + motion]
        }
        _ => Vec::new(),
    };
    world.detect()?;
    let id: String = question.id().trim_matches('"').chars().take(32).collect();
    let has_mask = bodies
        .iter()
        .any(|body| matches!(body.shape().kind(), ShapeKind::Tiles { .. }));
    let drawing = Drawing::of(&world)
        .with_title(id)
        .with_width(PANEL_WIDTH)
        .with_y_down(has_mask)
        .with_boxes(shows_boxes);
    Ok(drawing
        .with_path(path)
        .with_labels(|_, tag| ["a", "b"][tag as usize].to_owned())
        .picture())
}
