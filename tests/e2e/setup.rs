//! `init`, `doctor` and `completions`.

use feedzone_standins::github::{Fault, GIST_TOKEN, GitHubStandin, Options, REPOSITORY, Target};
use serde_json::json;

use crate::rig::{KEY, Rig, bare_account};

const INIT: [&str; 3] = ["init", "--action", "owner/fork@v1"];

fn world(options: Options) -> (Rig, GitHubStandin) {
    let mut account = bare_account();
    account.athlete["timezone"] = json!("Europe/Oslo");
    let mut rig = Rig::with(account);
    let github = rig.use_github(options);
    (rig, github)
}

fn workflow(github: &GitHubStandin, name: &str) -> String {
    String::from_utf8(github.file(&format!(".github/workflows/{name}")).unwrap()).unwrap()
}

#[test]
fn one_command_goes_from_nothing_to_an_address_and_can_be_repeated() {
    let (mut rig, github) = world(Options { missing: true, ..Options::default() });
    rig.set("FEEDZONE_GIST_TOKEN", GIST_TOKEN);
    rig.set("WEEK_START", "Sunday\n");
    github.add_fault(Fault::Drop, Target::matching("POST /user/repos"));
    let ran = rig.run(&INIT).succeeded();
    assert!(
        ran.stdout.contains(&format!("Created the private repository {REPOSITORY}"))
            && ran.stdout.contains("/raw/brief.txt"),
        "{ran:?}"
    );
    assert!(
        github.clear_faults() == 1 && !github.is_public() && github.file("latest.json").is_some()
    );
    assert_eq!(
        json!(github.secrets()),
        json!({"FEEDZONE_GIST_TOKEN": GIST_TOKEN, "INTERVALS_KEY": KEY, "WEEK_START": "Sunday"})
    );
    let text = workflow(&github, "feedzone.yml");
    assert!(
        text.contains("uses: owner/fork@v1") && text.contains("timezone: Europe/Oslo"),
        "{text}"
    );

    assert!(workflow(&github, "push-workout.yml").contains("uses: owner/fork@v1"));

    github.commit_from_outside(
        ".github/workflows/feedzone.yml",
        Some((text + "# Edited\n").as_bytes()),
    );
    let commits = github.commit_count();
    assert!(rig.run(&["sync", "--setup"]).succeeded().stdout.contains("/raw/brief.txt"));
    assert_eq!((github.commit_count(), github.gists().len()), (commits, 1));

    let ran = rig.run(&["doctor"]).succeeded();
    assert!(
        ["INTERVALS_KEY is stored", "newest brief", "private"]
            .iter()
            .all(|part| ran.stdout.contains(part)),
        "{ran:?}"
    );
}

#[test]
fn a_section_11_repository_is_adopted_after_the_change_is_shown() {
    let (rig, github) = world(Options::default());
    let old_sync = b"on:\n  schedule:\n    - cron: '*/15 * * * *'\njobs:\n  a:\n    steps:\n      - run: python sync.py\n";
    github.commit_from_outside(".github/workflows/auto-sync.yml", Some(old_sync));
    github
        .commit_from_outside(".github/workflows/push-workout.yml", Some(b"run: python push.py\n"));
    github.commit_from_outside(".github/workflows/other.yml", Some(b"run: echo\n"));
    let before = github.files();
    let ran = rig.run(&INIT).succeeded();
    assert!(
        ["-      - run: python sync.py", "+      - uses: owner/fork@v1", "--confirm"]
            .iter()
            .all(|part| ran.stdout.contains(part)),
        "{ran:?}"
    );
    assert!(github.files() == before && github.secrets().is_empty());

    rig.run(&[&INIT[..], &["--confirm"]].concat()).succeeded();
    let triggers = |name| {
        let text = workflow(&github, name);
        [
            "cron:",
            "  workflow_dispatch:",
            "  repository_dispatch:",
            "\n  issues:",
            "  issue_comment:",
            "issues: write",
        ]
        .map(|part| text.contains(part))
    };
    assert_eq!(triggers("auto-sync.yml"), [true; 6]);
    assert_eq!(triggers("push-workout.yml"), [false, true, false, false, false, true]);
    for input in ["workouts", "event_id", "date", "sport", "ftp", "message", "chat", "confirm"] {
        assert!(workflow(&github, "push-workout.yml").contains(&format!("\n      {input}:\n")));
    }
    assert_eq!(
        (workflow(&github, "other.yml").as_str(), github.file(".github/workflows/feedzone.yml")),
        ("run: echo\n", None)
    );
    assert!(github.file("latest.json").is_some());
}

