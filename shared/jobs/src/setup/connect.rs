//! Signing in and out.
//!
//! A sign-in takes two runs where nobody is at a terminal, so what the first began waits in the
//! store, sealed. What passes through logs and workflow inputs opens nothing without the secrets.

use std::time::Duration;

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use feedzone_model::{Timezone, Window};
use feedzone_services::oauth::{self, App, Attempt, Issued};
use feedzone_services::wearables::Garmin;
use feedzone_services::{google, whoop};
use feedzone_store::Store;
use serde::{Deserialize, Serialize};

use crate::job::token_cache::Grant;
use crate::settings::seal::Key;
use crate::settings::{Service, SettingsFile};
use crate::sharing::drive;
use crate::sources::accounts::tokens::sign_in_failure;
use crate::sources::{calendars, wearables};
use crate::state::accounts::{Account, Accounts};
use crate::state::paths;
use crate::{Failure, Job};

/// What the athlete is to do next.
pub enum Step {
    /// Open the page, agree, and bring back the address that it ends on.
    Open { page: String },
    /// Open the page, and type the code there.
    Type { page: String, code: String, minutes_left: i64 },
    /// Nothing. The lines say what is connected now.
    Done(Vec<String>),
}

#[derive(Serialize, Deserialize)]
struct Waiting {
    attempt: Attempt,
    until: DateTime<Utc>,
}

pub struct Connector<'a> {
    job: &'a Job,
    store: Box<dyn Store>,
    accounts: Accounts,
    service: Service,
}

impl<'a> Connector<'a> {
    pub async fn open(job: &'a Job, service: Service) -> Result<Self, Failure> {
        let store = job.store()?;
        let view = store.read(&[paths::ACCOUNTS, SettingsFile::NAME], &[]).await?;
        let accounts = Accounts::of(&view)?;
        accounts.refuse_public(store.as_ref())?;
        crate::state::owner::check_store(job, store.as_ref()).await?;
        // In a club this refuses a sign-in that is no one athlete's.
        if let Some(bytes) = view.files.get(SettingsFile::NAME) {
            job.sources.settings(&SettingsFile::parse(bytes)?)?;
        }
        Ok(Self { job, store, accounts, service })
    }

    /// Begins a sign-in, or sees how the one that waits for a typed code stands.
    pub async fn begin(&mut self) -> Result<Step, Failure> {
        let (app, key) = self.credentials()?;
        let now = self.job.sources.now()?;
        let mut waiting = self.waiting(&key)?;
        if let Some(Waiting { attempt, .. }) =
            waiting.as_mut().filter(|it| it.attempt.user_code.is_some())
        {
            match app.poll(attempt).await {
                Ok(Some(issued)) => return self.keep(&key, issued).await,
                Ok(None) => {}
                Err(error) if oauth::refuses_the_grant(&error) => waiting = None,
                Err(error) => return Err(sign_in_failure(self.service, &error)),
            }
        }
        let Waiting { attempt, until } = match waiting.filter(|it| it.attempt.user_code.is_some()) {
            Some(waiting) => waiting,
            None => {
                let attempt =
                    app.begin().await.map_err(|error| sign_in_failure(self.service, &error))?;
                let until = now + TimeDelta::seconds(attempt.lasts_seconds.into());
                let waiting = Waiting { attempt, until };
                let sealed = key.seal(self.service, &waiting)?;
                self.amend("Start to connect", |account| account.attempt = Some(sealed.clone()))
                    .await?;
                waiting
            }
        };
        Ok(match attempt.user_code {
            Some(code) => {
                Step::Type { page: attempt.page, code, minutes_left: (until - now).num_minutes() }
            }
            None => Step::Open { page: attempt.page },
        })
    }

