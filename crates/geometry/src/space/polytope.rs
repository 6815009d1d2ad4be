//! A convex hull of four or more corners, and what is worked out once for it.

use glam::{DVec3, Vec3};
use jostle_boxes::Aabb3;

use super::hull::ring_of;
use super::shell::Shell;
use super::small::SmallPolytope;
use super::vectors::normal_of;

/// Triangles are one facet if they lie within this share of the coordinates of one plane. That is what
/// rounding does to the corners of a turned box.
const FACET_ROUNDING: f64 = 4.0 * f32::EPSILON as f64;
/// Far from the origin that could be all of a small hull, so it is at most this share of its size.
const MOST_FACET_DEPTH: f64 = 1e-4;

/// A convex hull, which may be a flat polygon.
#[derive(Debug)]
pub struct Polytope {
    pub(super) corners: Vec<Vec3>,
    /// Counter-clockwise from outside. A flat one has both of its sides.
    pub(super) triangles: Vec<[u32; 3]>,
    /// Each corner less the first.
    offsets: Vec<DVec3>,
    /// Their mean.
    middle: DVec3,
    facets: Vec<Facet>,
    planes: Vec<(DVec3, f64)>,
    bounds: Aabb3,
    thickness: f64,
    small: Option<SmallPolytope>,
}

/// A face, or several that are in one plane but for rounding.
#[derive(Debug)]
pub struct Facet {
    /// A unit vector, outward.
    pub normal: DVec3,
    /// Its corners, counter-clockwise from outside.
    pub ring: Vec<u32>,
}

impl Polytope {
    /// A polygon, from its corners in order.
    pub(super) fn flat(corners: Vec<Vec3>) -> Self {
        let ring: Vec<u32> = (0..corners.len() as u32).collect();
        let fan: Vec<[u32; 3]> = ring[1..]
            .windows(2)
            .map(|two| [0, two[0], two[1]])
            .collect();
        let areas = fan
            .iter()
            .map(|triangle| normal_of(triangle.map(|index| corners[index as usize])));
        let normal = areas.sum::<DVec3>().normalize_or(DVec3::Z);
        let back = Facet {
            normal: -normal,
            ring: ring.iter().rev().copied().collect(),
        };
        let backs = fan.iter().map(|&[a, b, c]| [a, c, b]);
        let triangles = fan.iter().copied().chain(backs).collect();
        Self::new(corners, triangles, vec![Facet { normal, ring }, back])
    }

    pub(super) fn solid(corners: Vec<Vec3>, shell: &Shell) -> Self {
        let triangles = shell
            .live()
            .map(|triangle| shell.corners(triangle))
            .collect();
        let facets = facets_of(&corners, shell);
        let mut polytope = Self::new(corners, triangles, facets);
        polytope.thickness = polytope.twice_volume_over_area();
        polytope.small = SmallPolytope::new(
            &polytope.corners,
            shell,
            &polytope.bounds,
            polytope.thickness,
        );
        polytope
    }

    fn new(corners: Vec<Vec3>, triangles: Vec<[u32; 3]>, facets: Vec<Facet>) -> Self {
        let first = corners[0].as_dvec3();
        let offsets: Vec<DVec3> = corners
            .iter()
            .map(|corner| corner.as_dvec3() - first)
            .collect();
        let plane_of = |triangle: &[u32; 3]| {
            let normal = normal_of(triangle.map(|index| corners[index as usize])).normalize();
            (normal, normal.dot(offsets[triangle[0] as usize]))
        };
        Self {
            planes: triangles.iter().map(plane_of).collect(),
            middle: offsets.iter().sum::<DVec3>() / offsets.len() as f64,
            offsets,
            bounds: box_around(&corners),
            thickness: 0.0,
            small: None,
            corners,
            triangles,
            facets,
        }
    }

    /// The inradius is at least the volume over the area.
    fn twice_volume_over_area(&self) -> f64 {
        let mut volume = 0.0;
        let mut area = 0.0;
        for triangle in &self.triangles {
            let normal = normal_of(triangle.map(|index| self.corners[index as usize]));
            volume += normal.dot(self.offsets[triangle[0] as usize]) / 6.0;
            area += normal.length() / 2.0;
        }
        (2.0 * volume / area).max(f64::MIN_POSITIVE)
    }

