use glam::Vec2;

use super::hierarchy::Hierarchy;
use super::hull::Hull;
use super::outline::convex_hull;
use super::shape::{Composite, Shape, Source};
use crate::error::{ShapeError, check_indices, check_points};
use crate::exact::orientation;
use crate::mesh_point::{MeshPoint, mesh_point};

/// Triangles in the plane that share their vertices, indexed for finding the one under a point.
///
/// ```
/// # use glam::Vec2;
/// # use jostle_geometry::TriangleMesh;
/// let square = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
/// let mesh = TriangleMesh::new(&square, &[[0, 1, 2], [0, 2, 3]])?;
/// let spot = mesh.locate(Vec2::new(0.25, 0.75)).unwrap();
/// assert_eq!((spot.triangle(), spot.weights()), (1, [0.25, 0.25, 0.5]));
/// # Ok::<(), jostle_geometry::ShapeError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct TriangleMesh(std::sync::Arc<Composite>);

impl TriangleMesh {
    /// The mesh of one or more `triangles`, each three indices into `vertices`, in either winding.
    ///
    /// Triangles may be flat or overlap.
    pub fn new(vertices: &[Vec2], triangles: &[[u32; 3]]) -> Result<Self, ShapeError> {
        check_points(vertices)?;
        check_indices(triangles, vertices.len())?;
        let hulls: Vec<_> = (triangles.iter())
            .map(|corners| convex_hull(&corners.map(|index| vertices[index as usize])))
            .collect();
        let source = Source::Mesh(vertices.to_vec(), triangles.to_vec());
        Composite::new(source, hulls.iter().map(|hull| Hull::new(hull, 0.0))).map(Self)
    }

    /// The triangle under `point`, decided exactly, so that no point falls through a crack.
    ///
    /// Of several, as on a shared edge or corner, it is the first. A flat triangle is never picked.
    pub fn locate(&self, point: Vec2) -> Option<MeshPoint> {
        let Source::Mesh(vertices, triangles) = &self.0.source else {
            return None;
        };
        let mut first: Option<usize> = None;
        Hierarchy::Pieces(self.0.pieces()).for_each_near(point.as_dvec2(), 0.0, |node, hull| {
            let holds = || hull.edges().all(|[a, b]| orientation(a, b, point).is_ge());
            let triangle = self.0.pieces().number_of(node);
            if point.is_finite()
                && !hull.is_thin()
                && first.is_none_or(|first| triangle < first)
                && holds()
            {
                first = Some(triangle);
            }
        });
        let triangle = first?;
        let [a, b, c] =
            triangles[triangle].map(|index| vertices[index as usize].as_dvec2() - point.as_dvec2());
        // The tiny term keeps the sum above zero where all three areas underflow.
        let areas = [b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)]
            .map(|area| area.abs() + f64::MIN_POSITIVE);
        let weights = areas.map(|area| (area / areas.iter().sum::<f64>()) as f32);
        Some(mesh_point(triangle, weights))
    }

    /// All its triangles as one shape, which shares the mesh's memory.
    pub fn shape(&self) -> Shape {
        self.0.clone().into()
    }
}
