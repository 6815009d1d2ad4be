//! The pairs of pieces of two shapes that are near each other.

use std::cell::Cell;
use std::ops::ControlFlow;

use glam::DVec3;
use jostle_boxes::Wanted;
use jostle_geometry::space::{Composite, Piece, piece_of, rounded_outward};
use jostle_geometry::{Aabb3, Pose3, Shape3};

use crate::space::convex::{Core, Difference, Frame};
use crate::tolerance::ROUNDING;

/// A limit that ends a search.
pub(crate) const STOP: f64 = -1.0;
/// More than a depth is off by, as a share of the sizes and distances that went into it.
const DEPTH_ROUNDING: f64 = 1e-10;

pub(crate) type Posed<'a> = (&'a Shape3, &'a Pose3);

/// A shape at a finite pose.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    pub whole: Result<Piece<'a>, &'a Composite>,
    pub frame: Frame,
}

/// Which pieces a search is for, and what its limit means.
#[derive(Clone, Copy)]
pub(crate) enum Way {
    /// Those within a distance that stays the same.
    Within,
    /// Those within a distance, the near ones mostly first.
    Nearest,
    /// Those that `a` may meet up to a multiple of this motion, the early ones mostly first.
    Along(DVec3),
}

#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub a: Side<'a>,
    pub b: Side<'a>,
    /// How far `a` has come from its pose, and a radius that is added to it.
    pub moved: DVec3,
    skin: f64,
}

impl<'a> Side<'a> {
    #[inline(always)]
    pub(crate) fn of((shape, pose): (&'a Shape3, &Pose3)) -> Self {
        Self {
            whole: piece_of(shape),
            frame: Frame::of(pose),
        }
    }

    #[inline(always)]
    pub(crate) fn piece(&self, number: u32) -> Piece<'a> {
        self.whole
            .unwrap_or_else(|composite| composite.piece(number))
    }

    #[inline]
    pub(crate) fn core(&self, number: u32) -> Core<'_> {
        Core::new(self.piece(number), number, &self.frame)
    }

    /// Which triangle of its mesh a piece is, if it is of a mesh.
    #[inline]
    pub(super) fn triangle_of(&self, number: u32) -> Option<u32> {
        self.whole.err()?.triangle_of(number)
    }

    pub(crate) fn piece_count(&self) -> usize {
        self.whole.map_or_else(Composite::piece_count, |_| 1)
    }

    /// The least and the greatest thickness of any piece.
    pub(crate) fn thicknesses(&self) -> [f64; 2] {
        self.whole
            .map_or_else(Composite::thicknesses, |piece| [piece.thickness(); 2])
    }

    /// A core that holds it all.
    pub(super) fn outline(&self) -> Core<'_> {
        let piece = self
            .whole
            .unwrap_or_else(|composite| Piece::Box(*composite.bounds()));
        Core::new(piece, 0, &self.frame)
    }

    /// Calls `visit` with the number of each piece that `other`, once it is moved by `shift` and grown by `skin`, may
    /// come within the limit of. `visit` returns the limit from then on.
    #[inline]
    pub(super) fn search(
        &self,
        other: &Core<'_>,
        (shift, skin): (DVec3, f64),
        way: Way,
        limit: f64,
        visit: &mut dyn FnMut(u32) -> f64,
    ) {
        let Err(composite) = self.whole else {
            visit(0);
            return;
        };
        let [min, max] = self.region_of(other, shift, skin);
        let tree = composite.tree();
        match way {
            Way::Within => {
                let _ = tree.try_meeting(
                    &rounded_outward(min - limit, max + limit),
                    Wanted::All,
                    &mut |item| {
                        if offer(item, visit) < 0.0 {
                            ControlFlow::Break(())
                        } else {
                            ControlFlow::Continue(())
                        }
                    },
                );
            }
            Way::Nearest => tree.nearest(
                &rounded_outward(min, max),
                Wanted::All,
                rounded_up(limit),
                &mut |item| offer(item, visit),
            ),
            Way::Along(motion) => for_each_along(
                composite,
                [min, max],
                self.frame.unturned(motion),
                limit,
                visit,
            ),
        }
    }

    /// A box around another piece, in this shape's coordinates.
    #[inline]
    fn region_of(&self, other: &Core<'_>, shift: DVec3, skin: f64) -> [DVec3; 2] {
        let between = other.frame.position.as_dvec3() - self.frame.position.as_dvec3();
        let anchor = self.frame.unturned(between + other.anchor + shift);
        let magnitude = (between.abs() + other.anchor.abs() + shift.abs()).element_sum();
        let margin = skin + ROUNDING * magnitude + DEPTH_ROUNDING * (other.size + other.radius);
        if other.is_ball() {
            return [
                anchor - (other.radius + margin),
                anchor + (other.radius + margin),
            ];
        }
        let reach = |sign: f64| {
            DVec3::from([0, 1, 2].map(|axis| other.reach(self.frame.rotation.col(axis) * sign)))
        };
        [
            anchor - (reach(-1.0) + margin),
            anchor + (reach(1.0) + margin),
        ]
    }
}

/// [`Side::search`] along a motion, for a box and a motion in the composite's coordinates.
#[inline(always)]
pub(super) fn for_each_along(
    composite: &Composite,
    start: [DVec3; 2],
    motion: DVec3,
    limit: f64,
    mut visit: impl FnMut(u32) -> f64,
) {
    let (start, motion) = rounded_path(start, motion, composite.bounds());
    composite.tree().cast(
        &start,
        motion,
        Wanted::All,
        rounded_up(limit),
        &mut |item| offer(item, &mut visit),
    );
}

