use serde_json::json;

use super::*;
use crate::compose::Order;
use crate::preferences::Sport;
use crate::testing::Case;

/// Each session is its day, counted from Monday 25 May, its template and its minutes.
#[track_caller]
fn check(case: &Case, sessions: &[(i64, &str, u32)], expected: &[Rule]) {
    let monday: NaiveDate = "2026-05-25".parse().unwrap();
    let broken = case.run(|situation| {
        let session = |(day, id, minutes): &(i64, &str, u32)| {
            Order::new(library::find(id).unwrap(), monday.plus(*day), *minutes)
                .compose(situation)
                .unwrap()
        };
        let mut limits =
            Limits::of(situation, situation.week_of(monday), Some(11.0), History::of(situation));
        limits.expected_minutes = 600;
        limits.check(&sessions.iter().map(session).collect::<Vec<_>>())
    });
    assert_eq!(broken.iter().map(|breach| breach.rule).collect::<Vec<_>>(), expected, "{broken:?}");
}

#[test]
fn each_rule_is_broken_by_the_week_that_it_forbids() {
    let case = Case::of(&[Sport::Bike]);
    let sample =
        [(1, "VO2-1", 70), (2, "AE-1", 75), (3, "SS-5", 85), (5, "AE-3", 180), (6, "AE-1", 75)];
    check(&case, &sample, &[]);
    check(
        &case,
        &[(2, "AE-3", 330), (5, "AE-3", 330), (6, "AE-4", 20)],
        &[Rule::Hours, Rule::Growth],
    );
    check(&case, &[(1, "SS-4", 130), (3, "SS-4", 130)], &[Rule::Distribution]);
    check(
        &case,
        &[(0, "VO2-1", 70), (2, "VO2-1", 70), (4, "VO2-1", 70)],
        &[Rule::Vo2maxTime, Rule::HardDays],
    );
    check(&case, &[(1, "VO2-1", 70), (2, "TH-1", 70)], &[Rule::Spacing]);
    check(&case, &[(-1, "TH-1", 70), (0, "SS-5", 70)], &[Rule::Spacing]);
    check(&Case::of(&[Sport::Run]), &[(1, "RUN-8", 60), (3, "RUN-6", 60)], &[Rule::Spacing]);
    check(&Case::of(&[Sport::Run]), &[(1, "RUN-8", 60), (4, "RUN-6", 60)], &[]);
    check(&case, &[(1, "SS-5", 70), (3, "VO2-1", 70)], &[Rule::Order]);
    check(&case, &[(4, "VO2-1", 70), (5, "AE-3", 180)], &[Rule::LongSession]);
    check(&case, &[(4, "SS-5", 70), (5, "AE-3", 180)], &[]);
    check(&case, &[(4, "SE-1", 70), (5, "AE-3", 180)], &[Rule::LowCadence]);
    check(&case, &[(0, "GYM-1", 40), (1, "VO2-1", 70)], &[Rule::Gym]);
    check(&case, &[(1, "AN-2", 70), (4, "AN-2", 70)], &[Rule::OnceAWeek]);
}

#[test]
fn the_athletes_limits_illness_and_race_week_are_rules_too() {
    let mut busy = Case::of(&[Sport::Bike]);
    busy.preferences.minutes[1] = Some(60);
    busy.preferences.blackout =
        vec![("2026-05-28".parse().unwrap(), "2026-05-29".parse().unwrap())];
    check(&busy, &[(1, "AE-1", 60), (2, "AE-1", 90)], &[]);
    check(&busy, &[(1, "AE-1", 65), (4, "AE-4", 30)], &[Rule::Availability, Rule::Availability]);

    let ill = Case::of(&[Sport::Bike]).event(6, json!({"category": "SICK"}));
    check(&ill, &[(0, "AE-4", 30), (3, "SS-5", 70)], &[Rule::Availability, Rule::Recovery]);
    check(&ill, &[(1, "AE-4", 30), (4, "SS-5", 70)], &[]);

    let racing = Case::of(&[Sport::Bike]).event(12, json!({"category": "RACE_A"}));
    check(&racing, &[(4, "TH-1", 60)], &[Rule::RaceWeek]);
    check(&racing, &[(2, "AE-3", 150)], &[Rule::RaceWeek]);
    check(&racing, &[(1, "TH-1", 60), (4, "AE-1", 60)], &[]);
}

/// The limits are those of `docs/decides/week.md`, worked out by hand.
#[test]
fn anyones_plan_is_warned_of_growth_that_is_too_fast() {
    let warnings = |case: &Case, runs: &[(i64, u32)]| {
        case.run(|situation| {
            let run = |(day, minutes): &(i64, u32)| {
                let (place, text) =
                    ((case.today.plus(*day), "Run", false), format!("- {minutes}m 80% Pace"));
                Session::written(&case.profile, place, "Run", &text).unwrap()
            };
            let breaches = judge(situation, &[], &runs.iter().map(run).collect::<Vec<_>>());
            breaches
                .into_iter()
                .filter(|it| it.rule == Rule::Growth)
                .map(|it| it.text)
                .collect::<Vec<_>>()
        })
    };
    let run = |minutes: u32| json!({"sport": "Run", "moving_time": minutes * 60});
    let small = Case::new(&[Sport::Run]).activity(-3, run(40)).activity(-5, run(30));
    assert_eq!(warnings(&small, &[(7, 47), (9, 40)]), [""; 0]);
    assert_eq!(
        warnings(&small, &[(7, 48)]),
        [
            "Tue 26 May has a run of 48 min; the longest of 30 days is 40 min, so keep to 47 min at most"
        ]
    );
    assert!(warnings(&small, &[(7, 60)])[0].contains("risks injury"));
    assert_eq!(
        warnings(&small, &[(7, 40), (9, 40), (11, 21)]),
        ["The week has 1 h 41 min, and safe growth from the last four allows 1 h 40 min"]
    );
    // Each week of a longer plan builds on the one before it.
    assert_eq!(warnings(&small, &[(7, 47), (14, 54), (21, 61)]), [""; 0]);
    let cyclist = Case::of(&[Sport::Bike]);
    assert_eq!(warnings(&cyclist, &[(7, 25)]), [""; 0]);
    assert!(warnings(&cyclist, &[(7, 30)])[0].contains("start with run/walk of 25 min"));
}

#[test]
fn a_workout_for_a_day_of_rest_is_warned_of_the_verdict() {
    let case = Case::of(&[Sport::Bike]).wellness(0, json!({"fatigue": 4}));
    let warnings = case.run(|situation| {
        let ride =
            Session::written(&case.profile, (case.today, "Ride", false), "Easy", "- 40m 60%");
        judge(situation, &[], &[ride.unwrap()])
    });
    assert_eq!(warnings[0].text, "Today's verdict is skip. Rest: energy is low");
}
