//! Where the shapes of a question lie, and the origins that keep their precision in `f32`.

use jostle::glam::DVec3;

/// As for the rows of a table: within so many units and so many of its sizes from zero, a shape is rounded as it stands.
const NEAR: f64 = 256.0;
const NEAR_SIZES: f64 = 1024.0;

/// The coordinates of a shape, as they were written. In the plane, z is zero.
pub struct Extent {
    pub corners: Vec<DVec3>,
    low: DVec3,
    high: DVec3,
}

impl Extent {
    /// For a shape that lies within `reach` of the hull of `corners`.
    pub fn new(corners: Vec<DVec3>, reach: f64) -> Self {
        let all = || corners.iter().copied();
        Self {
            low: all().fold(DVec3::INFINITY, DVec3::min) - reach,
            high: all().fold(DVec3::NEG_INFINITY, DVec3::max) + reach,
            corners,
        }
    }

    pub fn size(&self) -> f64 {
        (self.high - self.low).max_element()
    }

    pub fn is_finite(&self) -> bool {
        self.low.as_vec3().is_finite() && self.high.as_vec3().is_finite()
    }

    /// A corner and not a round number, so that what lies a short number away from that stays exactly so far.
    fn origin(&self, axis: usize, size: f64) -> f64 {
        let corner = self.corners[0][axis];
        if corner.abs() <= NEAR.min(NEAR_SIZES * size) {
            0.0
        } else {
            corner
        }
    }

    /// How much of `motion` it can make and still be well short of `target`.
    pub fn clear_time(&self, motion: DVec3, target: &Self) -> f64 {
        let way = target.low.midpoint(target.high) - self.low.midpoint(self.high);
        let diagonals = self.low.distance(self.high) + target.low.distance(target.high);
        // The share keeps a point short of another, whatever the rounding.
        let clear = way.dot(motion.normalize_or_zero()) * (1.0 - 1e-9) - diagonals;
        if clear > 0.0 {
            clear / motion.length()
        } else {
            0.0
        }
    }
}

/// The origin of each of two shapes.
///
/// On an axis where they are near each other they have the same, so that what they share stays shared. It is at the
/// smaller one, since they can meet only there.
pub fn origins([a, b]: [&Extent; 2]) -> [DVec3; 2] {
    let (smaller, larger) = if a.size() <= b.size() { (a, b) } else { (b, a) };
    let size_of = |extent: &Extent| {
        Some(extent.size())
            .filter(|&size| size > 0.0)
            .unwrap_or(larger.size())
    };
    let gaps = (a.low - b.high).max(b.low - a.high);
    [a, b].map(|own| {
        let origin = |axis: usize| {
            let extent = if gaps[axis] > larger.size() {
                own
            } else {
                smaller
            };
            extent.origin(axis, size_of(extent))
        };
        DVec3::new(origin(0), origin(1), origin(2))
    })
}

/// `numbers` with zeros for the axes that it lacks.
pub fn padded(numbers: &[f64]) -> DVec3 {
    DVec3::from(std::array::from_fn(|axis| {
        numbers.get(axis).copied().unwrap_or(0.0)
    }))
}
