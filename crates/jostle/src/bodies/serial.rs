//! A body for `serde`. Users store this form, so it must stay as it is.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::body::{Body, Details};
use super::flags::Flags;
use crate::{Geometry, Placement};

/// All but the first two may be left out, and are then those of a new body.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Body", bound = "", deny_unknown_fields)]
struct Fields<S: Geometry, P: Placement<S>> {
    shape: S,
    pose: P,
    #[serde(default)]
    tag: u64,
    #[serde(default = "first_layer")]
    layers: u64,
    #[serde(default = "all_layers")]
    layer_mask: u64,
    /// JSON has no infinity, so an infinite mass is `is_immovable` instead.
    #[serde(default = "unit_mass")]
    mass: f32,
    #[serde(default)]
    is_immovable: bool,
    #[serde(default = "yes")]
    is_active: bool,
    #[serde(default)]
    is_static: bool,
    #[serde(default)]
    is_sensor: bool,
    #[serde(default)]
    is_fast: bool,
    #[serde(default)]
    has_swept_turns: bool,
    #[serde(default)]
    one_way: Option<S::Vector>,
}

fn first_layer() -> u64 {
    1
}

fn all_layers() -> u64 {
    u64::MAX
}

fn unit_mass() -> f32 {
    1.0
}

fn yes() -> bool {
    true
}

impl<S: Geometry, P: Placement<S>> Serialize for Body<S, P> {
    fn serialize<T: Serializer>(&self, serializer: T) -> Result<T::Ok, T::Error> {
        let is_immovable = self.mass() == f32::INFINITY;
        let fields = Fields {
            shape: self.shape.clone(),
            pose: self.pose,
            tag: self.tag(),
            layers: self.layers(),
            layer_mask: self.layer_mask(),
            mass: if is_immovable {
                unit_mass()
            } else {
                self.mass()
            },
            is_immovable,
            is_active: self.is_active(),
            is_static: self.is_static(),
            is_sensor: self.is_sensor(),
            is_fast: self.is_fast(),
            has_swept_turns: self.details.sweeps_turns,
            one_way: self.one_way(),
        };
        fields.serialize(serializer)
    }
}

impl<'de, S: Geometry, P: Placement<S>> Deserialize<'de> for Body<S, P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = Fields::<S, P>::deserialize(deserializer)?;
        let body = Self {
            shape: fields.shape,
            pose: fields.pose,
            flags: Flags::PRESENT,
            details: Details {
                tag: fields.tag,
                layers: fields.layers,
                mask: fields.layer_mask,
                mass: if fields.is_immovable {
                    f32::INFINITY
                } else {
                    fields.mass
                },
                solid_side: fields.one_way.unwrap_or_default(),
                sweeps_turns: fields.has_swept_turns,
            },
        };
        Ok(body
            .with_active(fields.is_active)
            .with_static(fields.is_static)
            .with_sensor(fields.is_sensor)
            .with_fast(fields.is_fast))
    }
}
