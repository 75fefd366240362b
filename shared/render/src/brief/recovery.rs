//! Last night's HRV, resting heart rate and sleep, each against the athlete's usual.

use feedzone_analysis::body::mornings::{CLEARLY_OFF, FAR_OFF, Level, Morning, Reading};
use feedzone_analysis::body::normal_range::{HALF_WIDTH, Signal};
use feedzone_analysis::body::sleep;
use feedzone_model::Wellness;

use super::Brief;
use crate::words::{self, number, signed, total_duration};

const NOT_RECEIVED: &str = "not received yet";

const NOT_MEASURED: &str = "not measured";

/// After so many days without a reading, none is waited for.
const AWAITED_DAYS: i64 = 42;

/// Each of the three with its reading, or else with why there is none.
pub(crate) fn lines(brief: &Brief) -> [Result<String, String>; 3] {
    let (inputs, morning) = (brief.inputs, brief.assessment.mornings.today());
    let record = inputs.athlete.wellness_on(inputs.today);
    let days = inputs.athlete.wellness_in(inputs.last(AWAITED_DAYS));
    let absent = |name: &str, read: &dyn Fn(&Wellness) -> Option<f64>| {
        let is_awaited = days.iter().any(|day| read(day).is_some());
        format!("{name} {}.", if is_awaited { NOT_RECEIVED } else { NOT_MEASURED })
    };
    let heart = |name: &str, signal: Signal| match morning.reading(signal) {
        Some(reading) if reading.date == inputs.today => {
            Ok(format!("{name} {}.", judged(morning, signal, reading)))
        }
        _ if signal == Signal::Hrv && record.is_some_and(|day| day.hrv_sdnn.is_some()) => {
            Ok("HRV not usable: the device records SDNN, not rMSSD.".to_owned())
        }
        Some(reading) if morning.level > Level::Normal => Ok(format!(
            "{name} {NOT_RECEIVED}. That of {} still counts: {}.",
            words::day(reading.date),
            judged(morning, signal, reading)
        )),
        _ => Err(absent(name, &|day| signal.read(day))),
    };
    let night = sleep::last_night(inputs).map(|seconds| {
        let length = match seconds {
            ..sleep::VERY_SHORT_NIGHT => "very short",
            sleep::VERY_SHORT_NIGHT..sleep::SHORT_NIGHT => "short",
            _ => "normal",
        };
        let usual = sleep::usual_sleep(inputs)
            .map(|usual| format!(" (4-week mean {})", total_duration(usual)));
        let quality = record.and_then(|day| words::sleep_quality(day.sleep_quality?));
        let quality = quality.map(|word| format!(", quality {word}"));
        let [usual, quality] = [usual, quality].map(Option::unwrap_or_default);
        format!("Sleep {}, {length}{usual}{quality}.", total_duration(seconds))
    });
    [
        heart("HRV", Signal::Hrv),
        heart("Resting HR", Signal::RestingHr),
        night.ok_or_else(|| absent("Sleep", &|day| day.sleep_secs)),
    ]
}

/// `65 ms, normal, +3% (baseline 63 ms, range 56-71)`.
fn judged(morning: &Morning, signal: Signal, reading: Reading) -> String {
    let (unit, worse, better) = match signal {
        Signal::Hrv => ("ms", "low", "above normal"),
        Signal::RestingHr => ("bpm", "high", "below normal"),
    };
    let value = format!("{} {unit}", number(reading.value));
    let Some(range) = reading.range else { return format!("{value}, no baseline yet") };
    let [low, high] = range.bounds();
    let is_within = (low..=high).contains(&reading.value.round_ties_even());
    let word = match reading.deviation {
        FAR_OFF.. => format!("very {worse}"),
        CLEARLY_OFF.. => worse.to_owned(),
        _ if morning.level > Level::Normal && reading.week >= HALF_WIDTH => {
            format!("{worse} this week")
        }
        _ if is_within => "normal".to_owned(),
        0.0.. => format!("a little {worse}"),
        _ => better.to_owned(),
    };
    // Of the whole numbers, so that the three agree as they are printed.
    let change =
        (reading.value.round_ties_even() / range.baseline().round_ties_even() - 1.0) * 100.0;
    format!(
        "{value}, {word}{} (baseline {} {unit}, range {low}-{high}{})",
        if signal == Signal::Hrv { format!(", {}%", signed(change)) } else { String::new() },
        number(range.baseline()),
        if range.is_provisional() { ", still being learnt" } else { "" },
    )
}
