//! The command line, which is also what the GitHub Action runs.

mod arguments;
mod commands;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use feedzone_jobs::{Blame, Failure};

use arguments::Arguments;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    terminal::start_log(arguments.debug);
    // One thread waits for the network; at most two more decode and measure what arrives.
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(2).build();
    let outcome = runtime
        .map_err(|error| {
            Failure::run(format!("Could not start: {error}"), "Close some programs and try again.")
        })
        .and_then(|runtime| runtime.block_on(commands::run(arguments)));
    outcome.unwrap_or_else(|failure| {
        terminal::report(&failure);
        exit_code(&failure)
    })
}

fn exit_code(failure: &Failure) -> ExitCode {
    match failure.blame {
        Blame::Run => ExitCode::FAILURE,
        Blame::Settings | Blame::Key => ExitCode::from(2),
    }
}
