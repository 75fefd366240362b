//! A session as it was ridden or run: its row, intervals, best efforts and samples.

use std::f64::consts::TAU;

use chrono::NaiveDate;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::json::{joined, rounded};
use crate::plan::{Effort, LTHR, Session, THRESHOLD_SPEED};

pub(crate) const CURVE_SECS: [u32; 10] = [5, 60, 120, 300, 600, 1200, 1800, 3600, 5400, 7200];
/// Upper bounds in percent of FTP, and in beats a minute.
pub(crate) const POWER_ZONES: [u32; 7] = [55, 75, 90, 105, 120, 150, 999];
pub(crate) const HR_ZONES: [u32; 7] = [133, 148, 154, 165, 169, 174, 184];

pub(crate) struct Recording {
    session: Session,
    /// How hard it was done, against the plan.
    effort: f64,
    seed: u64,
}

impl Recording {
    pub(crate) fn new(session: Session, random: &mut Rng) -> Self {
        Self { session, effort: 0.98 + 0.04 * random.f64(), seed: random.u64(..) }
    }

    pub(crate) fn load(&self) -> f64 {
        self.session.load(self.effort)
    }

    fn watts(&self, percent: f64) -> Option<f64> {
        (!self.session.is_run())
            .then(|| (self.session.ftp() * percent / 100.0 * self.effort).round())
    }

    fn heart_rate(&self, percent: f64) -> f64 {
        (LTHR * (0.42 + 0.0056 * percent * self.effort)).round()
    }

    fn speed(&self) -> f64 {
        if self.session.is_run() {
            THRESHOLD_SPEED * self.session.intensity() * self.effort
        } else {
            7.6 * self.effort
        }
    }

    /// The percentage of threshold in each minute.
    fn minutes(&self) -> Vec<f64> {
        let each =
            |Effort(minutes, percent)| std::iter::repeat_n(f64::from(percent), minutes as usize);
        self.session.efforts().into_iter().flat_map(each).collect()
    }

    /// The best average percentage over this long, if the session lasted that long.
    fn best(&self, seconds: u32) -> Option<f64> {
        let span = seconds.div_ceil(60) as usize;
        self.minutes()
            .windows(span)
            .map(|window| window.iter().sum::<f64>() / span as f64)
            .reduce(f64::max)
    }

    fn zone_times(&self, bounds: [u32; 7], value: impl Fn(f64) -> f64) -> [u32; 7] {
        let mut seconds = [0; 7];
        for percent in self.minutes() {
            seconds[zone(bounds, value(percent))] += 60;
        }
        seconds
    }

    pub(crate) fn row(&self, id: &str, date: NaiveDate) -> Value {
        let (session, mut random) = (self.session, Rng::with_seed(self.seed));
        let seconds = f64::from(session.seconds());
        let average = self.best(session.seconds()).unwrap_or_default();
        let normalized = session.intensity() * 100.0;
        let uploaded = format!("{date}T10:30:00.000+00:00");
        let row = json!({
            "id": id, "start_date_local": format!("{date}T06:30:00"), "type": session.sport,
            "name": session.name, "source": "GARMIN_CONNECT", "trainer": session.is_indoor(),
            "icu_sync_date": uploaded, "moving_time": seconds, "elapsed_time": seconds, "distance": (seconds * self.speed()).round(),
            "average_speed": rounded(self.speed(), 3), "max_speed": rounded(self.speed() * 1.6, 3),
            "icu_training_load": self.load(), "icu_intensity": rounded(normalized * self.effort, 1),
            "average_heartrate": self.heart_rate(average), "max_heartrate": self.best(60).map(|peak| self.heart_rate(peak) + 6.0),
            "average_cadence": 84 + random.u32(..8), "icu_hr_zone_times": self.zone_times(HR_ZONES, |percent| self.heart_rate(percent)),
            "feel": 2 + random.u32(..2), "icu_rpe": ((normalized - 40.0) / 7.0).round(),
            "stream_types": self.stream_types(), "race": false, "icu_weight": 71.0,
        });
        let power = self.watts(average).zip(self.watts(normalized)).map(|(average_watts, weighted)| {
            let zones = self.zone_times(POWER_ZONES, |percent| percent).into_iter().zip(1..);
            json!({
                "icu_average_watts": average_watts, "icu_weighted_avg_watts": weighted, "icu_joules": average_watts * seconds,
                "icu_variability_index": rounded(weighted / average_watts, 3), "decoupling": rounded(1.5 + 3.0 * random.f64(), 2),
                "icu_efficiency_factor": rounded(weighted / self.heart_rate(average), 3),
                "icu_zone_times": zones.map(|(secs, zone)| json!({"id": format!("Z{zone}"), "secs": secs})).collect::<Value>(),
            })
        });
        let weather = (!session.is_indoor()).then(|| {
            let air = rounded(9.0 + 9.0 * random.f64(), 1);
            json!({
                "total_elevation_gain": (seconds * self.speed() / 110.0).round(), "has_weather": true,
                "average_weather_temp": air, "min_weather_temp": air - 2.0, "max_weather_temp": air + 3.0,
                "average_wind_speed": rounded(5.0 * random.f64(), 1), "max_rain": 0,
            })
        });
        power.into_iter().chain(weather).fold(row, joined)
    }

