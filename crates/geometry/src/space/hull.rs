//! The convex hull of points in space, by Quickhull with exact tests.

use std::cmp::Ordering;

use glam::{Vec2, Vec3};

use super::shell::Shell;
use super::vectors::normal_of;
use crate::chain::monotone_chain;
use crate::exact::{orientation, side_of_plane};

/// A hull in as many dimensions as its points span. It has only true corners.
pub(super) enum Hull {
    Segment([Vec3; 2]),
    /// The corners of a polygon, in order.
    Flat(Vec<Vec3>),
    Solid(Vec<Vec3>, Shell),
}

/// The hull of one or more finite points.
pub(super) fn convex_hull(points: &[Vec3]) -> Hull {
    // Adding zero makes the two zeros one.
    let mut points: Vec<Vec3> = points.iter().map(|&point| point + 0.0).collect();
    points.sort_by(|a, b| {
        a.to_array()
            .partial_cmp(&b.to_array())
            .unwrap_or(Ordering::Equal)
    });
    points.dedup();
    let ends = [points[0], points[points.len() - 1]];
    let triangle_with = |point: Vec3| [ends[0], ends[1], point];
    let Some(third) = furthest(
        &points,
        |point| normal_of(triangle_with(point)).length_squared(),
        |point| axis_across(triangle_with(point)).is_some(),
    ) else {
        return Hull::Segment(ends);
    };
    let base = triangle_with(points[third]);
    let normal = normal_of(base);
    let Some(fourth) = furthest(
        &points,
        |point| normal.dot(point.as_dvec3() - ends[0].as_dvec3()).abs(),
        |point| side_of_plane(base, point).is_ne(),
    ) else {
        let ring = ring_of(&points, (0..points.len() as u32).collect(), base);
        let corners: Vec<Vec3> = ring.iter().map(|&index| points[index as usize]).collect();
        // A hull must follow from its corners alone, or one that is loaded would differ from the one that was saved.
        return if corners.len() < points.len() {
            convex_hull(&corners)
        } else {
            Hull::Flat(corners)
        };
    };

    let mut tetrahedron = [0, points.len() - 1, third, fourth].map(|index| index as u32);
    if side_of_plane(base, points[fourth]).is_gt() {
        tetrahedron.swap(0, 1);
    }
    let shell = quickhull(&points, tetrahedron);
    let corners = true_corners(&points, &shell);
    if corners.len() < points.len() {
        // The second pass has nothing to leave out, so its triangles name just these.
        return convex_hull(&corners);
    }
    Hull::Solid(points, shell)
}

/// The point of the greatest rounded `distance`, or else any, that `is_off` a line or a plane.
fn furthest(
    points: &[Vec3],
    distance: impl Fn(Vec3) -> f64,
    is_off: impl Fn(Vec3) -> bool,
) -> Option<usize> {
    let distances = points.iter().map(|&point| distance(point)).enumerate();
    let (likeliest, _) = distances.max_by(|a, b| a.1.total_cmp(&b.1))?;
    [likeliest]
        .into_iter()
        .chain(0..points.len())
        .find(|&index| is_off(points[index]))
}

/// A point as seen down an axis.
fn projected(point: Vec3, axis: usize) -> Vec2 {
    Vec2::new(point[(axis + 1) % 3], point[(axis + 2) % 3])
}

/// The axis down which a triangle looks largest, and its winding from there, unless it has no area.
fn axis_across(triangle: [Vec3; 3]) -> Option<(usize, Ordering)> {
    let likeliest = normal_of(triangle).abs().max_position();
    let windings = [likeliest, 0, 1, 2].into_iter().map(|axis| {
        let [a, b, c] = triangle.map(|corner| projected(corner, axis));
        (axis, orientation(a, b, c))
    });
    windings.into_iter().find(|(_, winding)| winding.is_ne())
}

/// The outline of some of `points` that lie in or near the plane of `triangle`, wound as that is.
pub(super) fn ring_of(points: &[Vec3], mut indices: Vec<u32>, triangle: [Vec3; 3]) -> Vec<u32> {
    let (axis, winding) = axis_across(triangle).unwrap_or((0, Ordering::Greater));
    let flat = |index: u32| projected(points[index as usize], axis);
    indices.sort_by(|&a, &b| {
        flat(a)
            .to_array()
            .partial_cmp(&flat(b).to_array())
            .unwrap_or(Ordering::Equal)
    });
    indices.dedup_by_key(|index| flat(*index));
    let mut ring =
        monotone_chain(&indices, |a, b, c| orientation(flat(a), flat(b), flat(c))).into_vec();
    if winding.is_lt() {
        ring.reverse();
    }
    ring
}

fn quickhull(points: &[Vec3], tetrahedron: [u32; 4]) -> Shell {
    let at = |corners: [u32; 3]| corners.map(|index| points[index as usize]);
    let is_above =
        |corners: [u32; 3], point: u32| side_of_plane(at(corners), points[point as usize]).is_gt();
    let mut shell = Shell::default();
    let mut added = shell.start(tetrahedron);
    // For each triangle, some of the points above it. Each point outside the shell is in one list.
    let mut outside: Vec<Vec<u32>> = Vec::new();
    let mut homeless: Vec<u32> = (0..points.len() as u32).collect();
    let mut next = 0;
    loop {
        outside.resize(added.end as usize, Vec::new());
        for point in homeless.drain(..) {
            let sees = |&triangle: &u32| {
                let corners = shell.corners(triangle);
                !corners.contains(&point) && is_above(corners, point)
            };
            if let Some(triangle) = added.clone().find(sees) {
                outside[triangle as usize].push(point);
            }
        }
        let Some(triangle) =
            (next..shell.end()).find(|&triangle| !outside[triangle as usize].is_empty())
        else {
            return shell;
        };
        next = triangle;
        let normal = normal_of(at(shell.corners(triangle)));
        let height = |point: u32| normal.dot(points[point as usize].as_dvec3());
        let above = &outside[triangle as usize];
        let apex = above.iter().fold(above[0], |best, &point| {
            if height(point) > height(best) {
                point
            } else {
                best
            }
        });
        added = shell.raise(triangle, apex, |_, corners| is_above(corners, apex));
        for &removed in shell.removed() {
            homeless.append(&mut outside[removed as usize]);
        }
    }
}

/// Those where three or more edges meet that are bent. The others lie on an edge or a face.
fn true_corners(points: &[Vec3], shell: &Shell) -> Vec<Vec3> {
    let mut bends = vec![0_u32; points.len()];
    for triangle in shell.live() {
        let corners = shell.corners(triangle);
        let plane = corners.map(|index| points[index as usize]);
        for (start, neighbor) in corners.into_iter().zip(shell.neighbors(triangle)) {
            let is_bent = (shell.corners(neighbor).into_iter()).any(|far| {
                !corners.contains(&far) && side_of_plane(plane, points[far as usize]).is_ne()
            });
            bends[start as usize] += u32::from(is_bent);
        }
    }
    let counted = points.iter().zip(bends);
    counted
        .filter_map(|(&point, bends)| (bends >= 3).then_some(point))
        .collect()
}
