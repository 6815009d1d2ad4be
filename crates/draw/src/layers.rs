//! What pictures of the plane and of space both show, in the order of drawing.

use jostle::glam::DVec3;
use jostle::{BodyId, Geometry};

use crate::canvas::Canvas;
use crate::markup::Markup;
use crate::region::{Lift, Region, flat};
use crate::scene::{Image, Scene};
use crate::viewport::Viewport;

/// What is shown besides bodies and contacts.
#[derive(Default)]
pub(crate) struct Layers<'a> {
    pub shows_boxes: bool,
    pub shows_regions: bool,
    pub label: Option<Box<dyn Fn(BodyId, u64) -> String + 'a>>,
    paths: Vec<Vec<DVec3>>,
}

impl Layers<'_> {
    pub(crate) fn add_path(&mut self, points: impl IntoIterator<Item = impl Lift>) {
        let points = points.into_iter().map(Lift::lifted);
        self.paths
            .push(points.filter(|point| point.is_finite()).collect());
    }

    /// The part of the world that holds it all.
    pub(crate) fn region<S: Geometry>(&self, scene: &Scene<S>) -> Region {
        let shown = |image: &Image<S>| {
            if self.shows_boxes {
                image.bounds
            } else {
                image.extent
            }
        };
        let on_paths = self.paths.iter().flatten();
        let on_paths = on_paths.map(|&point| Region::between(point, point));
        let all = scene.images.iter().map(shown).chain(on_paths);
        (scene.period).boxed(all.reduce(Region::union).unwrap_or_default())
    }

    /// Draws `scene` as seen along the third of `axes`. `draw_body` gets a view whose zero is the body's origin.
    pub(crate) fn draw<S: Geometry>(
        &self,
        canvas: &mut Canvas,
        scene: &Scene<S>,
        view: &Viewport,
        axes: [usize; 3],
        draw_body: impl Fn(&mut Markup, &Viewport, &Image<S>),
    ) {
        let lengths = [axes[0], axes[1]].map(|axis| scene.period.0[axis]);
        canvas.within_period(view, lengths, |canvas| {
            let images = scene.images.iter();
            canvas.bodies(
                images.clone().map(|image| (image.state, image)),
                |markup, image| draw_body(markup, &view.around(flat(image.origin, axes)), image),
            );
            if self.shows_boxes {
                canvas.bounds(view, images.map(|image| image.bounds.flat(axes)));
            }
            if let Some(cells) = &scene.cells {
                canvas.cells(view, cells.iter().map(|cell| cell.flat(axes)));
            }
            for line in self.paths.iter().flat_map(|path| scene.period.lines(path)) {
                canvas.track(view, line.into_iter().map(|point| flat(point, axes)));
            }
        });
        let marks = scene.marks.iter();
        let marks = marks.map(|mark| mark.map(|vector| flat(vector, axes)));
        canvas.contacts(view, scene.contact_count, marks);
        if let Some(label) = &self.label {
            for image in scene.images.iter().filter(|image| image.has_label) {
                let center = flat(image.extent.center(), axes);
                canvas.label(view, center, &label(image.id, image.tag));
            }
        }
    }
}
