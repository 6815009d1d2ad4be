//! Pictures of a [`jostle::World`] or a [`jostle::World3`], line charts and heat maps, as SVG or PNG.
//!
//! A wide world is drawn by [`Drawing::of_wide`]. Of a world that wraps around, a picture shows one period.
//!
//! PNG is the cargo feature `png`, on by default. SVG alone needs no renderer and no font.
//!
//! ```
//! # use jostle::{Body, Shape, Vec2, World};
//! use jostle_draw::Drawing;
//!
//! let mut world = World::new();
//! world.insert(Body::new(Shape::circle(1.0)?, Vec2::ZERO))?;
//! world.insert(Body::new(Shape::rectangle(Vec2::ONE)?, Vec2::X))?;
//! world.detect()?;
//!
//! let svg: String = jostle_draw::svg(&world);
//! # #[cfg(feature = "png")]
//! let png: Vec<u8> = Drawing::of(&world).with_title("Two bodies").with_boxes(true).picture().to_png()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod axes;
mod canvas;
mod chart;
mod contour;
mod drawing;
mod drawing3;
mod heat_map;
mod layers;
mod marks;
mod markup;
mod period;
mod picture;
#[cfg(feature = "png")]
mod raster;
mod region;
mod scene;
mod shapes;
mod sides;
mod solids;
mod viewport;

pub use chart::Chart;
pub use drawing::Drawing;
pub use drawing3::Drawing3;
pub use heat_map::HeatMap;
pub use picture::{DrawError, Picture};

/// The world as SVG: its bodies coloured by state, and the contacts of its last frame.
pub fn svg(world: &jostle::World) -> String {
    Drawing::of(world).picture().to_svg()
}
