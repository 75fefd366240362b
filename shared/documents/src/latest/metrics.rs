//! `derived_metrics`: every computed number, gathered in one flat object.

use feedzone_analysis::body::recovery::Recovery;
use feedzone_analysis::inputs::ftp::{FtpLog, Series};
use feedzone_analysis::season::phase::{Phase, PhaseDetection, Reason};
use feedzone_analysis::season::time_of_year::TimeOfYear;
use feedzone_analysis::training::capability::Capability;
use feedzone_analysis::training::days::Days;
use feedzone_analysis::training::load::Load;
use feedzone_analysis::training::thresholds;
use feedzone_analysis::training::zones::Intensity;
use feedzone_analysis::{Assessment, Inputs};
use feedzone_model::{DateExt, Wellness, labels};
use schemars::JsonSchema;
use serde::Serialize;

use crate::ftp_history::{Benchmark, LoggedDays};
use crate::latest::consistency::Consistency;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct DerivedMetrics {
    #[serde(flatten)]
    pub recovery: Recovery,
    #[serde(flatten)]
    pub load: Load,
    #[serde(flatten)]
    pub intensity: Intensity,
    /// Trends of decoupling, efficiency, heart-rate recovery, best efforts and DFA a1.
    pub capability: Capability,
    #[serde(flatten)]
    pub consistency: Consistency,
    /// Section 11's reading of the weeks behind. The coach plans by `stage`.
    pub phase_detection: PhaseDetection,
    /// A copy of `phase_detection.phase`.
    pub phase_detected: Option<Phase>,
    /// A copy of `phase_detection.reason_codes`.
    #[schemars(with = "Vec<String>")]
    pub phase_triggers: Vec<Reason>,
    /// By the northern hemisphere's calendar.
    pub seasonal_context: TimeOfYear,
    pub benchmark_indoor: Benchmark,
    pub benchmark_outdoor: Benchmark,
    /// Intervals.icu's estimate of FTP, in watts.
    pub eftp: Option<f64>,
    /// Its estimate of the work that is possible above that, in joules.
    pub w_prime: Option<i64>,
    pub w_prime_kj: Option<f64>,
    /// Its estimate of the highest power, in watts.
    pub p_max: Option<i64>,
    pub power_model_source: PowerModelSource,
    /// The newest of 28 days, as the device gave it.
    pub vo2max: Option<f64>,
    pub calculation_timestamp: String,
    pub data_quality: DataQuality,
}

/// How much data the numbers rest on.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct DataQuality {
    /// Valid readings in the last 7 days.
    pub hrv_data_points: usize,
    pub rhr_data_points: usize,
    pub activities_7d: usize,
    pub activities_28d: usize,
    /// Workouts and races on the calendar of the last 7 days, done or not.
    pub planned_workouts_7d: usize,
    pub ftp_history_days: LoggedDays,
    /// From the first activity of the last three years to today, both counted.
    pub history_days: i64,
    /// Activities whose details Strava hides.
    pub strava_stubs_28d: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strava_stubs_note: Option<&'static str>,
}

labels!(PowerModelSource { Wellness = "wellness.sportInfo", Unavailable = "unavailable" });

impl DerivedMetrics {
    pub(super) fn of(inputs: &Inputs, assessment: &Assessment, days: &Days) -> Self {
        let Assessment { thresholds, ftp_log, detected_phase: phase, .. } = assessment;
        Self {
            recovery: assessment.recovery.clone(),
            load: assessment.load.clone(),
            intensity: assessment.intensity.clone(),
            capability: assessment.capability.clone(),
            consistency: Consistency::of(inputs),
            phase_detected: phase.phase,
            phase_triggers: phase.reason_codes.clone(),
            phase_detection: phase.clone(),
            seasonal_context: TimeOfYear::on(inputs.today),
            benchmark_indoor: Benchmark::of(Series::Indoor, ftp_log, thresholds, inputs.today),
            benchmark_outdoor: Benchmark::of(Series::Outdoor, ftp_log, thresholds, inputs.today),
            eftp: thresholds.eftp,
            w_prime: thresholds.w_prime,
            w_prime_kj: thresholds.w_prime_kj,
            p_max: thresholds.p_max,
            power_model_source: thresholds::power_model(inputs)
                .map_or(PowerModelSource::Unavailable, |_| PowerModelSource::Wellness),
            vo2max: thresholds.vo2max,
            calculation_timestamp: inputs.timestamp(),
            data_quality: DataQuality::of(inputs, days, ftp_log),
        }
    }
}

impl DataQuality {
    fn of(inputs: &Inputs, days: &Days, ftp_log: &FtpLog) -> Self {
        let (week, month) = (days.within(inputs.last(7)), days.within(inputs.last(28)));
        let stubs = month.activities().filter(|it| it.is_stub() && it.is_from_strava()).count();
        Self {
            hrv_data_points: week.readings(Wellness::valid_hrv).count(),
            rhr_data_points: week.readings(Wellness::valid_resting_hr).count(),
            activities_7d: week.activities().count(),
            activities_28d: month.activities().count(),
            planned_workouts_7d: inputs.sessions(inputs.last(7)).count(),
            ftp_history_days: LoggedDays::of(ftp_log, inputs.today),
            history_days: days
                .first_training_day
                .map_or(0, |first| inputs.today.days_since(first) + 1),
            strava_stubs_28d: stubs,
            strava_stubs_note: (stubs > 0).then_some(
                "Strava does not allow these activities to be passed on. Their load is counted, \
                but their sport, time and zones are unknown.",
            ),
        }
    }
}
