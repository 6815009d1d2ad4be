//! Where the crowd is: a floor, and who goes from where to where on it.

mod file;
mod floor;
mod scenes;
mod site;

pub use file::read;
pub use floor::{Floor, holds};
pub use scenes::Scene;
pub use site::{Group, Place};
