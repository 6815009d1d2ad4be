//! Cuts a face in space into triangles.

use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;
use jostle::glam::{DVec2, DVec3};

use crate::ErrorKind;
use crate::error::Problem;
use crate::part::Triangle;

/// Clipping ears takes more than linear time.
const MOST_CONCAVE_CORNERS: usize = 10_000;

/// Adds the triangles of `face`. Says whether it crosses itself, so that they are a guess.
pub(super) fn triangulate(face: &[DVec3], triangles: &mut Vec<Triangle>) -> Result<bool, Problem> {
    let concave = flattened(face).filter(|ring| fan(ring).any(|corners| area(corners) < 0.0));
    if concave.is_some() && face.len() > MOST_CONCAVE_CORNERS {
        return Err(ErrorKind::TooLarge.because(format!(
            "a concave face has more than {MOST_CONCAVE_CORNERS} corners, which is the limit"
        )));
    }
    let ears = concave.as_deref().and_then(ears_of);
    match &ears {
        Some(ears) => triangles.extend(ears.iter().map(|ear| ear.map(|index| face[index]))),
        // A warped quad depends on its diagonal, and this is the one that other programs take.
        None => triangles.extend(fan(face)),
    }
    Ok(concave.is_some() && ears.is_none())
}

/// The face counter-clockwise in its own plane, if it has an area and more than three corners.
fn flattened(face: &[DVec3]) -> Option<Vec<[f64; 2]>> {
    if face.len() <= 3 || !face.iter().all(|corner| corner.is_finite()) {
        return None;
    }
    let corners: Vec<[f64; 3]> = face
        .iter()
        .map(|&corner| (corner - face[0]).into())
        .collect();
    let mut ring = Vec::new();
    project3d_to_2d(&corners, corners.len(), &mut ring).then_some(ring)
}

/// `None` unless they cover the ring. Where it crosses itself, they would leave a hole in the mesh.
fn ears_of(ring: &[[f64; 2]]) -> Option<Vec<[usize; 3]>> {
    let mut indices = Vec::new();
    Earcut::new().earcut_slice(ring, &[], &mut indices);
    let ears: &[[usize; 3]] = indices.as_chunks().0;
    let whole: f64 = fan(ring).map(area).sum();
    let covered: f64 = ears
        .iter()
        .map(|ear| area(ear.map(|index| ring[index])).abs())
        .sum();
    ((covered - whole).abs() < 1e-3 * whole).then(|| ears.to_vec())
}

fn fan<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 3]> {
    ring[1..].windows(2).map(|edge| [ring[0], edge[0], edge[1]])
}

/// It is negative for clockwise corners.
fn area(corners: [[f64; 2]; 3]) -> f64 {
    let [a, b, c] = corners.map(DVec2::from);
    (b - a).perp_dot(c - a) / 2.0
}
