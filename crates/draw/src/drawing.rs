use std::fmt;

use jostle::{Aabb2, Body, BodyId, Vec2, World};

use crate::Picture;
use crate::canvas::{Canvas, room_under};
use crate::shapes::draw_shape;
use crate::viewport::Viewport;

/// What to show of a world. [`picture`](Self::picture) draws it.
pub struct Drawing<'a> {
    world: &'a World,
    title: String,
    width: u32,
    y_points_down: bool,
    shows_boxes: bool,
    shows_regions: bool,
    label: Option<Box<dyn Fn(BodyId, u64) -> String + 'a>>,
    paths: Vec<Vec<Vec2>>,
}

impl<'a> Drawing<'a> {
    /// The bodies coloured by state, the last frame's contacts, a legend and a scale bar.
    pub fn of(world: &'a World) -> Self {
        Self {
            world,
            title: String::new(),
            width: 1000,
            y_points_down: false,
            shows_boxes: false,
            shows_regions: false,
            label: None,
            paths: Vec::new(),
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
    pub fn with_boxes(self, shows_boxes: bool) -> Self {
        Self {
            shows_boxes,
            ..self
        }
    }

    /// Whether to show the cells, leaves or strips of the world's strategy.
    #[must_use]
    pub fn with_regions(self, shows_regions: bool) -> Self {
        Self {
            shows_regions,
            ..self
        }
    }

    /// Writes on each body what `label` makes of its id and tag.
    #[must_use]
    pub fn with_labels(self, label: impl Fn(BodyId, u64) -> String + 'a) -> Self {
        Self {
            label: Some(Box::new(label)),
            ..self
        }
    }

    /// Adds a line through `points`, such as a ray or a body's track. Those not finite are left out.
    #[must_use]
    pub fn with_path(mut self, points: impl IntoIterator<Item = Vec2>) -> Self {
        self.paths.push(
            points
                .into_iter()
                .filter(|point| point.is_finite())
                .collect(),
        );
        self
    }

    /// Draws it.
    pub fn picture(&self) -> Picture {
        let bodies: Vec<_> = self
            .world
            .bodies()
            .map(|(id, body)| (id, self.world.state(id), body))
            .collect();
        let bounds = |body: &Body| body.shape().bounds(body.pose());
        let on_paths = self
            .paths
            .iter()
            .flatten()
            .map(|&point| Aabb2::new(point, point));
        let region = bodies
            .iter()
            .map(|(.., body)| bounds(body))
            .chain(on_paths)
            .reduce(|a, b| a.union(&b));
        let (corner, width) = room_under(&self.title, self.width);
        let view = Viewport::fitting(
            region.unwrap_or_default(),
            corner,
            width,
            self.y_points_down,
        );

        let mut canvas = Canvas::titled(&self.title);
        canvas.bodies(
            bodies.iter().map(|(_, state, body)| (*state, body)),
            |markup, body| draw_shape(markup, &view, body.shape(), body.pose()),
        );
        if self.shows_boxes {
            canvas.bounds(&view, bodies.iter().map(|(.., body)| bounds(body)));
        }
        if self.shows_regions {
            canvas.cells(&view, self.world.regions());
        }
        for path in &self.paths {
            canvas.track(&view, path.iter().copied());
        }
        let contacts = self.world.contacts();
        let marks = contacts.iter().flat_map(|contact| {
            contact
                .points()
                .iter()
                .map(|&point| (point, contact.normal()))
        });
        canvas.contacts(&view, contacts.len(), marks);
        if let Some(label) = &self.label {
            for (id, _, body) in &bodies {
                canvas.label(&view, bounds(body).center(), &label(*id, body.tag()));
            }
        }
        canvas.finish(&view, self.width)
    }
}

impl fmt::Debug for Drawing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Drawing")
            .field("world", self.world)
            .field("title", &self.title)
            .finish_non_exhaustive()
    }
}
