//! `brief.txt`: what a chat reads first, and often all that it reads.

mod days;
mod goal;
mod key_workouts;
mod last_week;
mod layout;
mod load;
mod more;
pub(crate) mod outlook;
pub(crate) mod recovery;
mod sections;
mod settings;
pub(crate) mod today;
pub(crate) mod warnings;

use chrono::TimeDelta;
use feedzone_analysis::body::sleep::newest_sleep;
use feedzone_analysis::{Assessment, Inputs};
use feedzone_coaching::Situation;
use feedzone_coaching::log::Log;
use feedzone_coaching::preferences::Preferences;
use feedzone_coaching::season::SeasonPlan;
use feedzone_model::{Timezone, Window};

use crate::{capabilities, summary, words};
use layout::{Layout, Section};

pub use layout::{MOST_BYTES, MOST_LINES};
pub use more::HOW_TO_ASK;
pub use sections::{Line, Part, Role, Sections, Topic, verdict_word};

const STALE_AFTER: TimeDelta = TimeDelta::hours(24);

/// What the brief is made from. The athlete is already redacted.
#[derive(Clone, Copy)]
pub struct Brief<'a> {
    pub inputs: &'a Inputs<'a>,
    pub assessment: &'a Assessment,
    pub timezone: &'a Timezone,
    pub links: &'a [Link],
    /// The web address of the repository that takes requests. `None` means `feedzone apply FILE`.
    pub repository: Option<&'a str>,
    pub season: Option<&'a SeasonPlan>,
    /// The lines of the dossier that the athlete has marked for sharing.
    pub about: &'a [String],
    /// One line on how the last request ended.
    pub last_change: Option<&'a str>,
    pub coach: Option<(&'a Preferences, &'a Log)>,
}

impl<'a> Brief<'a> {
    /// For the sentences that the reports share with it.
    pub(crate) fn bare(
        inputs: &'a Inputs<'a>,
        assessment: &'a Assessment,
        timezone: &'a Timezone,
    ) -> Self {
        Self {
            inputs,
            assessment,
            timezone,
            links: &[],
            repository: None,
            season: None,
            about: &[],
            last_change: None,
            coach: None,
        }
    }

    fn situation(&self) -> Option<Situation<'a>> {
        let (preferences, log) = self.coach?;
        Some(Situation { inputs: self.inputs, assessment: self.assessment, preferences, log })
    }
}

/// Another file that the reader may open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    /// In the store, such as `latest.json`.
    pub path: String,
    /// `None` when sharing is off.
    pub url: Option<String>,
    pub bytes: usize,
}

/// At most [`MOST_BYTES`] and [`MOST_LINES`], whoever the athlete is.
pub fn render(brief: &Brief) -> Sections {
    let zone = brief.timezone.name();
    let written = format!("{} {zone}", words::moment(brief.timezone.wall_clock(brief.inputs.now)));
    Layout {
        header: header(brief, &written),
        today: today::section(brief),
        warnings: warnings::section(brief),
        goal: goal::section(brief),
        outlook: outlook::section(brief),
        load: load::section(brief),
        past: days::past(brief),
        key_workouts: key_workouts::section(brief),
        to_come: days::to_come(brief),
        settings: settings::section(brief),
        changes: more::changes(brief),
        more: more::links(brief),
        written,
    }
    .fitted()
}

fn header(brief: &Brief, written: &str) -> Section {
    let Brief { inputs, timezone, .. } = brief;
    let stale = inputs.now.checked_add_signed(STALE_AFTER).unwrap_or(inputs.now);
    let sleep = newest_sleep(inputs).map_or("none in the last 4 weeks".to_owned(), |date| {
        format!("the night to {}", words::day(date))
    });
    let so_far = inputs.athlete.activities_in(Window::new(chrono::NaiveDate::MIN, inputs.today));
    let activity = so_far.first().map_or("none".to_owned(), |activity| {
        let time =
            activity.start.time_of_day().map(|time| format!(" {}", words::clipped(time, (5, 5))));
        words::dated(activity.date(), inputs.today) + &time.unwrap_or_default()
    });
    let mut section = Section::titled(format!("TRAINING BRIEF, written {written}"));
    section.keep(format!(
        "Stale after {}. The verdict ends at midnight: on a later day, say that none is in yet.",
        words::moment(timezone.wall_clock(stale))
    ));
    section.keep(format!("Newest sleep: {sleep}. Newest activity: {activity}."));
    let failed = summary::stale(inputs.stale);
    section.keep_lines(failed.map(|text| Line { text, role: Some(Role::FailedSources) }));
    section.keep(capabilities::source(inputs).map(str::to_owned));
    let limits: Vec<String> = capabilities::limits(inputs).into_iter().map(|it| it.text).collect();
    section.keep((!limits.is_empty()).then(|| limits.join(" ")));
    let text = "Quote this time and the END line. If stale or cut, say so and stop. Do not guess what is not here.".to_owned();
    section.keep_lines([Line { text, role: Some(Role::Instruction) }]);
    section
}

#[cfg(test)]
mod tests;
