//! One issue for each episode, from its first day to its last.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use feedzone_analysis::today::alerts::{Check, Kind};
use feedzone_analysis::{Inputs, assess};
use feedzone_demo::Account;
use feedzone_http::{Client, Endpoint, Secret};
use feedzone_model::{Athlete, DateExt, Timezone, Window};
use feedzone_services::intervals::Intervals;
use feedzone_standins::github::{Fault, GitHubStandin, Issue, Options, Target};
use feedzone_standins::intervals;
use serde_json::{Value, json};

use crate::documents::account_of;
use crate::rig::{ALWAYS, KEY, Rig, bare_account};

struct Story {
    rig: Rig,
    github: GitHubStandin,
}

impl Story {
    /// After two healthy weeks that end yesterday.
    fn new() -> Self {
        let mut rig = Rig::with(bare_account());
        let github = rig.use_github(Options::default());
        rig.wait_minutes(-15 * 24 * 60);
        let mut story = Self { rig, github };
        for _ in 0..14 {
            story.record_morning(json!({"hrv": 70, "restingHR": 50}));
        }
        story
    }

    fn record_morning(&mut self, mut readings: Value) {
        self.rig.wait_minutes(24 * 60);
        readings["id"] = json!(self.rig.now.date_naive());
        self.rig.service.account(|account| account.wellness.push(readings));
    }

    /// The next day's sync, with these readings. Gives the issues.
    fn morning(&mut self, hrv: u8, resting_hr: u8) -> Vec<Issue> {
        self.record_morning(json!({"hrv": hrv, "restingHR": resting_hr}));
        self.sync()
    }

    fn sync(&self) -> Vec<Issue> {
        self.rig.sync();
        self.issues()
    }

    fn issues(&self) -> Vec<Issue> {
        self.github.issues().into_iter().filter(|issue| issue.title != "Other").collect()
    }
}

#[track_caller]
fn only(issues: Vec<Issue>) -> Issue {
    assert_eq!(issues.len(), 1, "{issues:#?}");
    issues.into_iter().next().unwrap()
}

