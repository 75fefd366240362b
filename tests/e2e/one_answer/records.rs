//! Thresholds, load, what is hard, what was done as planned, and how numbers are printed.

use serde_json::{Value, json};

use crate::recordings::Recording;
use crate::rig::{Rig, bare_account};

#[track_caller]
fn has(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "expected {parts:?} in:\n{text}");
}

fn file(rig: &Rig, path: &str) -> String {
    std::fs::read_to_string(rig.path("store").join(path)).unwrap()
}

fn preview(rig: &Rig, date: &str, sport: &str, text: &str) -> String {
    let workout = json!([{"date": date, "type": sport, "name": "Planned", "description": text}]);
    rig.write("request.json", workout.to_string());
    rig.run(&["apply", "request.json"]).succeeded().stdout
}

/// Puts a workout on the calendar, and gives its preview.
fn plan(rig: &Rig, date: &str, sport: &str, text: &str) -> String {
    let preview = preview(rig, date, sport, text);
    rig.run(&["apply", "request.json", "--confirm"]).succeeded();
    preview
}

/// It is the Monday after a ride that was planned for Sunday 8 March, and done like this.
fn after_sundays_ride(text: &str, done: impl Fn(&str) -> Recording) -> Rig {
    let mut rig = Rig::without_intervals();
    rig.now = "2026-03-08T06:00:00Z".parse().unwrap();
    plan(&rig, "2026-03-08", "Ride", text);
    rig.wait_minutes(24 * 60);
    rig.import(&done("2026-03-08T09:00:00Z"));
    rig
}

fn newest_load(rig: &Rig) -> Option<f64> {
    rig.latest()["recent_activities"][0]["tss"].as_f64()
}

#[test]
fn a_sport_without_settings_has_its_familys_thresholds_everywhere() {
    let mut account = bare_account();
    account.athlete["sportSettings"] =
        json!([{"types": ["Ride"], "ftp": 250}, {"types": ["EBikeRide"], "ftp": 150}]);
    let rig = Rig::with(account).with_tokens();
    let track = Recording::new("2026-03-09T09:00:00Z", "Ride", 60).gpx_track("GravelRide");
    let track = track.replace("</trkpt>", "<extensions><power>200</power></extensions></trkpt>");
    rig.write("gravel.gpx", format!("<gpx>{track}</gpx>"));
    rig.run(&["import", "gravel.gpx"]).succeeded();

    // An hour at 80% of 250 W.
    assert_eq!(rig.latest()["recent_activities"][0]["type"], "GravelRide");
    assert_eq!(newest_load(&rig), Some(64.0));
    has(&plan(&rig, "2026-03-10", "GravelRide", "- 60m 80%"), &["200 W"]);
    has(&file(&rig, "brief.txt"), &["200 W"]);
    let site = rig.serve();
    let lint = |sport| site.call("lint", json!({"text": "- 60m 80%", "sport": sport}));
    has(&lint("GravelRide"), &["200 W"]);
    has(&lint("EBikeRide"), &["120 W"]);
}

#[test]
fn an_hour_by_heart_rate_has_the_load_that_was_planned() {
    let rig = Rig::without_intervals();
    let settings = "timezone = 'UTC'\n[thresholds]\nlthr = 165\nmax_hr = 182\nresting_hr = 60\n";
    rig.write("store/feedzone.toml", settings);
    // Banister by hand: 135 bpm is 0.615 of the reserve and 165 is 0.861, so 2.001 / 4.493.
    has(&plan(&rig, "2026-03-10", "Ride", "- 60m 82% LTHR"), &["135 bpm", "load 45"]);
    rig.import(&Recording::new("2026-03-10T08:00:00Z", "Ride", 60).bpm(135));
    assert_eq!(newest_load(&rig), Some(45.0));
}

#[test]
fn reps_on_target_are_as_planned_however_long_the_way_home() {
    let text = "- 10m 60%\n\n3x\n- 8m 100%\n- 4m 50%\n\n- 10m 55%";
    let rig = after_sundays_ride(text, |start| {
        let rep = |ride: Recording, _| ride.lap(8).watts(250).lap(4).watts(125);
        (0..3).fold(Recording::new(start, "Ride", 10).watts(150), rep).lap(40).watts(138)
    });
    has(&file(&rig, "reports/post.md"), &["Against the plan: on target."]);
    has(&file(&rig, "reports/week.md"), &["(ride): done 1 h 26 min", "reps on target"]);
}