    /// Its corners.
    #[inline]
    pub fn corners(&self) -> &[Vec3] {
        &self.corners
    }

    /// Each corner less the first.
    #[inline]
    pub fn offsets(&self) -> &[DVec3] {
        &self.offsets
    }

    /// A point within it, less the first corner.
    #[inline]
    pub fn middle(&self) -> DVec3 {
        self.middle
    }

    /// The same for the tests in lanes, if it suits them.
    #[inline(always)]
    pub fn small(&self) -> Option<&SmallPolytope> {
        self.small.as_ref()
    }

    /// The unit normal of each triangle, and its distance from the first corner.
    #[inline]
    pub fn planes(&self) -> &[(DVec3, f64)] {
        &self.planes
    }

    /// Its facets.
    pub fn facets(&self) -> &[Facet] {
        &self.facets
    }

    /// The smallest box around it.
    #[inline]
    pub fn bounds(&self) -> &Aabb3 {
        &self.bounds
    }

    /// A length that it is at least as wide as in every direction. It is zero just if it is flat.
    pub fn thickness(&self) -> f64 {
        self.thickness
    }

    /// The corner that lies furthest along `direction`.
    #[inline]
    pub fn support(&self, direction: DVec3) -> usize {
        let mut best = (0, 0.0);
        for (index, offset) in self.offsets.iter().enumerate() {
            let height = offset.dot(direction);
            best = std::hint::select_unpredictable(height > best.1, (index, height), best);
        }
        best.0
    }
}

impl PartialEq for Polytope {
    /// The rest follows from the corners.
    fn eq(&self, other: &Self) -> bool {
        self.corners == other.corners
    }
}

/// The smallest box around one or more points.
#[inline]
pub(super) fn box_around(points: &[Vec3]) -> Aabb3 {
    let min = points.iter().copied().fold(Vec3::MAX, Vec3::min);
    let max = points.iter().copied().fold(Vec3::MIN, Vec3::max);
    Aabb3::new(min, max)
}

/// Each grows from the largest triangle that is left, whose normal is the surest.
fn facets_of(corners: &[Vec3], shell: &Shell) -> Vec<Facet> {
    let at = |triangle: u32| shell.corners(triangle).map(|index| corners[index as usize]);
    let bounds = box_around(corners);
    let [min, max] = [bounds.min().as_dvec3(), bounds.max().as_dvec3()];
    let tolerance =
        (FACET_ROUNDING * max.max(-min).max_element()).min(MOST_FACET_DEPTH * min.distance(max));
    let mut seeds: Vec<(u32, DVec3)> = shell
        .live()
        .map(|triangle| (triangle, normal_of(at(triangle))))
        .collect();
    seeds.sort_by(|a, b| b.1.length_squared().total_cmp(&a.1.length_squared()));

    let mut is_taken = vec![false; shell.end() as usize];
    let mut facets = Vec::new();
    for (seed, normal) in seeds {
        if std::mem::replace(&mut is_taken[seed as usize], true) {
            continue;
        }
        let Some(normal) = normal.try_normalize() else {
            continue;
        };
        let origin = at(seed)[0].as_dvec3();
        let is_in_plane = |corner: Vec3| normal.dot(origin - corner.as_dvec3()) <= tolerance;
        let mut pending = vec![seed];
        let mut members = Vec::new();
        while let Some(triangle) = pending.pop() {
            members.extend(shell.corners(triangle));
            for next in shell.neighbors(triangle) {
                // The back of a very thin hull is within the tolerance too.
                let faces_alike = normal_of(at(next)).dot(normal) > 0.0;
                if !is_taken[next as usize] && faces_alike && at(next).into_iter().all(is_in_plane)
                {
                    is_taken[next as usize] = true;
                    pending.push(next);
                }
            }
        }
        let ring = ring_of(corners, members, at(seed));
        facets.push(Facet { normal, ring });
    }
    facets
}
