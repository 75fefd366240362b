//! The one file that says what is connected. Every secret in it is sealed.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, Utc};
use feedzone_documents::json;
use feedzone_store::{Change, ContentId, Store, StoreError, View};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Service;
use super::seal::Sealed;
use crate::Failure;
use crate::state::{self, FORMAT};

/// Each attempt follows a commit by another run, so few are ever needed.
const ATTEMPTS: usize = 6;

#[derive(Clone, Debug, Default)]
pub(crate) struct Book {
    /// A public store holds no token, and none is read from one.
    pub(super) public: bool,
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
    pub(super) grant: Option<Sealed>,
    /// Tells this sign-in from earlier ones.
    pub(super) sign_in: String,
    /// What the athlete allowed.
    pub(super) scopes: Vec<String>,
    /// When the service refused the grant for good.
    pub(super) lost_at: Option<DateTime<Utc>>,
    /// The last day of Garmin's key.
    pub(super) expires_on: Option<NaiveDate>,
    pub(super) lease: Option<Lease>,
    /// A sign-in that waits for the athlete.
    pub(super) attempt: Option<Sealed>,
    /// The calendar that feedzone made. It outlasts a sign-in, as Google cannot list it.
    pub(crate) calendar: Option<String>,
    /// Google Drive may hold the brief.
    pub(crate) in_drive: bool,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

/// One run is refreshing the tokens.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Lease {
    pub(super) holder: String,
    pub(super) expires: DateTime<Utc>,
}

impl Book {
    pub(crate) const PATH: &str = ".feedzone/accounts.json";

    pub(crate) async fn read(store: &dyn Store) -> Result<Self, Failure> {
        Self::of(&store.look(&[Self::PATH], &[]).await?)
    }

    /// From a look at the store that asked for [`Self::PATH`].
    pub(crate) fn of(view: &View) -> Result<Self, Failure> {
        let bytes = view.files.get(Self::PATH).filter(|_| !view.public);
        let remedy =
            "Restore it from an earlier copy, or delete it and connect each service again.";
        let file = bytes.map(|bytes| state::read(Self::PATH, bytes, remedy)).transpose()?;
        Ok(Self {
            public: view.public,
            read: bytes.map(|bytes| ContentId::of(bytes)),
            file: file.unwrap_or_default(),
        })
    }

    /// Connected or not.
    pub(super) fn entry(&self, service: Service) -> Account {
        self.file.accounts.get(service.word()).cloned().unwrap_or_default()
    }

    /// Also if the service has since refused the sign-in.
    pub(crate) fn connected(&self, service: Service) -> Option<&Account> {
        self.file.accounts.get(service.word()).filter(|account| account.grant.is_some())
    }

    /// Changes one account and saves it, anew as long as another run comes between.
    pub(super) async fn amend(
        &mut self,
        (store, service): (&dyn Store, Service),
        message: &str,
        edit: impl Fn(&mut Account),
    ) -> Result<(), Failure> {
        for _ in 0..ATTEMPTS {
            self.refuse_public(store)?;
            let mut account = self.entry(service);
            edit(&mut account);
            if account == self.entry(service) {
                return Ok(());
            }
            let mut file = File { format: FORMAT, ..self.file.clone() };
            file.accounts.insert(service.word().to_owned(), account);
            let bytes = json::to_bytes(&file)?;
            let read = Some(ContentId::of(&bytes));
            let change = Change {
                message: format!("{message} {service}"),
                expect: [(Self::PATH.to_owned(), self.read.clone())].into(),
                writes: vec![(Self::PATH.to_owned(), Some(bytes))],
            };
            match store.commit(&change).await {
                Ok(_) => {
                    (self.read, self.file) = (read, file);
                    return Ok(());
                }
                Err(StoreError::Conflict | StoreError::Unconfirmed(_)) => {
                    *self = Self::read(store).await?;
                }
                Err(error) => return Err(error.into()),
            }
        }
        Err(StoreError::Conflict.into())
    }

    pub(crate) async fn note_drive(
        &mut self,
        store: &dyn Store,
        in_drive: bool,
    ) -> Result<(), Failure> {
        let message = if in_drive { "Keep the brief at" } else { "Withdraw the brief from" };
        self.amend((store, Service::Google), message, |account| account.in_drive = in_drive).await
    }

    pub(super) fn refuse_public(&self, store: &dyn Store) -> Result<(), Failure> {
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
    pub(super) fn sign_out(&mut self) {
        let Self { calendar, in_drive, unknown, .. } = std::mem::take(self);
        *self = Self { calendar, in_drive, unknown, ..Self::default() };
    }

    pub(crate) fn allows(&self, scope: &str) -> bool {
        self.scopes.iter().any(|each| each == scope)
    }
}
