//! What the athlete says of their body and their workouts is kept as it was meant.

use super::{Phone, has};
use crate::rig::{Rig, parse};

impl Phone {
    /// The minutes of each of today's activities.
    fn minutes_today(&self) -> Vec<f64> {
        let latest = parse(self.file("latest.json").as_bytes());
        let all = latest["recent_activities"].as_array().unwrap().iter();
        let today = all.filter(|it| it["date"].as_str().unwrap().starts_with("2026-03-10"));
        let mut minutes: Vec<_> =
            today.map(|it| (it["duration_hours"].as_f64().unwrap() * 60.0).round()).collect();
        minutes.sort_by(f64::total_cmp);
        minutes
    }
}

#[test]
fn a_logged_workout_is_corrected_unless_it_is_another() {
    let mut phone = Phone::planned();
    phone.say("ran 45 min easy");
    has(&phone.say("ran 55 min easy"), &["takes the place of the 45 min"]);
    assert_eq!(phone.minutes_today(), [55.0]);
    phone.say("undo");
    assert_eq!(phone.minutes_today(), [45.0]);
    has(&phone.say("I also ran 30 min easy"), &["2 logged workouts"]);
    assert_eq!(phone.minutes_today(), [30.0, 45.0]);
    for (words, minutes) in [
        ("sorry, ran 25 min easy this evening", &[25.0, 45.0][..]),
        ("ran another 25 min easy", &[25.0, 25.0, 45.0]),
        ("undo", &[25.0, 45.0]),
        ("ran another 10 min. I have 7 hours a week", &[25.0, 45.0]),
        ("yes", &[10.0, 25.0, 45.0]),
        ("undo", &[25.0, 45.0]),
        ("ran 45 min hard", &[25.0, 45.0]),
        ("undo", &[25.0, 45.0]),
    ] {
        phone.say(words);
        assert_eq!(phone.minutes_today(), minutes, "{words}");
    }
    has(&phone.say("can I run with a fever?"), &["Never train with a fever"]);
}

#[test]
fn a_warning_sign_in_a_logged_run_stops_training_and_a_clearance_invents_no_illness() {
    let mut phone = Phone::planned();
    has(&phone.say("ran 30 min with chest pain"), &["get medical advice today"]);
    has(&phone.file("reports/race.md"), &["Do not start unless a doctor has cleared you"]);
    has(&phone.say("Doctor cleared me! Keep HR under 130"), &["I plan nothing until"]);
    has(&phone.say("the doctor has cleared me"), &["Today is still a rest day"]);
    let days = &parse(phone.file(".feedzone/coach.json").as_bytes())["log"]["days"];
    assert!(days["2026-03-09"]["trouble"].is_null() && days["2026-03-10"]["trouble"] == "ill");
    has(&phone.file("brief.txt"), &["Verdict: skip"]);
}

#[test]
fn being_well_again_after_a_cold_does_not_end_an_injury() {
    let mut phone = Phone::planned();
    phone.say("my knee hurts");
    phone.say("got a cold too");
    has(&phone.say("I am well again"), &["Your illness is over", "I still go by your knee"]);
    has(&phone.say("I am well again"), &["You are well again"]);
}

#[test]
fn a_doctors_six_weeks_without_running_hold_in_the_fifth() {
    let mut phone = Phone::planned();
    has(&phone.say("doc says no running for 6 weeks"), &["until Mon 20 Apr", "no run"]);
    has(&phone.say("feeling better"), &["order stands until Mon 20 Apr"]);
    phone.say("I have a cold");
    has(&phone.say("I am well again"), &["order stands"]);
    phone.wake("2026-04-07");
    phone.say("plan my week");
    phone.say("yes");
    let planned = super::workouts(&phone.rig, "2026-04-07", "2026-04-19");
    assert!(planned.iter().all(|(event, _)| event["type"] != "Run"), "{planned:#?}");
}

#[test]
fn a_recorded_workout_is_not_missed_and_confirm_writes_what_is_sure() {
    let rig = Rig::new().synced();
    rig.edit_newest(serde_json::json!({"start_date_local": "2026-03-09T08:00:00", "type": "Run"}));
    let said = rig.run(&["say", "I missed yesterday's run"]).prints(&["on record for Mon 9 Mar"]);
    assert!(!said.stdout.contains("You missed"), "{said:?}");

    let settings = || String::from_utf8_lossy(&rig.stored()["feedzone.toml"]).into_owned();
    let said = rig.run(&["say", "--confirm", "I have 6 hours a week"]).succeeded();
    assert!(
        settings().contains("\nweekly_hours = 6") && !said.stdout.contains("say yes"),
        "{said:?}"
    );
}

#[test]
fn undoing_a_clearance_brings_the_doctors_order_back() {
    let mut phone = Phone::planned();
    phone.say("doc says no running for 6 weeks");
    phone.say("the doctor has cleared me");
    phone.say("undo");
    has(&phone.say("feeling better"), &["order stands until Mon 20 Apr"]);
}

