use std::fmt;

use crate::error::quoted;

/// What a file says about the meaning of its coordinates. Nothing is converted: this is for warnings.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ReferenceSystem {
    Epsg(u32),
    Named(String),
    /// Longitude and latitude, on a datum that is not said.
    Geographic,
    /// Easting and northing, in a projection that is not said.
    Projected,
}

impl ReferenceSystem {
    pub(crate) const WGS_84: Self = Self::Epsg(4326);

    /// From a name such as `EPSG:3857` or `urn:ogc:def:crs:OGC:1.3:CRS84`.
    pub(crate) fn named(name: &str) -> Self {
        let upper = name.to_ascii_uppercase();
        let code = upper.rsplit([':', '/', '#']).next().unwrap_or_default();
        match code.parse() {
            Ok(code) if upper.contains("EPSG") => Self::Epsg(code),
            _ if code == "CRS84" || code == "CRS84H" => Self::WGS_84,
            _ => Self::Named(name.to_owned()),
        }
    }

    pub(crate) fn is_in_degrees(&self) -> bool {
        // EPSG numbers the common geographic systems so.
        matches!(self, Self::Geographic | Self::Epsg(4000..5000))
    }

    pub(crate) fn may_be(&self, other: &Self) -> bool {
        let is_vague = |system: &Self| matches!(system, Self::Geographic | Self::Projected);
        self == other
            || ((is_vague(self) || is_vague(other))
                && self.is_in_degrees() == other.is_in_degrees())
    }
}

impl fmt::Display for ReferenceSystem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Epsg(code) => write!(f, "EPSG:{code}"),
            Self::Named(name) => f.write_str(&quoted(name)),
            Self::Geographic => f.write_str("longitude and latitude"),
            Self::Projected => f.write_str("easting and northing"),
        }
    }
}
