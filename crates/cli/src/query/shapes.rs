//! The shapes and vectors of a question.

use anyhow::{Context, Result, bail};
use jostle::glam::Quat;
use jostle::{Aabb, Pose, Pose3, Shape, Shape3, Vec2, Vec3};

use super::assets::Assets;
use super::question::Question;

const KINDS: [&str; 12] = [
    "point", "aabb", "circle", "segment", "capsule", "triangle", "polygon", "mask", "sphere",
    "box", "hull", "mesh",
];

pub enum AnyShape {
    Flat(Shape, Pose),
    Solid(Shape3, Pose3),
}

/// The finite vector of `D` numbers under `key`.
pub fn vector<V: From<[f32; D]>, const D: usize>(object: &Question<'_>, key: &str) -> Result<V> {
    let numbers: Vec<f32> = object.get(key)?;
    match <[f32; D]>::try_from(numbers) {
        Ok(numbers) if numbers.iter().all(|number| number.is_finite()) => Ok(numbers.into()),
        Ok(_) => bail!("`{key}` is not finite in f32"),
        Err(numbers) => bail!("`{key}` has {} numbers, and needs {D}", numbers.len()),
    }
}

/// The shape under `key`.
pub fn shape(question: &Question<'_>, key: &str, assets: &mut Assets) -> Result<AnyShape> {
    build(&question.object(key)?, assets).with_context(|| format!("shape `{key}`"))
}

fn build(object: &Question<'_>, assets: &mut Assets) -> Result<AnyShape> {
    let [kind] = KINDS
        .into_iter()
        .filter(|kind| object.has(kind))
        .collect::<Vec<_>>()[..]
    else {
        bail!("it needs exactly one of the keys {}", KINDS.join(", "));
    };
    // Where a kind has both forms, its first point tells which is meant.
    let coordinates = match kind {
        "point" => object.get::<Vec<f32>>(kind)?.len(),
        "aabb" | "segment" | "triangle" => object
            .get::<Vec<Vec<f32>>>(kind)?
            .first()
            .map_or(0, Vec::len),
        "capsule" => object.object(kind)?.get::<Vec<f32>>("a")?.len(),
        "circle" | "polygon" | "mask" => 2,
        _ => 3,
    };
    if coordinates == 3 {
        solid(object, kind, assets)
    } else {
        flat(object, kind, assets)
    }
}

fn flat(object: &Question<'_>, kind: &str, assets: &mut Assets) -> Result<AnyShape> {
    let ring = |corners: Vec<[f32; 2]>| corners.into_iter().map(Vec2::from).collect::<Vec<_>>();
    let shape = match kind {
        "point" => Shape::point(vector::<Vec2, 2>(object, kind)?),
        "aabb" => {
            let [min, max]: [[f32; 2]; 2] = object.get(kind)?;
            Shape::aabb(Aabb::new(min, max))
        }
        "segment" => object
            .get(kind)
            .map(|[a, b]: [[f32; 2]; 2]| Shape::segment(a.into(), b.into()))?,
        "triangle" => object
            .get(kind)
            .map(|[a, b, c]: [[f32; 2]; 3]| Shape::triangle(a.into(), b.into(), c.into()))?,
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
            let point = |key: &str| vector::<Vec2, 2>(&parts, key);
            match kind {
                "circle" => Shape::circle_at(point("center")?, parts.get("radius")?),
                "capsule" => Shape::capsule(point("a")?, point("b")?, parts.get("radius")?),
                _ => {
                    let at = vector_or(&parts, "at", [0.0; 2])?;
                    return Ok(AnyShape::Flat(
                        assets.mask(parts.get("file")?)?,
                        Pose::at(at.into()),
                    ));
                }
            }
        }
    };
    Ok(AnyShape::Flat(shape?, Pose::IDENTITY))
}

fn solid(object: &Question<'_>, kind: &str, assets: &mut Assets) -> Result<AnyShape> {
    let mut pose = Pose3::IDENTITY;
    let shape = match kind {
        "point" => Shape3::point(vector::<Vec3, 3>(object, kind)?),
        "aabb" => {
            let [min, max]: [[f32; 3]; 2] = object.get(kind)?;
            Shape3::aabb(Aabb::new(min, max))
        }
        "segment" => {
            let [a, b]: [[f32; 3]; 2] = object.get(kind)?;
            Shape3::segment(a.into(), b.into())
        }
        "triangle" => {
            let [a, b, c]: [[f32; 3]; 3] = object.get(kind)?;
            Shape3::triangle(a.into(), b.into(), c.into())
        }
        "hull" => {
            let points: Vec<[f32; 3]> = object.get(kind)?;
            Shape3::convex_hull(&points.into_iter().map(Vec3::from).collect::<Vec<_>>())
        }
        _ => {
            let parts = object.object(kind)?;
            let point = |key: &str| vector::<Vec3, 3>(&parts, key);
            match kind {
                "sphere" => Shape3::sphere_at(point("center")?, parts.get("radius")?),
                "capsule" => Shape3::capsule(point("a")?, point("b")?, parts.get("radius")?),
                "box" => {
                    pose = turned(&parts, point("center")?)?;
                    Shape3::cuboid(point("size")?)
                }
                _ => {
                    pose = turned(&parts, vector_or(&parts, "at", [0.0; 3])?.into())?;
                    Ok(assets.mesh(parts.get("file")?)?)
                }
            }
        }
    };
    Ok(AnyShape::Solid(shape?, pose))
}

/// The pose at `position` with the object's `rotation`, if it has one.
fn turned(object: &Question<'_>, position: Vec3) -> Result<Pose3> {
    let rotation = vector_or(object, "rotation", Quat::IDENTITY.to_array())?;
    let pose = Pose3::new(position, Quat::from_array(rotation));
    if !pose.is_finite() {
        bail!("`rotation` is a zero quaternion; [0, 0, 0, 1] leaves a shape unturned");
    }
    Ok(pose)
}

fn vector_or<const D: usize>(
    object: &Question<'_>,
    key: &str,
    default: [f32; D],
) -> Result<[f32; D]> {
    if object.has(key) {
        vector::<_, D>(object, key)
    } else {
        Ok(default)
    }
}
