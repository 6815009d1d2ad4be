use std::fmt;

use jostle::{BodyId, DVec3, Vec3, WideWorld3, World3};

use crate::Picture;
use crate::canvas::{Canvas, room_under};
use crate::layers::Layers;
use crate::scene::Scene;
use crate::sides::Layout;
use crate::solids::draw_solid;

/// What to show of a world in space. [`picture`](Self::picture) draws it from three sides, at one scale and without
/// perspective. Bodies are see-through, so that no contact is hidden.
///
/// ```
/// # use jostle::{Body, Shape3, Vec3, World3};
/// let mut world = World3::new();
/// world.insert(Body::new(Shape3::sphere(1.0)?, Vec3::ZERO))?;
/// world.insert(Body::new(Shape3::cuboid(Vec3::ONE)?, Vec3::X))?;
/// world.detect()?;
/// let svg = jostle_draw::Drawing3::of(&world).with_title("Two bodies").picture().to_svg();
/// # Ok::<(), jostle::Error>(())
/// ```
pub struct Drawing3<'a> {
    world: Source<'a>,
    title: String,
    width: u32,
    layers: Layers<'a>,
}

enum Source<'a> {
    Plain(&'a World3),
    Wide(&'a WideWorld3),
}

impl<'a> Drawing3<'a> {
    /// The bodies coloured by state, the last frame's contacts, a legend and a scale bar.
    ///
    /// On an axis that wraps it shows the stretch from zero to the period, with every image that reaches into that.
    pub fn of(world: &'a World3) -> Self {
        Self::new(Source::Plain(world))
    }

    /// The same for a wide world. It is as precise far from the origin as near it.
    pub fn of_wide(world: &'a WideWorld3) -> Self {
        Self::new(Source::Wide(world))
    }

    fn new(world: Source<'a>) -> Self {
        Self {
            world,
            title: String::new(),
            width: 1000,
            layers: Layers::default(),
        }
    }

    /// A line of text above it.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..self
        }
    }

    /// Its width in pixels, at least 300; 1,000 by default.
    #[must_use]
    pub fn with_width(self, pixels: u32) -> Self {
        Self {
            width: pixels.max(300),
            ..self
        }
    }

    /// Whether to show each body's bounding box.
    #[must_use]
    pub fn with_boxes(mut self, shows_boxes: bool) -> Self {
        self.layers.shows_boxes = shows_boxes;
        self
    }

    /// Whether to show the cells, leaves or strips of the world's strategy.
    #[must_use]
    pub fn with_regions(mut self, shows_regions: bool) -> Self {
        self.layers.shows_regions = shows_regions;
        self
    }

    /// Writes on each body what `label` makes of its id and tag.
    #[must_use]
    pub fn with_labels(mut self, label: impl Fn(BodyId, u64) -> String + 'a) -> Self {
        self.layers.label = Some(Box::new(label));
        self
    }

    /// Adds a line through `points`, such as a ray or a body's track. Those not finite are left out.
    #[must_use]
    pub fn with_path(mut self, points: impl IntoIterator<Item = Vec3>) -> Self {
        self.layers.add_path(points);
        self
    }

    /// The same in `f64`.
    #[must_use]
    pub fn with_wide_path(mut self, points: impl IntoIterator<Item = DVec3>) -> Self {
        self.layers.add_path(points);
        self
    }

    /// Draws it.
    pub fn picture(&self) -> Picture {
        let scene = match self.world {
            Source::Plain(world) => Scene::of(world, self.layers.shows_regions),
            Source::Wide(world) => Scene::of(world, self.layers.shows_regions),
        };
        let region = self.layers.region(&scene);
        let (corner, width) = room_under(&self.title, self.width);
        let layout = Layout::fitting(region, corner, width);

        let mut canvas = Canvas::titled(&self.title);
        for (side, view) in &layout.panels {
            canvas
                .markup
                .add(format_args!(r#"<g class="{}">"#, side.name));
            side.draw_frame(&mut canvas.markup, view);
            self.layers.draw(
                &mut canvas,
                &scene,
                view,
                side.axes,
                |markup, view, image| draw_solid(markup, side, view, &image.shape, image.turn),
            );
            canvas.markup.add(format_args!("</g>"));
        }
        canvas.finish(&layout.whole, self.width)
    }
}

impl fmt::Debug for Drawing3<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let world: &dyn fmt::Debug = match self.world {
            Source::Plain(world) => world,
            Source::Wide(world) => world,
        };
        f.debug_struct("Drawing3")
            .field("world", world)
            .field("title", &self.title)
            .finish_non_exhaustive()
    }
}
