//! The coach by dispatch, by comment and by its settings form.

use feedzone_standins::github::GitHubStandin;
use serde_json::{Value, json};

use super::{day_of, minutes, rig, workouts};
use crate::rig::{Rig, parse};

fn repository() -> (Rig, GitHubStandin) {
    let mut rig = rig(&["Ride"]).0;
    let github = rig.in_actions();
    github.set_permission("ann", "write");
    github.set_permission("guest", "read");
    github.open_issue("feedzone: coach settings", "");
    (rig, github)
}

fn opened(login: &str, text: &str) -> Value {
    let user = json!({"login": login, "type": "User"});
    json!({"action": "opened", "sender": user, "issue": {"number": 1, "state": "open",
        "title": "feedzone: coach settings", "user": user, "body": text}})
}

/// Gives the replies so far.
#[track_caller]
fn comment(
    rig: &mut Rig,
    github: &GitHubStandin,
    (login, text): (&str, &str),
    code: i32,
) -> Vec<String> {
    let mut event = opened(login, "");
    event["action"] = json!("created");
    event["comment"] = json!({"id": 7, "user": event["sender"], "body": text});
    rig.dispatch("issue_comment", event).0.says(code, &[]);
    replies(github)
}

fn replies(github: &GitHubStandin) -> Vec<String> {
    github.issues().into_iter().find(|issue| issue.number == 1).unwrap().comments
}

fn approval(reply: &str) -> &str {
    reply.lines().rfind(|line| line.starts_with("/approve ")).unwrap_or_else(|| panic!("{reply}"))
}

fn saved_weeks(github: &GitHubStandin) -> usize {
    parse(&github.file("plan/week.json").unwrap())["plans"].as_array().unwrap().len()
}

#[test]
fn a_week_asked_for_by_comment_is_previewed_approved_and_remembered() {
    let (mut rig, github) = repository();
    let week = "/coach week --hours 6 —off thu\r\n\r\n> --confirm";
    assert!(comment(&mut rig, &github, ("guest", week), 0).is_empty());
    comment(&mut rig, &github, ("ann", week), 0);
    let said = comment(&mut rig, &github, ("ann", week), 0);
    assert!(said.len() == 1 && said[0].contains("Plan for"), "{said:#?}");
    assert!(workouts(&rig, "2026-03-16", "2026-03-22").is_empty() && saved_weeks(&github) == 0);

    comment(&mut rig, &github, ("ann", approval(&said[0])), 0);
    let planned = workouts(&rig, "2026-03-16", "2026-03-22");
    assert!((324.0..=360.0).contains(&minutes(&planned)), "{planned:#?}");
    assert!(planned.iter().all(|(event, _)| day_of(event) != "2026-03-19"));
    assert!(saved_weeks(&github) == 1 && github.file("plan/weeks/2026-03-16.md").is_some());
}

#[test]
fn a_proposal_that_changes_no_calendar_asks_for_no_approval() {
    let (mut rig, github) = repository();
    comment(&mut rig, &github, ("ann", "/coach week --confirm"), 0);
    let said = comment(&mut rig, &github, ("ann", "/coach week"), 0).pop().unwrap();
    assert!(said.contains("`--confirm`") && !said.contains("/approve"), "{said}");
    assert_eq!(parse(&github.file(".feedzone/coach.json").unwrap())["awaiting"], json!({}));
}

#[test]
fn a_plan_is_not_approved_over_a_workout_that_came_after_it() {
    let (mut rig, github) = repository();
    let said = comment(&mut rig, &github, ("ann", "/coach week"), 0);
    let own = json!([{"date": "2026-03-18", "name": "Mine", "description": "- 30m 60%"}]);
    let push =
        json!({"inputs": {"command": "push", "workouts": own.to_string(), "confirm": "true"}});
    rig.dispatch("workflow_dispatch", push).0.succeeded();
    let said = comment(&mut rig, &github, ("ann", approval(&said[0])), 1);
    assert!(said[1].contains("Ask the coach again"), "{said:#?}");
    assert_eq!(rig.service.account(|account| account.events.len()), 1);
}

