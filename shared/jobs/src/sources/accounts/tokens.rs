//! Access tokens for a run.
//!
//! Promise: a refresh that ends the stored token is made by one run at a time, under a lease in the
//! store, and what it brings is stored before it is used.

use std::time::Duration;

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Utc};
use feedzone_http::Secret;
use feedzone_services::oauth::{self, App};
use feedzone_services::{Api, ServiceError, Tokens};
use feedzone_store::Store;

use crate::job::token_cache::Grant;
use crate::settings::Service;
use crate::settings::seal::Key;
use crate::state::accounts::{Account, Accounts, Lease};
use crate::{Failure, Job};

/// Longer than a refresh and its two commits can take.
const LEASE: TimeDelta = TimeDelta::minutes(5);
/// A refresh takes a second. A run that holds the lease for this long has probably died.
const PATIENCE: Duration = Duration::from_secs(20);
const PAUSE: Duration = Duration::from_millis(500);
/// Microsoft's refresh tokens last 90 days, and using one does not end it. So a newer one is stored
/// daily, and the runs between write nothing.
const OUTLOOK_RENEWAL: TimeDelta = TimeDelta::hours(24);
/// The only copy of a new token is worth some patience with the store.
const SAVING_PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(4)];

struct Signer<'a> {
    job: &'a Job,
    store: &'a dyn Store,
    service: Service,
    app: App,
    key: Key,
    /// As the caller last read it.
    accounts: Accounts,
}

/// The service, as the athlete who is connected to it. This makes no request.
pub(crate) fn api<'a>(
    job: &'a Job,
    store: &'a dyn Store,
    accounts: &Accounts,
    service: Service,
) -> Result<Api<'a>, Failure> {
    let client = job.connections.downloads();
    let (app, key) = (job.sources.app(service, client.clone())?, job.sources.sealing_key()?);
    let signer = Signer { job, store, service, app, key, accounts: accounts.clone() };
    Ok(Api::new(client, job.sources.service_base(service)?, signer))
}

impl Lease {
    /// One that ends implausibly late was taken under a wrong clock, and must not block for good.
    fn holds_at(&self, now: DateTime<Utc>) -> bool {
        now < self.expires && self.expires - now < LEASE * 4
    }
}

#[async_trait]
impl Tokens for Signer<'_> {
    async fn access(&self, refused: Option<&Secret>) -> Result<Secret, ServiceError> {
        let mut held = self.job.connections.tokens.grants.lock().await;
        let obtained = async {
            let now = self.job.sources.now()?;
            match held.get(&self.service) {
                Some(grant) if grant.serves(now, refused) => Ok(grant.clone()),
                Some(_) => self.obtain(self.newest_accounts().await?, refused).await,
                None => self.obtain(self.accounts.clone(), refused).await,
            }
        };
        let grant = obtained
            .await
            .map_err(|Failure { cause, remedy, .. }| ServiceError::NotSent { cause, remedy })?;
        let token = Secret::new(&grant.access_token);
        held.insert(self.service, grant);
        Ok(token)
    }
}

