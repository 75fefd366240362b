//! An imported record as an activity: its load, zones and intervals, by the thresholds of its day.

use feedzone_model::{
    Activity, Family, Interval, LocalTime, Profile, Thresholds, ZoneTime, is_indoor,
};

use crate::record::{Histogram, Imported, Lap, Origin, SPEED_STEP};
use crate::trace::Trace;

/// Zones are counted from 1, and tempo is the first that is an effort.
const FIRST_WORK_ZONE: usize = 3;

/// 20 an hour at effort 1, and 10 more with each step: effort 9 is an hour at threshold.
pub fn effort_load(seconds: f64, effort: f64) -> f64 {
    (seconds / 3600.0 * 10.0 * (effort + 1.0)).round()
}

fn hundredths(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

/// Where each zone ends, in watts, beats a minute and metres a second.
struct Zones {
    watts: Vec<f64>,
    bpm: Vec<f64>,
    speed: Vec<f64>,
}

impl Zones {
    fn of(thresholds: &Thresholds) -> Self {
        let scaled = |threshold: Option<f64>, percents: &[f64]| {
            percents.iter().filter_map(|percent| Some(threshold? * percent / 100.0)).collect()
        };
        Self {
            watts: scaled(thresholds.ftp, &thresholds.power_zones),
            bpm: thresholds.hr_zones.clone(),
            speed: scaled(thresholds.threshold_pace, &thresholds.pace_zones),
        }
    }
}

/// Counted from 0. `None` without zones.
fn zone_of(value: f64, tops: &[f64]) -> Option<usize> {
    Some(tops.iter().position(|top| value <= *top).unwrap_or(tops.len().checked_sub(1)?))
}

fn zone_times(histogram: Option<&Histogram>, step: f64, tops: &[f64]) -> Option<Vec<Option<f64>>> {
    let mut times = vec![0.0; tops.len()];
    for (value, seconds) in histogram?.bins() {
        times[zone_of(value * step, tops)?] += seconds;
    }
    Some(times.into_iter().map(Some).collect())
}

impl Imported {
    fn thresholds(&self, profile: &Profile) -> Thresholds {
        let sport = self.sport.as_deref();
        profile.thresholds(sport.unwrap_or("Workout"), is_indoor(sport, self.trainer))
    }

    fn average_hr_of_the_whole(&self) -> Option<f64> {
        self.average_hr
            .filter(|_| self.recording.as_ref().is_none_or(|it| it.bpm_is_partial.is_none()))
    }

    fn heart_rate_intensity(&self, thresholds: &Thresholds) -> Option<f64> {
        match self.recording.as_ref().and_then(|it| it.bpm.as_ref()) {
            Some(histogram) => thresholds.heart_rate_intensity(histogram.bins()),
            None => thresholds.heart_rate_intensity([(self.average_hr_of_the_whole()?, 1.0)]),
        }
    }

    /// Its load is from power, else heart rate, else pace, else effort. An hour at threshold is 100.
    pub fn activity(&self, id: &str, start: LocalTime, profile: &Profile) -> Activity {
        let thresholds = self.thresholds(profile);
        let zones = Zones::of(&thresholds);
        let (recording, moving) = (self.recording.as_ref(), self.moving.or(self.elapsed));
        let is_whole = |_: &f64| recording.is_none_or(|it| it.watts_are_partial.is_none());
        let [average_watts, normalized_watts] =
            [self.average_watts, self.normalized_watts].map(|watts| watts.filter(is_whole));
        // The device's average may leave out coasting.
        let working_watts = recording.and_then(|it| it.watts.as_ref()?.mean()).or(average_watts);
        let intensity = (normalized_watts.zip(thresholds.ftp).map(|(watts, ftp)| watts / ftp))
            .or_else(|| self.heart_rate_intensity(&thresholds))
            .or_else(|| self.pace_intensity(thresholds.threshold_pace?));
        let load = moving.and_then(|seconds| match intensity {
            Some(intensity) => Some((seconds / 36.0 * intensity.powi(2)).round()),
            None => Some(effort_load(seconds, self.effort?)),
        });
        let ratio = |a: Option<f64>, b: Option<f64>| Some(a? / b.filter(|b| *b > 0.0)?);
        let listed =
            |tops: &[f64]| (!tops.is_empty()).then(|| tops.iter().copied().map(Some).collect());
        let power_times = zone_times(recording.and_then(|it| it.watts.as_ref()), 1.0, &zones.watts);
        let named = |(at, secs)| ZoneTime { id: Some(format!("Z{}", at + 1).into()), secs };
        let source = match self.origin {
            Origin::File => "FILE",
            Origin::StravaExport => "STRAVA_EXPORT",
            Origin::CheckIn => "CHECK_IN",
        };
        let trace = recording.and_then(|it| it.trace.as_ref());
        let sport = self.sport.clone().unwrap_or_else(|| "Workout".to_owned());
        Activity {
            start,
            id: Some(id.to_owned()),
            name: Some(self.name.clone().unwrap_or_else(|| sport.clone())),
            sport: Some(sport),
            description: self.description.clone(),
            source: Some(source.to_owned()),
            trainer: self.trainer,
            sub_type: (self.commute == Some(true)).then(|| "COMMUTE".to_owned()),
            revision: self.revised.map(|time| time.to_rfc3339()),
            stream_types: Some(trace.map(Trace::stream_types).unwrap_or_default()),
            ftp: thresholds.ftp,
            lthr: thresholds.lthr,
            threshold_pace: thresholds.threshold_pace,
            power_zones: thresholds.ftp.and(listed(&thresholds.power_zones)),
            hr_zones: listed(&zones.bpm),
            weight: profile.weight,
            elapsed_time: self.elapsed.or(moving),
            moving_time: moving,
            distance: self.distance,
            elevation_gain: self.climb,
            load,
            intensity: intensity.map(|share| 100.0 * share),
            average_watts,
            normalized_watts,
            average_hr: self.average_hr,
            max_hr: self.max_hr,
            average_cadence: recording.and_then(|it| it.cadence),
            average_speed: ratio(self.distance, moving),
            joules: working_watts.zip(moving).map(|(watts, seconds)| (watts * seconds).round()),
            calories: self.calories,
            variability_index: ratio(normalized_watts, working_watts).map(hundredths),
            decoupling: recording.and_then(|it| it.decoupling),
            efficiency_factor: ratio(normalized_watts, self.average_hr_of_the_whole())
                .map(hundredths),
            rpe: self.effort,
            power_zone_times: power_times.map(|it| it.into_iter().enumerate().map(named).collect()),
            hr_zone_times: zone_times(recording.and_then(|it| it.bpm.as_ref()), 1.0, &zones.bpm),
            pace_zone_times: zone_times(
                recording.and_then(|it| it.speed.as_ref()),
                SPEED_STEP,
                &zones.speed,
            ),
            ..Activity::default()
        }
    }

    /// The laps. One is work from tempo up; without zones, if the device marks others as rests.
    pub fn intervals(&self, profile: &Profile) -> Vec<Interval> {
        let laps = self.recording.as_ref().map_or(&[][..], |recording| &recording.laps);
        let (zones, has_rests) =
            (Zones::of(&self.thresholds(profile)), laps.iter().any(|lap| lap.rest.is_some()));
        let wide = |value: Option<f32>| value.map(|value| (f64::from(value) * 10.0).round() / 10.0);
        let interval = |lap: &Lap| {
            let moving = f64::from(lap.moving.unwrap_or(lap.seconds));
            let speed = wide(lap.metres).filter(|_| moving > 0.0).map(|metres| metres / moving);
            let by_power = wide(lap.watts).and_then(|watts| zone_of(watts, &zones.watts));
            let paced = speed.filter(|_| self.family() != Family::Cycling);
            let zone = (by_power.or_else(|| zone_of(paced?, &zones.speed)))
                .or_else(|| zone_of(wide(lap.bpm)?, &zones.bpm))
                .map(|zone| zone + 1);
            let is_work = lap.rest.is_none() && zone.map_or(has_rests, |it| it >= FIRST_WORK_ZONE);
            Interval {
                kind: Some(if is_work { "WORK" } else { "RECOVERY" }.to_owned()),
                elapsed_time: Some(lap.seconds.into()),
                moving_time: Some(moving),
                start_time: Some(lap.at.into()),
                end_time: Some(f64::from(lap.at) + f64::from(lap.seconds)),
                distance: wide(lap.metres),
                average_speed: speed,
                average_watts: wide(lap.watts),
                max_watts: wide(lap.max_watts),
                average_hr: wide(lap.bpm),
                max_hr: wide(lap.max_bpm),
                average_cadence: wide(lap.cadence),
                zone: zone.map(|zone| zone as f64),
                ..Interval::default()
            }
        };
        laps.iter().map(interval).collect()
    }
}
