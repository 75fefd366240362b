//! `lint`.

use std::fs::{self, File};

use serde_json::json;

use crate::rig::{Ran, Rig, bare_account, parse, repository_root};

const RIDE: &str = "Côte 2x\n- 30m 250w\n";

fn lint(text: impl AsRef<[u8]>, flags: &[&str]) -> Ran {
    let mut rig = Rig::with(bare_account());
    rig.variables.remove("INTERVALS_KEY");
    rig.write("workout.txt", text);
    let ran = rig.run(&[&["lint", "workout.txt"], flags].concat());
    assert!(rig.service.take_requests().is_empty());
    ran
}

#[test]
fn a_valid_workout_is_described_without_a_key() {
    assert_eq!(
        lint(RIDE, &["--ftp", "250"]).succeeded().stdout,
        "Côte: 2 x (30 min at 250 W)\nTotal: 1 h, load 100\nNo problems.\n"
    );
    let step = json!({"duration": 1800, "power": {"value": 250, "units": "w"}});
    assert_eq!(
        lint(RIDE, &["--ftp=250", "--json"]).succeeded().json(),
        json!({
            "moving_time": 3600, "load": 100, "distance": null, "problems": [],
            "steps": [{"text": "Côte 2x", "reps": 2, "duration": 3600, "distance": 0, "steps": [step]}],
        })
    );
    let run = lint("- 8mi 100% Pace", &["--sport", "run", "--threshold-pace", "7:30/mi"]);
    assert_eq!(run.stdout, "8 mi at 7:30/mi\nTotal: 1 h, 8.0 mi, load 100\nNo problems.\n");
}

#[test]
fn an_error_exits_1_and_a_warning_0() {
    let swim = "Pool length: 25m\n\n- 400m Z2 Pace";
    let ran = lint(swim, &["--sport", "Swim"]).says(1, &[]);
    assert!(ran.stdout.starts_with("error: line 3: ") && ran.stdout.contains("Write `400mtr`."));
    let report = lint(swim, &["--sport", "Swim", "--json"]).says(1, &[]).json();
    assert_eq!([&report["moving_time"], &report["steps"][0]["duration"]], [24_000, 24_000]);
    assert_eq!(report["problems"][0]["severity"], "error");

    let report = lint(RIDE, &["--json"]).succeeded().json();
    assert!(report["load"].is_null() && report["problems"][0]["severity"] == "warning");
    assert!(lint(" \n", &[]).says(1, &[]).stdout.contains("empty"));
}

#[test]
fn files_as_people_save_them_read_alike() {
    let flags = ["--ftp", "250", "--json"];
    let windows = format!("\u{feff}{}", RIDE.replace('\n', "\r\n").replace(' ', "\u{a0}"));
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let plain = lint(RIDE, &flags).json();
    assert_eq!(lint(&windows, &flags).json(), plain);
    assert_eq!(lint(utf16(&windows), &flags).json(), plain);
    for unmarked in [utf16(RIDE), b"C\xf4te 2x\n- 30m 250w".to_vec()] {
        assert!(lint(unmarked, &[]).says(1, &[]).stdout.contains("UTF-8"));
    }
    assert!(lint(utf16(&windows.repeat(9000)), &[]).says(1, &[]).stdout.contains("64 KiB"));
}

#[test]
fn a_dash_reads_standard_input() {
    let rig = Rig::with(bare_account());
    rig.write("ride.txt", RIDE);
    let input = File::open(rig.path("ride.txt")).unwrap();
    let output = rig.command(&["lint", "-", "--json"]).stdin(input).output().unwrap();
    assert_eq!(parse(&output.stdout)["moving_time"], 3600);
}

#[test]
fn wrong_usage_exits_2() {
    Rig::with(bare_account()).run(&["lint", "none.txt"]).says(2, &["none.txt", "hint:"]);
    lint(RIDE, &["--ftp", "2950"]).says(2, &["--ftp", "30 to 700"]);
    lint(RIDE, &["--sport", "Bike"]).says(2, &["--sport", "Ride"]);
    lint(RIDE, &["--threshold-pace", "4.5"]).says(2, &["4:30/km"]);
}

#[test]
fn the_manuals_example_prints_what_the_manual_says() {
    let page =
        fs::read_to_string(repository_root().join("docs/reference/workout-text.md")).unwrap();
    let fenced: Vec<&str> = page.split("```").skip(1).step_by(2).collect();
    let text = fenced[0].strip_prefix("text\n").unwrap();
    let printed = fenced[1].strip_prefix("console\n$ feedzone lint ride.txt --ftp 250\n").unwrap();
    assert_eq!(lint(text, &["--ftp", "250"]).succeeded().stdout, printed);
}

#[test]
fn metres_that_would_be_minutes_are_refused_in_a_gym_session_too() {
    let rig = Rig::with(bare_account());
    let push = |text: &str| {
        let gym =
            json!([{"name": "Gym", "date": "2026-03-12", "type": "Workout", "description": text}]);
        rig.write("gym.json", gym.to_string());
        rig.run(&["push", "--json", "gym.json", "--confirm"])
    };
    let refused = push("- Squats 5x5\n- Row 500m");
    assert!(refused.code != 0 && refused.stdout.contains("500mtr"), "{refused:?}");
    assert!(rig.service.account(|account| account.events.is_empty()));
    push("- Squats 5x5\n- Row 500mtr\n- Plank 2 min\n- 10m stretching").succeeded();
}
