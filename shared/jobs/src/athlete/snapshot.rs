//! The athlete as the last sync left them in the store, for a job that follows it.

use std::sync::OnceLock;

use chrono::{DateTime, NaiveDate, Utc};
use feedzone_analysis::{Assessment, Inputs, Source, assess};
use feedzone_coaching::Situation;
use feedzone_model::Timezone;
use feedzone_store::Store;

use super::local::{self, LocalRecords};
use super::memory::{self, StoredMemory};
use super::{Assembly, Audience, Records, cache};
use crate::settings::Settings;
use crate::state::contents::StoreContents;
use crate::state::paths::LATEST;
use crate::{Failure, Job};

/// The athlete is redacted for the audience that it was read for.
pub(crate) struct Snapshot {
    pub(crate) stored: StoreContents,
    pub(crate) settings: Settings,
    pub(crate) timezone: Timezone,
    pub(crate) today: NaiveDate,
    assembly: Assembly,
    now: DateTime<Utc>,
    assessment: OnceLock<Assessment>,
}

impl Snapshot {
    /// `None` before the first sync, and in a public store, which keeps no records.
    pub(crate) async fn read(job: &Job, store: &dyn Store) -> Result<Option<Self>, Failure> {
        Self::read_for(Audience::Coach, job, store).await
    }

    pub(crate) async fn read_for(
        audience: Audience,
        job: &Job,
        store: &dyn Store,
    ) -> Result<Option<Self>, Failure> {
        let stored = StoreContents::read(job, store, LATEST).await?;
        let mut settings = job.sources.settings(&stored.settings)?;
        if audience == Audience::Shared {
            settings.coach.goals.iter_mut().for_each(|goal| goal.text.clear());
        }
        local::read_ahead(job, store).await?;
        let (cached, memory) = tokio::try_join!(
            cache::read(store, &stored),
            StoredMemory::read(store, &stored, job.now)
        )?;
        let Some(athlete) = cached.athlete.filter(|_| !stored.public) else { return Ok(None) };
        let (timezone, current) = (stored.timezone(), &cached.current);
        let today = timezone.date(job.now);
        let mut local =
            LocalRecords::read((job, store), &stored, stored.state.without_intervals, today)
                .await?;
        let mut athlete = current.linked.merge_into(local.merge_into(athlete, &timezone).0);
        local.finish(&mut athlete, current.curves.curves.clone());
        let records = Records {
            athlete,
            current,
            workouts: memory.into_workouts(),
            timezone: &timezone,
            today,
        };
        let mut assembly = Assembly::new(records, &stored, &settings)
            .with_saved_workouts(cached.saved_workouts.as_ref());
        assembly.redact(audience);
        let (now, assessment) = (job.now, OnceLock::new());
        Ok(Some(Self { stored, settings, timezone, today, assembly, now, assessment }))
    }

    /// Of the workouts that are over a year old, it has only a selection until this is called.
    pub(crate) async fn recall_every_workout(&mut self, store: &dyn Store) -> Result<(), Failure> {
        self.assembly.details.memory = memory::all_workouts(store, &self.stored).await?;
        self.assessment.take();
        Ok(())
    }

    pub(crate) fn inputs(&self) -> Inputs<'_> {
        self.assembly.inputs(self.now, &self.stored.state.run, &self.stored.state.stale)
    }

    /// Gives `think` all that the coach plans from.
    pub(crate) fn with_situation<T>(&self, think: impl FnOnce(&Situation) -> T) -> T {
        think(&Situation {
            inputs: &self.inputs(),
            assessment: self.assessment(),
            preferences: &self.settings.coach,
            log: &self.stored.coach_log,
        })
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
