use anyhow::{Result, bail};
use jostle::{Manifold, Pose, Ray, Shape, ShapeKind, Vec2, Vec3};
use serde::Serialize;
use serde_json::to_string;

use super::assets::Assets;
use super::question::Question;
use super::shapes::AnyShape::{Flat, Solid};
use super::shapes::{shape, vector};

/// The answer, as JSON.
pub fn answer(question: &Question<'_>, assets: &mut Assets) -> Result<String> {
    let query: String = question.get("query")?;
    let flat = |key: &str| vector::<Vec2, 2>(question, key);
    let solid = |key: &str| vector::<Vec3, 3>(question, key);
    let mut shape = |key: &str| shape(question, key, assets);
    Ok(match query.as_str() {
        "build" => shape("a").map(|_| to_string("ok"))?,
        "ray" => to_string(&match shape("b")? {
            Flat(b, at) => jostle::cast_ray(
                Ray::new(flat("origin")?, flat("direction")?),
                f32::INFINITY,
                &b,
                at,
            )
            .map(|hit| hit.t()),
            Solid(b, at) => jostle::cast_ray3(
                Ray::new(solid("origin")?, solid("direction")?),
                f32::INFINITY,
                &b,
                at,
            )
            .map(|hit| hit.t()),
        }),
        "relate" | "contact" | "sweep" | "area" => match (query.as_str(), shape("a")?, shape("b")?)
        {
            ("relate", Flat(a, at_a), Flat(b, at_b)) => {
                to_string(jostle::relate(&a, at_a, &b, at_b).name())
            }
            ("relate", Solid(a, at_a), Solid(b, at_b)) => {
                to_string(jostle::relate3(&a, at_a, &b, at_b).name())
            }
            ("contact", Flat(a, at_a), Flat(b, at_b)) => {
                to_string(&jostle::contact(&a, at_a, &b, at_b).map(Contact::of::<_, 2>))
            }
            ("contact", Solid(a, at_a), Solid(b, at_b)) => {
                to_string(&jostle::contact3(&a, at_a, &b, at_b).map(Contact::of::<_, 3>))
            }
            ("sweep", Flat(a, at_a), Flat(b, at_b)) => {
                to_string(&jostle::sweep(&a, at_a, flat("motion")?, &b, at_b).map(|hit| hit.t()))
            }
            ("sweep", Solid(a, at_a), Solid(b, at_b)) => {
                to_string(&jostle::sweep3(&a, at_a, solid("motion")?, &b, at_b).map(|hit| hit.t()))
            }
            (_, Flat(a, at_a), Flat(b, at_b)) => to_string(&area(&a, at_a, &b, at_b)?),
            ("area", ..) => bail!("`area` needs two masks"),
            _ => bail!("one shape has two dimensions and the other three"),
        },
        _ => bail!("`{query}` is no query; choose relate, contact, ray, sweep, area or build"),
    }?)
}

fn area(a: &Shape, at_a: Pose, b: &Shape, at_b: Pose) -> Result<u64> {
    let offset = at_b.position().as_dvec2() - at_a.position().as_dvec2();
    match (a.kind(), b.kind()) {
        (ShapeKind::Tiles { .. }, ShapeKind::Tiles { .. }) if offset != offset.round() => {
            bail!("`area` needs masks that lie whole pixels apart")
        }
        (ShapeKind::Tiles { mask: a, .. }, ShapeKind::Tiles { mask: b, .. }) => {
            Ok(a.overlap_area(b, offset.as_ivec2()))
        }
        _ => bail!("`area` needs two masks"),
    }
}

#[derive(Serialize)]
struct Contact {
    depth: f32,
    normal: Vec<f32>,
    points: Vec<Vec<f32>>,
}

impl Contact {
    fn of<V: Copy + PartialEq + Into<[f32; D]>, const D: usize>(manifold: Manifold<V>) -> Self {
        // Adding zero gets rid of a minus zero.
        let numbers = |vector: &V| (*vector).into().map(|number| number + 0.0).to_vec();
        Self {
            depth: manifold.depth(),
            normal: numbers(&manifold.normal()),
            points: manifold.points().iter().map(numbers).collect(),
        }
    }
}