    /// Waits until the athlete has typed the code.
    pub async fn wait(&mut self) -> Result<Step, Failure> {
        let (app, key) = self.credentials()?;
        let Waiting { mut attempt, .. } =
            self.waiting(&key)?.ok_or_else(|| self.start_over("No sign-in is waiting"))?;
        let mut waited = 0;
        while waited < attempt.lasts_seconds {
            let pause = attempt.poll_seconds.clamp(1, 60);
            tokio::time::sleep(Duration::from_secs(pause.into())).await;
            waited += pause;
            match app.poll(&mut attempt).await {
                Ok(Some(issued)) => return self.keep(&key, issued).await,
                Ok(None) => {}
                Err(error) => return Err(self.not_issued(&error)),
            }
        }
        Err(self.start_over("The code was not typed in time"))
    }

    /// Ends a sign-in with the address that the browser was sent back to.
    pub async fn finish(&mut self, pasted: &str) -> Result<Step, Failure> {
        let (app, key) = self.credentials()?;
        let waiting = self.waiting(&key)?.filter(|waiting| waiting.attempt.user_code.is_none());
        let Waiting { attempt, .. } =
            waiting.ok_or_else(|| self.start_over("No sign-in is waiting for an address"))?;
        let code = attempt.code_in(pasted).map_err(|problem| {
            Failure::settings(
                problem.to_string(),
                "Open the newest sign-in page and allow access. The page after it will not load: \
                 copy its whole address.",
            )
        })?;
        let issued =
            app.exchange(&attempt, &code).await.map_err(|error| self.not_issued(&error))?;
        self.keep(&key, issued).await
    }

    /// Tries the key, which is `typed` or in `GARMIN_KEY`, and keeps it with its last day.
    pub async fn garmin(
        &mut self,
        typed: Option<&str>,
        expires_on: Option<NaiveDate>,
    ) -> Result<Step, Failure> {
        let (key, today) = (self.job.sources.sealing_key()?, self.job.now.date_naive());
        if let Some(day) = expires_on.filter(|day| *day < today) {
            return Err(Failure::settings(
                format!("{day} is in the past"),
                "Give the day on which Garmin says that the key expires.",
            ));
        }
        let secret = self.job.sources.garmin_key(typed)?.ok_or_else(|| {
            Failure::settings("GARMIN_KEY is not set", feedzone_render::anomalies::NEW_GARMIN_KEY)
        })?;
        wearables::fetch_with(self.job, &Garmin, secret.clone(), Window::ending(today, 1)).await?;
        let sealed = key.seal(self.service, &secret.expose())?;
        let sign_in = new_name();
        self.amend("Connect", |account| {
            (account.grant, account.expires_on) = (Some(sealed.clone()), expires_on);
            account.sign_in.clone_from(&sign_in);
        })
        .await?;
        Ok(Step::Done(vec![
            "Garmin is connected. The next sync reads HRV status, sleep, Body Battery and training effect.".to_owned(),
            expires_on.map_or_else(
                || "For a reminder before the key expires, connect again and give its last day.".to_owned(),
                |day| format!("You will be reminded two weeks before the key expires on {day}."),
            ),
        ]))
    }

    /// Forgets the sign-in, after telling the service where that is possible. Events stay.
    pub async fn disconnect(&mut self) -> Result<Step, Failure> {
        let service = self.service;
        let is_connected = self.accounts.connected(service).is_some();
        let mut lines = vec![format!(
            "{service} is {} connected.",
            if is_connected { "no longer" } else { "not" }
        )];
        if is_connected
            && !self.revoke().await.unwrap_or_else(|failure| {
                tracing::warn!("{service} could not be told: {failure}");
                false
            })
        {
            lines.push(format!(
                "To end the access at {service} too, remove the app or key in your account there."
            ));
        }
        self.accounts = Accounts::read(self.store.as_ref()).await?;
        self.amend("Disconnect", Account::sign_out).await?;
        if service == Service::Garmin && self.job.sources.has_app(service) {
            lines.push(
                "Syncs go on reading Garmin until you delete the secret GARMIN_KEY.".to_owned(),
            );
        }
        Ok(Step::Done(lines))
    }

