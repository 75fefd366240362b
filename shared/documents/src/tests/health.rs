use feedzone_analysis::body::health::*;
use feedzone_analysis::{Source, StaleSource};
use serde_json::{Value, json};

use crate::testing::{Case, Published, check, written};

fn health(case: &Case) -> Value {
    written(&case.run(HealthContext::of))
}

#[test]
fn an_illness_that_began_earlier_is_found_and_is_no_session() {
    let illness =
        json!({"category": "SICK", "end": "2026-03-12T00:00:00", "name": " Flu ", "load": 50});
    let latest =
        Case::on("2026-03-10").event(-8, illness).event(0, json!({"category": "INJURED"})).latest();
    let marker = json!({"start_date": "2026-03-02", "end_date": "2026-03-11", "name": "Flu",
        "description": "<absent>", "days_since_end": "<absent>"});
    let expected = json!({"current": [marker, {"category": "INJURED"}], "marker_active": true,
        "recent_marker": false, "clarification_required": true});
    check(&latest["health_context"], expected);
    let expected = json!({"data_quality": {"planned_workouts_7d": 0}, "consistency_index": null,
        "phase_detection": {"basis": {"stream_2": {"plan_coverage_current_week": 0}}}});
    check(&latest["derived_metrics"], expected);
}

#[test]
fn markers_are_sorted_and_forgotten_after_two_weeks() {
    let sick = |id: Option<i64>| json!({"category": "SICK", "id": id});
    let case = Case::new()
        .event(-15, sick(Some(1)))
        .event(-14, sick(None))
        .event(-14, sick(Some(99)))
        .event(-14, sick(Some(100)))
        .event(-14, json!({"category": "INJURED", "id": 500}))
        .event(3, sick(Some(2)));
    let recent = json!([{"event_id": 500, "days_since_end": 14}, {"event_id": 100}, {"event_id": 99}, {"event_id": null}]);
    check(
        &health(&case),
        json!({"recent": recent, "upcoming": [{"event_id": 2}], "recent_marker": true}),
    );
    let upcoming = Case::new().event(1, sick(Some(1)));
    check(&health(&upcoming), json!({"clarification_required": false}));
}

#[test]
fn an_unreachable_calendar_proves_nothing() {
    let mut case = Case::new().event(-400, json!({"category": "INJURED", "end": "2026-06-01"}));
    check(&health(&case), json!({"source_status": "ok", "lookback_days": 365, "current": []}));
    case.stale.push(StaleSource { source: Source::Events, failing_since: Default::default() });
    let expected = json!({"source_status": "partial", "lookback_days": 14, "current": [{}],
        "marker_active": "<absent>", "recent_marker": "<absent>", "clarification_required": true});
    check(&health(&case), expected);
}

#[test]
fn an_injury_rating_outlasts_a_day_without_one() {
    let rated = |today: Value| {
        health(
            &Case::new().wellness(-1, json!({"injury": 3})).wellness(0, json!({"injury": today})),
        )
    };
    let stale = json!({"value": 3, "freshness": "stale", "days_old": 1});
    check(&rated(json!(null)), json!({"wellness_injury": stale, "clarification_required": false}));
    check(&rated(json!(1)), json!({"wellness_injury": "<absent>"}));
    check(&rated(json!(3)), json!({"clarification_required": true}));
}
