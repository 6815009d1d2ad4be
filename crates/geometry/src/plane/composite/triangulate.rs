//! Cuts the area within rings into triangles on the rings' own corners, and checks the rings.

use glam::Vec2;
use spade::handles::{FixedDirectedEdgeHandle, FixedVertexHandle};
use spade::{ConstrainedDelaunayTriangulation, HasPosition, Point2, Triangulation};

use crate::ShapeError;
use crate::exact::{Exact, ExactVec2};
use crate::plane::hull::edges_of;
use crate::plane::outline::{by_position, is_convex};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fill {
    /// The first ring less the others, which must be a valid polygon.
    OutlineLessHoles,
    EvenOdd,
    /// What lies in any of the rings, which must be counter-clockwise.
    Union,
}

struct Corner {
    point: Vec2,
    /// Counted through all rings.
    index: usize,
}

impl HasPosition for Corner {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        // Spade refuses the very smallest numbers of `f32`, and scaling by a power of two is exact.
        // Adding zero turns a minus zero into a plus zero.
        let scaled = self.point.as_dvec2() * f64::from(1 << 20) + 0.0;
        Point2::new(scaled.x, scaled.y)
    }
}

/// A directed edge holds by how much the winding number is greater on its left than on its right.
type Triangles = ConstrainedDelaunayTriangulation<Corner, i32>;

/// Counter-clockwise triangles. The rings must be finite.
pub(crate) fn triangulate(rings: &[Vec<Vec2>], fill: Fill) -> Result<Vec<[Vec2; 3]>, ShapeError> {
    let corners = rings.concat();
    debug_assert!(corners.iter().all(|corner| corner.is_finite()));
    let (mut triangles, handles) = without_edges(&corners)?;
    let crossing_at = |index: usize| ShapeError::SelfCrossing {
        index,
        point: corners[index],
    };

    let mut first = 0;
    for (number, ring) in rings.iter().enumerate() {
        // Whatever their windings, the outline adds one to what it encloses and a hole takes one off.
        let sign = if fill == Fill::Union || is_counter_clockwise(ring) == (number == 0) {
            1
        } else {
            -1
        };
        for (index, [from, to]) in (first..).zip(edges_of(&handles[first..first + ring.len()])) {
            if from == to {
                continue;
            }
            // An edge comes back in stretches where other corners lie on it.
            let stretches = triangles.try_add_constraint(from, to);
            let is_taken =
                |&edge: &FixedDirectedEdgeHandle| *triangles.directed_edge(edge).data() != 0;
            if stretches.is_empty()
                || (fill == Fill::OutlineLessHoles && stretches.iter().any(is_taken))
            {
                return Err(crossing_at(index));
            }
            for edge in stretches {
                *triangles.directed_edge_data_mut(edge) += sign;
                *triangles.directed_edge_data_mut(edge.rev()) -= sign;
            }
        }
        first += ring.len();
    }

    let windings = winding_numbers(&triangles);
    let mut inside = Vec::new();
    for face in triangles.inner_faces() {
        let winding = windings[face.fix().index()];
        let corners = face.vertices();
        if fill == Fill::OutlineLessHoles && !(0..=1).contains(&winding) {
            let index = corners
                .iter()
                .map(|corner| corner.data().index)
                .max()
                .unwrap_or(0);
            return Err(if index < rings[0].len() {
                crossing_at(index)
            } else {
                ShapeError::MisplacedHole {
                    index,
                    point: rings.concat()[index],
                }
            });
        }
        let is_inside = if fill == Fill::Union {
            winding > 0
        } else {
            winding % 2 != 0
        };
        if is_inside {
            inside.push(corners.map(|corner| corner.data().point));
        }
    }
    if inside.is_empty() {
        Err(ShapeError::ZeroArea)
    } else {
        Ok(inside)
    }
}

/// The triangulation of the corners alone, and the vertex of each.
///
/// Spade can load edges in bulk too, but then works through a hash set, whose order would make the
/// triangles differ from run to run.
fn without_edges(corners: &[Vec2]) -> Result<(Triangles, Vec<FixedVertexHandle>), ShapeError> {
    let mut order: Vec<usize> = (0..corners.len()).collect();
    order.sort_by(|&a, &b| by_position(&corners[a], &corners[b]));
    let groups = || order.chunk_by(|&a, &b| corners[a] == corners[b]);
    let distinct = || {
        groups().map(|group| Corner {
            point: corners[group[0]],
            index: group[0],
        })
    };
    let mut triangles =
        Triangles::bulk_load(distinct().collect()).map_err(|_| ShapeError::ZeroArea)?;
    if is_folded(&triangles) {
        triangles = Triangles::new();
        for corner in distinct() {
            triangles.insert(corner).map_err(|_| ShapeError::ZeroArea)?;
        }
    }

    let mut handles = vec![FixedVertexHandle::from_index(0); corners.len()];
    triangles
        .vertices()
        .for_each(|vertex| handles[vertex.data().index] = vertex.fix());
    for group in groups() {
        group
            .iter()
            .for_each(|&index| handles[index] = handles[group[0]]);
    }
    Ok((triangles, handles))
}

/// A bulk load goes by rounded angles. Among corners whose sizes differ by more than `f64` can add, it may wind the hull round
/// twice, and an edge that is then added never finds its end. Inserting them one by one is slower, and exact.
fn is_folded(triangles: &Triangles) -> bool {
    let hull: Vec<Vec2> = triangles
        .convex_hull()
        .map(|edge| edge.from().data().point)
        .collect();
    triangles.num_inner_faces() > 0 && !is_convex(&hull)
}

fn is_counter_clockwise(ring: &[Vec2]) -> bool {
    let doubled_area = edges_of(ring).fold(Exact::default(), |area, [from, to]| {
        area + ExactVec2::sum([from]).cross(&ExactVec2::sum([to]))
    });
    doubled_area.sign().is_ge()
}

/// The winding number of each face, spread from the outer one across the edges.
fn winding_numbers(triangles: &Triangles) -> Vec<i32> {
    let mut windings = vec![None; triangles.num_all_faces()];
    windings[triangles.outer_face().fix().index()] = Some(0);
    let mut waiting: Vec<_> = triangles
        .convex_hull()
        .map(|edge| (edge.rev(), 0))
        .collect();
    while let Some((edge, on_right)) = waiting.pop() {
        let face = &mut windings[edge.face().fix().index()];
        if face.is_none() {
            let winding = *face.insert(on_right + edge.data());
            waiting.extend([edge.next(), edge.prev()].map(|side| (side.rev(), winding)));
        }
    }
    windings
        .into_iter()
        .map(Option::unwrap_or_default)
        .collect()
}
