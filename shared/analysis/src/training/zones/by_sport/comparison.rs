//! Each selected sport's last 7 days against its last 28.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Mapping, RULE_VERSION, ReportIntensity, Shares, SportRow};
use crate::inputs::sports::Sport;
use crate::training::capability::{TidComparison, TidDrift};
use crate::training::zones::Seiler;

/// Each selected sport's last 7 days against its last 28.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct IntensityComparison {
    pub status: &'static str,
    pub rule_version: &'static str,
    pub lines: Vec<ComparedSport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ComparedSport {
    pub sport: Sport,
    /// Null for a sport without any zones.
    pub mapping: Option<Mapping>,
    /// `complete_observed_sessions`, or else `unavailable_or_partial`.
    pub status: &'static str,
    pub pi_delta: Option<f64>,
    pub drift: Option<TidDrift>,
}

impl IntensityComparison {
    pub fn of(short: &ReportIntensity, long: &ReportIntensity) -> Self {
        let sports: BTreeSet<Sport> =
            [short, long].iter().flat_map(|each| each.selection.selected.keys()).copied().collect();
        let line = |sport: Sport, mapping: Option<Mapping>| {
            let both =
                mapping.and_then(|of| short.complete(sport, of).zip(long.complete(sport, of)));
            let change = both.map(|(short, long)| TidComparison::of(&short, &long));
            ComparedSport {
                sport,
                mapping,
                status: if change.is_some() {
                    "complete_observed_sessions"
                } else {
                    "unavailable_or_partial"
                },
                pi_delta: change.as_ref().and_then(|change| change.pi_delta),
                drift: change.and_then(|change| change.drift),
            }
        };
        let lines = sports.into_iter().flat_map(|sport| match long.selection.sports.get(&sport) {
            Some(SportRow::Whole(.., zones) | SportRow::WithExceptions(.., zones, _))
                if !zones.is_empty() =>
            {
                zones.keys().map(|mapping| line(sport, Some(*mapping))).collect()
            }
            _ => vec![line(sport, None)],
        });
        Self { status: "available", rule_version: RULE_VERSION, lines: lines.collect() }
    }
}

impl ReportIntensity {
    /// The selected sport's distribution, if this mapping has all its sessions and nothing is amiss.
    fn complete(&self, sport: Sport, mapping: Mapping) -> Option<Seiler> {
        let SportRow::Whole(sessions, .., zones) = self.selection.sports.get(&sport)? else {
            return None;
        };
        let &Shares(.., polarization_index, classification) =
            self.tid.as_ref()?.get(&sport)?.get(&mapping)?;
        (zones.get(&mapping)?.3 == *sessions).then(|| Seiler {
            polarization_index,
            classification,
            ..Seiler::default()
        })
    }
}