    /// Tells whether the service has a way to.
    async fn revoke(&self) -> Result<bool, Failure> {
        let (job, store, service) = (self.job, self.store.as_ref(), self.service);
        let revoked = match (service, self.accounts.entry(service).grant) {
            (Service::Whoop, _) => {
                whoop::Whoop(crate::sources::accounts::api(job, store, &self.accounts, service)?)
                    .revoke()
                    .await
            }
            (Service::Google, Some(sealed)) => {
                drive::reconcile((job, store), &self.accounts, None).await;
                let grant: Grant = job.sources.sealing_key()?.open(service, &sealed)?;
                let host = job.sources.host(service, google::DEFAULT_TOKEN_URL)?;
                google::revoke(&job.connections.downloads(), &host, &grant.refresh_token).await
            }
            _ => return Ok(false),
        };
        revoked.map(|()| true).map_err(|error| service.failure(error))
    }

    async fn keep(&mut self, key: &Key, issued: Issued) -> Result<Step, Failure> {
        let service = self.service;
        let scopes: Vec<String> =
            issued.scope.iter().flat_map(|all| all.split_whitespace()).map(str::to_owned).collect();
        let grant = Grant::new(issued, None, self.job.sources.now()?)
            .ok_or_else(|| self.start_over("The sign-in allows no access while you are away"))?;
        let (sealed, sign_in) = (key.seal(service, &grant)?, new_name());
        self.amend("Connect", |account| {
            account.sign_out();
            (account.grant, account.scopes) = (Some(sealed.clone()), scopes.clone());
            account.sign_in.clone_from(&sign_in);
        })
        .await?;
        let news = match service {
            Service::Whoop => "Each sync asks for the morning's recovery until it is scored. Only its colour is kept, and your chat can read that.".to_owned(),
            Service::Google if !self.accounts.entry(service).allows(google::OWN_CALENDARS) => {
                "You allowed no calendar, so the plan cannot be kept there.".to_owned()
            }
            _ => self.make_calendar().await?,
        };
        Ok(Step::Done(vec![format!("{service} is connected."), news]))
    }

    async fn make_calendar(&mut self) -> Result<String, Failure> {
        let service = self.service;
        let external = calendars::external_calendar(
            (self.job, self.store.as_ref()),
            &self.accounts,
            service,
            &Timezone::UTC,
        )?;
        let made = external.own_calendar(self.accounts.entry(service).calendar.as_deref()).await;
        drop(external);
        let id = made.map_err(|error| {
            Failure::run(
                format!("You are signed in, but {service} made no calendar: {error}"),
                format!(
                    "Check that your app may use the calendar's API. {}",
                    service.how_to_connect()
                ),
            )
        })?;
        self.amend("Note the calendar at", |account| account.calendar = Some(id.clone())).await?;
        let (name, word) = (feedzone_services::external_calendar::NAME, service.word());
        Ok(format!(
            "It has the calendar \"{name}\". The plan goes there with calendar = \"{word}\" in \
             feedzone.toml, or when there is no INTERVALS_KEY."
        ))
    }

    fn credentials(&self) -> Result<(App, Key), Failure> {
        let Job { sources, connections, .. } = self.job;
        Ok((sources.app(self.service, connections.downloads())?, sources.sealing_key()?))
    }

    /// One that has run out, or was sealed with another key, is as good as none.
    fn waiting(&self, key: &Key) -> Result<Option<Waiting>, Failure> {
        let now = self.job.sources.now()?;
        let sealed = self.accounts.entry(self.service).attempt;
        let waiting = sealed.and_then(|sealed| key.open::<Waiting>(self.service, &sealed).ok());
        Ok(waiting.filter(|waiting| now < waiting.until))
    }

    async fn amend(&mut self, message: &str, edit: impl Fn(&mut Account)) -> Result<(), Failure> {
        self.accounts.amend((self.store.as_ref(), self.service), message, edit).await
    }

    fn not_issued(&self, error: &feedzone_services::ServiceError) -> Failure {
        if oauth::refuses_the_grant(error) {
            return self.start_over(&format!(
                "{} says that the code has run out, was used or was declined ({error})",
                self.service
            ));
        }
        sign_in_failure(self.service, error)
    }

    fn start_over(&self, cause: &str) -> Failure {
        Failure::run(cause, format!("Start again. {}", self.service.how_to_connect()))
    }
}

fn new_name() -> String {
    format!("{:016x}", fastrand::u64(..))
}
