//! Each command reads its trigger, calls one job and reports.

mod calendar;
mod chat;
mod common;
mod connect;
mod demo;
mod dispatch;
mod import;
mod lint;
mod predict;
mod pull;
mod report;
mod route;
mod serve;
mod setup;
mod share;
mod sync;

use std::path::Path;
use std::process::ExitCode;

use feedzone_jobs::settings::{ConfigSources, Flags, Section11Config};
use feedzone_jobs::{Connections, Failure, Job};
use serde::Serialize;

use crate::arguments::{Arguments, Command, Init, Sync};
use crate::terminal;

type Outcome = Result<ExitCode, Failure>;

pub(crate) async fn run(arguments: Arguments) -> Outcome {
    let Arguments { command, athlete, athlete_id, intervals_key, data_dir, .. } = arguments;
    let flags = Flags { athlete, athlete_id, intervals_key, folder: data_dir, ..Flags::default() };
    match command {
        Command::Demo { out, json } => demo::run(out, json).await,
        Command::Init(arguments) => setup::init(arguments, flags).await,
        Command::Doctor { store, json } => setup::doctor(store.over(flags), json).await,
        Command::Completions { shell } => setup::completions(shell),
        Command::Sync(Sync { setup: true, store, week_start, .. }) => {
            setup::init(
                Init {
                    store,
                    action: None,
                    without_intervals: false,
                    timezone: None,
                    confirm: false,
                },
                Flags { week_start, ..flags },
            )
            .await
        }
        Command::Sync(arguments) => sync::run(arguments, flags).await,
        Command::Import(arguments) => import::run(arguments, flags).await,
        Command::Calendar(command) => calendar::run(command, flags).await,
        Command::Report(arguments) => report::run(arguments, flags).await,
        Command::Predict(arguments) => predict::run(arguments, flags).await,
        Command::Common(arguments) => common::run(arguments, flags).await,
        Command::Lint(arguments) => lint::run(&arguments),
        Command::Share(arguments) => share::run(arguments, flags).await,
        Command::Connect(arguments) => connect::run(arguments, flags).await,
        Command::Route { file, .. } => route::run(&file),
        Command::Trace { activity_id, types, out } => {
            pull::trace(flags, &activity_id, types.as_deref(), out.as_deref()).await
        }
        Command::Units { out } => pull::units(flags, out.as_deref()).await,
        Command::Serve { listen, store } => serve::http(listen, store.over(flags)).await,
        Command::Mcp { store } => serve::mcp(store.over(flags)).await,
        Command::Dispatch => dispatch::run(flags).await,
    }
}

/// A job with this process's settings, on the real network.
async fn job(flags: Flags) -> Result<Job, Failure> {
    job_from(sources(flags)?)?.selected().await
}

fn sources(flags: Flags) -> Result<ConfigSources, Failure> {
    let variables = ConfigSources::environment();
    Ok(ConfigSources { flags, variables, section11: Section11Config::find(Path::new("."))? })
}

fn job_from(sources: ConfigSources) -> Result<Job, Failure> {
    Ok(Job::new(sources, connections())?.with_progress(terminal::show_progress))
}

fn connections() -> Connections {
    let connections = Connections::network();
    #[cfg(feature = "s3")]
    let connections = connections.with_buckets(feedzone_aws::Aws::default());
    connections
}

fn print_json(result: &impl Serialize) -> Result<(), Failure> {
    terminal::print(feedzone_documents::json::to_bytes(result)?);
    Ok(())
}
