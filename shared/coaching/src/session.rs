//! One piece of training as the rules see it, whether it was done, planned or is only proposed.

use chrono::NaiveDate;
use feedzone_analysis::Inputs;
use feedzone_analysis::training::zones::TimeInZones;
use feedzone_model::{Activity, Event, Family, Fields, Profile, labels};
use feedzone_workout::{Context, Problem};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::hard;
use crate::library::{self, Kind, Template};
use crate::seal::Seal;

/// The share of the threshold that stands for each zone, where nothing better is known.
const ZONE_INTENSITY: [f64; 7] = [0.5, 0.67, 0.83, 0.97, 1.1, 1.3, 1.6];

labels!(#[derive(Deserialize)] Source {
    Done = "done",
    /// On the calendar, and the athlete's own or edited by them.
    Athlete = "athlete",
    /// On the calendar, as the coach left it.
    Coach = "coach",
    New = "new",
});

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Session {
    pub date: NaiveDate,
    /// The activity type.
    pub sport: String,
    pub name: String,
    pub kind: Kind,
    pub source: Source,
    pub minutes: u32,
    pub load: Option<f64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub indoor: bool,
    /// The library's id.
    pub session_template: Option<String>,
    /// The main set, with its target.
    pub summary: Option<String>,
    /// Where the target comes from, if from the workout memory.
    pub progression: Option<String>,
    /// The threshold that the numbers of `summary` were worked out from.
    pub threshold: Option<f64>,
    /// Its entry has no steps and no load, so its time or load is a guess.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub estimated: bool,
    /// It asks for more than the last of its kind did.
    #[serde(skip)]
    pub(crate) steps_up: bool,
    /// Workout text, for a new session.
    #[serde(skip)]
    pub text: String,
    /// Seconds in zones 1 to 7.
    #[serde(skip)]
    pub(crate) zones: [f64; 7],
    /// The calendar entry, if it is one.
    #[serde(skip)]
    pub event: Option<i64>,
}

impl Session {
    /// A workout from its text, whoever wrote that. Fails with its lint errors.
    pub fn written(
        profile: &Profile,
        (date, sport, indoor): (NaiveDate, &str, bool),
        name: &str,
        text: &str,
    ) -> Result<Self, Vec<Problem>> {
        let context = Context::of(profile, sport, indoor);
        let checked = feedzone_workout::check(text, &context);
        if checked.has_errors() {
            return Err(checked.problems.into_iter().filter(Problem::is_error).collect());
        }
        let zones = checked.workout.zone_seconds(&context);
        let by_zones = zones.iter().zip(ZONE_INTENSITY).map(|(time, share)| time * share * share);
        let session = Self {
            load: checked.estimate.load.or(Some((by_zones.sum::<f64>() / 36.0).round())),
            text: checked.text,
            zones,
            indoor,
            ..Self::bare(date, Some(sport), Some(name), checked.estimate.moving_time.map(f64::from))
        };
        Ok(session.classified(hard::is_hard_in_zones(zones)))
    }

    /// A workout that a request is about to write.
    pub fn of_fields(profile: &Profile, fields: &Fields) -> Self {
        let (date, sport) = (fields.date(), fields.sport.as_deref());
        let place = (date, sport.unwrap_or_default(), fields.indoor == Some(true));
        let read = Self::written(profile, place, fields.name(), fields.description()).ok();
        read.filter(|read| read.minutes > 0).unwrap_or_else(|| {
            let given = Self::bare(date, sport, fields.name.as_deref(), fields.moving_time);
            Self { load: fields.load, ..given }.classified(false)
        })
    }

    pub fn of_event(profile: &Profile, event: &Event) -> Self {
        let (sport, indoor) = (event.sport.as_deref(), event.indoor == Some(true));
        let place = (event.date(), sport.unwrap_or_default(), indoor);
        let read = Self::written(profile, place, "", event.description.as_deref().unwrap_or(""));
        let read = read.ok().filter(|read| read.minutes > 0);
        let seconds =
            event.moving_time.or(read.as_ref().map(|read| f64::from(read.minutes) * 60.0));
        let zones = read.as_ref().map(|read| read.zones);
        let mut session = Self {
            source: if Seal::of(event).is_some() { Source::Coach } else { Source::Athlete },
            load: event.load.or(read.and_then(|read| read.load)),
            zones: zones.unwrap_or_default(),
            event: event.id,
            indoor,
            ..Self::bare(event.date(), sport, event.name.as_deref(), seconds)
        }
        .classified(hard::is_hard_plan_in(zones, profile, event));
        if let Some(template) = hard::template_of(event) {
            (session.kind, session.session_template) = (template.kind, Some(template.id.clone()));
        }
        if event.is_race() {
            session.kind = Kind::Race;
        }
        session.estimate(event)
    }

