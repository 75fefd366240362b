//! All that a sync makes from the redacted athlete.

use feedzone_analysis::inputs::prediction::KeptPrediction;
use feedzone_analysis::racing::debrief;
use feedzone_analysis::{Assessment, Inputs, assess};
use feedzone_coaching::{Situation, season};
use feedzone_documents::latest::Layout;
use feedzone_documents::progression::Progression;
use feedzone_render::brief::{self, Brief};
use feedzone_render::charts::{self, Chart};
use feedzone_render::device_files::{self, DeviceFiles};
use feedzone_render::home::Home;
use feedzone_render::readme::BRIEF;
use feedzone_render::{coach_issue, forecast, ics, reports};
use feedzone_store::Files;

use super::OutputBuilder;
use crate::sharing::brief::BriefData;
use crate::sync::fetch::Fetched;
use crate::sync::plan_files;
use crate::{Dashboard, Failure, free_text};

pub(super) struct Shareable {
    pub(super) assessment: Assessment,
    pub(super) progression: Progression,
    /// The documents, the reports, the plans and the brief.
    pub(super) files: Files,
    pub(super) brief: BriefData,
    pub(super) charts: Vec<Chart>,
    pub(super) for_devices: DeviceFiles,
    pub(super) dashboard: Dashboard,
    pub(super) predictions: Vec<KeptPrediction>,
    pub(super) coach_issue: Option<String>,
    pub(super) weather_offer: Option<forecast::Offer>,
}

impl OutputBuilder<'_> {
    /// `open` is redacted.
    pub(super) fn shareable(&self, open: &Inputs) -> Result<Shareable, Failure> {
        let Self { run, stored, fetched, .. } = self;
        let mut library = fetched.saved_workouts.clone();
        if !stored.settings.shares_text() {
            free_text::remove_from_library(&mut library, &open.athlete.profile);
        }
        let assessment = assess(open);
        let races = assessment.season.races(open.last(debrief::DAYS));
        let mut predictions = debrief::keep(open, &assessment.race_plans, races);
        predictions.retain(|_| !stored.public);
        let (preferences, log) = (&run.settings.coach, &stored.coach_log);
        let situation = Situation { inputs: open, assessment: &assessment, preferences, log };
        let season = season::plan(&situation);
        // A public store gets no charts.
        let mut charts = (!stored.public).then(|| charts::draw(open, &assessment));
        let has_news = charts.as_ref().is_some_and(|it| !it.is_empty() || !season.races.is_empty());
        let season_chart = has_news.then(|| charts::season(&season)).flatten();
        let plans = plan_files::of(&situation, &season, season_chart.as_ref())?;
        charts.iter_mut().for_each(|charts| charts.extend(season_chart.clone()));
        let progression = Progression::of(open, &assessment.key_workouts);
        let parts = (&library, progression.clone());
        let documents = self.files_of(open, &assessment, parts, Layout::ForChats)?;
        let (files, brief) = self.with_prose(&situation, &season, documents, plans);
        let has_device_files = !stored.public || self.scope().covers(device_files::PAGE);
        let for_devices = if has_device_files {
            DeviceFiles::of(open, preferences.pool)
        } else {
            DeviceFiles::default()
        };
        let dashboard = Dashboard {
            workouts: for_devices.listed.clone(),
            ..charts.as_deref().map(Dashboard::of).unwrap_or_default()
        };
        let repository = run.repository_url.as_deref().filter(|_| !stored.public);
        let coach_issue = repository
            .zip(brief.home.as_ref())
            .map(|(url, home)| coach_issue::body(home) + &for_devices.in_issue(url, fetched.today));
        let weather_offer =
            forecast::offer(open, |date| situation.room(date) == 0).filter(|_| !stored.public);
        Ok(Shareable {
            assessment,
            progression,
            files,
            brief,
            charts: charts.unwrap_or_default(),
            for_devices,
            dashboard,
            predictions,
            coach_issue,
            weather_offer,
        })
    }

    /// Adds the reports, the plans, the calendar and the brief to the documents.
    fn with_prose(
        &self,
        situation: &Situation,
        season: &season::SeasonPlan,
        mut files: Files,
        plans: Files,
    ) -> (Files, BriefData) {
        let Situation { inputs, assessment, preferences, log } = *situation;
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
        let sport_settings = inputs.athlete.profile.sport_settings.clone();
        (files, BriefData { sections, sport_settings, home: Some(Home::of(&brief)) })
    }
}
