use serde_json::json;

use super::*;
use crate::testing::Case;

const HALF: f64 = MARATHON / 2.0;

fn seconds(from: (f64, f64), to: f64, miles: f64) -> f64 {
    let weekly_km = Some(miles * 1.609_344);
    Performance { metres: from.0, seconds: from.1 }.predict(to, weekly_km).unwrap().seconds
}

/// The worked values of the papers' formulas.
#[test]
fn one_race_gives_another() {
    // 10 km in 40:00 gives 1:28:15, and a half in 1:45:00 on 30 miles a week 3:54:10.
    assert_eq!(seconds((10_000.0, 2400.0), HALF, 30.0), 5295.0);
    assert_eq!(seconds((HALF, 6300.0), MARATHON, 30.0), 14_050.0);
    assert_eq!(seconds((MARATHON, 14_050.0), HALF, 30.0), 6300.0);
    assert_eq!(Performance { metres: HALF, seconds: 6300.0 }.predict(50_000.0, None), None);
}

/// Daniels's table, to which the formula is true within 0.2%.
#[test]
fn vdot_is_that_of_the_table() {
    for (vdot, metres, seconds) in [
        (30.0, 5000.0, 1840.0),
        (40.0, 10_000.0, 3003.0),
        (50.0, HALF, 5495.0),
        (60.0, MARATHON, 9805.0),
    ] {
        assert!((Performance { metres, seconds }.vdot() - vdot).abs() < 0.15, "{vdot}");
    }
}

#[test]
fn critical_power_and_speed_are_the_line_through_the_efforts() {
    let critical = |efforts: &[(f64, f64)]| {
        let effort = |(seconds, value): &(f64, f64)| BestEffort {
            family: Family::Run,
            seconds: *seconds,
            value: *value,
            date: None,
            since: NaiveDate::MAX,
        };
        Critical::of(&efforts.iter().map(effort).collect::<Vec<_>>(), NaiveDate::MIN)
            .map(|it| (it.value, it.reserve))
    };
    assert_eq!(critical(&[(180.0, 350.0), (720.0, 280.0)]), Some((256.667, 16_800.0)));
    assert_eq!(
        critical(&[(180.0, 5.0), (360.0, 1650.0 / 360.0), (720.0, 3100.0 / 720.0)]),
        Some((4.067, 175.0))
    );
    assert_eq!(critical(&[(300.0, 320.0), (720.0, 280.0)]), None);
}

#[test]
fn a_prediction_needs_a_race_a_threshold_or_a_hard_run() {
    let run = |metres: u32, seconds: u32| json!({"sport": "Run", "distance": metres, "moving_time": seconds});
    let easy = (1..6).fold(Case::new(), |case, ago| case.activity(-3 * ago, run(8000, 2880)));
    let basis = |case: &Case| {
        case.run(|inputs| Runner::of(inputs.athlete, inputs.today).map(|it| it.basis))
    };
    assert_eq!(basis(&easy), None);
    assert_eq!(basis(&easy.clone().activity(-1, run(5000, 1400))), Some(Basis::Training));
    let raced = easy
        .activity(-20, run(10_050, 2900))
        .event(-20, json!({"category": "RACE_B", "sport": "Run", "distance": 10_000}));
    assert_eq!(basis(&raced), Some(Basis::Race));
}

/// Prints the figures of `docs/development/evidence.md` with `--ignored --nocapture`.
#[test]
#[ignore = "needs ../shared"]
fn real_runners_lie_in_the_range_eight_times_in_ten() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/real/studies/race-times.csv");
    let text = std::fs::read_to_string(path).unwrap();
    let rows: Vec<Vec<Option<f64>>> = text
        .lines()
        .skip(1)
        .map(|row| row.split(',').map(|cell| cell.parse().ok()).collect())
        .collect();
    let metres = &RUN_METRES[1..];
    for (from, to) in
        (0..4).flat_map(|from| (0..4).map(move |to| (from, to))).filter(|(from, to)| from != to)
    {
        let pair = |row: &Vec<Option<f64>>| {
            let performance = Performance { metres: metres[from], seconds: row[from]? };
            Some((
                performance.predict(metres[to], row[4].map(|miles| miles * 1.609_344))?,
                row[to]?,
            ))
        };
        let pairs: Vec<(Prediction, f64)> = rows.iter().filter_map(pair).collect();
        let mean = |value: &dyn Fn(&(Prediction, f64)) -> f64| {
            pairs.iter().map(value).sum::<f64>() / pairs.len() as f64
        };
        let error = mean(&|(predicted, actual)| (predicted.seconds - actual).abs() / 60.0);
        let held =
            mean(&|(predicted, actual)| f64::from(u8::from(predicted.holds(*actual))) * 100.0);
        println!(
            "{} to {}: {} runners, {error:.1} min, {held:.0}% held",
            metres[from],
            metres[to],
            pairs.len()
        );
        assert!((75.0..=85.0).contains(&held) && ((from, to) != (2, 3) || error <= 11.5));
    }
}
