//! The surface of a convex hull that grows point by point.

use std::ops::Range;

/// Triangles that know their neighbours. It holds no coordinates: its user says which triangles a point sees.
#[derive(Default)]
pub struct Shell {
    triangles: Vec<Triangle>,
    removed: Vec<u32>,
    /// Edges that are still to be crossed, and those of the horizon: each a triangle and one of its sides.
    pending: Vec<(u32, usize)>,
    horizon: Vec<(u32, usize)>,
}

#[derive(Clone, Copy)]
struct Triangle {
    /// Counter-clockwise from outside.
    corners: [u32; 3],
    /// Across the side from each corner to the next.
    neighbors: [u32; 3],
    is_live: bool,
}

impl Shell {
    /// Starts anew as a tetrahedron, whose first three corners are counter-clockwise from outside.
    pub fn start(&mut self, [a, b, c, d]: [u32; 4]) -> Range<u32> {
        let faces = [
            ([a, b, c], [1, 2, 3]),
            ([b, a, d], [0, 3, 2]),
            ([c, b, d], [0, 1, 3]),
            ([a, c, d], [0, 2, 1]),
        ];
        self.triangles.clear();
        self.triangles
            .extend(faces.map(|(corners, neighbors)| Triangle {
                corners,
                neighbors,
                is_live: true,
            }));
        0..4
    }

    /// The corners of a triangle, counter-clockwise from outside.
    #[inline]
    pub fn corners(&self, triangle: u32) -> [u32; 3] {
        self.triangles[triangle as usize].corners
    }

    /// The triangles across its sides, from each corner to the next.
    pub fn neighbors(&self, triangle: u32) -> [u32; 3] {
        self.triangles[triangle as usize].neighbors
    }

    /// Whether it is still a part of the surface.
    #[inline]
    pub fn is_live(&self, triangle: u32) -> bool {
        self.triangles[triangle as usize].is_live
    }

    /// One more than the greatest number of any triangle, live or not.
    pub fn end(&self) -> u32 {
        self.triangles.len() as u32
    }

    /// The triangles of the surface.
    pub fn live(&self) -> impl Iterator<Item = u32> {
        (0..self.end()).filter(|&triangle| self.is_live(triangle))
    }

    /// Those that the last point took away.
    pub fn removed(&self) -> &[u32] {
        &self.removed
    }

    /// Adds the point `apex`, which lies above the triangle `seen`, and returns the new triangles.
    ///
    /// `is_seen` must say exactly whether it lies strictly above another. Those that it sees then form a disc.
    #[inline]
    pub fn raise(
        &mut self,
        seen: u32,
        apex: u32,
        mut is_seen: impl FnMut(u32, [u32; 3]) -> bool,
    ) -> Range<u32> {
        debug_assert!(self.is_live(seen));
        self.triangles[seen as usize].is_live = false;
        self.removed.clear();
        self.removed.push(seen);
        self.horizon.clear();
        self.pending.extend([(seen, 2), (seen, 1), (seen, 0)]);
        // Depth first, and each triangle's sides in turn, so the horizon comes in order.
        while let Some((from, side)) = self.pending.pop() {
            let Triangle {
                corners, neighbors, ..
            } = self.triangles[from as usize];
            let across = neighbors[side];
            let other = &mut self.triangles[across as usize];
            if !other.is_live {
                continue;
            }
            let start = corners[(side + 1) % 3];
            let shared =
                usize::from(other.corners[1] == start) + 2 * usize::from(other.corners[2] == start);
            if is_seen(across, other.corners) {
                other.is_live = false;
                self.removed.push(across);
                self.pending
                    .extend([(across, (shared + 2) % 3), (across, (shared + 1) % 3)]);
            } else {
                self.horizon.push((across, shared));
            }
        }

        let added = self.end()..self.end() + self.horizon.len() as u32;
        for (number, &(kept, side)) in added.clone().zip(&self.horizon) {
            let next = if number + 1 == added.end {
                added.start
            } else {
                number + 1
            };
            let previous = if number == added.start {
                added.end
            } else {
                number
            } - 1;
            let other = &mut self.triangles[kept as usize];
            other.neighbors[side] = number;
            let corners = [other.corners[(side + 1) % 3], other.corners[side], apex];
            self.triangles.push(Triangle {
                corners,
                neighbors: [kept, next, previous],
                is_live: true,
            });
        }
        debug_assert!(added.clone().all(|triangle| {
            self.corners(triangle)[1] == self.corners(self.neighbors(triangle)[1])[0]
        }));
        added
    }
}
