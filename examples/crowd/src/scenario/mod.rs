//! What is to be simulated: a floor, who goes from where to where on it, and what is measured.
//!
//! It comes from a built-in [`Scene`], from a [map](read_map) or from a scenario [file](read_file).

mod file;
mod floor;
mod groups;
mod label;
mod map;
mod parameters;
mod plan;
mod scenes;
mod schema;
mod source;
mod spread;

pub use file::read_file;
pub use floor::{Floor, holds};
pub use label::Label;
pub use map::read_map;
pub use parameters::Parameters;
pub use plan::{Goal, Group, Inflow, LONGEST_RUN, MOST_PEOPLE, STEP, Scenario};
pub use scenes::Scene;