/// Calls `visit` with the pieces of an item of the tree, and returns the limit for the tree.
#[inline(always)]
fn offer(item: u32, visit: &mut (impl FnMut(u32) -> f64 + ?Sized)) -> f32 {
    let mut limit = 0.0;
    for number in Composite::pieces_of(item) {
        limit = visit(number);
        if limit < 0.0 {
            break;
        }
    }
    rounded_up(limit)
}

#[inline(always)]
fn rounded_up(limit: f64) -> f32 {
    if limit < 0.0 {
        -1.0
    } else {
        (limit as f32).next_up()
    }
}

/// A box and a motion in `f32` that cover all that the given ones do within `bounds`.
#[inline(always)]
fn rounded_path([min, max]: [DVec3; 2], motion: DVec3, bounds: &Aabb3) -> (Aabb3, [f32; 3]) {
    let rounded = motion.as_vec3();
    let error = (motion - rounded.as_dvec3()).abs().max_element();
    let furthest = (bounds.max().as_dvec3() - min)
        .max(max - bounds.min().as_dvec3())
        .max_element();
    // The rounded motion strays by this much before it has passed everything.
    let drift = furthest * (error / motion.abs().max_element().max(f64::MIN_POSITIVE) + ROUNDING);
    if !rounded.is_finite() || !(max.max(-min) + drift).as_vec3().is_finite() {
        return (*bounds, [0.0; 3]);
    }
    (
        rounded_outward(min - drift, max + drift),
        rounded.to_array(),
    )
}

impl<'a> Pair<'a> {
    /// The poses must be finite.
    #[inline]
    pub(crate) fn of(a: (&'a Shape3, &Pose3), b: (&'a Shape3, &Pose3)) -> Self {
        Self {
            a: Side::of(a),
            b: Side::of(b),
            moved: DVec3::ZERO,
            skin: 0.0,
        }
    }

    pub(crate) fn with_a_moved(self, motion: DVec3) -> Self {
        Self {
            moved: self.moved + motion,
            ..self
        }
    }

    pub(crate) fn with_skin(self, skin: f64) -> Self {
        Self {
            skin: self.skin + skin,
            ..self
        }
    }

    pub(crate) fn is_convex(&self) -> bool {
        self.a.whole.is_ok() && self.b.whole.is_ok()
    }

    /// At least the distance between any two of their points.
    pub(super) fn scale(&self) -> f64 {
        self.difference(&self.a.outline(), &self.b.outline()).scale
    }

    /// From the middle of `a` to that of `b`.
    pub(super) fn between_middles(&self) -> DVec3 {
        self.difference(&self.a.outline(), &self.b.outline())
            .between_middles()
    }

    #[inline]
    fn difference<'c>(&self, a: &'c Core<'c>, b: &'c Core<'c>) -> Difference<'c> {
        Difference::new(a, b)
            .with_a_moved(self.moved)
            .with_skin(self.skin)
    }

    /// Calls `ask` with the difference of two pieces.
    #[inline]
    pub(crate) fn with_pieces<R>(
        &self,
        [a, b]: [u32; 2],
        ask: impl FnOnce(&Difference<'_>) -> R,
    ) -> R {
        ask(&self.difference(&self.a.core(a), &self.b.core(b)))
    }

    /// Calls `visit` with each pair of pieces that may be within `limit`. It returns the limit from then on.
    pub(crate) fn search(
        &self,
        way: Way,
        limit: f64,
        visit: &mut dyn FnMut(&Difference<'_>) -> f64,
    ) {
        // Each piece of the shape with fewer is looked up in the tree of the other.
        let leads_with_a = self.a.piece_count() <= self.b.piece_count() && self.b.whole.is_err();
        let (outer, inner, sign) = if leads_with_a {
            (&self.a, &self.b, 1.0)
        } else {
            (&self.b, &self.a, -1.0)
        };
        let placing = (self.moved * sign, self.skin);
        let way = match way {
            Way::Along(motion) => Way::Along(motion * sign),
            other => other,
        };
        let limit = Cell::new(limit);
        let mut look_up = |number: u32| {
            let own = outer.core(number);
            inner.search(&own, placing, way, limit.get(), &mut |number| {
                let other = inner.core(number);
                let (a, b) = if leads_with_a {
                    (&own, &other)
                } else {
                    (&other, &own)
                };
                limit.set(visit(&self.difference(a, b)));
                limit.get()
            });
            if limit.get() < 0.0 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let Err(composite) = outer.whole else {
            let _ = look_up(0);
            return;
        };
        let mut has_any_near = |aabb: &Aabb3| {
            let mut has_any = false;
            inner.search(
                &Core::new(Piece::Box(*aabb), 0, &outer.frame),
                placing,
                way,
                limit.get(),
                &mut |_| {
                    has_any = true;
                    STOP
                },
            );
            has_any
        };
        let whole = inner.outline();
        let middle = outer
            .frame
            .unturned(whole.in_world(whole.middle) - outer.frame.position.as_dvec3() - placing.0);
        composite
            .tree()
            .descend(middle.into(), &mut has_any_near, &mut |item| {
                Composite::pieces_of(item).try_for_each(&mut look_up)
            });
    }
}
