//! The brief as one Google Doc, overwritten in place, for chats that open no address.

use feedzone_render::readme::BRIEF;
use feedzone_services::google::{Document, Drive, OWN_FILES, Revision};
use feedzone_store::{ContentId, Store};

use crate::settings::Service;
use crate::sources::accounts;
use crate::state::SharedFile;
use crate::state::accounts::Accounts;
use crate::state::contents::StoreContents;
use crate::{Failure, Job, sharing};

const GOOGLE: Service = Service::Google;

/// The shared brief, if the settings want it in Drive.
pub(crate) fn wanted(stored: &StoreContents) -> Option<&SharedFile> {
    stored.state.shared.get(BRIEF).filter(|_| stored.settings.drive && stored.wants_gist())
}

/// Makes Drive hold this brief, or none. Tells whether it does. It never fails a run: the next one
/// tries again.
pub(crate) async fn reconcile(
    place: (&Job, &dyn Store),
    accounts: &Accounts,
    brief: Option<&SharedFile>,
) -> bool {
    let outcome = match brief {
        Some(brief) => write(place, accounts, brief).await,
        None if accounts.connected(GOOGLE).is_some_and(|account| account.in_drive) => {
            withdraw(place, accounts).await
        }
        None => Ok(()),
    };
    if let Err(failure) = &outcome {
        tracing::warn!(
            "The brief in Google Drive was not brought up to date: {}",
            failure.with_remedy()
        );
    }
    outcome.is_ok()
}

/// Whether Drive holds this very brief.
pub(crate) async fn holds(
    place: (&Job, &dyn Store),
    accounts: &Accounts,
    brief: &SharedFile,
) -> Result<bool, Failure> {
    let found = open(place, accounts)?.find(&label(place.0)).await.map_err(failed)?;
    Ok(found.first().is_some_and(|document| document.version() == Some(&brief.id.to_string())))
}

async fn write(
    (job, store): (&Job, &dyn Store),
    accounts: &Accounts,
    brief: &SharedFile,
) -> Result<(), Failure> {
    let (drive, label, version) = (open((job, store), accounts)?, label(job), brief.id.to_string());
    // First, so that a later run knows that there may be something to withdraw.
    accounts.clone().note_drive(store, true).await?;
    let found = drive.find(&label).await.map_err(failed)?;
    // If two runs raced to make one, the first stands.
    for double in found.iter().skip(1) {
        keep_edits(job, &drive, double).await?;
        drive.delete(double).await.map_err(failed)?;
    }
    if found.first().is_some_and(|document| document.version() == Some(&version)) {
        return Ok(());
    }
    let name = BRIEF.to_owned();
    let Some(bytes) = sharing::read(store, std::iter::once((&name, brief))).await?.remove(BRIEF)
    else {
        return Ok(());
    };
    let (name, text) = (format!("feedzone {label}"), String::from_utf8_lossy(&bytes));
    if let Some(document) = found.first() {
        keep_edits(job, &drive, document).await?;
    }
    let fingerprint = &fingerprint(&text);
    let edition =
        Revision { label: &label, name: &name, version: &version, fingerprint, text: &text };
    drive.write(found.first(), &edition).await.map_err(failed)
}

async fn withdraw((job, store): (&Job, &dyn Store), accounts: &Accounts) -> Result<(), Failure> {
    let drive = open((job, store), accounts)?;
    for document in drive.find(&label(job)).await.map_err(failed)? {
        keep_edits(job, &drive, &document).await?;
        drive.delete(&document).await.map_err(failed)?;
    }
    accounts.clone().note_drive(store, false).await
}

/// Copies a document that the athlete has typed in, before it is written over or deleted.
async fn keep_edits(job: &Job, drive: &Drive<'_>, document: &Document) -> Result<(), Failure> {
    let text = drive.text(document).await.map_err(failed)?;
    let (now, plain) = (fingerprint(&text), text.trim_start_matches('\u{feff}').replace('\r', ""));
    // A document of an early release has no fingerprint.
    let is_unedited = document.fingerprint() == Some(&now)
        || document.version() == Some(&ContentId::of(plain.as_bytes()).to_string());
    // Named by its text, so that a run that is repeated makes no second copy.
    let copy = format!("edited-{now}");
    if !is_unedited && drive.find(&copy).await.map_err(failed)?.is_empty() {
        let name = format!("feedzone {}, with your edits ({})", label(job), job.now.date_naive());
        drive.copy(document, &copy, &name).await.map_err(failed)?;
        tracing::warn!("The brief in Google Drive was edited. That text is kept as \"{name}\"");
    }
    Ok(())
}

/// Google changes a text's spaces and line ends, and starts it with a byte-order mark.
fn fingerprint(text: &str) -> String {
    let visible = text.replace(|each: char| each.is_whitespace() || each == '\u{feff}', "");
    ContentId::of(visible.as_bytes()).to_string()
}

fn open<'a>(
    (job, store): (&'a Job, &'a dyn Store),
    accounts: &Accounts,
) -> Result<Drive<'a>, Failure> {
    if !accounts.connected(GOOGLE).is_some_and(|account| account.allows(OWN_FILES)) {
        return Err(Failure::settings(
            "Google is not connected, or not allowed to make files in your Drive",
            GOOGLE.how_to_connect(),
        ));
    }
    Ok(Drive(accounts::api(job, store, accounts, GOOGLE)?))
}

/// A club's athletes may all be connected to their coach's account.
fn label(job: &Job) -> String {
    job.athlete_name().map_or_else(|| "brief".to_owned(), |name| format!("brief-{name}"))
}

fn failed(error: feedzone_services::ServiceError) -> Failure {
    GOOGLE.failure(error)
}
