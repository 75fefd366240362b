//! The command line, which is also what the GitHub Action runs.

mod arguments;
mod commands;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use feedzone_jobs::Failure;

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
        ExitCode::from(failure.exit_code())
    })
}
