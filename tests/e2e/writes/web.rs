//! Proposals on the web page and by MCP: corrections, open writes, undo, and guesses at private names.

use feedzone_standins::intervals::Fault;
use serde_json::{Value, json};

use super::{INTENT, account, assert_says, ride};
use crate::rig::Rig;
use crate::serve::{Reply, Served, WRITE, check, get, post_form};

fn rig() -> Rig {
    Rig::with(account()).with_tokens().synced()
}

fn paste(site: &Served, request: &Value) -> Reply {
    post_form(&site.at("propose"), "request", &request.to_string())
}

/// Where the page's form with this button is sent.
fn form(site: &Served, page: &Reply, button: &str) -> String {
    let before = page
        .body()
        .split_once(&format!("{button}</button>"))
        .unwrap_or_else(|| panic!("{page:?}"))
        .0;
    let action = before.rsplit_once("action=\"").unwrap().1.split('"').next().unwrap();
    site.at(action.trim_start_matches(['.', '/']))
}

#[test]
fn a_correction_withdraws_the_proposals_that_it_corrects() {
    let rig = rig();
    let site = rig.serve();
    let ftp = |watts| json!({"action": "set_threshold", "sport": "Ride", "ftp": watts});
    let unrelated = site.propose(&ride("2026-03-24", "Tempo").to_string());
    for (old, new) in [
        (ride("2026-03-12", "Tempo"), ride("2026-03-13", "Tempo")),
        (ride("2026-03-18", "Hard"), ride("2026-03-18", "Easy")),
        (
            json!({"action": "delete", "event_id": 1}),
            json!({"action": "move", "event_id": 1, "to": "2026-03-14"}),
        ),
        (ftp(270), ftp(260)),
    ] {
        let old = site.propose(&old.to_string());
        check(paste(&site, &new), 200, &["withdraws an earlier preview"]);
        check(get(&old), 410, &["Withdrawn", "newer request"]);
        check(post_form(&old, "token", WRITE), 410, &["Withdrawn"]);
    }
    assert!(rig.writes().is_empty());
    for path in ["/write", "/write?confirm=true"] {
        let old = site.propose(&ride("2026-04-01", "Long").to_string());
        check(site.bearer(path, WRITE, &ride("2026-04-02", "Long").to_string()), 200, &[]);
        check(get(&old), 410, &["Withdrawn"]);
    }
    check(post_form(&unrelated, "token", WRITE), 200, &["Written"]);
}

#[test]
fn a_proposal_is_discarded_on_its_page_by_mcp_or_by_a_script() {
    let rig = rig();
    let site = rig.serve();
    let ways: [&dyn Fn(&str); 3] = [
        &|link| {
            drop(check(
                post_form(&form(&site, &get(link), "Discard this preview"), "", ""),
                200,
                &[],
            ))
        },
        &|link| {
            assert_says(site.call("propose_changes", json!({"discard": link})), &["was discarded"])
        },
        &|link| {
            let path = format!("/discard?id={}", link.rsplit('/').next().unwrap());
            check(site.bearer(&path, WRITE, ""), 200, &["discarded"]);
        },
    ];
    for discard in ways {
        let link = site.propose(&ride("2026-03-12", "Easy").to_string());
        check(get(&link), 200, &["Approve these changes?"]);
        discard(&link);
        check(post_form(&link, "token", WRITE), 410, &["was discarded"]);
    }
    assert!(rig.writes().is_empty());
}

#[test]
fn after_a_502_the_page_names_the_open_write_and_says_what_it_did() {
    for drops_it in [true, false] {
        let rig = rig();
        let site = rig.serve();
        let old = site.propose(&ride("2026-03-12", "Old").to_string());
        rig.service.add_fault("POST", Fault::Status(502), 1);
        check(post_form(&old, "token", WRITE), 502, &["not known", "Discard the open write"]);
        let page = paste(&site, &ride("2026-03-12", "New"));
        let page = check(page, 200, &["is still open", "Add &quot;Old&quot;"]);
        check(get(&old), 200, &["Approved, but not finished"]);
        let (approve, discard) =
            (site.approval_in(&page), form(&site, &page, "Discard the open write"));
        for token in ["", "wrong"] {
            assert!(post_form(&discard, "token", token).status().is_client_error());
        }
        assert!(rig.path(INTENT).exists());
        if drops_it {
            check(post_form(&discard, "token", WRITE), 200, &["None of it is on the calendar"]);
            check(post_form(&approve, "token", WRITE), 200, &["Written"]);
            check(post_form(&old, "token", WRITE), 410, &[]);
        } else {
            let reply =
                check(post_form(&approve, "token", WRITE), 409, &["It wrote: Add &quot;Old&quot;"]);
            assert!(!reply.body().contains("Nothing was written"));
        }
        let written = if drops_it { "03-12 New" } else { "03-12 Old" };
        assert_eq!(rig.calendar()[1..3], [written, "03-15 Spring 10K"]);
    }
}

#[test]
fn every_way_in_shows_the_same_warnings_and_a_new_one_needs_a_new_approval() {
    let rig = crate::coach::rig(&["Ride"]).0.with_tokens().synced();
    let site = rig.serve();
    let hard =
        json!([{"date": "2026-03-14", "name": "VO2", "description": "8x\n- 5m 120%\n- 3m 50%"}]);
    let early = site.propose(&hard.to_string());
    let race = json!({"id": 900, "start_date_local": "2026-03-15T00:00:00", "category": "RACE_A", "type": "Ride", "name": "Race"});
    rig.service.account(|account| account.events.push(race));
    rig.sync();
    check(post_form(&early, "token", WRITE), 409, &["Against the week"]);

    let preview = rig.preview(&hard);
    let warnings: Vec<&str> =
        preview.lines().filter(|line| line.contains("Against the week")).map(str::trim).collect();
    assert!(!warnings.is_empty(), "{preview}");
    assert_says(site.call("propose_changes", json!({"request": hard})), &warnings);
    let page = paste(&site, &hard)
        .into_body()
        .replace("&#x27;", "'")
        .replace("&quot;", "\"")
        .replace("&#x2f;", "/");
    assert_says(page, &warnings);
    assert!(rig.writes().is_empty());
}