#[test]
fn a_refused_setting_does_not_hide_what_was_marked() {
    let mut phone = Phone::planned();
    let answer = phone.say("I am ill. I have 900 hours a week");
    has(&answer, &["You are ill", "did not work"]);
    assert!(!answer.contains("Once you say yes"), "{answer}");
}

#[test]
fn no_to_the_weathers_offer_answers_no_first_question() {
    let mut phone = Phone::new();
    let weather = feedzone_standins::open_meteo::OpenMeteoStandin::start();
    phone.rig.set("OPEN_METEO_BASE_URL", weather.url());
    weather.set_day("2026-03-10", &[("weather_code", 95.0)]);
    let run = serde_json::json!({"id": 9001, "category": "WORKOUT", "type": "Run", "name": "Easy",
        "start_date_local": "2026-03-10T00:00:00", "moving_time": 2700});
    phone.rig.service.account(|account| account.events.push(run));
    phone.say("I live at 48.8566, 2.3522");
    has(&phone.say("yes"), &["Do it indoors"]);
    let answer = phone.say("no");
    assert!(answer.contains("nothing was changed") && !answer.contains("No race"), "{answer}");
}

#[test]
fn the_same_part_of_the_day_corrects_a_workout_and_a_correction_keeps_the_effort() {
    let mut phone = Phone::planned();
    for (words, minutes) in [
        ("ran 25 min this morning, easy", &[25.0][..]),
        ("ran 25 min this morning, easy", &[25.0]),
        ("ran 25 min this evening, hard", &[25.0, 25.0]),
        ("ran 20 min before work", &[20.0, 25.0]),
    ] {
        phone.say(words);
        assert_eq!(phone.minutes_today(), minutes, "{words}");
    }
    let answer = phone.say("actually I ran 30 min this evening");
    assert!(answer.contains("effort 7") && !answer.contains("how hard"), "{answer}");
    assert_eq!(phone.minutes_today(), [20.0, 30.0]);
}

#[test]
fn a_doctors_order_outlasts_the_symptom_and_stops_the_race() {
    let mut phone = Phone::planned();
    let answer =
        phone.say("My shin hurts, doctor says no running for 12 weeks and no cycling for 2 weeks");
    has(
        &answer,
        &["until Mon 1 Jun", "no run, no ride", "The order of no ride ends on Mon 23 Mar"],
    );
    has(&phone.file("reports/race.md"), &["lasts until race day. Do not start"]);
    phone.wake("2026-05-24");
    has(&phone.say("what should I do today"), &["red"]);
    has(&phone.file("brief.txt"), &["Verdict: skip. Do not start the race"]);
    has(&phone.say("the doctor has cleared me"), &["lifts the order that stood until Mon 1 Jun"]);
    has(
        &phone.say("my physio reckons I could maybe jog"),
        &["Do only what your doctor or physio allows"],
    );
}

#[test]
fn each_workout_of_a_message_keeps_its_own_part_of_the_day() {
    let mut phone = Phone::planned();
    for (words, minutes) in [
        ("ran 20 min", &[20.0][..]),
        ("ran 20 min this morning and swam 30 min", &[20.0, 30.0]),
        ("This morning, I ran 20 min and swam 30 min", &[20.0, 30.0]),
        ("ran 25 min this morning and ran 15 min this evening", &[15.0, 25.0, 30.0]),
        ("I also ran 10 min", &[10.0, 15.0, 25.0, 30.0]),
        ("actually I also ran 10 min, easy", &[10.0, 15.0, 25.0, 30.0]),
    ] {
        phone.say(words);
        assert_eq!(phone.minutes_today(), minutes, "{words}");
    }
}

#[test]
fn days_away_hide_no_order_and_no_injury() {
    for (words, stands) in [("doctor says no running for 1 week", true), ("I am injured", false)] {
        let mut phone = Phone::planned();
        for words in [words, "yes", "away Saturday to Monday", "yes"] {
            phone.say(words);
        }
        phone.say("plan my week");
        phone.say("yes");
        phone.wake("2026-03-15");
        phone.schedule();
        has(&phone.file("brief.txt"), &["around an injury"]);
        phone.say("I am well again");
        assert_eq!(phone.file("brief.txt").contains("around an injury"), stands, "{words}");
        has(&phone.say("I am home again"), &["not away after all"]);
        phone.say("yes");
        assert_eq!(phone.file("brief.txt").contains("around an injury"), stands, "{words}");
    }
}

#[test]
fn a_change_later_in_the_week_leaves_todays_easier_version() {
    let mut phone = Phone::planned();
    phone.say("I am tired");
    phone.say("yes");
    let today = |phone: &Phone| phone.days().into_iter().filter(|day| *day == 10).count();
    assert_eq!(today(&phone), 2, "{}", phone.transcript);
    phone.say("away on Thursday");
    phone.say("yes");
    assert!(today(&phone) == 2 && !phone.days().contains(&12), "{}", phone.transcript);
}
