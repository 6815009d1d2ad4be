//! What people know of each other.

use jostle::Vec2;
use jostle::glam::{BVec4A, Mat4, Vec4};

/// What others know about a person.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Walker {
    pub position: Vec2,
    /// How far it is to the exit.
    pub way_length: f32,
    pub free_speed: f32,
    /// The number of the group, as a float so that four are compared at once.
    pub group: f32,
    /// No wall is nearer than this.
    pub clearance: f32,
    /// A unit vector along the way to the exit.
    pub goal: Vec2,
}

impl Walker {
    /// Where those who have left are, so that nobody heeds them.
    pub(super) const GONE: Vec2 = Vec2::splat(1e15);

    pub(super) fn is_inside(&self) -> bool {
        self.position != Self::GONE
    }
}

/// Four others, as one person sees them. One who is not there is very far away.
pub(super) struct Four {
    /// The way to each.
    pub x: Vec4,
    pub y: Vec4,
    pub distance: Vec4,
    pub free_speed: Vec4,
    pub goes_my_way: BVec4A,
    /// The right of way is with whoever is nearer the exit.
    pub goes_first: BVec4A,
}

impl Four {
    #[inline(always)]
    pub(super) fn seen_by(me: &Walker, ids: &[u32; 4], walkers: &[Walker]) -> Self {
        let other = |lane: usize| &walkers[ids[lane] as usize];
        let a = other(0);
        let b = other(1);
        let c = other(2);
        let d = other(3);
        let row = |other: &Walker| {
            Vec4::new(
                other.position.x,
                other.position.y,
                other.way_length,
                other.free_speed,
            )
        };
        let lanes = Mat4::from_cols(row(a), row(b), row(c), row(d)).transpose();
        let x = lanes.x_axis - me.position.x;
        let y = lanes.y_axis - me.position.y;
        // Oneself is the filling.
        let x = Vec4::select(
            x.cmpeq(Vec4::ZERO) & y.cmpeq(Vec4::ZERO),
            Vec4::splat(Walker::GONE.x),
            x,
        );
        let goes_my_way =
            Vec4::new(a.group, b.group, c.group, d.group).cmpeq(Vec4::splat(me.group));
        Self {
            x,
            y,
            distance: (x * x + y * y).sqrt(),
            free_speed: lanes.w_axis,
            goes_my_way,
            goes_first: goes_my_way & lanes.z_axis.cmplt(Vec4::splat(me.way_length)),
        }
    }

    /// How far each is ahead in `direction`, and how far to the left of it.
    #[inline(always)]
    pub(super) fn ahead_and_aside(&self, direction: Vec2) -> (Vec4, Vec4) {
        (
            self.x * direction.x + self.y * direction.y,
            self.y * direction.x - self.x * direction.y,
        )
    }
}
