//! Checks each credential, permission, setting and address, and says how to mend it.
//! It changes nothing, apart from renewing a sign-in that is due.

use chrono::{NaiveDate, TimeDelta};
use feedzone_http::Endpoint;
use feedzone_model::{DateExt, Timezone, Window, format};
use feedzone_render::capabilities;
use feedzone_render::readme::BRIEF;
use feedzone_render::text::counted;
use feedzone_store::{ContentId, GitHub, Repository, Store};
use serde::Serialize;

use super::workflows::runs_feedzone;
use crate::sharing::{ABANDONED, GIST_TOKEN_REMEDY, STILL_THERE, STILL_THERE_REMEDY};
use crate::sources::intervals;
use crate::state::contents::StoreContents;
use crate::state::old_workflow;
use crate::state::paths::LATEST;
use crate::{Failure, Job};

const DAYS_LOOKED_AT: i64 = 28;

#[derive(Debug, Serialize)]
pub struct Check {
    pub subject: &'static str,
    pub status: Status,
    pub finding: String,
    pub remedy: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Ok,
    /// The sync works, but could give more.
    Note,
    Problem,
}

struct Doctor<'a> {
    job: &'a Job,
    checks: Vec<Check>,
}

pub async fn examine(job: &Job) -> Vec<Check> {
    let mut doctor = Doctor { job, checks: Vec::new() };
    job.show("Checking Intervals.icu");
    let outcome = match job.sources.has_intervals_key() {
        true => doctor.intervals().await,
        false => doctor.without_intervals().await,
    };
    doctor.unless("Intervals.icu", outcome);
    job.show("Checking the store");
    let outcome = doctor.store().await;
    if let Some(stored) = doctor.unless("Store", outcome) {
        let outcome = doctor.sharing(&stored).await;
        doctor.unless("Sharing", outcome);
        let outcome = doctor.capabilities(&stored).await;
        doctor.unless("Sources", outcome);
        job.show("Checking the connections");
        let outcome = crate::setup::connections::examine(job, &stored).await;
        let checks = doctor.unless("Connections", outcome);
        doctor.checks.extend(checks.into_iter().flatten());
        doctor.checks.extend(crate::setup::coach::examine(job, &stored));
    }
    doctor.checks
}

