//! The bounds that shapes, poses and vectors share.

use std::fmt::Debug;

/// Public only so that it may bound public items. Users cannot name it.
pub trait Plain: Clone + Debug + Default + PartialEq + Send + Sync + 'static {}

impl<T: Clone + Debug + Default + PartialEq + Send + Sync + 'static> Plain for T {}

/// A point as it is reported, in `f32` or `f64`. Users cannot name this either.
pub trait Position: Plain + Copy {}

impl<T: Plain + Copy> Position for T {}

/// With the feature `serde`, what can be written and read by it. So no code that is generic over worlds needs that bound.
#[cfg(feature = "serde")]
pub trait Serial: serde::Serialize + serde::de::DeserializeOwned {}

#[cfg(feature = "serde")]
impl<T: serde::Serialize + serde::de::DeserializeOwned> Serial for T {}

#[cfg(not(feature = "serde"))]
pub trait Serial {}

#[cfg(not(feature = "serde"))]
impl<T> Serial for T {}
