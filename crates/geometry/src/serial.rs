//! What the plane and space share of their forms for `serde`.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// Stands for the members of a compound's member. There are none, so no input can nest deeper than that.
pub(crate) enum NoMembers {}

impl<'de> Deserialize<'de> for NoMembers {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(D::Error::custom("a compound cannot be a member of another"))
    }
}
