//! What people know of each other.

use jostle::Vec2;
use jostle::glam::{BVec4A, Mat4, Vec4};

use crate::route::HEAD_ON;

const FAR_AWAY: f32 = 1e15;

/// What others know about a person.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Walker {
    pub position: Vec2,
    /// A unit vector along the way, or zero while they wait to set off.
    pub direction: Vec2,
    /// How far it is to the goal.
    pub way_length: f32,
    /// Zero while they wait to set off.
    pub free_speed: f32,
    /// The number of the field that they follow, as a float so that four are compared at once.
    pub field: f32,
    /// No wall is nearer than this.
    pub clearance: f32,
}

impl Walker {
    pub(super) fn standing(position: Vec2) -> Self {
        Self {
            position,
            direction: Vec2::ZERO,
            way_length: 0.0,
            free_speed: 0.0,
            field: 0.0,
            clearance: 0.0,
        }
    }
}

/// Four others, as one person sees them. One who is not there is very far away.
#[derive(Clone, Copy)]
pub(super) struct Four {
    /// The way to each.
    pub x: Vec4,
    pub y: Vec4,
    pub distance: Vec4,
    pub free_speed: Vec4,
    /// Whether they walk, and to another goal.
    pub is_stranger: BVec4A,
    pub is_oncoming: BVec4A,
    /// Whether they have the right of way. Of two people at most one has.
    pub goes_first: BVec4A,
}

impl Four {
    /// `me` may be among `ids`, as a filling.
    #[inline(always)]
    pub(super) fn seen_by(me: &Walker, ids: &[u32; 4], walkers: &[Walker]) -> Self {
        let others = ids.map(|id| &walkers[id as usize]);
        let [x, y, toward_x, toward_y] = lanes(others, |other| {
            [
                other.position.x,
                other.position.y,
                other.direction.x,
                other.direction.y,
            ]
        });
        let [way_length, free_speed, field, _] = lanes(others, |other| {
            [
                other.way_length,
                other.free_speed,
                other.field,
                other.clearance,
            ]
        });
        let x = x - me.position.x;
        let y = y - me.position.y;
        let is_filling = x.cmpeq(Vec4::ZERO) & y.cmpeq(Vec4::ZERO);
        let x = Vec4::select(is_filling, Vec4::splat(FAR_AWAY), x);

        let has_my_goal = field.cmpeq(Vec4::splat(me.field));
        let cosine = toward_x * me.direction.x + toward_y * me.direction.y;
        let is_oncoming = !has_my_goal & cosine.cmplt(Vec4::splat(HEAD_ON));
        // With one goal, whoever is nearer to it goes first. Otherwise whoever leads along the two ways' mean.
        let is_nearer = way_length.cmplt(Vec4::splat(me.way_length));
        let lead = x * (toward_x + me.direction.x) + y * (toward_y + me.direction.y);
        let leads = !is_oncoming & lead.cmpgt(Vec4::ZERO);
        let is_walking = free_speed.cmpgt(Vec4::ZERO);
        Self {
            x,
            y,
            distance: (x * x + y * y).sqrt(),
            free_speed,
            is_stranger: is_walking & !has_my_goal,
            is_oncoming,
            goes_first: is_walking & (has_my_goal & is_nearer | !has_my_goal & leads),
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

/// Turns four numbers of each person into one vector for each number.
#[inline(always)]
fn lanes(others: [&Walker; 4], numbers: impl Fn(&Walker) -> [f32; 4]) -> [Vec4; 4] {
    let [a, b, c, d] = others;
    let lanes =
        Mat4::from_cols_array_2d(&[numbers(a), numbers(b), numbers(c), numbers(d)]).transpose();
    [lanes.x_axis, lanes.y_axis, lanes.z_axis, lanes.w_axis]
}
