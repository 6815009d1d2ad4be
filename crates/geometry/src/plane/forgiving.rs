//! Polygons as maps have them. Their rings may cross or have no area, as they come or after rounding to `f32`.

use glam::Vec2;

use super::kind::ShapeKind;
use super::shape::Shape;
use crate::ShapeError;

/// The shape of an outline and its holes. `warn` hears of each fault that was passed over.
pub fn forgiving_polygon(
    mut rings: Vec<Vec<Vec2>>,
    warn: &mut dyn FnMut(String),
) -> Result<Shape, ShapeError> {
    let Some((outline, holes)) = rings.split_first() else {
        return Err(ShapeError::Empty);
    };
    match Shape::polygon_with_holes(outline, holes) {
        Err(ShapeError::ZeroArea | ShapeError::TooFewCorners(_)) => {
            let has_area = |ring: &Vec<Vec2>| {
                Shape::convex_hull(ring)
                    .is_ok_and(|hull| matches!(hull.kind(), ShapeKind::Convex(_)))
            };
            if !has_area(outline) {
                let collapsed = Shape::convex_hull(outline)?;
                warn("its outline has no area in f32, and stays as a point or segment".to_owned());
                return Ok(collapsed);
            }
            let count = rings.len();
            rings.retain(has_area);
            if rings.len() == count {
                return Err(ShapeError::ZeroArea);
            }
            warn("a hole has no area in f32, and so takes nothing away".to_owned());
            forgiving_polygon(rings, warn)
        }
        Err(fault @ (ShapeError::SelfCrossing { .. } | ShapeError::MisplacedHole { .. })) => {
            warn(format!("{fault}; it is read by the even-odd rule"));
            match Shape::even_odd(&rings) {
                Err(ShapeError::ZeroArea) => {
                    Shape::polyline(&[&outline[..], &outline[..1]].concat())
                }
                shape => shape,
            }
        }
        shape => shape,
    }
}
