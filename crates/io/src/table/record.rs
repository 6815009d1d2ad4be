use csv::StringRecord;

/// The fields of one row.
pub(super) enum Record<'a> {
    /// They stand in the text as they are.
    Plain(Vec<&'a str>),
    Unquoted(StringRecord),
}

impl Record<'_> {
    /// A field that the row lacks is empty.
    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> &str {
        match self {
            Self::Plain(fields) => fields.get(index).copied(),
            Self::Unquoted(fields) => fields.get(index),
        }
        .unwrap_or_default()
    }

    /// The same without the white space around it.
    #[inline(always)]
    pub(super) fn trimmed(&self, index: usize) -> &str {
        let text = self.get(index);
        let is_visible = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
        // The usual case is much quicker than a search for Unicode's spaces.
        if is_visible(text.as_bytes().first()) && is_visible(text.as_bytes().last()) {
            text
        } else {
            text.trim()
        }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Plain(fields) => fields.len(),
            Self::Unquoted(fields) => fields.len(),
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|index| self.get(index))
    }
}
