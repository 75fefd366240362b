//! Syncing to a GitHub repository.

use feedzone_standins::github::{Fault, GitHubStandin, Options, Target};
use serde_json::{Value, json};

use crate::rig::{DOCUMENTS, Rig, bare_account, parse};
use crate::waits::{WAITS, Waits};

fn document(github: &GitHubStandin, name: &str) -> Value {
    parse(&github.file(name).unwrap())
}

#[test]
fn a_change_is_one_commit_and_no_change_is_none() {
    let mut rig = Rig::new();
    let github = rig.use_github(Options::default());
    github.commit_from_outside(".github/workflows/feedzone.yml", Some(b"on: schedule"));
    rig.sync();
    assert_eq!(github.commit_count(), 3);
    assert!(DOCUMENTS.iter().all(|name| github.file(name).is_some()));

    rig.wait_minutes(60);
    github.take_requests();
    rig.sync();
    assert_eq!(github.commit_count(), 3);
    assert!(github.take_requests().len() <= 3);

    rig.edit_newest(json!({"name": "Renamed"}));
    rig.sync();
    assert_eq!(github.commit_count(), 4);
    assert_eq!(github.commit_messages()[0], "Sync 2026-03-10 12:00");
    assert_eq!(document(&github, "latest.json")["recent_activities"][0]["name"], "Renamed");
}

#[test]
fn an_empty_repository_works() {
    let mut rig = Rig::with(bare_account());
    let github = rig.use_github(Options { empty: true, ..Options::default() });
    rig.sync();
    assert!(DOCUMENTS.iter().all(|name| github.file(name).is_some()));
}

#[test]
fn an_ftp_entry_committed_meanwhile_is_kept() {
    let mut rig = Rig::new();
    let github = rig.use_github(Options::default());
    let text = json!({"outdoor": {"2025-01-01": 240}}).to_string();
    github.add_fault(Fault::Race { path: "ftp_history.json", text }, Target::writes());
    rig.sync();
    assert_eq!(
        document(&github, "ftp_history.json")["outdoor"],
        json!({"2025-01-01": 240, "2026-03-10": 265})
    );
    assert_eq!(github.commit_count(), 3);
    let activities = rig.service.account(|account| account.activities.len());
    assert_eq!(
        rig.count_requests(["/wellness", "/streams"]),
        [1, activities],
        "only the publish is redone"
    );
}

#[test]
fn an_older_run_does_not_undo_a_newer_one() {
    let mut rig = Rig::with(bare_account());
    let github = rig.use_github(Options::default());
    let text = json!({"format": 1, "published_at": "2026-03-10T11:01:00Z"}).to_string();
    github.add_fault(Fault::Race { path: ".feedzone/state.json", text }, Target::writes());
    assert!(rig.sync().stdout.contains("later run"));
    assert_eq!(github.file("latest.json"), None);
}

#[test]
fn whichever_write_fails_readers_see_one_version_and_the_next_run_heals() {
    for fault in [Fault::Status(502), Fault::Drop] {
        for skip in 0.. {
            let mut rig = Rig::with(bare_account());
            let github = rig.use_github(Options::default());
            rig.sync();
            rig.wait_minutes(1);
            rig.service.account(|account| {
                account.wellness.push(json!({"id": "2026-03-10", "restingHR": 51}))
            });
            github.add_fault(fault.clone(), Target::writes().after(skip).always());
            let ran = rig.run(&["sync"]);
            if github.clear_faults() == 0 {
                assert!(skip > 0);
                break;
            }
            let shown = || {
                let day = document(&github, "history.json")["daily_90d"][89]["rhr"].clone();
                assert_eq!(document(&github, "latest.json")["derived_metrics"]["latest_rhr"], day);
                day
            };
            assert!(shown() == 51 || ran.code == 1, "{fault:?} from write {skip}: {ran:?}");
            rig.sync();
            assert_eq!(
                (shown(), github.commit_count()),
                (json!(51), 3),
                "{fault:?} from write {skip}"
            );
        }
    }
}

#[test]
fn a_public_repository_is_refused_or_gets_nothing_private() {
    let mut rig = Rig::new();
    rig.service.account(|account| {
        account.athlete["city"] = json!("Secretville");
        account.wellness.last_mut().unwrap()["systolic"] = json!(123.456);
    });
    let github = rig.use_github(Options { public: true, ..Options::default() });
    rig.run(&["sync"]).says(2, &["is public", "allow_public"]);
    assert_eq!((github.commit_count(), rig.count_requests(["GET"])), (1, [0]));

    github.commit_from_outside("feedzone.toml", Some(b"allow_public = true"));
    rig.sync();
    for (path, bytes) in github.files() {
        let text = String::from_utf8_lossy(&bytes);
        assert!(
            !path.contains("cache") && !text.contains("Secretville") && !text.contains("123.456"),
            "{path}"
        );
    }
    let route = &document(&github, "routes.json")["events"][0]["terrain_summary"];
    assert_eq!([route.get("polyline"), route.get("start_coords")], [Some(&Value::Null); 2]);

    let commits = github.commit_count();
    rig.service.take_requests();
    rig.sync();
    assert_eq!((github.commit_count(), rig.count_requests(["GET"])), (commits, [4]));
}

