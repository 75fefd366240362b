//! What the athlete has held at race-like durations in the last six weeks.

use chrono::NaiveDate;
use feedzone_model::{Athlete, Curve, DateExt, Family, SportCurves, labels};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::Sources;
use super::curves::{DateRange, SUSTAINED_DAYS, anchor_key, curve_windows, percent_over};
use crate::inputs::ftp::Series;
use crate::numbers::{first_largest, nonzero, round, round_to_i64, rounded};
use crate::{Inputs, Source};

/// The share of FTP that can be held for so many seconds. By Allen and Coggan, FTP is the power of
/// an hour and 95% of the best 20 minutes; the rest are rules of thumb within their training
/// levels. Section 11's table, with the hour at 86%, is too low throughout.
const COGGAN_FACTORS: [(u32, f64); 7] =
    [(300, 1.15), (600, 1.10), (1200, 1.05), (1800, 1.03), (3600, 1.0), (5400, 0.94), (7200, 0.90)];
const ERGOMETER_DURATIONS: [u32; 6] = [60, 120, 300, 600, 1200, 1800];

/// The families that have a profile, each with its outdoor and its virtual activity type.
const SPORTS: [(Family, [&str; 2]); 3] = [
    (Family::Cycling, ["Ride", "VirtualRide"]),
    (Family::Ski, ["NordicSki", "VirtualSki"]),
    (Family::Rowing, ["Rowing", "VirtualRow"]),
];

/// A sport is absent unless it was done in the window. With none, there is only a note and the window.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Sustainability {
    pub note: Option<&'static str>,
    pub window: ProfileWindow,
    #[serde(flatten)]
    pub weight: Option<ProfileWeight>,
    pub cycling: Option<SportProfile>,
    pub ski: Option<SportProfile>,
    pub rowing: Option<SportProfile>,
    /// The curves could not be fetched in this run, so any values are from an earlier one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stale: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ProfileWindow {
    pub days: i64,
    #[serde(flatten)]
    pub dates: DateRange,
}

/// The weight behind every value per kilogram.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ProfileWeight {
    pub weight_kg: Option<f64>,
    pub weight_source: Option<ProfileWeightSource>,
}

labels!(
    /// A weigh-in of the last 7 days, one of the last 28, or the athlete's settings.
    ProfileWeightSource {
        WellnessRecent = "wellness_recent",
        WellnessExtended = "wellness_extended",
        AthleteProfile = "athlete_profile",
    }
);

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SportProfile {
    /// By duration: `300s`, `600s`, ... Null when fewer than 2 have a reading.
    pub anchors: Option<IndexMap<String, SustainedEffort>>,
    /// The share of the durations that have a power reading.
    pub coverage_ratio: f64,
    #[serde(flatten)]
    pub model: Option<CyclingModel>,
    /// Why there are no anchors.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct CyclingModel {
    /// The outdoor setting, else the indoor one; never an estimate.
    pub ftp_used: Option<f64>,
    /// Joules.
    pub w_prime_used: Option<i64>,
    /// Days since that FTP changed. Null until a change has been seen.
    pub ftp_staleness_days: Option<i64>,
    pub model_trust_note: &'static str,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SustainedEffort {
    pub actual_watts: Option<f64>,
    pub actual_wpkg: Option<f64>,
    /// The highest for this duration, which need not come from the same effort as the watts.
    pub actual_hr: Option<i64>,
    pub pct_lthr: Option<f64>,
    pub source: Option<PowerSource>,
    #[serde(flatten)]
    pub modelled: Option<ModelledPower>,
}

labels!(PowerSource {
    Outdoor = "observed_outdoor",
    Indoor = "observed_indoor",
    Unspecified = "observed",
});

/// What two models expect of a cyclist.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ModelledPower {
    /// A fixed share of FTP for the duration.
    pub coggan_watts: Option<i64>,
    pub coggan_wpkg: Option<f64>,
    /// FTP plus W′ over the duration (Skiba et al. 2012, with FTP for critical power).
    pub cp_model_watts: Option<i64>,
    pub cp_model_wpkg: Option<f64>,
    /// How far the actual watts are above `cp_model_watts`.
    pub model_divergence_pct: Option<f64>,
}

/// The activity types whose 42-day curves are needed.
pub fn sustained_types(athlete: &Athlete, today: NaiveDate) -> Vec<&'static str> {
    let active = SPORTS.into_iter().filter(|(family, _)| is_active(athlete, *family, today));
    active.flat_map(|(_, types)| types).collect()
}

fn is_active(athlete: &Athlete, family: Family, today: NaiveDate) -> bool {
    let activities = athlete.activities_in(curve_windows(today).sustained);
    activities.iter().any(|activity| activity.family() == family)
}

impl Sustainability {
    pub(super) fn of(inputs: &Inputs, sources: Sources) -> Self {
        let weight = ProfileWeight::of(inputs);
        let profiles = SPORTS.map(|(family, types)| {
            let sport = Sport {
                curves: types.map(|sport| inputs.athlete.curves.sustained.get(sport)),
                lthr: sources.thresholds.sports.get(&family).and_then(|sport| sport.lthr),
                model: (family == Family::Cycling).then(|| CyclingModel::of(sources, inputs.today)),
                weight,
            };
            is_active(inputs.athlete, family, inputs.today).then(|| sport.profile())
        });
        let any = profiles.iter().any(Option::is_some);
        let [cycling, ski, rowing] = profiles;
        Self {
            note: (!any)
                .then_some("No data: there was no cycling, skiing or rowing in the window."),
            window: ProfileWindow {
                days: SUSTAINED_DAYS,
                dates: curve_windows(inputs.today).sustained.into(),
            },
            weight: any.then_some(weight),
            cycling,
            ski,
            rowing,
            stale: any && inputs.is_stale(Source::Curves),
        }
    }
}

