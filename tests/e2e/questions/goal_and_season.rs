//! What the brief says of the goal, the season and the week behind, also when room is shortest.

use chrono::TimeDelta;
use feedzone_standins::github::{GIST_TOKEN, Options};
use serde_json::{Value, json};

use super::{ATHLETES, is_of, sum};
use crate::brief::{Read, day, has_line, start};
use crate::documents::rig_for;
use crate::rig::{Rig, bare_account, date};

const ANSWERS: [&str; 9] = [
    "Goal: ",
    "Limits",
    "Season, by week: ",
    "Last week, ",
    "Missed since ",
    "Weight",
    "Next test: ",
    "Bests, training included: ",
    "To replan, ",
];

#[test]
fn the_race_the_outlook_and_the_season_are_those_of_the_other_files() {
    for asked in &*ATHLETES {
        ANSWERS.iter().for_each(|answer| asked.brief.has_line(&[answer]));
        let mut races = asked.planned(asked.brief.today, 400);
        races.retain(|event| event["category"] == "RACE_A");
        let race_day = day(start(races[0]));
        asked.brief.has_line(&["Goal: ", &race_day, "(A race)"]);
        asked.brief.has_line(&[
            &format!("Race plan for {race_day}: "),
            "predicted",
            "pacing: ",
            "fuel: ",
        ]);

        let season = asked.json("plan/season.json");
        let outlook = match season["feasibility"]["verdict"].as_str().unwrap() {
            "on_track" => "followed: yes.",
            "tight" => "followed: tight.",
            _ => "followed: no, out of reach.",
        };
        asked.brief.has_line(&["On track", outlook]);
        let weeks = season["weeks"].as_array().unwrap();
        let change = weeks[1..].windows(2).find(|pair| pair[0]["phase"] != pair[1]["phase"]);
        let [phase, first] =
            ["phase", "start"].map(|key| change.unwrap()[1][key].as_str().unwrap());
        asked.brief.has_line(&["Season, by week: ", &format!("{phase} from {}", day(date(first)))]);
    }
}

#[test]
fn last_weeks_distance_and_what_was_missed() {
    for asked in &*ATHLETES {
        let mut runs = asked.done(asked.week(-1), 7);
        runs.retain(|done| is_of(done, "Run"));
        if !runs.is_empty() {
            let km = (sum(&runs, "distance") / 100.0).round() / 10.0;
            asked.brief.has_line(&["Last week", &format!("run {km} km"), "A safe step in time: "]);
        }
    }
    ATHLETES[0].brief.has_line(&["Missed since Mon 11 May: Fri 15 May \"Recovery spin\""]);
}

/// A run on each Wednesday and Saturday before 10 March, and a weigh-in each day.
fn runner(last_week: i64) -> Rig {
    let mut account = bare_account();
    for (at, ago) in (0..6).flat_map(|week| [week * 7 + 3, week * 7 + 6]).enumerate() {
        let minutes = if ago < 7 { last_week } else { 60 };
        account.activities.push(
            json!({"id": format!("i{at}"), "type": "Run", "icu_training_load": 40,
            "start_date_local": format!("{}T07:00:00", date("2026-03-10") - TimeDelta::days(ago)),
            "moving_time": minutes * 60, "distance": minutes * 1000 / 6}),
        );
    }
    let weighed = |ago: i64| json!({"id": date("2026-03-10") - TimeDelta::days(ago), "weight": 70.0 + 0.1 * ago as f64});
    account.wellness = (0..28).rev().map(weighed).collect();
    Rig::with(account)
}

#[test]
fn a_step_is_safe_up_to_half_an_hour_more_than_a_small_week() {
    let read = Read::after_sync(&runner(75), "2026-03-10");
    read.has_line(&["run 25 km, 2 h 30 min", "A safe step in time: yes, the limit was 2 h 30 min"]);
    read.has_line(&["Weight 70 kg on Tue 10 Mar; 4-week trend down 0.7 kg a week."]);
    read.has_line(&["Bests, training included: run 5 km 30:00 or less, 10 km 1:00:00"]);
    read.has_line(&["Goal: no main race is set"]);
    Read::after_sync(&runner(78), "2026-03-10")
        .has_line(&["A safe step in time: no, the limit was 2 h 30 min."]);
}

