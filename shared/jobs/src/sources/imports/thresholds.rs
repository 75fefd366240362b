//! The thresholds that were in force on each day, by which imported and logged training is judged.
//!
//! For a past day, `[[thresholds.earlier]]` comes first, then `ftp_history.json`, then the log that
//! is kept here. The first value known covers the time before it.

use chrono::NaiveDate;
use feedzone_analysis::inputs::ftp::{FtpLog, Series};
use feedzone_model::{Profile, SportSettings};
use feedzone_store::Store;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Failure;
use crate::state::paths::THRESHOLDS;
use crate::state::{self, FORMAT};

const REMEDY: &str = "It is untouched. Restore an earlier version of it, or delete it: past \
    training is then judged by ftp_history.json and your present thresholds.";

/// Each value with the day on which a sync first saw it, oldest first. A day may have several: its
/// last is in force, and the first value of all still covers the past.
type Changes<T> = Vec<(NaiveDate, T)>;

/// It is state, not a cache.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ThresholdLog {
    format: u32,
    resting_hr: Changes<Option<f64>>,
    weight: Changes<Option<f64>>,
    sport_settings: Changes<Vec<SportSettings>>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl ThresholdLog {
    pub(crate) async fn read(store: &dyn Store) -> Result<Self, Failure> {
        let bytes = store.read(&[THRESHOLDS], &[]).await?.files.remove(THRESHOLDS);
        bytes.map_or_else(|| Ok(Self::default()), |bytes| state::read(THRESHOLDS, &bytes, REMEDY))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.sport_settings.is_empty()
    }

    /// Notes what has changed.
    pub(crate) fn note(&mut self, profile: &Profile, today: NaiveDate) {
        fn note<T: Clone + PartialEq>(log: &mut Changes<T>, value: &T, today: NaiveDate) {
            if log.last().is_none_or(|(_, last)| last != value) {
                // A new time zone can turn the date back.
                let day = log.last().map_or(today, |(since, _)| today.max(*since));
                log.push((day, value.clone()));
            }
        }
        self.format = FORMAT;
        let ftp = |groups: &[SportSettings]| SportSettings::applying_to("Ride", groups)?.ftp;
        let before = self.sport_settings.last().and_then(|(_, groups)| ftp(groups));
        if let Some((old, new)) =
            before.zip(ftp(&profile.sport_settings)).filter(|(old, new)| old != new)
        {
            tracing::warn!(
                "The FTP of {new} W counts from today, and imported training before it keeps {old} W. If {old} was a \
                 mistake, give the right one under [[thresholds.earlier]] in feedzone.toml"
            );
        }
        note(&mut self.resting_hr, &profile.resting_hr, today);
        note(&mut self.weight, &profile.weight, today);
        note(&mut self.sport_settings, &profile.sport_settings, today);
    }
}

/// All that is known of the athlete's thresholds over time.
pub(crate) struct ThresholdHistory {
    pub(crate) log: ThresholdLog,
    pub(crate) ftp: FtpLog,
    /// Each with its last day. Oldest first.
    pub(crate) earlier: Vec<(NaiveDate, Profile)>,
    pub(crate) today: NaiveDate,
}

impl ThresholdHistory {
    /// The thresholds of one sport on that day. The log must have noted today's profile.
    pub(crate) fn on(&self, day: NaiveDate, sport: &str) -> Profile {
        let groups = || {
            self.log
                .sport_settings
                .iter()
                .map(|(since, groups)| (*since, SportSettings::applying_to(sport, groups)))
        };
        // A threshold is taken together with its zones, from one entry.
        let having = |has: fn(&SportSettings) -> bool| {
            let entries = groups().map(|(since, group)| (since, group.filter(|it| has(it))));
            in_force(entries, day).cloned().unwrap_or_default()
        };
        let has_power = |it: &SportSettings| it.ftp.or(it.indoor_ftp).is_some();
        let pace = having(|it| it.threshold_pace.is_some());
        let mut heart = having(|it| it.lthr.is_some());
        if heart.lthr.is_none() {
            heart = having(|it| it.max_hr.is_some() || !it.hr_zones.is_empty());
        }
        let power = having(has_power);
        let mut settings = SportSettings {
            sports: vec![sport.to_owned()],
            ftp: power.ftp,
            indoor_ftp: power.indoor_ftp,
            power_zones: power.power_zones,
            threshold_pace: pace.threshold_pace,
            pace_zones: pace.pace_zones,
            ..heart
        };
        // ftp_history.json gains today's setting only when this run publishes.
        if day < self.today && power.sports.iter().any(|each| each == "Ride") {
            let powers: Vec<_> =
                groups().map(|(since, group)| (since, group.filter(|it| has_power(it)))).collect();
            let undone = days_taken_back(&powers);
            let first =
                powers.iter().find(|(since, group)| group.is_some() && !undone.contains(since));
            self.apply_ftp_log(&mut settings, day, first.map_or(day, |(since, _)| *since), &undone);
        }
        let logged = |log: &Changes<Option<f64>>| in_force(log.iter().copied(), day);
        let (mut resting_hr, mut weight) = (logged(&self.log.resting_hr), logged(&self.log.weight));
        // The entry that ends soonest is applied last, and so wins.
        for (_, given) in self.earlier.iter().rev().filter(|(until, _)| day <= *until) {
            (resting_hr, weight) = (given.resting_hr.or(resting_hr), given.weight.or(weight));
            if let Some(given) = SportSettings::applying_to(sport, &given.sport_settings) {
                settings = overridden(settings, given);
            }
        }
        Profile { resting_hr, weight, sport_settings: vec![settings], ..Profile::default() }
    }

