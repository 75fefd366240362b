//! A store holds one athlete.

use serde_json::json;

use crate::recordings::Recording;
use crate::rig::{Rig, bare_account};

const STATE: &str = "store/.feedzone/state.json";

fn sign_in(rig: &mut Rig, key: &str, (id, opened): (&str, &str), ftp: u32) {
    rig.set("INTERVALS_KEY", key);
    rig.service.account(|account| {
        account.api_key = key.into();
        account.athlete = json!({"id": id, "timezone": "UTC", "icu_activated": opened,
            "sportSettings": [{"types": ["Ride"], "ftp": ftp}]});
    });
}

const FIRST: (&str, &str) = ("i1001", "2020-01-06T09:00:00.000+00:00");
const SECOND: (&str, &str) = ("i2002", "2023-05-01T10:00:00.000+00:00");

fn used_store() -> Rig {
    let mut rig = Rig::with(bare_account());
    sign_in(&mut rig, "firstkey", FIRST, 250);
    rig.sync();
    rig.wait_minutes(24 * 60);
    rig
}

#[test]
fn another_athletes_key_stops_every_command_that_writes() {
    let mut rig = used_store();
    let ride = Recording::new("2026-03-09T09:00:00Z", "Ride", 30).fit();
    rig.write("ride.fit", &ride);
    rig.write("store/inbox/ride.fit", &ride);
    sign_in(&mut rig, "secondkey", (SECOND.0, FIRST.1), 180);
    let before = rig.stored();
    for command in [
        "sync",
        "sync --generate-history",
        "import ride.fit",
        "coach checkin --minutes 30 --effort 3 --confirm",
        "coach today --confirm",
        "push --name Easy --date 2026-03-12 --confirm",
        "undo --confirm",
        "connect garmin --off",
        "share --rotate",
    ] {
        let ran = rig.run(&command.split(' ').collect::<Vec<_>>());
        let told = format!("{ran:?}");
        assert!(ran.code == 2 && told.contains("another athlete"), "{command}: {told}");
        assert!(told.contains("switch_account") && rig.stored() == before, "{command}");
    }
    assert!(rig.service.take_requests().iter().all(|request| request.line.starts_with("GET")));
}

#[test]
fn a_new_key_of_the_same_athlete_works_and_a_switch_can_be_meant() {
    let mut rig = used_store();
    sign_in(&mut rig, "renewedkey", FIRST, 250);
    rig.sync();
    // The same key may lead elsewhere, as a coach's does.
    sign_in(&mut rig, "renewedkey", SECOND, 260);
    let told = rig.run(&["sync"]).says(2, &["another athlete", "--out"]).stderr;
    let setting = &told[told.find("switch_account").unwrap()..][..25];
    rig.write("store/feedzone.toml", setting);
    rig.sync();
    let outdoor = json!({"2026-03-10": 250, "2026-03-11": 260});
    assert_eq!(rig.json("store/ftp_history.json")["outdoor"], outdoor);

    sign_in(&mut rig, "thirdkey", ("i3003", FIRST.1), 100);
    rig.run(&["sync"]).says(2, &["another athlete"]);
}

#[test]
fn a_store_that_does_not_name_its_owner_yet_is_guarded_too() {
    let mut rig = used_store();
    let mut state = rig.json(STATE);
    state.as_object_mut().unwrap().remove("owner").unwrap();
    rig.write(STATE, state.to_string());
    let before = rig.stored();
    sign_in(&mut rig, "secondkey", SECOND, 180);
    rig.run(&["sync"]).says(2, &["another athlete"]);
    assert!(rig.stored() == before);
    sign_in(&mut rig, "firstkey", FIRST, 250);
    rig.sync();
    assert!(rig.json(STATE)["owner"].is_object());
}

#[test]
fn another_athletes_section_11_folder_is_not_adopted() {
    let mut rig = Rig::with(bare_account());
    rig.write("store/latest.json", r#"{"athlete_profile": {"platform_activated": "2020-01-06"}}"#);
    rig.write("store/ftp_history.json", r#"{"outdoor": {"2025-11-01": 240}}"#);
    rig.write("store/inbox/ride.fit", Recording::new("2026-03-09T09:00:00Z", "Ride", 30).fit());
    let before = rig.stored();
    sign_in(&mut rig, "secondkey", SECOND, 180);
    for command in
        ["sync", "import store/inbox/ride.fit", "push --name Easy --date 2026-03-12 --confirm"]
    {
        let ran = rig.run(&command.split(' ').collect::<Vec<_>>());
        assert!(ran.code == 2 && format!("{ran:?}").contains("switch_account"), "{ran:?}");
        assert!(rig.stored() == before, "{command}");
    }
    sign_in(&mut rig, "firstkey", FIRST, 250);
    rig.sync();
    let outdoor = json!({"2025-11-01": 240, "2026-03-10": 250});
    assert_eq!(rig.json("store/ftp_history.json")["outdoor"], outdoor);
}
