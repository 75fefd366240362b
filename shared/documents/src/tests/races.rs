use serde_json::{Value, json};

use crate::testing::{Case, Published, check};

fn race(priority: &str) -> Value {
    json!({"category": format!("RACE_{priority}")})
}

fn race_week(case: &Case) -> Value {
    case.latest()["race_calendar"]["race_week"].take()
}

fn trained() -> Case {
    Case::new().wellness(-1, json!({"ctl": 50, "atl": 60}))
}

#[test]
fn within_a_day_priority_comes_before_the_start_time() {
    let case = Case::new()
        .event(0, json!({"category": "RACE_C", "start": "2026-06-20T08:00:00"}))
        .event(0, json!({"category": "RACE_A", "start": "2026-06-20T10:00:00", "sport": null, "distance": 0}))
        .event(-1, race("A"))
        .event(91, race("A"));
    let first = json!({"category": "RACE_A", "name": "Unnamed Race", "type": "Unknown", "days_until": 30,
        "start_time": "10:00", "indoor": "<absent>", "distance_meters": 0, "display": {"distance": null}});
    let calendar = case.latest()["race_calendar"].take();
    check(&calendar, json!({"next_race": first, "all_races": [first, {"category": "RACE_C"}]}));
    assert_eq!([&calendar["taper_alert"], &calendar["race_week"]], [&json!({"active": false}); 2]);
}

#[test]
fn the_length_of_the_race_sets_the_targets() {
    for (category, seconds, class, min, max, carbs) in [
        ("RACE_A", 0, "long_endurance", 10, 25, true),
        ("RACE_B", 0, "medium", 5, 15, false),
        ("RACE_A", 5399, "short_intense", 5, 15, false),
        ("RACE_A", 5400, "medium", 10, 20, true),
        ("RACE_B", 10800, "medium", 5, 15, true),
        ("RACE_B", 10801, "long_endurance", 5, 20, true),
    ] {
        let week =
            race_week(&trained().event(2, json!({"category": category, "moving_time": seconds})));
        let expected = json!({"event_duration_class": class, "tsb_target_range": {"min": min, "max": max},
            "carb_loading": {"active": carbs}});
        check(&week, expected);
    }
}

#[test]
fn the_projection_follows_the_calendar() {
    let case = trained()
        .event(0, json!({"load": 40}))
        .event(1, json!({"category": "RACE_A", "load": 300}));
    // CTL is 48.82 so far today, so a normal week is 341.7.
    let expected = json!({"projected_race_day_tsb": -1.1, "current_day": "D-1", "go_no_go": {"tsb_status": "flag"},
        "race_week_tss_budget": {"min": 137, "max": 188}, "today": {"load_target_tss": {"min": 0, "max": 10}}});
    check(&race_week(&case), expected);
    let alerts = json!([{"metric": "race_week_tsb", "threshold": "TSB target 10-25"},
        {"metric": "race_week", "value": 1, "threshold": "RACE_A within 7 days"}]);
    check(&case.latest()["alerts"], alerts);
}

#[test]
fn the_race_itself_changes_neither_projection_nor_spent_load() {
    let morning = trained().event(0, race("A")).loads(&[500, 100, 0, 0, 0, 0, 0, 20, 0]);
    let evening = morning.clone().activity(0, json!({"load": 200, "paired_event_id": 1}));
    for case in [morning, evening] {
        check(
            &race_week(&case),
            json!({"projected_race_day_tsb": -3.2, "race_week_tss_spent": 120}),
        );
        check(&case.latest()["readiness_decision"], json!({"race_day": true}));
    }
}

#[test]
fn without_fitness_there_is_no_budget_and_no_warning() {
    let case = Case::new().event(3, race("B")).event(10, race("A"));
    let expected = json!({"event_category": "RACE_B", "ctl_baseline": null, "projected_race_day_tsb": null,
        "race_week_tss_remaining": {"min": null, "max": null}, "go_no_go": {"tsb_status": null, "notes": []}});
    check(&race_week(&case), expected);
    check(
        &case.latest()["alerts"],
        json!([{"metric": "race_taper", "value": 10}, {"metric": "race_week"}]),
    );
}
