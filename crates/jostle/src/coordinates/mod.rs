//! Positions in a world that is wide or wraps around. Such a world is *charted*, and any other *plain*.
//!
//! Shapes and boxes are `f32` and know no border, so a charted world has two ways down to them.
//!
//! | File | Gives |
//! | --- | --- |
//! | `period`, `offset` | the exact *offset* from one position to the *images* of another, and the `shifts` between those |
//! | `located` | the images of a shape that may meet a region |
//! | `pair`, `site` | for the narrow phase, poses around one body that keep those offsets |
//! | `chart`, `gaps` | for the broad phase and the trees, coordinates for all bodies that lose no pair |
//! | `survey` | the chart that suits a wide world's bodies, which is also `saved` |
//! | `seek` | the items of a tree that a region or a cast may meet, by way of the chart |

mod chart;
mod gaps;
mod located;
mod offset;
mod pair;
mod period;
mod region;
#[cfg(feature = "save")]
mod saved;
mod seek;
mod shifts;
mod site;
mod survey;

pub(crate) use chart::Chart;
pub(crate) use gaps::District;
pub(crate) use located::Located;
pub(crate) use offset::Offset;
pub(crate) use pair::{Pair, cast_at_image, closest, deepest_contact, meet, nearest_image};
pub(crate) use period::{MOST_PERIODS, Period, SinglePeriod};
pub(crate) use region::Region;
#[cfg(feature = "save")]
pub(crate) use saved::SavedChart;
pub(crate) use seek::Sweep;
pub(crate) use site::Site;
pub(crate) use survey::{Survey, sample_size};