impl Doctor<'_> {
    fn ok(&mut self, subject: &'static str, finding: impl Into<String>) {
        self.checks.push(Check {
            subject,
            status: Status::Ok,
            finding: finding.into(),
            remedy: None,
        });
    }

    fn flag(
        &mut self,
        subject: &'static str,
        status: Status,
        finding: impl Into<String>,
        remedy: &str,
    ) {
        self.checks.push(Check {
            subject,
            status,
            finding: finding.into(),
            remedy: Some(remedy.to_owned()),
        });
    }

    /// The value; a failure becomes a problem.
    fn unless<T>(&mut self, subject: &'static str, outcome: Result<T, Failure>) -> Option<T> {
        outcome
            .map_err(|failure| self.flag(subject, Status::Problem, failure.cause, &failure.remedy))
            .ok()
    }

    async fn without_intervals(&mut self) -> Result<(), Failure> {
        let job = self.job;
        let Ok(stored) =
            async { StoreContents::read(job, job.store()?.as_ref(), LATEST).await }.await
        else {
            return job.intervals().map(drop);
        };
        intervals::client(job, &stored)?;
        self.ok("Intervals.icu", "Not used: there is no key, and the store has another source");
        match job.sources.settings(&stored.settings).map(|settings| settings.timezone) {
            Ok(Some(zone)) => self.ok("Time zone", format!("feedzone.toml has {}", zone.name())),
            Ok(None) => self.flag(
                "Time zone",
                Status::Note,
                "None is set, so days follow UTC",
                "Set `timezone` in feedzone.toml.",
            ),
            Err(_) => {}
        }
        Ok(())
    }

    /// With Intervals.icu alone, its own checks tell this.
    async fn capabilities(&mut self, stored: &StoreContents) -> Result<(), Failure> {
        let has_imports =
            stored.listed.keys().any(|path| crate::sources::imports::shards::is_shard(path));
        if !stored.state.without_intervals && !has_imports {
            return Ok(());
        }
        let (source, limits) = super::capabilities(self.job, self.job.store()?.as_ref()).await?;
        if let Some(source) = source {
            self.ok("Sources", source.trim_start_matches("Source: ").trim_end_matches('.'));
        }
        for limit in limits {
            self.flag("Sources", Status::Note, limit.text.trim_end_matches('.'), limit.remedy);
        }
        Ok(())
    }

    async fn intervals(&mut self) -> Result<(), Failure> {
        let service = self.job.intervals()?;
        let window = Window::ending(self.job.now.date_naive().plus(1), DAYS_LOOKED_AT + 1);
        let read = tokio::try_join!(
            service.profile(),
            service.activities(window),
            service.wellness(window),
            service.events(window),
            service.delivery()
        );
        let (profile, activities, wellness, _, delivery) =
            read.map_err(|error| Failure::intervals("the athlete", &error))?;
        let count = counted(activities.len(), "activity", "activities");
        self.ok(
            "Intervals.icu",
            format!("The key works: {count} in the last {DAYS_LOOKED_AT} days"),
        );

        match profile.timezone.as_deref().and_then(Timezone::named) {
            Some(zone) => self.ok("Time zone", format!("Your profile has {}", zone.name())),
            None => self.flag("Time zone", Status::Note, "Your profile names none that is known", "Set it in Intervals.icu's settings, or as `timezone` in feedzone.toml. Otherwise days follow UTC."),
        }
        self.checks.extend(super::watch::examine(&delivery));
        let hider = |activity| capabilities::hider([activity]);
        let mut hiders: Vec<&str> =
            activities.iter().filter(|it| it.is_stub()).map(hider).collect();
        hiders.sort_unstable();
        for of_one in hiders.chunk_by(|one, next| one == next) {
            let (count, hider) = (of_one.len(), of_one[0]);
            let finding = format!(
                "{hider} hides {count} of these: their load counts, but their sport, time and zones are empty"
            );
            self.flag(hider, Status::Note, finding, capabilities::remedy_for(hider));
        }
        if wellness.iter().all(|day| day.valid_hrv().is_none()) {
            let finding = if wellness.iter().any(|day| day.hrv_sdnn.is_some()) {
                "HRV arrives as SDNN only, which cannot stand in for rMSSD"
            } else {
                "No HRV arrives"
            };
            self.flag("Recovery", Status::Note, finding, "Readiness uses what there is. For more, let Intervals.icu download wellness data from a device that measures rMSSD.");
        }
        Ok(())
    }

    async fn store(&mut self) -> Result<StoreContents, Failure> {
        let store = self.job.store()?;
        let stored = StoreContents::read(self.job, store.as_ref(), LATEST).await?;
        crate::state::owner::check_key(self.job, store.as_ref(), &stored).await?;
        self.ok("Store", format!("{} can be read", store.location()));
        if let Some(settings) = self.unless("Settings", self.job.sources.settings(&stored.settings))
        {
            self.ok(
                "Settings",
                format!("All are valid; weeks start on {}", settings.options.week_start),
            );
            self.unless("Privacy", stored.refuse_public(store.as_ref(), &settings));
        }
        self.unless("Workflow", old_workflow::refuse(store.as_ref(), &stored.listed).await);
        match self.job.repository()? {
            Some(repository) => {
                let outcome = self
                    .repository(&self.job.github()?, &repository, store.as_ref(), &stored)
                    .await;
                self.unless("Repository", outcome);
            }
            // Locking needs the right to write there.
            None if !stored.listed.is_empty() => drop(store.lock(std::time::Duration::ZERO).await?),
            None => {}
        }
        // A club's own folder has no files of a sync.
        if stored.settings.athletes.is_empty() {
            self.freshness(&stored);
        }
        Ok(stored)
    }

    async fn repository(
        &mut self,
        github: &GitHub,
        repository: &Repository,
        store: &dyn Store,
        stored: &StoreContents,
    ) -> Result<(), Failure> {
        let facts = github
            .facts(repository)
            .await
            .map_err(|error| Failure::run(error.to_string(), "Try again later."))?;
        // A workflow's own token has no owner, and GitHub tells nothing true of its rights.
        let is_personal = github.login().await.is_ok();
        match facts {
            Some(facts) if is_personal && facts.may_push() == Some(false) => {
                self.flag(
                    "Repository",
                    Status::Problem,
                    "GITHUB_TOKEN may read it, but not write",
                    "Give the token write access to the repository's contents and issues.",
                );
            }
            Some(facts) if !facts.has_issues => {
                self.flag(
                    "Repository",
                    Status::Note,
                    "Its issues are turned off, so there are no alerts or requests",
                    "Turn them on in its Settings, under Features.",
                );
            }
            Some(facts) if facts.private => {
                self.ok("Repository", "It is private, and its issues are on")
            }
            _ => {}
        }
        self.expiry("GITHUB_TOKEN", github.token_expires());
        let mut workflows = old_workflow::read_all(store, &stored.listed).await?;
        workflows.retain(|_, file| runs_feedzone(file));
        if !workflows.is_empty() {
            let is_scheduled = |file: &[u8]| {
                String::from_utf8_lossy(file)
                    .lines()
                    .any(|line| line.trim_start().starts_with("- cron:"))
            };
            match workflows.values().filter(|file| is_scheduled(file.as_ref())).count() {
                0 | 1 => self.ok("Workflow", "One runs feedzone"),
                count => self.flag(
                    "Workflow",
                    Status::Problem,
                    format!("{count} run feedzone on a schedule, and each uses up your minutes"),
                    "Keep one of them in .github/workflows.",
                ),
            }
            // Only an admin's token may ask, so a refusal says nothing.
            match github.has_secret(repository, "INTERVALS_KEY").await {
                Ok(true) => self.ok("Secrets", "INTERVALS_KEY is stored"),
                Ok(false) if stored.state.without_intervals => {}
                Ok(false) => self.flag("Secrets", Status::Problem, "The repository has no secret INTERVALS_KEY", "Add it under Settings, Secrets and variables, Actions, or run `feedzone init`."),
                Err(_) => {}
            }
        } else {
            self.flag(
                "Workflow",
                Status::Note,
                "None runs feedzone, so GitHub does not sync on a schedule",
                "Run `feedzone init`, unless feedzone runs somewhere else.",
            );
        }
        Ok(())
    }

    fn freshness(&mut self, stored: &StoreContents) {
        let Some(time) = stored.state.published_at else {
            return self.flag(
                "Last sync",
                Status::Note,
                "There has been none",
                "Run `feedzone sync`, or start the workflow.",
            );
        };
        let finding = format!("The files are from {}", format::utc_moment(time));
        if self.job.now - time > TimeDelta::hours(24) {
            let remedy = "Look at the workflow's newest run, under Actions. GitHub stops jobs when the month's minutes are used up.";
            self.flag(
                "Last sync",
                Status::Problem,
                format!("{finding}, so they are stale"),
                remedy,
            );
        } else {
            self.ok("Last sync", finding);
        }
        if let Some(line) = feedzone_render::summary::stale(&stored.state.stale) {
            self.flag(
                "Last sync",
                Status::Note,
                line,
                "Every run tries again. Its log has the exact error.",
            );
        }
    }

    async fn sharing(&mut self, stored: &StoreContents) -> Result<(), Failure> {
        let gists = self.job.gists()?;
        if let Some(gists) = &gists {
            let tried = gists.check().await.map_err(|error| {
                Failure::run(
                    format!("FEEDZONE_GIST_TOKEN does not work: {error}"),
                    GIST_TOKEN_REMEDY,
                )
            });
            if self.unless("Gist token", tried).is_some() {
                self.ok("Gist token", "GitHub accepts it");
            }
            self.expiry("FEEDZONE_GIST_TOKEN", gists.github().token_expires());
        }
        if stored.state.gist.is_some() && !stored.wants_gist() {
            return Err(Failure::run(STILL_THERE, STILL_THERE_REMEDY));
        }
        if stored.state.gist_abandoned && gists.is_none() {
            return Err(Failure::run(ABANDONED, STILL_THERE_REMEDY));
        }
        let Some(gist) = &stored.state.gist else {
            let remedy = "For an address that a chat can read, set FEEDZONE_GIST_TOKEN: your front page has the links.";
            self.flag("Sharing", Status::Note, "There is no address for your chat", remedy);
            return Ok(());
        };
        let closed = |cause: String| {
            Failure::run(
                format!("The brief's address does not open: {cause}"),
                "A sync with FEEDZONE_GIST_TOKEN set mends the gist, or makes a new one.",
            )
        };
        let link =
            Endpoint::parse(&gist.url_of(BRIEF)).map_err(|error| closed(error.to_string()))?;
        let reply = self
            .job
            .connections
            .downloads()
            .download(&link)
            .await
            .map_err(|error| closed(error.to_string()))?;
        if !reply.status().is_success() {
            return Err(closed(format!("HTTP {}", reply.status().as_u16())));
        }
        if stored.state.shared.get(BRIEF).is_some_and(|file| file.id == ContentId::of(reply.body()))
        {
            self.ok("Sharing", "The brief's address gives the newest brief, without a token");
        } else {
            self.flag(
                "Sharing",
                Status::Note,
                "The brief's address gives an older brief",
                "GitHub can take five minutes. If it stays, see the log of the newest sync.",
            );
        }
        Ok(())
    }

    fn expiry(&mut self, name: &str, last_day: Option<NaiveDate>) {
        if let Some(day) = last_day {
            self.flag(
                "Token",
                Status::Note,
                format!("{name} expires on {day}"),
                "Regenerate it before then, under GitHub's Settings, Developer settings.",
            );
        }
    }
}
