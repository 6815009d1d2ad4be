//! What rounding to `f32` has cost, and whether that is worth a warning.

/// The share of a unit, or of the smallest body, by which another may be off in silence.
const TOLERATED: f64 = 1e-3;

pub(crate) struct Loss {
    /// The size of the smallest body that is not a point.
    pub smallest: f64,
    greatest: f64,
    /// What a message calls the body with that error.
    culprit: String,
}

impl Default for Loss {
    fn default() -> Self {
        Self {
            smallest: f64::INFINITY,
            greatest: 0.0,
            culprit: String::new(),
        }
    }
}

impl Loss {
    #[inline]
    pub(crate) fn add(&mut self, size: f64, error: f64, name: impl FnOnce() -> String) {
        if size > 0.0 {
            self.smallest = self.smallest.min(size);
        }
        if error > self.greatest {
            self.greatest = error;
            self.culprit = name();
        }
    }

    /// `smallest` is that of all the files in the world.
    pub(crate) fn warning(&self, smallest: f64, has_own_origins: bool) -> Option<String> {
        let cause = if has_own_origins {
            "it, or a body that it borders, is too large for more precision"
        } else {
            "the file is too wide for one origin"
        };
        (self.greatest > TOLERATED * smallest.min(1.0)).then(|| {
            format!(
                "rounding to f32 moves {} by up to {:.1e}, since {cause}; a smaller gap or overlap may be misjudged",
                self.culprit, self.greatest
            )
        })
    }
}
