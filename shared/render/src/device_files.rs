//! The coming workouts as files for a watch, a head unit or a trainer app, and the lists of them.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{NaiveDate, NaiveTime};
use feedzone_analysis::Inputs;
use feedzone_coaching::preferences::Pool;
use feedzone_model::units::METRES_PER_YARD;
use feedzone_model::{Category, DateExt, Event, Window, format};
use feedzone_workout::{Block, Context, Length, Step, Workout, check, fit, guess, zwo};
use serde::{Deserialize, Serialize};

use crate::text::{comment_text, markdown_text};
use crate::workouts::Planned;

pub const FOLDER: &str = "plan/workouts";
pub const PAGE: &str = "plan/workouts.md";

const DAYS: i64 = 42;
/// In a large commit each FIT file is a request to GitHub, which allows 80 writes a minute.
const MOST_WORKOUTS: usize = 60;
const DAYS_IN_ISSUE: i64 = 7;

const HOW_TO_LOAD: &str = "\
| Device | How |
|---|---|
| Garmin | Connect it by USB, and copy the FIT file into `GARMIN/NewFiles` |
| Zwift | Copy the ZWO file into `Documents/Zwift/Workouts/YOUR ID`, then start Zwift |
| Another | Import either file in its app, if it takes workouts |

Targets follow your thresholds, so fetch a file again after a change. Intervals.icu can send workouts to a watch by itself, \
but only those of the next seven days.
";

#[derive(Default)]
pub struct DeviceFiles {
    /// By date.
    pub listed: Vec<Listed>,
    /// By path in the store.
    pub files: BTreeMap<String, Vec<u8>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub date: NaiveDate,
    /// With its sport. It is plain text.
    pub title: String,
    /// None if the workout's text gives nothing that a device could follow.
    pub paths: Vec<String>,
}

/// `FIT` or `ZWO`, if the path is that of a workout's file.
pub fn format_of(path: &str) -> Option<&'static str> {
    let (_, ending) = path.strip_prefix(FOLDER)?.strip_prefix('/')?.rsplit_once('.')?;
    ["FIT", "ZWO"].into_iter().find(|format| format.eq_ignore_ascii_case(ending))
}

impl DeviceFiles {
    /// A file's bytes depend only on its workout and the thresholds, so a sync leaves it alone.
    /// `pool` is for a swim whose text names none.
    pub fn of(inputs: &Inputs, pool: Pool) -> Self {
        let (mut made, mut stems) = (Self::default(), BTreeSet::new());
        let profile = &inputs.athlete.profile;
        let events =
            inputs.athlete.events_in(Window::new(inputs.today, inputs.today.plus(DAYS - 1)));
        let is_workout = |event: &&Event| {
            event.category == Some(Category::Workout) || event.is_race() && !event.steps.is_empty()
        };
        for event in events.iter().filter(is_workout).take(MOST_WORKOUTS) {
            let name = event.name.as_deref().unwrap_or("Workout");
            let stem = unused_stem(event, &mut stems);
            let sport = event.sport.as_deref().unwrap_or_default();
            let pool_length = Some(pool.length * if pool.yards { METRES_PER_YARD } else { 1.0 });
            let context =
                Context { pool_length, ..Context::of(profile, sport, event.indoor == Some(true)) };
            let mut paths = Vec::new();
            if let Some(workout) = workout(event, &context) {
                let midnight = event.date().and_time(NaiveTime::MIN).and_utc().timestamp();
                let identity = (midnight, serial(&format!("{stem}{name}{workout}")));
                let files = [
                    ("fit", fit(&workout, name, &context, identity)),
                    ("zwo", zwo(&workout, name, &context)),
                ];
                for (ending, bytes) in
                    files.into_iter().filter_map(|(ending, it)| Some((ending, it?)))
                {
                    let path = format!("{FOLDER}/{stem}.{ending}");
                    made.files.insert(path.clone(), bytes);
                    paths.push(path);
                }
            }
            made.listed.push(Listed {
                date: event.date(),
                title: Planned::of(event, profile).title(),
                paths,
            });
        }
        if !made.listed.is_empty() {
            made.files.insert(PAGE.to_owned(), made.page().into_bytes());
        }
        made
    }

    fn page(&self) -> String {
        let beside_page =
            |path: &str| path.split_once('/').map_or(path, |(_, rest)| rest).to_owned();
        let lines = self.listed.iter().map(|it| it.line(markdown_text, beside_page));
        format!("# Workouts for your device\n\n{}\n{HOW_TO_LOAD}", lines.collect::<String>())
    }

    /// The end of the coach's issue. `repository` is its web address.
    pub fn in_issue(&self, repository: &str, today: NaiveDate) -> String {
        if self.listed.is_empty() {
            return String::new();
        }
        let near = self.listed.iter().filter(|it| it.date < today.plus(DAYS_IN_ISSUE));
        let lines =
            near.map(|it| it.line(comment_text, |path| format!("{repository}/raw/HEAD/{path}")));
        format!(
            "\n### For your device\n\n{}\n[All coming workouts, and how to load them]({repository}/blob/HEAD/{PAGE})\n",
            lines.collect::<String>()
        )
    }
}

impl Listed {
    fn line(&self, escape: fn(&str) -> String, address: impl Fn(&str) -> String) -> String {
        let link = |path: &String| Some(format!("[{}]({})", format_of(path)?, address(path)));
        let links = match self.paths.iter().filter_map(link).collect::<Vec<_>>() {
            links if links.is_empty() => {
                "no file. Give it a time, or steps that pass `feedzone lint`".to_owned()
            }
            links => links.join(", "),
        };
        format!("- {}, {}: {links}\n", format::day(self.date), escape(&self.title))
    }
}

/// The steps that the calendar has, unless nobody can have meant them. Without any it is one
/// step of the planned time.
fn workout(event: &Event, context: &Context) -> Option<Workout> {
    let mut workout = guess(event.description.as_deref().unwrap_or_default(), context);
    if workout.step_count() == 0 {
        let seconds = event.moving_time.filter(|seconds| *seconds >= 1.0)?;
        workout.blocks.push(Block::Step(Step::new(Length::Seconds(seconds as u32))));
    }
    let steps = workout.clone().without_words();
    (!check(&steps.to_string(), context).has_errors()).then_some(workout)
}

/// `2026-03-12-run`. A link stays good when the workout is renamed, and a path tells no name.
fn unused_stem(event: &Event, used: &mut BTreeSet<String>) -> String {
    let plain = format!("{}-{}", event.date(), event.family().name());
    let (mut stem, mut number) = (plain.clone(), 1);
    while !used.insert(stem.clone()) {
        number += 1;
        stem = format!("{plain}-{number}");
    }
    stem
}

/// A device passes over a file whose number it has seen, so each version of a workout has its own.
fn serial(text: &str) -> u32 {
    text.bytes().fold(0, |sum: u32, byte| sum.wrapping_mul(31).wrapping_add(byte.into()))
}
