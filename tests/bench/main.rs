//! The benchmark. It measures the program that it is given, so it need not be a release build itself:
//!
//!     cargo test --workspace --bench speed -- target/release/feedzone

#![expect(clippy::unwrap_used, reason = "a benchmark that cannot measure panics")]

#[cfg(target_os = "linux")]
#[path = "."]
mod linux {
    pub(crate) mod age;
    pub(crate) mod commands;
    pub(crate) mod cost;
    pub(crate) mod network;
    pub(crate) mod services;
    pub(crate) mod ways;
}
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../e2e/rig.rs"]
mod rig;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../e2e/waits.rs"]
mod waits;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

#[derive(Parser)]
struct Arguments {
    /// From the repository's root. The Lambda functions lie beside it, or their column is left out
    program: Option<PathBuf>,
    /// Print only these tables
    #[arg(long, value_delimiter = ',', default_value = "waits,small,large,age")]
    only: Vec<Table>,
    /// Each figure is the median of so many
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// `cargo bench` passes it.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Table {
    /// The runs that an athlete waits for, with latency
    Waits,
    /// Every command through each way in
    Small,
    /// The same with ten times the activities
    Large,
    /// The weekly loop over three years
    Age,
}

#[cfg(target_os = "linux")]
fn main() {
    use linux::{age, commands, network};

    let Arguments { program, only, rounds, .. } = Arguments::parse();
    let Some(program) = program else {
        return println!("Give the program to measure, such as target/release/feedzone.");
    };
    let program = &rig::repository_root().join(program).canonicalize().expect("the program exists");
    for table in only {
        match table {
            Table::Waits => network::print(program, rounds),
            Table::Small => commands::print(program, commands::small(), rounds),
            Table::Large => commands::print(program, commands::large(), rounds),
            Table::Age => age::print(program),
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn main() {
    println!("The benchmark reads /proc and starts AWS's runtime emulator, so it needs Linux.");
}