    /// Fills in the time and the load that its entry does not give.
    fn estimate(mut self, event: &Event) -> Self {
        if self.minutes > 0 && self.load.is_some() {
            return self;
        }
        let name = self.name.to_lowercase();
        let is_outing = ["long", "club", "group"].iter().any(|word| name.contains(word));
        // Metres a second, minutes, and the share of the threshold.
        let (speed, usual, intensity) = match self.family() {
            Family::Cycling if is_outing => (7.5, 150.0, 0.72),
            Family::Cycling => (7.5, 75.0, 0.68),
            Family::Run => (2.8, if name.contains("long") { 80.0 } else { 45.0 }, 0.8),
            Family::Swim => (0.7, 45.0, 0.8),
            Family::Walk => (1.2, 60.0, 0.45),
            _ => (3.0, 45.0, 0.6),
        };
        let intensity = match (event.intensity, self.kind) {
            (Some(percent), _) => (percent / 100.0).clamp(0.3, 1.3),
            (None, Kind::Race) => intensity + 0.1,
            (None, _) => intensity,
        };
        let an_hour = intensity * intensity * 100.0;
        if self.minutes == 0 {
            let by_distance =
                event.distance.filter(|it| *it > 0.0).map(|metres| metres / speed / 60.0);
            let minutes = by_distance.or(self.load.map(|load| load / an_hour * 60.0));
            let minutes = minutes.or((self.kind != Kind::Race).then_some(usual));
            let Some(minutes) = minutes else { return self };
            self.minutes = (minutes / 5.0).round().clamp(1.0, 576.0) as u32 * 5;
        }
        let load = self.load.or(Some((f64::from(self.minutes) / 60.0 * an_hour).round()));
        Self { load, estimated: self.source == Source::Athlete, ..self }
    }

    /// What a template will be, without its steps.
    pub(crate) fn sketch(template: &Template, date: NaiveDate, minutes: u32) -> Self {
        let bare =
            Self::bare(date, Some(template.sport.activity_type()), Some(&template.name), None);
        Self { kind: template.kind, minutes, session_template: Some(template.id.clone()), ..bare }
    }

    /// It has its plan's kind, unless it was cut to under half or an easy plan became hard.
    pub(crate) fn of_activity(inputs: &Inputs, activity: &Activity, plan: Option<&Event>) -> Self {
        let is_hard = hard::is_hard_activity(inputs, activity, plan) == Some(true);
        let (sport, name) = (activity.sport.as_deref(), activity.name.as_deref());
        let mut session = Self {
            source: Source::Done,
            load: activity.load,
            zones: TimeInZones::of(activity, inputs.options).pooled(),
            indoor: activity.is_indoor(),
            ..Self::bare(activity.date(), sport, name, activity.moving_time)
        }
        .classified(is_hard);
        if let Some(event) = plan {
            let plan = Self::of_event(&inputs.athlete.profile, event);
            let is_followed = event.is_race() || hard::is_mostly_done(activity, event);
            if is_followed && plan.kind.is_hard() == is_hard {
                session.kind = plan.kind;
            }
            session.session_template = plan.session_template;
        }
        session
    }

    fn bare(date: NaiveDate, sport: Option<&str>, name: Option<&str>, time: Option<f64>) -> Self {
        Self {
            date,
            sport: sport.unwrap_or("Workout").to_owned(),
            name: name.unwrap_or_default().chars().take(80).collect(),
            kind: Kind::Endurance,
            source: Source::New,
            minutes: (time.unwrap_or_default() / 60.0).round().clamp(0.0, 2880.0) as u32,
            load: None,
            indoor: false,
            session_template: None,
            summary: None,
            progression: None,
            threshold: None,
            estimated: false,
            steps_up: false,
            text: String::new(),
            zones: [0.0; 7],
            event: None,
        }
    }

    fn classified(self, is_hard: bool) -> Self {
        let kind = match is_hard {
            _ if self.family() == Family::Strength => Kind::Gym,
            true if self.minutes_from(5) >= 5.0 => Kind::Vo2max,
            true if self.minutes_from(4) >= 10.0 => Kind::Threshold,
            true if self.minutes_from(6) >= 1.0 => Kind::Anaerobic,
            true => Kind::Tempo,
            false if self.is_long() => Kind::Long,
            false if self.zones[0] > 0.0 && self.minutes_from(2) == 0.0 => Kind::Recovery,
            false => Kind::Endurance,
        };
        Self { kind, ..self }
    }

    pub fn family(&self) -> Family {
        Family::of(Some(&self.sport))
    }

    /// Whether it was read from this calendar entry, or written as it. A stored session has no id.
    pub fn stands_for(&self, event: &Event) -> bool {
        let entry = Self::bare(event.date(), event.sport.as_deref(), event.name.as_deref(), None);
        (self.date, &self.sport, &self.name) == (entry.date, &entry.sport, &entry.name)
    }

    pub fn is_new(&self) -> bool {
        self.source == Source::New
    }

    pub(crate) fn is_long(&self) -> bool {
        let least = if self.family() == Family::Run { 100 } else { 185 };
        let template = self.session_template.as_deref().filter(|_| self.kind == Kind::RacePace);
        self.kind == Kind::Long
            || (self.kind != Kind::Race && self.minutes >= least)
            || template.and_then(library::find).is_some_and(|template| template.long)
    }

    pub(crate) fn is_key(&self) -> bool {
        self.kind.is_hard() || self.is_long()
    }

    /// Whether the calendar cannot work out its load from its steps.
    pub fn brings_its_load(&self) -> bool {
        self.session_template
            .as_deref()
            .and_then(library::find)
            .is_some_and(|it| it.load_an_hour.is_some())
    }

    /// Minutes in this zone, counted from 1, and those above it.
    pub(crate) fn minutes_from(&self, zone: usize) -> f64 {
        self.zones.iter().skip(zone - 1).sum::<f64>() / 60.0
    }
}

pub(crate) fn minutes<'a>(sessions: impl IntoIterator<Item = &'a Session>) -> u32 {
    sessions.into_iter().map(|session| session.minutes).sum()
}

pub(crate) fn load<'a>(sessions: impl IntoIterator<Item = &'a Session>) -> f64 {
    sessions.into_iter().filter_map(|session| session.load).fold(0.0, |sum, load| sum + load)
}
