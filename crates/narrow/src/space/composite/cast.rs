//! Ray casts and shape casts among pieces.

use glam::{DVec3, Vec3};
use jostle_geometry::space::{Piece, normal_of};

use super::cuts::Neighbors;
use super::pair::{Pair, Way};
use super::ray::{Crossing, crossing};
use crate::results::{OnMesh, narrowed3, rounded_normal};
use crate::space::convex::{Difference, Entry, Nearest, weights_of};
use crate::tolerance::{PARALLEL, ROUNDING};
use crate::{Counting, Hit};

/// `a` of a pair, moved by `t * motion` for `t` up to `max_t`.
struct Cast<'a> {
    pair: &'a Pair<'a>,
    neighbors: Neighbors<'a>,
    counting: Counting,
    motion: DVec3,
    max_t: f64,
}

#[derive(Clone, Copy)]
struct Meeting {
    numbers: [u32; 2],
    entry: Entry,
    /// The time, made a little later for a cut, so that a surface which is met together with it wins.
    rank: f64,
}

impl Pair<'_> {
    /// Where `a`, moved by `t * motion` for `t` up to `max_t`, first meets `b` in a way that counts. `neighbors` may
    /// turn parts of `b` into cuts.
    #[inline]
    pub(crate) fn cast(
        &self,
        counting: Counting,
        motion: DVec3,
        max_t: f64,
        neighbors: Neighbors<'_>,
    ) -> Option<Hit<Vec3>> {
        let cast = Cast {
            pair: self,
            neighbors,
            counting,
            motion,
            max_t,
        };
        match self.a.whole {
            Ok(Piece::Sphere(_, 0.0)) => cast.of_ray(),
            _ => cast.of_shape(),
        }
    }
}

impl Cast<'_> {
    fn of_shape(&self) -> Option<Hit<Vec3>> {
        let mut first = None;
        self.pair
            .search(Way::Along(self.motion), self.max_t, &mut |pieces| {
                self.meet(pieces, &mut first)
            });
        first.map(|first| self.hit_of(&first))
    }

    #[inline]
    fn of_ray(&self) -> Option<Hit<Vec3>> {
        let b = &self.pair.b;
        let point = self.pair.a.core(0);
        let between = point.frame.position.as_dvec3() - b.frame.position.as_dvec3();
        let origin = b.frame.unturned(between + point.anchor);
        let direction = b.frame.unturned(self.motion);
        let mut limit = self.max_t * (1.0 + ROUNDING);
        let mut crossed = (0, Crossing::Misses);
        let mut met = None;
        b.search(
            &point,
            (DVec3::ZERO, 0.0),
            Way::Along(self.motion),
            limit,
            &mut |number| {
                match crossing(origin, direction, &b.piece(number)) {
                    Crossing::Misses => {}
                    // Only the general method tells a graze, and a cut that is met from within.
                    Crossing::Enters(..) if self.counting == Counting::Closing => {
                        limit = limit.min(self.meet_ray(number, &mut met))
                    }
                    Crossing::Unclear => limit = limit.min(self.meet_ray(number, &mut met)),
                    found @ (Crossing::At(t, _) | Crossing::Enters(t, _)) => {
                        if t > 0.0 && t <= limit {
                            limit = t;
                            crossed = (number, found);
                        }
                    }
                }
                limit
            },
        );
        let is_first = |t: f64| met.is_none_or(|met| t <= met.rank);
        let (t, normal, on_mesh) = match crossed {
            (number, Crossing::At(t, weights)) if is_first(t) => {
                let piece = b.piece(number);
                let normal = normal_of([0, 1, 2].map(|index| piece.corner(index))).normalize();
                let on_mesh = self
                    .triangle_of(number)
                    .map(|triangle| OnMesh::new(triangle, weights));
                (t, normal * -normal.dot(direction).signum(), on_mesh)
            }
            (_, Crossing::Enters(t, normal)) if is_first(t) => (t, normal, None),
            _ => return met.map(|met| self.hit_of(&met)),
        };
        let t = t.min(self.max_t);
        Some(Hit {
            t: t as f32,
            point: narrowed3(point.in_world(self.motion * t)),
            normal: rounded_normal(b.frame.turned(normal)),
            on_mesh,
        })
    }

    #[inline(never)]
    fn meet_ray(&self, number: u32, first: &mut Option<Meeting>) -> f64 {
        self.pair
            .with_pieces([0, number], |pieces| self.meet(pieces, first))
    }

    /// Makes the meeting of two pieces the `first` if it is, and returns the latest time that is still of interest.
    fn meet(&self, pieces: &Difference<'_>, first: &mut Option<Meeting>) -> f64 {
        let limit =
            |first: &Option<Meeting>| first.map_or(self.max_t, |first| first.rank.min(self.max_t));
        let found = self.meeting(pieces, limit(first));
        // Of those that it starts in, the deepest gives the normal.
        let is_earlier = |found: &Meeting| {
            first.is_none_or(|first| (found.rank, found.entry.gap) < (first.rank, first.entry.gap))
        };
        *first = found.filter(is_earlier).or(*first);
        limit(first)
    }

    fn meeting(&self, pieces: &Difference<'_>, limit: f64) -> Option<Meeting> {
        let numbers = [pieces.a.number, pieces.b.number];
        let Some(entry) = pieces.cast(self.counting, self.motion, limit) else {
            let entry = self.entry_into_cut(pieces, limit)?;
            return Some(Meeting {
                numbers,
                entry,
                rank: entry.t,
            });
        };
        let there = pieces.with_a_moved(self.motion * entry.t);
        let nearest = Nearest::along(entry.normal, entry.gap);
        let (entry, delay) = match self.counting {
            _ if self.pair.is_on_surfaces(&there, &nearest, self.neighbors) => (entry, 0.0),
            Counting::All => (
                entry,
                there.depth_tolerance() / self.motion.length().max(f64::from(f32::MIN_POSITIVE)),
            ),
            Counting::Closing => (
                self.face_behind_cut(pieces, &entry, there.witness(&nearest))?,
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
    fn entry_into_cut(&self, pieces: &Difference<'_>, limit: f64) -> Option<Entry> {
        if self.counting == Counting::All || self.pair.skin_for_cuts(false) == 0.0 {
            return None;
        }
        let entry = pieces
            .entry(self.motion, limit)
            .filter(|entry| entry.t > 0.0)?;
        let ahead = self.motion * entry.t + self.motion.normalize() * (16.0 * pieces.blur());
        let way_out = self.pair.with_a_moved(ahead).way_out_of_cuts()?;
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
        pieces: &Difference<'_>,
        entry: &Entry,
        on_b: DVec3,
    ) -> Option<Entry> {
        let [_, solid] = self.pair.solids(pieces, self.neighbors);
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

    fn hit_of(&self, &Meeting { numbers, entry, .. }: &Meeting) -> Hit<Vec3> {
        self.pair
            .with_a_moved(self.motion * entry.t)
            .with_pieces(numbers, |pieces| {
                let point = pieces.middle_of_contact(&Nearest::along(entry.normal, entry.gap));
                let on_mesh = self.triangle_of(numbers[1]).map(|triangle| {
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

    fn triangle_of(&self, number: u32) -> Option<u32> {
        self.pair.b.whole.err()?.triangle_of(number)
    }
}
