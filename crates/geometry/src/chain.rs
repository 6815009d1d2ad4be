//! The convex hull of points in a plane, whatever stands for a point.

use std::cmp::Ordering;

use smallvec::SmallVec;

/// Andrew's monotone chain: the corners of the hull, counter-clockwise from the first point.
///
/// The points must be distinct, and `sorted` along one axis and then the other. `orientation` is greater where its
/// third point lies to the left of the line through the first two. Points on one line give its two ends.
pub fn monotone_chain<T: Copy>(
    sorted: &[T],
    orientation: impl Fn(T, T, T) -> Ordering,
) -> SmallVec<[T; 16]> {
    if sorted.len() < 3 {
        return sorted.into();
    }
    let mut hull = SmallVec::<[T; 16]>::new();
    let mut add_chain = |points: &mut dyn Iterator<Item = &T>| {
        let start = hull.len();
        for &point in points {
            while let [.., a, b] = hull[start..]
                && orientation(a, b, point).is_le()
            {
                hull.pop();
            }
            hull.push(point);
        }
        // Each chain ends where the other starts.
        hull.pop();
    };
    add_chain(&mut sorted.iter());
    add_chain(&mut sorted.iter().rev());
    hull
}
