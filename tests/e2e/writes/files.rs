//! Workouts as ZWO, MRC, ERG and FIT files: applied to the calendar, and published from it.

use feedzone_standins::github::Options;
use feedzone_standins::loopback::request;
use serde_json::json;

use super::{account, assert_has, assert_says, rig};
use crate::rig::{Files, Rig};

const ZWO: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<workout_file>
  <name>Côte &amp; col</name>
  <workout>
    <Warmup Duration="600" PowerLow="0.5" PowerHigh="0.7"/>
    <IntervalsT Repeat="3" OnDuration="240" OffDuration="120" OnPower="1.1" OffPower="0.5"/>
  </workout>
</workout_file>
"#;
const ERG: &str = "[COURSE HEADER]\nFILE NAME = steady.erg\nMINUTES WATTS\n[END COURSE HEADER]\n\
    [COURSE DATA]\n0\t250\n60\t250\n[END COURSE DATA]\n";
const CLUB_RIDE: [&str; 2] = ["2026-03-11-cycling.fit", "2026-03-11-cycling.zwo"];

fn as_windows_saves(text: &str) -> Vec<u8> {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// By their names in the folder.
fn workout_files(files: Files) -> Files {
    let named =
        |(path, bytes): (String, _)| Some((path.strip_prefix("plan/workouts/")?.to_owned(), bytes));
    files.into_iter().filter_map(named).collect()
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

#[test]
fn lint_reads_a_trainers_file() {
    let rig = rig();
    let lint = |contents: Vec<u8>| {
        rig.write("file", contents);
        rig.run(&["lint", "file", "--ftp", "250", "--json"])
    };
    let mrc = ERG.replace("WATTS", "PERCENT").replace("250", "100");
    for file in [ERG.into(), as_windows_saves(ERG), mrc.into_bytes()] {
        assert_has(
            &lint(file).succeeded().json(),
            json!({"moving_time": 3600, "load": 100, "problems": []}),
        );
    }
    assert_eq!(lint(as_windows_saves(ZWO)).succeeded().json()["moving_time"], 600 + 3 * 360);
    let wrong = lint(ZWO.replace("1.1", "275").into()).says(1, &[]).json();
    assert_has(&wrong["problems"][0], json!({"line": 6, "severity": "error"}));
}

#[test]
fn a_trainers_file_is_applied_as_workout_text() {
    let rig = rig();
    rig.write("ride.zwo", as_windows_saves(ZWO));
    rig.call(0, "apply|ride.zwo|--date|2026-03-13|--json|--confirm");
    let steps = "Warmup\n- 10m ramp 50-70%\n\n3x\n- 4m 110%\n- 2m 50%";
    assert_has(
        &rig.event("Côte & col"),
        json!({"start_date_local": "2026-03-13T00:00:00", "type": "Ride", "description": steps}),
    );

    rig.write("ride.erg", ERG);
    rig.run(&["apply", "ride.erg", "--name", "Hour"]).prints(&[
        "Hour",
        "Tue 10 Mar",
        "250 W",
        "goes on today",
    ]);
    rig.apply(0, &json!([{"date": "2026-03-14", "type": "VirtualRide", "description": ERG}]));
    assert_has(&rig.event("steady"), json!({"type": "VirtualRide", "description": "- 1h 250w"}));

    rig.writes();
    rig.write("cut.zwo", &ZWO[..ZWO.find("</workout>").unwrap()]);
    rig.run(&["apply", "cut.zwo", "--confirm"]).says(1, &["line 7", "cut short", "export"]);
    rig.run(&["apply", "request.json", "--date", "2026-03-13"]).says(2, &["--date", "ZWO"]);
    assert_eq!(rig.writes(), []);
}

#[test]
fn the_files_follow_the_calendar_and_are_otherwise_left_alone() {
    let mut account = account();
    let workout = |id: i64, day: &str, sport: &str, name: &str, steps: &str| {
        json!({"id": id, "start_date_local": format!("2026-03-{day}T00:00:00"), "category": "WORKOUT",
            "type": sport, "name": name, "description": steps, "moving_time": 1800})
    };
    account.events.extend([
        workout(4, "09", "Ride", "Past", "- 30m 60%"),
        workout(5, "12", "Run", "Easy", "- 30m 80% Pace"),
        workout(6, "12", "Run", "Second", "By feel"),
        workout(7, "13", "Swim", "Minutes", "- 400m Z2 Pace\n\n10x\n- 200m Z3 Pace"),
    ]);
    let mut rig = Rig::with(account);
    rig.write("store/plan/workouts/mine.fit", "mine");
    rig.sync();
    let first = workout_files(rig.stored());
    let runs = ["2026-03-12-run-2.fit", "2026-03-12-run.fit", "mine.fit"];
    assert_eq!(Vec::from_iter(first.keys()), [&CLUB_RIDE[..], &runs].concat());
    assert_eq!(&first[CLUB_RIDE[0]][8..12], b".FIT");
    assert_says(text(&first[CLUB_RIDE[1]]), &[r#"<SteadyState Duration="3600" Power="0.7"/>"#]);
    assert_says(text(&rig.stored()["README.md"]), &["(plan/workouts.md)"]);
    assert_says(
        text(&rig.stored()["plan/workouts.md"]),
        &["[ZWO](workouts/2026-03-11-cycling.zwo)", "\"Minutes\" (swim): no file", "seven days"],
    );

    rig.wait_minutes(24 * 60);
    rig.sync();
    assert_eq!(workout_files(rig.stored()), first);
    rig.call(0, "move|--event-id|1|--date|2026-03-14|--confirm");
    let moved = ["2026-03-14-cycling.fit", "2026-03-14-cycling.zwo", "mine.fit"];
    assert_eq!(Vec::from_iter(workout_files(rig.stored()).keys()), [&runs[..2], &moved].concat());
}

#[test]
fn without_intervals_the_stores_own_plan_has_them() {
    let mut rig = Rig::with(account());
    rig.variables.remove("INTERVALS_KEY");
    rig.write("store/feedzone.toml", "timezone = \"UTC\"\n[thresholds]\nftp = 250\n");
    rig.write("ride.erg", ERG);
    rig.run(&["apply", "ride.erg", "--date", "2026-03-12", "--confirm"]).succeeded();
    let files = workout_files(rig.stored());
    assert_eq!(Vec::from_iter(files.keys()), ["2026-03-12-cycling.fit", "2026-03-12-cycling.zwo"]);
    assert_says(text(&files["2026-03-12-cycling.zwo"]), &[r#"Duration="3600" Power="1""#]);
}

#[test]
fn the_app_serves_them_and_a_cue_only_while_text_is_shared() {
    let mut account = account();
    account.events[0]["description"] = json!("- Spare the hernia 60m 70%");
    let rig = Rig::with(account).with_tokens();
    rig.write("store/feedzone.toml", "share_text = true");
    rig.sync();
    let served = rig.serve();
    let get = |path: &str| request("GET", &served.at(path), &[], "");
    let paths = CLUB_RIDE.map(|name| format!("plan/workouts/{name}"));
    assert_says(get("").body(), &[&paths[0], &paths[1]]);
    assert_eq!(get(&paths[0]).headers()["content-type"], "application/vnd.ant.fit");
    paths.iter().for_each(|path| assert_says(get(path).body(), &["Spare the hernia"]));

    rig.write("store/feedzone.toml", "");
    assert!(paths.iter().all(|path| get(path).status() == 404));
    rig.sync();
    for reply in paths.iter().map(|path| get(path)) {
        assert!(reply.body().contains("Club ride") && !reply.body().contains("hernia"));
    }
    rig.write("store/feedzone.toml", "share = \"brief\"");
    assert!(get(&paths[0]).status() == 404 && !get("").body().contains(&paths[0]));
}

#[test]
fn a_repository_has_them_and_the_coachs_issue_links_to_them() {
    let in_folder = workout_files(Rig::with(account()).synced().stored());
    let mut rig = Rig::with(account());
    let github = rig.use_github(Options::default());
    rig.sync();
    assert_eq!((workout_files(github.files()), 2), (in_folder.clone(), in_folder.len()));
    let state = crate::rig::parse(&github.file(".feedzone/state.json").unwrap());
    assert_says(&state["coach_issue"], &["/raw/HEAD/plan/workouts/2026-03-11-cycling.fit)"]);
}