#[test]
fn a_plan_that_the_calendar_outdated_is_still_remembered() {
    let (mut rig, github) = repository();
    let said = comment(&mut rig, &github, ("ann", "/coach week"), 0);
    let day =
        said[0].lines().find(|line| line.starts_with("  ") && line.contains(" Mar  \"")).unwrap();
    let date = format!("2026-03-{}", day.split_whitespace().nth(1).unwrap());
    let own = json!([{"date": date, "name": "Away", "category": "HOLIDAY"}]);
    let push =
        json!({"inputs": {"command": "push", "workouts": own.to_string(), "confirm": "true"}});
    rig.dispatch("workflow_dispatch", push).0.succeeded();
    let said = comment(&mut rig, &github, ("ann", approval(&said[0])), 0);
    assert!(said[1].contains("the calendar has changed"), "{said:#?}");
    // A plan with the same operations keeps its id, so this is a second comment with the same words.
    comment(&mut rig, &github, ("ann", &format!("{} again", approval(&said[1]))), 0);
    assert_eq!(saved_weeks(&github), 1);
}

#[test]
fn a_plan_made_for_another_verdict_is_previewed_anew() {
    for news in ["/Coach Checkin —Energy 1 --Confirm", "/coach checkin --energy 1."] {
        let (mut rig, github) = repository();
        let first = comment(&mut rig, &github, ("ann", "/Coach Today"), 0).remove(0);
        comment(&mut rig, &github, ("ann", news), 0);
        let again = comment(&mut rig, &github, ("ann", approval(&first)), 0).pop().unwrap();
        assert!(
            again.contains("planned again")
                && workouts(&rig, "2026-03-10", "2026-03-10").is_empty(),
            "{again}"
        );
        comment(&mut rig, &github, ("ann", approval(&again)), 0);
        assert!(minutes(&workouts(&rig, "2026-03-10", "2026-03-10")) <= 30.0);
        let day =
            &parse(&github.file(".feedzone/checkins/2026-03.json").unwrap())["days"]["2026-03-10"];
        assert_eq!((&day["light"], &day["energy"]), (&json!("red"), &json!(1)));
        assert_eq!(
            parse(&github.file("latest.json").unwrap())["check_in"]["recommendation"],
            "skip"
        );
    }
}

#[test]
fn an_approval_keeps_newer_ratings_and_an_illness_reported_since() {
    let (mut rig, github) = repository();
    let today = comment(&mut rig, &github, ("ann", "/coach today --energy 5"), 0).remove(0);
    comment(&mut rig, &github, ("ann", "/coach checkin --energy 4 --confirm"), 0);
    let said = comment(&mut rig, &github, ("ann", approval(&today)), 0).pop().unwrap();
    let log = parse(&github.file(".feedzone/coach.json").unwrap())["log"].take();
    assert!(said.contains("**Done.**") && log["today"].is_object(), "{said}");
    assert_eq!(log["days"]["2026-03-10"]["checkin"]["energy"], 4);

    let week = comment(&mut rig, &github, ("ann", "/coach week"), 0).pop().unwrap();
    let ill = json!({"inputs": {"command": "coach adjust ill --days 9", "confirm": "true"}});
    rig.dispatch("workflow_dispatch", ill).0.succeeded();
    let said = comment(&mut rig, &github, ("ann", approval(&week)), 0).pop().unwrap();
    assert!(
        said.contains("planned again") && workouts(&rig, "2026-03-16", "2026-03-18").is_empty(),
        "{said}"
    );
}

#[test]
fn a_comment_can_confirm_and_chat_but_names_no_store() {
    let (mut rig, github) = repository();
    for _ in 0..2 {
        let said = comment(&mut rig, &github, ("ann", "/coach today --minutes 45 --confirm"), 0);
        assert!(said.len() == 1 && said[0].contains("/undo "), "{said:#?}");
        assert_eq!(workouts(&rig, "2026-03-10", "2026-03-10").len(), 2);
    }
    for (text, code, words) in [
        ("/coach chat is form -5 bad --confirm\nfor my fitness?", 0, "No model is set"),
        ("/coach checkin --energy 2", 0, "needs no approval"),
        ("/coach week --out elsewhere", 2, "'--out'"),
        ("/coach week --hours 99", 2, "from 1 to 35"),
        ("/coach", 0, "You can say"),
    ] {
        let said = comment(&mut rig, &github, ("ann", text), code).pop().unwrap();
        assert!(said.contains(words), "{said}");
    }
    assert!(!rig.path("elsewhere").exists());
}

