//! The sessions that count, and their sums by sport, week and kind of zones.

use std::collections::{BTreeMap, BTreeSet};

use feedzone_model::{Activity, DateExt, Window};

use super::{Exceptions, Mapping, Shares, SportRow, ZoneRow};
use crate::inputs::sports::Sport;
use crate::numbers::{first_largest, total};
use crate::training::zones::{Seiler, TimeInZones, hr_seconds, power_seconds};
use crate::{Basis, Inputs};

pub(super) struct Session {
    pub(super) sport: Sport,
    pub(super) week: i64,
    load: Option<f64>,
    seconds: Option<f64>,
    zones: Option<(Mapping, TimeInZones)>,
}

impl Session {
    pub(super) fn of(activity: &Activity, window: Window, inputs: &Inputs) -> Option<Self> {
        let power = activity.power_zone_times.as_deref().map(|times| {
            (Mapping::Power7, TimeInZones { power: Some(power_seconds(times)), hr: None })
        });
        let hr = activity.hr_zone_times.as_deref().and_then(|times| {
            let mapping = match times.len() {
                _ if times.contains(&None) => return None,
                5 => Mapping::Hr5,
                7 => Mapping::Hr7,
                _ => return None,
            };
            Some((mapping, TimeInZones { power: None, hr: Some(hr_seconds(times)) }))
        });
        let preference = inputs.options.zone_preference.get(activity.family().name());
        let choices = if preference == Some(&Basis::Hr) { [hr, power] } else { [power, hr] };
        Some(Self {
            sport: Sport::of(activity.sport.as_deref()?)?,
            week: activity.date().days_since(window.first) / 7,
            load: activity.load.filter(|load| *load >= 0.0),
            seconds: activity.moving_time.filter(|seconds| *seconds >= 0.0),
            zones: choices.into_iter().flatten().find(|(_, time)| time.total() > 0.0),
        })
    }
}

/// Some sessions, of one sport or one week.
#[derive(Clone, Default)]
pub(super) struct Group<'a>(pub(super) Vec<&'a Session>);

pub(super) type Measure = fn(&Session) -> Option<f64>;
pub(super) const LOAD: Measure = |session| session.load;
pub(super) const TIME: Measure = |session| session.seconds;

impl Group<'_> {
    pub(super) fn by<K: Ord>(&self, key: impl Fn(&Session) -> Option<K>) -> BTreeMap<K, Self> {
        let mut groups = BTreeMap::<K, Self>::new();
        for (key, session) in self.0.iter().filter_map(|each| Some((key(each)?, *each))) {
            groups.entry(key).or_default().0.push(session);
        }
        groups
    }

    pub(super) fn known(&self, measure: Measure) -> f64 {
        total(self.0.iter().map(|session| measure(session)))
    }

    pub(super) fn missing(&self, measure: Measure) -> usize {
        self.0.iter().filter(|session| measure(session).is_none()).count()
    }

    pub(super) fn usable(&self, measure: Measure) -> Option<f64> {
        Some(self.known(measure)).filter(|sum| *sum > 0.0 && self.missing(measure) == 0)
    }

    pub(super) fn weeks(&self) -> usize {
        self.0.iter().map(|session| session.week).collect::<BTreeSet<_>>().len()
    }

    pub(super) fn mappings(&self) -> BTreeMap<Mapping, Self> {
        self.by(|session| Some(session.zones?.0))
    }

    pub(super) fn time_in_zones(&self) -> TimeInZones {
        self.0.iter().filter_map(|session| Some(session.zones?.1)).sum()
    }

    /// The sport with the most load, or failing that the most time, and its seconds.
    pub(super) fn primary(&self) -> Option<(Sport, f64)> {
        let by_load = self.usable(LOAD).is_some();
        let sports = self.by(|session| Some(session.sport));
        let size = |(_, own): &(Sport, Self)| (by_load.then(|| own.known(LOAD)), own.known(TIME));
        let (sport, own) = first_largest(sports, size)?;
        (by_load || self.usable(TIME).is_some()).then(|| (sport, own.known(TIME)))
    }

    pub(super) fn row(&self, indeterminate: bool) -> SportRow {
        let is_aligned = |session: &&Session| {
            session.seconds.zip(session.zones).is_none_or(|(seconds, (_, zones))| {
                (zones.total() - seconds).abs() <= (0.05 * seconds).max(60.0)
            })
        };
        let mappings = self.mappings();
        let unaligned = mappings.iter().find(|(_, own)| own.0.len() == self.0.len());
        let exceptions = Exceptions {
            missing: Some([LOAD, TIME].map(|each| self.missing(each))).filter(|n| *n != [0, 0]),
            indeterminate: indeterminate.then_some(true),
            unaligned: unaligned
                .filter(|_| !self.0.iter().all(is_aligned))
                .map(|(of, _)| vec![*of]),
        };
        let zone_row = |(mapping, own): (&Mapping, &Self)| {
            let [easy, middle, hard] = own.time_in_zones().bands();
            (*mapping, ZoneRow(easy, middle, hard, own.0.len(), own.weeks()))
        };
        let zones = mappings.iter().map(zone_row).collect();
        let (count, load, seconds) = (self.0.len(), self.known(LOAD), self.known(TIME));
        if exceptions == Exceptions::default() {
            SportRow::Whole(count, load, seconds, self.weeks(), zones)
        } else {
            SportRow::WithExceptions(count, load, seconds, self.weeks(), zones, exceptions)
        }
    }

    pub(super) fn shares(&self) -> BTreeMap<Mapping, Shares> {
        let shares = |own: Self| {
            let Seiler { z1_pct, z2_pct, z3_pct, polarization_index, classification, .. } =
                Seiler::of(own.time_in_zones());
            Shares(z1_pct, z2_pct, z3_pct, polarization_index, classification)
        };
        self.mappings().into_iter().map(|(mapping, own)| (mapping, shares(own))).collect()
    }
}
