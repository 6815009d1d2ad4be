use jostle_scenes::Random;

/// A number that differs from person to person.
#[derive(Clone, Copy, serde::Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a number, a range as in [1, 2], or a table as in { mean = 1.3, deviation = 0.2 }"
)]
pub enum Spread {
    Fixed(f32),
    Uniform([f32; 2]),
    Normal { mean: f32, deviation: f32 },
}

/// A normal distribution is cut off so many deviations from its mean.
const MOST_DEVIATIONS: f32 = 2.5;

impl Spread {
    pub fn draw(self, random: &mut Random) -> f32 {
        match self {
            Self::Fixed(value) => value,
            Self::Uniform([least, most]) => least + (most - least) * random.between(0.0, 1.0),
            Self::Normal { mean, deviation } => {
                mean + deviation * random.gaussian().x.clamp(-MOST_DEVIATIONS, MOST_DEVIATIONS)
            }
        }
    }

    /// The least and the greatest that it can give.
    pub fn ends(self) -> [f32; 2] {
        match self {
            Self::Fixed(value) => [value; 2],
            Self::Uniform(ends) => ends,
            Self::Normal { mean, deviation } => {
                [-MOST_DEVIATIONS, MOST_DEVIATIONS].map(|times| mean + times * deviation)
            }
        }
    }
}
