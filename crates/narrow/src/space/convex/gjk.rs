//! The distance between two cores, after Gilbert, Johnson and Keerthi (1988).

use glam::DVec3;

use super::difference::Difference;
use super::simplex::Simplex;

/// Each step comes nearer, until rounding hides what it gains. A few more can then still mend the normal.
const MOST_STALLS: usize = 3;

/// What is known of the distance between the cores.
#[derive(Clone, Copy)]
pub(super) struct Approach {
    pub simplex: Simplex,
    /// A unit vector from `a` toward `b`, and the cores' gap along it. That is their distance, unless it is negative
    /// or the search was cut short.
    pub normal: DVec3,
    pub gap: f64,
    /// The distance of the simplex, which is no less.
    pub distance: f64,
}

impl Difference<'_> {
    /// It starts from a `guess` at the normal, and stops early once the cores' gap is known to be over `enough`.
    #[inline]
    pub(super) fn approach(&self, guess: DVec3, enough: f64) -> Approach {
        let tolerance = self.tolerance();
        let normal = guess.normalize_or(DVec3::X);
        let first = self.support(normal);
        let mut found = Approach {
            simplex: Simplex::of(first),
            normal,
            gap: -normal.dot(first.at),
            distance: f64::INFINITY,
        };
        let mut nearest = first.at;
        let mut stalls = 0;
        while found.gap <= enough {
            let distance = nearest.length();
            stalls += usize::from(distance >= found.distance);
            found.distance = found.distance.min(distance);
            if distance <= tolerance || stalls > MOST_STALLS {
                break;
            }
            let normal = nearest / -distance;
            let next = self.support(normal);
            let gap = -normal.dot(next.at);
            let has_converged = distance - gap <= tolerance;
            if has_converged || gap > found.gap {
                found.normal = normal;
                found.gap = gap;
            }
            if has_converged
                || gap > enough
                || found
                    .simplex
                    .vertices()
                    .iter()
                    .any(|known| known.key == next.key)
            {
                break;
            }
            nearest = found.simplex.add(next);
        }
        found
    }
}