impl ProfileWeight {
    fn of(inputs: &Inputs) -> Self {
        let weigh_in = |days| {
            let records = inputs.athlete.wellness_in(inputs.last(days));
            records.iter().rev().find_map(|day| nonzero(day.weight))
        };
        let (weight, weight_source) = [
            (weigh_in(7), ProfileWeightSource::WellnessRecent),
            (weigh_in(28), ProfileWeightSource::WellnessExtended),
            (inputs.athlete.profile.weight, ProfileWeightSource::AthleteProfile),
        ]
        .into_iter()
        .find_map(|(weight, source)| Some((weight?, source)))
        .unzip();
        Self { weight_kg: rounded(weight, 1), weight_source }
    }

    fn per_kilogram(self, watts: Option<f64>) -> Option<f64> {
        Some(round(watts? / self.weight_kg.filter(|kg| *kg > 0.0)?, 2))
    }
}

impl CyclingModel {
    fn of(sources: Sources, today: NaiveDate) -> Self {
        let (series, ftp_used) = (sources.thresholds.cycling())
            .and_then(|cycling| {
                let outdoor = cycling.ftp.map(|ftp| (Series::Outdoor, ftp));
                outdoor.or(cycling.ftp_indoor.map(|ftp| (Series::Indoor, ftp)))
            })
            .unzip();
        let entries = series.map(|series| sources.ftp_log.entries(series)).unwrap_or_default();
        // The first entry is only the day on which logging began.
        let last_change = entries.last().filter(|_| entries.len() >= 2);
        Self {
            ftp_used,
            w_prime_used: sources.thresholds.w_prime,
            ftp_staleness_days: last_change.map(|(date, _)| today.days_since(*date)),
            model_trust_note: "Trust the CP model up to 20 minutes, the Coggan factors from 60, \
                               and both at 30. model_divergence_pct is (actual - CP model) / CP \
                               model. Above 0 on short efforts, it suggests high anaerobic \
                               capacity or an outdated W'. Indoor bests run about 3-5% lower.",
        }
    }

    fn expects(&self, seconds: u32, actual: Option<f64>, weight: ProfileWeight) -> ModelledPower {
        let factor = COGGAN_FACTORS.iter().find(|(duration, _)| *duration == seconds);
        let coggan = self.ftp_used.zip(factor).map(|(ftp, (_, factor))| ftp * factor);
        let reserve = nonzero(self.w_prime_used.map(|joules| joules as f64));
        let critical =
            self.ftp_used.zip(reserve).map(|(ftp, joules)| ftp + joules / f64::from(seconds));
        let [coggan, critical] = [coggan, critical].map(|watts| watts.map(f64::round_ties_even));
        ModelledPower {
            coggan_watts: coggan.map(round_to_i64),
            coggan_wpkg: weight.per_kilogram(coggan),
            cp_model_watts: critical.map(round_to_i64),
            cp_model_wpkg: weight.per_kilogram(critical),
            model_divergence_pct: percent_over(actual, critical),
        }
    }
}

/// What one family's profile is made from.
struct Sport<'a> {
    /// Outdoor, then virtual.
    curves: [Option<&'a SportCurves>; 2],
    lthr: Option<f64>,
    /// Present for cycling alone.
    model: Option<CyclingModel>,
    weight: ProfileWeight,
}

impl Sport<'_> {
    fn profile(self) -> SportProfile {
        let cycling_durations = COGGAN_FACTORS.map(|(seconds, _)| seconds);
        let durations: &[u32] =
            if self.model.is_some() { &cycling_durations } else { &ERGOMETER_DURATIONS };
        let anchors: IndexMap<_, _> =
            durations.iter().map(|&seconds| (anchor_key(seconds), self.effort(seconds))).collect();
        let observed = anchors.values().filter(|effort| effort.actual_watts.is_some()).count();
        let coverage_ratio = round(observed as f64 / anchors.len() as f64, 2);
        let readings = (anchors.values())
            .filter(|effort| effort.actual_watts.is_some() || effort.actual_hr.is_some());
        if readings.count() < 2 {
            let note = Some("Too few readings: at least 2 durations need power or heart rate.");
            return SportProfile { anchors: None, coverage_ratio, model: None, note };
        }
        SportProfile { anchors: Some(anchors), coverage_ratio, model: self.model, note: None }
    }

    fn effort(&self, seconds: u32) -> SustainedEffort {
        let best = |curve: fn(&SportCurves) -> Option<&Curve>| {
            let readings =
                (self.curves.into_iter().zip([PowerSource::Outdoor, PowerSource::Indoor]))
                    .filter_map(|(curves, source)| Some((curve(curves?)?.at(seconds)?, source)));
            first_largest(readings, |(reading, _)| *reading)
        };
        let (actual_watts, source) = best(|curves| curves.power.as_ref()).unzip();
        let actual_hr =
            best(|curves| curves.heart_rate.as_ref()).map(|(rate, _)| round_to_i64(rate));
        let lthr = self.lthr.filter(|lthr| *lthr > 0.0);
        SustainedEffort {
            actual_watts,
            actual_wpkg: self.weight.per_kilogram(actual_watts),
            actual_hr,
            pct_lthr: actual_hr.zip(lthr).map(|(rate, lthr)| round(rate as f64 / lthr * 100.0, 1)),
            source: if self.model.is_some() {
                source
            } else {
                source.and(Some(PowerSource::Unspecified))
            },
            modelled: self
                .model
                .as_ref()
                .map(|model| model.expects(seconds, actual_watts, self.weight)),
        }
    }
}
