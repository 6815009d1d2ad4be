//! Arithmetic without rounding, for the cases that floating point cannot decide.
//!
//! A number is held as a sum of `f64` terms that do not overlap, after Shewchuk (1997). Products
//! of up to six `f32` values stay within the range of `f64`, so no input overflows or underflows.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use glam::{DVec3, Vec2, Vec3};
pub use jostle_boxes::two_sum;
use smallvec::SmallVec;

/// `(a[0] + a[1]) - (b[0] + b[1])` without cancellation.
///
/// Where all four are `f32` values, its sign is exact and its error a few units in its own last place.
#[inline(always)]
pub fn difference_of_sums<T: Copy + Add<Output = T> + Sub<Output = T>>(a: [T; 2], b: [T; 2]) -> T {
    let (sum_a, lost_a) = two_sum(a[0], a[1]);
    let (sum_b, lost_b) = two_sum(b[0], b[1]);
    (sum_a - sum_b) + (lost_a - lost_b)
}

/// Dekker's product: `a * b` rounded, and what the rounding lost, without the fused multiply-add
/// that some CPUs lack.
fn two_product(a: f64, b: f64) -> (f64, f64) {
    /// Splits 53 bits into two halves of 26, whose products are exact.
    const SPLITTER: f64 = ((1 << 27) + 1) as f64;
    let halves = |x: f64| {
        let scaled = x * SPLITTER;
        let high = scaled - (scaled - x);
        (high, x - high)
    };
    let (a_high, a_low) = halves(a);
    let (b_high, b_low) = halves(b);
    let product = a * b;
    let lost = a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
    (product, lost)
}

/// An exact sum of products of `f32` values.
#[derive(Clone, Debug, Default)]
pub struct Exact {
    /// Non-zero, from the smallest to the largest.
    terms: SmallVec<[f64; 12]>,
}

impl Exact {
    /// The sum of `values`.
    pub fn sum(values: &[f32]) -> Self {
        let mut sum = Self::default();
        values.iter().for_each(|&value| sum.add_term(value.into()));
        sum
    }

    /// How the number compares with zero.
    pub fn sign(&self) -> Ordering {
        self.terms
            .last()
            .map_or(Ordering::Equal, |largest| largest.total_cmp(&0.0))
    }

    /// The number, to within a few units in its last place.
    pub fn rounded(&self) -> f64 {
        self.terms.iter().sum()
    }

    fn add_term(&mut self, mut carry: f64) {
        debug_assert!(carry.is_finite());
        if carry == 0.0 {
            return;
        }
        // The carry passes up through the terms, and leaves in each what its rounding lost.
        self.terms.retain(|term| {
            (carry, *term) = two_sum(carry, *term);
            *term != 0.0
        });
        if carry != 0.0 {
            self.terms.push(carry);
        }
    }
}

impl Add for Exact {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        other.terms.iter().for_each(|&term| self.add_term(term));
        self
    }
}

impl Neg for Exact {
    type Output = Self;

    fn neg(mut self) -> Self {
        self.terms.iter_mut().for_each(|term| *term = -*term);
        self
    }
}

impl Sub for Exact {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for &Exact {
    type Output = Exact;

    fn mul(self, other: Self) -> Exact {
        let mut result = Exact::default();
        for &a in &self.terms {
            for &b in &other.terms {
                let (product, lost) = two_product(a, b);
                result.add_term(lost);
                result.add_term(product);
            }
        }
        result
    }
}

/// An exact vector.
#[derive(Clone, Debug)]
pub struct ExactVec2 {
    x: Exact,
    y: Exact,
}

impl ExactVec2 {
    /// The sum of `vectors`.
    pub fn sum<const N: usize>(vectors: [Vec2; N]) -> Self {
        Self {
            x: Exact::sum(&vectors.map(|v| v.x)),
            y: Exact::sum(&vectors.map(|v| v.y)),
        }
    }

    /// The dot product.
    pub fn dot(&self, other: &Self) -> Exact {
        &self.x * &other.x + &self.y * &other.y
    }

