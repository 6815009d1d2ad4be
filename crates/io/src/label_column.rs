use foldhash::HashMap;

use crate::Label;

const UNSEEN: u32 = u32::MAX;

/// A column of labels, each stored once under a code: its place in the order of first appearance.
#[derive(Default)]
pub(crate) struct LabelColumn {
    /// The code of each small whole number. Most ids and frames are such, and need no hashing.
    small: Vec<u32>,
    others: HashMap<Label, u32>,
    distinct: u32,
    text_bytes: usize,
    rows: Vec<u32>,
}

impl LabelColumn {
    #[inline]
    pub(crate) fn push(&mut self, label: Label) {
        let code = self.add(label);
        self.rows.push(code);
    }

    /// Gives the next row the label of the last.
    #[inline]
    pub(crate) fn repeat(&mut self) {
        self.rows.push(self.rows[self.rows.len() - 1]);
    }

    /// Makes `label` one of the column's, even if no row has it, and gives its code.
    #[inline]
    pub(crate) fn add(&mut self, label: Label) -> u32 {
        let small = label
            .as_whole()
            .and_then(|number| usize::try_from(number).ok());
        match small.and_then(|number| self.small.get(number)) {
            Some(&code) if code != UNSEEN => code,
            _ => self.add_slowly(label, small),
        }
    }

    fn add_slowly(&mut self, label: Label, whole: Option<usize>) -> u32 {
        if let Some(&code) = self.others.get(&label) {
            return code;
        }
        let code = self.distinct;
        self.distinct += 1;
        // The table stays in proportion to the labels in it.
        match whole.filter(|&number| number < (1 << 16) + 4 * code as usize) {
            Some(number) => {
                self.small.resize(self.small.len().max(number + 1), UNSEEN);
                self.small[number] = code;
            }
            None => {
                self.text_bytes += label.heap_bytes();
                self.others.insert(label, code);
            }
        }
        code
    }

    pub(crate) fn distinct(&self) -> usize {
        self.distinct as usize
    }

    /// The code of each row.
    pub(crate) fn codes(&self) -> &[u32] {
        &self.rows
    }

    /// About how many bytes it takes, with the list that ranking makes.
    pub(crate) fn footprint(&self) -> usize {
        let listed = size_of::<(Label, u32)>();
        4 * (self.rows.len() + self.small.len())
            + listed * (self.distinct() + self.others.len())
            + self.text_bytes
    }

    pub(crate) fn mapped(self, map: impl Fn(&Label) -> Label) -> Self {
        let (labels, ranks) = self.ranked();
        let mut mapped = Self::default();
        let codes: Vec<_> = labels.iter().map(|label| mapped.add(map(label))).collect();
        mapped.rows = ranks.into_iter().map(|rank| codes[rank as usize]).collect();
        mapped
    }

    /// The labels in order, and each row's index among them.
    pub(crate) fn ranked(self) -> (Vec<Label>, Vec<u32>) {
        let mut labels = Vec::with_capacity(self.distinct());
        let small = (0..).map(Label::from).zip(self.small);
        labels.extend(small.filter(|&(_, code)| code != UNSEEN));
        labels.extend(self.others);
        labels.sort_unstable();

        let mut ranks = vec![0; labels.len()];
        for (rank, (_, code)) in (0..).zip(&labels) {
            ranks[*code as usize] = rank;
        }
        let mut rows = self.rows;
        for code in &mut rows {
            *code = ranks[*code as usize];
        }
        (labels.into_iter().map(|(label, _)| label).collect(), rows)
    }
}
