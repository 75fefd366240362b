//! The one file that says what is connected. Every secret in it is sealed.

use std::collections::BTreeMap;

use async_trait::async_trait;
use chrono::{DateTime, NaiveDate, Utc};
use feedzone_documents::json;
use feedzone_store::{Change, ContentId, Store, View};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{FORMAT, paths};
use crate::settings::Service;
use crate::settings::seal::Sealed;
use crate::{Failure, state};

#[derive(Clone, Debug, Default)]
pub(crate) struct Accounts {
    /// A public store holds no token, and none is read from one.
    pub(crate) public: bool,
    read: Option<ContentId>,
    file: File,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct File {
    format: u32,
    accounts: BTreeMap<String, Account>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Account {
    /// The tokens, or Garmin's key.
    pub(crate) grant: Option<Sealed>,
    /// Tells this sign-in from earlier ones.
    pub(crate) sign_in: String,
    /// What the athlete allowed.
    pub(crate) scopes: Vec<String>,
    /// When the service refused the grant for good.
    pub(crate) lost_at: Option<DateTime<Utc>>,
    /// The last day of Garmin's key.
    pub(crate) expires_on: Option<NaiveDate>,
    pub(crate) lease: Option<Lease>,
    /// A sign-in that waits for the athlete.
    pub(crate) attempt: Option<Sealed>,
    /// The calendar that feedzone made. It outlasts a sign-in, as Google cannot list it.
    pub(crate) calendar: Option<String>,
    /// Google Drive may hold the brief.
    pub(crate) in_drive: bool,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

/// One run is refreshing the tokens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lease {
    pub(crate) holder: String,
    pub(crate) expires: DateTime<Utc>,
}

impl Accounts {
    pub(crate) async fn read(store: &dyn Store) -> Result<Self, Failure> {
        Self::of(&store.read(&[paths::ACCOUNTS], &[]).await?)
    }

    /// From a read of the store that included [`paths::ACCOUNTS`].
    pub(crate) fn of(view: &View) -> Result<Self, Failure> {
        let bytes = view.files.get(paths::ACCOUNTS).filter(|_| !view.public);
        let remedy =
            "Restore it from an earlier copy, or delete it and connect each service again.";
        let file = bytes.map(|bytes| state::read(paths::ACCOUNTS, bytes, remedy)).transpose()?;
        Ok(Self {
            public: view.public,
            read: bytes.map(|bytes| ContentId::of(bytes)),
            file: file.unwrap_or_default(),
        })
    }

    /// The service's entry, whether or not it is connected.
    pub(crate) fn entry(&self, service: Service) -> Account {
        self.file.accounts.get(service.word()).cloned().unwrap_or_default()
    }

    /// The account, if it has a sign-in, even one that the service has since refused.
    pub(crate) fn connected(&self, service: Service) -> Option<&Account> {
        self.file.accounts.get(service.word()).filter(|account| account.grant.is_some())
    }

    /// Changes one account and saves it, again after each conflict.
    pub(crate) async fn amend(
        &mut self,
        (store, service): (&dyn Store, Service),
        message: &str,
        edit: impl Fn(&mut Account),
    ) -> Result<(), Failure> {
        let change = Change { message: format!("{message} {service}"), ..Change::default() };
        let updated = state::update_copy(store, self, change, |before, change| {
            before.refuse_public(store)?;
            let mut account = before.entry(service);
            edit(&mut account);
            if account == before.entry(service) {
                change.writes.clear();
                return Ok(before.clone());
            }
            let mut file = File { format: FORMAT, ..before.file.clone() };
            file.accounts.insert(service.word().to_owned(), account);
            let bytes = json::to_bytes(&file)?;
            let read = Some(ContentId::of(&bytes));
            change.expect = [(paths::ACCOUNTS.to_owned(), before.read.clone())].into();
            change.writes = state::one_file(paths::ACCOUNTS, bytes);
            Ok(Self { public: before.public, read, file })
        });
        *self = updated.await?.0;
        Ok(())
    }

    pub(crate) async fn note_drive(
        &mut self,
        store: &dyn Store,
        in_drive: bool,
    ) -> Result<(), Failure> {
        let message = if in_drive { "Keep the brief at" } else { "Withdraw the brief from" };
        self.amend((store, Service::Google), message, |account| account.in_drive = in_drive).await
    }

    pub(crate) fn refuse_public(&self, store: &dyn Store) -> Result<(), Failure> {
        if self.public {
            return Err(Failure::settings(
                format!("{} is public, and no token is kept in a public store", store.location()),
                "Make the repository private (Settings, General, Change visibility).",
            ));
        }
        Ok(())
    }
}

impl Account {
    /// What feedzone made at the service is remembered for the next sign-in.
    pub(crate) fn sign_out(&mut self) {
        let Self { calendar, in_drive, unknown, .. } = std::mem::take(self);
        *self = Self { calendar, in_drive, unknown, ..Self::default() };
    }

    pub(crate) fn allows(&self, scope: &str) -> bool {
        self.scopes.iter().any(|each| each == scope)
    }
}

#[async_trait]
impl state::Reload for Accounts {
    const IS_IDEMPOTENT: bool = true;

    async fn reload(&mut self, store: &dyn Store) -> Result<(), Failure> {
        *self = Self::read(store).await?;
        Ok(())
    }
}
