//! The last twelve months against the year before.

use feedzone_analysis::review::{Comparison, SeasonReview};
use feedzone_analysis::season::time_of_year::TimeOfYear;
use feedzone_coaching::hard::HardDays;
use feedzone_model::{Category, Window, format};
use serde::Serialize;

use super::block::ftp_changes;
use super::figures::{Figures, Text, change, dates};
use super::status::Status;
use crate::brief::{Brief, outlook};
use crate::words;
use crate::workouts::Planned;

/// Of races, and of breaks, so many of the newest are named.
const MOST_NAMED: usize = 8;

#[derive(Serialize)]
pub(super) struct Season {
    /// Missing until a week with training is over.
    record: Option<Record>,
    /// The part of a northern year that it is.
    time_of_year: String,
    phases: Vec<Phase>,
    next_a_race: Text,
    status: Status,
}

#[derive(Serialize)]
struct Record {
    year: Compared,
    weeks: usize,
    calendar_year: Option<Compared>,
    months: Vec<Compared>,
    quarter: Option<Compared>,
    older_month: Option<Figures>,
    deviation: Option<Compared>,
    /// Weeks that were light, normal, to watch and high.
    ratio_bands: Option<[usize; 4]>,
    hard_days_by_half: Option<[usize; 2]>,
    weeks_with_a_hard_day: usize,
    biggest_week: Option<Figures>,
    ftp_changes: Vec<String>,
    breaks: Vec<String>,
    a_races: Vec<String>,
}

#[derive(Serialize)]
struct Compared {
    /// The month in which it begins.
    month: String,
    now: Figures,
    then: Option<Figures>,
    time_change: Text,
    load_change: Text,
}

#[derive(Serialize)]
struct Phase {
    name: &'static str,
    weeks: usize,
}

impl Season {
    pub(super) fn of(facts: &Brief) -> Self {
        let Brief { inputs, assessment, .. } = facts;
        let weeks = assessment.week_phases.iter().copied();
        let mut phases: Vec<_> = weeks.skip_while(Option::is_none).collect();
        // The week that has just begun may have none yet.
        phases.pop_if(|phase| phase.is_none());
        let mut races = assessment.projection.races.iter();
        Self {
            record: SeasonReview::of(inputs, assessment).map(|review| Record::of(facts, &review)),
            time_of_year: TimeOfYear::on(inputs.today).as_str().to_lowercase(),
            phases: (phases.chunk_by(|a, b| a == b))
                .map(|run| Phase {
                    name: run[0].map_or("unclear", |it| it.as_str()),
                    weeks: run.len(),
                })
                .collect(),
            next_a_race: (races.find(|race| race.event.category == Some(Category::RaceA)))
                .map(|race| outlook::race(facts, race)),
            status: Status::of(facts),
        }
    }
}

impl Record {
    fn of(facts: &Brief, review: &SeasonReview) -> Self {
        let inputs = facts.inputs;
        let hard = &HardDays::of(inputs, review.diary.agenda());
        let compared = |comparison: &Comparison| Compared {
            month: format::month(comparison.now.period.dates.first),
            now: Figures::with(hard, facts, &comparison.now),
            then: comparison.then.as_ref().map(|then| Figures::with(hard, facts, then)),
            time_change: comparison.time_change().map(change),
            load_change: comparison.load_change().map(change),
        };
        let so_far = Window::new(review.year.now.period.dates.first, inputs.today);
        let a_races = (inputs.athlete.events_in(so_far).iter().rev())
            .filter(|event| event.category == Some(Category::RaceA) && event.date() < inputs.today)
            .map(|race| {
                let title = Planned::of(race, &inputs.athlete.profile).title();
                format!("{title}, {}", words::dated(race.date(), inputs.today))
            });
        let hard_days: Vec<_> =
            review.weeks.iter().map(|week| hard.count(week.period.dates)).collect();
        let (first_half, second_half) = hard_days.split_at(hard_days.len() / 2);
        Self {
            year: compared(&review.year),
            weeks: review.weeks.len(),
            calendar_year: review.calendar_year.as_ref().map(compared),
            months: review.months.iter().map(compared).collect(),
            quarter: review.quarter.as_ref().map(compared),
            older_month: review.older_month.as_ref().map(|month| Figures::of(facts, month)),
            deviation: review.deviation().map(compared),
            ratio_bands: Some(review.ratio_bands).filter(|bands| *bands != [0; 4]),
            hard_days_by_half: (!first_half.is_empty() && hard_days.iter().any(Option::is_some))
                .then(|| [first_half, second_half].map(|weeks| weeks.iter().flatten().sum())),
            weeks_with_a_hard_day: hard_days.iter().filter(|days| **days > Some(0)).count(),
            biggest_week: review.biggest_week().map(|week| Figures::with(hard, facts, week)),
            ftp_changes: ftp_changes(facts, so_far),
            breaks: review.breaks.iter().take(MOST_NAMED).map(|days| dates(facts, *days)).collect(),
            a_races: a_races.take(MOST_NAMED).collect(),
        }
    }
}