fn workout(id: i64, date: &str, name: &str, steps: &str) -> Value {
    json!({"id": id, "category": "WORKOUT", "type": "Run", "name": name, "description": steps,
        "start_date_local": format!("{date}T00:00:00")})
}

#[test]
fn a_plan_that_breaks_a_rule_is_flagged_and_a_test_on_the_calendar_is_the_next() {
    let rig = runner(60);
    assert!(!Read::after_sync(&rig, "2026-03-10").text.contains("breaks"));
    let rig = runner(60);
    rig.service.account(|account| {
        account.events.push(workout(1, "2026-03-14", "Long", "- 80m Z2 Pace"));
        account.events.push(workout(2, "2026-03-18", "Threshold test", "- 30m Z2 Pace"));
    });
    let read = Read::after_sync(&rig, "2026-03-10");
    read.has_line(&[
        "This week's plan breaks the coach's rules: ",
        "Sat 14 Mar has a run of 1 h 20 min",
    ]);
    read.has_line(&["Next test: \"Threshold test\" (run) on Wed 18 Mar."]);
}

#[test]
fn the_coachs_own_plan_is_not_flagged() {
    for rig in [runner(60), rig_for("newcomer")] {
        let rig = rig.synced();
        let before = rig.service.account(|account| account.events.len());
        rig.run(&["coach", "week", "--confirm"]).succeeded();
        assert!(rig.service.account(|account| account.events.len()) > before);
        let brief = std::fs::read_to_string(rig.path("store/brief.txt")).unwrap();
        assert!(!brief.contains("breaks") && !brief.contains("Nothing is planned."), "{brief}");
    }
}

#[test]
fn a_triathlete_with_addresses_limits_and_a_dossier_loses_no_answer() {
    let mut rig = rig_for("triathlete");
    let github = rig.use_github(Options::default());
    rig.set("FEEDZONE_GIST_TOKEN", GIST_TOKEN);
    let settings = "[coach]\ngoals = [\"Secret Lake 70.3 on 2026-08-23 in 4:30\"]\nweekly_hours = 12\nlong_day = \"sat\"\n";
    github.commit_from_outside("feedzone.toml", Some(settings.as_bytes()));
    let about = "I work shifts, and \"swim\" badly. ".repeat(11);
    let dossier =
        format!("# Dossier\n## What my chats should know (shared)\n{about}\n## Health\nAsthma\n");
    github.commit_from_outside("DOSSIER.md", Some(dossier.as_bytes()));
    rig.sync();
    let brief = String::from_utf8(github.file("brief.txt").unwrap()).unwrap();
    assert!(brief.len() <= 8000 && brief.lines().count() <= 150, "{brief}");
    assert!(!brief.contains("Secret") && !brief.contains("Asthma"), "{brief}");
    let own = [
        "in 4:30:00, Sun 23 Aug (A race), 12 days to go.",
        "Limits: long session on Sat. Time available: 12 h a week.",
        "In the athlete's words: \"I work shifts, and 'swim' badly.",
        "On track",
        "Race plan for Sun 23 Aug",
        "/issues/new?title=feedzone%3A+change&body=",
        // The farthest day either way, the reps of the newest workout, and an address.
        "Wed 5 Aug \"Pool swim\"",
        "Sat 22 Aug \"Long ride\"",
        "done 6 reps at 4:20, 4:06",
        "Next target: 3 x 18 min at 196 W",
        "/raw/progression.json",
    ];
    ANSWERS.iter().chain(&own).for_each(|answer| has_line(&brief, &[answer]));
}

#[test]
fn no_line_contradicts_another() {
    for asked in &*ATHLETES {
        let text = &asked.brief.text;
        let lines: Vec<&str> = text.lines().collect();
        let is_at_odds =
            |pair: &[&str]| pair[0].contains("; progress") && pair[1].contains("Plateau");
        assert!(!lines.windows(2).any(is_at_odds) && !text.contains("Train as planned"), "{text}");
    }
    // The cyclist rides for nearly four hours, and has planned more such rides.
    assert!(!ATHLETES[0].brief.text.contains("out of reach"), "{}", ATHLETES[0].brief.text);
    // The runner's resting HR is normal, and their load has risen fast.
    ATHLETES[1].brief.has_line(&["Recovery is below your normal range: HRV 45 ms. "]);
    assert!(
        !ATHLETES[1]
            .brief
            .text
            .lines()
            .any(|it| it.contains("step in time: yes") && !it.contains("warning"))
    );
}
