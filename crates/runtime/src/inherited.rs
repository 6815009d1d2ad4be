use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::Stamp;

/// Working memory that a clone takes over, so that its first use is as quick as any other.
///
/// A value and its clones share a *shelf*, on which one of them leaves its memory between two uses. A clone takes it
/// from there the first time, whoever has left it. If its owner is still in use, that gets new memory and keeps it.
#[derive(Default)]
pub struct Inherited<T> {
    shelf: Arc<Mutex<Shelf<T>>>,
    /// Its memory, if the shelf was taken.
    own: Option<Box<T>>,
    name: Stamp,
    is_used: bool,
}

#[derive(Default)]
struct Shelf<T> {
    memory: Option<Box<T>>,
    /// There is none once it is dropped.
    owner: Option<Stamp>,
}

impl<T> Inherited<T> {
    fn shelf(&self) -> MutexGuard<'_, Shelf<T>> {
        self.shelf.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Default> Inherited<T> {
    /// Runs `work` with the memory, which any of the clones may have used last.
    pub fn lend<R>(&mut self, work: impl FnOnce(&mut T) -> R) -> R {
        let is_first = !mem::replace(&mut self.is_used, true);
        let from_the_shelf = |this: &Self| {
            let mut shelf = this.shelf();
            let is_free = is_first || shelf.owner.is_none_or(|owner| owner == this.name);
            shelf.memory.take_if(|_| is_free)
        };
        let mut memory = self
            .own
            .take()
            .or_else(|| from_the_shelf(self))
            .unwrap_or_default();
        let result = work(&mut memory);

        let mut shelf = self.shelf();
        if shelf.memory.is_none() {
            shelf.memory = Some(memory);
            shelf.owner = Some(self.name);
        } else {
            drop(shelf);
            self.own = Some(memory);
        }
        result
    }
}

impl<T> Clone for Inherited<T> {
    fn clone(&self) -> Self {
        Self {
            shelf: Arc::clone(&self.shelf),
            own: None,
            name: Stamp::default(),
            is_used: false,
        }
    }
}

impl<T> Drop for Inherited<T> {
    fn drop(&mut self) {
        self.shelf().owner.take_if(|owner| *owner == self.name);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How often its memory has been used.
    fn uses(value: &mut Inherited<u32>) -> u32 {
        value.lend(|uses| {
            *uses += 1;
            *uses
        })
    }

    #[test]
    fn memory_passes_to_a_clone_and_back_but_two_in_use_do_not_fight_over_it() {
        let mut original = Inherited::default();
        assert_eq!(uses(&mut original), 1);
        assert_eq!(uses(&mut original.clone()), 2);
        assert_eq!(uses(&mut original), 3);

        let mut fork = original.clone();
        let turns = [(); 3].map(|()| [uses(&mut fork), uses(&mut original)]);
        assert_eq!(turns, [[4, 1], [5, 2], [6, 3]]);
    }
}
