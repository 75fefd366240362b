//! Averages of a reading that was taken each second.

pub(crate) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

pub(crate) fn rolling(values: &[f64], length: usize) -> impl Iterator<Item = f64> {
    let first: f64 = values.iter().take(length - 1).sum();
    values.iter().skip(length - 1).zip(values).scan(first, move |sum, (newest, oldest)| {
        let whole = *sum + newest;
        *sum = whole - oldest;
        Some(whole / length as f64)
    })
}

/// The fourth root of the mean fourth power of the 30-second average (Coggan).
pub(crate) fn normalized(values: &[f64]) -> Option<f64> {
    mean(rolling(values, 30).map(|value| value.powi(4))).map(|mean| mean.powf(0.25))
}
