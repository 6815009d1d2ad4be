//! Brute force on whole numbers: each input over the greatest power of two that divides them all.

use num_bigint::BigInt;
use num_traits::{Float, Signed, ToPrimitive};

use crate::Number;
use crate::scenes::Scene;

/// The answers for a scene.
pub trait Oracle {
    /// For each particle, the others within the distance.
    fn neighbors(&self) -> Vec<Vec<u32>>;
    fn pairs_touching(&self) -> Vec<[u32; 2]>;
    /// The `k` nearest of `among`, other than `own` itself.
    fn nearest(&self, own: usize, among: std::ops::Range<usize>, k: usize) -> Vec<u32>;
}

struct Whole<N, const D: usize> {
    /// From zero up to the period, where there is one.
    positions: Vec<[N; D]>,
    radii: Vec<N>,
    distance: N,
    period: [Option<N>; D],
}

pub fn oracle<T: Number, const D: usize>(scene: &Scene<T, D>) -> Box<dyn Oracle> {
    let lengths = scene
        .radii
        .iter()
        .chain(scene.period.iter().flatten())
        .chain([&scene.distance]);
    let numbers = || scene.positions.iter().flatten().chain(lengths.clone());
    let parts = |&number: &T| {
        let (digits, exponent, sign) = number.into().integer_decode();
        let zeros = digits.trailing_zeros() % 64;
        (
            i64::from(sign) * (digits >> zeros) as i64,
            i32::from(exponent) + zeros as i32,
        )
    };
    let lowest = numbers()
        .map(parts)
        .filter(|part| part.0 != 0)
        .map(|part| part.1)
        .min();
    let whole = |number: &T| {
        let (digits, exponent) = parts(number);
        BigInt::from(digits) << (exponent - lowest.unwrap_or(0)).max(0)
    };
    if numbers().all(|number| whole(number).bits() < 61) {
        Box::new(Whole::of(scene, |number| whole(number).to_i128().unwrap()))
    } else {
        Box::new(Whole::of(scene, whole))
    }
}

impl<N: Signed + Ord + Clone, const D: usize> Whole<N, D> {
    fn of<T>(scene: &Scene<T, D>, whole: impl Fn(&T) -> N) -> Self {
        let period: [Option<N>; D] = scene
            .period
            .each_ref()
            .map(|period| period.as_ref().map(&whole));
        let wrapped = |x: N, axis: usize| match period[axis].clone() {
            Some(period) => (x % period.clone() + period.clone()) % period,
            None => x,
        };
        let position =
            |given: &[T; D]| std::array::from_fn(|axis| wrapped(whole(&given[axis]), axis));
        Self {
            positions: scene.positions.iter().map(position).collect(),
            radii: scene.radii.iter().map(&whole).collect(),
            distance: whole(&scene.distance),
            period,
        }
    }

    fn square(&self, a: usize, b: usize) -> N {
        let mut sum = N::zero();
        for axis in 0..D {
            let mut length =
                (self.positions[a][axis].clone() - self.positions[b][axis].clone()).abs();
            if let Some(period) = self.period[axis].clone() {
                length = length.clone().min(period - length);
            }
            sum = sum + length.clone() * length;
        }
        sum
    }

    fn pairs(&self, reach: impl Fn(usize, usize) -> N) -> Vec<[u32; 2]> {
        let mut pairs = Vec::new();
        for a in 0..self.positions.len() {
            for b in a + 1..self.positions.len() {
                let reach = reach(a, b);
                if self.square(a, b) <= reach.clone() * reach {
                    pairs.push([a as u32, b as u32]);
                }
            }
        }
        pairs
    }
}

impl<N: Signed + Ord + Clone, const D: usize> Oracle for Whole<N, D> {
    fn neighbors(&self) -> Vec<Vec<u32>> {
        let mut lists = vec![Vec::new(); self.positions.len()];
        for [a, b] in self.pairs(|_, _| self.distance.clone()) {
            lists[a as usize].push(b);
            lists[b as usize].push(a);
        }
        lists
    }

    fn pairs_touching(&self) -> Vec<[u32; 2]> {
        self.pairs(|a, b| self.radii[a].clone() + self.radii[b].clone())
    }

    fn nearest(&self, own: usize, among: std::ops::Range<usize>, k: usize) -> Vec<u32> {
        let others = among.filter(|&other| other != own);
        let mut ranked: Vec<_> = others
            .map(|other| (self.square(own, other), other as u32))
            .collect();
        if k < ranked.len() {
            ranked.select_nth_unstable(k);
            ranked.truncate(k);
        }
        ranked.sort();
        ranked.into_iter().map(|(_, index)| index).collect()
    }
}

/// Each pair of `lists` once, in order.
pub fn pairs_of(lists: &[Vec<u32>]) -> Vec<[u32; 2]> {
    let pairs = (0..)
        .zip(lists)
        .flat_map(|(a, list)| list.iter().map(move |&b| [a, b]));
    pairs.filter(|[a, b]| a < b).collect()
}
