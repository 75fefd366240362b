//! The last week's nights against the four weeks before. None of it feeds readiness.

use chrono::NaiveDate;
use feedzone_analysis::Inputs;
use feedzone_analysis::display::duration_in_minutes;
use feedzone_analysis::numbers::{exact_mean, hours, median};
use feedzone_model::{DateExt, Window, labels};
use schemars::JsonSchema;
use serde::Serialize;

/// Of the 28 nights of the reference.
const FEWEST_NIGHTS: usize = 21;
/// Three short nights in a row are worth a word once they lack this many seconds together.
const NOTABLE_SHORTFALL: f64 = 3600.0;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SleepContext {
    pub status: SleepStatus,
    pub reason: Option<&'static str>,
    pub confidence: &'static str,
    pub readiness_eligible: bool,
    /// The last three nights were all below the median, by an hour or more together.
    pub repeat_context: Option<bool>,
    pub reference: ReferenceNights,
    pub recent: RecentNights,
}

labels!(SleepStatus { Assessed = "assessed", PartialRecent = "partial_recent", NotAssessed = "not_assessed" });
labels!(NightStatus { Observed = "observed", Missing = "missing", Invalid = "invalid" });

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Nights {
    pub start: NaiveDate,
    pub end: NaiveDate,
    pub observed_nights: usize,
    pub expected_nights: usize,
    pub missing_dates: Vec<NaiveDate>,
    pub invalid_dates: Vec<InvalidNight>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct InvalidNight {
    pub date: NaiveDate,
    pub reason: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ReferenceNights {
    #[serde(flatten)]
    pub counts: Nights,
    /// Null under 21 nights.
    pub median_seconds: Option<f64>,
    pub median_hours: Option<f64>,
    pub median_formatted: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct RecentNights {
    #[serde(flatten)]
    pub counts: Nights,
    pub nights: Vec<Night>,
    pub below_reference_nights: Option<usize>,
    /// Null unless all seven nights are known.
    pub mean_seconds: Option<f64>,
    pub mean_hours: Option<f64>,
    pub mean_formatted: Option<String>,
    /// What the last three nights lack against the median.
    pub latest_three_difference_sum_seconds: Option<f64>,
    /// Counted back from today.
    pub consecutive_observed_below_reference: Option<usize>,
    pub run_dates: Vec<NaiveDate>,
    /// What ended that run: `observed_not_below`, `missing`, `invalid` or `window_start`.
    pub run_boundary: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Night {
    pub date: NaiveDate,
    pub sleep_seconds: Option<f64>,
    pub sleep_hours: Option<f64>,
    pub sleep_formatted: Option<String>,
    pub status: NightStatus,
    pub reason: Option<&'static str>,
    pub below_reference: Option<bool>,
}

fn nights(inputs: &Inputs, window: Window, usual: Option<f64>) -> (Vec<Night>, Nights) {
    let night = |date: NaiveDate| {
        let sent = inputs.athlete.wellness_on(date).map(|day| day.sleep_secs);
        let seconds = sent.flatten().filter(|seconds| *seconds > 0.0 && *seconds <= 86_400.0);
        let (status, reason) = match (sent, seconds) {
            (_, Some(_)) => (NightStatus::Observed, None),
            (None, _) => (NightStatus::Missing, Some("no_record")),
            (Some(None), _) => (NightStatus::Invalid, Some("no_duration")),
            (Some(Some(_)), _) => (NightStatus::Invalid, Some("duration_out_of_range")),
        };
        Night {
            date,
            sleep_seconds: seconds,
            sleep_hours: seconds.map(hours),
            sleep_formatted: seconds.map(duration_in_minutes),
            status,
            reason,
            below_reference: seconds.zip(usual).map(|(seconds, usual)| seconds < usual),
        }
    };
    let nights: Vec<Night> = window.dates().map(night).collect();
    let with = |status| nights.iter().filter(move |night| night.status == status);
    let invalid = |night: &Night| InvalidNight { date: night.date, reason: night.reason };
    let counts = Nights {
        start: window.first,
        end: window.last,
        observed_nights: with(NightStatus::Observed).count(),
        expected_nights: nights.len(),
        missing_dates: with(NightStatus::Missing).map(|night| night.date).collect(),
        invalid_dates: with(NightStatus::Invalid).map(invalid).collect(),
    };
    (nights, counts)
}

impl SleepContext {
    pub(crate) fn of(inputs: &Inputs) -> Self {
        let (before, reference) = nights(inputs, Window::ending(inputs.today.plus(-7), 28), None);
        let usual = median(before.iter().filter_map(|night| night.sleep_seconds))
            .filter(|_| reference.observed_nights >= FEWEST_NIGHTS);
        let (week, counts) = nights(inputs, inputs.last(7), usual);
        let mean = week
            .iter()
            .map(|night| night.sleep_seconds)
            .collect::<Option<Vec<_>>>()
            .and_then(exact_mean);
        let shortfall: Option<f64> =
            week.iter().rev().take(3).map(|night| Some(usual? - night.sleep_seconds?)).sum();
        let is_below = |night: &&Night| night.below_reference == Some(true);
        let run = shortfall.map(|_| week.iter().rev().take_while(is_below).count());
        let (earlier, in_run) = week.split_at(week.len() - run.unwrap_or_default());
        let (status, reason) = match (usual, shortfall, mean) {
            (None, ..) => (SleepStatus::NotAssessed, Some("incomplete_reference")),
            (_, None, _) => (SleepStatus::NotAssessed, Some("incomplete_latest_three")),
            (.., None) => (SleepStatus::PartialRecent, Some("partial_recent_window")),
            _ => (SleepStatus::Assessed, None),
        };
        Self {
            status,
            reason,
            confidence: "low",
            readiness_eligible: false,
            repeat_context: shortfall.map(|lack| in_run.len() >= 3 && lack >= NOTABLE_SHORTFALL),
            reference: ReferenceNights {
                counts: reference,
                median_seconds: usual,
                median_hours: usual.map(hours),
                median_formatted: usual.map(duration_in_minutes),
            },
            recent: RecentNights {
                counts,
                below_reference_nights: usual.map(|_| week.iter().filter(is_below).count()),
                mean_seconds: mean,
                mean_hours: mean.map(hours),
                mean_formatted: mean.map(duration_in_minutes),
                latest_three_difference_sum_seconds: shortfall,
                consecutive_observed_below_reference: run,
                run_dates: in_run.iter().map(|night| night.date).collect(),
                run_boundary: run.map(|_| match earlier.last().map(|night| night.status) {
                    None => "window_start",
                    Some(NightStatus::Observed) => "observed_not_below",
                    Some(other) => other.as_str(),
                }),
                nights: week,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::{Case, Published, check};

    fn slept(first_reference_day: i64, recent: &[(i64, u32)]) -> serde_json::Value {
        let usual = (first_reference_day..=-7).map(|day| (day, 28_800));
        let case = usual.chain(recent.iter().copied()).fold(Case::new(), |case, (day, seconds)| {
            case.wellness(day, json!({"sleep_secs": seconds}))
        });
        case.latest()["sleep_context"].take()
    }

    #[test]
    fn three_short_nights_need_a_reference_of_21() {
        let recent = [(-3, 0), (-2, 27_600), (-1, 27_600), (0, 27_600)];
        let expected = json!({"status": "partial_recent", "repeat_context": true,
            "reference": {"median_formatted": "8h", "observed_nights": 21},
            "recent": {"latest_three_difference_sum_seconds": 3600, "mean_hours": null,
                "consecutive_observed_below_reference": 3, "run_boundary": "invalid",
                "missing_dates": ["2026-05-15", "2026-05-16", "2026-05-17"]}});
        check(&slept(-27, &recent), expected);
        let unknown = json!({"status": "not_assessed", "reason": "incomplete_reference",
            "repeat_context": null, "recent": {"run_dates": [], "below_reference_nights": null}});
        check(&slept(-26, &recent), unknown);
        check(&slept(-27, &recent[..3]), json!({"reason": "incomplete_latest_three"}));
    }
}
