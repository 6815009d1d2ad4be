//! Contacts, wide poses and limits for `serde`. Users store these forms, so they must stay as they are.

use glam::Quat;
use jostle_geometry::serde_for_pose;
use jostle_narrow::{manifold_of_parts, parts_of_manifold};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::dimension::PointOps;
use crate::reports::ImpactAndSensor;
use crate::{BodyId, Contact, DVec2, DVec3, Vector, WidePose, WidePose3};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Contact", deny_unknown_fields)]
struct ContactFields<V, P> {
    ids: [BodyId; 2],
    normal: V,
    depth: f32,
    /// Equal ones count as one.
    points: [P; 2],
    is_sensor: bool,
    time_of_impact: Option<f32>,
    leads_into: bool,
}

impl<V: Vector, P: PointOps<V>> Serialize for Contact<V, P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (points, normal, depth) = parts_of_manifold(self.manifold());
        let fields = ContactFields {
            ids: self.ids,
            normal,
            depth,
            points,
            is_sensor: self.is_sensor(),
            time_of_impact: self.time_of_impact(),
            leads_into: self.impact_and_sensor.leads_into(),
        };
        fields.serialize(serializer)
    }
}

impl<'de, V: Vector, P: PointOps<V>> Deserialize<'de> for Contact<V, P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = ContactFields::deserialize(deserializer)?;
        let mut contact = Self::new(
            fields.ids,
            manifold_of_parts(fields.points, fields.normal, fields.depth),
        );
        contact.impact_and_sensor =
            ImpactAndSensor::checked(fields.is_sensor, fields.time_of_impact, fields.leads_into)
                .ok_or_else(|| D::Error::custom("the time of impact must be from 0 to 1"))?;
        Ok(contact)
    }
}

serde_for_pose!(WidePose, "WidePose", PoseFields, DVec2, angle: f32);
serde_for_pose!(WidePose3, "WidePose3", PoseFields3, DVec3, rotation: Quat);

/// A limit as it is saved. `usize::MAX` stands for none, however wide that is on the platform.
#[cfg(feature = "save")]
pub(crate) fn saved_limit(limit: usize) -> u64 {
    if limit == usize::MAX {
        u64::MAX
    } else {
        limit as u64
    }
}

#[cfg(feature = "save")]
pub(crate) fn loaded_limit(limit: u64) -> usize {
    limit.try_into().unwrap_or(usize::MAX)
}
