//! What a picture shows of a world of any kind, with positions in `f64`.

use std::array;

use jostle::glam::DVec3;
use jostle::{
    Aabb, BodyId, BodyState, Dimension, Geometry, Placement, Pose, Pose3, Shape, Shape3, WidePose,
    WidePose3, WorldOf,
};

use crate::period::Period;
use crate::region::{Lift, Region};
use crate::solids::tight_bounds;

/// A kind of shape.
pub(crate) trait Drawn: Geometry {
    /// The position, and the turn alone.
    fn split(pose: Self::WidePose) -> (DVec3, Self::Pose);
    /// The engine's box around it, and a tight one.
    fn boxes(&self, turn: Self::Pose) -> [Region; 2];
}

impl Drawn for Shape {
    fn split(pose: WidePose) -> (DVec3, Pose) {
        (pose.position().lifted(), pose.relative_to(pose.position()))
    }

    fn boxes(&self, turn: Pose) -> [Region; 2] {
        [self.bounds(turn).into(); 2]
    }
}

impl Drawn for Shape3 {
    fn split(pose: WidePose3) -> (DVec3, Pose3) {
        (pose.position(), pose.relative_to(pose.position()))
    }

    fn boxes(&self, turn: Pose3) -> [Region; 2] {
        [self.bounds(turn), tight_bounds(self, turn)].map(Region::from)
    }
}

/// A body, or where the world wraps one of its images.
pub(crate) struct Image<S: Geometry> {
    pub id: BodyId,
    pub tag: u64,
    pub state: Option<BodyState>,
    pub shape: S,
    pub turn: S::Pose,
    pub origin: DVec3,
    pub bounds: Region,
    pub extent: Region,
    /// It is so for one image of each body.
    pub has_label: bool,
}

pub(crate) struct Scene<S: Geometry> {
    pub images: Vec<Image<S>>,
    pub contact_count: usize,
    /// The points of the contacts, each with its normal.
    pub marks: Vec<[DVec3; 2]>,
    /// They take long to find, and so are there only if asked for.
    pub cells: Option<Vec<Region>>,
    pub period: Period,
}

impl<S: Drawn> Scene<S> {
    pub(crate) fn of<P, const D: usize>(world: &WorldOf<S, D, P>, with_cells: bool) -> Self
    where
        S: Dimension<D, Vector: Lift>,
        P: Placement<S, Point: Lift> + Into<S::WidePose>,
        Region: From<Aabb<D>>,
    {
        let lengths = world.period();
        let period = Period(array::from_fn(|axis| Some((*lengths.get(axis)?)?.into())));
        let mut images = Vec::new();
        for (id, body) in world.bodies() {
            let (position, turn) = S::split(body.pose().into());
            let [bounds, extent] = body.shape().boxes(turn);
            let origins = period.images(position, extent).into_iter().enumerate();
            images.extend(origins.map(|(index, origin)| Image {
                id,
                tag: body.tag(),
                state: world.state(id),
                shape: body.shape().clone(),
                turn,
                origin,
                bounds: bounds.moved(origin),
                extent: extent.moved(origin),
                has_label: index == 0,
            }));
        }
        let mut marks = Vec::new();
        for contact in world.contacts() {
            let normal = contact.normal().lifted();
            let points = contact.points().iter();
            marks.extend(points.map(|point| [period.wrapped(point.lifted()), normal]));
        }
        Self {
            images,
            contact_count: world.contacts().len(),
            marks,
            cells: with_cells.then(|| world.regions().into_iter().map(Region::from).collect()),
            period,
        }
    }
}
