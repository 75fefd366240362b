//! Nothing is written that the athlete did not mean.

use serde_json::json;

use super::{ANSWERS, Phone, has};
use crate::rig::parse;

#[test]
fn yes_and_undo_mean_the_newest_thing() {
    let mut phone = Phone::planned();
    let planned = phone.calendar();
    has(&phone.say("yes"), &["No preview is waiting"]);
    phone.say("move Thursday to Friday");
    has(&phone.say("yes but not sure"), &["nothing was changed"]);
    has(&phone.say("undo"), &["The preview is dropped"]);
    has(&phone.say("yes"), &["No preview is waiting"]);
    phone.say("skip Thursday");
    has(&phone.say("move Friday to Saturday"), &["Fri 13 Mar has no workout"]);
    has(&phone.say("yes"), &["No preview is waiting"]);
    assert_eq!(phone.calendar(), planned);

    phone.say("skip Thursday");
    phone.say("I have 8 hours a week");
    phone.say("yes");
    assert!(
        phone.calendar() == planned && phone.file("feedzone.toml").contains("weekly_hours = 8")
    );
    phone.say("undo");
    assert_eq!(phone.again(), "");
    assert!(
        phone.calendar() == planned && phone.file("feedzone.toml").contains("weekly_hours = 5")
    );

    phone.wake("2026-03-12");
    has(&phone.say("undo"), &["Your last change here is from Tue 10 Mar", "- [ ] Approve"]);
    assert_eq!(phone.calendar(), planned);
}

#[test]
fn days_away_outlast_a_recovery_and_a_new_plan_and_soreness_does_not_end_an_illness() {
    let mut phone = Phone::planned();
    has(
        &phone.say("away next Tue-Fri"),
        &["No training on Tue 17 Mar to Fri 20 Mar", "Nothing on your calendar"],
    );
    for words in ["I'm ill", "my legs are sore"] {
        phone.say(words);
        has(&phone.issue().body, &["Tue 10 Mar: skip"]);
    }
    for words in ["I'm well again", "plan next week", "yes"] {
        phone.say(words);
    }
    let next: Vec<u32> = phone.days().into_iter().filter(|day| *day > 15).collect();
    assert_eq!(next, [21, 22]);
}

#[test]
fn after_a_warning_sign_or_a_fracture_only_a_doctor_ends_the_stop() {
    for words in ["chest pain on my run", "I broke my ankle"] {
        let mut phone = Phone::planned();
        has(&phone.say(words), &["Stop training", "until a doctor has cleared you"]);
        phone.say("yes");
        for words in
            ["my calf is fine now", "I'm well again", "the doctor cleared me for walking only"]
        {
            has(&phone.say(words), &["until a doctor has cleared you"]);
        }
        phone.wake("2026-03-26");
        phone.schedule();
        has(&phone.issue().body, &["Thu 26 Mar: skip", "a doctor has to clear you first"]);
        assert_eq!(phone.calendar(), []);
        phone.say("the doctor has cleared me");
        has(&phone.issue().body, &["Thu 26 Mar: modify", "just back"]);
    }
}

#[test]
fn a_recovery_ends_only_what_it_names() {
    let mut phone = Phone::planned();
    for words in ["my knee hurts", "I have a fever", "my calf is fine now", "my knee hurts"] {
        phone.say(words);
    }
    has(&phone.issue().body, &["Tue 10 Mar: skip"]);
    phone.say("the fever is gone");
    has(&phone.issue().body, &["Tue 10 Mar: modify", "around an injury", "Instead: no run"]);
}

#[test]
fn two_injuries_add_up_and_heal_one_by_one() {
    let mut phone = Phone::planned();
    has(&phone.say("my shoulder hurts"), &["no swim"]);
    has(&phone.say("my knee hurts"), &["no run, no swim"]);
    has(&phone.say("my calf is fine now"), &["That is not marked for today", "knee, shoulder"]);
    has(&phone.issue().body, &["Instead: no run"]);
    has(&phone.say("knee is fine now"), &["I still go by your shoulder"]);
    assert!(!phone.issue().body.contains("no run") && phone.issue().body.contains("modify"));
    phone.say("shoulder is fine now");
    has(&phone.issue().body, &["Tue 10 Mar: go"]);
    has(&phone.say("my shoulder is sore"), &["until Wed 11 Mar", "no swim"]);
}

#[test]
fn a_possible_danger_is_answered_whatever_else_fails() {
    let mut phone = Phone::new();
    has(&phone.say("room went wobbly, bit dizzy on the stairs"), &["get medical advice today"]);
    has(&phone.say("my goal is a 10k on 1 March"), &["has passed", "year"]);
    phone.github.commit_from_outside("feedzone.toml", Some(b"days = 1\ndays = 2"));
    let mut event = phone.event("created");
    event["comment"] = json!({"id": 1, "user": event["sender"], "body": "I fainted on my run"});
    phone.rig.dispatch("issue_comment", event);
    has(phone.issue().comments.last().unwrap(), &["duplicate key", "get medical advice today"]);
}

