//! The shapes and vectors of a question.

use std::array;

use anyhow::{Context, Result, bail};
use jostle::glam::{DVec3, Quat};
use jostle::{Aabb, Pose, Pose3, Shape, Shape3, Vec2, Vec3};

use super::assets::Assets;
use super::extent::{Extent, padded};
use super::question::Question;

const KINDS: [&str; 12] = [
    "point", "aabb", "circle", "segment", "capsule", "triangle", "polygon", "mask", "sphere",
    "box", "hull", "mesh",
];

#[derive(Clone)]
pub enum AnyShape {
    Flat(Shape, Pose),
    Solid(Shape3, Pose3),
}

impl AnyShape {
    pub fn moved(self, by: DVec3) -> Self {
        match self {
            Self::Flat(shape, pose) => {
                let position = pose.position().as_dvec2() + by.truncate();
                Self::Flat(shape, pose.with_position(position.as_vec2()))
            }
            Self::Solid(shape, pose) => {
                let position = pose.position().as_dvec3() + by;
                Self::Solid(shape, pose.with_position(position.as_vec3()))
            }
        }
    }
}

/// The vector of `D` numbers under `key`, which are finite in `f32`.
pub fn vector<const D: usize>(object: &Question<'_>, key: &str) -> Result<[f64; D]> {
    let numbers: Vec<f64> = object.get(key)?;
    match <[f64; D]>::try_from(numbers) {
        Ok(numbers) if numbers.iter().all(|&number| (number as f32).is_finite()) => Ok(numbers),
        Ok(_) => bail!("`{key}` is not finite in f32"),
        Err(numbers) => bail!("`{key}` has {} numbers, and needs {D}", numbers.len()),
    }
}

/// The shape under `key`, as seen from `origin`.
pub fn shape(
    question: &Question<'_>,
    key: &str,
    origin: DVec3,
    assets: &mut Assets,
) -> Result<AnyShape> {
    build(&question.object(key)?, origin, assets).with_context(|| format!("shape `{key}`"))
}

/// Where the shape under `key` lies.
pub fn extent(question: &Question<'_>, key: &str, assets: &mut Assets) -> Result<Extent> {
    let object = question.object(key)?;
    let kind = kind_of(&object)?;
    let point =
        |object: &Question<'_>, key: &str| anyhow::Ok(padded(&object.get::<Vec<f64>>(key)?));
    match kind {
        "point" => return Ok(Extent::new(vec![point(&object, kind)?], 0.0)),
        "aabb" | "segment" | "triangle" | "polygon" | "hull" => {
            let corners: Vec<Vec<f64>> = object.get(kind)?;
            return Ok(Extent::new(
                corners.iter().map(|corner| padded(corner)).collect(),
                0.0,
            ));
        }
        _ => {}
    }
    let parts = object.object(kind)?;
    let reach = match kind {
        "box" => point(&parts, "size")?.length() / 2.0,
        "mask" => assets
            .mask(parts.get("file")?)?
            .bounds(Pose::IDENTITY)
            .max()
            .length()
            .into(),
        "mesh" => {
            let bounds = assets.mesh(parts.get("file")?)?.bounds(Pose3::IDENTITY);
            bounds.min().abs().max(bounds.max().abs()).length().into()
        }
        _ => parts.get("radius")?,
    };
    let corners = match kind {
        "capsule" => vec![point(&parts, "a")?, point(&parts, "b")?],
        "mask" | "mesh" => vec![point(&parts, "at").unwrap_or_default()],
        _ => vec![point(&parts, "center")?],
    };
    Ok(Extent::new(corners, reach))
}