#[test]
fn a_ride_that_was_cut_short_is_so_in_every_report_and_to_the_coach() {
    let rig = after_sundays_ride("- 60m 70%", |start| Recording::new(start, "Ride", 51).watts(175));
    has(&file(&rig, "reports/post.md"), &["Against the plan: not finished."]);
    has(&file(&rig, "reports/week.md"), &["(ride): changed, done 51 min"]);
    has(&rig.run(&["coach", "review"]).succeeded().stdout, &["shorter than planned"]);
}

#[test]
fn the_reports_call_hard_what_the_coach_does() {
    // Heart rate hardly follows efforts of a minute, and never leaves the easy zones here.
    let text = "- 20m 60%\n\n8x\n- 1m 125%\n- 3m 50%\n\n- 8m 55%";
    let rig = after_sundays_ride(text, |start| Recording::new(start, "Ride", 60).bpm(135));
    has(&file(&rig, "reports/post.md"), &["a hard session"]);
    has(&file(&rig, "reports/week.md"), &["Hard days: 1."]);
    has(&preview(&rig, "2026-03-09", "Ride", text), &["hard days need an easy day between"]);
}

#[test]
fn fitness_and_form_are_rounded_alike() {
    let mut account = bare_account();
    account.wellness.push(json!({"id": "2026-03-10", "ctl": 50.5, "atl": 59.0}));
    let rig = Rig::with(account);
    has(&rig.sync().stdout, &["50, fatigue 59, form -8"]);
    has(&file(&rig, "brief.txt"), &["itness 50", "form -8"]);
}

fn ride(day: &str, seconds: u32, load: u32) -> Value {
    json!({"id": format!("i{}", day.replace('-', "")), "type": "Ride", "moving_time": seconds,
        "start_date_local": format!("{day}T07:00:00"), "icu_training_load": load})
}

#[test]
fn totals_and_sleep_have_the_minutes_of_latest_json() {
    let mut account = bare_account();
    // 12 h 37 min 40 s, and 7 h 29 min 45 s.
    account.activities = vec![ride("2026-03-08", 23_860, 300), ride("2026-03-07", 21_600, 300)];
    account.wellness.push(json!({"id": "2026-03-10", "sleepSecs": 26_985}));
    let rig = Rig::with(account);
    has(&rig.sync().stdout, &["12 h 37 min"]);
    has(&file(&rig, "latest.json"), &["12h37m", "7h29m"]);
    has(&file(&rig, "reports/week.md"), &["12 h 37 min"]);
    has(&file(&rig, "brief.txt"), &["12 h 37 min", "7 h 29 min"]);
    for (path, bytes) in rig.published() {
        assert!(!String::from_utf8_lossy(&bytes).contains("12 h 38"), "{path}");
    }
}

#[test]
fn the_90_day_means_start_with_the_first_activity() {
    for (first, hours, load) in [("2026-02-25", 2.0, 100.0), ("2026-03-09", 4.0, 200.0)] {
        let mut account = bare_account();
        account.activities = vec![ride("2026-03-10", 7200, 100), ride(first, 7200, 100)];
        let means =
            Rig::with(account).synced().json("store/history.json")["summaries"]["90d"].take();
        assert_eq!(means["avg_weekly_hours"].as_f64(), Some(hours), "since {first}");
        assert_eq!(means["avg_weekly_tss"].as_f64(), Some(load), "since {first}");
    }
}

#[test]
fn carb_loading_takes_the_two_days_before_a_long_race() {
    let mut account = bare_account();
    account.events.push(json!({"id": 1, "start_date_local": "2026-03-14T09:00:00",
        "category": "RACE_A", "type": "Run", "name": "Marathon", "moving_time": 12_600}));
    let mut rig = Rig::with(account);
    for days_to_go in [4, 3, 2, 1] {
        rig.sync();
        let week = rig.latest()["race_calendar"]["race_week"].take();
        assert_eq!(week["carb_loading"]["start_date"], "2026-03-12");
        assert_eq!(week["carb_loading"]["active"], days_to_go <= 2);
        assert_eq!(week["today"]["purpose"].to_string().contains("carb"), days_to_go <= 2);
        rig.wait_minutes(24 * 60);
    }
}
