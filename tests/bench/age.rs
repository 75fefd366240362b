//! The run that plans the week, as the loop grows older. The athlete does every workout.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../e2e/coach/athlete.rs"]
mod athlete;

use std::path::Path;

use chrono::{Datelike, Days, NaiveDate, Weekday};
use serde_json::json;

use super::cost::{Cost, print_head};
use crate::rig::{Rig, date, day_of};
use athlete::Athlete;

/// Each row is the median of the block of four weeks that ends there.
const WEEKS: [usize; 7] = [5, 13, 26, 52, 78, 104, 156];

pub(crate) fn print(program: &Path) {
    // A newcomer's records grow with the loop. Three years are all that is kept, so those do not.
    let [new, seasoned] = std::thread::scope(|scope| {
        [0, 150].map(|weeks| scope.spawn(move || live(program, weeks))).map(|it| it.join().unwrap())
    });
    let title = format!("The weekly loop's run on Mondays, in {}", Cost::UNITS);
    print_head(&title, &["Week", "After six weeks of training", "After three years"]);
    for week in WEEKS {
        let [new, seasoned] = [&new, &seasoned].map(|costs| Cost::median(&costs[week - 4..week]));
        println!("| {week} | {new} | {seasoned} |");
    }
}

/// Each week's cost, for an athlete who has first trained so many more weeks on their own.
fn live(program: &Path, own_weeks: u64) -> Vec<Cost> {
    let start = date("2026-03-02");
    let first = start - Days::new(7 * own_weeks);
    let (mut athlete, mut account) = Athlete::new(&["Ride", "Run"], first, 3);
    let own = [("Ride", "- 110m 68%"), ("Run", "- 55m 82% Pace")].into_iter().cycle();
    for (day, (sport, steps)) in first.iter_days().take_while(|day| *day < start).zip(own) {
        athlete.wake(&mut account, day);
        if day.weekday() != Weekday::Mon {
            athlete.train(
                &mut account,
                day,
                &json!({"type": sport, "name": "Steady", "description": steps}),
            );
        }
        athlete.sleep(&mut account, day);
    }
    let mut rig = Rig::with(account);
    rig.write("store/feedzone.toml", "[coach]\nloop = 'weekly'\nweekly_hours = 8\n");
    let mut costs = Vec::new();
    for day in start.iter_days().take(7 * WEEKS[WEEKS.len() - 1]) {
        rig.service.account(|account| athlete.wake(account, day));
        if day.weekday() == Weekday::Mon {
            rig.now = day.and_hms_opt(6, 17, 0).unwrap().and_utc();
            costs.push(Cost::of_run(&rig, program, &["sync"]).unwrap());
        }
        train(&rig, &mut athlete, day);
    }
    costs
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
