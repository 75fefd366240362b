use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::preferences::{Push, Sport};
use crate::testing::Case;

const SPORTS: [&[Sport]; 6] = [
    &[Sport::Bike],
    &[Sport::Run],
    &[Sport::Bike, Sport::Run, Sport::Swim],
    &[Sport::Bike, Sport::Gym],
    &[Sport::Run, Sport::Bike, Sport::Gym],
    &[Sport::Swim],
];

fn next_week(case: &Case, hours: Option<f64>) -> WeekPlan {
    case.run(|situation| plan(situation, &Ask { hours, ..Ask::next_week(situation) }).plan)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: proptest::test_runner::RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_plan_keeps_to_the_time_and_the_rules(
        sports in 0..SPORTS.len(),
        quarters in 6..56_u32,
        minutes in prop::array::uniform7(prop::option::weighted(0.4, prop::sample::select(vec![0, 30, 45, 60, 90]))),
        push in prop::sample::select(vec![Push::Gentle, Push::Normal, Push::Hard]),
        race in prop::option::of(6..120_i64),
    ) {
        let mut case = Case::of(SPORTS[sports]);
        (case.preferences.minutes, case.preferences.push) = (minutes, push);
        if let Some(day) = race {
            case = case.event(day, json!({"category": "RACE_A"}));
        }
        let plan = next_week(&case, Some(f64::from(quarters) / 4.0));
        prop_assert_eq!(&plan.breaches, &[]);
        let total = plan.margins.minutes;
        let is_short = plan.cautions.iter().any(|caution| matches!(caution, Caution::ShortOfRoom { .. }));
        let tapers = race.is_some_and(|day| day <= 26);
        prop_assert!(tapers || (total <= quarters * 15 && (is_short || total * 10 >= quarters * 15 * 9 - 9)), "{plan:#?}");
        for (date, limit) in Window::new(plan.start, plan.end).dates().zip(minutes) {
            let new = plan.sessions.iter().filter(|each| each.date == date && each.is_new());
            prop_assert!(session::minutes(new) <= limit.unwrap_or(u32::MAX));
        }
    }
}

#[test]
fn a_free_week_is_filled_to_at_least_nine_tenths() {
    for (sports, most) in SPORTS.into_iter().zip([12, 8, 12, 12, 12, 6]) {
        for hours in 2..=most {
            let plan = next_week(&Case::of(sports), Some(hours.into()));
            assert!(
                (hours * 54..=hours * 60).contains(&plan.margins.minutes),
                "{sports:?} in {hours} h: {plan:#?}"
            );
            assert!(
                (usize::from(hours >= 4)..=2).contains(&plan.margins.hard_days),
                "{sports:?} in {hours} h: {plan:#?}"
            );
        }
    }
}

#[test]
fn the_athletes_own_workout_stays_and_counts() {
    let own = json!({"name": "Club ride", "moving_time": 10_800, "load": 200, "intensity": 88});
    let case = Case::of(&[Sport::Bike]).event(11, own);
    let (plan, changes) = case.run(|situation| {
        let planned = plan(situation, &Ask::next_week(situation));
        (planned.plan.clone(), planned.changes())
    });
    let saturday: Vec<_> =
        plan.sessions.iter().filter(|each| each.date.to_string() == "2026-05-30").collect();
    assert_eq!(saturday.iter().map(|each| each.name.as_str()).collect::<Vec<_>>(), ["Club ride"]);
    assert!(
        (432..=480).contains(&plan.margins.minutes) && plan.margins.hard_days == 2,
        "{plan:#?}"
    );
    assert!(changes.iter().all(|change| matches!(change, Change::Workout { .. })));
}

#[test]
fn the_last_day_of_a_week_holds_one_endurance_session_and_speaks_of_no_earlier_day() {
    let sports = [Sport::Bike, Sport::Run, Sport::Swim, Sport::Gym];
    let case = Case::of(&sports).event(0, json!({"moving_time": 1800}));
    let from = case.today.plus(5);
    let plan = case.run(|situation| plan(situation, &Ask { replace: true, ..from.into() }).plan);
    let new = plan.sessions.iter().filter(|each| each.is_new() && each.kind != Kind::Gym);
    assert_eq!(new.count(), 1, "{plan:#?}");
    assert!(!plan.cautions.iter().any(|it| matches!(it, Caution::OwnWorkouts { .. })));
}
