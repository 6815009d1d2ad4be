//! Boxes for `serde`. Saves hold this form, so it must stay as it is.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Aabb2, Aabb3};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Aabb", deny_unknown_fields)]
struct Corners<V> {
    min: V,
    max: V,
}

macro_rules! as_corners {
    ($aabb:ty, $vector:ty) => {
        impl Serialize for $aabb {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let [min, max] = [self.min(), self.max()];
                Corners { min, max }.serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $aabb {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let Corners::<$vector> { min, max } = Corners::deserialize(deserializer)?;
                Ok(Self::new(min, max))
            }
        }
    };
}

as_corners!(Aabb2, Vec2);
as_corners!(Aabb3, Vec3);
