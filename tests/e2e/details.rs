//! Intervals, recordings, messages and route files: fetched once, and again when they change.

use feedzone_standins::intervals::Fault;
use serde_json::{Value, json};

use crate::rig::{ALWAYS, Rig, row};

fn interval_count(rig: &Rig, id: &str) -> usize {
    row(&rig.json("store/intervals.json")["activities"], "activity_id", id)["intervals"]
        .as_array()
        .unwrap()
        .len()
}

fn set_intervals(rig: &Rig, id: &str, count: usize) {
    rig.service.account(|account| {
        account.intervals.insert(id.into(), vec![json!({"type": "WORK"}); count].into())
    });
}

fn route(rig: &Rig) -> Value {
    rig.json("store/routes.json")["events"][0]["terrain_summary"].clone()
}

#[test]
fn an_edit_is_fetched_once_and_a_failed_fetch_keeps_the_old() {
    let mut rig = Rig::new();
    let id = rig.edit_newest(json!({}));
    set_intervals(&rig, &id, 3);
    rig.sync();

    rig.wait_minutes(10);
    rig.edit_newest(json!({"icu_intervals_edited": true}));
    set_intervals(&rig, &id, 5);
    rig.service.add_fault("intervals", Fault::Status(503), ALWAYS);
    rig.sync().says(0, &[&id, "503"]);
    assert_eq!(interval_count(&rig, &id), 3);
    assert_eq!(rig.latest()["metadata"]["stale_sources"][0]["source"], "intervals");

    rig.service.clear_faults();
    rig.sync();
    assert_eq!(interval_count(&rig, &id), 5);
    assert_eq!(rig.latest()["metadata"].get("stale_sources"), None);
    rig.service.take_requests();
    rig.sync();
    assert_eq!(rig.count_requests(["GET"]), [4]);

    rig.wait_minutes(10);
    rig.edit_newest(json!({}));
    set_intervals(&rig, &id, 0);
    rig.sync();
    assert_eq!(interval_count(&rig, &id), 0);
}

#[test]
fn a_cropped_ride_is_measured_again() {
    let mut rig = Rig::new().synced();
    let id = rig.service.account(|account| {
        let ride = account.activities.iter_mut().find(|row| row["type"] == "Ride").unwrap();
        ride["icu_sync_date"] = json!("2026-03-10T11:05:00.000+00:00");
        let id = ride["id"].as_str().unwrap().to_owned();
        // Twenty steps of 0.001 degrees along a meridian, 111.2 m each.
        let latitudes: Vec<f64> = (0..=20).map(|step| f64::from(step) / 1000.0).collect();
        let track = json!([{"type": "latlng", "data": latitudes, "data2": vec![0; 21]}, {"type": "altitude", "data": vec![5; 21]}]);
        account.streams.insert(id.clone(), track);
        id
    });
    rig.wait_minutes(10);
    rig.sync();
    assert_eq!(
        row(&rig.latest()["recent_activities"], "id", id)["terrain_summary"]["total_distance_km"],
        2.2
    );
    assert_eq!(rig.count_requests(["/streams", "types=latlng%2Caltitude"]), [1, 1]);
}

/// The newest activity as an indoor ride with these streams, and one interval.
fn indoor_ride(rig: &Rig, types: &[&str]) -> String {
    let id = rig.edit_newest(json!({"type": "VirtualRide", "stream_types": types}));
    let stream = |(name, value)| json!({"type": name, "data": vec![value; 1500]});
    let streams = [("dfa_a1", 0.8), ("heartrate", 140.0), ("watts", 200.0)].map(stream);
    let interval = json!({"type": "WORK", "average_watts": 200, "average_heartrate": 140});
    rig.service.account(|account| {
        account.streams.insert(id.clone(), json!(streams));
        account.intervals.insert(id.clone(), json!([interval]));
    });
    id
}

fn details(rig: &Rig, id: &str) -> Value {
    row(&rig.json("store/intervals.json")["activities"], "activity_id", id).clone()
}

/// The types in each request for the activity's streams.
fn types_asked(rig: &Rig, id: &str) -> Vec<String> {
    let (requests, start) = (rig.service.take_requests(), format!("/{id}/streams?types="));
    requests
        .iter()
        .filter_map(|it| Some(it.line.split_once(&start)?.1.replace("%2C", " ")))
        .collect()
}

#[test]
fn only_the_streams_that_an_activity_lists_are_asked_for() {
    let rig = Rig::new();
    let id = indoor_ride(&rig, &["dfa_a1", "heartrate", "temp"]);
    assert_eq!(rig.sync().stderr, "");
    assert_eq!(types_asked(&rig, &id), ["dfa_a1 heartrate"]);
    assert_eq!(details(&rig, &id)["dfa"]["avg"], 0.8);
    let unknown = rig.run(&["trace", "--activity-id", &id, "--types", "heartrate,artifacts"]);
    assert!(unknown.code != 0 && format!("{unknown:?}").contains("422"), "{unknown:?}");
}

