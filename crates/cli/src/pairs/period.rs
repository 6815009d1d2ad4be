//! The value of `--period`.

use std::str::FromStr;

#[derive(Clone, Copy)]
pub struct Period {
    pub lengths: [Option<f64>; 3],
    /// How many were given: two or three.
    pub axes: usize,
}

impl FromStr for Period {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let fields: Vec<&str> = text.split(',').map(str::trim).collect();
        if !(2..=3).contains(&fields.len()) {
            return Err(
                "give a length or `none` for each of two or three axes, as in 40,40".into(),
            );
        }
        let mut lengths = [None; 3];
        for (length, field) in lengths.iter_mut().zip(&fields) {
            *length = match field.parse::<f64>() {
                Ok(length) if length > 0.0 && length.is_finite() => Some(length),
                _ if field.eq_ignore_ascii_case("none") => None,
                _ => {
                    return Err(format!(
                        "`{field}` is neither a length above zero nor `none`"
                    ));
                }
            };
        }
        Ok(Self {
            lengths,
            axes: fields.len(),
        })
    }
}
