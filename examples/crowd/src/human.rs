//! The measures of a person that routes, the model and pictures all need.

/// The radius of the disc which no wall or other person enters.
pub const RADIUS: f32 = 0.14;
/// Nobody heeds someone further away.
pub const SIGHT: f32 = 1.5;
