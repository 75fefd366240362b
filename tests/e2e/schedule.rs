//! What each run of a day asks for and writes, and whose day it is.

use serde_json::json;

use crate::rig::{DOCUMENTS, Rig, bare_account, row};

#[test]
fn a_quiet_run_makes_four_requests_and_writes_nothing() {
    let mut rig = Rig::new().synced();
    let before = rig.stored();
    assert!(DOCUMENTS.iter().all(|name| before.contains_key(*name)));
    rig.wait_minutes(359);
    assert!(rig.sync().stdout.starts_with("Nothing new"));
    assert_eq!(rig.count_requests(["GET", "fields="]), [4, 2]);
    assert!(rig.stored() == before);
}

#[test]
fn the_heartbeat_renews_the_time_and_reads_new_comments() {
    let mut rig = Rig::new().synced();
    let id = rig.service.account(|account| {
        let (id, messages) = account.messages.iter_mut().next().unwrap();
        *messages = json!([{"content": null, "text": "Later"}, {"content": " ", "text": null}]);
        id.clone()
    });
    rig.wait_minutes(360);
    rig.sync();
    assert_eq!(rig.count_requests(["GET", "/messages"]), [5, 1]);
    let latest = rig.latest();
    assert_eq!(latest["metadata"]["last_updated"], "2026-03-10T17:00:00Z");
    assert_eq!(row(&latest["recent_activities"], "id", id)["chat_notes"], json!(["Later"]));
}

#[test]
fn a_new_ride_costs_its_own_details_and_the_curves() {
    let mut rig = Rig::new().synced();
    rig.service.account(|account| {
        let id = account.activities[0]["id"].as_str().unwrap().to_owned();
        account.add_copy(&id, "i2").unwrap()["start_date_local"] = json!("2026-03-10T11:10:00");
    });
    rig.wait_minutes(60);
    rig.sync();
    assert_eq!(
        rig.count_requests(["GET", "-curves", "/activities/i2?", "/i2/streams"]),
        [9, 3, 1, 1]
    );
    assert_eq!(rig.json("store/intervals.json")["activities"][0]["activity_id"], "i2");
}

#[test]
fn the_first_run_of_the_day_sees_an_edit_of_any_age() {
    let mut rig = Rig::new().synced();
    let late = json!({"id": "i3", "type": "Run", "start_date_local": "2025-12-20T09:00:00", "icu_training_load": 44});
    rig.service.account(|account| account.activities.push(late));
    let load = |rig: &Rig| {
        row(&rig.json("store/history.json")["daily_90d"], "date", "2025-12-20")["total_tss"].clone()
    };
    rig.wait_minutes(60);
    rig.sync();
    assert_eq!(load(&rig), 0);
    rig.wait_minutes(13 * 60);
    rig.sync();
    assert_eq!(load(&rig), 44);
    assert_eq!(rig.count_requests(["/folders", "/streams", "/attachments"]), [1, 0, 0]);
}

#[test]
fn a_changed_setting_is_news() {
    let mut rig = Rig::with(bare_account()).synced();
    let last_week = |rig: &Rig| {
        rig.json("store/history.json")["weekly_180d"].as_array().unwrap().last().unwrap()["week_start"].clone()
    };
    assert_eq!(last_week(&rig), "2026-03-09");
    rig.set("WEEK_START", "Sunday");
    rig.sync();
    assert_eq!(last_week(&rig), "2026-03-08");
}

#[test]
fn today_is_the_athletes_in_every_window() {
    for (zone, now, today, week_start) in [
        ("America/Los_Angeles", "2026-03-11T02:00:00Z", "2026-03-10", "2026-03-09"),
        ("Pacific/Auckland", "2026-03-10T19:00:00Z", "2026-03-11", "2026-03-09"),
        ("America/Los_Angeles", "2026-03-09T02:00:00Z", "2026-03-08", "2026-03-02"),
        ("Pacific/Kiritimati", "2026-03-08T10:00:00Z", "2026-03-09", "2026-03-09"),
        ("Nowhere/Land", "2026-03-10T23:59:00-05:00", "2026-03-11", "2026-03-09"),
    ] {
        let mut account = bare_account();
        account.athlete["timezone"] = json!(zone);
        for day in 7..=12 {
            account.wellness.push(json!({"id": format!("2026-03-{day:02}"), "restingHR": 50}));
            account.events.push(json!({"id": day, "category": "RACE_C", "start_date_local": format!("2026-03-{day:02}T00:00:00")}));
        }
        let mut rig = Rig::with(account);
        rig.now = now.parse().unwrap();
        assert_eq!(rig.sync().stderr.contains("time zone"), zone == "Nowhere/Land");
        let (latest, history) = (rig.latest(), rig.json("store/history.json"));
        for date in [
            &latest["current_status"]["current_metrics"]["date"],
            &latest["race_calendar"]["next_race"]["date"],
            &latest["planned_workouts"][0]["date"],
            &history["daily_90d"][89]["date"],
        ] {
            assert_eq!(date, today, "{zone} at {now}");
        }
        assert_eq!(
            history["weekly_180d"].as_array().unwrap().last().unwrap()["week_start"],
            week_start
        );
    }
}

#[test]
fn the_runners_timezone_changes_nothing() {
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..6 {
        let mut account = bare_account();
        account.athlete["timezone"] =
            json!(random.choice(["Asia/Tokyo", "America/St_Johns", "Europe/Oslo"]));
        account.wellness = crate::rig::small_account().wellness;
        let mut rig = Rig::with(account);
        rig.wait_minutes(random.i64(-1440..1440));
        rig.sync();

        let offset = chrono::FixedOffset::east_opt(random.i32(-12..=14) * 3600).unwrap();
        rig.set("TZ", &format!("RUN{:+}", -offset.local_minus_utc() / 3600));
        rig.set("FEEDZONE_NOW", &rig.now.with_timezone(&offset).to_rfc3339());
        rig.run(&["sync", "--out", "elsewhere"]).succeeded();
        let mut elsewhere = crate::rig::files_under(&rig.path("elsewhere"));
        elsewhere.retain(|path, _| !path.ends_with("lock"));
        assert!(elsewhere == rig.stored(), "{} at {offset}", rig.now);
    }
}

#[test]
fn another_account_does_not_inherit_the_cache() {
    let rig = Rig::new().synced();
    rig.service.account(|account| {
        account.athlete["icu_activated"] = json!("2025-01-01T00:00:00.000+00:00");
        account.wellness.retain(|day| day["id"].as_str().unwrap() >= "2026-03-01");
    });
    rig.sync();
    assert_eq!(
        row(&rig.json("store/history.json")["daily_90d"], "date", "2026-01-05")["hrv"],
        json!(null)
    );
}
