//! Rounding and statistics, as Section 11's files have them.

/// Rounds the exact binary value; only an exact tie goes to the even digit. Scaling by a power of
/// ten first would turn 2.675, which is really 2.67499..., into 2.68.
pub fn round(value: f64, decimals: usize) -> f64 {
    let scale = [1.0, 1e1, 1e2, 1e3, 1e4].get(decimals).unwrap_or(&f64::NAN);
    let (scaled, nearest) = (value * scale, (value * scale).round());
    // Only near a tie can the product's own rounding change the result, and printing is slow.
    if scaled.abs() < 1e9 && (scaled - nearest).abs() < 0.4999 {
        return nearest / scale;
    }
    format!("{value:.decimals$}").parse().unwrap_or(value)
}

pub fn round_to_i64(value: f64) -> i64 {
    value.round_ties_even() as i64
}

/// The value, unless it is missing or 0.
pub fn nonzero(value: Option<f64>) -> Option<f64> {
    value.filter(|value| *value != 0.0)
}

/// Seconds as hours, to two decimals.
pub fn hours(seconds: f64) -> f64 {
    round(seconds / 3600.0, 2)
}

/// The left-to-right sum over the count.
pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        values.into_iter().fold((0.0, 0_u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

/// The mean without the error that adding up in floating point leaves, which can tip a rounding.
pub fn exact_mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (mut sum, mut lost, mut count) = (0.0_f64, 0.0, 0.0);
    for value in values {
        // Knuth's two-sum: `lost` gathers exactly what each addition rounds away.
        let next = sum + value;
        let kept = next - sum;
        lost += (sum - (next - kept)) + (value - kept);
        sum = next;
        count += 1.0;
    }
    let rough = sum / count;
    (count > 0.0).then(|| rough + (rough.mul_add(-count, sum) + lost) / count)
}

/// The value below which this share of the values lies, between its two neighbours.
pub fn percentile(values: impl IntoIterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    let place = values.len().checked_sub(1)? as f64 * share.clamp(0.0, 1.0);
    let (_, &mut below, higher) = values.select_nth_unstable_by(place as usize, f64::total_cmp);
    let above = higher.iter().copied().min_by(f64::total_cmp).unwrap_or(below);
    Some(below + (above - below) * place.fract())
}

pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    percentile(values, 0.5)
}

/// Adds left to right. A missing number adds nothing.
pub fn total(values: impl IntoIterator<Item = Option<f64>>) -> f64 {
    values.into_iter().flatten().fold(0.0, |sum, value| sum + value)
}

/// `round`, for a value that may be missing.
pub fn rounded(value: Option<f64>, decimals: usize) -> Option<f64> {
    value.map(|value| round(value, decimals))
}

/// `a` less `b`, rounded, if both are known.
pub fn difference(a: Option<f64>, b: Option<f64>, decimals: usize) -> Option<f64> {
    Some(round(a? - b?, decimals))
}

/// The least-squares slope of `(x, y)` points, if they have more than one `x`.
pub fn slope(points: &[(f64, f64)]) -> Option<f64> {
    let mean_x = mean(points.iter().map(|(x, _)| *x))?;
    let mean_y = mean(points.iter().map(|(_, y)| *y))?;
    let covariance: f64 = points.iter().map(|(x, y)| (x - mean_x) * (y - mean_y)).sum();
    let variance: f64 = points.iter().map(|(x, _)| (x - mean_x) * (x - mean_x)).sum();
    (variance > 0.0).then(|| covariance / variance)
}

/// The item with the largest key. Of several, the first, where `Iterator::max_by` takes the last.
pub fn first_largest<T, K: PartialOrd>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Option<T> {
    items.into_iter().reduce(|best, item| if key(&item) > key(&best) { item } else { best })
}

/// Comparisons that a missing value always fails. `Option`'s own order puts `None` below everything.
pub trait Compare {
    fn above(self, limit: f64) -> bool;
    fn below(self, limit: f64) -> bool;
    fn at_least(self, limit: f64) -> bool;
    fn at_most(self, limit: f64) -> bool;
}

impl Compare for Option<f64> {
    fn above(self, limit: f64) -> bool {
        self.is_some_and(|value| value > limit)
    }

    fn below(self, limit: f64) -> bool {
        self.is_some_and(|value| value < limit)
    }

    fn at_least(self, limit: f64) -> bool {
        self.is_some_and(|value| value >= limit)
    }

    fn at_most(self, limit: f64) -> bool {
        self.is_some_and(|value| value <= limit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_sees_the_binary_value() {
        // As Python's `round` gives them.
        for (value, decimals, expected) in [
            (2.675, 2, 2.67),
            (1.005, 2, 1.0),
            (1.125, 2, 1.12),
            (0.375, 2, 0.38),
            (60.25, 1, 60.2),
            (0.35, 1, 0.3),
            (0.45, 1, 0.5),
        ] {
            assert_eq!(round(value, decimals), expected, "{value}");
        }
        assert_eq!([round_to_i64(2.5), round_to_i64(3.5), round_to_i64(144.5)], [2, 4, 144]);
    }

    #[test]
    fn rounding_agrees_with_printing() {
        let near_ties = (-20_000..20_000).map(|step| f64::from(step) * 0.00025);
        for value in
            near_ties.flat_map(|it| [it, it * 1e3, it * 1e9, it / 3.0]).chain([-0.0, f64::MAX])
        {
            for decimals in 0..6 {
                let printed: f64 = format!("{value:.decimals$}").parse().unwrap();
                assert_eq!(round(value, decimals).to_bits(), printed.to_bits(), "{value}");
            }
        }
    }

    #[test]
    fn the_two_means_can_round_apart() {
        let values = [79.7, 74.4, 44.8, 53.3];
        assert_eq!(exact_mean(values).map(|mean| round(mean, 1)), Some(63.0));
        assert_eq!(mean(values).map(|mean| round(mean, 1)), Some(63.1));
        assert_eq!((mean([]), exact_mean([])), (None, None));
    }
}