    fn stream_types(&self) -> &'static [&'static str] {
        match (self.session.is_indoor(), self.session.is_run()) {
            (true, _) => &["time", "watts", "heartrate", "dfa_a1", "artifacts"],
            (false, true) => &["heartrate", "latlng", "altitude"],
            (false, false) => &["time", "watts", "heartrate", "latlng", "altitude"],
        }
    }

    pub(crate) fn intervals(&self) -> Value {
        let mut end = 0;
        let interval = |Effort(minutes, percent)| {
            let (seconds, percent) = (minutes * 60, f64::from(percent));
            end += seconds;
            json!({
                "type": if percent > 90.0 { "WORK" } else { "RECOVERY" }, "start_time": end - seconds, "end_time": end,
                "elapsed_time": seconds, "moving_time": seconds, "average_watts": self.watts(percent),
                "average_heartrate": self.heart_rate(percent), "zone": zone(POWER_ZONES, percent) + 1,
            })
        };
        self.session.efforts().into_iter().map(interval).collect()
    }

    pub(crate) fn bests(&self) -> Value {
        let bests: Vec<(u32, f64)> =
            CURVE_SECS.into_iter().map_while(|secs| Some((secs, self.best(secs)?))).collect();
        let with_sprint = |&(secs, percent): &(u32, f64)| {
            self.watts(if secs < 60 { percent * 2.6 } else { percent })
        };
        let speed = |metres: f64| {
            let percent =
                self.best((metres / self.speed()) as u32).filter(|_| self.session.is_run())?;
            Some(THRESHOLD_SPEED * percent / 100.0 * self.effort)
        };
        json!({
            "speed": crate::curves::METRES.into_iter().map_while(speed).collect::<Value>(),
            "watts": bests.iter().filter_map(with_sprint).collect::<Value>(),
            "heartrate": bests.iter().map(|(_, percent)| self.heart_rate(*percent)).collect::<Value>(),
        })
    }

    /// One sample a second.
    pub(crate) fn streams(&self) -> Value {
        let percents: Vec<f64> =
            self.minutes().into_iter().flat_map(|percent| [percent; 60]).collect();
        let length = percents.len() as f64 * self.speed();
        let points: Vec<[f64; 3]> = (0..percents.len())
            .map(|second| point_on_loop(length, second as f64 * self.speed()))
            .collect();
        let place = |axis: usize| points.iter().map(|point| point[axis]).collect::<Value>();
        let mut random = Rng::with_seed(self.seed);
        let stream = |kind: &&str| {
            let data: Value = match *kind {
                "watts" => percents
                    .iter()
                    .map(|percent| self.watts(percent + 4.0 * random.f64() - 2.0))
                    .collect(),
                "time" => (0..percents.len()).collect(),
                "heartrate" => percents.iter().map(|percent| self.heart_rate(*percent)).collect(),
                "dfa_a1" => percents
                    .iter()
                    .map(|percent| rounded(1.72 - 0.0122 * percent + 0.06 * random.f64(), 2))
                    .collect(),
                "artifacts" => percents.iter().map(|_| random.u32(..3)).collect(),
                "altitude" => place(2),
                _ => return json!({"type": kind, "data": place(0), "data2": place(1)}),
            };
            json!({"type": kind, "data": data})
        };
        self.stream_types().iter().map(stream).collect()
    }
}

fn zone(bounds: [u32; 7], value: f64) -> usize {
    bounds.iter().position(|bound| value <= f64::from(*bound)).unwrap_or(6)
}

/// Latitude, longitude and height, `along` metres into a made-up circular route with two hills.
pub(crate) fn point_on_loop(length: f64, along: f64) -> [f64; 3] {
    const METRES_PER_DEGREE: f64 = 111_195.0;
    let (radius, angle) = (length / TAU / METRES_PER_DEGREE, TAU * along / length);
    let height = 200.0 + length / 440.0 * (1.0 - (2.0 * angle).cos());
    [rounded(radius * angle.sin(), 6), rounded(radius * (1.0 - angle.cos()), 6), rounded(height, 1)]
}
