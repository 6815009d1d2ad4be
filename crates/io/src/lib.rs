//! Reads users' files as bodies for [`jostle`]: tables of bodies or trajectories, GeoJSON, WKT,
//! Tiled maps, Moving AI grids and PNG masks.
//!
//! ```
//! use jostle_io::{Document, ReadOptions};
//!
//! let table = b"id;x;y\nann;0;0\nbob;0,5;0\n";
//! let document = Document::parse("people.csv", table, &ReadOptions::new().with_radius(0.3))?;
//! let mut world = jostle::World::new();
//! for body in document.bodies(0) {
//!     world.insert(body)?;
//! }
//! world.detect()?;
//! let tag = world.tag(world.contacts()[0].b()).unwrap();
//! assert_eq!(document.name(tag).to_string(), "bob");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Nothing is dropped or guessed in silence: what cannot be read is a [`ReadError`] that names the
//! file, the line and the cause, and what was mended is among [`Document::warnings`].

mod document;
mod error;
mod figure;
mod format;
mod geo_json;
mod grid_map;
mod image;
mod label;
mod options;
mod sheet;
mod table;
mod text;
mod tmx;
mod well_known_text;

pub use document::Document;
pub use error::{ErrorKind, ReadError};
pub use format::Format;
pub use image::read_mask;
pub use label::Label;
pub use options::{DecimalMark, ReadOptions};