    /// The cross product, positive where `other` points to the left of `self`.
    pub fn cross(&self, other: &Self) -> Exact {
        &self.x * &other.y - &self.y * &other.x
    }
}

/// The sign of the cross product of two edges, each given by its start and end.
#[inline]
pub fn turn(first: [Vec2; 2], second: [Vec2; 2]) -> Ordering {
    /// Each product holds three roundings of half an epsilon, and their difference one more.
    const CROSS_ROUNDING: f64 = 4.0 * f64::EPSILON;
    let [u, v] = [first, second].map(|[from, to]| to.as_dvec2() - from.as_dvec2());
    let left = u.x * v.y;
    let right = u.y * v.x;
    if (left - right).abs() > CROSS_ROUNDING * (left.abs() + right.abs()) {
        return left.total_cmp(&right);
    }
    exact_turn(first, second)
}

#[cold]
fn exact_turn(first: [Vec2; 2], second: [Vec2; 2]) -> Ordering {
    let [u, v] = [first, second].map(|[from, to]| ExactVec2::sum([to, -from]));
    u.cross(&v).sign()
}

/// Whether `c` lies to the left of the line from `a` to `b` (greater), on it, or to the right.
#[inline]
pub fn orientation(a: Vec2, b: Vec2, c: Vec2) -> Ordering {
    turn([a, b], [a, c])
}

/// An exact vector in space.
#[derive(Clone, Debug, Default)]
pub struct ExactVec3([Exact; 3]);

impl ExactVec3 {
    /// The sum of `vectors`.
    pub fn sum<const N: usize>(vectors: [Vec3; N]) -> Self {
        Self([0, 1, 2].map(|axis| Exact::sum(&vectors.map(|v| v[axis]))))
    }

    /// Whether it is zero.
    pub fn is_zero(&self) -> bool {
        self.0.iter().all(|part| part.sign().is_eq())
    }

    /// Each coordinate to within a few units in its last place.
    pub fn rounded(&self) -> DVec3 {
        self.0.each_ref().map(Exact::rounded).into()
    }

    /// The dot product.
    pub fn dot(&self, other: &Self) -> Exact {
        let [a, b] = [&self.0, &other.0];
        &a[0] * &b[0] + &a[1] * &b[1] + &a[2] * &b[2]
    }

    /// The cross product.
    #[must_use]
    pub fn cross(&self, other: &Self) -> Self {
        let [a, b] = [&self.0, &other.0];
        Self([[1, 2], [2, 0], [0, 1]].map(|[u, v]| &a[u] * &b[v] - &a[v] * &b[u]))
    }
}

impl Sub for &ExactVec3 {
    type Output = ExactVec3;

    fn sub(self, other: Self) -> ExactVec3 {
        ExactVec3([0, 1, 2].map(|axis| self.0[axis].clone() - other.0[axis].clone()))
    }
}

impl Neg for ExactVec3 {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.map(Neg::neg))
    }
}

/// Whether `point` lies on the side from which a triangle is counter-clockwise (greater), in its plane, or behind.
pub fn side_of_plane([a, b, c]: [Vec3; 3], point: Vec3) -> Ordering {
    /// Each of the six terms holds eight roundings of half an epsilon.
    const VOLUME_ROUNDING: f64 = 8.0 * f64::EPSILON;
    let [u, v, w] = [b, c, point].map(|to| to.as_dvec3() - a.as_dvec3());
    let left = DVec3::new(u.y * v.z, u.z * v.x, u.x * v.y);
    let right = DVec3::new(u.z * v.y, u.x * v.z, u.y * v.x);
    let volume = (left - right).dot(w);
    let terms = (left.abs() + right.abs()).dot(w.abs());
    if volume.abs() > VOLUME_ROUNDING * terms {
        return volume.total_cmp(&0.0);
    }
    // No product underflows, so all six are zero, as in a plane across an axis.
    if terms == 0.0 {
        return Ordering::Equal;
    }
    let [u, v, w] = [b, c, point].map(|to| ExactVec3::sum([to, -a]));
    u.cross(&v).dot(&w).sign()
}
