//! Loose files, and what is worked out from them.

use serde_json::json;

use super::{ride, whole};
use crate::recordings::{Recording, gzipped};
use crate::rig::{Rig, recorded};

#[test]
fn load_zones_and_fitness_are_worked_out() {
    let rig = Rig::without_intervals();
    rig.write("files/ride.FIT", ride().fit());
    // 23:30 UTC is the next day in Paris. Banister's impulse is 2.237 at 135 bpm and 4.512 at
    // threshold, so 80 min are a load of 66.
    let run = Recording::new("2026-03-09T23:30:00Z", "Run", 80).bpm(135);
    rig.write("files/more/run.tcx.gz", gzipped(&run.tcx()));
    assert!(rig.run(&["import", "files"]).succeeded().stdout.contains("2 new"));
    assert_eq!(
        rig.recent(&["date", "type", "tss", "distance_km"]),
        json!([
            ["2026-03-10T00:30:00", "Run", 66, 14.4],
            ["2026-03-09T10:00:07", "Ride", 64, 28.8]
        ])
    );
    let latest = rig.latest();
    let zones = &latest["recent_activities"][1]["zone_distribution"]["power_zones"];
    assert_eq!(whole(&zones["z3_time"]), 3600, "{zones}");
    // By hand: 64 (1 - k) k + 66 (1 - k), with k = exp(-1/42), and with exp(-1/7).
    let fitness = &latest["current_status"]["fitness"];
    assert_eq!([&fitness["ctl"], &fitness["atl"]], [3.02, 16.17]);
    assert_eq!(rig.service.take_requests().len(), 0);

    for (path, bytes) in rig.stored() {
        let text = String::from_utf8_lossy(&bytes);
        assert!(!text.contains("6.5432"), "{path} has a coordinate");
        for claim in ["Intervals.icu API", "Intervals.icu estimates", "\"intervals.icu\""] {
            assert!(!text.contains(claim), "{path} says {claim}");
        }
    }
    let before = rig.stored();
    assert!(rig.run(&["import", "files"]).succeeded().stdout.contains("0 new, 2 already there"));
    assert!(rig.sync().stdout.contains("Nothing new") && rig.stored() == before);
}

#[test]
fn fit_and_tcx_agree_and_laps_are_intervals() {
    let mut workout = Recording::new("2026-03-09T09:00:00Z", "Ride", 10).watts(150).bpm(120);
    for _ in 0..3 {
        workout = workout.lap(8).watts(260).bpm(160).lap(4).watts(120).bpm(125);
    }
    let [fit, tcx] = [workout.fit(), workout.tcx()].map(|bytes| {
        let rig = Rig::without_intervals();
        rig.write("file", bytes);
        rig.run(&["import", "file"]).succeeded();
        rig
    });
    // Only the TCX file has positions.
    assert_eq!(fit.text("latest.json"), tcx.text("latest.json").replace("no_elevation", "no_gps"));
    let laps = &fit.json("store/intervals.json")["activities"][0]["intervals"];
    let work = laps.as_array().unwrap().iter().filter(|lap| lap["type"] == "WORK");
    assert_eq!(work.map(|lap| whole(&lap["avg_power"])).collect::<Vec<_>>(), [260; 3], "{laps}");
    assert!(fit.text("progression.json").contains("260"));

    fit.write("again.tcx", workout.tcx());
    fit.run(&["import", "again.tcx"]).succeeded();
    assert_eq!(fit.recent(&["type"]), json!([["Ride"]]));
}

#[test]
fn one_bad_file_costs_that_file() {
    let rig = Rig::without_intervals();
    let megabyte = gzipped(&vec![b' '; 1 << 20]);
    let bad = [
        ("cut.fit", ride().fit()[..40].to_vec(), "cut short"),
        ("cut.tcx", ride().tcx()[..400].to_vec(), "cut short"),
        ("empty.gpx", Vec::new(), "empty"),
        ("page.gpx", b"<html></html>".to_vec(), "not a FIT"),
        ("route.gpx", b"<gpx><rte><rtept lat='1' lon='1'/></rte></gpx>".to_vec(), "a route"),
        ("huge.tcx.gz", megabyte.repeat(65), "limit of 64 MB"),
        ("late.fit", Recording::new("2046-01-01T09:00:00Z", "Run", 5).fit(), "clock"),
    ];
    bad.iter().for_each(|(name, bytes, _)| rig.write(&format!("files/{name}"), bytes));
    rig.write("files/good.fit", ride().fit());
    let result = rig.run(&["import", "files", "--json"]).succeeded().json();
    assert_eq!(result["added"], 1);
    for (name, _, cause) in bad {
        let mut problems = result["problems"].as_array().unwrap().iter().map(ToString::to_string);
        assert!(problems.any(|it| it.contains(name) && it.contains(cause)), "{name}: {result}");
    }
    rig.run(&["import", "nowhere.fit"]).says(1, &["nowhere.fit", "nothing was imported"]);
}

