//! The run that plans the week, as the loop grows older. The athlete does every workout.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../e2e/coach/athlete.rs"]
mod athlete;

use std::path::Path;
use std::process::Command;

use chrono::{DateTime, Datelike, Days, NaiveDate, Utc, Weekday};
use feedzone_demo::Account;
use serde_json::json;
use tempfile::TempDir;

use super::cost::{Cost, print_head};
use crate::rig::{Rig, date, day_of};
use athlete::Athlete;

/// Each row is the median of the block of four weeks that ends there.
const WEEKS: [usize; 7] = [5, 13, 26, 52, 78, 104, 156];
const BLOCK: usize = 4;
const OLDEST: usize = WEEKS[WEEKS.len() - 1];

/// The account and the store just before a Monday's run.
struct Monday {
    week: usize,
    account: Account,
    store: TempDir,
    now: DateTime<Utc>,
}

pub(crate) fn print(program: &Path) {
    // A newcomer's records grow with the loop. Three years are all that is kept, so those do not.
    let lives = std::thread::scope(|scope| {
        [0, 150].map(|weeks| scope.spawn(move || live(program, weeks))).map(|it| it.join().unwrap())
    });
    // The machine's speed drifts, so the ages are measured by turns.
    let mut mondays: Vec<_> =
        (0..2).flat_map(|at| lives[at].iter().map(move |it| (at, it))).collect();
    mondays.sort_by_key(|(_, monday)| monday.week % BLOCK);
    let costs: Vec<_> = mondays.iter().map(|(at, it)| (*at, it.week, it.cost(program))).collect();

    let title = format!("The weekly loop's run on Mondays, in {}", Cost::UNITS);
    print_head(&title, &["Week", "After six weeks of training", "After three years"]);
    let rows = WEEKS.map(|week| (week.to_string(), week)).into_iter();
    for (name, last) in rows.chain([(format!("{}, begun anew", WEEKS[0]), OLDEST + WEEKS[0])]) {
        let [new, seasoned] = [0, 1].map(|life| {
            let block =
                costs.iter().filter(|(at, week, _)| *at == life && is_in_block(*week, last));
            Cost::median(&block.map(|(.., cost)| *cost).collect::<Vec<_>>())
        });
        println!("| {name} | {new} | {seasoned} |");
    }
}

fn is_in_block(week: usize, last: usize) -> bool {
    (last + 1 - BLOCK..=last).contains(&week)
}

impl Monday {
    fn of(rig: &Rig, week: usize) -> Self {
        let store = TempDir::new().unwrap();
        copy(&rig.path("store"), store.path());
        Self { week, account: rig.service.account(|it| it.clone()), store, now: rig.now }
    }

    fn cost(&self, program: &Path) -> Cost {
        let mut rig = Rig::with(self.account.clone());
        rig.now = self.now;
        copy(self.store.path(), &rig.path("store"));
        Cost::of_run(&rig, program, &["sync"]).unwrap()
    }
}

/// With the files' times and extended attributes.
fn copy(from: &Path, to: &Path) {
    assert!(Command::new("cp").arg("-aT").args([from, to]).status().unwrap().success());
}

/// The Mondays that are measured, of an athlete who has first trained so many more weeks on their own. After
/// the oldest the store is emptied, which gives a young loop the same calendar as an old one.
fn live(program: &Path, own_weeks: u64) -> Vec<Monday> {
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
    let mut mondays = Vec::new();
    for (day, days) in start.iter_days().zip(0..7 * (OLDEST + WEEKS[0])) {
        if days % (7 * OLDEST) == 0 {
            let _ = std::fs::remove_dir_all(rig.path("store"));
            rig.write("store/feedzone.toml", "[coach]\nloop = 'weekly'\nweekly_hours = 8\n");
        }
        rig.service.account(|account| athlete.wake(account, day));
        if day.weekday() == Weekday::Mon {
            rig.now = day.and_hms_opt(6, 17, 0).unwrap().and_utc();
            let week = days / 7 + 1;
            if WEEKS.into_iter().chain([OLDEST + WEEKS[0]]).any(|last| is_in_block(week, last)) {
                mondays.push(Monday::of(&rig, week));
            }
            Cost::of_run(&rig, program, &["sync"]).unwrap();
        }
        train(&rig, &mut athlete, day);
    }
    mondays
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
