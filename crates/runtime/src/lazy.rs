use std::sync::{Mutex, OnceLock, PoisonError};

/// A value that is built on first use through `&self`, in the memory of its outdated forerunner.
#[derive(Default)]
pub struct Lazy<T> {
    current: OnceLock<T>,
    outdated: Mutex<Option<T>>,
}

impl<T: Default> Lazy<T> {
    /// The value, which `rebuild` brings up to date if need be.
    ///
    /// `rebuild` must not use rayon: while it waited, its thread could pick up a job that asks for
    /// this same value, and wait for itself.
    #[inline]
    pub fn get(&self, rebuild: impl FnOnce(&mut T)) -> &T {
        self.current.get_or_init(|| {
            let mut outdated = self.outdated.lock().unwrap_or_else(PoisonError::into_inner);
            let mut value = outdated.take().unwrap_or_default();
            rebuild(&mut value);
            value
        })
    }

    /// The value, if it is built.
    #[inline]
    pub fn built_mut(&mut self) -> Option<&mut T> {
        self.current.get_mut()
    }

    /// The value, if it is built.
    #[inline]
    pub fn built(&self) -> Option<&T> {
        self.current.get()
    }

    /// The outdated forerunner, if there is one.
    pub fn outdated_mut(&mut self) -> Option<&mut T> {
        let outdated = self.outdated.get_mut();
        outdated.unwrap_or_else(PoisonError::into_inner).as_mut()
    }

    /// One with a `copy` of the value, which is as outdated as that is. While another thread builds it, there may be none.
    pub fn clone_by(&self, copy: impl FnOnce(&T) -> T) -> Self {
        let outdated = self.outdated.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = &*outdated {
            return Self {
                current: OnceLock::new(),
                outdated: Mutex::new(Some(copy(value))),
            };
        }
        drop(outdated);
        Self {
            current: self
                .current
                .get()
                .map(copy)
                .map(OnceLock::from)
                .unwrap_or_default(),
            outdated: Mutex::new(None),
        }
    }

    /// Marks the value as outdated.
    pub fn reset(&mut self) {
        if let Some(value) = self.current.take() {
            self.outdated = Mutex::new(Some(value));
        }
    }
}

impl<T: Default> Clone for Lazy<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}
