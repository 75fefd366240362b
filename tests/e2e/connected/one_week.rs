//! The same coached week on three paths, each with a fault of its own along the way.

use chrono::{Days, NaiveDate};
use feedzone_standins::signed_in::{Fault, Garmin, Standin};
use serde_json::json;

use super::calendars::Calendar;
use super::{assert_says, discreet};
use crate::coach::{self, Athlete, day_of};
use crate::recordings::Recording;
use crate::rig::{Rig, date};

const COACH: &str = "[coach]\nweekly_hours = 7\n";
const TUESDAY: &str = "2026-03-10";

enum Path {
    Intervals(Athlete, Standin<Garmin>),
    Files(Calendar),
}

impl Path {
    /// `MM-DD name` of each entry on the calendar, by date.
    fn shown(&self, rig: &Rig) -> Vec<String> {
        let mut shown = match self {
            Self::Files(calendar) => calendar.shown(),
            Self::Intervals(..) => rig.service.account(|account| {
                let line = |event: &serde_json::Value| {
                    format!("{} {}", &day_of(event)[5..], event["name"].as_str().unwrap())
                };
                account.events.iter().map(line).collect()
            }),
        };
        shown.sort();
        shown
    }

    /// The athlete rides the day's easy option, and the recording arrives.
    fn ride(&mut self, rig: &Rig, minutes: u32) {
        match self {
            Self::Intervals(athlete, garmin) => {
                let (easy, _) = coach::workouts(rig, TUESDAY, TUESDAY).remove(0);
                rig.service.account(|account| {
                    athlete.train(account, date(TUESDAY), &easy);
                    athlete.sleep(account, date(TUESDAY));
                });
                garmin.holds(|held| held.add_activity("2026-03-10T17:00:10", 2.4, 0.0));
            }
            Self::Files(_) => {
                let ride = Recording::new("2026-03-10T17:00:00Z", "Ride", minutes).watts(162);
                rig.write("store/inbox/tuesday.fit", ride.fit());
            }
        }
    }

    /// The next run meets a rate limit, and an access token that has expired.
    fn upset(&self) {
        match self {
            Self::Intervals(_, garmin) => garmin.add_fault("/", Fault::RateLimit, 1),
            Self::Files(Calendar::Google(google)) => {
                google.grants(|grants| grants.expire_access_tokens());
                google.add_fault("/events", Fault::RateLimit, 1);
            }
            Self::Files(Calendar::Outlook(outlook)) => {
                outlook.grants(|grants| grants.expire_access_tokens());
                outlook.add_fault("/calendars/", Fault::RateLimit, 1);
            }
        }
    }
}

fn with_files() -> Rig {
    let rig = Rig::without_intervals();
    rig.write("store/feedzone.toml", format!("timezone = 'UTC'\n[thresholds]\nftp = 250\n{COACH}"));
    let days = (1..=28).filter(|ago| ago % 2 == 0).map(|ago| date(TUESDAY) - Days::new(ago));
    days.for_each(|day: NaiveDate| {
        let ride = Recording::new(&format!("{day}T17:00:00Z"), "Ride", 90).watts(170);
        rig.write(&format!("history/{day}.fit"), ride.fit());
    });
    rig.run(&["import", "history"]).succeeded();
    rig
}

/// Gives the check-in, the review and the brief.
fn live_the_week(rig: &mut Rig, path: &mut Path) -> [String; 3] {
    let coach = |rig: &Rig, words: &str| {
        let arguments: Vec<&str> =
            ["coach"].into_iter().chain(words.split(' ')).chain(["--confirm"]).collect();
        discreet(rig.run(&arguments)).succeeded().stdout
    };
    let checkin = coach(rig, "checkin --energy 2 --soreness 2");
    assert!(
        checkin.starts_with("Tue 10 Mar: yellow (") && checkin.contains("energy is low"),
        "{checkin}"
    );

    path.upset();
    coach(rig, "today");
    coach(rig, "today");
    assert_eq!(path.shown(rig), ["03-10 Endurance ride", "03-10 Recovery spin"]);
    let minutes = rig.json("store/plan/today.json")["options"][0]["minutes"].as_u64().unwrap();

    rig.wait_minutes(9 * 60);
    path.ride(rig, minutes as u32);
    let review = coach(rig, "review");
    assert_says(
        &review,
        &[&format!(", {minutes} min, load "), &format!("Planned: {minutes} min, load ")],
    );
    assert_eq!(path.shown(rig), ["03-10 Endurance ride"]);

    rig.wait_minutes(14 * 60);
    coach(rig, "adjust missed");
    let planned = path.shown(rig);
    let away = &planned[2][..5];
    path.upset();
    coach(rig, &format!("adjust travelling --off 2026-{away}"));
    let adjusted = path.shown(rig);
    assert!(adjusted[0] == "03-10 Endurance ride" && adjusted.len() >= 3, "{adjusted:?}");
    assert_eq!(days_with(&adjusted, away), 0, "{adjusted:?}");
    assert!(adjusted.windows(2).all(|pair| pair[0][..5] != pair[1][..5]), "{adjusted:?}");
    coach(rig, "adjust");
    assert_eq!(path.shown(rig), adjusted);

    let plan = rig.json("store/plan/week.json")["plans"][0].take();
    assert_eq!(plan["breaches"], json!([]));
    assert!(plan["margins"]["minutes"].as_u64() <= Some(7 * 60), "{plan}");
    [checkin, review, rig.brief_text()]
}

fn days_with(shown: &[String], day: &str) -> usize {
    shown.iter().filter(|entry| entry.starts_with(day)).count()
}

#[test]
fn the_same_week_runs_with_intervals_and_garmin_with_files_and_google_and_with_files_and_outlook() {
    let (mut rig, athlete) = coach::rig(&["Ride"]);
    rig.write("store/feedzone.toml", COACH);
    let garmin = rig.connect_garmin();
    garmin.holds(|held| held.add_morning(date(TUESDAY), 63, "BALANCED", 25));
    let [checkin, review, brief] = live_the_week(&mut rig, &mut Path::Intervals(athlete, garmin));
    assert_says(checkin, &["HRV status balanced", "Body Battery 25", "your wearable"]);
    assert_says(review, &["training effect 2.4 aerobic"]);
    assert!(!brief.contains("No HRV"), "{brief}");
    assert_eq!(rig.service.account(|account| account.messages.len()), 1);

    for is_google in [true, false] {
        let mut rig = with_files();
        // A conference takes all of Saturday.
        let (start, end) = ("2026-03-14T06:00:00+00:00", "2026-03-14T22:00:00+00:00");
        let calendar = if is_google {
            let google = rig.connect_google();
            google.holds(|held| held.add_meeting(start, end));
            Calendar::Google(google)
        } else {
            let outlook = rig.connect_outlook();
            outlook.holds(|held| held.add_meeting(start, end, "busy"));
            Calendar::Outlook(outlook)
        };
        let mut path = Path::Files(calendar);
        let [checkin, _, brief] = live_the_week(&mut rig, &mut path);
        assert_says(checkin, &["Measured: nothing yet", "form "]);
        assert_says(brief, &["No HRV"]);
        assert_eq!(days_with(&path.shown(&rig), "03-14"), 0);
        assert!(
            rig.path("store/plan/review.md").exists() && rig.service.take_requests().is_empty()
        );
    }
}
