//! An import has the terrain, DFA, plan match and best efforts of any other activity.

use serde_json::json;

use super::whole;
use crate::recordings::Recording;
use crate::rig::Rig;

const MONTH: &str = ".feedzone/imports/2026-03.json";

/// Half an hour north from 45° N, 6.54321° E at 5 m/s and 200 W, up 5%, with an a1 of 0.8 from an
/// app. Like some phones, it writes no distance, no session and no checksum.
fn climb() -> Vec<u8> {
    let start = 1_773_133_200 - 631_065_600_u32; // 2026-03-10T09:00:00Z
    let semicircles = |degrees: f64| (degrees / 180.0 * 2.0_f64.powi(31)) as i32;
    // A definition, with the number, size and type of each field, and then its message.
    let mut data = vec![0x40, 0, 0, 12, 0, 1, 0, 1, 0, 0, 2];
    data.extend([0x40, 0, 0, 206, 0, 4, 0, 1, 2, 1, 1, 2, 2, 1, 2, 3, 7, 7]);
    data.extend(b"\0\0\0\x88Alpha1\0");
    data.extend([0x60, 0, 0, 20, 0, 5, 253, 4, 0x86, 0, 4, 0x85, 1, 4, 0x85]);
    data.extend([2, 2, 0x84, 7, 2, 0x84, 1, 0, 4, 0]);
    for at in 0..=1800 {
        let metres = f64::from(5 * at);
        data.push(0);
        data.extend((start + at).to_le_bytes());
        data.extend(semicircles(45.0 + metres / 111_195.0).to_le_bytes());
        data.extend(semicircles(6.54321).to_le_bytes());
        data.extend((((600.0 + 0.05 * metres) * 5.0) as u16).to_le_bytes());
        data.extend(200_u16.to_le_bytes());
        data.extend(0.8_f32.to_le_bytes());
    }
    let size = (data.len() as u32).to_le_bytes();
    [&[12, 0x20, 0x54, 0x08][..], &size, b".FIT", &data, &[0, 0]].concat()
}

#[test]
fn terrain_dfa_and_plan_match_are_measured_and_no_place_is_kept() {
    let rig = Rig::without_intervals();
    rig.sync();
    let planned = json!([{"date": "2026-03-10", "name": "Tempo", "description": "- 30m 80%"}]);
    rig.write("request.json", planned.to_string());
    rig.run(&["apply", "request.json", "--confirm"]).succeeded();
    rig.write("climb.fit", climb());
    rig.run(&["import", "climb.fit"]).succeeded();

    let latest = rig.latest();
    let ride = &latest["recent_activities"][0];
    let terrain = &ride["terrain_summary"];
    assert_eq!(whole(&terrain["total_distance_km"]), 9, "{ride}");
    assert_eq!(whole(&terrain["climbs"][0]["avg_gradient_pct"]), 5, "{terrain}");
    assert!((445..=450).contains(&terrain["total_elevation_m"].as_i64().unwrap()), "{terrain}");
    assert_eq!([&terrain["start_coords"], &terrain["climbs"][0]["end_coords"]], [&json!(null); 2]);
    assert_eq!(ride["interval_data"]["plan_match"]["status"], "followed", "{ride}");
    assert_eq!(rig.json("store/intervals.json")["activities"][0]["dfa"]["avg"], 0.8);
    for (path, bytes) in rig.stored() {
        assert!(!String::from_utf8_lossy(&bytes).contains("6.543"), "{path} has a coordinate");
    }
    crate::documents::check_against_schemas(&rig);
}

#[test]
fn the_seconds_are_kept_only_while_they_are_shown() {
    let mut rig = Rig::without_intervals();
    rig.write("climb.fit", climb());
    rig.run(&["import", "climb.fit"]).succeeded();
    assert!(rig.text(MONTH).contains("trace"));
    rig.wait_minutes(60 * 24 * 60);
    rig.import(&Recording::new("2026-05-08T09:00:00Z", "Run", 30));
    assert!(!rig.text(MONTH).contains("trace"));
    rig.run(&["import", "climb.fit"]).succeeded().prints(&["1 already there"]);
}

#[test]
fn what_an_earlier_version_imported_is_completed_by_its_file() {
    let rig = Rig::without_intervals();
    let stored = json!({"start": "2026-03-10T09:00:00Z", "sport": "Ride", "elapsed": 1800,
        "moving": 1800, "recording": {"watts": {"from": 200, "seconds": [1800]}}});
    let month = json!({"format": 1, "activities": {"f1773133200": stored}});
    rig.write(&format!("store/{MONTH}"), month.to_string());
    rig.write("climb.fit", climb());
    rig.run(&["import", "climb.fit"]).succeeded().prints(&["1 completed"]);
    assert_eq!(rig.latest()["recent_activities"][0]["terrain_summary"]["total_distance_km"], 9.0);
}

/// At 3 m/s, 5 km take 1,667 s.
#[test]
fn its_best_efforts_count_among_the_athletes() {
    let rig = Rig::without_intervals();
    rig.import(&Recording::new("2026-03-09T09:00:00Z", "Run", 60));
    assert!(rig.text("brief.txt").contains("run 5 km 27:47"), "{}", rig.text("brief.txt"));
}