#[test]
fn an_episode_is_one_issue_that_is_updated_worsens_once_and_closes_after_a_day() {
    let mut story = Story::new();
    assert_eq!(story.morning(49, 50), [], "one low night is only worth an easy day");
    let issue = only(story.morning(40, 61));
    assert!(issue.title.starts_with("Warning") && issue.comments.is_empty());
    // 70 ms and 50 bpm on every night before this week.
    let parts = ["HRV 40 ms", "61 bpm", "HRV 61-80 ms", "48-52 bpm", "What to do"];
    assert!(parts.iter().all(|part| issue.body.contains(part)), "{}", issue.body);

    story.github.take_requests();
    assert_eq!(only(story.sync()), issue);
    assert!(story.github.take_requests().iter().all(|request| !request.is_write));

    let issue = only(story.morning(45, 58));
    assert!(issue.body.contains("HRV 45 ms") && issue.comments.is_empty());
    let issue = only(story.morning(25, 62));
    assert!(issue.title.starts_with("Alarm") && issue.comments.len() == 1);
    assert_eq!(only(story.morning(20, 65)).comments.len(), 1);

    let issue = only(story.morning(70, 50));
    assert!(!issue.closed && issue.body.contains("Back to normal"));
    story.rig.wait_minutes(23 * 60);
    story.record_morning(json!({}));
    assert!(!only(story.sync()).closed, "no reading is no recovery");
    story.rig.service.account(|account| {
        *account.wellness.last_mut().unwrap() =
            json!({"id": story.rig.now.date_naive(), "hrv": 70, "restingHR": 50})
    });
    let issue = only(story.sync());
    assert!(issue.closed && issue.comments.len() == 1);

    let issues = story.morning(20, 70);
    assert_eq!(issues.iter().map(|issue| issue.closed).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn a_lasting_fall_stays_an_alarm_and_is_never_called_normal() {
    let mut story = Story::new();
    for day in 1..=9 {
        let issues = story.morning(47, 57);
        let brief = String::from_utf8(story.github.file("brief.txt").unwrap()).unwrap();
        assert!(brief.contains("Verdict: skip"), "{brief}");
        assert!(
            brief.contains("HRV 47 ms, low") || brief.contains("HRV 47 ms, very low"),
            "{brief}"
        );
        if day > 1 {
            let issue = only(issues);
            assert!(
                !issue.closed && !issue.body.contains("Back to normal"),
                "day {day}: {issue:?}"
            );
        }
    }
}

#[tokio::test]
async fn a_healthy_athlete_gets_at_most_four_training_issues_a_year() {
    let today = crate::rig::date("2026-05-21");
    check_a_year(Account::demo(today), today).await;
    check_a_year(account_of("cyclist-recorded"), today).await;
}

/// Every day of the year up to `today`, judged as the sync of its evening would.
async fn check_a_year(account: Account, today: chrono::NaiveDate) {
    let client = Client::new(Arc::new(account), Duration::from_secs(600));
    let base = Endpoint::parse("http://127.0.0.1/api/v1").unwrap();
    let service = Intervals::new(client, base, Secret::new(""), "0".into());
    let all = Window::new(today.plus(-500), today.plus(90));
    let (activities, wellness) = (service.activities(all).await, service.wellness(all).await);
    let (profile, events) = (service.profile().await.unwrap(), service.events(all).await.unwrap());
    let athlete = Athlete::new(profile, activities.unwrap(), wellness.unwrap(), events);
    assert!(athlete.activities().len() > 250);

    let (mut open, mut opened) = (BTreeSet::new(), Vec::new());
    for today in Window::ending(today, 365).dates() {
        let inputs = Inputs {
            athlete: &athlete,
            details: &Default::default(),
            ftp_log: &Default::default(),
            options: &Default::default(),
            self_report: &Default::default(),
            planning: &Default::default(),
            stale: &[],
            run: &Default::default(),
            timezone: &Timezone::UTC,
            now: today.and_hms_opt(21, 0, 0).unwrap().and_utc(),
            today,
        };
        for (kind, check) in assess(&inputs).alerts.0 {
            match check {
                // The mix of intensities is muted by default.
                Check::Raised(alert) if alert.opens_issue && kind != Kind::IntensityMix => {
                    opened.extend(open.insert(kind).then_some((today, kind)));
                }
                Check::Clear => drop(open.remove(&kind)),
                _ => {}
            }
        }
    }
    eprintln!("issues: {opened:?}");
    assert!(opened.len() <= 4, "{opened:?}");
}

#[test]
fn an_issue_is_never_doubled() {
    let mut story = Story::new();
    story.github.add_fault(Fault::Drop, Target::matching("POST /repos/athlete/data/issues"));
    let issue = only(story.morning(40, 61));
    assert_eq!(story.github.clear_faults(), 1);
    for _ in 0..130 {
        story.github.open_issue("Other", "");
    }
    only(story.sync());

    story
        .github
        .add_fault(Fault::Drop, Target::matching("POST /repos/athlete/data/issues/1/comments"));
    story.morning(20, 65);
    assert_eq!(only(story.morning(20, 65)).comments.len(), 1);
    assert_eq!(story.github.clear_faults(), 1);

    // As if a racing run had opened it too.
    story.github.open_issue(&issue.title, &issue.body);
    assert_eq!(story.sync().iter().map(|issue| issue.closed).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn an_issue_that_could_not_be_opened_is_opened_by_a_run_without_news() {
    let mut story = Story::new();
    story.github.add_fault(Fault::Status(500), Target::matching("/issues").always());
    assert_eq!(story.morning(40, 61), []);
    story.github.clear_faults();
    let commits = story.github.commit_count();
    only(story.sync());
    assert_eq!(story.github.commit_count(), commits);
}

#[test]
fn one_that_the_athlete_closed_stays_closed_for_that_episode() {
    let mut story = Story::new();
    only(story.morning(40, 61));
    for number in
        (0..120).map(|_| story.github.open_issue("Other", "")).chain([1]).collect::<Vec<_>>()
    {
        story.github.edit_issue(number, |issue| issue.closed = true);
    }
    let issue = only(story.morning(20, 65));
    assert!(issue.closed && issue.comments.is_empty());
    story.morning(70, 50);
    story.morning(70, 50);
    assert_eq!(story.morning(20, 65).len(), 2);
}

#[test]
fn a_kind_can_be_muted() {
    let mut story = Story::new();
    only(story.morning(40, 61));
    story.github.commit_from_outside("feedzone.toml", Some(b"mute = [\"recovery\"]"));
    assert!(only(story.sync()).closed);
    story.github.commit_from_outside("feedzone.toml", Some(b"mute = [\"recovry\"]"));
    story.rig.run(&["sync"]).says(2, &["feedzone.toml", "recovry", "recovery"]);
}

#[test]
fn illness_and_undelivered_workouts_keep_names_as_text() {
    let mut story = Story::new();
    let name = "@someone `x` [a](http://b) #1\n# Heading";
    story.rig.service.account(|account| {
        account.events = vec![
            json!({"id": 1, "category": "SICK", "start_date_local": "2026-03-10T00:00:00", "name": name}),
            json!({"id": 2, "category": "WORKOUT", "start_date_local": "2026-03-12T00:00:00", "name": name,
                   "push_errors": [{"service": "Garmin", "message": "Not authorised"}]}),
        ];
    });
    let issues = story.morning(70, 50);
    assert_eq!(
        issues.iter().map(|issue| &issue.title).collect::<Vec<_>>(),
        [
            "Alarm: Illness or injury: how are you now?",
            "Warning: Workouts did not reach your watch"
        ]
    );
    assert!(
        issues.iter().all(|issue| issue.body.contains("`@someone 'x' [a](http://b) #1 # Heading`")),
        "{issues:#?}"
    );
    assert!(issues[1].body.contains("Garmin: Not authorised"));

    story.rig.service.account(|account| account.events.clear());
    story.rig.service.add_fault("/events", intervals::Fault::Status(500), ALWAYS);
    assert!(story.sync().iter().all(|issue| !issue.closed));
    story.rig.service.clear_faults();
    assert!(story.sync().iter().all(|issue| issue.closed));
}

#[test]
fn a_device_that_falls_silent_is_reported_after_three_whole_nights() {
    let mut story = Story::new();
    for reported in [0, 0, 0, 1] {
        story.record_morning(json!({"restingHR": 50}));
        assert_eq!(story.sync().len(), reported);
    }
    let issue = only(story.issues());
    assert!(
        issue.body.contains("HRV last arrived on Mon 9 Mar") && !issue.body.contains("Resting"),
        "{}",
        issue.body
    );
    assert!(only(story.morning(70, 50)).closed);
}

#[test]
fn a_source_that_keeps_failing_is_reported_and_one_that_fails_once_is_not() {
    let mut story = Story::new();
    story.morning(70, 50);
    story.rig.service.add_fault("/activities", intervals::Fault::Status(503), ALWAYS);
    assert_eq!(story.sync(), []);
    story.rig.wait_minutes(6 * 60);
    assert!(
        only(story.sync()).body.contains("activities could not be read since Tue 10 Mar 11:00 UTC")
    );

    story.rig.service.add_fault("GET", intervals::Fault::Status(503), ALWAYS);
    story.rig.wait_minutes(24 * 60);
    story.rig.run(&["sync"]).says(1, &["503"]);
    assert_eq!(only(story.issues()).title, "Alarm: Intervals.icu cannot be read");
    story.rig.service.clear_faults();
    assert!(only(story.sync()).closed);
}

#[test]
fn a_refused_key_opens_one_issue_and_closes_none() {
    let mut story = Story::new();
    story.morning(40, 61);
    let commits = story.github.commit_count();
    story.rig.set("INTERVALS_KEY", "revoked");
    for _ in 0..2 {
        story.rig.wait_minutes(60);
        story.rig.run(&["sync"]).says(2, &["INTERVALS_KEY"]);
    }
    let issues = story.issues();
    assert!(
        issues.len() == 2
            && issues.iter().all(|issue| !issue.closed)
            && issues[1].body.contains("INTERVALS_KEY")
    );
    assert_eq!(story.github.commit_count(), commits);
    story.rig.set("INTERVALS_KEY", KEY);
    assert_eq!(story.sync().iter().map(|issue| issue.closed).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_gist_token_that_is_refused_or_about_to_expire_is_reported() {
    let mut story = Story::new();
    story.rig.set("FEEDZONE_GIST_TOKEN", "revoked");
    assert!(only(story.morning(70, 50)).body.contains("GitHub refused `FEEDZONE_GIST_TOKEN`"));
    story.rig.set("FEEDZONE_GIST_TOKEN", feedzone_standins::github::GIST_TOKEN);
    story.github.set_token_expiry(Some("2026-06-01 08:00:00 UTC"));
    assert!(only(story.sync()).closed);

    story.github.set_token_expiry(Some("2026-03-20 08:00:00 UTC"));
    let titles: Vec<String> = story.sync().into_iter().skip(1).map(|issue| issue.title).collect();
    assert_eq!(
        titles,
        ["Warning: GITHUB_TOKEN expires soon", "Warning: FEEDZONE_GIST_TOKEN expires soon"]
    );
}

#[test]
fn a_public_repository_gets_no_issue() {
    let mut story = Story::new();
    story.github = story.rig.use_github(Options { public: true, ..Options::default() });
    story.github.commit_from_outside("feedzone.toml", Some(b"allow_public = true"));
    assert_eq!(story.morning(20, 65), []);
}

#[test]
fn a_new_injury_is_not_covered_by_a_closed_illness() {
    let mut story = Story::new();
    let entry = |id: u8, category| json!({"id": id, "category": category, "start_date_local": format!("2026-03-{id:02}T00:00:00")});
    story.rig.service.account(|account| account.events.push(entry(5, "SICK")));
    only(story.morning(70, 50));
    story.github.edit_issue(1, |issue| issue.closed = true);
    only(story.morning(70, 50));
    story.rig.wait_minutes(60);
    story.rig.service.account(|account| account.events.push(entry(11, "INJURED")));
    assert_eq!(story.sync().iter().map(|issue| issue.closed).collect::<Vec<_>>(), [true, false]);
}
