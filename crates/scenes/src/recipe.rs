/// Bodies turn back after this many frames, so that a scene keeps its character however long it runs.
pub(crate) const FRAMES_OUTWARD: usize = 8;

/// How much of a scene to bake.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// The number of bodies.
    pub bodies: usize,
    /// Bodies for each unit of area, as a multiple of the scene's own.
    pub density: f32,
    /// The number of frames. Sixteen make a loop that can be played again without a jump.
    pub frames: usize,
    /// The seed.
    pub seed: u64,
}

impl Recipe {
    /// One loop of `bodies` at the scene's own density.
    pub fn new(bodies: usize) -> Self {
        Self {
            bodies,
            density: 1.0,
            frames: 2 * FRAMES_OUTWARD,
            seed: 1,
        }
    }
}
