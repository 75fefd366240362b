//! Files that were written on an earlier day of the athlete's, as they are shown until the next sync.

use chrono::{DateTime, NaiveDate, Utc};
use feedzone_model::Timezone;

use crate::readme::BRIEF;
use crate::reports::{self, Template};
use crate::words::day;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PastMidnight {
    written_on: NaiveDate,
    pub today: NaiveDate,
}

impl PastMidnight {
    /// `None` while it is still the day on which the files were written.
    pub fn of(written: DateTime<Utc>, now: DateTime<Utc>, timezone: &Timezone) -> Option<Self> {
        let (written_on, today) = (timezone.date(written), timezone.date(now));
        (today > written_on).then_some(Self { written_on, today })
    }

    pub fn notice(self) -> String {
        format!(
            "There is no verdict for {} yet: the last sync was on {}.",
            day(self.today),
            day(self.written_on)
        )
    }

    /// Whether this file calls the day on which it was written "today".
    pub fn concerns(path: &str) -> bool {
        path == BRIEF || path == reports::path(Template::Pre)
    }

    pub fn shown(self, path: &str, text: &str) -> String {
        if path == BRIEF {
            let sections = text.split("\n\n").map(|section| {
                if section.starts_with("TODAY") {
                    self.today_section(section)
                } else {
                    section.to_owned()
                }
            });
            sections.collect::<Vec<_>>().join("\n\n")
        } else if Self::concerns(path) {
            // All of this report is advice for its day.
            format!(
                "# Before training, {}\n\n{} The next sync writes this report.\n",
                day(self.today),
                self.notice()
            )
        } else {
            text.to_owned()
        }
    }

    /// The lines above the verdict tell of illness and injury, with their dates, and still matter.
    fn today_section(self, written: &str) -> String {
        let health = written.lines().skip(1).take_while(|line| !line.starts_with("Verdict: "));
        let health: String = health.map(|line| format!("{line}\n")).collect();
        format!("TODAY, {}\n{health}Verdict: none yet. {}", day(self.today), self.notice())
    }
}
