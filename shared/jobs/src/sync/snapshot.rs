//! The athlete as the last sync left them in the store, for a job that follows it.

use std::sync::OnceLock;

use chrono::{DateTime, NaiveDate, Utc};
use feedzone_analysis::details::Details;
use feedzone_analysis::inputs::{Planning, SelfReport};
use feedzone_analysis::{Assessment, Inputs, Source, assess};
use feedzone_model::{Athlete, Timezone};
use feedzone_store::Store;

use super::imported::Own;
use super::memory::HeldMemory;
use super::stored::Stored;
use super::{LATEST, cache};
use crate::settings::Settings;
use crate::{Failure, Job, free_text};

/// The athlete is redacted, so whatever is made from it may be shared. Its busy times and the text
/// of its calendar entries are kept, to plan around: no answer may quote them.
pub(crate) struct Snapshot {
    pub(crate) stored: Stored,
    pub(crate) settings: Settings,
    pub(crate) timezone: Timezone,
    pub(crate) today: NaiveDate,
    athlete: Athlete,
    details: Details,
    self_report: SelfReport,
    planning: Planning,
    now: DateTime<Utc>,
    assessment: OnceLock<Assessment>,
}

impl Snapshot {
    /// `None` before the first sync, and in a public store, which keeps no records.
    pub(crate) async fn read(job: &Job, store: &dyn Store) -> Result<Option<Self>, Failure> {
        let stored = Stored::read(store, LATEST).await?;
        let settings = job.sources.settings(&stored.settings)?;
        let (held, memory) =
            tokio::try_join!(cache::read(store, &stored), HeldMemory::read(store, &stored))?;
        let Some(athlete) = held.athlete.filter(|_| !stored.public) else { return Ok(None) };
        let timezone = stored.timezone();
        let today = timezone.date(job.now);
        let mut own =
            Own::read((job, store), &stored, stored.state.without_intervals, today).await?;
        let mut athlete = held.current.linked.over(own.over(athlete, &timezone).0);
        own.finish(&mut athlete, held.current.curves.curves);
        let mut details = held.current.details.for_analysis();
        details.memory = memory.workouts();
        let busy = std::mem::take(&mut athlete.busy);
        athlete.redact();
        athlete.busy = busy;
        details.redact();
        if !stored.settings.share_text {
            free_text::remove_from_activities(&mut athlete, &mut details);
        }
        Ok(Some(Self {
            self_report: stored.journal.log.self_report(today),
            planning: stored.journal.log.planning(&settings.coach, today),
            stored,
            settings,
            timezone,
            today,
            athlete,
            details,
            now: job.now,
            assessment: OnceLock::new(),
        }))
    }

    pub(crate) fn inputs(&self) -> Inputs<'_> {
        Inputs {
            athlete: &self.athlete,
            details: &self.details,
            ftp_log: &self.stored.ftp_log,
            options: &self.settings.options,
            self_report: &self.self_report,
            planning: &self.planning,
            run: &self.stored.state.run,
            timezone: &self.timezone,
            stale: &self.stored.state.stale,
            now: self.now,
            today: self.today,
        }
    }

    pub(crate) fn assessment(&self) -> &Assessment {
        self.assessment.get_or_init(|| assess(&self.inputs()))
    }

    /// The calendar and the activities are as the last sync found them, and not older.
    pub(crate) fn is_current(&self) -> bool {
        let mut stale = self.stored.state.stale.iter();
        !stale.any(|stale| matches!(stale.source, Source::Events | Source::Activities))
    }
}