#[test]
fn what_a_later_version_stored_is_kept_and_a_newer_format_is_left_alone() {
    let (rig, path) = (Rig::without_intervals(), "store/.feedzone/imports/2026-03.json");
    rig.import(&ride());
    let mut month = rig.json(path);
    month["later"] = json!(1);
    month["activities"]["f1773046807"]["recording"]["later"] = json!(2);
    rig.write(path, month.to_string());
    rig.import(&Recording::new("2026-03-08T09:00:00Z", "Run", 30));
    let mut month = rig.json(path);
    assert_eq!(
        [&month["later"], &month["activities"]["f1773046807"]["recording"]["later"]],
        [1, 2]
    );
    assert!(rig.text("brief.txt").contains("No load for 1 of"));

    month["format"] = json!(99);
    rig.write(path, month.to_string());
    rig.run(&["import", "recording.fit"]).says(1, &["2026-03.json", "newer feedzone"]);
}

#[test]
#[ignore = "needs ../shared"]
fn files_of_real_devices_are_read_and_routes_are_not() {
    let folder = recorded("routes");
    let rig = Rig::without_intervals();
    for (name, code) in
        [("garmin-connect-activity.tcx", 0), ("garmin-course.tcx", 1), ("strava-route.gpx", 1)]
    {
        rig.run(&["import", folder.join(name).to_str().unwrap()]).says(code, &[]);
    }
}

#[test]
fn a_strap_that_died_early_sets_no_load() {
    let rig = Rig::without_intervals();
    let run = Recording::new("2026-03-09T09:00:00Z", "Run", 10).bpm(175).lap(50);
    let with_average = String::from_utf8(run.tcx()).unwrap().replacen(
        "<Intensity>",
        "<AverageHeartRateBpm><Value>175</Value></AverageHeartRateBpm><Intensity>",
        1,
    );
    rig.write("run.tcx", with_average);
    rig.run(&["import", "run.tcx"]).succeeded();
    assert_eq!(rig.recent(&["avg_hr", "tss"]), json!([[175, null]]));
}

#[test]
fn the_tracks_of_one_file_are_apart_unless_one_goes_on_with_the_other() {
    let rig = Rig::without_intervals();
    let track = |start: &str, sport: &str| {
        Recording::new(&format!("2026-03-{start}:00Z"), "Run", 30).gpx_track(sport)
    };
    let tracks = [
        track("07T09:00", "running"),
        track("07T09:40", ""),
        track("07T10:15", "").replace("<type>", "<name>Morning Ride</name><type>"),
        track("08T09:00", "cycling"),
    ];
    rig.write("all.gpx", format!("<gpx>{}</gpx>", tracks.concat()));
    rig.run(&["import", "all.gpx"]).succeeded();
    assert_eq!(
        rig.recent(&["type", "distance_km"]),
        json!([["Ride", 5.4], ["Ride", 5.4], ["Run", 10.8]])
    );
}

#[test]
fn a_recording_without_a_sport_says_so_and_can_be_given_one() {
    let rig = Rig::without_intervals();
    let track = Recording::new("2026-03-10T07:00:00Z", "Run", 30).gpx_track("");
    let after = |name: &str, flags: &[&str]| {
        rig.write(name, format!("<gpx>{track}</gpx>"));
        let ran = rig.run(&[&["import", name], flags].concat()).succeeded();
        (ran.stderr.contains("name no sport"), rig.recent(&["type"]))
    };
    assert_eq!(after("track.gpx", &[]), (true, json!([["Workout"]])));
    let log =
        ["coach", "checkin", "--minutes", "35", "--effort", "5", "--sport", "hike", "--confirm"];
    rig.run(&log).succeeded();
    assert_eq!(rig.recent(&["type", "tss"]), json!([["Hike", 30]]));
    assert_eq!(after("Coffee run.gpx", &[]), (false, json!([["Run"], ["Hike"]])));
    assert_eq!(after("Morning_Walk.gpx", &[]), (false, json!([["Walk"]])));
    assert_eq!(after("Morning_Walk.gpx", &["--sport", "hike"]), (false, json!([["Hike"]])));
    assert_eq!(after("Morning_Walk.gpx", &[]), (false, json!([["Hike"]])));
}

#[test]
fn a_logged_workout_that_was_recorded_gives_its_sport_to_nothing_else() {
    let rig = Rig::without_intervals();
    let track = Recording::new("2026-03-10T05:00:00Z", "Ride", 60).gpx_track("");
    rig.write("store/inbox/track.gpx", format!("<gpx>{track}</gpx>"));
    rig.import(&Recording::new("2026-03-10T08:00:00Z", "Run", 45));
    rig.run(&[
        "coach",
        "checkin",
        "--minutes",
        "45",
        "--effort",
        "5",
        "--sport",
        "run",
        "--confirm",
    ])
    .succeeded();
    assert_eq!(rig.recent(&["type", "rpe"]), json!([["Run", 5], ["Workout", null]]));
}
