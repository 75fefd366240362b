//! The `[thresholds]` table of `feedzone.toml`: the profile of an athlete without Intervals.icu.

use std::ops::RangeInclusive;

use chrono::NaiveDate;
use feedzone_model::{DistanceUnit, Family, Profile, SportSettings, Timezone, Units};
use feedzone_services::intervals::ACTIVITY_TYPES;
use feedzone_workout::{PaceUnit, parse_pace};
use serde::Deserialize;

use super::SettingsFile;
use crate::Failure;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Table {
    ftp: Option<f64>,
    indoor_ftp: Option<f64>,
    /// For every sport, unless `run_lthr` is given too.
    lthr: Option<f64>,
    run_lthr: Option<f64>,
    max_hr: Option<f64>,
    resting_hr: Option<f64>,
    run_pace: Option<String>,
    swim_pace: Option<String>,
    /// Kilograms.
    weight: Option<f64>,
    /// `[[thresholds.earlier]]`: tables with the same keys, and `until`.
    earlier: Vec<Table>,
    /// A date, with or without quotes.
    until: Option<toml::Value>,
}

fn wrong(cause: String, remedy: &str) -> Failure {
    Failure::settings(format!("{}, [thresholds]: {cause}", SettingsFile::NAME), remedy)
}

fn within(
    key: &str,
    value: Option<f64>,
    range: RangeInclusive<f64>,
) -> Result<Option<f64>, Failure> {
    match value {
        Some(value) if !range.contains(&value) => Err(wrong(
            format!("`{key}` is {value}, but must be from {} to {}", range.start(), range.end()),
            "Give watts, beats a minute or kilograms, or leave the line out.",
        )),
        value => Ok(value),
    }
}

/// Metres a second, and the unit that the athlete wrote it in.
fn pace(
    (key, example): (&str, &str),
    text: Option<&str>,
    speeds: RangeInclusive<f64>,
) -> Result<Option<(f64, PaceUnit)>, Failure> {
    let read = |text: &str| {
        let speed = parse_pace(text).filter(|speed| speeds.contains(speed));
        speed.zip(PaceUnit::in_pace(text)).ok_or_else(|| {
            wrong(
                format!("`{key}` is `{text:.20}`, which is not a threshold pace"),
                &format!("Write it with its unit, as in {key} = {example}."),
            )
        })
    };
    text.map(read).transpose()
}

impl Table {
    /// The earlier values, each with the last day on which it held. Oldest first.
    pub(super) fn earlier(&self) -> Result<Vec<(NaiveDate, Profile)>, Failure> {
        const REMEDY: &str = "Give earlier values under [[thresholds.earlier]], with the last day \
            on which they held, as in until = 2025-12-31.";
        if self.until.is_some() || self.earlier.iter().any(|table| !table.earlier.is_empty()) {
            return Err(wrong("`until` or `earlier` is in the wrong table".into(), REMEDY));
        }
        let dated = |table: &Self| {
            let until = table.until.as_ref().and_then(super::values::date);
            let until = until.ok_or_else(|| wrong("`until` is not a date".into(), REMEDY))?;
            Ok((until, table.profile(None)?))
        };
        let mut earlier: Vec<_> = self.earlier.iter().map(dated).collect::<Result<_, Failure>>()?;
        earlier.sort_by_key(|(until, _)| *until);
        Ok(earlier)
    }

    /// Every activity type is in one group of its settings, and every zone is Intervals.icu's default.
    pub(super) fn profile(&self, timezone: Option<&Timezone>) -> Result<Profile, Failure> {
        let max_hr = within("max_hr", self.max_hr, 100.0..=240.0)?;
        let lthrs = 80.0..=max_hr.unwrap_or(220.0);
        let lthr = within("lthr", self.lthr, lthrs.clone())?;
        let run_lthr = within("run_lthr", self.run_lthr, lthrs)?.or(lthr);
        let run =
            pace(("run_pace", r#""4:30/km" or "7:15/mi""#), self.run_pace.as_deref(), 1.0..=7.5)?;
        let swim = pace(("swim_pace", r#""1:45/100m""#), self.swim_pace.as_deref(), 0.3..=2.2)?;

        let own_group = |sport: &str| {
            Family::listing(sport)
                .filter(|family| matches!(family, Family::Cycling | Family::Run | Family::Swim))
        };
        let group = |family: Option<Family>, lthr, pace: Option<(f64, PaceUnit)>| SportSettings {
            sports: (ACTIVITY_TYPES.split_whitespace().filter(|sport| own_group(sport) == family))
                .map(str::to_owned)
                .collect(),
            lthr,
            max_hr,
            threshold_pace: pace.map(|(speed, _)| speed),
            pace_units: pace.map(|(_, unit)| unit.setting().to_owned()),
            ..SportSettings::default()
        };
        let cycling = SportSettings {
            ftp: within("ftp", self.ftp, 30.0..=700.0)?,
            indoor_ftp: within("indoor_ftp", self.indoor_ftp, 30.0..=700.0)?,
            ..group(Some(Family::Cycling), lthr, None)
        };
        let groups = [
            cycling,
            group(Some(Family::Run), run_lthr, run),
            group(Some(Family::Swim), lthr, swim),
            group(None, lthr, None),
        ];
        let in_miles = run.is_some_and(|(_, unit)| unit == PaceUnit::Mile);
        let distance = if in_miles { DistanceUnit::Imperial } else { DistanceUnit::Metric };
        Ok(Profile {
            timezone: timezone.map(|zone| zone.name().to_owned()),
            weight: within("weight", self.weight, 25.0..=250.0)?,
            resting_hr: within("resting_hr", self.resting_hr, 25.0..=110.0)?,
            units: Units { distance, ..Units::default() },
            sport_settings: groups.map(SportSettings::with_default_zones).into(),
            ..Profile::default()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile(text: &str) -> Result<Profile, Failure> {
        toml::from_str::<Table>(text).unwrap().profile(None)
    }

    #[test]
    fn each_sport_gets_its_own_thresholds_and_zones() {
        let text = "ftp = 250\nlthr = 160\nrun_lthr = 170\nmax_hr = 190\nrun_pace = \"4:10/km\"";
        let profile = profile(text).unwrap();
        let [ride, run, hike] =
            ["GravelRide", "TrailRun", "Hike"].map(|sport| profile.settings_for(sport).unwrap());
        assert_eq!((ride.ftp, run.ftp, hike.lthr), (Some(250.0), None, Some(160.0)));
        assert_eq!((run.lthr, run.threshold_pace), (Some(170.0), Some(4.0)));
        // By hand: 80, 89, 93, 99, 102 and 105% of 160, rounded down; then the maximum.
        assert_eq!(ride.hr_zones, [128.0, 142.0, 148.0, 158.0, 163.0, 168.0, 190.0]);
    }

    #[test]
    fn a_value_that_nobody_has_is_named() {
        for (text, key) in [
            ("ftp = 2500", "`ftp`"),
            ("ftp = nan", "`ftp`"),
            ("lthr = 195\nmax_hr = 190", "`lthr`"),
            ("run_pace = \"4:30\"", "`run_pace`"),
            ("swim_pace = \"1:45/km\"", "`swim_pace`"),
        ] {
            assert!(profile(text).unwrap_err().cause.contains(key), "{text}");
        }
    }
}