#[test]
fn the_link_of_an_undone_write_says_so() {
    let rig = rig();
    let (site, before) = (rig.serve(), rig.calendar());
    let ways: [&dyn Fn(&Reply); 3] = [
        &|_| drop(rig.run(&["undo", "--confirm"]).succeeded()),
        &|_| drop(check(site.bearer("/undo?confirm=true", WRITE, ""), 200, &["Undone"])),
        &|receipt| {
            let undo = form(&site, receipt, "Undo");
            check(post_form(&undo, "token", "wrong"), 401, &["not your write token"]);
            check(post_form(&undo, "token", WRITE), 200, &["Undone</h1>"]);
        },
    ];
    for undo in ways {
        let link = site.propose(&ride("2026-03-12", "Easy").to_string());
        undo(&check(post_form(&link, "token", WRITE), 200, &["Done</h1>"]));
        check(get(&link), 200, &["Undone</h1>"]);
        check(post_form(&link, "token", WRITE), 200, &["Undone</h1>"]);
        assert_eq!(rig.calendar(), before);
    }
}

/// Two athletes differ only in what is private. The same requests, which guess right for one of
/// them, must get the same answers from both, links included.
#[test]
fn no_answer_depends_on_a_private_name() {
    let guess = json!({"date": "2026-03-12", "name": "Shingles", "category": "SICK", "description": "Day 2"});
    let answers = ["Shingles", "Tonsillitis"].map(|name| {
        let rig = rig();
        let sick = |date| json!({"date": date, "name": name, "category": "SICK", "description": "Day 2"});
        let comment = json!({"action": "wellness", "date": "2026-03-10", "comments": name});
        rig.apply(0, &json!([sick("2026-03-12"), sick("2026-03-25"), sick("2026-03-28"), comment]));
        rig.apply(0, &json!([
            {"action": "delete", "date": "2026-03-25", "name": name},
            {"action": "move", "date": "2026-03-28", "name": name, "to": "2026-03-29"},
            ride("2026-03-13", "Shingles"),
        ]));
        let note = |name| json!({"date": "2026-03-17", "name": name, "category": "NOTE"});
        rig.apply(0, &note(name));
        let note_id = rig.service.account(|account| account.events.last().unwrap()["id"].clone());
        let site = rig.serve();
        let requests = [
            json!([note("Shingles")]),
            json!([note("Shingles"), {"action": "move", "event_id": note_id, "to": "2026-03-18"}]),
            json!([{"action": "move", "date": "2026-03-17", "name": "Shingles", "to": "2026-03-13"}]),
            json!([guess]),
            json!([guess, ride("2026-04-20", "Easy")]),
            json!([ride("2026-04-20", "Easy")]),
            json!([ride("2026-03-12", "Shingles")]),
            json!([{"date": "2026-03-28", "name": "Shingles", "category": "SICK"}]),
            json!([{"action": "delete", "date": "2026-03-12", "name": "Shingles"}]),
            json!([{"action": "delete", "date": "2026-03-25", "name": "Shingles"}]),
            json!([{"action": "move", "date": "2026-03-12", "name": "Shingles", "to": "2026-03-13"}]),
            json!([{"action": "wellness", "date": "2026-03-10", "comments": "Shingles"}]),
        ];
        let told = requests.map(|request| site.call("propose_changes", json!({"request": request})));
        let links = told.iter().filter_map(|text| text.lines().last().filter(|it| it.starts_with("http")));
        let pages: Vec<String> = links.map(|link| get(link).into_body()).collect();

        // A chat that repeats an illness or a note updates it.
        let (entries, mut again) = (rig.calendar().len(), note(name));
        again["description"] = json!("More");
        let repeat = json!([guess, again]).to_string();
        check(post_form(&site.propose(&repeat), "token", WRITE), 200, &["Written"]);
        assert_eq!(rig.calendar().len(), entries);
        [told.to_vec(), pages].concat().join("\n").replace(&site.url, "")
    });
    assert_eq!(answers[0], answers[1]);
    assert!(!answers[1].contains("Tonsillitis"));
}

#[test]
fn a_chat_replaces_a_week_whose_text_it_may_not_read() {
    let rig = crate::coach::rig(&["Ride"]).0.with_tokens();
    rig.run(&["coach", "week", "--confirm"]).succeeded();
    let mut worded = ride("2026-03-16", "Spin");
    worded["description"] = json!("Mind the knee\n- 30m 70%");
    rig.apply(0, &worded);
    let site = rig.serve();
    let week =
        json!([{"action": "replace_week", "date": "2026-03-16"}, ride("2026-03-16", "Spin")]);
    let page = check(paste(&site, &week), 200, &["Delete", "Change &quot;Spin"]);
    assert!(!page.body().contains("knee"));
    check(post_form(&site.approval_in(&page), "token", WRITE), 200, &["Written"]);
    assert_eq!(crate::coach::workouts(&rig, "2026-03-16", "2026-03-22").len(), 1);
}
