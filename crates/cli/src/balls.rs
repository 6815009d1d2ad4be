//! A frame of round bodies as plain arrays.

use std::array;

use jostle_io::{Document, Label};

use crate::playback::frame_index;

/// One file's particles in one frame.
#[derive(Default)]
pub struct Balls<const D: usize> {
    pub positions: Vec<[f64; D]>,
    pub radii: Vec<f64>,
    pub tags: Vec<u64>,
    pub layers: Vec<u64>,
}

impl<const D: usize> Balls<D> {
    /// There are none if the file lacks that frame.
    pub fn of(document: &Document, frame: &Label) -> Self {
        let mut balls = Self::default();
        let particles = frame_index(document, frame).and_then(|index| document.particles(index));
        for particle in particles.into_iter().flatten() {
            let position = array::from_fn(|axis| particle.position()[axis]);
            balls.positions.push(position);
            balls.radii.push(particle.radius());
            balls.tags.push(particle.tag());
            balls.layers.push(particle.layers());
        }
        balls
    }
}
