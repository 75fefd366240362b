//! Many athletes in one store.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta, Utc};
use feedzone_demo::Account;
use feedzone_http::{HttpError, Request, Response, Transport};
use feedzone_jobs::settings::{ConfigSources, Flags};
use feedzone_jobs::{Connections, Job, sync};
use feedzone_standins::github::{GIST_TOKEN, GitHubStandin, Options};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::rig::{KEY, Rig, bare_account, parse};
use crate::serve::{READ, check, get};

/// A coach's key reaches each athlete by id. Counts the requests, by athlete where they name one.
struct Coached {
    account: Account,
    requests: Mutex<Vec<String>>,
    /// What the service says is left of the day, before any request.
    left: Option<usize>,
}

#[async_trait]
impl Transport for Coached {
    async fn exchange(&self, mut request: Request, limit: usize) -> Result<Response, HttpError> {
        let address = request.uri().to_string();
        let id = address
            .split('/')
            .skip_while(|part| *part != "athlete")
            .nth(1)
            .unwrap_or("0")
            .to_owned();
        *request.uri_mut() =
            address.replace(&format!("/athlete/{id}"), "/athlete/0").parse().unwrap();
        let mut reply = self.account.exchange(request, limit).await?;
        let mut requests = self.requests.lock().unwrap();
        requests.extend(address.contains("/api/").then_some(id));
        if let Some(left) = self.left {
            reply.headers_mut().insert(
                "x-ratelimit-remaining",
                format!("2000,{}", left - requests.len()).parse().unwrap(),
            );
        }
        Ok(reply)
    }
}

struct Club {
    service: Arc<Coached>,
    folder: TempDir,
}

impl Club {
    fn of(size: usize, account: Account, left: Option<usize>) -> Self {
        let folder = TempDir::new().unwrap();
        let settings: String = (1..=size)
            .map(|id| format!("[[athletes]]\nname = \"a{id}\"\nathlete_id = \"i{id}\"\n"))
            .collect();
        std::fs::write(folder.path().join("feedzone.toml"), settings).unwrap();
        Self { service: Arc::new(Coached { account, requests: Mutex::default(), left }), folder }
    }

    /// The ids of the athletes that were asked about, in order, and the number of requests.
    fn sync(&self, now: DateTime<Utc>) -> (Vec<String>, usize) {
        let sources = ConfigSources {
            flags: Flags {
                intervals_key: Some(KEY.into()),
                folder: Some(self.folder.path().into()),
                ..Flags::default()
            },
            variables: [("FEEDZONE_NOW".into(), now.to_rfc3339())].into(),
            ..ConfigSources::default()
        };
        let job = Job::new(sources, Connections::in_process(self.service.clone())).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        assert!(
            runtime
                .block_on(feedzone_jobs::command::sync(&job, &sync::Request::default()))
                .unwrap()
                .is_success()
        );
        let mut asked = std::mem::take(&mut *self.service.requests.lock().unwrap());
        let requests = asked.len();
        asked.retain(|id| id != "0");
        asked.dedup();
        (asked, requests)
    }
}

#[test]
fn fifty_athletes_on_one_key_stay_inside_its_day_and_all_get_their_turns() {
    let mut account = crate::properties::light_account();
    account.wellness.drain(..50);
    account.events.truncate(5);
    let club = Club::of(50, account, None);
    let midnight: DateTime<Utc> = "2026-03-11T00:00:00Z".parse().unwrap();
    let (mut total, mut last_turns) = (0, BTreeMap::new());
    // Unchecked, 48 runs of 50 athletes would make at least 9,600 requests.
    for half_hour in 0..48 {
        let (asked, requests) = club.sync(midnight + TimeDelta::minutes(30 * half_hour));
        total += requests;
        assert!(asked.is_sorted_by_key(|id| last_turns.get(id).copied()), "the stalest go first");
        last_turns.extend(asked.into_iter().map(|id| (id, half_hour)));
        assert_eq!(last_turns.len(), 50);
        assert!(
            last_turns.values().all(|turn| half_hour - turn <= 8),
            "nobody waits over four hours"
        );
    }
    println!("50 athletes, 48 runs: {total} requests");
    assert!((3800..=4000).contains(&total), "{total}");
    assert_eq!(club.sync(midnight + TimeDelta::days(1)).0.len(), 50);
}

