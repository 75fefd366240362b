//! The secret gist: keeping it current, replacing it and withdrawing it.

use feedzone_demo::Account;
use feedzone_standins::github::{Fault, GIST_TOKEN, GitHubStandin, Options, Target};
use serde_json::{Value, json};

use crate::rig::{DOCUMENTS, KEY, Rig, bare_account, parse};

pub(crate) fn sharing(account: Account) -> (Rig, GitHubStandin) {
    let mut rig = Rig::with(account);
    let github = rig.use_github(Options::default());
    rig.set("FEEDZONE_GIST_TOKEN", GIST_TOKEN);
    (rig, github)
}

#[track_caller]
pub(crate) fn shared(github: &GitHubStandin, name: &str) -> String {
    let [gist] = github.gists().try_into().expect("exactly one gist");
    assert!(!gist.public);
    gist.files[name].clone()
}

pub(crate) fn stored(github: &GitHubStandin, name: &str) -> String {
    String::from_utf8(github.file(name).unwrap()).unwrap()
}

fn add_news(rig: &Rig, resting_hr: u8) {
    rig.service.account(|account| {
        account.wellness = vec![json!({"id": "2026-03-10", "restingHR": resting_hr})]
    });
}

fn shared_resting_hr(github: &GitHubStandin) -> Value {
    parse(shared(github, "latest.json").as_bytes())["derived_metrics"]["latest_rhr"].take()
}

#[test]
fn each_sync_mirrors_to_addresses_that_never_change() {
    let (mut rig, github) = sharing(bare_account());
    rig.sync();
    let address = format!("{}/athlete/{}/raw/", github.url(), github.gists()[0].id);
    assert!(
        DOCUMENTS
            .iter()
            .all(|name| shared(&github, "brief.txt").contains(&format!("{address}{name}")))
    );
    assert!(stored(&github, "README.md").contains(&format!("Read {address}brief.txt")));
    assert_eq!(github.commit_count(), 2);

    rig.wait_minutes(60);
    github.take_requests();
    rig.sync();
    let requests = github.take_requests();
    assert!(
        requests.len() <= 8 && requests.iter().all(|request| !request.is_write),
        "{requests:?}"
    );

    add_news(&rig, 51);
    let ran = rig.run(&["share"]).succeeded();
    assert!(ran.stdout.contains(&format!("Read {address}brief.txt")), "{ran:?}");
    assert_eq!(shared_resting_hr(&github), 51);
    assert_eq!(shared(&github, "brief.txt"), stored(&github, "brief.txt"));
}

#[test]
fn a_failed_mirror_heals_without_news_or_a_commit() {
    let (rig, github) = sharing(bare_account());
    rig.sync();
    add_news(&rig, 51);
    github.add_fault(Fault::Status(502), Target::matching("PATCH /gists").always());
    rig.sync().says(0, &["gist", "502"]);
    assert!(github.clear_faults() > 0 && shared_resting_hr(&github).is_null());

    github.edit_gists(|gists| drop(gists[0].files.insert("stray.txt".into(), "x".into())));
    let commits = github.commit_count();
    rig.sync();
    assert_eq!((shared_resting_hr(&github), github.commit_count()), (json!(51), commits));
    assert!(!github.gists()[0].files.contains_key("stray.txt"));
}

#[test]
fn no_fault_makes_a_second_gist() {
    for (fault, target) in [
        (Fault::Drop, Target::matching("POST /gists")),
        (Fault::Status(500), Target::matching("POST /gists")),
        (Fault::Status(500), Target::matching("mutation").always()),
        (Fault::Race { path: "README.md", text: "Mine".into() }, Target::matching("mutation")),
    ] {
        let (rig, github) = sharing(bare_account());
        github.add_fault(fault.clone(), target);
        rig.run(&["sync"]);
        assert!(github.clear_faults() > 0);
        rig.sync();
        assert!(shared(&github, "brief.txt").contains(&github.gists()[0].id), "{fault:?}");
    }
}

