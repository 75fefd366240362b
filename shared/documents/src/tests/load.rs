use serde_json::{Value, json};

use crate::testing::{Case, Published, check};

fn metrics(case: &Case) -> Value {
    case.latest()["derived_metrics"].take()
}

#[test]
fn a_week_by_hand() {
    // 430 in 7 days and 1500 in 28. The mean is 61.43 and the deviation 53.36.
    let case = Case::new().activity(-27, json!({"load": 1070})).loads(&[60, 0, 95, 45, 0, 150, 80]);
    let expected = json!({"monotony": 1.15, "monotony_interpretation": "normal", "strain": 494,
        "stress_tolerance": 4.3, "acwr": 1.15, "acwr_interpretation": "optimal",
        "acwr_start_of_day": {"value": 0.99}, "tss_7d_total": 430, "tss_28d_total": 1500});
    check(&metrics(&case), expected);
}

#[test]
fn the_ratio_needs_three_weeks_of_history() {
    let began = |day| metrics(&Case::new().activity(day, json!({"load": 50})));
    check(
        &began(-19),
        json!({"acwr": null, "acwr_start_of_day": {"value": null}, "data_quality": {"history_days": 20}}),
    );
    check(&began(-20), json!({"acwr": 0, "acwr_interpretation": "undertraining"}));
    check(&began(-28), json!({"acwr": null}));
}

#[test]
fn equal_days_have_no_monotony() {
    let case = (-6..=0).fold(Case::new(), |case, day| case.activity(day, json!({"load": 0.1})));
    check(
        &metrics(&case),
        json!({"monotony": null, "strain": null, "monotony_interpretation": null}),
    );
}

#[test]
fn of_equal_sports_the_last_trained_is_primary() {
    let swim = Case::new().activity(-2, json!({"sport": "OpenWaterSwim", "load": 40}));
    check(&metrics(&swim), json!({"primary_sport": "swim", "multi_sport_detected": false}));
    let tied = swim
        .activity(-1, json!({"sport": "Run", "load": 40}))
        .activity(0, json!({"sport": "Swim"}));
    check(&metrics(&tied), json!({"primary_sport": "run", "primary_sport_monotony": null}));
}

#[test]
fn an_activity_that_strava_hides_is_no_rest_day() {
    let stub = || json!({"sport": null, "source": "STRAVA"});
    let case = Case::new()
        .activity(-1, stub())
        .activity(-1, json!({"sport": "Run", "load": 35}))
        .wellness(-1, json!({"atl_load": 103}));
    let latest = case.latest();
    let expected = json!({"tss_7d_total": 103, "primary_sport_tss_7d": 35, "data_quality": {"strava_stubs_28d": 1}});
    check(&latest["derived_metrics"], expected);
    assert!(
        latest["derived_metrics"]["data_quality"]["strava_stubs_note"]
            .as_str()
            .unwrap()
            .contains("Strava")
    );
    check(
        &latest["summary"]["by_activity_type"],
        json!({"Unknown": {"count": 1, "tss": 68}, "Run": {"tss": 35}}),
    );
    check(
        &case.history()["daily_90d"][88],
        json!({"total_tss": 103, "activity_types": "Run, Unknown"}),
    );

    let today = |counted: u32| {
        let case = Case::new().activity(0, stub()).event(0, json!({"load": 60}));
        metrics(&case.wellness(0, json!({"atl_load": counted})))
    };
    check(&today(140), json!({"tss_7d_total": 80, "primary_sport": null}));
    check(&today(50), json!({"tss_7d_total": 0}));
}

#[test]
fn other_sports_do_not_inflate_monotony() {
    let walk = || json!({"sport": "Walk", "load": 30});
    let case =
        Case::new().loads(&[60, 0, 90, 60, 0, 120, 90]).activity(-5, walk()).activity(-2, walk());
    // 60 / sqrt(2100), and 68.57 / 33.38.
    let expected = json!({"primary_sport": "cycling", "primary_sport_tss_7d": 420, "effective_monotony": 1.31,
        "monotony_interpretation": "normal (primary sport 1.31, total 2.05 inflated by multi-sport)", "strain": 984});
    check(&metrics(&case), expected);
}
