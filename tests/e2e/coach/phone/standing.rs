//! The issue itself: who is heard there, and how it is kept.

use feedzone_standins::github::LOGIN;
use serde_json::json;

use super::{Phone, has};

#[test]
fn it_is_opened_once_reopened_and_left_alone_by_a_quiet_run() {
    let mut phone = Phone::unused();
    // As an organisation, which cannot be assigned.
    phone.github.set_permission(LOGIN, "none");
    phone.schedule();
    let first = phone.issue();
    phone.github.take_requests();
    phone.schedule();
    let requests = format!("{:?}", phone.github.take_requests());
    assert!(
        first.assignees.is_empty() && phone.issue() == first && !requests.contains("PATCH"),
        "{requests}"
    );
    phone.github.edit_issue(first.number, |issue| issue.closed = true);
    phone.schedule();
    assert_eq!(phone.issue(), first);
}

#[test]
fn strangers_bots_and_its_own_words_are_not_heard() {
    let mut phone = Phone::new();
    let own = phone.say("help");
    assert_eq!(phone.say(&format!("<!-- feedzone: 1 done -->\n{own}")), "");
    phone.tick("I am ill");
    phone.say("undo");
    let ticked = phone.issue().body.replace("- [ ] I am ill", "- [x] I am ill");
    for sender in
        [json!({"login": "guest", "type": "User"}), json!({"login": "other[bot]", "type": "Bot"})]
    {
        let mut event = phone.event("edited");
        (event["sender"], event["issue"]["body"]) = (sender, json!(ticked));
        assert_eq!(phone.run("issues", event), "");
    }
    has(&phone.issue().body, &["Tue 10 Mar: go"]);
}

#[test]
fn an_older_workflow_needs_a_slash_and_the_issue_says_so() {
    let mut phone = Phone::unused();
    let path = ".github/workflows/feedzone.yml";
    phone.github.commit_from_outside(path, Some(b"if: startsWith(github.event.comment.body, '/')"));
    has(&phone.schedule(), &["start each reply with a slash"]);
    has(&phone.issue().body, &["start each reply with a slash"]);
    has(&phone.say("/help"), &["Move Thursday to Friday"]);
    has(&phone.say("/coach I have 40 minutes"), &["You have 40 min today", "`/yes`"]);
    has(&phone.say("/yes"), &["Done."]);
    phone.github.commit_from_outside(
        path,
        Some(
            &std::fs::read(crate::rig::repository_root().join("infra/github/feedzone.yml"))
                .unwrap(),
        ),
    );
    phone.schedule();
    assert!(!phone.issue().body.contains("slash"));
}

#[test]
fn a_bad_day_gets_one_offer_whose_boxes_lead_to_a_preview() {
    let mut phone = Phone::planned();
    phone.say("I can train on Tuesdays, Wednesdays, Thursdays, Saturdays and Sundays");
    phone.say("yes");
    let weather = feedzone_standins::open_meteo::OpenMeteoStandin::start();
    phone.rig.set("OPEN_METEO_BASE_URL", weather.url());
    weather.set_day("2026-03-10", &[("weather_code", 95.0)]);
    has(&phone.say("I live at 48.8566, 2.3522"), &["Open-Meteo is told", "- [ ] Approve"]);
    assert!(weather.take_requests().is_empty());
    has(&phone.say("yes"), &["Bad weather", "- [ ] Swap with", "- [ ] Do it indoors"]);
    phone.rig.wait_minutes(400);
    assert_eq!(phone.schedule(), "");
    has(&phone.tick("Do it indoors"), &["indoors on Tue 10 Mar", "- [ ] Approve"]);
    phone.say("yes");
    assert_eq!(super::workouts(&phone.rig, "2026-03-10", "2026-03-10")[0].0["indoor"], true);
}

#[test]
fn a_bad_day_is_not_swapped_with_a_day_off() {
    let mut phone = Phone::planned();
    let weather = feedzone_standins::open_meteo::OpenMeteoStandin::start();
    phone.rig.set("OPEN_METEO_BASE_URL", weather.url());
    weather.set_day("2026-03-10", &[("weather_code", 95.0)]);
    phone.say("I live at 48.8566, 2.3522");
    let offer = phone.say("yes");
    assert!(offer.contains("Do it indoors") && !offer.contains("Swap with"), "{offer}");
    // A reply by mail cannot tick the box.
    has(&phone.say("do it indoors."), &["indoors", "- [ ] Approve"]);
}
