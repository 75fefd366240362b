//! What the coach remembers. Only a confirmed command or the loop adds to it.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use feedzone_analysis::inputs::{Planning, SelfReport};
use feedzone_model::{DateExt, Window, labels};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use serde_with::skip_serializing_none;

use crate::preferences::{Preferences, Sport};
use crate::records::block::BlockPlan;
use crate::records::checkin::CheckIn;
use crate::records::choice::Choice;
use crate::records::today::TodayPlan;
use crate::records::week::WeekPlan;

/// Older days and weeks change no plan.
const KEPT_DAYS: i64 = 84;

/// For so many days ahead, plans assume that a stop goes on.
const STOP_DAYS: i64 = 7;

labels!(#[derive(Deserialize)] Trouble {
    Away = "away",
    Sore = "sore",
    Ill = "ill",
    Injured = "injured",
    /// Marks only the first day of a stop that lasts until a doctor has cleared the athlete.
    Stopped = "stopped",
});

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Log {
    pub days: BTreeMap<NaiveDate, Day>,
    /// By their first day.
    pub weeks: BTreeMap<NaiveDate, Week>,
    pub today: Option<TodayPlan>,
    /// The plans of the weeks that are not over.
    pub plans: BTreeMap<NaiveDate, WeekPlan>,
    pub block: Option<BlockPlan>,
    /// What a later version added, here and below.
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Day {
    pub checkin: Option<CheckIn>,
    pub trouble: Option<Trouble>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub hurts: Hurts,
    pub choice: Option<Choice>,
    /// The ids of the day's activities that have their comment.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub reviewed: BTreeSet<String>,
    /// The loop has done the day's work.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub coached: bool,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Week {
    /// Its place in its block, from 1, and the block's length.
    pub place: (i64, i64),
    /// The planned time, as a share of a full week's.
    pub share: f64,
    /// The hours that were asked for.
    pub hours: Option<f64>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

/// The sports that each part of the body rules out. Without any, those that an injury usually does.
pub type Hurts = BTreeMap<String, BTreeSet<Sport>>;

/// One thing to remember. Adding it twice is adding it once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    CheckIn(CheckIn),
    /// `None` takes it back.
    Trouble(NaiveDate, Option<Trouble>),
    Hurts(NaiveDate, Hurts),
    Today(Box<TodayPlan>),
    Week(Box<WeekPlan>),
    Block(Box<BlockPlan>),
    Choice(NaiveDate, Choice),
    Reviewed(NaiveDate, String),
    Coached(NaiveDate),
}

impl Day {
    /// A day away has no other mark, so what hurts then stands for its injury.
    pub fn is_injured(&self) -> bool {
        match self.trouble {
            Some(Trouble::Away) => !self.hurts.is_empty(),
            other => other == Some(Trouble::Injured),
        }
    }
}

impl Log {
    pub fn day(&self, date: NaiveDate) -> Option<&Day> {
        self.days.get(&date)
    }

    pub fn trouble(&self, date: NaiveDate) -> Option<Trouble> {
        self.day(date)?.trouble
    }

    /// The first day of a stop that still stands.
    pub fn stopped_since(&self) -> Option<NaiveDate> {
        self.days.iter().find(|(_, day)| day.trouble == Some(Trouble::Stopped)).map(|it| *it.0)
    }

    /// What the athlete has told the coach about their body.
    pub fn self_report(&self, today: NaiveDate) -> SelfReport {
        let days_of = |trouble| -> BTreeSet<NaiveDate> {
            let days = self.days.iter().filter(|(_, day)| day.trouble == Some(trouble));
            days.map(|(date, _)| *date).collect()
        };
        let checkin = self.day(today).and_then(|day| day.checkin.as_ref());
        let stop = self.stopped_since().map(|first| Window::new(first, today.plus(STOP_DAYS - 1)));
        let mut ill = days_of(Trouble::Ill);
        ill.extend(stop.into_iter().flat_map(|days| days.dates()));
        let hurts = self.day(today).into_iter().flat_map(|day| day.hurts.values());
        let mut spared: Vec<_> = hurts.clone().flatten().map(|sport| sport.family()).collect();
        if !spared.is_empty() && hurts.clone().any(BTreeSet::is_empty) {
            spared.push(Sport::Run.family());
        }
        SelfReport {
            ill,
            awaits_doctor: stop.is_some(),
            spared,
            sore: days_of(Trouble::Sore),
            injured: self
                .days
                .iter()
                .filter(|(_, day)| day.is_injured())
                .map(|(date, _)| *date)
                .collect(),
            answers: checkin.map(|checkin| checkin.answers).unwrap_or_default(),
            whoop: checkin.and_then(CheckIn::whoop),
        }
    }

    /// What the settings and the coach's plans have settled about the season.
    pub fn planning(&self, preferences: &Preferences, today: NaiveDate) -> Planning {
        let coming_block = self.block.as_ref().filter(|block| block.start > today);
        Planning {
            predictions: Vec::new(),
            phase: preferences.phase,
            load_weeks: preferences.load_weeks,
            goals: preferences.goals.iter().map(|goal| goal.description).collect(),
            coming_block: coming_block.map(BlockPlan::declared),
            planned_weeks: self.weeks.iter().map(|(start, week)| (*start, week.place)).collect(),
        }
    }

    pub fn with(mut self, entries: &[Entry]) -> Self {
        entries.iter().for_each(|entry| self.add(entry.clone()));
        self
    }

    fn add(&mut self, entry: Entry) {
        match entry {
            Entry::CheckIn(checkin) => {
                let date = checkin.date;
                self.on(date).checkin = Some(checkin);
            }
            Entry::Trouble(date, trouble) => {
                let day = self.on(date);
                if day.trouble.is_none() || trouble.is_none() {
                    day.hurts.clear();
                }
                day.trouble = trouble;
            }
            Entry::Hurts(date, hurts) => self.on(date).hurts = hurts,
            Entry::Today(plan) => {
                self.on(plan.date).choice = Choice::offered(&plan);
                self.today = Some(*plan);
            }
            Entry::Week(plan) => {
                let week = self.weeks.entry(plan.start).or_default();
                week.place = (plan.week, plan.weeks_in_block);
                (week.share, week.hours) = (plan.share_of_full_week, plan.hours_asked);
                self.plans.insert(plan.start, *plan);
            }
            Entry::Block(plan) => self.block = Some(*plan),
            Entry::Choice(date, choice) => self.on(date).choice = Some(choice),
            Entry::Reviewed(date, id) => drop(self.on(date).reviewed.insert(id)),
            Entry::Coached(date) => self.on(date).coached = true,
        }
    }

    fn on(&mut self, date: NaiveDate) -> &mut Day {
        self.days.entry(date).or_default()
    }

    /// Without what can no longer matter.
    pub fn pruned(mut self, today: NaiveDate) -> Self {
        let oldest = today.plus(-KEPT_DAYS);
        self.days.retain(|date, day| *date >= oldest || day.trouble == Some(Trouble::Stopped));
        self.weeks.retain(|date, _| *date >= oldest);
        self.plans.retain(|_, plan| plan.end >= today);
        self
    }
}
