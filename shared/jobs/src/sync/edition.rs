//! Every file of one sync, made from what was fetched. Nothing here does I/O.

use chrono::{DateTime, Utc};
use feedzone_analysis::details::Details;
use feedzone_analysis::freshness::RunRecord;
use feedzone_analysis::saved_workouts::SavedWorkouts;
use feedzone_analysis::{Documents, Inputs, analyse, json};
use feedzone_coaching::Situation;
use feedzone_model::Athlete;
use feedzone_render::brief::{self, Brief, Link};
use feedzone_render::readme::{self, BRIEF};
use feedzone_render::reports;
use feedzone_render::{anomalies, charts, ics};
use feedzone_store::{ContentId, Files, Gist};

use super::fetch::Fetched;
use super::stored::Stored;
use super::{FTP_HISTORY, HISTORY, INTERVALS, LATEST, PROGRESSION, ROUTES, Run, SAVED_WORKOUTS};
use crate::incidents::Episodes;
use crate::sharing::{self, Mirror, Scope, SharedFile, SharedSet};
use crate::{Dashboard, Failure, coach, free_text};

/// The fetched data, against one state of the store.
pub(super) struct Press<'a> {
    pub(super) run: &'a Run<'a>,
    pub(super) stored: &'a Stored,
    pub(super) fetched: &'a Fetched,
    pub(super) mirror: &'a Mirror,
}

pub(super) struct Edition {
    pub(super) documents: Documents,
    /// The files that are feedzone's alone, by their path in the store.
    pub(super) files: Files,
    pub(super) shared: SharedSet,
    /// feedzone's part of the README.
    pub(super) readme_block: String,
    pub(super) episodes: Episodes,
    pub(super) dashboard: Dashboard,
}

