use std::fmt;

use jostle::{BodyId, DVec2, Vec2, WideWorld, World};

use crate::Picture;
use crate::canvas::{Canvas, room_under};
use crate::layers::Layers;
use crate::scene::Scene;
use crate::shapes::draw_shape;
use crate::viewport::Viewport;

/// What to show of a world. [`picture`](Self::picture) draws it.
pub struct Drawing<'a> {
    world: Source<'a>,
    title: String,
    width: u32,
    y_points_down: bool,
    layers: Layers<'a>,
}

enum Source<'a> {
    Plain(&'a World),
    Wide(&'a WideWorld),
}

impl<'a> Drawing<'a> {
    /// The bodies coloured by state, the last frame's contacts, a legend and a scale bar.
    ///
    /// On an axis that wraps it shows the stretch from zero to the period, with every image that reaches into that.
    pub fn of(world: &'a World) -> Self {
        Self::new(Source::Plain(world))
    }

    /// The same for a wide world. It is as precise far from the origin as near it.
    pub fn of_wide(world: &'a WideWorld) -> Self {
        Self::new(Source::Wide(world))
    }

    fn new(world: Source<'a>) -> Self {
        Self {
            world,
            title: String::new(),
            width: 1000,
            y_points_down: false,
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

    /// Its width in pixels, at least 200; 1,000 by default.
    #[must_use]
    pub fn with_width(self, pixels: u32) -> Self {
        Self {
            width: pixels.max(200),
            ..self
        }
    }

    /// Whether y points down, as on a screen. By default it points up.
    #[must_use]
    pub fn with_y_down(self, y_points_down: bool) -> Self {
        Self {
            y_points_down,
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
    pub fn with_path(mut self, points: impl IntoIterator<Item = Vec2>) -> Self {
        self.layers.add_path(points);
        self
    }

    /// The same in `f64`.
    #[must_use]
    pub fn with_wide_path(mut self, points: impl IntoIterator<Item = DVec2>) -> Self {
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
        let view = Viewport::fitting(region, corner, width, self.y_points_down);

        let mut canvas = Canvas::titled(&self.title);
        self.layers.draw(
            &mut canvas,
            &scene,
            &view,
            [0, 1, 2],
            |markup, view, image| draw_shape(markup, view, &image.shape, image.turn),
        );
        canvas.finish(&view, self.width)
    }
}

impl fmt::Debug for Drawing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let world: &dyn fmt::Debug = match self.world {
            Source::Plain(world) => world,
            Source::Wide(world) => world,
        };
        f.debug_struct("Drawing")
            .field("world", world)
            .field("title", &self.title)
            .finish_non_exhaustive()
    }
}
