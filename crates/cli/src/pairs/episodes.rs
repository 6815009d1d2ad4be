//! Follows each contact from its first frame to its last.

/// A stretch of frames in which two bodies are in contact. Frames are counted from 0.
#[derive(Clone, Copy)]
pub struct Episode {
    pub tags: [u64; 2],
    pub first: u32,
    pub last: u32,
    /// In how many of them there is contact: fewer than all if a gap was bridged.
    pub frames: u32,
    pub end: End,
}

/// What the frame after the last shows.
#[derive(Clone, Copy)]
pub enum End {
    Parted,
    /// One of the bodies is not there.
    Lost,
    /// There is no such frame.
    Open,
}

impl End {
    pub fn name(self) -> &'static str {
        match self {
            Self::Parted => "parted",
            Self::Lost => "lost",
            Self::Open => "open",
        }
    }
}

pub struct Episodes {
    /// So many frames without contact do not end an episode.
    gap: u32,
    /// Those that may go on, sorted by their tags.
    current: Vec<Episode>,
}

impl Episodes {
    pub fn new(gap: u32) -> Self {
        Self {
            gap,
            current: Vec::new(),
        }
    }

    /// Takes the sorted pairs and the sorted tags of the next frame, and gives the episodes that are now over.
    pub fn add_frame(
        &mut self,
        frame: u32,
        pairs: impl ExactSizeIterator<Item = [u64; 2]>,
        present: &[u64],
    ) -> Vec<Episode> {
        let mut pairs = pairs.peekable();
        let mut next = Vec::with_capacity(pairs.len());
        let mut over = Vec::new();
        let begun = |tags| Episode {
            tags,
            first: frame,
            last: frame,
            frames: 1,
            end: End::Open,
        };

        for mut episode in std::mem::take(&mut self.current) {
            while let Some(tags) = pairs.next_if(|&tags| tags < episode.tags) {
                next.push(begun(tags));
            }
            if pairs.next_if_eq(&episode.tags).is_some() {
                episode.last = frame;
                episode.frames += 1;
                episode.end = End::Open;
            } else if frame == episode.last + 1 {
                let are_there = episode
                    .tags
                    .iter()
                    .all(|tag| present.binary_search(tag).is_ok());
                episode.end = if are_there { End::Parted } else { End::Lost };
            }
            if frame - episode.last > self.gap {
                over.push(episode)
            } else {
                next.push(episode)
            }
        }
        next.extend(pairs.map(begun));
        self.current = next;
        over
    }

    /// Gives the rest, by their last frame and then their tags.
    pub fn finish(&mut self) -> Vec<Episode> {
        let mut rest = std::mem::take(&mut self.current);
        rest.sort_unstable_by_key(|episode| (episode.last, episode.tags));
        rest
    }
}
