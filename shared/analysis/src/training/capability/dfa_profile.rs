//! Threshold estimates from the DFA a1 of recent sessions.

use std::cmp::Reverse;

use chrono::NaiveDate;
use feedzone_model::{Activity, Family, labels};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use crate::Inputs;
use crate::details::dfa::{BandShares, Crossing, Dfa, Marker, Reason};
use crate::details::{self, has_details};
use crate::numbers::{mean, round_to_i64, rounded};

const SAMPLE_SIZE: usize = 7;
const FEWEST_FOR_ESTIMATE: usize = 3;

type Recording<'a> = (&'a Activity, &'a Dfa);

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct DfaProfile {
    /// The newest sufficient session, else the newest.
    pub latest_session: LatestDfaSession,
    /// Each family's 7 newest sufficient sessions.
    pub trailing_by_sport: IndexMap<Family, DfaTrailing>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct LatestDfaSession {
    pub activity_id: String,
    pub date: NaiveDate,
    pub name: String,
    pub sport: String,
    /// The markers are validated for this sport, which holds for cycling alone.
    pub validated: bool,
    pub avg: Option<f64>,
    pub tiz_split_pct: Option<BandShares>,
    pub drift_delta: Option<f64>,
    pub drift_interpretable: Option<bool>,
    /// The valid share of the recording.
    pub quality_pct: f64,
    pub sufficient: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct DfaTrailing {
    pub n_sessions: usize,
    /// The oldest and the newest date.
    pub date_range: [NaiveDate; 2],
    pub avg_dfa_a1: Option<f64>,
    /// Over the sessions whose drift is interpretable.
    pub drift_delta_mean: Option<f64>,
    /// Sessions that stayed at the marker for a minute or more.
    pub easy_guard_crossing_sessions: usize,
    pub lt1_crossing_sessions: usize,
    pub lt2_crossing_sessions: usize,
    /// Those of them with clean data and steady power.
    pub easy_guard_eligible_sessions: usize,
    pub lt1_eligible_sessions: usize,
    pub lt2_eligible_sessions: usize,
    /// A ceiling for easy riding, not a threshold. An estimate needs 3 eligible sessions.
    pub easy_guard_estimate: Option<MarkerEstimate>,
    pub easy_guard_reason: Reason,
    pub lt1_estimate: Option<MarkerEstimate>,
    pub lt1_reason: Reason,
    pub lt2_estimate: Option<MarkerEstimate>,
    pub lt2_reason: Reason,
    pub quality_avg_pct: Option<f64>,
    pub validated: bool,
    /// In the better supported of the two thresholds.
    pub confidence: Option<DfaConfidence>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

labels!(DfaConfidence { Low = "low", Moderate = "moderate", High = "high" });

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct MarkerEstimate {
    pub marker_dfa_a1: f64,
    pub hr: Option<i64>,
    #[serde(flatten)]
    pub watts: EstimatedWatts,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum EstimatedWatts {
    /// For cycling, where indoor power runs lower.
    ByPlace {
        watts_outdoor: Option<i64>,
        watts_indoor: Option<i64>,
        n_sessions: usize,
        n_sessions_outdoor: usize,
        n_sessions_indoor: usize,
    },
    Pooled {
        watts: Option<i64>,
        n_sessions: usize,
    },
}

impl DfaProfile {
    pub(super) fn of(inputs: &Inputs) -> Option<Self> {
        let recordings = (inputs.athlete.activities_in(details::window(inputs.today)).iter())
            .filter(|activity| has_details(activity, inputs.today))
            .filter_map(|activity| Some((activity, inputs.details.of(activity)?.dfa.as_ref()?)));
        let sufficient = recordings.clone().filter(|(_, dfa)| dfa.quality.sufficient);
        let latest = sufficient.clone().chain(recordings).next()?;
        let mut samples: IndexMap<Family, Vec<Recording>> = IndexMap::new();
        for recording in sufficient {
            let sample = samples.entry(recording.0.family()).or_default();
            if sample.len() < SAMPLE_SIZE {
                sample.push(recording);
            }
        }
        let trailing_by_sport = (samples.into_iter())
            .filter_map(|(family, sample)| Some((family, DfaTrailing::of(family, &sample)?)))
            .collect();
        Some(Self { latest_session: LatestDfaSession::of(latest), trailing_by_sport })
    }
}

impl LatestDfaSession {
    fn of((session, dfa): Recording) -> Self {
        Self {
            activity_id: session.id.clone().unwrap_or_default(),
            date: session.date(),
            name: session.name.clone().unwrap_or_default(),
            sport: session.sport.clone().unwrap_or_default(),
            validated: session.family() == Family::Cycling,
            avg: dfa.avg,
            tiz_split_pct: dfa.shares(),
            drift_delta: dfa.drift.as_ref().map(|drift| drift.delta),
            drift_interpretable: dfa.drift.as_ref().map(|drift| drift.interpretable),
            quality_pct: dfa.quality.valid_pct,
            sufficient: dfa.quality.sufficient,
        }
    }
}

impl DfaTrailing {
    /// `sample` runs newest first.
    fn of(family: Family, sample: &[Recording]) -> Option<Self> {
        let average = |value: fn(&Dfa) -> Option<f64>, decimals| {
            rounded(mean(sample.iter().filter_map(|(_, dfa)| value(dfa))), decimals)
        };
        let drift = |dfa: &Dfa| Some(dfa.drift.as_ref().filter(|drift| drift.interpretable)?.delta);
        let validated = family == Family::Cycling;
        let [easy_guard, lt1, lt2] = [Marker::EasyGuard, Marker::Lt1, Marker::Lt2]
            .map(|marker| Evidence::of(marker, sample));
        Some(Self {
            n_sessions: sample.len(),
            date_range: [sample.last()?.0.date(), sample.first()?.0.date()],
            avg_dfa_a1: average(|dfa| dfa.avg, 3),
            drift_delta_mean: average(drift, 3),
            easy_guard_crossing_sessions: easy_guard.sustained.len(),
            lt1_crossing_sessions: lt1.sustained.len(),
            lt2_crossing_sessions: lt2.sustained.len(),
            easy_guard_eligible_sessions: easy_guard.eligible.len(),
            lt1_eligible_sessions: lt1.eligible.len(),
            lt2_eligible_sessions: lt2.eligible.len(),
            easy_guard_estimate: easy_guard.estimate(family),
            easy_guard_reason: easy_guard.reason(),
            lt1_estimate: lt1.estimate(family),
            lt1_reason: lt1.reason(),
            lt2_estimate: lt2.estimate(family),
            lt2_reason: lt2.reason(),
            quality_avg_pct: average(|dfa| Some(dfa.quality.valid_pct), 1),
            validated,
            confidence: match lt1.eligible.len().max(lt2.eligible.len()) {
                6.. => Some(DfaConfidence::High),
                4.. => Some(DfaConfidence::Moderate),
                FEWEST_FOR_ESTIMATE.. => Some(DfaConfidence::Low),
                _ => None,
            },
            note: (!validated).then(|| {
                format!(
                    "The 0.75 and 0.5 markers are validated for cycling only. For {} they are \
                     for information.",
                    family.name()
                )
            }),
        })
    }
}

/// What a family's sessions say of one marker.
struct Evidence<'a> {
    marker: Marker,
    fleeting: Vec<&'a Crossing>,
    sustained: Vec<&'a Crossing>,
    /// The sustained crossings that are fit to estimate from.
    eligible: Vec<(&'a Activity, &'a Crossing)>,
}

impl<'a> Evidence<'a> {
    fn of(marker: Marker, sample: &[Recording<'a>]) -> Self {
        let crossings =
            sample.iter().filter_map(|&(session, dfa)| Some((session, dfa.crossing(marker)?)));
        let (sustained, fleeting) = (crossings.clone().map(|(_, crossing)| crossing))
            .partition(|crossing| crossing.reason == Reason::Ok);
        let eligible = crossings.filter(|(_, crossing)| crossing.estimate_eligible).collect();
        Self { marker, fleeting, sustained, eligible }
    }

    fn estimate(&self, family: Family) -> Option<MarkerEstimate> {
        let n_sessions = self.eligible.len();
        if n_sessions < FEWEST_FOR_ESTIMATE {
            return None;
        }
        let watts_where = |wanted: fn(&Activity) -> bool| {
            let chosen = self.eligible.iter().filter(|(session, _)| wanted(session));
            mean_and_count(chosen.filter_map(|(_, crossing)| crossing.avg_watts))
        };
        let watts = if family == Family::Cycling {
            let (watts_outdoor, n_sessions_outdoor) = watts_where(|ride| !ride.is_indoor_cycling());
            let (watts_indoor, n_sessions_indoor) = watts_where(|ride| ride.is_indoor_cycling());
            EstimatedWatts::ByPlace {
                watts_outdoor,
                watts_indoor,
                n_sessions,
                n_sessions_outdoor,
                n_sessions_indoor,
            }
        } else {
            EstimatedWatts::Pooled { watts: watts_where(|_| true).0, n_sessions }
        };
        let (hr, _) = mean_and_count(self.eligible.iter().filter_map(|(_, each)| each.avg_hr));
        Some(MarkerEstimate { marker_dfa_a1: self.marker.a1(), hr, watts })
    }

    fn reason(&self) -> Reason {
        match self.eligible.len() {
            FEWEST_FOR_ESTIMATE.. => Reason::Ok,
            1.. => Reason::InsufficientSessions,
            0 => commonest_fault(&self.sustained)
                .or_else(|| commonest_fault(&self.fleeting))
                .unwrap_or(Reason::NoSamplesInBand),
        }
    }
}

fn mean_and_count(values: impl Iterator<Item = i64> + Clone) -> (Option<i64>, usize) {
    (mean(values.clone().map(|value| value as f64)).map(round_to_i64), values.count())
}

fn commonest_fault(crossings: &[&Crossing]) -> Option<Reason> {
    let faults = crossings.iter().map(|crossing| crossing.estimate_reason);
    let frequency = |fault: Reason| faults.clone().filter(|other| *other == fault).count();
    faults.clone().min_by_key(|&fault| (Reverse(frequency(fault)), fault))
}
