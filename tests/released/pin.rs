//! Ways to state a part of the API, so that the compiler checks it.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::mem;
use std::panic::{RefUnwindSafe, UnwindSafe};

/// Declares the functions of a type or a module, with generics in square brackets.
///
/// Each becomes a function of that signature which calls the real one. A parameter is `name: Type`
/// where the real one names its type, and `name = Type` where that one is generic.
macro_rules! signatures {
    (impl $([$($generics:tt)*])? for $owner:ty; $($functions:tt)*) => {
        impl<$($($generics)*)?> crate::pin::Released<$owner> {
            signatures!(@in [<$owner>] $($functions)*);
        }
    };
    (mod $module:ident; $($functions:tt)*) => {
        const _: () = { signatures!(@in [$module] $($functions)*); };
    };
    // `$never` matches nothing. It is there since only a repetition with a variable can be copied.
    (@in $owner:tt $(
        $(const $($never:lifetime)?)? fn $name:ident $([$($generics:tt)*])?
        ($($argument:ident $mark:tt $type:ty),*) $(-> $output:ty)?;
    )*) => {$(
        #[allow(clippy::new_ret_no_self, clippy::wrong_self_convention, reason = "the names are another type's")]
        $(const $($never)?)? fn $name<$($($generics)*)?>($($argument: $type),*) $(-> $output)? {
            // The first call pins the types. The second fails if a named type has become generic,
            // which breaks the callers who wrote `.into()`.
            if true {
                signatures!(@path $owner $name)($($argument),*)
            } else {
                signatures!(@path $owner $name)($(signatures!(@pass $argument $mark)),*)
            }
        }
    )*};
    (@path [$($owner:tt)*] $name:ident) => { $($owner)*::$name };
    (@pass $argument:ident :) => { crate::pin::inferred($argument) };
    (@pass $argument:ident =) => { $argument };
}

/// States the traits of a type.
macro_rules! implements {
    ($type:ty: $($traits:tt)*) => {
        const _: () = {
            const fn check<T: $($traits)*>() {}
            check::<$type>();
        };
    };
}

/// States the variants of an enum without fields, in the order of the numbers that `as` gives them.
/// One that may grow ends in `; _`.
macro_rules! numbered {
    ($name:ident: $($variant:ident),* $(; $others:pat)?) => {
        const _: fn($name) = |value| match value {
            $($name::$variant => (),)*
            $($others => (),)?
        };
        const _: () = {
            let numbers = [$($name::$variant as usize),*];
            let mut index = 0;
            while index < numbers.len() {
                assert!(numbers[index] == index);
                index += 1;
            }
        };
    };
}

/// Owns the functions that stand for those of `T`.
pub struct Released<T: ?Sized>(PhantomData<T>);

/// States the type of a value.
pub fn is<T>(_: T) {}

/// A value whose type the callee must settle.
pub const fn inferred<T, U>(value: T) -> U {
    mem::forget(value);
    panic!("this is only compiled")
}

pub trait AllAuto: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}
impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> AllAuto for T {}

pub trait Value: Copy + Debug + PartialEq {}
impl<T: Copy + Debug + PartialEq> Value for T {}
