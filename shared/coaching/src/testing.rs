//! Small athletes for tests. Records are JSON with the model's field names.

use chrono::NaiveDate;
use feedzone_analysis::details::Details;
use feedzone_analysis::inputs::ftp::FtpLog;
use feedzone_analysis::{Inputs, Options, assess};
use feedzone_model::{Athlete, DateExt, Profile};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::Situation;
use crate::log::Log;
use crate::preferences::{Preferences, Sport};

#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub(crate) today: NaiveDate,
    pub(crate) profile: Profile,
    pub(crate) preferences: Preferences,
    pub(crate) log: Log,
    pub(crate) activities: Vec<Value>,
    pub(crate) wellness: Vec<Value>,
    pub(crate) events: Vec<Value>,
}

fn typed<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

fn merged(mut defaults: Value, fields: Value) -> Value {
    defaults.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    defaults
}

impl Case {
    /// One who has trained eight hours in each of the six weeks before this one.
    pub(crate) fn of(sports: &[Sport]) -> Self {
        let mut case = Self::new(sports);
        for week in 1..=6 {
            for (at, (day, minutes)) in
                [(0, 70), (1, 60), (2, 70), (3, 50), (4, 150), (5, 80)].into_iter().enumerate()
            {
                let endurance = sports.iter().filter(|sport| **sport != Sport::Gym);
                let sport = endurance.cycle().nth(at + week as usize).unwrap().activity_type();
                case = case
                    .activity(day - 7 * week, json!({"sport": sport, "moving_time": minutes * 60}));
            }
        }
        case
    }

    /// With all thresholds, no activities, and fitness and fatigue of 50, on Tuesday 2026-05-19.
    pub(crate) fn new(sports: &[Sport]) -> Self {
        let profile = typed(json!({"sport_settings": [
            {"sports": ["Ride"], "ftp": 250, "lthr": 160, "max_hr": 180},
            {"sports": ["Run"], "threshold_pace": 4.0, "lthr": 168, "max_hr": 186},
            {"sports": ["Swim"], "threshold_pace": 1.0},
        ]}));
        let preferences = Preferences {
            sports: sports.to_vec(),
            weekly_hours: Some(8.0),
            ..Preferences::default()
        };
        let today = "2026-05-19".parse().unwrap();
        let [activities, wellness, events] = [(); 3].map(|()| Vec::new());
        Self { today, profile, preferences, log: Log::default(), activities, wellness, events }
            .wellness(-1, json!({"ctl": 50, "atl": 50}))
    }

    pub(crate) fn activity(mut self, day: i64, fields: Value) -> Self {
        let (id, start) =
            (format!("a{}", self.activities.len()), format!("{}T08:00:00", self.today.plus(day)));
        self.activities.push(merged(json!({"id": id, "start": start, "sport": "Ride"}), fields));
        self
    }

    pub(crate) fn wellness(mut self, day: i64, fields: Value) -> Self {
        self.wellness.push(merged(json!({"date": self.today.plus(day)}), fields));
        self
    }

    pub(crate) fn event(mut self, day: i64, fields: Value) -> Self {
        let (id, start) = (self.events.len() + 1, format!("{}T00:00:00", self.today.plus(day)));
        self.events.push(merged(
            json!({"id": id, "start": start, "category": "WORKOUT", "sport": "Ride"}),
            fields,
        ));
        self
    }

    pub(crate) fn run<T>(&self, compute: impl FnOnce(&Situation) -> T) -> T {
        let [activities, wellness, events] =
            [&self.activities, &self.wellness, &self.events].map(|all| json!(all));
        let mut athlete =
            Athlete::new(self.profile.clone(), typed(activities), typed(wellness), typed(events));
        let planning = self.log.planning(&self.preferences, self.today);
        feedzone_analysis::season::event::add_goals(&mut athlete, &planning.goals, self.today);
        let inputs = Inputs {
            athlete: &athlete,
            details: &Details::default(),
            ftp_log: &FtpLog::default(),
            options: &Options::default(),
            self_report: &self.log.self_report(self.today),
            planning: &planning,
            stale: &[],
            run: &Default::default(),
            timezone: &feedzone_model::Timezone::UTC,
            now: self.today.and_hms_opt(7, 0, 0).unwrap().and_utc(),
            today: self.today,
        };
        compute(&Situation {
            inputs: &inputs,
            assessment: &assess(&inputs),
            preferences: &self.preferences,
            log: &self.log,
        })
    }
}
