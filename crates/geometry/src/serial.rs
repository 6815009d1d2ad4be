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

/// Has a pose be its position and its turn, which may be left out. `jostle` uses it for its wide poses.
#[macro_export]
macro_rules! serde_for_pose {
    ($pose:ty, $name:literal, $fields:ident, $point:ty, $turn:ident: $of_turn:ty) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(rename = $name, deny_unknown_fields)]
        struct $fields {
            position: $point,
            #[serde(default)]
            $turn: $of_turn,
        }

        impl serde::Serialize for $pose {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let fields = $fields {
                    position: self.position(),
                    $turn: self.$turn(),
                };
                serde::Serialize::serialize(&fields, serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $pose {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let $fields { position, $turn } = serde::Deserialize::deserialize(deserializer)?;
                Ok(Self::new(position, $turn))
            }
        }
    };
}
