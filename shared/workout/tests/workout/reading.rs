//! Estimates, previews, printing and pace. Expected values are worked by hand.

use feedzone_model::DistanceUnit;
use feedzone_workout::{Context, Estimate, check, format_pace, parse_pace};

use crate::athlete;

#[track_caller]
fn estimates(context: &Context, text: &str, seconds: u32, load: Option<f64>, metres: Option<f64>) {
    let found = check(text, context).estimate;
    let found = Estimate { distance: found.distance.map(f64::round), ..found };
    assert_eq!(found, Estimate { moving_time: Some(seconds), load, distance: metres }, "{text}");
}

#[test]
fn an_hour_at_threshold_is_100() {
    for text in ["- 1h 100%", "- 60m 250w", "4x\n- 15m 90-110%", "- 1h 100% LTHR"] {
        estimates(&athlete("Ride"), text, 3600, Some(100.0), None);
    }
    estimates(&athlete("Run"), "- 14.4km 4:10/km Pace", 3600, Some(100.0), Some(14_400.0));
    estimates(&athlete("Swim"), "- 4500mtr 100% Pace", 3600, Some(100.0), Some(4500.0));
}

#[test]
fn easier_hours_follow_each_sports_curve() {
    estimates(&athlete("Ride"), "- 1h 80%", 3600, Some(64.0), None);
    estimates(&athlete("Run"), "- 1h 80% Pace", 3600, Some(64.0), Some(11_520.0));
    estimates(
        &athlete("Swim"),
        "- 1h 80% Pace\n- 1m intensity=rest",
        3660,
        Some(51.0),
        Some(3600.0),
    );
}

#[test]
fn what_cannot_be_known_is_absent() {
    let unknown = Context::default();
    estimates(&unknown, "- 1h 80%", 3600, Some(64.0), None);
    estimates(&unknown, "- 1h 200w", 3600, None, None);
    estimates(&unknown, "- 1h freeride", 3600, None, None);
    estimates(&athlete("Ride"), "- 1h 50%\n- 4m 90% MMP 4m", 3840, None, None);
    estimates(&athlete("Run"), "- 10km Z2 HR", 1200, None, Some(10_000.0));
    assert_eq!(check("Rest day", &unknown).estimate, Estimate::default());
}

#[test]
fn previews_are_in_the_athletes_units() {
    let describe = |context: &Context, text| check(text, context).workout.describe(context);
    assert_eq!(
        describe(
            &athlete("Ride"),
            "Warmup\n- 1h5m ramp 40-60%\n\n4x\n- 4m 110% 95rpm\n- Easy 90s Z2"
        ),
        [
            "Warm-up: 1 h 5 min from 100 to 150 W",
            "4 x (4 min at 275 W and 95 rpm, Easy: 1 min 30 s at 138-187 W)"
        ]
    );
    let mut run = athlete("Run");
    let text = "- 800mtr 80-100% Pace\n- 5m 90% LTHR";
    assert_eq!(describe(&run, text), ["800 m at 4:10-5:13/km", "5 min at 153 bpm"]);
    run.units.distance = DistanceUnit::Imperial;
    assert_eq!(describe(&run, "- 1mi 5:00/km Pace"), ["1 mi at 8:03/mi"]);
    assert_eq!(describe(&Context::default(), "- 5m ramp 50-70%"), ["5 min from 50 to 70% of FTP"]);
}

#[test]
fn printing_gives_the_known_spellings() {
    let text =
        "Hills\n\nwarmup\n-10' 50%-60%\nMind the gravel\n\nClimb 3X\n- Up 90s z4 hr\n- 400 meters";
    assert_eq!(
        check(text, &athlete("Ride")).workout.to_string(),
        "Hills\n\nWarmup\n- 10m 50-60%\n\nMind the gravel\n\nClimb 3x\n- Up 1m30s Z4 HR\n- 400mtr"
    );
}

#[test]
fn the_text_to_send_has_plain_ends_and_spaces() {
    let plain = "Côte 3x\n- 5m 100%\n\n- 5m 50%";
    let saved = "\u{feff}Côte 3x \r\n-\u{a0}5m\t100%\u{200b}\r\n\u{202f}\r- 5m 50%\r\n";
    assert_eq!(check(saved, &athlete("Ride")), check(plain, &athlete("Ride")));
    assert_eq!(check(plain, &athlete("Ride")).text, plain);
}

#[test]
fn pace_is_metres_a_second() {
    let cases = [
        ("5:00/km", 3.3333),
        (" 4:10 min/KM", 4.0),
        ("8:00/mi", 3.3528),
        ("1:20/100m", 1.25),
        ("1:20 /100 yd", 1.143),
        ("2:05/500m", 4.0),
    ];
    for (text, speed) in cases {
        assert!((parse_pace(text).unwrap() - speed).abs() < 1e-4, "{text}");
    }
    for text in ["4:30", "4.5/km", "4:60/km", "4:5/km", "0:00/km", "-4:30/km", "4:30/m", ""] {
        assert_eq!(parse_pace(text), None, "{text}");
    }
    assert_eq!(format_pace(4.0, "Run", Some("MINS_KM")).unwrap(), "4:10/km");
    assert_eq!(format_pace(4.0, "Run", Some("MINS_MILE")).unwrap(), "6:42/mi");
    assert_eq!(format_pace(1.25, "Swim", Some("SECS_100M")).unwrap(), "1:20/100m");
    assert_eq!(format_pace(4.0, "Rowing", None).unwrap(), "2:05/500m");
    assert_eq!(format_pace(3.336, "Run", None).unwrap(), "5:00/km");
    assert_eq!(
        [0.0, -1.0, f64::NAN].map(|speed| format_pace(speed, "Run", None)),
        [None, None, None]
    );
}