#[test]
fn an_injury_takes_only_the_workouts_that_it_rules_out() {
    for (words, left) in
        [("my shoulder is injured, I cannot swim", [11, 13]), ("my knee hurts", [12, 13])]
    {
        let mut phone = Phone::new();
        let items = [(11, "Run"), (12, "Swim"), (13, "Ride")].map(|(day, sport)| {
            json!({"date": format!("2026-03-{day}"), "name": "Mine", "type": sport, "duration_minutes": 30})
        });
        for words in [&json!(items).to_string(), "yes", words, "yes"] {
            phone.say(words);
        }
        assert_eq!(phone.days(), left, "{}", phone.transcript);
    }
}

#[test]
fn an_illness_counts_while_the_calendar_is_down_and_clears_own_workouts_only_on_approval() {
    let mut phone = Phone::new();
    phone.say(r#"[{"date": "2026-03-11", "name": "Mine", "type": "Run", "description": "- 30m 70% Pace"}]"#);
    phone.say("yes");
    phone.rig.set("INTERVALS_KEY", "wrongwrongwrong");
    let mut event = phone.event("created");
    event["comment"] = json!({"id": 1, "user": event["sender"], "body": "got a fever"});
    assert_eq!(phone.rig.dispatch("issue_comment", event).0.code, 2);
    assert_eq!(
        parse(phone.file(".feedzone/coach.json").as_bytes())["log"]["days"]["2026-03-11"]["trouble"],
        "ill"
    );
    phone.rig.set("INTERVALS_KEY", crate::rig::KEY);
    has(&phone.say("still ill"), &["Mine", "- [ ] Approve"]);
    assert_eq!(phone.days(), [11]);
    phone.say("ok");
    assert_eq!(phone.calendar(), []);
}

#[test]
fn a_logged_workout_counts_once_and_can_be_corrected_and_undone() {
    let mut phone = Phone::new();
    let efforts = |phone: &Phone| {
        let latest = parse(phone.file("latest.json").as_bytes());
        let all = latest["recent_activities"].as_array().unwrap().iter();
        all.filter(|it| it["type"] == "Swim")
            .map(|it| (it["date"].as_str().unwrap()[..10].to_owned(), it["rpe"].as_f64()))
            .collect::<Vec<_>>()
    };
    phone.say("swam 40 min yesterday");
    phone.say("swam 40 min yesterday, hard");
    assert_eq!(efforts(&phone), [("2026-03-09".to_owned(), Some(7.0))]);
    phone.say("undo");
    assert_eq!(efforts(&phone), [("2026-03-09".to_owned(), Some(4.0))]);
    phone.say("undo");
    assert_eq!(efforts(&phone), []);
}

const DOSSIER: &str = "Here you are:\n\n```markdown\n# Dossier\n## For the coach\nGoal: 10k on 2026-05-24\nHours a week: 4\n\
    Days: Tue, Thu, Sun\nLong day: Sun\nExperience: beginner\nInjuries: none\n## What my chats should know (shared)\n\
    - I like hills\n## Health and history\nAsthma, with an inhaler\n```\nGood luck!";

#[test]
fn a_dossier_is_previewed_and_only_its_marked_part_is_shared() {
    let mut phone = Phone::unused();
    phone.rig.set("FEEDZONE_GIST_TOKEN", feedzone_standins::github::GIST_TOKEN);
    phone.schedule();
    let preview = phone.say(DOSSIER);
    has(&preview, &["10 km on Sun 24 May 2026", "4 h a week", "I like hills", "- [ ] Approve"]);
    assert!(
        phone.file("DOSSIER.md").is_empty()
            && !phone.file("feedzone.toml").contains("\nweekly_hours")
    );
    has(&phone.say("yes"), &["Here is your season"]);
    has(&phone.file("DOSSIER.md"), &["# Dossier", "Asthma"]);
    has(
        &phone.file("feedzone.toml"),
        &["\nweekly_hours = 4", "\nlong_day = \"sun\"", "\nexperience = \"beginner\""],
    );
    let shared = format!("{:?}", phone.github.gists());
    assert!(shared.contains("I like hills") && !shared.contains("Asthma"));

    let address = phone.github.gists()[0].id.clone();
    phone.say("undo");
    let gists = phone.github.gists();
    assert!(phone.file("DOSSIER.md").is_empty() && gists.len() == 1 && gists[0].id != address);
    assert!(!format!("{gists:?}").contains("I like hills"));
}

#[test]
fn a_link_only_leads_to_a_preview() {
    let mut phone = Phone::new();
    for (words, answer) in
        [("I'm ill", "- [ ] Approve"), (ANSWERS, "- [ ] Approve"), ("undo", "only if you type it")]
    {
        let number = phone.github.open_issue("feedzone: change", words);
        let user = json!({"login": feedzone_standins::github::LOGIN, "type": "User"});
        let issue = json!({"number": number, "title": "feedzone: change", "state": "open", "user": user, "body": words});
        phone.run("issues", json!({"action": "opened", "sender": user, "issue": issue}));
        has(&phone.github.issues().pop().unwrap().comments[0], &[answer]);
        assert!(
            !phone.file(".feedzone/coach.json").contains("ill")
                && !phone.file("feedzone.toml").contains("\ngoals")
        );
    }
}
