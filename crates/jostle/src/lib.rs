//! x
pub use jostle_broad::*;
pub use jostle_geometry::*;
pub use jostle_runtime::SimdLevel;
