//! What real devices write: the files of `tests/data/devices`, and their relatives.

use serde_json::{Value, json};

use crate::recordings::Recording;
use crate::rig::{Rig, recorded, repository_root};

pub(super) fn case(name: &str) -> Vec<u8> {
    std::fs::read(repository_root().join("tests/data/devices").join(name)).unwrap()
}

/// The day after the cases, with their thresholds.
pub(super) fn rig() -> Rig {
    let mut rig = Rig::without_intervals();
    rig.now = "2026-05-21T12:00:00Z".parse().unwrap();
    rig.write("store/feedzone.toml", case("feedzone.toml"));
    rig
}

/// Gives the warnings.
#[track_caller]
fn check(name: &str, bytes: Vec<u8>, keys: &[&str], expected: Value) -> String {
    let rig = rig();
    rig.write(name, bytes);
    let ran = rig.run(&["import", name]).succeeded();
    assert_eq!(rig.recent(keys), json!([expected]), "{name}");
    ran.stderr
}

/// An hour at 200 W of an FTP of 250 is a load of 64.
#[test]
fn an_hours_ride_is_an_hour_whatever_befell_its_file() {
    for name in ["header-checksum-zero", "cut-short", "one-wild-time"] {
        let file = format!("{name}.fit");
        let said = check(&file, case(&file), &["duration_hours", "tss"], json!([1, 64]));
        assert_eq!(said.contains("is cut short"), name == "cut-short", "{name}: {said}");
        assert!(!said.contains("damaged"), "{name}: {said}");
    }
}

/// Banister's impulse is 2.681 at 142 bpm and 4.688 at threshold, so the hour is a load of 57.
#[test]
fn the_timer_counts_where_points_are_missing() {
    check("ride.fit", case("sparse-indoors.fit"), &["duration_hours", "tss"], json!([1, 57]));
}

#[test]
fn sensors_are_found_where_devices_put_them() {
    check("swim.fit", case("swim-with-strap.fit"), &["avg_hr"], json!([142]));
    check("run.fit", case("foot-pod-power.fit"), &["avg_power"], json!([260]));
}

#[test]
fn pace_gives_a_load_to_runs_and_swims() {
    check("run.fit", case("run-without-heart-rate.fit"), &["tss"], json!([100]));
    // 1 m/s is 1.2 times 2:00 for 100 m, so half an hour is 50 × 1.2².
    let swim = Recording::new("2026-05-20T07:00:00Z", "Swim", 30);
    check("swim.fit", swim.fit(), &["tss"], json!([72]));
    // 3 m/s is 0.9 times 5:00 a kilometre.
    let track = Recording::new("2026-05-20T07:00:00Z", "Run", 60).gpx_track("running");
    check("run.gpx", format!("<gpx>{track}</gpx>").into(), &["tss"], json!([81]));
}

#[test]
fn what_is_cut_short_counts_until_the_whole_file_comes() {
    let ride = Recording::new("2026-05-20T07:00:00Z", "Ride", 15).watts(250).lap(45).watts(250);
    for (name, bytes) in [("ride.tcx", ride.tcx()), ("ride.fit", ride.fit())] {
        let rig = rig();
        rig.write(name, &bytes[..bytes.len() / 2]);
        rig.run(&["import", name]).says(0, &["2026-05-20 07:00:00 UTC is cut short", "30 min"]);
        assert_eq!(rig.recent(&["type", "tss"]), json!([["Ride", 50]]), "{name}");
        rig.write(name, bytes);
        rig.run(&["import", name]).succeeded();
        assert_eq!(rig.recent(&["type", "tss"]), json!([["Ride", 100]]), "{name}");
    }
}

#[test]
fn a_track_whose_first_time_is_wild_starts_at_its_second() {
    let track = Recording::new("2026-05-20T07:00:00Z", "Run", 30).gpx_track("running");
    let track = track.replacen("2026-05-20", "1970-01-01", 1);
    check(
        "run.gpx",
        format!("<gpx>{track}</gpx>").into(),
        &["date"],
        json!(["2026-05-20T07:00:05"]),
    );
}

#[test]
#[ignore = "needs ../shared"]
fn legs_whose_times_overlap_stay_apart_however_often_they_are_imported() {
    let name = "devices/python-fitparse--activity-large-fenxi2-multisport.fit";
    let file = recorded(name);
    let rig = rig();
    for expected in ["7 new", "0 new, 7 already there"] {
        rig.run(&["import", file.to_str().unwrap()]).succeeded().prints(&[expected]);
    }
}

#[test]
fn a_report_has_one_distance_and_one_height_for_an_activity() {
    let rig = rig();
    let point = |at: u32| {
        let (latitude, height) = (f64::from(at) * 0.001, 100 + at * 2);
        format!(
            "<trkpt lat='{latitude:.3}' lon='7'><ele>{height}</ele><time>2026-05-20T07:{at:02}:00Z</time></trkpt>"
        )
    };
    let points: String = (0..60).map(point).collect();
    rig.write(
        "hill.gpx",
        format!("<gpx><trk><type>running</type><trkseg>{points}</trkseg></trk></gpx>"),
    );
    rig.run(&["import", "hill.gpx"]).succeeded();
    let report = rig.text("reports/post.md");
    let counts = ["- Terrain: ", " m up", " km"].map(|words| report.matches(words).count());
    assert_eq!(counts, [1, 1, 1], "{report}");
}
