//! Where things show in a world that wraps around.

use jostle::glam::DVec3;

use crate::region::Region;

/// A line is followed through so many periods; more would be a blot.
const MOST_PERIODS: usize = 1000;

/// The length after which each axis wraps. The picture shows the box from zero to there.
#[derive(Clone, Copy, Default)]
pub(crate) struct Period(pub [Option<f64>; 3]);

impl Period {
    fn axes(self) -> impl Iterator<Item = (usize, f64)> {
        (0..3).filter_map(move |axis| Some((axis, self.0[axis]?)))
    }

    pub(crate) fn wraps(self) -> bool {
        self.axes().next().is_some()
    }

    pub(crate) fn wrapped(self, mut point: DVec3) -> DVec3 {
        for (axis, length) in self.axes() {
            point[axis] = point[axis].rem_euclid(length);
        }
        point
    }

    /// `region`, with the box in its place on the axes that wrap.
    pub(crate) fn boxed(self, mut region: Region) -> Region {
        for (axis, length) in self.axes() {
            region.low[axis] = 0.0;
            region.high[axis] = length;
        }
        region
    }

    /// The images of `origin` from which `extent` reaches into the box. The first has the extent's centre in it.
    pub(crate) fn images(self, origin: DVec3, extent: Region) -> Vec<DVec3> {
        let mut first = self.wrapped(origin);
        for (axis, length) in self.axes() {
            first[axis] -= ((first + extent.center())[axis] / length).floor() * length;
        }
        let placed = extent.moved(first);
        let mut images = vec![first];
        for (axis, length) in self.axes() {
            let count = images.len();
            let sticks_out = [placed.low[axis] < 0.0, placed.high[axis] > length];
            for (shift, _) in [length, -length]
                .into_iter()
                .zip(sticks_out)
                .filter(|side| side.1)
            {
                images.extend_from_within(..count);
                (images.iter_mut().rev().take(count)).for_each(|image| image[axis] += shift);
            }
        }
        images
    }

    /// The lines that show `path`: itself, or the images of its pieces.
    pub(crate) fn lines(self, path: &[DVec3]) -> Vec<Vec<DVec3>> {
        if !self.wraps() {
            return vec![path.to_vec()];
        }
        let mut lines = Vec::new();
        for ends in path.windows(2) {
            let way = ends[1] - ends[0];
            let periods = self.axes().map(|(axis, length)| way[axis].abs() / length);
            let pieces = periods.fold(1.0, f64::max).ceil();
            let step = way / pieces;
            for piece in 0..(pieces as usize).min(MOST_PERIODS) {
                let start = ends[0] + step * piece as f64;
                let starts = self.images(start, Region::between(DVec3::ZERO, step));
                lines.extend(starts.into_iter().map(|start| vec![start, start + step]));
            }
        }
        lines
    }
}
