//! Every file of one sync, made from what was fetched. Nothing here does I/O.

mod shareable;

use chrono::{DateTime, Utc};
use feedzone_analysis::inputs::prediction::KeptPrediction;
use feedzone_analysis::inputs::run::RunRecord;
use feedzone_analysis::{Assessment, Inputs};
use feedzone_documents::latest::{self, Layout};
use feedzone_documents::progression::Progression;
use feedzone_documents::saved_workouts::SavedWorkouts;
use feedzone_documents::{Documents, json};
use feedzone_model::Athlete;
use feedzone_render::brief::Link;
use feedzone_render::readme::{self, BRIEF};
use feedzone_render::summary::Summary;
use feedzone_render::{anomalies, forecast, ics, reports};
use feedzone_store::{ContentId, Files, Gist};

use super::Run;
use super::fetch::Fetched;
use crate::athlete::{Assembly, Audience, Records};
use crate::settings::Scope;
use crate::sharing::Mirror;
use crate::state::contents::StoreContents;
use crate::state::episodes::Episodes;
use crate::state::paths::{
    self, FTP_HISTORY, HISTORY, INTERVALS, LATEST, PROGRESSION, ROUTES, SAVED_WORKOUTS,
};
use crate::state::{SharedFile, SharedSet};
use crate::{Dashboard, Failure};
use shareable::Shareable;

/// Builds the files from the fetched data and one state of the store.
pub(super) struct OutputBuilder<'a> {
    pub(super) run: &'a Run<'a>,
    pub(super) stored: &'a StoreContents,
    pub(super) fetched: &'a Fetched,
    pub(super) mirror: &'a Mirror,
}

pub(super) struct Outputs {
    pub(super) summary: Summary,
    /// The files that are feedzone's alone, by their path in the store.
    pub(super) files: Files,
    pub(super) shared: SharedSet,
    /// feedzone's part of the README.
    pub(super) readme_block: String,
    pub(super) episodes: Episodes,
    pub(super) predictions: Vec<KeptPrediction>,
    pub(super) dashboard: Dashboard,
    pub(super) coach_issue: Option<String>,
    pub(super) weather_offer: Option<forecast::Offer>,
}

