//! The run as an animated GIF, with people coloured by the density around them.

use std::io::{Cursor, Write};

use anyhow::Result;
use color_quant::NeuQuant;
use gif::{Encoder, Frame, Repeat};
use jostle::{IVec2, Vec2};
use jostle_draw::HeatMap;

use super::pictures::on_the_plan;
use super::run::Run;
use super::tracks::LEVELS;

const MOST_FRAMES: usize = 60;
const HUNDREDTHS_A_FRAME: u16 = 12;
/// The palette has the colours of the plan, then one for each level of density, and then a transparent one.
const PLAN_COLORS: u8 = 128;
const UNCHANGED: u8 = PLAN_COLORS + LEVELS;

/// A number into the palette for each pixel.
#[derive(Clone)]
struct Canvas {
    size: IVec2,
    pixels: Vec<u8>,
}

pub(super) fn gif(run: &Run<'_>, file: &mut dyn Write) -> Result<()> {
    let Run {
        scenario, tracks, ..
    } = run;
    let blank = HeatMap::from_fn(scenario.floor.bounds, 1, 1, |_, _| None);
    let title = format!(
        "{}: {} people in {:.0} s",
        scenario.name,
        scenario.people(),
        run.simulation.time()
    );
    let plan = on_the_plan(blank, scenario)?.with_title(title);
    let (scenery, mut palette) = Canvas::of_png(&plan.picture().to_png()?)?;
    palette.extend(
        (0..=LEVELS).flat_map(|level| HeatMap::color((f32::from(level) + 0.5) / f32::from(LEVELS))),
    );

    let [width, height] = scenery.size.to_array().map(|pixels| pixels as u16);
    let mut encoder = Encoder::new(file, width, height, &palette)?;
    encoder.set_repeat(Repeat::Infinite)?;
    let radius = plan
        .pixel(Vec2::X * scenario.model.radius)
        .distance(plan.pixel(Vec2::ZERO));
    let mut shown = vec![UNCHANGED; scenery.pixels.len()];
    let samples = (run.simulation.time() / tracks.interval) as usize + 1;
    for at in (0..samples).step_by(samples.div_ceil(MOST_FRAMES)) {
        let mut canvas = scenery.clone();
        for sample in tracks.tracks.iter().filter_map(|track| track.at(at)) {
            let center = plan.pixel(tracks.unpack(sample.position));
            canvas.dot(center, radius.max(1.4), PLAN_COLORS + sample.density);
        }
        let change = |(&new, &old): (&u8, &u8)| if new == old { UNCHANGED } else { new };
        let changes: Vec<u8> = canvas.pixels.iter().zip(&shown).map(change).collect();
        encoder.write_frame(&Frame {
            delay: HUNDREDTHS_A_FRAME,
            ..Frame::from_indexed_pixels(width, height, changes, Some(UNCHANGED))
        })?;
        shown = canvas.pixels;
    }
    encoder.into_inner()?;
    Ok(())
}

impl Canvas {
    /// With its palette of [`PLAN_COLORS`].
    fn of_png(png: &[u8]) -> Result<(Self, Vec<u8>)> {
        let mut reader = png::Decoder::new(Cursor::new(png)).read_info()?;
        let mut rgba = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let info = reader.next_frame(&mut rgba)?;
        assert_eq!(info.color_type, png::ColorType::Rgba);
        let colors = NeuQuant::new(1, PLAN_COLORS.into(), &rgba);
        let canvas = Self {
            size: IVec2::new(info.width as i32, info.height as i32),
            pixels: rgba
                .chunks(4)
                .map(|pixel| colors.index_of(pixel) as u8)
                .collect(),
        };
        Ok((canvas, colors.color_map_rgb()))
    }

    fn dot(&mut self, center: Vec2, radius: f32, color: u8) {
        let low = (center - radius).as_ivec2().max(IVec2::ZERO);
        let high = (center + radius).as_ivec2().min(self.size - 1);
        for y in low.y..=high.y {
            for x in low.x..=high.x {
                if center.distance(IVec2::new(x, y).as_vec2() + 0.5) <= radius {
                    self.pixels[(y * self.size.x + x) as usize] = color;
                }
            }
        }
    }
}
