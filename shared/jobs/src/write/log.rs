//! What the store remembers of writes: plans that await approval, the open intent, and receipts.

use std::collections::{BTreeMap, BTreeSet};

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Utc};
use feedzone_model::{Entry, Operation};
use feedzone_store::{Change, ContentId, Store, StoreError};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::list::{List, Verbatim};
use super::pending::{Pending, Withdrawal};
use super::replies::Reply;
use super::snapshot::Found;
use crate::Failure;
use crate::settings::SettingsFile;
use crate::state::accounts::Accounts;
use crate::state::paths::{self, INTENT, PLANS, RECEIPTS, REPLIES};
use crate::state::{self, FORMAT};

const MOST_RECEIPTS: usize = 50;
/// The loop plans less far ahead than this, so all that an older write of its has changed is past.
const LOOP_RECEIPTS_KEPT: TimeDelta = TimeDelta::weeks(3);
const MOST_PLANS: usize = 20;

/// Who asked for a write, so that a repeated request is never carried out twice.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub issue: Option<u64>,
    /// Names the one comment, edit or call that asked.
    #[serde(rename = "act")]
    pub idempotency_key: Option<String>,
    /// Nobody asked: it is the coach's loop.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unattended: bool,
}

/// What an intent and its receipt share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct WriteMetadata {
    pub(super) plan: String,
    /// A hash of the athlete's id: a coach's key reaches several calendars from one folder.
    pub(super) owner: String,
    pub(super) origin: Origin,
    pub(super) undoes: Option<String>,
    /// A hash of the request.
    pub(super) request: Option<String>,
}

impl WriteMetadata {
    /// An undo without an id reaches only the athlete's own writes, and on an issue only its own.
    pub(super) fn is_in_reach_of(&self, asking: &Origin) -> bool {
        self.undoes.is_none() && !self.origin.unattended && self.is_from_the_place_of(asking)
    }

    /// On an issue, whether that issue asked for the write. Anywhere else, true.
    pub(super) fn is_from_the_place_of(&self, asking: &Origin) -> bool {
        asking.issue.is_none() || asking.issue == self.origin.issue
    }

