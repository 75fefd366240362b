//! How the training of the last weeks is spread over the zones.

use feedzone_model::{Family, labels};
use schemars::JsonSchema;
use serde::Serialize;

use super::{ReportIntensity, Seiler, SportSeiler, TimeInZones, ZoneHours};
use crate::Inputs;
use crate::numbers::round;
use crate::training::days::{Days, Span};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Intensity {
    /// Hours by zone in 7 days.
    pub zone_distribution_7d: ZoneHours,
    /// The share of that time in zone 3.
    pub grey_zone_percentage: Option<f64>,
    pub grey_zone_note: &'static str,
    /// The share of that time in zone 4 and above.
    pub quality_intensity_percentage: Option<f64>,
    pub quality_intensity_note: &'static str,
    /// The share of that time in zones 1 and 2, from 0 to 1.
    pub easy_time_ratio: Option<f64>,
    pub easy_time_ratio_note: &'static str,
    /// In the training week so far, which is not a rolling seven days.
    pub hard_days_this_week: usize,
    pub hard_days_coverage: HardDaysCoverage,
    pub hard_days_note: &'static str,
    pub seiler_tid_7d: Seiler,
    pub seiler_tid_7d_primary: Option<SportSeiler>,
    pub seiler_tid_28d: Seiler,
    /// For the primary sport of the last 7 days.
    pub seiler_tid_28d_primary: Option<SportSeiler>,
    pub report_intensity_7d: ReportIntensity,
    pub report_intensity_28d: ReportIntensity,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct HardDaysCoverage {
    pub days_with_activity: usize,
    /// Such a day may have been hard without being counted.
    pub days_without_zone_data: usize,
    pub status: CoverageStatus,
}

labels!(CoverageStatus {
    NoActivities = "no_activities",
    Unknown = "unknown",
    Partial = "partial",
    Complete = "complete",
});

impl HardDaysCoverage {
    pub fn of(span: Span) -> Self {
        let active = || span.0.iter().filter(|day| !day.activities.is_empty());
        let (all, without) =
            (active().count(), active().filter(|day| day.zones.basis().is_none()).count());
        let status = match (all, without) {
            (0, _) => CoverageStatus::NoActivities,
            (_, 0) => CoverageStatus::Complete,
            _ if without == all => CoverageStatus::Unknown,
            _ => CoverageStatus::Partial,
        };
        Self { days_with_activity: all, days_without_zone_data: without, status }
    }
}

impl SportSeiler {
    pub fn of(inputs: &Inputs, span: Span, sport: Family) -> Self {
        let activities = span.activities().filter(|activity| activity.family() == sport);
        let time = activities.map(|activity| TimeInZones::of(activity, inputs.options)).sum();
        Self { distribution: Seiler::of(time), sport }
    }
}

impl Intensity {
    pub fn of(inputs: &Inputs, days: &Days, primary_sport: Option<Family>) -> Self {
        let (week, month) = (days.within(inputs.last(7)), days.within(inputs.last(28)));
        let [primary_7d, primary_28d] =
            [week, month].map(|span| Some(SportSeiler::of(inputs, span, primary_sport?)));
        let time = week.zones();
        let [_, grey, quality] = time.percentages();
        Self {
            zone_distribution_7d: ZoneHours::of(time),
            grey_zone_percentage: grey,
            grey_zone_note: "Percent of the time spent in Z3 (tempo). Polarized training keeps it low.",
            quality_intensity_percentage: quality,
            quality_intensity_note: "Percent of the time spent in Z4 and above. Aim for about 20%.",
            easy_time_ratio: time.fractions().map(|[easy, ..]| round(easy, 2)),
            easy_time_ratio_note: "Share of the time spent in Z1 and Z2. Aim for about 0.8 (80%).",
            hard_days_this_week: days.within(inputs.training_week()).hard_days().count(),
            hard_days_coverage: HardDaysCoverage::of(days.within(inputs.training_week())),
            hard_days_note: "After Seiler and Foster, a day is hard once it reaches any of these. \
                By power: 30 min in Z3+, 10 min in Z4+, 5 min in Z5+, 2 min in Z6+ or 1 min in Z7. \
                By heart rate: 10 min in Z4+ or 5 min in Z5+. In history.json, days judged on heart \
                rate have intensity_basis 'hr'.",
            seiler_tid_7d: Seiler::of(time),
            seiler_tid_7d_primary: primary_7d,
            seiler_tid_28d: Seiler::of(month.zones()),
            seiler_tid_28d_primary: primary_28d,
            report_intensity_7d: ReportIntensity::of(inputs, inputs.today, 1),
            report_intensity_28d: ReportIntensity::of(inputs, inputs.today, 4),
        }
    }
}
