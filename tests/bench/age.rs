//! The run that plans the week, as the loop grows older. The athlete does every workout.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../e2e/coach/athlete.rs"]
mod athlete;

use std::path::Path;

use chrono::{Days, NaiveDate};

use super::cost::{Cost, print_head};
use crate::rig::{Rig, date, day_of};
use athlete::Athlete;

/// Each row is the median of the block of four weeks that ends there.
const WEEKS: [u64; 5] = [5, 13, 26, 52, 78];

pub(crate) fn print(program: &Path) {
    let start = date("2026-03-02");
    let (mut athlete, account) = Athlete::new(&["Ride", "Run"], start, 3);
    let mut rig = Rig::with(account);
    rig.write("store/feedzone.toml", "[coach]\nloop = 'weekly'\nweekly_hours = 8\n");
    print_head("The weekly loop's run on Mondays", &["Week", "Activities", Cost::UNITS]);
    let mut costs = Vec::new();
    for week in 1..=WEEKS[WEEKS.len() - 1] {
        let monday = start + Days::new(7 * (week - 1));
        for day in monday.iter_days().take(7) {
            rig.service.account(|account| athlete.wake(account, day));
            if day == monday {
                rig.now = day.and_hms_opt(6, 17, 0).unwrap().and_utc();
                costs.push(Cost::of_run(&rig, program, &["sync"]).unwrap());
            }
            train(&rig, &mut athlete, day);
        }
        if WEEKS.contains(&week) {
            let activities = rig.service.account(|account| account.activities.len());
            println!("| {week} | {activities} | {} |", Cost::median(&costs[costs.len() - 4..]));
        }
    }
}

fn train(rig: &Rig, athlete: &mut Athlete, day: NaiveDate) {
    rig.service.account(|account| {
        let text = day.to_string();
        let planned =
            account.events.iter().find(|it| day_of(it) == text && it["category"] == "WORKOUT");
        if let Some(event) = planned.cloned() {
            athlete.train(account, day, &event);
        }
        athlete.sleep(account, day);
    });
}
