//! Writing SVG elements.

use std::fmt::{self, Write};

use jostle::glam::DVec2;

pub(crate) const INK: &str = "#1f2933";
pub(crate) const FAINT: &str = "#d5dae0";
pub(crate) const FONT: &str = "DejaVu Sans";
/// About the width of a letter of the usual size, in pixels.
const LETTER: f64 = 7.2;

#[derive(Default)]
pub(crate) struct Markup(pub String);

impl Markup {
    pub(crate) fn add(&mut self, element: fmt::Arguments<'_>) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.0, "{element}");
    }

    /// `content` stays text, whatever it holds.
    pub(crate) fn text(&mut self, at: DVec2, attributes: &str, content: &str) {
        self.add(format_args!(
            r#"<text x="{:.1}" y="{:.1}" {attributes}>{}</text>"#,
            at.x,
            at.y,
            escaped(content)
        ));
    }

    pub(crate) fn circle(&mut self, center: DVec2, radius: f64, attributes: &str) {
        self.add(format_args!(
            r#"<circle cx="{:.2}" cy="{:.2}" r="{radius:.2}" {attributes}/>"#,
            center.x, center.y
        ));
    }

    pub(crate) fn path(&mut self, path: &PathData, attributes: &str) {
        if !path.0.is_empty() {
            self.add(format_args!(r#"<path d="{}" {attributes}/>"#, path.0));
        }
    }

    pub(crate) fn line(&mut self, points: impl IntoIterator<Item = DVec2>, attributes: &str) {
        let mut path = PathData::default();
        path.line(points);
        self.path(&path, attributes);
    }

    pub(crate) fn title(&mut self, title: &str) {
        self.text(DVec2::new(16.0, 24.0), r#"font-size="15""#, title);
    }
}

#[derive(Default, Hash)]
pub(crate) struct PathData(String);

impl PathData {
    pub(crate) fn line(&mut self, points: impl IntoIterator<Item = DVec2>) {
        for (index, point) in points.into_iter().enumerate() {
            let _ = write!(
                self.0,
                "{}{:.2} {:.2}",
                if index == 0 { 'M' } else { 'L' },
                point.x,
                point.y
            );
        }
    }

    pub(crate) fn ring(&mut self, points: impl IntoIterator<Item = DVec2>) {
        let before = self.0.len();
        self.line(points);
        self.0.extend((self.0.len() > before).then_some('Z'));
    }

    pub(crate) fn rectangle(&mut self, from: DVec2, to: DVec2) {
        self.ring([from, DVec2::new(to.x, from.y), to, DVec2::new(from.x, to.y)]);
    }
}

fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '&' => "&amp;".to_owned(),
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        // XML has no way to write these.
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.to_string(),
        c => c.to_string(),
    };
    text.chars().map(escape).collect()
}

/// About how many pixels `text` takes.
pub(crate) fn width_of(text: &str) -> f64 {
    LETTER * text.chars().count() as f64
}

pub(crate) fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// The greatest of 1, 2 and 5 times a power of ten that is no more than `limit`.
pub(crate) fn round_step(limit: f64) -> f64 {
    let power = 10_f64.powf(limit.log10().floor());
    [5.0, 2.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|&step| step <= limit)
        .unwrap_or(power)
}

/// A number of few digits as people write it.
pub(crate) fn short(number: f64) -> String {
    if number == 0.0 || (1e-4..1e9).contains(&number.abs()) {
        format!("{}", (number + 0.0) as f32)
    } else {
        format!("{:e}", number as f32)
    }
}