#[test]
fn init_stores_nothing_until_everything_is_in_order() {
    let (mut rig, github) = world(Options { public: true, ..Options::default() });
    rig.run(&INIT).says(2, &["allow_public"]);
    assert!(github.secrets().is_empty());

    let github = rig.use_github(Options { missing: true, ..Options::default() });
    rig.set("FEEDZONE_ACTION", "");
    rig.run(&["init"]).says(2, &["--action OWNER/REPO@REF"]);
    rig.run(&["init", "--action", "owner/fork@v1\nrun: x"]).says(2, &["OWNER/REPO@REF"]);
    rig.run(&[&INIT[..], &["--intervals-key", "wrong"]].concat()).says(2, &["INTERVALS_KEY"]);
    rig.run(&[&INIT[..], &["--github-repo", "club/data"]].concat())
        .says(2, &["club/data", "organisation"]);
    assert!(github.take_requests().iter().all(|request| !request.is_write));
}

#[test]
fn doctor_names_every_fault_with_its_remedy_and_changes_nothing() {
    let (mut rig, github) = world(Options::default());
    rig.set("FEEDZONE_GIST_TOKEN", GIST_TOKEN);
    rig.sync();
    rig.service.account(|account| {
        account
            .activities
            .push(json!({"id": "9", "start_date_local": "2026-03-09T08:00:00", "source": "STRAVA"}))
    });
    github.commit_from_outside(".github/workflows/a.yml", Some(b"- uses: owner/feedzone@v1"));
    github.commit_from_outside(".github/workflows/b.yml", Some(b"run: python sync.py"));
    github.edit_gists(Vec::clear);
    rig.set("FEEDZONE_GIST_TOKEN", "expired");
    rig.set("WEEK_START", "Montag");
    rig.wait_minutes(25 * 60);
    github.take_requests();

    let checks = rig.run(&["doctor", "--json"]).says(1, &[]).json();
    let with = |status: &str| {
        let found = checks
            .as_array()
            .unwrap()
            .iter()
            .filter(|check| check["status"] == status && check["remedy"].is_string());
        found.map(|check| check["subject"].as_str().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(
        with("problem"),
        ["Settings", "Workflow", "Secrets", "Last sync", "Gist token", "Sharing"]
    );
    assert_eq!(with("note"), ["Watch", "Strava", "Recovery"]);
    assert!(github.take_requests().iter().all(|request| !request.is_write));

    rig.set("INTERVALS_KEY", "");
    rig.set("GITHUB_TOKEN", "expired");
    let ran = rig.run(&["doctor"]).says(1, &[]);
    assert!(
        ran.stdout.contains("INTERVALS_KEY is not set") && ran.stdout.contains("GITHUB_TOKEN"),
        "{ran:?}"
    );
}

#[test]
fn doctor_says_whether_workouts_can_reach_the_watch() {
    let rig = Rig::with(bare_account());
    let finds = |code: i32, text: &str| {
        let ran = rig.run(&["doctor"]).says(code, &[]);
        assert!(ran.stdout.contains(text), "{ran:?}");
    };
    finds(0, "tick \"Upload planned workouts\"");
    rig.service.account(|account| {
        account.athlete["icu_garmin_upload_workouts"] = json!(true);
        account.athlete["wahoo_upload_workouts"] = json!(false);
        account.athlete["zwift_upload_workouts"] = json!(true);
    });
    finds(0, "is on for Garmin, Zwift");
    rig.service.account(|account| account.athlete["status"] = json!("DORMANT"));
    finds(1, "marked it dormant");
}

#[test]
fn the_first_sync_puts_the_coach_in_the_place_of_the_templates_steps() {
    let (rig, github) = world(Options::default());
    github.commit_from_outside(
        "README.md",
        Some(include_bytes!("../../infra/github/template/README.md")),
    );
    rig.sync();
    let page = String::from_utf8(github.file("README.md").unwrap()).unwrap();
    let mut shown = page.lines().filter(|line| !line.is_empty() && !line.starts_with(['<', '#']));
    let coach = format!("**[Talk to your coach](https://github.com/{REPOSITORY}/issues?q=");
    assert!(shown.next().unwrap().starts_with(&coach), "{page}");
    assert!(page.contains("**Planned on Tue 10 Mar:** nothing"), "{page}");
    assert!(!page.contains("INTERVALS_KEY") && !page.contains("template="), "{page}");
}

#[test]
fn completions_know_the_commands() {
    let rig = Rig::with(bare_account());
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = rig.run(&["completions", shell]).succeeded().stdout;
        assert!(script.contains("doctor") && script.contains("generate-history"), "{shell}");
    }
}

#[test]
fn doctor_names_two_workflows_on_a_schedule() {
    let (rig, github) = world(Options::default());
    rig.run(&INIT).succeeded();
    assert!(rig.run(&["doctor"]).stdout.contains("One runs feedzone"));
    let copy = workflow(&github, "feedzone.yml");
    github.commit_from_outside(".github/workflows/copy.yml", Some(copy.as_bytes()));
    assert!(rig.run(&["doctor"]).stdout.contains("2 run feedzone on a schedule"));
}
