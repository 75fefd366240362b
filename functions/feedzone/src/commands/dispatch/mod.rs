//! `feedzone dispatch`: what the GitHub Action runs.

mod event;
mod job_summary;

use feedzone_jobs::settings::Flags;
use feedzone_jobs::{Failure, sync};

use event::Trigger;

pub(super) async fn run(flags: Flags) -> super::Outcome {
    let outcome = act(flags).await;
    if let Err(failure) = &outcome {
        job_summary::write("feedzone stopped", &[failure.cause.clone(), failure.remedy.clone()]);
    }
    outcome
}

async fn act(flags: Flags) -> super::Outcome {
    match Trigger::of_this_run()? {
        Trigger::Sync => {
            let report = sync::sync(&super::job(flags)?, &sync::Request::default()).await?;
            job_summary::write("feedzone sync", &super::sync::lines(&report));
            super::sync::print(&report, false)
        }
        Trigger::Command(name) => Err(Failure::settings(
            format!("`{name:.40}` is not a command that a workflow can ask for"),
            "Leave `command` empty, or set it to `sync`.",
        )),
    }
}
