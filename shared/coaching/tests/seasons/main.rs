//! Generated athletes live through whole seasons, and a judge that shares no code with the planner
//! reads their calendars.
//!
//! `SEASON=17 cargo test -p feedzone-coaching --test seasons -- --nocapture` prints one athlete's.
//! `SEASONS=1000..1400` plays others.

#![allow(clippy::unwrap_used)]

mod athlete;
mod calendar;
mod judge;
mod life;

use std::collections::BTreeMap;
use std::ops::Range;

use athlete::Person;

#[test]
fn no_season_breaks_a_limit_and_each_meets_its_bounds_or_said_so() {
    let one = std::env::var("SEASON").ok().map(|seed| seed.parse::<u64>().unwrap());
    let many = std::env::var("SEASONS").unwrap_or("0..70".to_owned());
    let (first, end) = many.split_once("..").unwrap();
    judge_all(one.map_or(first.parse().unwrap()..end.parse().unwrap(), |seed| seed..seed + 1));
}

mod slow {
    #[test]
    #[ignore = "slow"]
    fn no_season_of_210_breaks_a_limit_and_a_quarter_are_on_track() {
        let outlooks = super::judge_all(0..210);
        // A coach that called everything out of reach would break no promise.
        assert!(outlooks.len() == 3 && outlooks["on_track"] * 4 >= 210, "{outlooks:?}");
    }
}

/// Gives how many of the seasons began with each outlook.
fn judge_all(seeds: Range<u64>) -> BTreeMap<String, usize> {
    let seeds: Vec<u64> = seeds.collect();
    let play = |seed: &u64| {
        let person = Person::generated(*seed);
        let season = life::live(&person, seeds.len() == 1);
        let faults = judge::faults(&person, &season);
        (
            season.outlooks[0].1.clone(),
            faults
                .iter()
                .map(|fault| format!("{seed} {}: {fault}", person.goal))
                .collect::<Vec<_>>(),
        )
    };
    let results: Vec<_> = std::thread::scope(|scope| {
        let threads: Vec<_> = seeds
            .chunks(seeds.len().div_ceil(4))
            .map(|seeds| scope.spawn(|| seeds.iter().map(play).collect::<Vec<_>>()))
            .collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    let mut outlooks = BTreeMap::new();
    results.iter().for_each(|(outlook, _)| *outlooks.entry(outlook.clone()).or_default() += 1);
    println!("{outlooks:?}");
    let faults: Vec<String> = results.iter().flat_map(|(_, faults)| faults.clone()).collect();
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    outlooks
}
