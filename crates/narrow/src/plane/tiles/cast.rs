//! A ray, or a ball that fits into a cell, walked through a tile map: strip by strip across its main direction.

use glam::{DVec2, IVec2, Vec2};
use jostle_geometry::plane::Cells;

use super::ball::{Ball, Standing};
use crate::plane::convex::{Undecided, half_chord};
use crate::results::narrowed;
use crate::tolerance::{PARALLEL, sinking};
use crate::{Counting, Hit};

/// Past so many strips the map's pyramid is quicker, which skips what is empty.
const MOST_STRIPS: i32 = 256;

struct Walk<'a> {
    ball: Ball<'a>,
    /// A unit vector.
    direction: DVec2,
    /// How far it goes.
    length: f64,
    /// A cell that it cuts by less than this may count as grazed.
    graze: f64,
}

/// Where the ball first meets a cell: how far it has gone, and the normal out of the cell.
type Entry = (f64, DVec2);

/// Where the ball, moved by `t * motion` for `t` up to `max_t`, first meets the map.
#[inline(never)]
pub(crate) fn ball_cast(
    cells: Option<Cells<'_>>,
    counting: Counting,
    (center, radius): (Vec2, f32),
    motion: DVec2,
    max_t: f32,
) -> Result<Option<Hit>, Undecided> {
    let ball = Ball::new(cells.ok_or(Undecided)?, center, radius)?;
    let hit = |t: f64, normal: DVec2| {
        // Adding zero turns a minus zero into a plus zero.
        let normal = ball.cells.vector_to_world(normal) + 0.0;
        Some(Hit {
            t: t as f32,
            point: narrowed(center.as_dvec2() + motion * t - normal * ball.radius),
            normal: normal.as_vec2(),
            on_mesh: None,
        })
    };
    match ball.standing() {
        Standing::Clear => {}
        Standing::Within(cell) if counting == Counting::All && radius == 0.0 => {
            return Ok(hit(0.0, ball.escape_from(cell)?.normalize()));
        }
        _ => return Err(Undecided),
    }
    let speed = motion.length();
    if speed == 0.0 {
        return Ok(None);
    }
    let length = f64::from(max_t) * speed;
    let graze = match counting {
        Counting::All => ball.tolerance,
        Counting::Closing => {
            let furthest = length.min(ball.center.abs().element_sum() + 2.0 * ball.cells.extent());
            2.0 * (sinking(center.abs().max_element().into(), ball.radius) + PARALLEL * furthest)
                + ball.tolerance
        }
    };
    let walk = Walk {
        ball,
        direction: ball.cells.vector_from_world(motion / speed),
        length: length + ball.tolerance,
        graze,
    };
    let cells_a_length = walk.direction.abs() / ball.cells.size();
    let entry = if cells_a_length.x >= cells_a_length.y {
        walk.first_entry::<0>()
    } else {
        walk.first_entry::<1>()
    };
    Ok(entry?.and_then(|(distance, normal)| hit((distance / speed).min(max_t.into()), normal)))
}

