//! The shapes and vectors of a question.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use jostle::{Aabb, Pose, Shape, Shape3, Vec2, Vec3};

use super::question::Question;

const KINDS: [&str; 9] = [
    "point", "aabb", "circle", "segment", "capsule", "triangle", "polygon", "mask", "sphere",
];

pub enum AnyShape {
    Flat(Shape, Pose),
    Solid(Shape3),
}

/// The masks read so far.
pub struct Masks {
    folder: PathBuf,
    read: HashMap<PathBuf, Shape>,
}

impl Masks {
    /// Images are sought beside the file of questions, and then in the working directory.
    pub fn beside(questions: Option<&Path>) -> Self {
        let folder = questions
            .and_then(Path::parent)
            .unwrap_or(Path::new(""))
            .to_owned();
        Self {
            folder,
            read: HashMap::new(),
        }
    }

    fn get(&mut self, file: PathBuf) -> Result<Shape> {
        let path = Some(self.folder.join(&file))
            .filter(|path| path.exists())
            .unwrap_or(file);
        if !self.read.contains_key(&path) {
            self.read
                .insert(path.clone(), Shape::mask(jostle_io::read_mask(&path)?)?);
        }
        Ok(self.read[&path].clone())
    }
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
pub fn shape(question: &Question<'_>, key: &str, masks: &mut Masks) -> Result<AnyShape> {
    build(&question.object(key)?, masks).with_context(|| format!("shape `{key}`"))
}

fn build(object: &Question<'_>, masks: &mut Masks) -> Result<AnyShape> {
    let [kind] = KINDS
        .into_iter()
        .filter(|kind| object.has(kind))
        .collect::<Vec<_>>()[..]
    else {
        bail!("it needs exactly one of the keys {}", KINDS.join(", "));
    };
    let ring = |corners: Vec<[f32; 2]>| corners.into_iter().map(Vec2::from).collect::<Vec<_>>();
    let flat = match kind {
        "point" if object.get::<[f32; 3]>(kind).is_ok() => {
            return Ok(AnyShape::Solid(Shape3::point(vector::<Vec3, 3>(
                object, kind,
            )?)?));
        }
        "point" => Shape::point(vector::<Vec2, 2>(object, kind)?),
        "aabb" => match object.get::<[[f32; 3]; 2]>(kind) {
            Ok([min, max]) => return Ok(AnyShape::Solid(Shape3::aabb(Aabb::new(min, max))?)),
            Err(_) => object
                .get(kind)
                .map(|[min, max]: [[f32; 2]; 2]| Shape::aabb(Aabb::new(min, max)))?,
        },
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
                "sphere" => {
                    return Ok(AnyShape::Solid(Shape3::sphere_at(
                        vector::<Vec3, 3>(&parts, "center")?,
                        parts.get("radius")?,
                    )?));
                }
                _ => {
                    let at = if parts.has("at") {
                        point("at")?
                    } else {
                        Vec2::ZERO
                    };
                    return Ok(AnyShape::Flat(masks.get(parts.get("file")?)?, at.into()));
                }
            }
        }
    };
    Ok(AnyShape::Flat(flat?, Pose::IDENTITY))
}
