//! WHOOP, whose refresh tokens work once.

use std::time::Duration;

use feedzone_standins::github::Options;
use feedzone_standins::signed_in::Fault;
use serde_json::json;

use super::{ACCOUNTS, assert_says, issues_on};
use crate::rig::{Rig, bare_account};

const SCORED: &str = "today's recovery is scored";
const NOT_SCORED: &str = "today's recovery is not scored";
const TOKEN: &str = "POST /oauth/oauth2/token";

#[test]
fn only_the_night_that_ended_today_counts_and_none_of_it_is_kept() {
    let mut rig = Rig::with(bare_account());
    let whoop = rig.connect_whoop();
    assert_says(rig.diagnosis("WHOOP"), &[NOT_SCORED]);
    whoop.holds(|held| {
        held.add_night("2026-03-09T06:30:00+00:00", Some(71.0));
        held.add_nap("2026-03-10T01:00:00Z");
    });
    assert_says(rig.diagnosis("WHOOP"), &[NOT_SCORED]);

    // In Auckland it is the 10th, in UTC still the 9th. Naps push the night to the second page.
    whoop.holds(|held| {
        held.add_night("2026-03-10T06:30:00+13:00", None);
        held.add_nap("2026-03-10T02:00:00Z");
    });
    assert_says(rig.diagnosis("WHOOP"), &[NOT_SCORED]);
    whoop.holds(|held| {
        held.recoveries[1]["score_state"] = json!("SCORED");
        held.recoveries[1]["score"] = held.recoveries[0]["score"].clone();
    });
    whoop.add_fault("/sleep", Fault::RateLimit, 1);
    let before = rig.stored();
    let ran = rig.run(&["doctor", "--debug"]);
    assert!(ran.stdout.contains(SCORED) && !format!("{ran:?}").contains("63.4"), "{ran:?}");
    assert!(whoop.clear_faults() && rig.stored() == before);
    assert!(whoop.take_requests().iter().any(|line| line.contains("nextToken=")));

    rig.sync();
    let holds_hrv = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).contains("63.4");
    assert!(!whoop.take_requests().is_empty() && !rig.stored().values().any(holds_hrv));
}

#[test]
fn with_the_loop_off_each_sync_asks_until_the_score_arrives_and_the_brief_follows() {
    let (mut rig, _) = crate::coach::rig(&["Ride"]);
    let whoop = rig.connect_whoop();
    whoop.holds(|held| held.add_night("2026-03-10T06:30:00+00:00", None));
    for _ in 0..2 {
        rig.sync();
        assert!(!whoop.take_requests().is_empty());
        assert_says(rig.brief_text(), &["Verdict: go."]);
        rig.wait_minutes(10);
    }
    // An outage at WHOOP fails no sync.
    whoop.add_fault("/sleep", Fault::Status(403), 1);
    assert_says(rig.sync().stderr, &["does without WHOOP"]);

    // WHOOP's red is a recovery of up to 33%.
    whoop.holds(|held| {
        *held = Default::default();
        held.add_night("2026-03-10T06:30:00+00:00", Some(20.0));
    });
    assert_eq!(rig.run(&["sync", "--json"]).succeeded().json()["outcome"], "published");
    assert_says(rig.brief_text(), &["Verdict: skip."]);
    let checkin = &rig.json("store/.feedzone/coach.json")["log"]["days"]["2026-03-10"]["checkin"];
    assert!(checkin["whoop_band"] == "red" && !checkin.to_string().contains("63.4"), "{checkin}");
    assert!(!rig.path("store/plan/today.json").exists());

    whoop.take_requests();
    rig.wait_minutes(10);
    assert_eq!(rig.run(&["sync", "--json"]).json()["outcome"], "nothing_new");
    assert_eq!(rig.run(&["coach", "checkin", "--json"]).json()["light"], "red");
    assert_eq!(whoop.take_requests(), [""; 0]);
}

#[test]
fn two_racing_runs_refresh_once() {
    for in_repository in [false, true] {
        let mut rig = Rig::with(bare_account());
        let _github = in_repository.then(|| rig.use_github(Options::default()));
        let whoop = rig.connect_whoop();
        whoop.holds(|held| held.add_night("2026-03-10T06:30:00+00:00", Some(71.0)));
        rig.wait_minutes(61);
        whoop.grants(|grants| grants.expire_access_tokens());
        whoop.add_fault(TOKEN, Fault::Slow(Duration::from_secs(1)), 1);
        std::thread::scope(|runs| {
            for _ in 0..2 {
                runs.spawn(|| assert_says(rig.diagnosis("WHOOP"), &[SCORED]));
            }
        });
        assert_eq!(whoop.grants(|grants| grants.refreshes), 1);

        // What was stored is the new pair: a token that is refused early is renewed with it.
        whoop.grants(|grants| grants.expire_access_tokens());
        assert_says(rig.diagnosis("WHOOP"), &[SCORED]);
        assert_eq!(whoop.grants(|grants| grants.refreshes), 2);
    }
}