#[test]
fn a_sensor_is_left_out_of_the_details_while_it_is_ignored() {
    let mut rig = Rig::new();
    let id = indoor_ride(&rig, &["dfa_a1", "heartrate", "watts"]);
    for (ignored, types, watts, bpm) in [
        ([false, false], "dfa_a1 heartrate watts", Some(200.0), Some(140.0)),
        ([true, false], "dfa_a1 heartrate", None, Some(140.0)),
        ([false, true], "watts", Some(200.0), None),
    ] {
        rig.service.account(|account| {
            let ride = account.activities.iter_mut().find(|row| row["id"] == id).unwrap();
            [ride["icu_ignore_power"], ride["icu_ignore_hr"]] = ignored.map(Value::from);
        });
        rig.sync();
        assert_eq!(types_asked(&rig, &id), [types]);
        let details = details(&rig, &id);
        let shown = ["avg_power", "avg_hr"].map(|key| details["intervals"][0][key].as_f64());
        assert_eq!((shown, details["dfa"].is_object()), ([watts, bpm], bpm.is_some()), "{details}");
        rig.wait_minutes(10);
    }
}

#[test]
fn the_details_of_a_row_that_is_hidden_later_stay_and_are_not_asked_for() {
    let mut rig = Rig::new().synced();
    let shown = |rig: &Rig| {
        let latest = rig.latest();
        let intervals = rig.json("store/intervals.json")["activities"].take();
        let long = row(&latest["recent_activities"], "name", "Long ride");
        [intervals, long["terrain_summary"].clone(), long["chat_notes"].clone()]
    };
    let before = shown(&rig);
    assert!(before.iter().all(|part| !part.is_null()), "{before:?}");
    rig.service.account(|it| it.activities.iter_mut().for_each(|row| row["hidden"] = json!(true)));
    rig.service.take_requests();
    // By then, messages are due again.
    rig.wait_minutes(7 * 60);
    assert_eq!(rig.sync().stderr, "");
    assert_eq!(rig.count_requests(["/activity/", "intervals=true"]), [0, 0]);
    assert_eq!(shown(&rig), before);
}

#[test]
fn intervals_are_asked_for_singly_if_the_service_has_no_call_for_several() {
    let rig = Rig::new();
    rig.service.add_fault("/activities/", Fault::Status(404), ALWAYS);
    assert_eq!(rig.sync().stderr, "");
    let activities = rig.service.account(|account| account.activities.len());
    assert_eq!(rig.count_requests(["/intervals"]), [activities]);
    assert_eq!(
        rig.json("store/intervals.json")["activities"].as_array().unwrap().len(),
        activities
    );
}

#[test]
fn an_activity_not_yet_analysed_is_asked_for_again_without_a_needless_write() {
    let rig = Rig::new();
    let id = rig.edit_newest(json!({}));
    set_intervals(&rig, &id, 0);
    let mut rig = rig.synced();
    let before = rig.stored();
    for (minutes, asked) in [(5, 0), (15, 1)] {
        rig.wait_minutes(minutes);
        rig.sync();
        assert_eq!(rig.count_requests(["intervals=true"]), [asked]);
        assert!(rig.stored() == before);
    }
    set_intervals(&rig, &id, 2);
    rig.sync();
    assert_eq!(interval_count(&rig, &id), 2);
}

#[test]
fn a_recording_that_is_gone_is_not_asked_for_again() {
    let mut rig = Rig::new();
    rig.service.add_fault("/streams", Fault::Status(410), ALWAYS);
    rig.sync();
    assert_eq!(
        row(&rig.latest()["recent_activities"], "type", "Ride")["terrain_error"],
        "http_410"
    );
    rig.service.clear_faults();
    rig.service.take_requests();
    rig.wait_minutes(24 * 60);
    rig.sync();
    assert_eq!(rig.count_requests(["/streams"]), [0]);
}

#[test]
fn messages_that_cannot_be_read_say_so_beside_those_held() {
    let mut rig = Rig::new().synced();
    rig.wait_minutes(6 * 60);
    rig.service.add_fault("/messages", Fault::Status(500), ALWAYS);
    rig.sync();
    let latest = rig.latest();
    let ride = row(&latest["recent_activities"], "chat_notes_status", "unavailable");
    assert_eq!(ride["chat_notes"], json!(["Ate every half hour and finished strong."]));
}

#[test]
fn a_route_is_downloaded_without_the_key_until_it_arrives() {
    let rig = Rig::new();
    rig.service.add_fault("/attachments/", Fault::Status(503), ALWAYS);
    rig.sync().says(0, &["two-hills.gpx", "HTTP 503"]);
    assert_eq!(route(&rig).as_object().unwrap().keys().collect::<Vec<_>>(), ["error"]);
    assert_eq!(rig.latest()["race_calendar"]["next_race"]["has_terrain"], false);

    rig.service.clear_faults();
    rig.sync();
    assert_eq!(route(&rig)["total_distance_km"], 118);
    assert!(
        rig.service
            .take_requests()
            .iter()
            .all(|request| request.with_key != request.line.contains("/attachments/"))
    );
    assert!(
        rig.stored()
            .values()
            .all(|bytes| !String::from_utf8_lossy(bytes).contains("/attachments/"))
    );
}

#[test]
fn a_broken_or_endless_route_file_costs_only_that_route() {
    for (fault, cause) in
        [(Fault::Body("<gpx><trk><trkseg>".into()), "XML"), (Fault::Endless, "32 MB")]
    {
        let rig = Rig::new();
        rig.service.add_fault("/attachments/", fault, ALWAYS);
        rig.sync().says(0, &["two-hills.gpx", cause]);
        assert!(route(&rig)["error"].as_str().unwrap().contains(cause));
        rig.service.take_requests();
        rig.sync();
        assert_eq!(rig.count_requests(["GET"]), [4]);
    }
}
