//! What each day is for: its phase, its week of the block, and how near a race it is. The coach plans
//! by it, and every file prints it.

use std::fmt;

use chrono::NaiveDate;
use feedzone_model::{DateExt, Window, labels};
use schemars::JsonSchema;
use serde::Serialize;

use super::block::InferredBlock;
use super::event::{HORIZON, Race};
use super::phase::Phase as Detected;
use super::races::Priority;
use crate::Inputs;
use crate::inputs::{DeclaredBlock, Phase};

const PEAK_WEEKS: i64 = 2;
const BUILD_WEEKS: i64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Stage {
    pub phase: Phase,
    /// Of the block, from 1. In a taper, race week or recovery, the block does not count.
    pub week: i64,
    /// With the easy week.
    #[serde(rename = "weeks_in_block")]
    pub weeks: i64,
    #[serde(rename = "easy_week")]
    pub is_easy_week: bool,
    pub basis: StageBasis,
    pub block_start: NaiveDate,
    /// The next A or B race, within the taper.
    #[serde(skip)]
    pub race: Option<Race>,
    /// The race that the athlete is still recovering from.
    #[serde(skip)]
    pub after: Option<Race>,
    /// In a taper or a recovery, the share of the biggest week that a week of such days has.
    #[serde(skip)]
    pub share_around_race: Option<f64>,
}

labels!(
    /// Where the week of the block comes from. The first that applies decides.
    StageBasis {
        Declared = "declared",
        Race = "counted back from the A race",
        Planned = "planned by the coach",
        Inferred = "inferred",
        /// A block begins now, since nothing shows one.
        Assumed = "assumed",
    }
);

/// What the training so far says of the season, from which the stage of any day follows.
#[derive(Clone, Debug, PartialEq)]
pub struct Season {
    /// The phase without a setting, a named block or a race.
    usual_phase: Phase,
    inferred: Option<InferredBlock>,
    races: Vec<Race>,
}

/// The current block, as the brief and the reports describe it.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub name: Option<String>,
    /// This week's or a coming one. `None` if a taper comes first, or no block is known.
    pub easy_week: Option<Window>,
    /// The calendar has a light week there.
    pub is_easy_week_planned: bool,
    pub is_easy_week_overdue: bool,
}

impl Stage {
    /// The days around a race, which belong to no block.
    pub fn is_outside_block(&self) -> bool {
        self.phase >= Phase::Taper
    }

    /// Whether the date, which is this stage's, is too soon after a race for hard training.
    pub fn is_recovering(&self, date: NaiveDate) -> bool {
        self.after.is_some_and(|race| date.days_since(race.date) <= race.easy_days())
    }

    pub fn is_light(&self) -> bool {
        self.is_easy_week || self.after.is_some() || self.is_outside_block()
    }
}

/// `build, week 2 of 4`, `taper`.
pub fn describe(phase: Phase, week: i64, weeks: i64, is_easy_week: bool) -> String {
    match phase {
        Phase::Taper | Phase::RaceWeek | Phase::Recovery => phase.to_string(),
        _ if is_easy_week => format!("{phase}, week {week} of {weeks}, the easy week"),
        _ => format!("{phase}, week {week} of {weeks}"),
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&describe(self.phase, self.week, self.weeks, self.is_easy_week))
    }
}

impl Season {
    /// Without a goal, an athlete who does hard workouts goes on building.
    pub(crate) fn new(
        inputs: &Inputs,
        races: Vec<Race>,
        detected: Option<Detected>,
        does_intervals: bool,
    ) -> Self {
        let usual_phase = match detected {
            Some(Detected::Overreached) => Phase::Recovery,
            Some(Detected::Build | Detected::Peak) => Phase::Build,
            _ if does_intervals => Phase::Build,
            _ => Phase::Base,
        };
        Self { usual_phase, inferred: InferredBlock::find(inputs), races }
    }

    /// The races of these days, soonest first.
    pub fn races(&self, days: Window) -> impl DoubleEndedIterator<Item = Race> + Clone {
        self.races.iter().copied().filter(move |race| days.contains(race.date))
    }

    /// The race that the date prepares for: the next A race, or without one the next B race.
    pub fn main_race(&self, date: NaiveDate) -> Option<Race> {
        let coming = self.races(Window::new(date, date.plus(HORIZON)));
        coming.filter(|race| race.priority != Priority::C).min_by_key(|race| race.priority)
    }

