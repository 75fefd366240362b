//! The last four weeks in chunks of seven days that end today, whatever day the week starts on.

use chrono::NaiveDate;
use feedzone_analysis::display::DisplayValue;
use feedzone_analysis::numbers::{exact_mean, hours, round, rounded};
use feedzone_analysis::training::capability;
use feedzone_analysis::training::days::{Days, Span};
use feedzone_analysis::training::zones::{
    HardDaysCoverage, ReportIntensity, Selection, SportSeiler, ZoneHours,
};
use feedzone_analysis::{Assessment, Inputs};
use feedzone_model::{Activity, DateExt, Wellness, Window};
use schemars::JsonSchema;
use serde::Serialize;

use crate::latest::hard_days::HardDay;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Chunk {
    /// 1 ends today.
    pub chunk: i64,
    pub start: NaiveDate,
    pub end: NaiveDate,
    pub total_hours: f64,
    pub total_tss: f64,
    /// For today's primary sport.
    pub seiler_tid_primary: Option<SportSeiler>,
    pub report_intensity: ChunkIntensity,
    pub zone_distribution: ZoneHours,
    pub hard_days: usize,
    pub hard_day_details: Vec<HardDay>,
    pub hard_days_coverage: HardDaysCoverage,
    pub wellness: WellnessSummary,
    /// Null under 2 sessions, as is `ef_mean`.
    pub durability_mean: Option<f64>,
    pub durability_qualifying: usize,
    pub ef_mean: Option<f64>,
    pub ef_qualifying: usize,
    pub hrrc_mean: Option<f64>,
    pub hrrc_qualifying: usize,
    pub avg_hrv: Option<f64>,
    pub avg_resting_hr: Option<f64>,
    pub avg_sleep_hours: Option<f64>,
    pub wellness_days: WellnessDays,
    pub ctl_end: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum ChunkIntensity {
    Own(Selection),
    /// Where the same is written already.
    Same {
        r#ref: &'static str,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct WellnessDays {
    pub hrv: usize,
    pub resting_hr: usize,
    pub sleep: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct WellnessSummary {
    pub start: NaiveDate,
    pub end: NaiveDate,
    pub hrv: Spread,
    pub resting_hr: Spread,
    pub sleep_hours: Spread,
    /// 1 (great) to 4 (poor).
    pub sleep_quality: Spread,
    pub weight_kg: WeightSpread,
    pub weight_display: WeightSpreadDisplay,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Spread {
    pub avg: Option<f64>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub days: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct WeightSpread {
    #[serde(flatten)]
    pub spread: Spread,
    pub latest: Option<f64>,
    pub latest_date: Option<NaiveDate>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct WeightSpreadDisplay {
    pub avg: Option<DisplayValue>,
    pub min: Option<DisplayValue>,
    pub max: Option<DisplayValue>,
    pub latest: Option<DisplayValue>,
}

type Reading = fn(&Wellness) -> Option<f64>;
const RESTING_HR: Reading = |day| positive(day.resting_hr);
const SLEEP_HOURS: Reading = |day| positive(day.sleep_secs).map(|seconds| seconds / 3600.0);
const WEIGHT: Reading = |day| positive(day.weight);

fn positive(value: Option<f64>) -> Option<f64> {
    value.filter(|value| *value > 0.0)
}

impl Spread {
    fn of(span: Span, read: Reading) -> Self {
        Self {
            avg: rounded(exact_mean(span.readings(read)), 2),
            min: rounded(span.readings(read).reduce(f64::min), 2),
            max: rounded(span.readings(read).reduce(f64::max), 2),
            days: span.readings(read).count(),
        }
    }
}

impl WellnessSummary {
    pub(crate) fn of(inputs: &Inputs, days: &Days, window: Window) -> Self {
        let (span, records) = (days.within(window), inputs.athlete.wellness_in(window));
        let weighed = records.iter().rev().find_map(|day| Some((WEIGHT(day)?, day.date)));
        let (spread, (latest, latest_date)) = (Spread::of(span, WEIGHT), weighed.unzip());
        let [avg, min, max, shown] = [spread.avg, spread.min, spread.max, latest]
            .map(|kg| kg.map(|kg| DisplayValue::weight(kg, inputs.units())));
        Self {
            start: window.first,
            end: window.last,
            hrv: Spread::of(span, Wellness::valid_hrv),
            resting_hr: Spread::of(span, RESTING_HR),
            sleep_hours: Spread::of(span, SLEEP_HOURS),
            sleep_quality: Spread::of(span, |day| positive(day.sleep_quality)),
            weight_kg: WeightSpread { spread, latest: rounded(latest, 2), latest_date },
            weight_display: WeightSpreadDisplay { avg, min, max, latest: shown },
        }
    }
}

/// Newest first.
pub(crate) fn of(inputs: &Inputs, days: &Days, assessment: &Assessment) -> Vec<Chunk> {
    let chunk = |chunk: i64| {
        let window = Window::ending(inputs.today.plus(-7 * (chunk - 1)), 7);
        let span = days.within(window);
        let sessions = |read: fn(&Activity) -> Option<f64>, fewest: usize, decimals: usize| {
            let values: Vec<f64> = span.activities().filter_map(read).collect();
            let count = values.len();
            (rounded(exact_mean(values).filter(|_| count >= fewest), decimals), count)
        };
        let (durability_mean, durability_qualifying) =
            sessions(capability::steady_decoupling, 2, 2);
        let (ef_mean, ef_qualifying) = sessions(capability::steady_efficiency, 2, 2);
        let (hrrc_mean, hrrc_qualifying) = sessions(capability::hr_recovery, 1, 1);
        let average = |read: Reading, decimals| rounded(exact_mean(span.readings(read)), decimals);
        let selection = ReportIntensity::of(inputs, window.last, 1).selection;
        let wellness = WellnessSummary::of(inputs, days, window);
        let hard_day_details: Vec<_> =
            span.0.iter().filter_map(|day| HardDay::of(inputs, day)).collect();
        let ctl_then = inputs.athlete.wellness_on(window.last).and_then(|day| day.ctl);
        Chunk {
            chunk,
            start: window.first,
            end: window.last,
            total_hours: hours(span.moving_time()),
            total_tss: round(span.load(), 0),
            seiler_tid_primary: assessment
                .load
                .primary_sport
                .map(|sport| SportSeiler::of(inputs, span, sport)),
            report_intensity: if selection == assessment.intensity.report_intensity_7d.selection {
                ChunkIntensity::Same { r#ref: "derived_metrics.report_intensity_7d" }
            } else {
                ChunkIntensity::Own(selection)
            },
            zone_distribution: ZoneHours::of(span.zones()),
            hard_days: hard_day_details.len(),
            hard_day_details,
            hard_days_coverage: HardDaysCoverage::of(span),
            durability_mean,
            durability_qualifying,
            ef_mean,
            ef_qualifying,
            hrrc_mean,
            hrrc_qualifying,
            avg_hrv: average(Wellness::valid_hrv, 1),
            avg_resting_hr: average(RESTING_HR, 1),
            avg_sleep_hours: average(SLEEP_HOURS, 2),
            wellness_days: WellnessDays {
                hrv: wellness.hrv.days,
                resting_hr: wellness.resting_hr.days,
                sleep: wellness.sleep_hours.days,
            },
            wellness,
            ctl_end: if chunk == 1 { assessment.fitness.ctl } else { ctl_then },
        }
    };
    (1..=4).map(chunk).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::{Case, Published, check};

    fn ride(load: u32, [easy, middle, hard]: [u32; 3]) -> serde_json::Value {
        json!({"load": load, "moving_time": easy + middle + hard, "power_zone_times": [
            {"id": "Z2", "secs": easy}, {"id": "Z3", "secs": middle}, {"id": "Z5", "secs": hard},
            {"id": "SS", "secs": 999}]})
    }

    #[test]
    fn a_chunk_says_why_a_day_was_hard() {
        let easy = json!({"paired_activity_id": "a1",
            "steps": [{"duration": 60, "power": {"units": "%ftp", "value": 70}}]});
        let case = Case::new()
            .activity(-7, ride(80, [1800, 1800, 0]))
            .activity(-13, json!({"sport": "Yoga", "moving_time": 1800}))
            .event(-7, easy)
            .wellness(-7, json!({"hrv": 60, "weight": 70, "ctl": 41.25}))
            .wellness(-8, json!({"hrv": 65, "weight": 71}))
            .wellness(-9, json!({"hrv": 300, "sleep_secs": 27000}));
        let expected = json!({"start": "2026-05-08", "end": "2026-05-14", "total_hours": 1.5,
            "total_tss": 80, "hard_days": 1, "avg_hrv": 62.5, "ctl_end": 41.25,
            "wellness_days": {"hrv": 2, "resting_hr": 0, "sleep": 1},
            "wellness": {"weight_kg": {"avg": 70.5, "max": 71, "latest": 70, "latest_date": "2026-05-14"}},
            "hard_days_coverage": {"days_with_activity": 2, "days_without_zone_data": 1, "status": "partial"},
            "report_intensity": {"selected": {"cycling": "plt"}},
            "hard_day_details": [{"power_z3_only_non_intensity": true,
                "triggers": [{"basis": "power", "rung": "z3+", "seconds": 1800, "threshold_s": 1800}]}]});
        let chunks = &case.latest()["rolling_7d_chunks"];
        check(&chunks[1], expected);
        assert_eq!(
            chunks[0]["report_intensity"],
            json!({"ref": "derived_metrics.report_intensity_7d"})
        );
    }

    #[test]
    fn sports_are_selected_by_load_time_and_week() {
        let run = json!({"sport": "Run", "load": 20, "moving_time": 5400, "hr_zone_times": [3000, 0, 0, 0, 0]});
        let case = Case::new()
            .activity(0, ride(200, [8000, 500, 1500]))
            .activity(-1, json!({"sport": "Swim", "load": 10, "moving_time": 900}))
            .activity(-2, json!({"sport": "Walk", "load": 500, "moving_time": 50000}))
            .activity(-8, ride(200, [8000, 500, 1500]))
            .activity(-20, run);
        let metrics = &case.latest()["derived_metrics"];
        // The weeks hold 10900, 10000 and 5400 s, so the run leads one with over half the median.
        // The index is log10(0.8 / 0.05 * 0.15 * 100).
        let month = json!({"selected": {"cycling": "pltw", "running": "w", "swimming": "<absent>"},
            "guard": [3, 10000], "tid": {"cycling": {"p7": [80, 5, 15, 2.38, "Polarized"]}},
            "sports": {"cycling": [2, 400, 20000, 2, {"p7": [16000, 1000, 3000, 2, 2]}],
                "running": [1, 20, 5400, 1, {"h5": [3000, 0, 0, 1, 1]}, {"unaligned": ["h5"]}]}});
        check(&metrics["report_intensity_28d"], month);
        let lines = json!([{"sport": "cycling", "status": "complete_observed_sessions", "pi_delta": 0,
            "drift": "consistent"}, {"sport": "running", "status": "unavailable_or_partial"}]);
        check(&metrics["capability"]["report_intensity_comparison"]["lines"], lines);

        let gappy = case.activity(-3, json!({"moving_time": 100})).latest();
        let week = json!({"selected": {"cycling": "pt"}, "guard": "<absent>",
            "sports": {"swimming": [1, 10, 900, 1, {}, {"indeterminate": true}]}});
        check(&gappy["derived_metrics"]["report_intensity_7d"], week);
    }
}
