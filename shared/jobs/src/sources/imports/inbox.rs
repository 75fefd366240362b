//! Files that the athlete uploads to `inbox/`. Each is moved out by the commit that imports it, so
//! it is read once, and a quiet run has only a listing to look at.

use feedzone_recording::{Imported, Importer, is_importable};
use feedzone_store::{Change, ContentId, FILE_LIMIT, Store};

use super::{attempts, shards};
use crate::state::contents::StoreContents;
use crate::state::paths::{self, INBOX};
use crate::{Failure, Job};

const IMPORTED: &str = "imported";
const FAILED: &str = "failed";
/// A commit takes files until it has this many, or this many bytes. A run that dies keeps the rest.
const BATCH: (usize, usize) = (20, 16 << 20);
const MOST_WARNINGS: usize = 20;
const GIVEN_UP: &str = "two runs ended while they were importing it, perhaps out of memory or time. \
    Upload it in smaller parts, or run `feedzone import` on it";

pub(crate) fn holds(path: &str) -> bool {
    path.strip_prefix(INBOX).is_some_and(|rest| rest.starts_with('/'))
}

/// Tells whether there was anything to import. A failure is a warning: the files wait.
pub(crate) async fn empty(job: &Job, store: &dyn Store, stored: &StoreContents) -> bool {
    warn_of_what_stays(stored);
    let is_upload = |path: &&str| holds(path) && is_importable(path);
    let waiting: Vec<&str> = stored.listed.keys().map(String::as_str).filter(is_upload).collect();
    if waiting.is_empty() {
        return false;
    }
    if stored.public {
        tracing::warn!(
            "{INBOX}/ is not imported, because the repository is public. Anyone can see in its files where you were: make it private"
        );
        return false;
    }
    if let Err(failure) = import(job, store, &waiting).await {
        tracing::warn!("Files in {INBOX}/ wait for the next run: {}", failure.with_remedy());
    }
    true
}

/// Notes and hidden files are the athlete's own business.
fn warn_of_what_stays(stored: &StoreContents) {
    let warn = |path: &str, why: &str| tracing::warn!("{path} is not imported: {why}");
    for path in stored.listed.keys().chain(&stored.too_large).chain(&stored.folders) {
        let Some(name) = path.get(INBOX.len() + 1..).filter(|_| holds(path)) else { continue };
        let is_note = [".md", ".txt"].iter().any(|kind| name.to_lowercase().ends_with(kind));
        if name.starts_with('.') || is_note || [IMPORTED, FAILED].contains(&name) {
            continue;
        }
        if stored.folders.contains(path) {
            warn(path, "it is a folder. Upload its files, or a zip of it; then delete it");
        } else if !is_importable(name) {
            warn(
                path,
                "its name ends in none of .fit, .gpx, .tcx, .zip and .csv. Rename or delete it",
            );
        } else if stored.too_large.contains(path) {
            let why = format!(
                "it is larger than an upload's limit of {} MB. Upload its recordings in smaller \
                 parts, or run `feedzone import` on it; then delete it",
                FILE_LIMIT / feedzone_http::MEGABYTE
            );
            warn(path, &why);
        }
    }
}

async fn import(job: &Job, store: &dyn Store, waiting: &[&str]) -> Result<(), Failure> {
    let mut change = Change::default();
    let (mut activities, mut files, mut size) = (Vec::new(), 0, 0);
    for (at, &path) in waiting.iter().enumerate() {
        job.show(&format!("Importing {INBOX}/: {} of {}", at + 1, waiting.len()));
        let mut is_heavy = false;
        // Another run may have taken it.
        if let Some(bytes) = store.read(&[path], &[]).await?.files.remove(path) {
            is_heavy = attempts::is_heavy(&bytes);
            let (mut found, problems) = if is_heavy && !attempts::begin(store, path).await? {
                (Vec::new(), vec![format!("{path}: {GIVEN_UP}\n")])
            } else {
                read(job, path, &bytes)
            };
            let id = ContentId::of(&bytes);
            let place = if found.is_empty() { FAILED } else { IMPORTED };
            // Many devices give every file the same name.
            let moved =
                format!("{INBOX}/{place}/{:.8}-{}", id.to_string(), &path[INBOX.len() + 1..]);
            for problem in problems.iter().take(MOST_WARNINGS) {
                tracing::warn!("Left out {}", problem.trim_end());
            }
            if problems.len() > MOST_WARNINGS {
                tracing::warn!("{moved}.txt names all {} that were left out", problems.len());
            }
            if !problems.is_empty() {
                change.writes.push((format!("{moved}.txt"), Some(problems.concat().into_bytes())));
            }
            (files, size) = (files + 1, size + bytes.len());
            activities.append(&mut found);
            change.expect.insert(path.to_owned(), Some(id));
            change.writes.extend([(moved, Some(bytes)), (path.to_owned(), None)]);
            change.writes.extend(is_heavy.then(|| (paths::IMPORTING.to_owned(), None)));
        }
        let is_full = is_heavy || files == BATCH.0 || size >= BATCH.1;
        if files > 0 && (is_full || at + 1 == waiting.len()) {
            let change =
                Change { message: format!("Import {INBOX}/"), ..std::mem::take(&mut change) };
            shards::add(store, job.now, &std::mem::take(&mut activities), change).await?;
            (files, size) = (0, 0);
        }
    }
    Ok(())
}

/// The upload's activities, and a line for each thing that was left out.
fn read(job: &Job, path: &str, bytes: &[u8]) -> (Vec<Imported>, Vec<String>) {
    let mut harvest = Importer::new(job.now, None, &|_, _| ());
    harvest.add_bytes(path, bytes);
    let remedy = format!("Upload {path} again under a name with its sport, such as run.gpx.");
    super::warn_of_unknown_sports(&harvest.activities, &remedy);
    if let Some(line) = harvest.skipped_line() {
        tracing::info!("{path}: {line}");
    }
    let problems = harvest.problems.iter().map(|it| format!("{it}\n")).collect();
    (harvest.activities, problems)
}