    pub fn stage(&self, inputs: &Inputs, date: NaiveDate) -> Stage {
        let mut stage = self.stage_of_block(inputs, date);
        let near = self
            .races
            .iter()
            .copied()
            .filter(|race| race.priority != Priority::C || race.date < date);
        let near = near.filter_map(|race| Some((race, race.share_on(date)?)));
        stage.share_around_race = near.clone().map(|(_, share)| share).reduce(f64::min);
        stage.race = near.clone().map(|(race, _)| race).find(|race| race.date >= date);
        let behind = near.map(|(race, _)| race).filter(|race| race.date < date);
        stage.after = behind.max_by_key(|race| race.date.plus(race.easy_days()));
        let days_out = stage.race.map(|race| race.date.days_since(date));
        if days_out.is_some_and(|days| days < 7) {
            stage.phase = Phase::RaceWeek;
        } else if stage.is_recovering(date) {
            stage.phase = Phase::Recovery;
        } else if days_out.is_some() {
            stage.phase = Phase::Taper;
        }
        stage.is_easy_week &= stage.share_around_race.is_none() && !stage.is_outside_block();
        // An A race's taper and recovery were this block's rest.
        let start = date.start_of_week(inputs.options.week_start);
        let is_rested =
            self.races(Window::ending(start, 21)).any(|race| race.priority == Priority::A);
        stage.is_easy_week &= stage.basis != StageBasis::Race || !is_rested;
        stage
    }

    /// The stage by which a week is named: today's, or that of its race, or that of its middle.
    pub fn stage_of_week(&self, inputs: &Inputs, week: Window) -> Stage {
        let today = Some(inputs.today).filter(|today| week.contains(*today));
        let race =
            || self.races(week).find(|race| race.priority != Priority::C).map(|race| race.date);
        self.stage(inputs, today.or_else(race).unwrap_or(week.first.plus(3)))
    }

    pub(crate) fn block(&self, inputs: &Inputs, stage: &Stage) -> Block {
        let weeks_to_go = stage.weeks - stage.week;
        let last_week = Window::ending(stage.block_start.plus(stage.weeks * 7 - 1), 7);
        let is_easy = stage.basis != StageBasis::Assumed
            && !stage.is_outside_block()
            && (stage.is_easy_week || self.stage(inputs, last_week.first.plus(3)).is_easy_week);
        let inferred = self.inferred.filter(|block| block.weeks - block.week == weeks_to_go);
        Block {
            name: declared(inputs, inputs.today).and_then(|(block, _)| block.name.clone()),
            easy_week: is_easy.then_some(last_week),
            is_easy_week_planned: inferred.is_some_and(|block| block.is_planned),
            is_easy_week_overdue: stage.basis == StageBasis::Inferred
                && inferred.is_some_and(InferredBlock::is_overdue),
        }
    }

    /// A declared block comes first, then the count back from the main race, then the weeks so far.
    fn stage_of_block(&self, inputs: &Inputs, date: NaiveDate) -> Stage {
        let week_start = |date: NaiveDate| date.start_of_week(inputs.options.week_start);
        let (start, length) = (week_start(date), inputs.planning.load_weeks + 1);
        let to_peak =
            self.main_race(date).filter(|race| race.priority == Priority::A).map(|race| {
                week_start(race.date.plus(3 - race.taper_days())).days_since(start) / 7
                    - PEAK_WEEKS
                    - 1
            });
        let by_race = to_peak.map(|weeks| match weeks {
            ..0 => (Phase::Peak, (weeks.abs().min(PEAK_WEEKS), PEAK_WEEKS)),
            0..BUILD_WEEKS => (Phase::Build, (length - weeks % length, length)),
            _ => (Phase::Base, (length - weeks % length, length)),
        });
        // A plan of the athlete's own that has its easy weeks keeps them, up to the peak.
        let week = inputs.athlete.events_in(Window::new(start, start.plus(6))).iter();
        let own = week.filter(|event| event.is_training() && event.external_id.is_none()).count();
        let has_own_plan = own >= 3 && self.inferred.is_some_and(|it| it.is_planned);
        // So does the week in which the coach has taken it over.
        let planned = inputs.planning.planned_weeks.get(&start);
        let took_over = planned.is_some_and(|(_, weeks)| *weeks > PEAK_WEEKS && *weeks != length);
        let follows_own_plan = to_peak >= Some(0) && (has_own_plan || took_over);
        let declared = declared(inputs, date);
        let (basis, (week, weeks)) = (declared
            .map(|(block, week)| (StageBasis::Declared, (week, block.weeks))))
        .or(by_race.filter(|_| !follows_own_plan).map(|(_, place)| (StageBasis::Race, place)))
        .unwrap_or_else(|| self.place_by_history(inputs, start, length));
        let phase = (declared.and_then(|(block, _)| named_phase(block.name.as_deref()?)))
            .or(inputs.planning.phase)
            .or(by_race.map(|(phase, _)| phase))
            .unwrap_or(self.usual_phase);
        // A declared block's weeks begin on the weekday on which it does.
        let this_week =
            declared.map_or(start, |(block, _)| date.plus(-(date.days_since(block.start) % 7)));
        // The peak runs into the taper, which is its rest.
        let ends_easy = basis != StageBasis::Race || to_peak >= Some(0);
        Stage {
            phase,
            week,
            weeks,
            is_easy_week: ends_easy && week == weeks,
            basis,
            block_start: this_week.plus((1 - week) * 7),
            race: None,
            after: None,
            share_around_race: None,
        }
    }

