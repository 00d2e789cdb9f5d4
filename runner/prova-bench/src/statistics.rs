//! From samples to a median, and from two sets of samples to whether they differ.
//!
//! Timings have a floor and a long tail of interruptions, so nothing here takes a mean of them.

use serde::Serialize;

/// A smaller difference can come from where the code happens to lie in memory.
const LEAST_DIFFERENCE: f64 = 0.02;
/// Chance gives ranks this far apart, in standard deviations, once in a hundred comparisons.
const LEAST_DEVIATIONS: f64 = 2.576;

/// Of one call of the body, in nanoseconds.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Timing {
    pub median_ns: f64,
    /// Half of the samples are within this of the median.
    pub spread_ns: f64,
    /// The calls in each sample.
    pub iterations: u64,
    /// In the order in which they were taken.
    pub samples_ns: Vec<f64>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Comparison {
    /// The time now over that of the baseline.
    pub ratio: f64,
    pub change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Change {
    Faster,
    Slower,
    WithinNoise,
}

impl Timing {
    pub(crate) fn of(samples_ns: Vec<f64>, iterations: u64) -> Self {
        let median_ns = median(samples_ns.clone());
        let spread_ns = median(samples_ns.iter().map(|it| (it - median_ns).abs()).collect());
        Self { median_ns, spread_ns, iterations, samples_ns }
    }

    /// As a fraction of the median.
    pub fn spread(&self) -> f64 {
        self.spread_ns / self.median_ns
    }
}

impl Comparison {
    pub(crate) fn of(now: &Timing, before: &Timing) -> Self {
        let ratio = now.median_ns / before.median_ns;
        let is_real = ratio.ln().abs() > now.spread() + before.spread()
            && deviations(&now.samples_ns, &before.samples_ns) >= LEAST_DEVIATIONS;
        Self::new(ratio, is_real)
    }

    /// Its change is real only if those that are real would make it one by themselves.
    pub fn geometric_mean(all: &[Self]) -> Option<Self> {
        let mean = |logarithms: f64| logarithms / all.len() as f64;
        let real = all.iter().filter(|it| it.change != Change::WithinNoise);
        let real = mean(real.map(|it| it.ratio.ln()).sum());
        let whole = mean(all.iter().map(|it| it.ratio.ln()).sum());
        let is_real = real.abs() > LEAST_DIFFERENCE && real.signum() == whole.signum();
        (!all.is_empty()).then(|| Self::new(whole.exp(), is_real))
    }

    fn new(ratio: f64, is_real: bool) -> Self {
        let change = match ratio.ln() {
            difference if is_real && difference > LEAST_DIFFERENCE => Change::Slower,
            difference if is_real && difference < -LEAST_DIFFERENCE => Change::Faster,
            _ => Change::WithinNoise,
        };
        Self { ratio, change }
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

/// The Mann-Whitney test: how far from one half is the share of pairs in which `one` is larger.
fn deviations(one: &[f64], other: &[f64]) -> f64 {
    let mut other = other.to_vec();
    other.sort_by(f64::total_cmp);
    let below = |&x: &f64| other.partition_point(|&y| y < x) + other.partition_point(|&y| y <= x);
    let wins = one.iter().map(below).sum::<usize>() as f64 / 2.0;
    let (n, m) = (one.len() as f64, other.len() as f64);
    (wins - n * m / 2.0).abs() / (n * m * (n + m + 1.0) / 12.0).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compare(now: &[f64], before: &[f64]) -> Comparison {
        Comparison::of(&Timing::of(now.to_vec(), 1), &Timing::of(before.to_vec(), 1))
    }

    const STEADY: [f64; 7] = [100.0, 101.0, 99.0, 100.0, 102.0, 98.0, 100.0];

    #[test]
    fn an_interruption_moves_neither_median_nor_spread() {
        let timing = Timing::of(vec![12.0, 10.0, 9000.0, 11.0, 9.0, 13.0], 1);
        assert_eq!((timing.median_ns, timing.spread_ns), (11.5, 1.5));
    }

    #[test]
    fn a_clear_difference_is_called_by_its_direction() {
        let slower = STEADY.map(|it| it * 1.1);
        assert_eq!(compare(&slower, &STEADY).change, Change::Slower);
        assert_eq!(compare(&STEADY, &slower).change, Change::Faster);
        assert!((compare(&slower, &STEADY).ratio - 1.1).abs() < 1e-9);
    }

    #[test]
    fn scattered_few_or_tiny_differences_are_noise() {
        let scattered = [60.0, 130.0, 90.0, 180.0, 125.0, 95.0, 140.0];
        assert_eq!(compare(&scattered, &STEADY).change, Change::WithinNoise);
        assert_eq!(compare(&[200.0, 201.0], &[100.0, 101.0]).change, Change::WithinNoise);
        assert_eq!(compare(&[101.0; 20], &[100.0; 20]).change, Change::WithinNoise);
    }

    #[test]
    fn noise_does_not_add_up_to_a_change() {
        let mean = |all: &[Comparison]| Comparison::geometric_mean(all).unwrap();
        let [noisy, slower, faster] = [(1.3, false), (4.0, true), (0.25, true)]
            .map(|(ratio, real)| Comparison::new(ratio, real));
        assert_eq!(mean(&[noisy, noisy]).change, Change::WithinNoise);
        assert_eq!(mean(&[slower, faster, noisy]).change, Change::WithinNoise);
        let mixed = mean(&[slower, Comparison::new(1.0, false)]);
        assert_eq!(mixed.change, Change::Slower);
        assert!((mixed.ratio - 2.0).abs() < 1e-9);
    }
}
