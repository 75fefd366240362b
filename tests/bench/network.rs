//! The runs that an athlete waits for, as requests and round trips.

use std::path::Path;
use std::time::Duration;

use super::commands;
use super::cost::{Cost, print_head};
use crate::waits::{WAITS, Waits};

const LATENCY: Duration = Duration::from_millis(200);

pub(crate) fn print(program: &Path, rounds: u16) {
    let round = |_| {
        let mut waits = Waits::unsynced(commands::small());
        commands::settle(&mut waits.rig, |rig| {
            Cost::of_event(rig, program, ("schedule", serde_json::json!({})))
        });
        waits.github.set_latency(LATENCY);
        waits.rig.service.set_latency(LATENCY);
        WAITS.map(|wait| {
            let event = waits.ready(wait);
            (Cost::of_event(&mut waits.rig, program, event).unwrap(), waits.github.take_requests())
        })
    };
    let rounds: Vec<_> = (0..rounds).map(round).collect();
    print_head(
        &format!("In a repository with a gist and issues, at {LATENCY:?} of latency"),
        &["Run", "Requests to GitHub", "Time ÷ latency", "Uploaded", Cost::UNITS],
    );
    for (at, (name, _)) in WAITS.into_iter().enumerate() {
        let cost = Cost::median(&rounds.iter().map(|round| round[at].0).collect::<Vec<_>>());
        let requests = &rounds[0][at].1;
        let uploaded = requests.iter().map(|it| it.body_bytes).sum::<usize>() as f64 / 1e6;
        let trips = cost.seconds / LATENCY.as_secs_f64();
        println!("| {name} | {} | {trips:.1} | {uploaded:.2} MB | {cost} |", requests.len());
    }
}