#[test]
fn rotating_deletes_the_old_gist_and_off_stays_off() {
    let (mut rig, github) = sharing(bare_account());
    rig.sync();
    let old = github.gists()[0].id.clone();
    let printed = rig.run(&["share", "--rotate", "--json"]).succeeded().json();
    let new = github.gists()[0].id.clone();
    assert!(new != old && printed["urls"]["brief.txt"].as_str().unwrap().contains(&new));
    assert!(
        [shared(&github, "brief.txt"), stored(&github, "README.md")]
            .iter()
            .all(|text| text.contains(&new) && !text.contains(&old))
    );

    github.add_fault(Fault::Status(500), Target::matching("DELETE /gists").always());
    rig.run(&["share", "--off"]).says(1, &["gist is as it was"]);
    github.clear_faults();
    rig.set("INTERVALS_KEY", "");
    rig.run(&["share", "--off"]).succeeded();
    assert_eq!(github.gists(), []);
    rig.set("INTERVALS_KEY", KEY);
    rig.sync();
    assert!(github.gists().is_empty() && !stored(&github, "README.md").contains(&new));

    rig.run(&["share"]).succeeded();
    assert!(shared(&github, "brief.txt").contains("END"));
}

#[test]
fn the_setting_narrows_or_withdraws_the_gist() {
    let (mut rig, github) = sharing(bare_account());
    rig.sync();
    github.commit_from_outside("feedzone.toml", Some(b"share = \"brief\""));
    rig.sync();
    assert!(
        github.gists()[0]
            .files
            .keys()
            .all(|name| name == "brief.txt" || name.starts_with("reports-"))
    );
    assert!(!shared(&github, "brief.txt").contains("latest.json"));

    github.commit_from_outside("feedzone.toml", Some(b"share = \"off\""));
    rig.sync();
    assert_eq!(github.gists(), []);
    rig.run(&["share"]).says(2, &["share = \"off\""]);
    github.commit_from_outside("feedzone.toml", None);
    rig.set("FEEDZONE_GIST_TOKEN", "");
    rig.run(&["share"]).says(2, &["FEEDZONE_GIST_TOKEN"]);
}

#[test]
fn a_gist_that_was_deleted_or_made_public_is_replaced() {
    let (rig, github) = sharing(bare_account());
    rig.sync();
    github.edit_gists(Vec::clear);
    rig.sync();
    assert!(github.issues().iter().any(|issue| issue.title.contains("new address")));
    github.edit_gists(|gists| gists[0].public = true);
    add_news(&rig, 51);
    rig.sync();
    let has_news = |gist: feedzone_standins::github::Gist| {
        (gist.public, gist.files["latest.json"].contains("\"latest_rhr\": 51"))
    };
    assert_eq!(
        github.gists().into_iter().map(has_news).collect::<Vec<_>>(),
        [(true, false), (false, true)]
    );
}

#[test]
fn the_brief_tells_how_the_last_request_ended_without_naming_it() {
    let (rig, github) = sharing(bare_account());
    rig.run(&[
        "push",
        "--category",
        "SICK",
        "--name",
        "Shingles",
        "--date",
        "2026-03-11",
        "--confirm",
    ])
    .succeeded();
    let brief = shared(&github, "brief.txt");
    assert!(
        brief.contains("Last request: 1 change made on Tue 10 Mar 2026 11:00.")
            && !brief.contains("Shingles"),
        "{brief}"
    );
    assert!(
        github.file(".github/ISSUE_TEMPLATE/change.yml").is_some()
            && brief.contains("/issues/new?title=feedzone%3A+change&body=")
    );
}

#[test]
fn a_gist_that_cannot_be_withdrawn_is_not_passed_over_in_silence() {
    let (mut rig, github) = sharing(bare_account());
    rig.sync();
    github.commit_from_outside("feedzone.toml", Some(b"share = \"off\""));
    rig.set("FEEDZONE_GIST_TOKEN", "");
    rig.sync().says(0, &["can still be read", "FEEDZONE_GIST_TOKEN"]);
    assert!(rig.run(&["doctor"]).says(1, &[]).stdout.contains("can still be read"));
}

