//! Triangles as a file gives them, and how they become a shape.

use std::collections::HashMap;

use jostle::Shape3;
use jostle::glam::DVec3;

use crate::anchor::Anchor;
use crate::error::Problem;
use crate::{ErrorKind, Remedy};

pub(crate) type Triangle = [DVec3; 3];

/// An object of a mesh file.
pub(crate) struct Part {
    pub name: String,
    pub triangles: Vec<Triangle>,
}

/// The mesh of `triangles`, scaled and then taken from `anchor`. Corners at one place become one vertex.
pub(crate) fn mesh_of<'a>(
    triangles: impl IntoIterator<Item = &'a Triangle>,
    scale: f64,
    anchor: &Anchor,
) -> Result<Shape3, Problem> {
    let mut vertices = Vec::new();
    let mut numbers = HashMap::new();
    let mut number_of = |corner: DVec3| {
        // Adding zero gets rid of a minus zero.
        let vertex = anchor.local(corner * scale) + 0.0;
        let bits = vertex.to_array().map(f32::to_bits);
        *numbers.entry(bits).or_insert_with(|| {
            vertices.push(vertex);
            vertices.len() as u32 - 1
        })
    };
    let indices: Vec<_> = (triangles.into_iter())
        .map(|triangle| triangle.map(&mut number_of))
        .collect();
    if !vertices.iter().all(|vertex| vertex.is_finite()) {
        return Err(too_large());
    }
    Shape3::mesh(&vertices, &indices).map_err(|error| ErrorKind::TooLarge.because(error))
}

pub(crate) fn too_large() -> Problem {
    (ErrorKind::TooLarge.because("a length is past 3.4e38, the limit of f32"))
        .settled_by(Remedy::Scale)
}