    /// Its plan's id, and its request's unless a preview of it was approved.
    pub(super) fn ids(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.plan).chain(&self.request)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Intent {
    format: u32,
    /// Its receipt gets the same id.
    pub(super) id: String,
    #[serde(rename = "heading")]
    pub(super) metadata: Verbatim<WriteMetadata>,
    pub(super) lease: Option<Lease>,
    /// How many runs have ended without knowing it to be done.
    pub(super) tries: u32,
    pub(super) operations: Verbatim<Vec<Operation>>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Lease {
    /// Random, so that two racing runs never write the same bytes.
    holder: String,
    pub(super) expires: DateTime<Utc>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Receipt {
    pub(super) id: String,
    pub(super) at: DateTime<Utc>,
    #[serde(rename = "heading")]
    pub(super) metadata: WriteMetadata,
    /// Every operation of the plan was carried out.
    pub(super) complete: bool,
    pub(super) steps: Vec<Step>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Step {
    pub(super) operation: Operation,
    /// As it was read back.
    pub(super) result: Found,
}

/// What earlier writes did to the calendar.
#[derive(Default)]
pub(super) struct History {
    /// So that a repeat of a deletion is no mistake.
    pub(super) deleted: Vec<Entry>,
    /// The ids of the entries that requests have added.
    pub(super) added: BTreeSet<i64>,
    /// By id, each entry as the last write left it.
    pub(super) written: BTreeMap<i64, Entry>,
}

/// The files at one moment. `save` writes what has been changed here since.
#[derive(Clone)]
pub(super) struct WriteLog {
    pub(super) public: bool,
    /// Read with them, to spare a request.
    pub(super) accounts: Accounts,
    pub(super) intent: Option<Intent>,
    receipts: List<Receipt>,
    plans: List<Pending>,
    replies: List<Reply>,
    read: BTreeMap<String, ContentId>,
    changed: BTreeSet<&'static str>,
}

impl Lease {
    /// Twice the time after which a run sends nothing more to a calendar.
    const LENGTH: TimeDelta = TimeDelta::minutes(6);

    pub(super) fn new(now: DateTime<Utc>) -> Self {
        Self { holder: format!("{:016x}", fastrand::u64(..)), expires: now + Self::LENGTH }
    }

    /// One that ends implausibly late was taken under a wrong clock, and must not block for good.
    pub(super) fn holds_at(&self, now: DateTime<Utc>) -> bool {
        now < self.expires && self.expires - now < Self::LENGTH * 4
    }
}

impl Intent {
    pub(super) fn new(
        metadata: WriteMetadata,
        operations: Vec<Operation>,
        now: DateTime<Utc>,
    ) -> Result<Self, Failure> {
        let lease = Lease::new(now);
        Ok(Self {
            format: FORMAT,
            id: crate::write::plan::short_hash(
                format!("{} {}", metadata.plan, lease.holder).as_bytes(),
            ),
            metadata: Verbatim::new(metadata)?,
            lease: Some(lease),
            tries: 0,
            operations: Verbatim::new(operations)?,
            unknown: Map::new(),
        })
    }
}

impl WriteLog {
    pub(super) async fn read(store: &dyn Store) -> Result<(Self, SettingsFile), Failure> {
        let view = store
            .read(&[INTENT, RECEIPTS, PLANS, REPLIES, SettingsFile::NAME, paths::ACCOUNTS], &[])
            .await?;
        let settings = view.files.get(SettingsFile::NAME).map(|bytes| SettingsFile::parse(bytes));
        let log = Self {
            public: view.public,
            accounts: Accounts::of(&view)?,
            intent: parse(&view.files, INTENT, "check the calendar, as a write may be half done")?,
            receipts: parse(&view.files, RECEIPTS, "earlier writes can then not be undone")?
                .unwrap_or_else(List::new),
            plans: parse(&view.files, PLANS, "open requests then need a new preview")?
                .unwrap_or_else(List::new),
            replies: parse(&view.files, REPLIES, "an issue may then lack its receipt")?
                .unwrap_or_else(List::new),
            read: view.files.iter().map(|(path, all)| (path.clone(), ContentId::of(all))).collect(),
            changed: BTreeSet::new(),
        };
        Ok((log, settings.transpose()?.unwrap_or_default()))
    }

    /// This athlete's, newest first.
    pub(super) fn receipts<'a>(&'a self, owner: &'a str) -> impl Iterator<Item = &'a Receipt> {
        self.all_receipts().filter(move |receipt| receipt.metadata.owner == owner)
    }

    pub(super) fn all_receipts(&self) -> impl Iterator<Item = &Receipt> {
        self.receipts.items.iter().map(|kept| &kept.value)
    }

    pub(super) fn plans(&self) -> impl Iterator<Item = &Pending> {
        self.plans.items.iter().map(|kept| &kept.value)
    }

    pub(super) fn replies(&self) -> impl Iterator<Item = &Reply> {
        self.replies.items.iter().map(|kept| &kept.value)
    }

    /// Whether an undo has taken it back whole, and has not itself been undone.
    pub(super) fn is_undone(&self, receipt: &Receipt) -> bool {
        let mut undone = BTreeSet::new();
        for newer in self.all_receipts().take_while(|newer| newer.id != receipt.id) {
            let stands = newer.complete && !undone.contains(&newer.id);
            undone.extend(newer.metadata.undoes.as_ref().filter(|_| stands));
        }
        undone.contains(&receipt.id)
    }

    pub(super) fn history(&self, owner: &str) -> History {
        let mut history = History::default();
        for receipt in self.receipts(owner) {
            for Step { operation, result } in &receipt.steps {
                if let Some(entry) = result.entry() {
                    history.written.entry(entry.id).or_insert_with(|| entry.clone());
                }
                match operation {
                    Operation::Delete { before } => history.deleted.push(before.clone()),
                    // What an undo puts back is as hand-made as it was.
                    Operation::Put { before: None, .. } if receipt.metadata.undoes.is_none() => {
                        history.added.extend(result.entry().map(|entry| entry.id));
                    }
                    _ => {}
                }
            }
        }
        history
    }

    /// Several issues can ask for the same plan. That of `issue` comes first, then one that stands.
    pub(super) fn pending(&self, id: &str, issue: Option<u64>) -> Option<&Pending> {
        let with_id = self.plans().filter(|plan| plan.id == id);
        with_id.min_by_key(|plan| (plan.issue != issue, plan.withdrawn.is_some()))
    }

    /// The oldest plans give way.
    pub(super) fn add_plan(&mut self, plan: Pending, now: DateTime<Utc>) -> Result<(), Failure> {
        let is_same = |other: &Pending| other.id == plan.id && other.issue == plan.issue;
        self.plans.items.retain(|kept| !is_same(&kept.value) && kept.value.expires > now);
        self.changed.insert(PLANS);
        self.plans.add(plan, MOST_PLANS)
    }

    /// The plans are kept, so that a late approval learns why it is refused.
    pub(super) fn withdraw(&mut self, why: Withdrawal, is_meant: impl Fn(&Pending) -> bool) {
        for kept in &mut self.plans.items {
            if kept.value.withdrawn.is_none() && is_meant(&kept.value) {
                kept.value.withdrawn = Some(why);
                kept.stored["withdrawn"] = serde_json::json!(why);
                self.changed.insert(PLANS);
            }
        }
    }

    pub(super) fn add_reply(&mut self, reply: Reply) -> Result<(), Failure> {
        self.changed.insert(REPLIES);
        self.replies.add(reply, MOST_PLANS)
    }

    pub(super) fn remove_replies(&mut self, is_posted: impl Fn(&Reply) -> bool) {
        if self.replies.items.extract_if(.., |kept| is_posted(&kept.value)).count() > 0 {
            self.changed.insert(REPLIES);
        }
    }

    /// Its plan is then no longer pending.
    pub(super) fn add_receipt(&mut self, receipt: Receipt) -> Result<(), Failure> {
        let is_spent = |kept: &mut Verbatim<Pending>| {
            kept.value.id == receipt.metadata.plan || kept.value.expires <= receipt.at
        };
        if self.plans.items.extract_if(.., is_spent).count() > 0 {
            self.changed.insert(PLANS);
        }
        self.receipts.items.retain(|Verbatim { value: kept, .. }| {
            let is_past =
                kept.metadata.origin.unattended && receipt.at - kept.at > LOOP_RECEIPTS_KEPT;
            kept.id != receipt.id && !is_past
        });
        self.changed.insert(RECEIPTS);
        self.receipts.add(receipt, MOST_RECEIPTS)
    }

    pub(super) fn set_intent(&mut self, intent: Option<Intent>) {
        self.intent = intent;
        self.changed.insert(INTENT);
    }

    /// Changes the write log and saves it, again after each conflict.
    pub(super) async fn update(
        &mut self,
        store: &dyn Store,
        message: &str,
        edit: impl Fn(&mut Self) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let updated = state::update_copy(store, self, Change::default(), |before, change| {
            let mut edited = before.clone();
            edit(&mut edited)?;
            *change = edited.change(message.to_owned())?;
            edited.mark_saved(change);
            Ok(edited)
        });
        *self = updated.await?.0;
        Ok(())
    }

    /// `false` if another run has changed one of the files since they were read.
    pub(super) async fn save(
        &mut self,
        store: &dyn Store,
        message: String,
    ) -> Result<bool, Failure> {
        let change = self.change(message)?;
        match store.commit(&change).await {
            Err(StoreError::Conflict) => return Ok(false),
            outcome => outcome?,
        };
        self.mark_saved(&change);
        Ok(true)
    }

    /// The intent goes last, so that a run that dies among the writes leaves it open.
    fn change(&self, message: String) -> Result<Change, Failure> {
        let replies = Some(&self.replies).filter(|list| !list.items.is_empty());
        let files = [
            (RECEIPTS, Some(bytes(&self.receipts)?)),
            (PLANS, Some(bytes(&self.plans)?)),
            (REPLIES, replies.map(bytes).transpose()?),
            (INTENT, self.intent.as_ref().map(bytes).transpose()?),
        ];
        let expect =
            files.iter().map(|(path, _)| ((*path).to_owned(), self.read.get(*path).cloned()));
        Ok(Change {
            message,
            expect: expect.collect(),
            writes: (files.into_iter().filter(|(path, _)| self.changed.contains(path)))
                .map(|(path, bytes)| (path.to_owned(), bytes))
                .collect(),
            ..Change::default()
        })
    }

    fn mark_saved(&mut self, change: &Change) {
        for (path, bytes) in &change.writes {
            match bytes {
                Some(bytes) => self.read.insert(path.clone(), ContentId::of(bytes)),
                None => self.read.remove(path),
            };
        }
        self.changed.clear();
    }
}

fn parse<T: DeserializeOwned>(
    files: &feedzone_store::Files,
    path: &str,
    consequence: &str,
) -> Result<Option<T>, Failure> {
    let remedy = format!("Restore it from an earlier copy, or delete it ({consequence}).");
    files.get(path).map(|bytes| state::read(path, bytes, &remedy)).transpose()
}

/// Not as documents are written: a before-image whose `5.0` came back as `5` would no longer
/// equal the entry.
fn bytes(file: &impl Serialize) -> Result<Vec<u8>, Failure> {
    Ok(serde_json::to_vec_pretty(file)?)
}

#[async_trait]
impl state::Reload for WriteLog {
    async fn reload(&mut self, store: &dyn Store) -> Result<(), Failure> {
        *self = Self::read(store).await?.0;
        Ok(())
    }
}
