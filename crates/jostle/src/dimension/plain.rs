//! The bounds that shapes, poses and vectors share.

use std::fmt::Debug;

/// Public only so that it may bound public items. Users cannot name it.
pub trait Plain: Clone + Debug + Default + PartialEq + Send + Sync + 'static {}

impl<T: Clone + Debug + Default + PartialEq + Send + Sync + 'static> Plain for T {}

/// A point as it is reported, in `f32` or `f64`. Users cannot name this either.
pub trait Position: Plain + Copy {}

impl<T: Plain + Copy> Position for T {}
