//! Files that were written on an earlier day of the athlete's, as they are shown until the next sync.

use chrono::{DateTime, NaiveDate, Utc};
use feedzone_model::Timezone;

use crate::brief::{Line, Role, Sections, Topic};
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

    /// For any file but the brief.
    pub fn shown(self, path: &str, text: &str) -> String {
        if path == reports::path(Template::Pre) {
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

    /// Of today's section, only illness and injury still hold.
    pub fn withdraw_verdict(self, brief: &mut Sections) {
        for part in &mut brief.parts {
            if part.topic == Topic::Today {
                part.title = format!("TODAY, {}", day(self.today));
                part.lines.retain(|line| line.role == Some(Role::Health));
                part.lines.push(Line::verdict(None, self.notice()));
            } else if part.topic == Topic::Undivided {
                // Its advice cannot be told from the rest.
                part.lines = vec![Line::verdict(None, self.notice())];
            }
        }
    }
}
