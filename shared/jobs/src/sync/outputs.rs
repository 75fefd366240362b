//! Every file of one sync, made from what was fetched. Nothing here does I/O.

use chrono::{DateTime, Utc};
use feedzone_analysis::inputs::prediction::KeptPrediction;
use feedzone_analysis::inputs::run::RunRecord;
use feedzone_analysis::racing::debrief;
use feedzone_analysis::{Assessment, Inputs, assess};
use feedzone_coaching::{Situation, season};
use feedzone_documents::latest::{self, Layout};
use feedzone_documents::saved_workouts::SavedWorkouts;
use feedzone_documents::{Documents, json};
use feedzone_model::Athlete;
use feedzone_render::brief::{self, Brief, Link, Sections};
use feedzone_render::device_files::{self, DeviceFiles};
use feedzone_render::home::Home;
use feedzone_render::readme::{self, BRIEF};
use feedzone_render::summary::Summary;
use feedzone_render::{anomalies, charts, coach_issue, forecast, ics, reports};
use feedzone_store::{ContentId, Files, Gist};

use super::Run;
use super::fetch::Fetched;
use crate::athlete::{Assembly, Audience, Records};
use crate::settings::Scope;
use crate::sharing::Mirror;
use crate::sharing::brief::BriefData;
use crate::state::contents::StoreContents;
use crate::state::episodes::Episodes;
use crate::state::paths::{
    self, FTP_HISTORY, HISTORY, INTERVALS, LATEST, PROGRESSION, ROUTES, SAVED_WORKOUTS,
};
use crate::state::{SharedFile, SharedSet};
use crate::{Dashboard, Failure, free_text};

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
        athlete.lend(|athlete| {
            let workouts = memory.workouts.clone();
            let records = Records { athlete, current, workouts, timezone, today: *today };
            let mut assembly = Assembly::new(records, self.stored, &self.run.settings);
            let outputs = self.build_from(&mut assembly, now, record);
            (assembly.into_athlete(), outputs)
        })
    }

    fn build_from(
        &self,
        assembly: &mut Assembly,
        now: DateTime<Utc>,
        record: &RunRecord,
    ) -> Result<Outputs, Failure> {
        let Self { run, stored, fetched, .. } = self;
        let inputs = assembly.inputs(now, record, &fetched.stale);
        let assessment = assess(&inputs);
        let summary = Summary::new(&inputs, &assessment);
        let mut episodes = stored.state.episodes.clone();
        let mut files = Files::new();
        if !stored.public {
            episodes = episodes.after(anomalies::judge(&inputs, &assessment), run.job.now);
            files =
                self.files_of(&inputs, &assessment, &fetched.saved_workouts, Layout::Indented)?;
        }

        drop(assessment);
        assembly.redact(Audience::Shared);
        let open = assembly.inputs(now, record, &fetched.stale);
        let mut library = fetched.saved_workouts.clone();
        if !stored.settings.shares_text() {
            free_text::remove_from_library(&mut library, &open.athlete.profile);
        }
        let open_assessment = assess(&open);
        let races = open_assessment.season.races(open.last(debrief::DAYS));
        let mut predictions = debrief::keep(&open, &open_assessment.race_plans, races);
        predictions.retain(|_| !stored.public);
        let (preferences, log) = (&run.settings.coach, &stored.coach_log);
        let situation = Situation { inputs: &open, assessment: &open_assessment, preferences, log };
        let season = season::plan(&situation);
        // A public store gets no charts.
        let mut charts = (!stored.public).then(|| charts::draw(&open, &open_assessment));
        let has_news = charts.as_ref().is_some_and(|it| !it.is_empty() || !season.races.is_empty());
        let season_chart = has_news.then(|| charts::season(&season)).flatten();
        let plans = super::plan_files::of(&situation, &season, season_chart.as_ref())?;
        charts.iter_mut().for_each(|charts| charts.extend(season_chart.clone()));
        let (redacted, sections, home) = self.shareable(&situation, &season, &library, plans)?;
        let has_device_files = !stored.public || self.scope().covers(device_files::PAGE);
        let for_devices = if has_device_files {
            DeviceFiles::of(&open, preferences.pool)
        } else {
            DeviceFiles::default()
        };
        let dashboard = Dashboard {
            workouts: for_devices.listed.clone(),
            ..charts.as_deref().map(Dashboard::of).unwrap_or_default()
        };
        let charts = charts.unwrap_or_default();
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
            now,
            timezone: &fetched.timezone,
            links: &self.links(&files),
            has_abandoned_gist: self.mirror.is_abandoned(),
            charts: &charts,
            has_device_files: !for_devices.listed.is_empty(),
            repository: run.repository_url.as_deref(),
        };
        let readme_block = block.render();
        let coach_issue = (run.repository_url.as_deref().filter(|_| !stored.public))
            .map(|url| coach_issue::body(&home) + &for_devices.in_issue(url, fetched.today));
        let weather_offer =
            forecast::offer(&open, |date| situation.room(date) == 0).filter(|_| !stored.public);
        let shared = self.share(redacted, &mut files);
        if files.contains_key(BRIEF) {
            let is_shared = shared.contains_key(LATEST);
            let sport_settings =
                if is_shared { open.athlete.profile.sport_settings.clone() } else { Vec::new() };
            let data =
                serde_json::to_vec(&BriefData { sections, sport_settings, home: Some(home) })?;
            files.insert(paths::BRIEF_DATA.to_owned(), data);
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

    /// The files, the reports and the brief, from a redacted athlete.
    fn shareable(
        &self,
        situation: &Situation,
        season: &season::SeasonPlan,
        library: &SavedWorkouts,
        plans: Files,
    ) -> Result<(Files, Sections, Home), Failure> {
        let Situation { inputs, assessment, preferences, log } = *situation;
        let mut files = self.files_of(inputs, assessment, library, Layout::ForChats)?;
        let Fetched { timezone, templates, .. } = self.fetched;
        let reports =
            reports::all(situation, self.news_at().unwrap_or(inputs.now), timezone, templates);
        reports.refused.iter().for_each(crate::sync::templates::warn);
        files.extend(reports.files.into_iter().map(|(path, text)| (path, text.into_bytes())));
        files.extend(plans);
        let mut links = self.links(&files);
        // A chat that was given an address can open nothing that has none.
        links.retain(|link| self.mirror.advertised().is_none() || link.url.is_some());
        // It is for calendars, and tells a chat nothing new.
        files.insert(ics::PLAN.to_owned(), ics::render(inputs, timezone).into_bytes());
        let brief = Brief {
            inputs,
            assessment,
            timezone,
            links: &links,
            repository: self.run.repository_url.as_deref().filter(|_| !self.stored.public),
            season: Some(season),
            about: &self.stored.shared_notes,
            coach: Some((preferences, log)),
            last_change: self.fetched.last_change.as_deref(),
        };
        let sections = brief::render(&brief);
        files.insert(BRIEF.to_owned(), sections.text().into_bytes());
        Ok((files, sections, Home::of(&brief)))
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
        library: &SavedWorkouts,
        layout: Layout,
    ) -> Result<Files, Failure> {
        let documents =
            Documents::with_records_of(self.news_at().unwrap_or(inputs.now), inputs, assessment);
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