impl Press<'_> {
    /// The files as they read when they carry the time `now`, and tell of that run.
    pub(super) fn print(&self, now: DateTime<Utc>, record: &RunRecord) -> Result<Edition, Failure> {
        let Self { run, stored, fetched, .. } = self;
        let mut details = fetched.current.details.for_analysis();
        details.memory.clone_from(&fetched.memory.workouts);
        details.forecasts.clone_from(&fetched.current.forecasts);
        (details.run, details.timezone) =
            (record.clone(), Some(fetched.timezone.name().to_owned()));
        stored.journal.log.tell(&mut details, fetched.today);
        let inputs = self.inputs(&fetched.athlete, &details, now);
        let documents = analyse(&inputs);
        let mut episodes = stored.state.episodes.clone();
        let mut files = Files::new();
        if !stored.public {
            episodes = episodes.after(anomalies::judge(&inputs, &documents.latest), run.job.now);
            files = files_of(&documents, &fetched.saved_workouts)?;
        }

        let mut athlete = fetched.athlete.clone();
        athlete.redact();
        details.redact();
        let mut library = fetched.saved_workouts.clone();
        if !stored.settings.share_text {
            free_text::remove_from_activities(&mut athlete, &mut details);
            free_text::remove_from_calendar(&mut athlete);
            free_text::remove_from_library(&mut library, &athlete.profile);
        }
        let open = self.inputs(&athlete, &details, now);
        let open_documents = analyse(&open);
        let redacted = self.shareable(&open, &open_documents, &library)?;
        // A public store gets the shared set and nothing else.
        let charts = (!stored.public).then(|| charts::draw(&open, &open_documents));
        let dashboard = charts.as_deref().map(Dashboard::of).unwrap_or_default();
        let charts = charts.unwrap_or_default();
        // These exist only in the redacted form.
        let is_prose = |path: &str| {
            [BRIEF, ics::PLAN].contains(&path)
                || [reports::FOLDER, coach::files::FOLDER]
                    .iter()
                    .any(|folder| path.starts_with(folder))
        };
        let prose = redacted.iter().filter(|(path, _)| is_prose(path) && !stored.public);
        files.extend(prose.map(|(path, text)| (path.clone(), text.clone())));

        let block = readme::Block {
            latest: &documents.latest,
            now,
            timezone: &fetched.timezone,
            links: &self.links(&files),
            has_abandoned_gist: self.mirror.is_abandoned(),
            charts: &charts,
            repository: run.repository_url.as_deref(),
        };
        let readme_block = block.render();
        let shared = self.share(redacted, &mut files);
        files.extend(
            charts.into_iter().map(|chart| (chart.path.to_owned(), chart.svg.into_bytes())),
        );
        Ok(Edition { documents, files, shared, readme_block, episodes, dashboard })
    }

    fn inputs<'a>(
        &'a self,
        athlete: &'a Athlete,
        details: &'a Details,
        now: DateTime<Utc>,
    ) -> Inputs<'a> {
        Inputs {
            athlete,
            details,
            ftp_log: &self.stored.ftp_log,
            options: &self.run.settings.options,
            stale: &self.fetched.stale,
            now,
            today: self.fetched.today,
        }
    }

    /// The files, the reports and the brief, from a redacted athlete.
    fn shareable(
        &self,
        inputs: &Inputs,
        documents: &Documents,
        library: &SavedWorkouts,
    ) -> Result<Files, Failure> {
        let mut files = files_of(documents, library)?;
        let Fetched { timezone, templates, .. } = self.fetched;
        let reports = reports::all(inputs, documents, timezone, templates);
        reports.refused.iter().for_each(super::templates::warn);
        files.extend(reports.files.into_iter().map(|(path, text)| (path, text.into_bytes())));
        let (preferences, log) = (&self.run.settings.coach, &self.stored.journal.log);
        files.extend(coach::files::of(&Situation { inputs, documents, preferences, log })?);
        let mut links = self.links(&files);
        // A chat that was given an address can open nothing that has none.
        links.retain(|link| self.mirror.advertised().is_none() || link.url.is_some());
        // It is for calendars, and tells a chat nothing new.
        files.insert(ics::PLAN.to_owned(), ics::render(inputs, timezone).into_bytes());
        let ask_at = self
            .run
            .repository_url
            .as_ref()
            .filter(|_| !self.stored.public)
            .map(|url| format!("{url}/issues/new?template=change.yml"));
        let brief = Brief {
            inputs,
            documents,
            timezone,
            links: &links,
            ask_at: ask_at.as_deref(),
            coach: Some((preferences, log)),
            last_change: self.fetched.last_change.as_deref(),
        };
        files.insert(BRIEF.to_owned(), brief::render(&brief).into_bytes());
        Ok(files)
    }

    fn links(&self, files: &Files) -> Vec<Link> {
        let link = |(path, bytes): (&String, &Vec<u8>)| Link {
            path: path.clone(),
            url: self
                .mirror
                .advertised()
                .filter(|_| self.scope().covers(path))
                .map(|gist| gist.url_of(path)),
            bytes: bytes.len(),
        };
        files.iter().map(link).collect()
    }

    fn scope(&self) -> Scope {
        self.stored.settings.share
    }

    /// Adds the shared files to those for the store, and says where each is. A public store gets
    /// them in place of the athlete's own; elsewhere one that redaction left alone is kept once.
    fn share(&self, redacted: Files, files: &mut Files) -> SharedSet {
        let own_path = |name: &str| {
            if name == LATEST { self.run.request.latest_name() } else { name }.to_owned()
        };
        *files = std::mem::take(files)
            .into_iter()
            .map(|(name, bytes)| (own_path(&name), bytes))
            .collect();
        let mut shared = SharedSet::new();
        for (name, bytes) in redacted.into_iter().filter(|(name, _)| self.scope().covers(name)) {
            let mut path = own_path(&name);
            if !self.stored.public && files.get(&path) != Some(&bytes) {
                path = format!("{}/{}", sharing::FOLDER, Gist::name_for(&name));
            }
            shared.insert(name, SharedFile { path: path.clone(), id: ContentId::of(&bytes) });
            files.insert(path, bytes);
        }
        shared
    }
}

/// The files that exist twice: whole for the athlete, and redacted for sharing.
fn files_of(documents: &Documents, library: &SavedWorkouts) -> Result<Files, Failure> {
    let files = [
        (LATEST, json::to_bytes(&documents.latest)?),
        (HISTORY, json::to_bytes(&documents.history)?),
        (INTERVALS, json::to_bytes(&documents.intervals)?),
        (ROUTES, json::to_bytes(&documents.routes)?),
        (FTP_HISTORY, json::to_bytes(&documents.ftp_history)?),
        (PROGRESSION, documents.progression.to_bytes()?),
        (SAVED_WORKOUTS, json::to_bytes(library)?),
    ];
    Ok(files.into_iter().map(|(name, bytes)| (name.to_owned(), bytes)).collect())
}
