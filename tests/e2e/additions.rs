//! The keys of newer Section 11 that need a whole sync: recordings against plans, and freshness.

use feedzone_standins::intervals::Fault;
use serde_json::json;

use crate::documents::differences;
use crate::rig::{ALWAYS, Rig, bare_account, parse, recorded};

/// The file without the count of requests and the times of fetching, which no two runs share.
pub(crate) fn without_bookkeeping(path: &str, bytes: &[u8]) -> Vec<u8> {
    if !path.ends_with("latest.json") {
        return bytes.to_vec();
    }
    let mut latest = parse(bytes);
    let freshness = &mut latest["source_freshness"];
    freshness["budget"].take();
    for source in freshness["sources"].as_object_mut().unwrap().values_mut() {
        source["last_success_at"].take();
    }
    latest.to_string().into_bytes()
}

#[test]
#[ignore = "needs ../shared"]
fn a_recorded_ride_is_held_against_its_plan() {
    let path = recorded("responses/athlete-d/paired-sweet-spot-watts.json");
    let pair = parse(&std::fs::read(path).unwrap());
    let watts: Vec<f64> = serde_json::from_value(pair["streams"]["watts"].clone()).unwrap();
    let mut account = bare_account();
    // The recording has no `time`, so each sample is taken to be a second.
    let streams = json!([{"type": "watts", "data": watts},
        {"type": "time", "data": (0..watts.len()).collect::<Vec<_>>()}]);
    account.streams.insert(pair["activity"]["id"].as_str().unwrap().into(), streams);
    account.activities.push(pair["activity"].clone());
    account.events.push(pair["event"].clone());
    let mut rig = Rig::with(account);
    rig.now = "2026-07-29T12:00:00Z".parse().unwrap();
    rig.sync();

    // The first rep, the warm-up, two rests and the cool-down were all too easy: five steps of eight.
    let found = rig.latest()["recent_activities"][0]["interval_data"]["plan_match"].take();
    assert_eq!([&found["status"], &found["issues"][0]], ["not_followed", "most_steps_disagree"]);

    rig.service.account(|account| {
        let steps = &mut account.events[0]["workout_doc"]["steps"];
        for easy in ["/0/power", "/1/steps/1/power", "/2/power"] {
            steps.pointer_mut(easy).unwrap().take();
        }
    });
    rig.sync();
    let ride = &rig.latest()["recent_activities"][0];
    assert_eq!(ride["interval_data"]["plan_match"]["status"], "partly_followed");
    let steps = ride["interval_data"]["plan_match"]["steps"].as_array().unwrap();
    assert_eq!(steps.len(), 8);
    // Three times 12 minutes at 255 to 275 W, every 16 minutes from the 12th.
    for (rep, start) in [(1, 720), (3, 1680), (5, 2640)] {
        let mean = watts[start..start + 720].iter().sum::<f64>() / 720.0;
        assert_eq!([&steps[rep][0], &steps[rep][1]], [&json!(720), &json!([255, 275])]);
        assert!((steps[rep][2].as_f64().unwrap() - mean).abs() < 2.0, "{steps:?} against {mean}");
        assert_eq!(steps[rep][3], (255.0..=275.0).contains(&mean));
    }
    let best = watts.windows(300).map(|five| five.iter().sum::<f64>() / 300.0).fold(0.0, f64::max);
    assert_eq!(ride["power_curve"]["300"], best.round());
    assert_eq!(ride["plan_pairing"]["duration"]["delta_s"], 4121 - 4200);
}

#[test]
fn an_edited_plan_is_measured_again_and_nothing_else_is() {
    let mut rig = Rig::new().synced();
    let newest = |rig: &Rig| rig.latest()["recent_activities"][0].take();
    assert_eq!(newest(&rig)["interval_data"]["plan_match"]["status"], "followed");
    let plan = newest(&rig)["plan_pairing"].take();
    let edit = |rig: &Rig, key: &str, value| {
        rig.service.account(|account| {
            let id = &account.activities[0]["paired_event_id"];
            account.events.iter_mut().find(|event| event["id"] == *id).unwrap()[key] = value;
        });
        rig.sync();
        let is_same = newest(rig)["plan_pairing"]["definition_key"] == plan["definition_key"];
        (rig.count_requests(["/streams"]), is_same)
    };
    rig.wait_minutes(5);
    assert_eq!(edit(&rig, "name", json!("Renamed")), ([0], true));
    let seconds = &plan["plan"]["duration_s"];
    let harder = json!({"duration": seconds, "steps": [{"duration": seconds, "power": {"units": "w", "value": 900}}]});
    assert_eq!(edit(&rig, "workout_doc", harder), ([1], false));
    assert_eq!(
        newest(&rig)["interval_data"]["plan_match"]["issues"],
        json!(["most_steps_disagree"])
    );
}

#[test]
fn the_files_tell_of_the_run_that_wrote_them() {
    let mut rig = Rig::new();
    rig.service.add_fault("/streams", Fault::Status(400), ALWAYS);
    rig.sync();
    let [sent] = rig.count_requests(["GET /api"]);
    let first = json!({"export_freshness": {"mode": "manual", "expected_update_by": "2026-03-11T11:00:00Z"},
        "source_freshness": {"budget": {"requests_this_run": sent, "capacity_status": "unknown"},
            "sources": {"activity_streams": {"status": "unavailable", "snapshot_present": false}}}});
    assert_eq!(differences(&first, Some(&rig.latest()), ""), [""; 0]);

    rig.service.clear_faults();
    rig.service.add_fault("/wellness", Fault::Status(400), ALWAYS);
    rig.set("GITHUB_EVENT_NAME", "schedule");
    rig.wait_minutes(60);
    rig.sync();
    let second = json!({"export_freshness": {"mode": "hosted_scheduled", "reason": "cadence"},
        "source_freshness": {"warnings": [{"code": "source_stale", "since": "2026-03-10T12:00:00Z"}], "sources": {
            "wellness": {"status": "stale", "reason": "refresh_failed", "last_success_at": "2026-03-10T11:00:00Z"},
            "history": {"status": "fresh", "last_success_at": "2026-03-10T11:00:00Z"},
            "activity_streams": {"status": "fresh", "last_success_at": "2026-03-10T12:00:00Z"}}}});
    assert_eq!(differences(&second, Some(&rig.latest()), ""), [""; 0]);
}

#[test]
fn a_main_sport_is_checked_and_reported() {
    let rig = Rig::new();
    rig.write("store/feedzone.toml", r#"report_main_sports = ["bike"]"#);
    rig.run(&["sync"]).says(2, &["report_main_sports", "cycling"]);
    rig.write("store/feedzone.toml", r#"report_main_sports = ["cycling", "rowing"]"#);
    rig.sync();
    let selected = rig.latest()["derived_metrics"]["report_intensity_7d"]["selected"].take();
    assert_eq!((&selected["cycling"], selected.get("rowing")), (&json!("plte"), None));
}
