use std::fmt;

use jostle::{Aabb3, Body3, BodyId, Vec3, World3};

use crate::Picture;
use crate::canvas::{Canvas, room_under};
use crate::sides::{Layout, Side};
use crate::solids::{draw_solid, tight_bounds};
use crate::viewport::Viewport;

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
    world: &'a World3,
    title: String,
    width: u32,
    shows_boxes: bool,
    shows_regions: bool,
    label: Option<Box<dyn Fn(BodyId, u64) -> String + 'a>>,
    paths: Vec<Vec<Vec3>>,
}

impl<'a> Drawing3<'a> {
    /// The bodies coloured by state, the last frame's contacts, a legend and a scale bar.
    pub fn of(world: &'a World3) -> Self {
        Self {
            world,
            title: String::new(),
            width: 1000,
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
    pub fn with_path(mut self, points: impl IntoIterator<Item = Vec3>) -> Self {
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
        let bodies: Vec<_> = self.world.bodies().collect();
        let on_paths = self
            .paths
            .iter()
            .flatten()
            .map(|&point| Aabb3::new(point, point));
        let shown = if self.shows_boxes { bounds } else { extent };
        let boxes = bodies.iter().map(|(_, body)| shown(body)).chain(on_paths);
        let region = boxes.reduce(|a, b| a.union(&b)).unwrap_or_default();
        let (corner, width) = room_under(&self.title, self.width);
        let layout = Layout::fitting(region, corner, width);

        let mut canvas = Canvas::titled(&self.title);
        for (side, view) in &layout.panels {
            canvas
                .markup
                .add(format_args!(r#"<g class="{}">"#, side.name));
            side.draw_frame(&mut canvas.markup, view);
            self.draw_panel(&mut canvas, side, view, &bodies);
            canvas.markup.add(format_args!("</g>"));
        }
        canvas.finish(&layout.whole, self.width)
    }

    fn draw_panel(
        &self,
        canvas: &mut Canvas,
        side: &Side,
        view: &Viewport,
        bodies: &[(BodyId, Body3)],
    ) {
        canvas.bodies(
            bodies
                .iter()
                .map(|(id, body)| (self.world.state(*id), body)),
            |markup, body| draw_solid(markup, side, view, body.shape(), body.pose()),
        );
        if self.shows_boxes {
            canvas.bounds(
                view,
                bodies.iter().map(|(_, body)| side.flat_box(bounds(body))),
            );
        }
        if self.shows_regions {
            canvas.cells(
                view,
                self.world
                    .regions()
                    .into_iter()
                    .map(|cell| side.flat_box(cell)),
            );
        }
        for path in &self.paths {
            canvas.track(view, path.iter().map(|&point| side.flat(point)));
        }
        let contacts = self.world.contacts();
        let marks = contacts.iter().flat_map(|contact| {
            let normal = side.flat(contact.normal());
            contact
                .points()
                .iter()
                .map(move |&point| (side.flat(point), normal))
        });
        canvas.contacts(view, contacts.len(), marks);
        if let Some(label) = &self.label {
            for (id, body) in bodies {
                canvas.label(
                    view,
                    side.flat(extent(body).center()),
                    &label(*id, body.tag()),
                );
            }
        }
    }
}

impl fmt::Debug for Drawing3<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Drawing3")
            .field("world", self.world)
            .field("title", &self.title)
            .finish_non_exhaustive()
    }
}

fn extent(body: &Body3) -> Aabb3 {
    tight_bounds(body.shape(), body.pose())
}

fn bounds(body: &Body3) -> Aabb3 {
    body.shape().bounds(body.pose())
}
