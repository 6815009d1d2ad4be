//! Reads users' files as bodies for [`jostle`]: tables of bodies or trajectories, GeoJSON, WKT,
//! Tiled maps, Moving AI grids, PNG masks, LAMMPS dumps, and meshes as OBJ, STL or glTF.
//!
//! ```
//! use jostle_io::{Document, ReadOptions};
//!
//! # #[cfg(feature = "table")] {
//! let table = b"id;x;y\nann;0;0\nbob;0,5;0\n";
//! let document = Document::parse("people.csv", table, &ReadOptions::new().with_radius(0.3))?;
//! let mut world = jostle::World::new();
//! for body in document.bodies(0) {
//!     world.insert(body)?;
//! }
//! world.detect()?;
//! let tag = world.tag(world.contacts()[0].b()).unwrap();
//! assert_eq!(document.name(tag).to_string(), "bob");
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Nothing is dropped or guessed in silence: what cannot be read is a [`ReadError`] that names the
//! file, the line and the cause, and what was mended is among [`Document::warnings`]. Where an option would
//! settle it, either comes with a [`Remedy`].
//!
//! Each [`Format`] is a cargo feature, on by default: `table`, `geojson`, `wkt`, `tiled`, `grid-map`,
//! `lammps`, `png`, `obj`, `stl` and `gltf`, with `tiled-zstd` for maps packed with Zstandard. A file that needs a
//! feature which is off is [`ErrorKind::Unsupported`].

// What only some formats use is unused in a build without them.
#![cfg_attr(
    not(all(
        feature = "geojson",
        feature = "gltf",
        feature = "grid-map",
        feature = "lammps",
        feature = "obj",
        feature = "png",
        feature = "stl",
        feature = "table",
        feature = "tiled"
    )),
    allow(dead_code)
)]

mod anchor;
mod applicability;
mod columns;
mod decoder;
mod document;
mod doubts;
mod error;
mod figure;
mod format;
mod frames;
#[cfg(feature = "geojson")]
mod geo_json;
#[cfg(feature = "grid-map")]
mod grid_map;
mod identify;
#[cfg(feature = "png")]
mod image;
mod instant;
#[cfg(any(feature = "geojson", feature = "tiled"))]
mod json;
mod label;
mod label_column;
#[cfg(feature = "lammps")]
mod lammps;
mod loss;
mod memory;
mod mesh;
mod options;
mod origins;
mod part;
mod particle;
mod property;
mod reader;
mod reference_system;
mod remedy;
mod rows;
mod sheet;
mod source;
#[cfg(feature = "table")]
mod table;
mod text;
#[cfg(feature = "tiled")]
mod tiled;
mod tiled_object;
mod warnings;
#[cfg(feature = "wkt")]
mod well_known_text;

// It serves the `jostle` command, and is no part of the API.
#[doc(hidden)]
pub use decoder::TextDecoder;
pub use document::Document;
pub use error::{ErrorKind, ReadError};
pub use format::Format;
#[cfg(feature = "png")]
pub use image::read_mask;
pub use label::Label;
pub use mesh::read_mesh;
pub use options::{DecimalMark, ReadOptions};
pub use particle::Particle;
pub use property::Property;
pub use remedy::Remedy;
pub use tiled_object::TiledObject;