fn kind_of(object: &Question<'_>) -> Result<&'static str> {
    let mut kinds = KINDS.into_iter().filter(|kind| object.has(kind));
    match (kinds.next(), kinds.next()) {
        (Some(kind), None) => Ok(kind),
        _ => bail!("it needs exactly one of the keys {}", KINDS.join(", ")),
    }
}

fn build(object: &Question<'_>, origin: DVec3, assets: &mut Assets) -> Result<AnyShape> {
    let kind = kind_of(object)?;
    // Where a kind has both forms, its first point tells which is meant.
    let coordinates = match kind {
        "point" => object.get::<Vec<f64>>(kind)?.len(),
        "aabb" | "segment" | "triangle" => object
            .get::<Vec<Vec<f64>>>(kind)?
            .first()
            .map_or(0, Vec::len),
        "capsule" => object.object(kind)?.get::<Vec<f64>>("a")?.len(),
        "circle" | "polygon" | "mask" => 2,
        _ => 3,
    };
    if coordinates == 3 {
        solid(object, kind, origin, assets)
    } else {
        flat(object, kind, origin, assets)
    }
}

fn flat(object: &Question<'_>, kind: &str, origin: DVec3, assets: &mut Assets) -> Result<AnyShape> {
    let local = |point: [f64; 2]| Vec2::from(seen_from(origin, point));
    let ring = |corners: Vec<[f64; 2]>| corners.into_iter().map(local).collect::<Vec<_>>();
    let shape = match kind {
        "point" => Shape::point(local(vector(object, kind)?)),
        "aabb" => {
            let [min, max] = object.get::<[_; 2]>(kind)?.map(local);
            Shape::aabb(Aabb::new(min, max))
        }
        "segment" => {
            let [a, b] = object.get::<[_; 2]>(kind)?.map(local);
            Shape::segment(a, b)
        }
        "triangle" => {
            let [a, b, c] = object.get::<[_; 3]>(kind)?.map(local);
            Shape::triangle(a, b, c)
        }
        "polygon" => {
            let holes: Option<Vec<_>> = if object.has("holes") {
                object.get("holes")?
            } else {
                None
            };
            Shape::polygon_with_holes(
                &ring(object.get(kind)?),
                &holes.into_iter().flatten().map(ring).collect::<Vec<_>>(),
            )
        }
        _ => {
            let parts = object.object(kind)?;
            let point = |key: &str| vector(&parts, key).map(local);
            match kind {
                "circle" => Shape::circle_at(point("center")?, parts.get("radius")?),
                "capsule" => Shape::capsule(point("a")?, point("b")?, parts.get("radius")?),
                _ => {
                    let at = local(vector_or(&parts, "at", [0.0; 2])?);
                    return Ok(AnyShape::Flat(
                        assets.mask(parts.get("file")?)?,
                        Pose::at(at),
                    ));
                }
            }
        }
    };
    Ok(AnyShape::Flat(shape?, Pose::IDENTITY))
}

fn solid(
    object: &Question<'_>,
    kind: &str,
    origin: DVec3,
    assets: &mut Assets,
) -> Result<AnyShape> {
    let local = |point: [f64; 3]| Vec3::from(seen_from(origin, point));
    let mut pose = Pose3::IDENTITY;
    let shape = match kind {
        "point" => Shape3::point(local(vector(object, kind)?)),
        "aabb" => {
            let [min, max] = object.get::<[_; 2]>(kind)?.map(local);
            Shape3::aabb(Aabb::new(min, max))
        }
        "segment" => {
            let [a, b] = object.get::<[_; 2]>(kind)?.map(local);
            Shape3::segment(a, b)
        }
        "triangle" => {
            let [a, b, c] = object.get::<[_; 3]>(kind)?.map(local);
            Shape3::triangle(a, b, c)
        }
        "hull" => {
            let points: Vec<[f64; 3]> = object.get(kind)?;
            Shape3::convex_hull(&points.into_iter().map(local).collect::<Vec<_>>())
        }
        _ => {
            let parts = object.object(kind)?;
            let point = |key: &str| vector(&parts, key).map(local);
            match kind {
                "sphere" => Shape3::sphere_at(point("center")?, parts.get("radius")?),
                "capsule" => Shape3::capsule(point("a")?, point("b")?, parts.get("radius")?),
                "box" => {
                    pose = turned(&parts, point("center")?)?;
                    Shape3::cuboid(DVec3::from(vector(&parts, "size")?).as_vec3())
                }
                _ => {
                    pose = turned(&parts, local(vector_or(&parts, "at", [0.0; 3])?))?;
                    Ok(assets.mesh(parts.get("file")?)?)
                }
            }
        }
    };
    Ok(AnyShape::Solid(shape?, pose))
}

fn seen_from<const D: usize>(origin: DVec3, point: [f64; D]) -> [f32; D] {
    array::from_fn(|axis| (point[axis] - origin[axis]) as f32)
}

/// The pose at `position` with the object's `rotation`, if it has one.
fn turned(object: &Question<'_>, position: Vec3) -> Result<Pose3> {
    let rotation = vector_or(object, "rotation", [0.0, 0.0, 0.0, 1.0])?;
    let pose = Pose3::new(position, Quat::from_array(rotation.map(|part| part as f32)));
    if !pose.is_finite() {
        bail!("`rotation` is a zero quaternion; [0, 0, 0, 1] leaves a shape unturned");
    }
    Ok(pose)
}

fn vector_or<const D: usize>(
    object: &Question<'_>,
    key: &str,
    default: [f64; D],
) -> Result<[f64; D]> {
    if object.has(key) {
        vector(object, key)
    } else {
        Ok(default)
    }
}