#[test]
fn what_other_tools_have_spent_of_the_key_counts_too() {
    let (asked, requests) =
        Club::of(20, bare_account(), Some(1100)).sync(crate::rig::NOW.parse().unwrap());
    assert!(!asked.is_empty() && requests <= 100, "{requests}");
}

const THREE: &str = r#"
[[athletes]]
name = "ann"

[[athletes]]
name = "bo-li"
prefix = "juniors/bo"
athlete_id = "i612345"

[[athletes]]
name = "cy"
"#;

fn outcomes(result: &Value) -> Vec<String> {
    result["athletes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|turn| format!("{} {}", turn["athlete"], turn["outcome"]).replace('"', ""))
        .collect()
}

#[test]
fn one_athletes_failure_or_secret_reaches_no_other() {
    let mut account = bare_account();
    account.events =
        vec![json!({"id": 1, "category": "SICK", "start_date_local": "2026-03-10T00:00:00"})];
    let mut rig = Rig::with(account);
    let github = rig.use_github(Options::default());
    github.commit_from_outside("feedzone.toml", Some(THREE.as_bytes()));
    rig.set("INTERVALS_KEY_ANN", "revoked");
    rig.set("FEEDZONE_GIST_TOKEN", GIST_TOKEN);

    let result = rig.run(&["sync", "--json"]).says(1, &[]).json();
    assert_eq!(outcomes(&result), ["ann failed", "bo-li published", "cy failed"]);
    assert_eq!(result["athletes"][2]["cause"], "INTERVALS_KEY_CY is not set");
    let is_outside = |path: &&String| {
        !path.starts_with("juniors/bo/")
            && !["README.md", "feedzone.toml", ".feedzone/members.json"].contains(&path.as_str())
    };
    assert_eq!(github.files().keys().find(is_outside), None);
    assert_eq!(github.gists(), []);

    rig.set("INTERVALS_KEY_ANN", KEY);
    rig.set("INTERVALS_KEY_CY", KEY);
    rig.set("FEEDZONE_GIST_TOKEN_CY", GIST_TOKEN);
    github
        .commit_from_outside("athletes/ann/feedzone.toml", Some(b"days = 14\nmute = [\"health\"]"));
    assert_eq!(
        outcomes(&rig.run(&["sync", "--json"]).succeeded().json()),
        ["ann published", "bo-li nothing_new", "cy published"]
    );
    let days = |folder: &str| {
        parse(&github.file(&format!("{folder}/latest.json")).unwrap())["metadata"]["data_range_days"].clone()
    };
    assert_eq!(
        (days("athletes/ann"), days("athletes/cy"), github.gists().len()),
        (json!(14), json!(7), 1)
    );
    let open: Vec<String> = github
        .issues()
        .into_iter()
        .filter(|issue| !issue.closed)
        .map(|issue| issue.title[..11].to_owned())
        .collect();
    assert_eq!(open, ["Alarm (bo-l", "Alarm (cy):"]);
}

#[test]
fn a_command_for_one_athlete_must_name_them() {
    let rig = Rig::with(bare_account());
    rig.write("store/feedzone.toml", THREE);
    assert!(rig.run(&["list"]).says(2, &[]).stdout.contains("--athlete NAME"));
    rig.run(&["sync", "--athlete", "dee"]).says(2, &["no athlete `dee`"]);
    rig.run(&["sync", "--athlete", "bo-li"]).succeeded();
    assert!(
        rig.path("store/juniors/bo/latest.json").exists() && !rig.path("store/athletes").exists()
    );
    rig.run(&["list", "--athlete", "bo-li"]).succeeded();

    for second in [
        "name = \"ANN\"\nprefix = \"b\"",
        "name = \"b\"\nprefix = \"athletes\"",
        "name = \"b\"\nprefix = \"../b\"",
    ] {
        rig.write(
            "store/feedzone.toml",
            format!("[[athletes]]\nname = \"ann\"\n[[athletes]]\n{second}"),
        );
        rig.run(&["sync"]).says(2, &["feedzone.toml", "prefix"]);
    }
}

const ANN: &str = "[[athletes]]\nname = \"ann\"\n";
const CY: &str = "[[athletes]]\nname = \"cy\"\nprefix = \"juniors/cy\"\n";

/// Each of the two has a gist token, and a ride with a description.
fn sharing_club() -> (Rig, GitHubStandin) {
    let mut rig = Rig::with(crate::writes::account());
    let github = rig.use_github(Options::default());
    rig.variables.remove("INTERVALS_KEY");
    rig.variables.extend(["INTERVALS_KEY_ANN", "INTERVALS_KEY_CY"].map(|name| (name, KEY.into())));
    rig.set("FEEDZONE_GIST_TOKEN_ANN", GIST_TOKEN);
    rig.set("FEEDZONE_GIST_TOKEN_CY", GIST_TOKEN);
    (rig, github)
}

#[test]
fn the_clubs_sharing_settings_reach_its_members_and_the_narrower_holds() {
    let (mut rig, github) = sharing_club();
    rig.set("FEEDZONE_READ_TOKEN_ANN", READ);
    let set = |club: &str, own: &str| {
        github.commit_from_outside("feedzone.toml", Some(format!("{club}\n{ANN}").as_bytes()));
        github.commit_from_outside("athletes/ann/feedzone.toml", Some(own.as_bytes()));
    };
    for (club, own, has_files, has_text) in [
        ("share_text = true", "", true, true),
        ("share_text = false", "share_text = true", true, false),
        ("share_text = true", "share_text = false", true, false),
        ("share = \"brief\"", "share = \"all\"", false, false),
    ] {
        set(club, own);
        rig.sync();
        let gists = format!("{:?}", github.gists());
        let found =
            (github.gists().len(), gists.contains("\"latest.json\""), gists.contains("Windy"));
        assert_eq!(found, (1, has_files, has_text), "{club}, {own}");
    }
    let site = rig.serve();
    check(get(&site.at("brief.txt")), 200, &[]);
    set("share = \"off\"", "");
    check(get(&site.at("brief.txt")), 404, &[]);
    rig.sync();
    assert_eq!(github.gists(), []);
}

#[test]
fn a_removed_members_gist_is_deleted_or_an_issue_says_that_it_stays() {
    let (mut rig, github) = sharing_club();
    let list =
        |members: &str| github.commit_from_outside("feedzone.toml", Some(members.as_bytes()));
    let open = || {
        let issues = github.issues().into_iter();
        issues.filter(|issue| !issue.closed && issue.title.contains("former member")).count()
    };
    list(&format!("{ANN}{CY}"));
    rig.sync();
    assert_eq!(github.gists().len(), 2);

    list(ANN);
    rig.variables.remove("FEEDZONE_GIST_TOKEN_CY");
    for _ in 0..2 {
        rig.sync().says(0, &["cy has left", "can still be read", "FEEDZONE_GIST_TOKEN_CY"]);
        assert_eq!((github.gists().len(), open()), (2, 1));
    }
    rig.set("FEEDZONE_GIST_TOKEN_CY", GIST_TOKEN);
    rig.sync().says(0, &["their gist is deleted"]);
    assert_eq!((github.gists().len(), open()), (1, 0));
    assert!(!rig.sync().stderr.contains("cy") && github.file("juniors/cy/latest.json").is_some());

    // The last release kept no list of members.
    github.commit_from_outside(".feedzone/members.json", None);
    list(CY);
    rig.sync().says(0, &["ann has left"]);
    assert_eq!(github.gists().len(), 1);
    list("");
    rig.run(&["sync"]).says(2, &["cy has left"]);
    assert_eq!(github.gists(), []);
}
