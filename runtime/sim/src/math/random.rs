//! Seeded random numbers.

use serde::{Deserialize, Serialize};

/// A SplitMix64 stream. It is spelled out here because seeds must give the same numbers in every release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Random {
    /// The whole state of the stream. Store it to resume the stream later.
    pub state: u64,
}

impl Random {
    /// Streams of one seed under different labels are unrelated.
    pub fn new(seed: u64, label: &str) -> Self {
        let mixed = |state| Self { state }.next_bits();
        Self { state: label.bytes().fold(mixed(seed), |state, byte| mixed(state ^ u64::from(byte))) }
    }

    fn next_bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    /// Returns a number from 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f64 {
        (self.next_bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Returns a real number between the two, which may come in either order.
    pub fn between(&mut self, from: f64, to: f64) -> f64 {
        from + (to - from) * self.fraction()
    }

    /// Returns a whole number from `low` to `high`, both included. `low` must not be above `high`.
    pub fn integer(&mut self, low: i64, high: i64) -> i64 {
        let count = u128::from(high.abs_diff(low)) + 1;
        low.wrapping_add(((u128::from(self.next_bits()) * count) >> 64) as i64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_published_splitmix64_sequence() {
        let mut stream = Random { state: 0 };
        assert_eq!([stream.next_bits(), stream.next_bits()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    }

    #[test]
    fn integers_reach_both_ends_evenly() {
        let mut stream = Random::new(1, "dice");
        let mut counts = [0; 6];
        for _ in 0..6000 {
            counts[(stream.integer(-2, 3) + 2) as usize] += 1;
        }
        assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    }
}
