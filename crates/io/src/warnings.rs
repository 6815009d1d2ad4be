use crate::Remedy;

const MOST_KEPT: usize = 50;

/// What was mended, passed over or is in doubt.
#[derive(Default)]
pub(crate) struct Warnings {
    texts: Vec<String>,
    /// One for each text.
    remedies: Vec<Option<Remedy>>,
    /// Those that came after the first few.
    further: usize,
}

impl Warnings {
    /// For one row or body. There may be very many, so only the first are kept.
    pub(crate) fn add(&mut self, text: String) {
        self.add_with(text, None);
    }

    pub(crate) fn add_with(&mut self, text: String, remedy: impl Into<Option<Remedy>>) {
        if self.texts.len() < MOST_KEPT {
            self.add_for_file(text, remedy);
        } else {
            self.further += 1;
        }
    }

    /// For the file as a whole. It is always kept.
    pub(crate) fn add_for_file(&mut self, text: String, remedy: impl Into<Option<Remedy>>) {
        self.texts.push(text);
        self.remedies.push(remedy.into());
    }

    /// Says how many were not kept.
    pub(crate) fn close(&mut self) {
        let further = std::mem::take(&mut self.further);
        if further > 0 {
            self.add_for_file(format!("there are {further} further warnings"), None);
        }
    }

    pub(crate) fn texts(&self) -> &[String] {
        &self.texts
    }

    pub(crate) fn with_remedies(&self) -> impl Iterator<Item = (&str, Option<Remedy>)> {
        (self.texts.iter().map(String::as_str)).zip(self.remedies.iter().copied())
    }
}
