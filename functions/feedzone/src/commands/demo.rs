//! `feedzone demo`: the real sync, with a made-up athlete in place of the network.

use std::path::PathBuf;
use std::sync::Arc;

use feedzone_demo::Account;
use feedzone_jobs::settings::{ConfigSources, Flags};
use feedzone_jobs::{Connections, Job, command, sync};

use crate::terminal;

pub(super) async fn run(folder: PathBuf, json: bool) -> super::Outcome {
    // Of the user's own settings only the clock applies, so that no key or store of theirs is touched.
    let variables = std::env::var("FEEDZONE_NOW")
        .map(|now| ("FEEDZONE_NOW".to_owned(), now))
        .into_iter()
        .collect();
    let mut sources = ConfigSources { variables, ..ConfigSources::default() };
    terminal::show_progress("Making up an athlete");
    let account = Account::demo(sources.now()?.date_naive());
    let folder = std::path::absolute(&folder).unwrap_or(folder);
    sources.flags = Flags {
        intervals_key: Some(account.api_key.clone()),
        folder: Some(folder),
        ..Flags::default()
    };

    let job = Job::new(sources, Connections::in_process(Arc::new(account)))?
        .with_progress(terminal::show_progress);
    let request = sync::Request { demo: true, full_refresh: true, ..sync::Request::default() };
    let report = command::sync(&job, &request).await?;
    if !json {
        terminal::print("A made-up athlete, through the real sync.\n\n");
    }
    super::sync::print(&report, json)
}