/// The issues about a new address.
fn announcements(github: &GitHubStandin) -> Vec<String> {
    let issues = github.issues().into_iter().filter(|issue| issue.title.contains("new address"));
    issues.map(|issue| issue.body).collect()
}

/// The sync deletes the gist, makes another, and tells its address everywhere.
#[track_caller]
fn assert_is_replaced(rig: &Rig, github: &GitHubStandin) {
    let old = github.gists()[0].id.clone();
    let ran = rig.sync().says(0, &["old gist was deleted"]);
    let [new] = github.gists().try_into().expect("exactly one gist");
    let issue = announcements(github).pop().unwrap();
    for text in [ran.stdout, issue, stored(github, "README.md"), shared(github, "brief.txt")] {
        assert!(text.contains(&new.id) && !text.contains(&old), "{text}");
    }
    assert!(!ran.stderr.contains(&new.id));
    assert!(rig.sync().stdout.contains("Nothing new") && github.gists()[0].id == new.id);
}

#[test]
fn sharing_less_replaces_the_gist_and_sharing_more_does_not() {
    let (rig, github) = sharing(bare_account());
    rig.sync();
    let first = github.gists()[0].id.clone();
    github.commit_from_outside("feedzone.toml", Some(b"share_text = true"));
    rig.sync();
    assert_eq!((&github.gists()[0].id, announcements(&github).len()), (&first, 0));

    for narrower in ["share_text = false", "share = 'brief'"] {
        github.commit_from_outside("feedzone.toml", Some(narrower.as_bytes()));
        assert_is_replaced(&rig, &github);
    }
}

#[test]
fn a_gist_that_could_not_be_replaced_is_replaced_by_the_next_sync() {
    let (rig, github) = sharing(bare_account());
    rig.sync();
    github.commit_from_outside("feedzone.toml", Some(b"share = 'brief'"));
    github.add_fault(Fault::Status(500), Target::matching("DELETE /gists").always());
    rig.sync().says(0, &["can still be read"]);
    assert!(github.clear_faults() > 0 && !github.gists()[0].files.contains_key("latest.json"));
    assert_is_replaced(&rig, &github);
}

#[test]
fn a_gist_of_the_last_release_is_replaced_once_after_a_full_refresh() {
    let (rig, github) = sharing(crate::writes::account());
    rig.sync();
    // That release recorded nothing of what it shared, and cached hidden workouts like any other.
    let mut state = parse(stored(&github, ".feedzone/state.json").as_bytes());
    for key in ["shared_extent", "gist_extent", "gist_replaced_at"] {
        state.as_object_mut().unwrap().remove(key).unwrap();
    }
    github.commit_from_outside(".feedzone/state.json", Some(state.to_string().as_bytes()));
    rig.service.take_requests();
    assert_is_replaced(&rig, &github);
    assert_eq!(rig.count_requests(["/folders"]), [1]);
}

#[test]
fn without_its_token_the_gist_is_said_to_exist_and_is_no_longer_advertised() {
    let (mut rig, github) = sharing(bare_account());
    rig.sync();
    let id = github.gists()[0].id.clone();
    let advertised = || ["README.md", "brief.txt"].map(|name| stored(&github, name).contains(&id));
    rig.set("FEEDZONE_GIST_TOKEN", "");
    for _ in 0..2 {
        rig.sync().says(0, &["still exists", "Delete"]);
    }
    assert!(advertised() == [false; 2] && stored(&github, "README.md").contains("still exists"));
    assert!(!rig.run(&["share"]).says(2, &["still exists"]).stdout.contains(&id));
    assert!(rig.run(&["doctor"]).says(1, &[]).stdout.contains("still exists"));

    rig.set("FEEDZONE_GIST_TOKEN", GIST_TOKEN);
    rig.sync();
    assert_eq!(advertised(), [true; 2]);

    rig.set("FEEDZONE_GIST_TOKEN", "");
    github.edit_gists(Vec::clear);
    assert!(!rig.sync().stderr.contains("gist"));
    assert!(advertised() == [false; 2] && !stored(&github, "README.md").contains("still exists"));
}
