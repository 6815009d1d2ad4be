//! The run as an animated GIF, with people coloured by speed.

use gif::{Encoder, EncodingError, Frame, Repeat};
use jostle::{IVec2, Vec2};

use super::replay::colors;
use super::tracks::Tracks;
use crate::human::RADIUS;
use crate::place::Place;

const LONGER_SIDE: f32 = 720.0;
const MOST_FRAMES: usize = 80;
const HUNDREDTHS_A_FRAME: u16 = 10;
/// The palette: these, and then a colour for each level of speed.
const SCENERY: [[u8; 3]; 4] = [[0; 3], [0xc3, 0xca, 0xd3], [0xff; 3], [0x00, 0x9e, 0x73]];
const UNCHANGED: u8 = 0;
const WALL: u8 = 1;
const FLOOR: u8 = 2;
const EXIT: u8 = 3;

/// Takes the floor to pixels.
struct Canvas {
    center: Vec2,
    /// Pixels a metre, negative on an axis that is flipped.
    scale: Vec2,
    size: IVec2,
}

pub(super) fn gif(place: &Place, tracks: &Tracks) -> Result<Vec<u8>, EncodingError> {
    let canvas = Canvas::around(place);
    let width = canvas.size.x as u16;
    let height = canvas.size.y as u16;
    let palette: Vec<u8> = SCENERY
        .into_iter()
        .chain(colors().rev())
        .flatten()
        .collect();
    let mut encoder = Encoder::new(Vec::new(), width, height, &palette)?;
    encoder.set_repeat(Repeat::Infinite)?;

    let scenery = canvas.scenery(place);
    let mut shown = vec![UNCHANGED; scenery.len()];
    let samples = tracks.tracks.iter().map(Vec::len).max().unwrap_or(1);
    for at in (0..samples).step_by(samples.div_ceil(MOST_FRAMES)) {
        let mut pixels = scenery.clone();
        for track in tracks.tracks.iter().filter(|track| at < track.len()) {
            let speed = track.get(at + 1).unwrap_or(&track[at]).speed;
            canvas.dot(
                &mut pixels,
                tracks.unpack(track[at].position),
                SCENERY.len() as u8 + speed,
            );
        }
        let change = |(&new, &old): (&u8, &u8)| if new == old { UNCHANGED } else { new };
        let changes: Vec<u8> = pixels.iter().zip(&shown).map(change).collect();
        let frame = Frame::from_indexed_pixels(width, height, changes, Some(UNCHANGED));
        encoder.write_frame(&Frame {
            delay: HUNDREDTHS_A_FRAME,
            ..frame
        })?;
        shown = pixels;
    }
    encoder.into_inner()
}

impl Canvas {
    fn around(place: &Place) -> Self {
        const MARGIN: f32 = 8.0;
        let bounds = place.floor.bounds;
        let scale = (LONGER_SIDE - 2.0 * MARGIN) / bounds.size().max_element();
        Self {
            center: bounds.center(),
            scale: Vec2::new(scale, if place.y_points_down { scale } else { -scale }),
            size: (bounds.size() * scale + 2.0 * MARGIN).round().as_ivec2(),
        }
    }

    fn scenery(&self, place: &Place) -> Vec<u8> {
        let color = |x: i32, y: i32| {
            let at = self.center
                + (IVec2::new(x, y).as_vec2() + 0.5 - self.size.as_vec2() / 2.0) / self.scale;
            let pixel = jostle::Aabb2::from_center(at, self.scale.abs().recip());
            match place.floor.holds(at) {
                true if place.exits().any(|exit| exit.intersects(&pixel)) => EXIT,
                true => FLOOR,
                false => WALL,
            }
        };
        (0..self.size.y)
            .flat_map(|y| (0..self.size.x).map(move |x| color(x, y)))
            .collect()
    }

    fn dot(&self, pixels: &mut [u8], position: Vec2, color: u8) {
        let center = (position - self.center) * self.scale + self.size.as_vec2() / 2.0;
        let radius = (RADIUS * self.scale.x).max(1.1);
        let low = (center - radius).as_ivec2().max(IVec2::ZERO);
        let high = (center + radius).as_ivec2().min(self.size - 1);
        for y in low.y..=high.y {
            for x in low.x..=high.x {
                if center.distance(IVec2::new(x, y).as_vec2() + 0.5) <= radius {
                    pixels[(y * self.size.x + x) as usize] = color;
                }
            }
        }
    }
}
