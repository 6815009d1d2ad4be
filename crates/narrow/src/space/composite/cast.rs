//! Shape casts among pieces.

use glam::{DVec3, Vec3};
use jostle_geometry::space::{Piece, piece_of};

use super::cuts::Neighbors;
use super::pair::{Pair, Posed, Way};
use crate::results::{OnMesh, narrowed3, rounded_normal};
use crate::space::convex::{Difference, Entry, Nearest, weights_of};
use crate::tolerance::PARALLEL;
use crate::{Counting, Hit};

/// `a`, moved by `t * motion` for `t` up to `max_t`, against `b`. The poses must be finite.
#[derive(Clone, Copy)]
pub(crate) struct Cast<'a> {
    pub a: Posed<'a>,
    pub b: Posed<'a>,
    /// They may turn parts of `b` into cuts.
    pub neighbors: Neighbors<'a>,
    pub counting: Counting,
    pub motion: DVec3,
    pub max_t: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Meeting {
    numbers: [u32; 2],
    entry: Entry,
    /// The time, made a little later for a cut, so that a surface which is met together with it wins.
    pub rank: f64,
}

impl Cast<'_> {
    /// Where `a` first meets `b` in a way that counts.
    #[inline]
    pub(crate) fn first_hit(&self) -> Option<Hit<Vec3>> {
        match piece_of(self.a.0) {
            Ok(Piece::Sphere(point, 0.0)) => self.of_ray(point),
            _ => self.of_shape(),
        }
    }

    pub(super) fn pair(&self) -> Pair<'_> {
        Pair::of(self.a, self.b)
    }

    fn of_shape(&self) -> Option<Hit<Vec3>> {
        let pair = self.pair();
        let mut first = None;
        pair.search(Way::Along(self.motion), self.max_t, &mut |pieces| {
            self.meet(&pair, pieces, &mut first)
        });
        first.map(|first| self.hit_of(&pair, &first))
    }

    /// Makes the meeting of two pieces the `first` if it is, and returns the latest time that is still of interest.
    pub(super) fn meet(
        &self,
        pair: &Pair<'_>,
        pieces: &Difference<'_>,
        first: &mut Option<Meeting>,
    ) -> f64 {
        let limit =
            |first: &Option<Meeting>| first.map_or(self.max_t, |first| first.rank.min(self.max_t));
        let found = self.meeting(pair, pieces, limit(first));
        // Of those that it starts in, the deepest gives the normal.
        let is_earlier = |found: &Meeting| {
            first.is_none_or(|first| (found.rank, found.entry.gap) < (first.rank, first.entry.gap))
        };
        *first = found.filter(is_earlier).or(*first);
        limit(first)
    }

    fn meeting(&self, pair: &Pair<'_>, pieces: &Difference<'_>, limit: f64) -> Option<Meeting> {
        let numbers = [pieces.a.number, pieces.b.number];
        let Some(entry) = pieces.cast(self.counting, self.motion, limit) else {
            let entry = self.entry_into_cut(pair, pieces, limit)?;
            return Some(Meeting {
                numbers,
                entry,
                rank: entry.t,
            });
        };
        let there = pieces.with_a_moved(self.motion * entry.t);
        let nearest = Nearest::along(entry.normal, entry.gap);
        let (entry, delay) = match self.counting {
            _ if pair.is_on_surfaces(&there, &nearest, self.neighbors) => (entry, 0.0),
            Counting::All => (
                entry,
                there.depth_tolerance() / self.motion.length().max(f64::from(f32::MIN_POSITIVE)),
            ),
            Counting::Closing => (
                self.face_behind_cut(pair, pieces, &entry, there.witness(&nearest))?,
                0.0,
            ),
        };
        (entry.t <= self.max_t).then_some(Meeting {
            numbers,
            entry,
            rank: entry.t + delay,
        })
    }

    /// A thin shape that merely grazes solid pieces on all its sides is going into a cut.
    fn entry_into_cut(
        &self,
        pair: &Pair<'_>,
        pieces: &Difference<'_>,
        limit: f64,
    ) -> Option<Entry> {
        if self.counting == Counting::All || pair.skin_for_cuts(false) == 0.0 {
            return None;
        }
        let entry = pieces
            .entry(self.motion, limit)
            .filter(|entry| entry.t > 0.0)?;
        let ahead = self.motion * entry.t + self.motion.normalize() * (16.0 * pieces.blur());
        let way_out = pair.with_a_moved(ahead).way_out_of_cuts()?;
        // The skin leaves a dimple over the cut, which turns the way out a little from the normal of the face.
        let way_out = way_out.normalize();
        let mut normal = -way_out;
        pieces.b.for_each_face(|outward, _| {
            if outward.dot(way_out) > 0.999 {
                normal = -outward;
            }
        });
        (normal.dot(self.motion) > PARALLEL * self.motion.length())
            .then_some(Entry { normal, ..entry })
    }

    /// A shape that has sunk into the floor enters a ramp by the cut at its foot, `on_b`, and meets its face only later.
    fn face_behind_cut(
        &self,
        pair: &Pair<'_>,
        pieces: &Difference<'_>,
        entry: &Entry,
        on_b: DVec3,
    ) -> Option<Entry> {
        let [_, solid] = pair.solids(pieces, self.neighbors);
        let middle = pieces.offset + pieces.a.middle + self.motion * entry.t;
        let mut first = None::<Entry>;
        pieces.b.for_each_face(|outward, ring| {
            let closing = -outward.dot(self.motion);
            let is_ahead =
                closing > PARALLEL * self.motion.length() && outward.dot(middle - on_b) > 0.0;
            if is_ahead && outward.dot(pieces.b.corner(ring[0] as usize) - on_b) <= pieces.blur() {
                let t = (pieces.gap_along(-outward) / closing).max(entry.t);
                if first.is_none_or(|first| t < first.t) && solid.is_open(on_b, outward, true) {
                    first = Some(Entry {
                        t,
                        normal: -outward,
                        gap: 0.0,
                    });
                }
            }
        });
        first
    }

    pub(super) fn hit_of(
        &self,
        pair: &Pair<'_>,
        &Meeting { numbers, entry, .. }: &Meeting,
    ) -> Hit<Vec3> {
        pair.with_a_moved(self.motion * entry.t)
            .with_pieces(numbers, |pieces| {
                let point = pieces.middle_of_contact(&Nearest::along(entry.normal, entry.gap));
                let on_mesh = pair.b.triangle_of(numbers[1]).map(|triangle| {
                    let corners =
                        [0, 1, 2].map(|index| pieces.b.in_world(pieces.b.corner(index)) - point);
                    OnMesh::new(triangle, weights_of(corners))
                });
                Hit {
                    t: entry.t as f32,
                    point: narrowed3(point),
                    normal: rounded_normal(-entry.normal),
                    on_mesh,
                }
            })
    }
}