#[test]
fn nothing_is_published_while_the_old_workflow_runs() {
    let mut rig = Rig::with(bare_account());
    let github = rig.use_github(Options::default());
    let workflow = ".github/workflows/auto-sync.yml";
    github.commit_from_outside(
        workflow,
        Some(b"steps:\n  - run: python sync.py --output latest.json\n"),
    );
    rig.run(&["sync"]).says(2, &[workflow, "sync.py"]);
    assert_eq!(github.file("latest.json"), None);

    github.commit_from_outside(
        workflow,
        Some(b"# Was sync.py\nsteps:\n  - uses: owner/feedzone@v1\n"),
    );
    rig.sync();
    github.commit_from_outside(".github/workflows/again.yaml", Some(b"run: ./sync.py"));
    rig.run(&["sync"]).says(2, &["again.yaml"]);
}

#[test]
fn a_token_that_will_not_do_is_named() {
    let mut rig = Rig::with(bare_account());
    let _github = rig.use_github(Options { read_only: true, ..Options::default() });
    rig.run(&["sync"]).says(2, &["GITHUB_TOKEN", "contents: write"]);
    rig.set("GITHUB_TOKEN", "expired");
    rig.run(&["sync"]).says(2, &["GITHUB_TOKEN"]);
}

#[test]
fn the_first_run_furnishes_the_repository_and_keeps_the_athletes_text() {
    let mut rig = Rig::with(bare_account());
    let github = rig.use_github(Options::default());
    github.add_fault(
        Fault::Race { path: "README.md", text: "# Mine\r\nJust typed".into() },
        Target::writes(),
    );
    rig.sync();
    let text = |path| String::from_utf8(github.file(path).unwrap()).unwrap();
    assert!(
        text("README.md").starts_with("# Mine\r\nJust typed\n")
            && text("README.md").contains("Tue 10 Mar 2026 11:00")
    );
    assert!(text("README.md").contains("https://github.com/athlete/data/issues?q="));
    assert!(text(".github/ISSUE_TEMPLATE/sync.yml").contains("/sync"));

    // Each example in the settings file is a setting that works. The last, a model and a club, need keys.
    let examples = text("feedzone.toml");
    let examples: Vec<&str> = examples
        .lines()
        .take_while(|line| !line.contains("[model]"))
        .filter(|line| line.contains(" = ") || line.starts_with("# ["))
        .map(|line| &line[2..])
        .collect();
    assert!(examples.len() >= 7);
    github.commit_from_outside("feedzone.toml", Some(examples.join("\n").as_bytes()));
    github.commit_from_outside("README.md", Some((text("README.md") + "Mine too").as_bytes()));
    github.commit_from_outside(".github/ISSUE_TEMPLATE/sync.yml", None);
    assert_eq!(rig.sync().stderr, "");
    assert!(
        text("README.md").contains("12:00 (Europe/Paris)")
            && text("README.md").ends_with("-->\nMine too")
    );
    assert_eq!(
        (text("feedzone.toml"), github.file(".github/ISSUE_TEMPLATE/sync.yml")),
        (examples.join("\n"), None)
    );
}

#[test]
fn what_the_athlete_waits_for_takes_few_requests() {
    let mut waits = Waits::new(crate::rig::small_account());
    for (wait, most) in WAITS.into_iter().zip([4, 8, 7, 16, 9, 16, 8]) {
        let (event, payload) = waits.ready(wait);
        waits.rig.dispatch(event, payload).0.succeeded();
        let requests = waits.github.take_requests();
        assert!(requests.len() <= most, "{}: {requests:#?}", wait.0);
    }
    let moved = |event: &serde_json::Value| {
        event["name"] == "Tempo" && event["start_date_local"] == "2026-03-16T00:00:00"
    };
    assert!(waits.rig.service.account(|account| account.events.iter().any(moved)));
}

#[test]
fn a_heartbeat_leaves_the_long_files_alone() {
    let mut rig = Rig::new().synced();
    let first = rig.published();
    for _ in 0..2 {
        rig.wait_minutes(6 * 60);
        rig.sync();
    }
    let is_same = |name: &str| rig.published()[name] == first[name];
    assert_eq!(
        ["history.json", "intervals.json", "routes.json", "latest.json", "brief.txt"].map(is_same),
        [true, true, true, false, false]
    );
    rig.edit_newest(serde_json::json!({"name": "Renamed"}));
    rig.sync();
    assert_eq!(rig.json("store/history.json")["generated_at"], "2026-03-10T23:00:00Z");
}

#[test]
fn a_heartbeat_uploads_little_and_renews_the_whole_shared_copy() {
    let mut waits = Waits::new(crate::rig::small_account());
    let rest = |waits: &Waits| waits.github.file(".feedzone/shared/latest.json.2").unwrap();
    let before = rest(&waits);
    let week = waits.github.file("reports/week.md");
    let (event, payload) = waits.ready(WAITS[WAITS.len() - 1]);
    waits.rig.dispatch(event, payload).0.succeeded();
    assert!(rest(&waits) == before && waits.github.file("reports/week.md") == week);

    let shared = &waits.github.gists()[0].files["latest.json"];
    assert!(shared.lines().count() < 480, "ChatGPT would cut it");
    let own = crate::rig::parse(&waits.github.file("latest.json").unwrap());
    let shared = crate::rig::parse(shared.as_bytes());
    assert_eq!(shared["metadata"]["last_updated"], serde_json::json!(waits.rig.now));
    for key in ["export_freshness", "source_freshness", "derived_metrics", "race_calendar"] {
        assert!(shared[key].is_object(), "{key}");
    }
    assert_eq!(shared["derived_metrics"], own["derived_metrics"]);
}
