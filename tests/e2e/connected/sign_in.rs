//! `feedzone connect`, at a shell and from a phone.

use feedzone_standins::github::Options;
use feedzone_standins::signed_in::{Google, Outlook, Whoop};
use serde_json::json;

use super::{ACCOUNTS, assert_says, discreet, holds_a_secret, page_in};
use crate::rig::{Rig, bare_account};

fn rig() -> Rig {
    Rig::with(bare_account())
}

#[test]
fn tokens_are_stored_sealed_and_open_only_with_their_key() {
    let mut rig = rig();
    let (_whoop, _google, _outlook) =
        (rig.connect_whoop(), rig.connect_google(), rig.connect_outlook());
    rig.sync();
    for (path, bytes) in rig.stored() {
        assert!(!holds_a_secret(&String::from_utf8_lossy(&bytes)), "{path}");
    }
    for subject in ["WHOOP", "Google", "Outlook"] {
        assert_says(rig.diagnosis(subject), &["ok The sign-in works"]);
    }

    // One service's tokens do not open as another's.
    let mut book = rig.json(&format!("store/{ACCOUNTS}"));
    book["accounts"]["whoop"]["grant"] = book["accounts"]["google"]["grant"].clone();
    rig.write(&format!("store/{ACCOUNTS}"), book.to_string());
    assert_says(rig.diagnosis("WHOOP"), &["problem FEEDZONE_KEY does not open"]);
    rig.set("FEEDZONE_KEY", &"another key ".repeat(4));
    assert_says(rig.diagnosis("Google"), &["problem FEEDZONE_KEY does not open", "connect google"]);
}

#[test]
fn what_is_missing_is_named_and_a_public_store_gets_no_token() {
    let mut rig = rig();
    rig.connect(&["whoop"]).says(2, &["WHOOP_CLIENT_ID is not set", "docs/guides/connect.md"]);
    let whoop = rig.reach::<Whoop>();
    assert_says(rig.diagnosis("WHOOP"), &["note It is not connected"]);
    rig.connect(&["whoop", "--redirect", "x?code=1&state=2"]).says(1, &["No sign-in is waiting"]);
    rig.connect(&["outlook", "--redirect", "x"]).says(2, &["not connected that way"]);
    rig.set("FEEDZONE_KEY", "short");
    rig.connect(&["whoop"]).says(2, &["FEEDZONE_KEY is too short"]);
    assert!(rig.stored().is_empty() && whoop.take_requests().is_empty());

    rig.reach::<Whoop>();
    let github = rig.use_github(Options { public: true, ..Options::default() });
    github.commit_from_outside("feedzone.toml", Some(b"allow_public = true"));
    rig.connect(&["whoop"]).says(2, &["is public"]);
    assert_eq!(github.file(ACCOUNTS), None);
}

#[test]
fn only_the_newest_sign_ins_address_is_taken_and_a_wrong_paste_loses_nothing() {
    let mut rig = rig();
    let google = rig.reach::<Google>();
    let [old, new] = [(); 2].map(|()| {
        let page = page_in(&rig.connect(&["google"]).stdout);
        (google.grants(|grants| grants.agree(&page)), page)
    });
    for (pasted, words) in [
        (&*old.0, "another sign-in"),
        (&*new.1, "no `code`"),
        ("http://127.0.0.1:8788/?error=access_denied", "not allowed"),
    ] {
        rig.connect(&["google", "--redirect", pasted]).says(2, &[words]);
    }
    assert!(google.take_requests().is_empty());
    // As a phone's address bar gives it.
    let pasted = format!(" {}#\n", new.0.trim_start_matches("http://"));
    assert_says(rig.connect(&["google", "--redirect", &pasted]).stdout, &["Google is connected"]);
    rig.connect(&["google", "--redirect", &new.0]).says(1, &["No sign-in is waiting"]);
}

#[test]
fn a_phone_connects_through_the_workflow() {
    let mut rig = rig();
    let (_github, whoop, outlook) =
        (rig.in_actions(), rig.reach::<Whoop>(), rig.reach::<Outlook>());
    let mut ask = |inputs, private: bool| {
        let payload = json!({"inputs": inputs, "repository": {"private": private}});
        let (ran, summary) = rig.dispatch("workflow_dispatch", payload);
        assert!(!holds_a_secret(&summary), "{summary}");
        (discreet(ran), summary)
    };
    let (ran, summary) = ask(json!({"command": "Connect WHOOP"}), true);
    let page = page_in(&ran.succeeded().stdout);
    // GitHub would show the secret's text as stars.
    assert!(summary.contains(&format!("](<{page}>)")) && !page.contains("client-of-the-athlete"));
    let address = whoop.grants(|grants| grants.agree(&page));
    assert_says(
        ask(json!({"command": "connect whoop", "redirect": address}), true).1,
        &["WHOOP is connected"],
    );

    ask(json!({"command": "connect outlook"}), false).0.says(2, &["Anyone can read"]);
    ask(json!({"command": "connect"}), true).0.says(2, &["needs a service"]);
    // Until it is typed, the code stays the same.
    for _ in 0..2 {
        assert_says(
            ask(json!({"command": "connect outlook"}), true).1,
            &["devicelogin", "CODE1 ", "15 minutes"],
        );
    }
    outlook.grants(|grants| grants.type_code());
    assert_says(ask(json!({"command": "connect outlook"}), true).1, &["Outlook is connected"]);

    assert_says(ask(json!({"command": "disconnect whoop"}), true).1, &["no longer connected"]);
    assert!(!whoop.grants(|grants| grants.is_signed_in()));
    assert_says(rig.diagnosis("WHOOP"), &["not connected"]);
}

#[test]
fn a_device_code_that_has_run_out_gives_way_to_a_new_one() {
    let mut rig = rig();
    let _outlook = rig.reach::<Outlook>();
    assert_says(rig.connect(&["outlook"]).stdout, &["CODE1 "]);
    rig.wait_minutes(16);
    assert_says(rig.connect(&["outlook"]).stdout, &["CODE2 "]);
}

#[test]
fn connecting_again_keeps_the_calendar_unless_it_was_deleted() {
    let mut rig = rig();
    let google = rig.connect_google();
    let calendars = || google.holds(|held| held.calendars.keys().cloned().collect::<Vec<_>>());
    let first = calendars();
    rig.connect(&["google", "--off"]).succeeded();
    assert!(!google.grants(|grants| grants.is_signed_in()));
    rig.sign_in(&google, "google").succeeded();
    assert_eq!((calendars(), first.len()), (first.clone(), 1));

    google.holds(|held| held.calendars.clear());
    assert_says(rig.diagnosis("Google"), &["problem", "deleted feedzone's calendar"]);
    rig.sign_in(&google, "google").succeeded();
    assert_says(rig.diagnosis("Google"), &["ok"]);
}

#[test]
fn outlooks_token_is_stored_anew_daily_and_the_runs_between_write_nothing() {
    let mut rig = rig();
    let (github, outlook) = (rig.use_github(Options::default()), rig.connect_outlook());
    rig.sync();
    let commits = github.commit_count();
    rig.wait_minutes(90);
    assert_says(rig.sync().stdout, &["Nothing new"]);
    assert_eq!((github.commit_count(), outlook.grants(|grants| grants.refreshes)), (commits, 1));

    rig.wait_minutes(24 * 60);
    rig.sync();
    outlook.grants(|grants| grants.expire_all_but(1));
    rig.wait_minutes(90);
    assert_says(rig.diagnosis("Outlook"), &["ok"]);
}