    fn place_by_history(
        &self,
        inputs: &Inputs,
        start: NaiveDate,
        length: i64,
    ) -> (StageBasis, (i64, i64)) {
        let is_just_over =
            |race: &Race| (1..=race.recovery_days() + 7).contains(&start.days_since(race.date));
        if self.races.iter().any(|race| race.priority == Priority::A && is_just_over(race)) {
            return (StageBasis::Assumed, (1, length));
        }
        let planned = inputs.planning.planned_weeks.range(start.plus(-14)..=start).next_back();
        let this_week = inputs.training_week().first;
        let known = (planned.map(|(first, place)| (StageBasis::Planned, *first, *place))).or(self
            .inferred
            .map(|block| (StageBasis::Inferred, this_week, (block.week, block.weeks))));
        let Some((basis, then, (week, weeks))) = known else {
            // The coach's first plan is for this week or the next.
            let later = (start.days_since(this_week) / 7 - 1).max(0);
            return (StageBasis::Assumed, (later % length + 1, length));
        };
        match week + start.days_since(then) / 7 {
            week if week <= weeks => (basis, (week.max(1), weeks)),
            week => (basis, ((week - weeks - 1) % length + 1, length)),
        }
    }
}

/// The declared block that holds the date, and the week of it.
fn declared<'a>(inputs: &Inputs<'a>, date: NaiveDate) -> Option<(&'a DeclaredBlock, i64)> {
    inputs.planning.coming_block.iter().chain(&inputs.options.block).find_map(|block| {
        let weeks = date.days_since(block.start).div_euclid(7);
        let week = weeks.checked_rem(block.weeks)? + 1;
        (weeks >= 0 && (weeks < block.weeks || block.repeat)).then_some((block, week))
    })
}

/// The phase that a block's name holds, as `Build 2` does.
fn named_phase(name: &str) -> Option<Phase> {
    let phases = [Phase::Base, Phase::Build, Phase::Peak, Phase::Recovery];
    phases.into_iter().find(|phase| name.to_lowercase().contains(phase.as_str()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::Case;

    #[track_caller]
    fn check(case: &Case, expected: &str, easy_week: Option<&str>) {
        let assessment = case.assessed();
        assert_eq!(format!("{} ({})", assessment.stage, assessment.stage.basis), expected);
        let first = assessment.block.easy_week.map(|week| week.first.to_string());
        assert_eq!(first.as_deref(), easy_week);
    }

    #[test]
    fn a_declared_block_counts_while_it_lasts() {
        let declared = |start: &str, repeat| {
            let mut case = Case::new();
            case.options.block =
                Some(DeclaredBlock { start: start.parse().unwrap(), weeks: 4, name: None, repeat });
            case
        };
        let last = "base, week 4 of 4, the easy week (declared)";
        check(&declared("2026-04-27", false), last, Some("2026-05-18"));
        check(&declared("2026-04-20", true), "base, week 1 of 4 (declared)", Some("2026-06-08"));
        check(&declared("2026-04-20", false), "base, week 1 of 4 (assumed)", None);
        check(&declared("2026-05-25", true), "base, week 1 of 4 (assumed)", None);
    }

    /// Today is a Thursday, and each race a Sunday.
    #[test]
    fn the_weeks_are_counted_back_from_the_main_race() {
        let before = |weeks: i64| Case::new().event(3 + weeks * 7, json!({"category": "RACE_A"}));
        let counted = |stage: &str| format!("{stage} (counted back from the A race)");
        check(&before(0), &counted("race week"), None);
        check(&before(1), &counted("taper"), None);
        check(&before(2), &counted("peak, week 2 of 2"), None);
        check(&before(3), &counted("peak, week 1 of 2"), None);
        check(&before(4), &counted("build, week 4 of 4, the easy week"), Some("2026-05-18"));
        check(&before(6), &counted("build, week 2 of 4"), Some("2026-06-01"));
        check(&before(15), &counted("base, week 1 of 4"), Some("2026-06-08"));
    }

    #[test]
    fn a_week_that_the_coach_took_over_keeps_its_place_in_the_athletes_block() {
        let mut case =
            Case::on("2026-05-26").event(60, json!({"category": "RACE_A", "sport": "Ride"}));
        assert_eq!(case.assessed().stage.weeks, 4);
        case.planning.planned_weeks.insert("2026-05-25".parse().unwrap(), (5, 6));
        assert_eq!(case.assessed().stage.to_string(), "build, week 5 of 6");
    }
}
