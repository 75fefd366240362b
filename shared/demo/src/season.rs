//! Three years of the made-up athlete's days.

use chrono::{Datelike, Days, NaiveDate};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::json::{joined, rounded};
use crate::plan::{FTP, INDOOR_FTP, LTHR, Session, THRESHOLD_SPEED, session_on};
use crate::recording::{CURVE_SECS, HR_ZONES, POWER_ZONES, Recording};
use crate::{Account, calendar};

const DAYS: u64 = 1095;
/// Older activities have no samples, and older days no calendar entries.
const DAYS_IN_DETAIL: i64 = 31;

impl Account {
    /// A cyclist who also runs, with three years of training that end on `today`, in UTC.
    pub fn demo(today: NaiveDate) -> Self {
        account(today)
    }
}

fn account(today: NaiveDate) -> Account {
    let mut account = Account {
        api_key: "demo-key".into(),
        athlete: profile(),
        curve_secs: CURVE_SECS.into(),
        ..Account::default()
    };
    let mut fitness = Fitness { ctl: vec![40.0], atl: 40.0 };
    for date in (today - Days::new(DAYS - 1)).iter_days().take_while(|date| *date <= today) {
        // Seeded by the date, so that tomorrow's athlete has the same past.
        let mut random = Rng::with_seed(date.num_days_from_ce().unsigned_abs().into());
        let age = (today - date).num_days();
        let missed = random.u32(..14) == 0 && age > 0;
        let session = session_on(date);
        let load = session
            .filter(|_| !missed)
            .map_or(0.0, |session| add_activity(&mut account, session, date, age, &mut random));
        if let Some(session) = session.filter(|_| age < DAYS_IN_DETAIL) {
            let paired = (!missed).then(|| activity_id(date));
            account.events.push(joined(
                calendar::planned(session, date),
                json!({"paired_activity_id": paired}),
            ));
        }
        account.wellness.push(fitness.next_day(date, load, &mut random));
    }
    account.activities.reverse();
    calendar::add_future(&mut account, today);
    calendar::add_library(&mut account);
    account
}

fn activity_id(date: NaiveDate) -> String {
    format!("i{}", date.num_days_from_ce())
}

/// Gives the activity's load.
fn add_activity(
    account: &mut Account,
    session: Session,
    date: NaiveDate,
    age: i64,
    random: &mut Rng,
) -> f64 {
    let (id, recording) = (activity_id(date), Recording::new(session, random));
    let mut row = recording.row(&id, date);
    account.bests.insert(id.clone(), recording.bests());
    account.intervals.insert(id.clone(), recording.intervals());
    if age < DAYS_IN_DETAIL {
        row["paired_event_id"] = json!(calendar::event_id(date));
        account.streams.insert(id.clone(), recording.streams());
    }
    if session.name == "Long ride" {
        row["icu_chat_id"] = json!(calendar::event_id(date));
        account.messages.insert(id, json!([{"id": 1, "type": "TEXT", "content": "Ate every half hour and finished strong."}]));
    }
    account.activities.push(row);
    recording.load()
}

struct Fitness {
    /// Every day's so far.
    ctl: Vec<f64>,
    atl: f64,
}

impl Fitness {
    fn next_day(&mut self, date: NaiveDate, load: f64, random: &mut Rng) -> Value {
        let days_back = |days: usize| self.ctl[self.ctl.len().saturating_sub(days)];
        let towards_load = |value: f64, days: f64| load + (value - load) * (-1.0 / days).exp();
        let (form, ctl) = (days_back(1) - self.atl, towards_load(days_back(1), 42.0));
        let ramp = ctl - days_back(7);
        self.atl = towards_load(self.atl, 7.0);
        self.ctl.push(ctl);
        let mut around = |middle: f64, spread: f64| middle + spread * (2.0 * random.f64() - 1.0);
        json!({
            "id": date, "ctl": rounded(ctl, 5), "atl": rounded(self.atl, 5), "rampRate": rounded(ramp, 5),
            "ctlLoad": load, "atlLoad": load, "sportInfo": [{"type": "Ride", "eftp": FTP + 4.0, "wPrime": 19_500, "pMax": 980}],
            "hrv": rounded(around(64.0 + 0.15 * form, 4.0), 1), "restingHR": around(48.0 - 0.05 * form, 1.5).round(),
            "sleepSecs": around(465.0, 40.0).round() * 60.0, "sleepScore": around(82.0, 8.0).round(), "sleepQuality": 2,
            "weight": rounded(around(71.0, 0.4), 1), "fatigue": if form < -12.0 { 2 } else { 1 }, "vo2max": 56,
        })
    }
}

fn profile() -> Value {
    json!({
        "id": "i100000", "timezone": "UTC", "sex": "F", "height": 1.76, "icu_weight": 71.0, "icu_resting_hr": 48,
        "icu_activated": "2020-01-06T09:00:00.000+00:00", "measurement_preference": "meters", "wind_speed": "KMH",
        "sportSettings": [
            {
                "id": 1, "types": ["Ride", "VirtualRide"], "ftp": FTP, "indoor_ftp": INDOOR_FTP, "lthr": LTHR,
                "max_hr": 184, "power_zones": POWER_ZONES, "hr_zones": HR_ZONES,
            },
            {
                "id": 2, "types": ["Run"], "lthr": LTHR, "max_hr": 184, "hr_zones": HR_ZONES,
                "threshold_pace": THRESHOLD_SPEED, "pace_units": "MINS_KM", "pace_zones": [77.5, 87.7, 94.3, 100, 103.4, 111.5, 999],
            },
        ],
    })
}
