/// A circle or sphere of a file, in `f64`, for [`jostle::Particles`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    pub(crate) tag: u64,
    pub(crate) layers: u64,
    pub(crate) position: [f64; 3],
    pub(crate) radius: f64,
}

impl Particle {
    /// The [tag](jostle::Body::tag) that its body has.
    pub fn tag(&self) -> u64 {
        self.tag
    }

    /// The [layers](jostle::Body::layers) that its body has.
    pub fn layers(&self) -> u64 {
        self.layers
    }

    /// Its centre, scaled but not [shifted](crate::Document::origin). In the plane, z is zero.
    pub fn position(&self) -> [f64; 3] {
        self.position
    }

    /// Zero for a point.
    pub fn radius(&self) -> f64 {
        self.radius
    }
}
