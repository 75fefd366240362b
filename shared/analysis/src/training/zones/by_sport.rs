//! Intensity sport by sport, and which sports a report should speak of.

mod comparison;
mod sessions;

use std::collections::BTreeMap;

use chrono::NaiveDate;
use feedzone_model::Window;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

pub use comparison::IntensityComparison;

use feedzone_model::labels;

use super::Distribution;
use crate::Inputs;
use crate::inputs::sports::Sport;
use crate::numbers::median;
use sessions::{Group, LOAD, Session, TIME};

const RULE_VERSION: &str = "endurance_10_50_week_guard_v2";

labels!(
    /// Seven power zones, or five or seven of heart rate. They are never added together.
    Mapping { Hr5 = "h5", Hr7 = "h7", Power7 = "p7" }
);

/// `report_intensity_schema` is the legend.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ReportIntensity {
    pub start: NaiveDate,
    pub end: NaiveDate,
    pub week_mode: &'static str,
    pub weeks: i64,
    #[serde(flatten)]
    pub selection: Selection,
    /// The weeks that were counted, and their median seconds.
    pub guard: Option<(usize, Option<f64>)>,
    pub tid: Option<BTreeMap<Sport, BTreeMap<Mapping, Shares>>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Selection {
    /// With a letter for each reason.
    pub selected: BTreeMap<Sport, String>,
    pub sports: BTreeMap<Sport, SportRow>,
}

/// Sessions, load, seconds, active weeks and zones; then what is amiss, if anything is.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum SportRow {
    Whole(usize, f64, f64, usize, BTreeMap<Mapping, ZoneRow>),
    WithExceptions(usize, f64, f64, usize, BTreeMap<Mapping, ZoneRow>, Exceptions),
}

/// Seconds in zones 1 and 2, in zone 3, and above it; then sessions and weeks.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ZoneRow(f64, f64, f64, usize, usize);

/// The three percentages, the polarization index and the classification.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Shares(Option<f64>, Option<f64>, Option<f64>, Option<f64>, Option<Distribution>);

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Exceptions {
    /// Sessions without a load, and without a time.
    pub missing: Option<[usize; 2]>,
    /// It might have been selected if nothing were missing.
    pub indeterminate: Option<bool>,
    /// Mappings whose seconds are not those of the sessions.
    pub unaligned: Option<Vec<Mapping>>,
}

impl ReportIntensity {
    pub fn of(inputs: &Inputs, last: NaiveDate, weeks: i64) -> Self {
        let window = Window::ending(last, weeks * 7);
        let activities = inputs.athlete.activities_in(window).iter();
        let sessions: Vec<_> =
            activities.filter_map(|each| Session::of(each, window, inputs)).collect();
        let all = Group(sessions.iter().collect());

        let mut counted = all.by(|session| Some(session.week));
        counted.retain(|_, week| week.missing(TIME) == 0);
        let usual =
            median(counted.values().map(|week| week.known(TIME))).filter(|_| counted.len() >= 2);
        let leads_a_week = |sport: Sport| {
            let mut leaders = counted.values().filter_map(Group::primary);
            usual
                .is_some_and(|usual| leaders.any(|(own, time)| own == sport && time >= usual / 2.0))
        };
        let letters = |sport: Sport, own: &Group| -> String {
            let has = |measure, share| {
                all.usable(measure).is_some_and(|all| own.known(measure) / all >= share)
            };
            let rules = [
                ('p', all.primary().is_some_and(|(primary, _)| primary == sport)),
                ('l', has(LOAD, 0.1)),
                ('t', has(TIME, 0.5)),
                ('w', leads_a_week(sport)),
                ('e', inputs.options.main_sports.contains(&sport)),
            ];
            rules.into_iter().filter_map(|(letter, holds)| holds.then_some(letter)).collect()
        };
        let sports = all.by(|session| Some(session.sport));
        let mut selected: BTreeMap<Sport, String> =
            sports.iter().map(|(sport, own)| (*sport, letters(*sport, own))).collect();
        selected.retain(|_, letters| !letters.is_empty());

        let has_gaps = all.missing(LOAD) + all.missing(TIME) > 0;
        let rows = sports
            .iter()
            .map(|(sport, own)| (*sport, own.row(has_gaps && !selected.contains_key(sport))));
        let mut tid: BTreeMap<_, _> =
            sports.iter().map(|(sport, own)| (*sport, own.shares())).collect();
        tid.retain(|sport, shares| selected.contains_key(sport) && !shares.is_empty());
        Self {
            start: window.first,
            end: window.last,
            week_mode: "rolling",
            weeks,
            guard: (weeks > 1).then_some((counted.len(), usual)),
            tid: (!tid.is_empty()).then_some(tid),
            selection: Selection { sports: rows.collect(), selected },
        }
    }
}

/// How to read `report_intensity_7d`, `report_intensity_28d` and each chunk's `report_intensity`.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct IntensityLegend {
    pub schema_version: u32,
    pub rule_version: &'static str,
    pub selected: &'static str,
    pub sports: &'static str,
    pub zones: &'static str,
    pub exceptions: &'static str,
    pub tid: &'static str,
    pub guard: &'static str,
}

impl IntensityLegend {
    pub const NOW: Self = Self {
        schema_version: 2,
        rule_version: RULE_VERSION,
        selected: "The sports to report on, and why: p primary, l 10% of the load or more, t half \
            the time or more, w primary in a week of real volume, e listed in report_main_sports.",
        sports: "[sessions, load, seconds, active weeks, zones, exceptions if any].",
        zones: "[seconds in Z1-2, in Z3, in Z4 and up, sessions, weeks], by mapping: p7 is power, \
            h5 and h7 are heart rate in 5 or 7 zones. Never add two mappings together.",
        exceptions: "missing: [sessions without load, without time]. indeterminate: not selected, \
            but data is missing. unaligned: zone seconds do not add up to the moving time.",
        tid: "[% easy, % middle, % hard, polarization index, classification].",
        guard: "[weeks counted, their median seconds].",
    };
}