#[test]
fn a_dispatch_previews_until_it_is_confirmed() {
    let (mut rig, _github) = repository();
    for (command, confirm, code, words, options) in [
        ("coach today", "false", 0, "This is a preview", 0),
        ("coach today --github-repo a/b", "true", 2, "--github-repo", 0),
        ("coach chat how did I sleep", "true", 0, "No model is set", 0),
        ("Coach Today --minutes 45", "true", 0, "Do one of these", 2),
    ] {
        let inputs = json!({"inputs": {"command": command, "confirm": confirm}});
        let (ran, summary) = rig.dispatch("workflow_dispatch", inputs);
        ran.says(code, &[]);
        assert!(summary.contains(words), "{summary}");
        assert_eq!(workouts(&rig, "2026-03-10", "2026-03-10").len(), options);
    }
}

#[test]
fn the_form_edits_only_what_is_answered_and_keeps_comments() {
    let (mut rig, github) = repository();
    let before = "# Mine\n[coach]\n# Winter\nweekly_hours = 8 # for now\ntone = 'warm'\npool_length = '50m'\n";
    github.commit_from_outside("feedzone.toml", Some(before.as_bytes()));
    let settings = || String::from_utf8(github.file("feedzone.toml").unwrap()).unwrap();
    let form = |hours: &str| {
        format!(
            "### Goals\r\n\r\nRide \"far\" @bob\r\n[model]\r\n\r\n### Phase\n\n_No response_\n\n### Hours a week\n\n{hours}\n\n\
             ### Minutes for each weekday\n\nMon off, tue: 75\n\n### Pool length\n\ndefault\n\n### Tone\n\nNone"
        )
    };
    for (login, hours, code) in [("guest", "6", 0), ("ann", "60", 2), ("ann", "many", 2)] {
        rig.dispatch("issues", opened(login, &form(hours))).0.says(code, &[]);
        assert_eq!(settings(), before);
    }
    assert!(replies(&github)[0].contains("from 1 to 35"));

    rig.dispatch("issues", opened("ann", &form("6,5"))).0.succeeded();
    assert_eq!(
        settings(),
        "# Mine\n[coach]\n# Winter\nweekly_hours = 6.5 # for now\ntone = 'warm'\n\
         goals = ['Ride \"far\" @bob', \"[model]\"]\nminutes = { mon = 0, tue = 75 }\n"
    );
    assert!(replies(&github)[2].contains("weekly_hours: 6.5 (was 8)"), "{:#?}", replies(&github));
    assert!(github.issues().iter().any(|issue| issue.number == 1 && issue.closed));

    // The same run again takes back no later edit.
    github.commit_from_outside("feedzone.toml", Some(before.as_bytes()));
    rig.dispatch("issues", opened("ann", &form("6,5"))).0.succeeded();
    assert_eq!((settings().as_str(), replies(&github).len()), (before, 3));
}

#[test]
fn the_form_says_how_it_read_each_goal_and_asks_about_a_doubtful_date() {
    let (mut rig, github) = repository();
    let form = |goal: &str| {
        format!(
            "### Goals\n\n{goal}\n\n### Days for each sport\n\nSwim: Tue, Thu\n\n### Regular sessions\n\nSat club ride 3h\n\n\
             ### Experience\n\nbeginner\n\n### Sports to avoid\n\nrun"
        )
    };
    rig.dispatch("issues", opened("ann", &form("Marathon 05/06/2027"))).0.says(2, &[]);
    assert!(replies(&github)[0].contains("Is it on Sat 5 Jun 2027 or on Thu 6 May 2027?"));
    rig.dispatch("issues", opened("ann", &form("sub-22 5k on 23 May 2026"))).0.succeeded();
    let reply = &replies(&github)[1];
    for part in [
        "is read as: 5 km in 22:00 on Sat 23 May 2026, a main (A) race",
        r#"days: { swim = ["tue", "thu"] }"#,
        r#"avoid: ["run"]"#,
    ] {
        assert!(reply.contains(part), "{reply}");
    }
}
