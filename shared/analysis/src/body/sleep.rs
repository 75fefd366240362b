//! Last night's sleep, and the athlete's usual.

use chrono::NaiveDate;
use feedzone_model::{DateExt, Window};

use crate::Inputs;

/// In seconds. A short night is worth a word, and a very short one changes the verdict.
pub const SHORT_NIGHT: f64 = 7.0 * 3600.0;
pub const VERY_SHORT_NIGHT: f64 = 5.0 * 3600.0;

/// In seconds.
pub fn last_night(inputs: &Inputs) -> Option<f64> {
    inputs.athlete.wellness_on(inputs.today)?.sleep_secs.filter(|seconds| *seconds > 0.0)
}

/// Under four hours last night, or two very short nights in a row.
pub fn is_deprived(inputs: &Inputs) -> bool {
    let before = inputs.athlete.wellness_on(inputs.today.plus(-1)).and_then(|day| day.sleep_secs);
    let is_second = before.is_some_and(|seconds| (1.0..VERY_SHORT_NIGHT).contains(&seconds));
    last_night(inputs)
        .is_some_and(|seconds| seconds < if is_second { VERY_SHORT_NIGHT } else { 4.0 * 3600.0 })
}

/// The date of the newest night of the last four weeks whose sleep is known.
pub fn newest_sleep(inputs: &Inputs) -> Option<NaiveDate> {
    let mut records = inputs.athlete.wellness_in(inputs.last(28)).iter().rev();
    records
        .find(|record| record.sleep_secs.is_some_and(|seconds| seconds > 0.0))
        .map(|record| record.date)
}

/// Mean seconds of sleep over the 28 nights before last night, if at least three are known.
pub fn usual_sleep(inputs: &Inputs) -> Option<f64> {
    let records = inputs.athlete.wellness_in(Window::ending(inputs.today.plus(-1), 28));
    let nights: Vec<f64> = records
        .iter()
        .filter_map(|record| record.sleep_secs)
        .filter(|seconds| *seconds > 0.0)
        .collect();
    if nights.len() < 3 { None } else { crate::numbers::mean(nights) }
}
