use super::columns::Column;
use crate::ErrorKind;
use crate::error::{Problem, quoted};

/// A row's field in one column.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub column: &'a Column,
    pub text: &'a str,
}

impl Cell<'_> {
    #[cold]
    pub(super) fn is_not(&self, what: &str) -> Problem {
        let name = quoted(&self.column.name);
        ErrorKind::Broken.because(match self.text {
            "" => format!("column {name} is empty"),
            text => format!("{} in column {name} is not {what}", quoted(text)),
        })
    }

    pub(super) fn is_blank(&self) -> bool {
        ["", "NA", "N/A", "NaN", "null", "-"]
            .iter()
            .any(|blank| blank.eq_ignore_ascii_case(self.text))
    }
}