    /// `ftp_history.json` may reach further back than the log, which has an FTP from `logged_since`,
    /// and the athlete may have corrected it.
    fn apply_ftp_log(
        &self,
        settings: &mut SportSettings,
        day: NaiveDate,
        logged_since: NaiveDate,
        undone: &[NaiveDate],
    ) {
        let [indoor, outdoor] = [Series::Indoor, Series::Outdoor].map(|series| {
            let mut entries = self.ftp.entries(series);
            entries.retain(|(since, _)| !undone.contains(since));
            entries
        });
        let value = |entries: &[(NaiveDate, f64)]| {
            let first = entries.first().filter(|(since, _)| *since < logged_since);
            entries.iter().rfind(|(since, _)| *since <= day).or(first).map(|(_, watts)| *watts)
        };
        settings.ftp = settings.ftp.map(|logged| value(&outdoor).unwrap_or(logged));
        // Until there was an indoor FTP, the outdoor one was in force indoors too.
        let is_before_indoor = (indoor.first().zip(outdoor.first()))
            .is_some_and(|((indoor, _), (outdoor, _))| day < *indoor && outdoor < indoor);
        settings.indoor_ftp =
            (settings.indoor_ftp.filter(|_| !is_before_indoor || settings.ftp.is_none()))
                .map(|logged| value(&indoor).unwrap_or(logged));
    }
}

/// The value of the last entry up to that day. Before any value was known, the first one.
fn in_force<T>(entries: impl Iterator<Item = (NaiveDate, Option<T>)>, day: NaiveDate) -> Option<T> {
    let entries: Vec<_> = entries.collect();
    let undone = days_taken_back(&entries);
    let mut known =
        entries.into_iter().skip_while(|(since, value)| value.is_none() || undone.contains(since));
    let first = known.next()?;
    known.take_while(|(since, _)| *since <= day).last().unwrap_or(first).1
}

/// The days that began and ended without a value. One that was set in between never held.
fn days_taken_back<T>(entries: &[(NaiveDate, Option<T>)]) -> Vec<NaiveDate> {
    let mut had_value = entries.first().is_some_and(|(_, value)| value.is_some());
    let days = entries.chunk_by(|one, next| one.0 == next.0).filter_map(<[_]>::last);
    let is_blank = |(_, value): &&(NaiveDate, Option<T>)| {
        !std::mem::replace(&mut had_value, value.is_some()) && value.is_none()
    };
    let blank = days.filter(is_blank).map(|(day, _)| *day);
    blank
        .filter(|day| entries.iter().any(|(since, value)| since == day && value.is_some()))
        .collect()
}

/// Heart-rate zones are in beats, so those of another threshold heart rate do not fit.
fn overridden(logged: SportSettings, given: &SportSettings) -> SportSettings {
    let has_power = given.ftp.or(given.indoor_ftp).is_some();
    let mut settings = SportSettings {
        ftp: given.ftp.or(logged.ftp),
        indoor_ftp: if has_power { given.indoor_ftp } else { logged.indoor_ftp },
        lthr: given.lthr.or(logged.lthr),
        max_hr: given.max_hr.or(logged.max_hr),
        threshold_pace: given.threshold_pace.or(logged.threshold_pace),
        ..logged
    };
    let defaults = settings.clone().with_default_zones();
    if given.lthr.or(given.max_hr).is_some() {
        settings.hr_zones = defaults.hr_zones;
    }
    if settings.power_zones.is_empty() {
        settings.power_zones = defaults.power_zones;
    }
    if settings.pace_zones.is_empty() {
        settings.pace_zones = defaults.pace_zones;
    }
    settings
}
