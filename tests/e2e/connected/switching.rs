//! Races, illnesses and holidays outlast a change of calendar.

use feedzone_standins::signed_in::Fault;
use serde_json::{Value, json};

use super::assert_says;
use crate::rig::{KEY, Rig};

fn race() -> Value {
    json!({"date": "2026-04-12", "name": "Spring 10K", "type": "Run", "category": "RACE_A"})
}

fn apply(rig: &Rig, request: Value) {
    rig.write("request.json", request.to_string());
    rig.run(&["apply", "request.json", "--confirm"]).succeeded();
}

fn add_a_race_an_illness_and_a_workout(rig: &Rig) {
    let flu =
        json!({"date": "2026-03-10", "end_date": "2026-03-12", "name": "Flu", "category": "SICK"});
    apply(
        rig,
        json!([race(), flu, {"date": "2026-03-14", "name": "Tempo", "description": "- 30m 80%"}]),
    );
    assert_eq!(shown(rig), ([1, 1], true));
}

/// How many races and current illnesses there are, and whether the workout counts.
fn shown(rig: &Rig) -> ([usize; 2], bool) {
    let latest = rig.latest();
    let count = |list: &Value| list.as_array().unwrap().len();
    let lists = [&latest["race_calendar"]["all_races"], &latest["health_context"]["current"]];
    (lists.map(count), latest["planned_workouts"].to_string().contains("Tempo"))
}

#[test]
fn races_and_illness_outlast_a_change_of_calendar() {
    let mut rig = Rig::without_intervals();
    add_a_race_an_illness_and_a_workout(&rig);
    let _google = rig.connect_google();
    rig.sync();
    assert_eq!(shown(&rig), ([1, 1], false));
    assert_says(std::fs::read_to_string(rig.path("store/plan.ics")).unwrap(), &["Spring 10K"]);
    apply(&rig, json!([race()]));
    assert_eq!(shown(&rig), ([1, 1], false));

    rig.set("INTERVALS_KEY", KEY);
    rig.sync();
    assert_eq!(shown(&rig), ([1, 1], false));
    // A race that was entered again and then deleted stays deleted.
    apply(&rig, json!([race()]));
    apply(&rig, json!([{"action": "delete", "date": "2026-04-12", "name": "Spring 10K"}]));
    assert_eq!(shown(&rig), ([0, 1], false));
    std::fs::remove_file(rig.path("store/.feedzone/calendar.json")).unwrap();
    rig.sync();
    assert_eq!(shown(&rig), ([0, 0], false));
}

#[test]
fn races_outlast_leaving_google_even_when_it_can_no_longer_be_read() {
    for next in ["intervals", "outlook"] {
        let mut rig = Rig::with(crate::rig::bare_account());
        let (google, _outlook) = (rig.connect_google(), rig.connect_outlook());
        rig.write("store/feedzone.toml", "calendar = \"google\"");
        add_a_race_an_illness_and_a_workout(&rig);
        google.add_fault("/events", Fault::Status(404), usize::MAX);
        rig.run(&["sync", "--generate-history"]).succeeded();

        rig.write("store/feedzone.toml", format!("calendar = \"{next}\""));
        rig.sync().says(0, &["another calendar", "(1) no longer count"]);
        assert_eq!(shown(&rig), ([1, 1], false), "{next}");
        rig.wait_minutes(24 * 60);
        rig.sync();
        assert_eq!(shown(&rig), ([1, 1], false), "{next}");
    }
}

#[test]
fn the_store_takes_over_the_races_of_a_calendar_that_is_disconnected() {
    let mut rig = Rig::without_intervals();
    let _google = rig.connect_google();
    add_a_race_an_illness_and_a_workout(&rig);
    rig.connect(&["google", "--off"]).succeeded();
    rig.sync();
    assert_eq!(shown(&rig), ([1, 1], false));
    apply(
        &rig,
        json!([{"action": "move", "date": "2026-04-12", "name": "Spring 10K", "to": "2026-04-19"}]),
    );
    assert_eq!(rig.latest()["race_calendar"]["all_races"][0]["date"], "2026-04-19");
}