impl OutputBuilder<'_> {
    /// Builds every file, stamped with the time `now` and with this record of the run.
    pub(super) fn build(
        &self,
        athlete: &mut Athlete,
        now: DateTime<Utc>,
        record: &RunRecord,
    ) -> Result<Outputs, Failure> {
        let Fetched { current, memory, timezone, today, .. } = self.fetched;
        let (workouts, stale) = (memory.workouts.clone(), &self.fetched.stale);
        let records = Records {
            athlete: std::mem::take(athlete),
            current,
            workouts,
            timezone,
            today: *today,
        };
        let mut assembly = Assembly::new(records, self.stored, &self.run.settings);
        let shareable = assembly.while_redacted(Audience::Shared, |open| {
            self.shareable(&open.inputs(now, record, stale))
        });
        let outputs =
            shareable.and_then(|it| self.with_own_files(it, &assembly.inputs(now, record, stale)));
        *athlete = assembly.into_athlete();
        outputs
    }

    fn with_own_files(&self, shareable: Shareable, inputs: &Inputs) -> Result<Outputs, Failure> {
        let Self { run, stored, fetched, .. } = self;
        let Shareable {
            assessment,
            progression,
            files: redacted,
            mut brief,
            charts,
            for_devices,
            dashboard,
            predictions,
            coach_issue,
            weather_offer,
        } = shareable;
        let assessment = assessment.with_private_text(inputs);
        let summary = Summary::new(inputs, &assessment);
        let mut episodes = stored.state.episodes.clone();
        let mut files = Files::new();
        if !stored.public {
            episodes = episodes.after(anomalies::judge(inputs, &assessment), run.job.now);
            let parts = (&fetched.saved_workouts, progression);
            files = self.files_of(inputs, &assessment, parts, Layout::Indented)?;
        }
        // These exist only in the redacted form.
        let is_prose = |path: &str| {
            [BRIEF, ics::PLAN].contains(&path)
                || [reports::FOLDER, paths::PLAN_FILES]
                    .iter()
                    .any(|folder| path.starts_with(folder))
        };
        let prose = redacted.iter().filter(|(path, _)| is_prose(path) && !stored.public);
        files.extend(prose.map(|(path, text)| (path.clone(), text.clone())));

        let block = readme::Block {
            summary: &summary,
            now: inputs.now,
            timezone: &fetched.timezone,
            links: &self.links(&files),
            has_abandoned_gist: self.mirror.is_abandoned(),
            charts: &charts,
            has_device_files: !for_devices.listed.is_empty(),
            repository: run.repository_url.as_deref(),
        };
        let readme_block = block.render();
        let shared = self.share(redacted, &mut files);
        if files.contains_key(BRIEF) {
            if !shared.contains_key(LATEST) {
                brief.sport_settings.clear();
            }
            files.insert(paths::BRIEF_DATA.to_owned(), serde_json::to_vec(&brief)?);
        }
        files.extend(
            charts.into_iter().map(|chart| (chart.path.to_owned(), chart.svg.into_bytes())),
        );
        // A gist takes only text, so these are no part of the shared set.
        files.extend(for_devices.files);
        Ok(Outputs {
            summary,
            files,
            shared,
            readme_block,
            episodes,
            predictions,
            dashboard,
            coach_issue,
            weather_offer,
        })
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

    /// The files that exist twice: whole for the athlete, and redacted for sharing.
    fn files_of(
        &self,
        inputs: &Inputs,
        assessment: &Assessment,
        (library, progression): (&SavedWorkouts, Progression),
        layout: Layout,
    ) -> Result<Files, Failure> {
        let time = self.news_at().unwrap_or(inputs.now);
        let documents = Documents::with_records_of(time, inputs, assessment, progression);
        let [latest, history, intervals, routes, progression] = documents.to_bytes(layout)?;
        let files = [
            (LATEST, latest),
            (HISTORY, history),
            (INTERVALS, intervals),
            (ROUTES, routes),
            (FTP_HISTORY, json::to_bytes(&assessment.ftp_log)?),
            (PROGRESSION, progression),
            (SAVED_WORKOUTS, json::to_bytes(library)?),
        ];
        Ok(files.into_iter().map(|(name, bytes)| (name.to_owned(), bytes)).collect())
    }

    /// The time of the last news, unless this run has some. A heartbeat leaves the reports and the long files at it.
    pub(super) fn news_at(&self) -> Option<DateTime<Utc>> {
        let (state, fetched) = (&self.stored.state, self.fetched);
        let is_same = state.digest.as_ref() == Some(&fetched.digest)
            && state.refreshed_on == fetched.refreshed_on
            && !self.run.request.full_refresh;
        state.news_at.or(state.published_at).filter(|_| is_same)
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
        for (name, mut bytes) in redacted.into_iter().filter(|(name, _)| self.scope().covers(name))
        {
            let (mut path, mut opening, id) = (own_path(&name), None, ContentId::of(&bytes));
            if !self.stored.public && files.get(&path) != Some(&bytes) {
                path = format!("{}/{}", paths::SHARED, Gist::name_for(&name));
                // In two parts, so that a heartbeat uploads only the short one.
                if name == LATEST
                    && let Some((first, rest)) = latest::split_opening(&bytes)
                {
                    let first_path = opening.insert(format!("{path}.1"));
                    files.insert(first_path.clone(), first.to_vec());
                    (path, bytes) = (format!("{path}.2"), rest.to_vec());
                }
            }
            shared.insert(name, SharedFile { path: path.clone(), opening, id });
            files.insert(path, bytes);
        }
        shared
    }
}
