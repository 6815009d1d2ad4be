//! What a row of floats can stand for, and when it is valid.

use jostle::glam::Quat;
use jostle::{DVec2, DVec3, Vec2, Vec3};

/// What one row of an array of floats stands for.
pub trait Row: Copy + Default + Send + Sync {
    const WIDTH: usize;
    /// What is wrong with one that is not valid.
    const FAULT: &'static str;

    fn from_numbers(numbers: &[impl Copy + Into<f64>]) -> Self;
    fn is_valid(&self) -> bool;
}

macro_rules! rows {
    ($($row:ty = [$number:ty; $width:literal], $fault:expr;)*) => {$(
        impl Row for $row {
            const WIDTH: usize = $width;
            const FAULT: &'static str = $fault;

            #[inline]
            fn from_numbers(numbers: &[impl Copy + Into<f64>]) -> Self {
                Self::from(std::array::from_fn::<_, $width, _>(|axis| numbers[axis].into() as $number))
            }

            #[inline]
            fn is_valid(&self) -> bool {
                let numbers: [$number; $width] = (*self).into();
                numbers.iter().fold(true, |all, number| all & number.is_finite())
            }
        }
    )*};
}

const NOT_FINITE: &str = "is not finite";
const NOT_SINGLE: &str = "is not finite, or is too large for float32";

rows! {
    Vec2 = [f32; 2], NOT_SINGLE;
    Vec3 = [f32; 3], NOT_SINGLE;
    DVec2 = [f64; 2], NOT_FINITE;
    DVec3 = [f64; 3], NOT_FINITE;
}

/// An angle.
impl Row for f32 {
    const WIDTH: usize = 1;
    const FAULT: &'static str = NOT_SINGLE;

    #[inline]
    fn from_numbers(numbers: &[impl Copy + Into<f64>]) -> Self {
        numbers[0].into() as f32
    }

    #[inline]
    fn is_valid(&self) -> bool {
        self.is_finite()
    }
}

impl Row for Quat {
    const WIDTH: usize = 4;
    const FAULT: &'static str = "is a quaternion that is zero or not finite";

    #[inline]
    fn from_numbers(numbers: &[impl Copy + Into<f64>]) -> Self {
        Self::from_array(std::array::from_fn(|part| numbers[part].into() as f32))
    }

    #[inline]
    fn is_valid(&self) -> bool {
        self.is_finite() && self.to_array() != [0.0; 4]
    }
}

/// Numbers that must lie in a range.
macro_rules! ranges {
    ($($name:ident in $range:expr, $fault:literal;)*) => {$(
        #[derive(Clone, Copy, Default)]
        pub struct $name(pub f32);

        impl Row for $name {
            const WIDTH: usize = 1;
            const FAULT: &'static str = $fault;

            fn from_numbers(numbers: &[impl Copy + Into<f64>]) -> Self {
                Self(f32::from_numbers(numbers))
            }

            fn is_valid(&self) -> bool {
                $range.contains(&self.0)
            }
        }
    )*};
}

ranges! {
    Radius in 0.0..f32::INFINITY, "must be finite and not negative";
    Reach in 0.0..=f32::INFINITY, "must not be negative or NaN";
    Mass in 0.0_f32.next_up()..=f32::INFINITY, "must be above zero";
}