#[test]
fn a_lost_refresh_opens_an_issue_that_closes_after_reconnecting() {
    let mut rig = Rig::with(bare_account());
    let (github, whoop) = (rig.use_github(Options::default()), rig.connect_whoop());
    rig.wait_minutes(61);
    whoop.add_fault(TOKEN, Fault::LostReply, 1);
    assert_says(rig.diagnosis("WHOOP"), &["problem WHOOP gave no token"]);
    assert_eq!(whoop.grants(|grants| grants.refreshes), 1);

    // The next run learns that the token is spent, and no later one asks again.
    for _ in 0..2 {
        assert_says(rig.diagnosis("WHOOP"), &["problem The sign-in to WHOOP has ended"]);
        rig.sync();
    }
    assert_eq!(whoop.grants(|grants| grants.refreshes), 2);
    let [issue] = &issues_on(&github, "Reconnect WHOOP")[..] else {
        panic!("{:?}", github.issues())
    };
    assert!(!issue.closed && issue.body.contains("connect whoop"));

    rig.sign_in(&whoop, "whoop").succeeded();
    rig.sync();
    assert!(matches!(&issues_on(&github, "WHOOP")[..], [issue] if issue.closed));
    assert_says(rig.diagnosis("WHOOP"), &["ok"]);
}

#[test]
fn an_outage_a_wrong_secret_and_a_dead_runs_lease_do_not_end_the_sign_in() {
    let mut rig = Rig::with(bare_account());
    let whoop = rig.connect_whoop();
    rig.wait_minutes(61);
    whoop.add_fault(TOKEN, Fault::Status(503), 1);
    assert_says(rig.diagnosis("WHOOP"), &["problem", "HTTP 503"]);
    rig.set("WHOOP_CLIENT_SECRET", "mistyped");
    assert_says(rig.diagnosis("WHOOP"), &["does not accept your app", "WHOOP_CLIENT_SECRET"]);
    rig.variables.extend(whoop.variables());

    let path = format!("store/{ACCOUNTS}");
    let mut book = rig.json(&path);
    book["accounts"]["whoop"]["lease"] = json!({"holder": "dead", "expires": rig.now});
    book["accounts"]["whoop"]["from_a_later_version"] = json!(1);
    rig.write(&path, book.to_string());
    assert_says(rig.diagnosis("WHOOP"), &["ok"]);
    let account = &rig.json(&path)["accounts"]["whoop"];
    assert!(account["lease"].is_null() && account["from_a_later_version"] == 1);
}

#[test]
fn no_token_is_spent_while_the_store_cannot_be_written() {
    let mut rig = Rig::with(bare_account());
    let (writable, whoop) = (rig.use_github(Options::default()), rig.connect_whoop());
    let read_only = rig.use_github(Options { read_only: true, ..Options::default() });
    read_only.commit_from_outside(ACCOUNTS, writable.file(ACCOUNTS).as_deref());
    rig.wait_minutes(61);
    assert_says(rig.diagnosis("WHOOP"), &["problem"]);
    assert_eq!(whoop.take_requests(), [""; 0]);
}

#[test]
fn the_loop_polls_until_the_score_arrives_and_keeps_only_the_light() {
    let (mut rig, _) = crate::coach::rig(&["Ride"]);
    rig.service.account(|account| drop(account.wellness.pop()));
    let whoop = rig.connect_whoop();
    rig.write("store/feedzone.toml", "[coach]\nloop = 'daily'\ncutoff = '14:00'\n");
    whoop.holds(|held| held.add_night("2026-03-10T06:30:00+00:00", None));
    rig.sync();
    assert!(!whoop.take_requests().is_empty() && !rig.path("store/plan/today.json").exists());

    whoop.holds(|held| {
        *held = Default::default();
        held.add_night("2026-03-10T06:30:00+00:00", Some(41.0));
    });
    rig.wait_minutes(30);
    rig.sync();
    let checkin = rig.json("store/plan/today.json")["checkin"].take();
    assert_eq!((&checkin["light"], &checkin["by_whoop"]), (&json!("yellow"), &json!(true)));
    assert!(["hrv", "resting_hr", "sleep_minutes"].iter().all(|key| checkin.get(key).is_none()));

    whoop.take_requests();
    rig.wait_minutes(30);
    rig.sync();
    assert!(rig.run(&["coach", "checkin"]).succeeded().stdout.starts_with("Tue 10 Mar: yellow"));
    assert_eq!(whoop.take_requests(), [""; 0]);
}

#[test]
fn a_red_that_the_athlete_takes_back_leaves_whoops_light() {
    let (mut rig, _) = crate::coach::rig(&["Ride"]);
    rig.service.account(|account| drop(account.wellness.pop()));
    let whoop = rig.connect_whoop();
    whoop.holds(|held| held.add_night("2026-03-10T06:30:00+00:00", Some(41.0)));
    for (energy, light) in [("1", "red"), ("4", "yellow")] {
        let ran = rig.run(&["coach", "checkin", "--energy", energy, "--confirm", "--json"]);
        assert_eq!(ran.succeeded().json()["light"], light);
    }
}