impl Walk<'_> {
    /// `MAIN` is the axis along which it passes more cells.
    #[inline(always)]
    fn first_entry<const MAIN: usize>(&self) -> Result<Option<Entry>, Undecided> {
        let Ball {
            cells,
            center,
            radius,
            tolerance,
        } = self.ball;
        let across = 1 - MAIN;
        let reach = radius + tolerance;
        let step = if self.direction[MAIN] > 0.0 { 1 } else { -1 };
        let [low, high] = cells.range(center - reach, center + reach);
        let first_strip = if step > 0 { low[MAIN] } else { high[MAIN] };

        // The middle of each strip is passed so much later than the last one's, and so much further across.
        // Within half a strip and its reach of there, the ball sweeps over `spread` to each side.
        let size = cells.size()[MAIN];
        let slowness = self.direction[MAIN].abs().recip();
        let half_strip = 0.5 * size + reach + 2.0 * cells.rounding();
        let middle = cells.corner(IVec2::splat(first_strip))[MAIN] + 0.5 * size;
        let mut passes_at = (middle - center[MAIN]) * f64::from(step) * slowness;
        let spread = half_strip * slowness * self.direction[across].abs() + reach;

        let mut first: Option<Entry> = None;
        let mut limit = self.length;
        for number in 0..MOST_STRIPS {
            let strip = first_strip + number * step;
            let has_left = if step > 0 {
                strip >= cells.count()[MAIN]
            } else {
                strip < 0
            };
            if has_left || passes_at - half_strip * slowness > limit {
                return Ok(first);
            }
            let passing = center + self.direction * passes_at;
            let [from, to] = cells.range(passing - spread, passing + spread);
            let cell_at = |other: i32| {
                if MAIN == 0 {
                    IVec2::new(strip, other)
                } else {
                    IVec2::new(other, strip)
                }
            };
            // Whether it passes one cell or two cannot be predicted, so both ends are looked at.
            let [from, to] = [from[across], to[across]];
            if cells.is_solid(cell_at(from)) | cells.is_solid(cell_at(to)) | (to - from > 1) {
                for cell in (from..to + 1)
                    .map(cell_at)
                    .filter(|&cell| cells.is_solid(cell))
                {
                    if let Some(entry) = self.entry_into(cell, limit)? {
                        first = Some(self.earlier(first, entry)?);
                        limit = limit.min(entry.0 + self.graze);
                    }
                }
            }
            passes_at += size * slowness;
        }
        Err(Undecided)
    }

    /// Two surfaces that are met together, as in an inside corner, are left undecided.
    #[inline]
    fn earlier(&self, first: Option<Entry>, next: Entry) -> Result<Entry, Undecided> {
        match first {
            Some(first) if (first.0 - next.0).abs() <= self.graze && first.1.dot(next.1) < 0.5 => {
                Err(Undecided)
            }
            Some(first) if first.0 <= next.0 => Ok(first),
            _ => Ok(next),
        }
    }

    /// Where it meets a solid cell that it starts clear of, unless that is past `limit`.
    #[inline(never)]
    fn entry_into(&self, cell: IVec2, limit: f64) -> Result<Option<Entry>, Undecided> {
        let Ball {
            cells,
            center,
            radius,
            tolerance,
        } = self.ball;
        let direction = self.direction;
        let min = cells.corner(cell) - center;
        let max = cells.corner(cell + 1) - center;
        let middle = (min + max) * 0.5;
        let half = (max - min) * 0.5;

        // How far each pair of opposite corners lies to the sides of the cell's middle, and that off the line.
        let asides = half * direction.perp().abs();
        let offset = direction.perp_dot(middle).abs();
        let cut = radius + asides.element_sum() - offset;
        let along = direction.dot(middle);
        let half_length = half.dot(direction.abs()) + radius + tolerance;
        if cut < -tolerance || along + half_length < 0.0 || along - half_length > limit {
            return Ok(None);
        }
        let meets_a_corner =
            radius <= self.graze && (offset - (asides.x - asides.y).abs()).abs() <= self.graze;
        if cut <= self.graze || meets_a_corner {
            return Err(Undecided);
        }

        // The slab test on the cell, grown by the radius. An axis without motion gives an infinite time.
        let backward = direction.signum();
        let entries = (middle * backward - half - radius)
            / direction.abs().max(DVec2::splat(f64::MIN_POSITIVE));
        let axis = entries.max_position();
        let there = direction * entries[axis].max(0.0);
        let is_at_a_face =
            entries[axis] >= 0.0 && (there - middle).abs()[1 - axis] <= half[1 - axis];
        let entry = if is_at_a_face || radius == 0.0 {
            (entries[axis], -backward * DVec2::AXES[axis])
        } else {
            let corner = DVec2::select(there.cmplt(middle), min, max);
            let aside = direction.perp_dot(corner);
            let chord = half_chord(radius, aside);
            if chord == 0.0 {
                // The line meets the cell, but not here: so it did behind the start.
                return if entries[axis] < 0.0 {
                    Ok(None)
                } else {
                    Err(Undecided)
                };
            }
            (
                direction.dot(corner) - chord,
                direction.rotate(DVec2::new(-chord, -aside)) / radius,
            )
        };
        Ok((0.0..=limit).contains(&entry.0).then_some(entry))
    }
}
