use anyhow::{Result, bail};
use jostle::glam::DVec3;
use jostle::{Manifold, Pose, Ray, Shape, ShapeKind};
use serde::Serialize;
use serde_json::to_string;

use super::assets::Assets;
use super::extent::padded;
use super::layout::Layout;
use super::question::Question;
use super::shapes::AnyShape::{self, Flat, Solid};
use super::shapes::vector;

const MIXED: &str = "one shape has two dimensions and the other three";

/// The answer, as JSON. All is worked out as seen from the origin of `b`.
pub fn answer(question: &Question<'_>, layout: &Layout, assets: &mut Assets) -> Result<String> {
    let query: String = question.get("query")?;
    let mut shape = |side: usize| layout.shape(question, side, assets);
    let [from, origin] = layout.origins;
    Ok(match query.as_str() {
        "build" => shape(0).map(|_| to_string("ok"))?,
        "ray" => to_string(&ray(question, layout, shape(1)?)?),
        "sweep" => to_string(&sweep(question, layout, [shape(0)?, shape(1)?])?),
        "relate" | "contact" | "area" => {
            match (query.as_str(), shape(0)?.moved(from - origin), shape(1)?) {
                ("relate", Flat(a, at_a), Flat(b, at_b)) => {
                    to_string(jostle::relate(&a, at_a, &b, at_b).name())
                }
                ("relate", Solid(a, at_a), Solid(b, at_b)) => {
                    to_string(jostle::relate3(&a, at_a, &b, at_b).name())
                }
                ("contact", Flat(a, at_a), Flat(b, at_b)) => {
                    let found = jostle::contact(&a, at_a, &b, at_b);
                    to_string(&found.map(|found| Contact::of::<_, 2>(found, origin)))
                }
                ("contact", Solid(a, at_a), Solid(b, at_b)) => {
                    let found = jostle::contact3(&a, at_a, &b, at_b);
                    to_string(&found.map(|found| Contact::of::<_, 3>(found, origin)))
                }
                (_, Flat(a, at_a), Flat(b, at_b)) => to_string(&area(&a, at_a, &b, at_b)?),
                ("area", ..) => bail!("`area` needs two masks"),
                _ => bail!(MIXED),
            }
        }
        _ => bail!("`{query}` is no query; choose relate, contact, ray, sweep, area or build"),
    }?)
}

/// The vector under `key`, which has as many axes as `shape`.
pub fn vector_like(shape: &AnyShape, question: &Question<'_>, key: &str) -> Result<DVec3> {
    Ok(match shape {
        Flat(..) => padded(&vector::<2>(question, key)?),
        Solid(..) => padded(&vector::<3>(question, key)?),
    })
}

fn ray(question: &Question<'_>, layout: &Layout, b: AnyShape) -> Result<Option<f64>> {
    let start = vector_like(&b, question, "origin")? - layout.origins[1];
    let direction = vector_like(&b, question, "direction")?;
    let start = (start + direction * layout.head_start).as_vec3();
    let direction = direction.as_vec3();
    let time = match b {
        Flat(b, at) => {
            let ray = Ray::new(start.truncate(), direction.truncate());
            jostle::cast_ray(ray, f32::INFINITY, &b, at).map(|hit| hit.t())
        }
        Solid(b, at) => {
            jostle::cast_ray3(Ray::new(start, direction), f32::INFINITY, &b, at).map(|hit| hit.t())
        }
    };
    Ok(time.map(|time| layout.head_start + as_printed(time)))
}

fn sweep(question: &Question<'_>, layout: &Layout, [a, b]: [AnyShape; 2]) -> Result<Option<f64>> {
    let motion = vector_like(&b, question, "motion")?;
    let done = layout.head_start.min(1.0);
    let a = a.moved(layout.origins[0] - layout.origins[1] + motion * done);
    let rest = (motion * (1.0 - done)).as_vec3();
    let time = match (a, b) {
        (Flat(a, at_a), Flat(b, at_b)) => {
            jostle::sweep(&a, at_a, rest.truncate(), &b, at_b).map(|hit| hit.t())
        }
        (Solid(a, at_a), Solid(b, at_b)) => {
            jostle::sweep3(&a, at_a, rest, &b, at_b).map(|hit| hit.t())
        }
        _ => bail!(MIXED),
    };
    Ok(time.map(|time| done + (1.0 - done) * as_printed(time)))
}

/// The number with no more digits than `f32` knows.
fn as_printed(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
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
    points: Vec<Vec<f64>>,
}

impl Contact {
    fn of<V: Copy + PartialEq + Into<[f32; D]>, const D: usize>(
        manifold: Manifold<V>,
        origin: DVec3,
    ) -> Self {
        let in_world = |point: &V| {
            let numbers = (*point).into().into_iter().zip(origin.to_array());
            numbers
                .map(|(number, origin)| origin + as_printed(number))
                .collect()
        };
        Self {
            depth: manifold.depth(),
            // Adding zero gets rid of a minus zero.
            normal: manifold.normal().into().map(|number| number + 0.0).to_vec(),
            points: manifold.points().iter().map(in_world).collect(),
        }
    }
}