impl Signer<'_> {
    /// With what another run has stored meanwhile.
    async fn newest_accounts(&self) -> Result<Accounts, Failure> {
        self.store.catch_up().await;
        Accounts::read(self.store).await
    }

    async fn obtain(
        &self,
        mut accounts: Accounts,
        refused: Option<&Secret>,
    ) -> Result<Grant, Failure> {
        let (service, mut waited) = (self.service, Duration::ZERO);
        loop {
            let (now, account) = (self.job.sources.now()?, accounts.entry(service));
            let sealed = account.grant.as_ref().filter(|_| account.lost_at.is_none());
            let grant: Grant = self.key.open(service, sealed.ok_or_else(|| self.signed_out())?)?;
            if grant.serves(now, refused) {
                return Ok(grant);
            }
            let is_taken = account.lease.as_ref().is_some_and(|lease| lease.holds_at(now));
            let must_store = service == Service::Whoop
                || (service == Service::Outlook
                    && !is_taken
                    && now - grant.issued_at >= OUTLOOK_RENEWAL);
            if !must_store {
                return self.refresh(&mut accounts, (&account, &grant), None).await;
            }
            if !is_taken && let Some(lease) = self.take_lease(&mut accounts, &account, now).await? {
                return self.refresh(&mut accounts, (&account, &grant), Some(&lease)).await;
            }
            if waited >= PATIENCE {
                return Err(Failure::run(
                    format!("Another run is renewing the sign-in to {service}"),
                    "Try again in five minutes.",
                ));
            }
            tokio::time::sleep(PAUSE).await;
            (waited, accounts) = (waited + PAUSE, self.newest_accounts().await?);
        }
    }

    /// `None` if another run was quicker. Taking it also shows that the store can be written.
    async fn take_lease(
        &self,
        accounts: &mut Accounts,
        seen: &Account,
        now: DateTime<Utc>,
    ) -> Result<Option<Lease>, Failure> {
        let lease = Lease { holder: format!("{:016x}", fastrand::u64(..)), expires: now + LEASE };
        accounts
            .amend((self.store, self.service), "Start to renew the sign-in to", |account| {
                if account == seen {
                    account.lease = Some(lease.clone());
                }
            })
            .await?;
        Ok(accounts.entry(self.service).lease.filter(|held| *held == lease))
    }

    /// Asks once: had a lost reply ended the token, the next run finds that out.
    async fn refresh(
        &self,
        accounts: &mut Accounts,
        (seen, old): (&Account, &Grant),
        lease: Option<&Lease>,
    ) -> Result<Grant, Failure> {
        let (service, now) = (self.service, self.job.sources.now()?);
        let release = |account: &mut Account| account.lease.take_if(|held| Some(&*held) == lease);
        let error = match self.app.refresh(&old.refresh_token).await {
            Ok(issued) => {
                let new = Grant::new(issued, Some(old), now).ok_or_else(|| self.signed_out())?;
                let google_rotated =
                    service == Service::Google && new.refresh_token != old.refresh_token;
                if lease.is_some() || google_rotated {
                    let sealed = self.key.seal(service, &new)?;
                    self.save(accounts, |account| {
                        release(account);
                        // Meanwhile the athlete may have disconnected, or connected anew.
                        if account.sign_in == seen.sign_in {
                            (account.grant, account.lost_at) = (Some(sealed.clone()), None);
                        }
                    })
                    .await?;
                }
                return Ok(new);
            }
            Err(error) => error,
        };
        let is_dead = oauth::refuses_the_grant(&error);
        accounts
            .amend((self.store, service), "Fail to renew the sign-in to", |account| {
                release(account);
                if is_dead && account.grant == seen.grant {
                    account.lost_at.get_or_insert(now);
                }
            })
            .await?;
        if accounts.entry(service).lost_at.is_some() {
            self.job.connections.tokens.note_refusal(service);
            return Err(self.signed_out());
        }
        Err(sign_in_failure(service, &error))
    }

    async fn save(
        &self,
        accounts: &mut Accounts,
        edit: impl Fn(&mut Account),
    ) -> Result<(), Failure> {
        let mut pauses = SAVING_PAUSES.into_iter();
        loop {
            let saved =
                accounts.amend((self.store, self.service), "Renew the sign-in to", &edit).await;
            match pauses.next().filter(|_| saved.is_err()) {
                Some(pause) => tokio::time::sleep(pause).await,
                None => return saved,
            }
        }
    }

    fn signed_out(&self) -> Failure {
        Failure::run(
            format!("The sign-in to {} has ended", self.service),
            self.service.how_to_connect(),
        )
    }
}

/// The provider gave no tokens, for another reason than a dead grant.
pub(crate) fn sign_in_failure(service: Service, error: &ServiceError) -> Failure {
    if oauth::refuses_the_app(error) {
        let names = crate::settings::app_variables(service).join(" and ");
        return Failure::settings(
            format!("{service} does not accept your app ({error})"),
            format!("Copy {names} again from your app's page at {service}."),
        );
    }
    Failure::run(format!("{service} gave no token: {error}"), "Try again later.")
}
