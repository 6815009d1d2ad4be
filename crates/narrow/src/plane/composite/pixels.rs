//! The shortest move that parts two upright masks with cells of one size.
//!
//! Between whole offsets two masks overlap just if they do at one of the whole offsets around. So the move ends at a whole
//! offset on each axis that it moves along, and bits decide what the general method would learn piece by piece.

use glam::{DVec2, IVec2};
use jostle_geometry::Mask;
use jostle_geometry::plane::{Hierarchy, rotation_of};

use super::pair::Pair;

/// After so many tests of the two masks it gives up. Only large ones with very short runs get there.
const MOST_TESTS: u32 = 20_000;

/// The move of `b`, which must overlap `a`. There is none if they are not such masks.
pub(super) fn escape_of_pixels(pair: &Pair<'_>) -> Option<DVec2> {
    let (Hierarchy::Tiles(a), Hierarchy::Tiles(b)) = (pair.a, pair.b) else {
        return None;
    };
    let (a, origin_a, cell_size) = a.as_pixels()?;
    let (b, origin_b, cell_size_b) = b.as_pixels()?;
    let are_upright = [pair.pose_a, pair.pose_b]
        .iter()
        .all(|pose| rotation_of(pose) == DVec2::X);
    if !are_upright || cell_size != cell_size_b {
        return None;
    }
    let cell_size = cell_size.as_dvec2();
    let (_, apart) = pair.b_into_a();
    let start = (apart + (origin_b.as_dvec2() - origin_a.as_dvec2())) / cell_size;
    let mut search = Search {
        a,
        b,
        start,
        cell_size,
        shortest: DVec2::INFINITY,
        tests_left: MOST_TESTS,
    };
    search.run()?;
    debug_assert!(
        search.shortest.is_finite(),
        "past a mask's end every offset is free"
    );
    // An overlap that `f64` has rounded away has no direction here.
    Some(search.shortest).filter(|&escape| escape != DVec2::ZERO)
}

/// Offsets are those of `b` in `a`, counted in cells. Each method gives nothing once the tests are used up.
struct Search<'a> {
    a: &'a Mask,
    b: &'a Mask,
    start: DVec2,
    cell_size: DVec2,
    /// The best move so far.
    shortest: DVec2,
    tests_left: u32,
}

impl Search<'_> {
    fn run(&mut self) -> Option<()> {
        self.try_level(self.start.y)?;
        // Levels are taken by turns above and below, so that a near way out cuts both searches short.
        let mut levels = [self.start.y.floor() + 1.0, self.start.y.ceil() - 1.0];
        while levels.iter().any(|&y| self.may_beat(self.start.x, y)) {
            for y in levels {
                self.try_level(y)?;
            }
            levels = [levels[0] + 1.0, levels[1] - 1.0];
        }
        Some(())
    }

    fn move_to(&self, x: f64, y: f64) -> DVec2 {
        (DVec2::new(x, y) - self.start) * self.cell_size
    }

    fn may_beat(&self, x: f64, y: f64) -> bool {
        self.move_to(x, y).length_squared() < self.shortest.length_squared()
    }

    /// Finds the nearest free offset at the height `y`.
    fn try_level(&mut self, y: f64) -> Option<()> {
        let mut are_free = true;
        for (mut x, direction) in [(self.start.x.ceil(), 1), (self.start.x.floor(), -1)] {
            // The first offset is tested even if it is too far, since it decides about the place between the two.
            while let blocked @ 1.. = self.blocked_run(x as i32, y, direction)? {
                are_free = false;
                x += f64::from(blocked * direction);
                if !self.may_beat(x, y) {
                    break;
                }
            }
            // Here `x` is either free, or untested and too far to be kept.
            self.keep_if_shorter(x, y);
        }
        if are_free {
            self.keep_if_shorter(self.start.x, y);
        }
        Some(())
    }

    fn keep_if_shorter(&mut self, x: f64, y: f64) {
        if self.may_beat(x, y) {
            self.shortest = self.move_to(x, y);
        }
    }

    /// How many offsets in a row are sure to be blocked, from this one on in a `direction` along x. None are if it is free.
    fn blocked_run(&mut self, x: i32, y: f64, direction: i32) -> Option<i32> {
        self.tests_left = self.tests_left.checked_sub(1)?;
        let mut offsets = (y.floor() as i32..=y.ceil() as i32).map(|row| IVec2::new(x, row));
        let shared = offsets
            .find_map(|offset| Some((self.a.first_overlap(self.b, offset)?.as_ivec2(), offset)));
        // They overlap until the end of the run in `b` has passed that of the run in `a`.
        Some(shared.map_or(0, |(cell, offset)| {
            run_from(self.a, cell, direction) + run_from(self.b, cell - offset, -direction) - 1
        }))
    }
}

/// How many solid cells follow each other along x, from a solid one on. It counts no more than are of use at once.
fn run_from(mask: &Mask, cell: IVec2, direction: i32) -> i32 {
    const LONGEST: i32 = 256;
    // A column left of the first wraps to one past the last, and neither is solid.
    let is_solid = |step: &i32| mask.get((cell.x + step * direction) as u32, cell.y as u32);
    (0..LONGEST).take_while(is_solid).count() as i32
}
