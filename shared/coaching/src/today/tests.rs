use feedzone_analysis::inputs::Answers;
use serde_json::json;

use super::*;
use crate::habits::{Choice, Taken};
use crate::log::Entry;
use crate::testing::Case;

const FINE: Answers = Answers { energy: Some(4), soreness: None, mood: None };
const TIRED: Answers = Answers { energy: Some(2), ..FINE };

fn today(case: &Case, answers: Answers, minutes: Option<u32>) -> TodayPlan {
    case.run(|situation| {
        plan(situation, CheckIn::of(situation, answers, None), Ask { minutes, unattended: false })
            .plan
    })
}

#[test]
fn a_free_day_has_two_options_that_differ_and_fit() {
    for sports in [&[Sport::Bike][..], &[Sport::Run], &[Sport::Swim], &Sport::ENDURANCE] {
        for (answers, minutes) in [
            (FINE, None),
            (FINE, Some(45)),
            (TIRED, None),
            (TIRED, Some(30)),
            (Answers::default(), Some(90)),
        ] {
            let plan = today(&Case::of(sports), answers, minutes);
            let [first, second] = &plan.options[..] else { panic!("{plan:#?}") };
            assert!(
                differ(first, second)
                    && first.minutes.max(second.minutes) <= minutes.unwrap_or(120),
                "{plan:#?}"
            );
            assert_eq!(first.kind.is_hard(), answers == FINE, "{plan:#?}");
            assert!(answers != TIRED || !second.kind.is_hard());
        }
    }
}

#[test]
fn the_day_after_a_hard_one_is_easy() {
    let hard = json!({"moving_time": 3600, "power_zone_times": [{"id": "Z5", "secs": 600}, {"id": "Z1", "secs": 3000}]});
    let plan = today(&Case::of(&[Sport::Bike]).activity(-1, hard), FINE, None);
    assert!(
        plan.options.len() == 2 && plan.options.iter().all(|option| !option.kind.is_hard()),
        "{plan:#?}"
    );
}

#[test]
fn a_planned_workout_is_kept_eased_or_dropped() {
    let workout = json!({"description": "- 15m 60%\n\n4x\n- 4m 115%\n- 4m 50%\n\n- 28m 60%", "moving_time": 4500, "load": 90});
    let case = Case::of(&[Sport::Bike]).event(0, workout);
    assert_eq!(today(&case, FINE, None).advice, Advice::Keep);
    let eased = today(&case, TIRED, None);
    assert_eq!(
        (eased.advice, eased.options[1].kind, eased.options[1].minutes),
        (Advice::Ease, Kind::Endurance, 50)
    );
    // Zone 2 is 55 to 75% of 250 W.
    assert_eq!(eased.options[1].summary.as_deref(), Some("50 min easy, 138-188 W"));
    assert!(eased.options[1].text.ends_with("- Easy 50m 55-75%"), "{eased:#?}");
    let hurried = today(&case, FINE, Some(50));
    assert_eq!((hurried.options[1].kind, hurried.options[1].minutes), (Kind::Vo2max, 50));
    let drained = today(&case, Answers { energy: Some(1), ..FINE }, None);
    assert_eq!((drained.advice, drained.options[0].kind), (Advice::Rest, Kind::Recovery));
    let ill = today(&case.event(0, json!({"category": "SICK"})), FINE, Some(60));
    assert_eq!((ill.advice, ill.options.len(), ill.checkin.light), (Advice::Rest, 0, Light::Red));
}

#[test]
fn of_two_planned_workouts_the_main_one_gets_the_time_and_the_other_is_named() {
    let ride = |name: &str, minutes: u32| json!({"name": name, "description": format!("- {minutes}m 65%"), "moving_time": minutes * 60, "load": minutes * 7 / 10});
    let case = Case::of(&[Sport::Bike]).event(0, ride("Main", 60)).event(0, ride("Spin", 45));
    for (minutes, advice, length, reason) in [
        (None, Advice::Keep, 60, "Also planned today: \"Spin\"."),
        (Some(60), Advice::Keep, 60, "There is no time today for \"Spin\"."),
        (Some(45), Advice::Ease, 45, "There is no time today for \"Spin\"."),
    ] {
        let plan = today(&case, FINE, minutes);
        let length_offered = plan.options.last().unwrap().minutes;
        assert_eq!(
            (plan.advice, length_offered, plan.reasons[0].as_str()),
            (advice, length, reason)
        );
    }
}

#[test]
fn taking_the_shorter_option_three_times_shortens_that_weekday() {
    let mut case = Case::of(&[Sport::Bike]);
    let before = today(&case, FINE, None);
    let mut choice = Choice::offered(&before).unwrap();
    (choice.offered[0].minutes, choice.offered[1].minutes, choice.taken) =
        (75, 45, Some(Taken::Second));
    let after = |case: &mut Case, days: &[i64]| {
        let entries: Vec<Entry> =
            days.iter().map(|day| Entry::Choice(case.today.plus(*day), choice.clone())).collect();
        case.log = case.log.clone().with(&entries);
        today(case, FINE, None).options[0].minutes
    };
    assert_eq!(after(&mut case, &[-7, -14, -1, -8, -15]), before.options[0].minutes);
    assert!(after(&mut case, &[-21]) + 15 <= before.options[0].minutes);
}

#[test]
fn race_week_has_short_options_and_nothing_hard_in_its_last_days() {
    for days_out in 1..=6 {
        let case = Case::of(&[Sport::Bike]).event(days_out, json!({"category": "RACE_A"}));
        let plan = today(&case, FINE, None);
        assert!(
            !plan.options.is_empty() && plan.options.iter().all(|it| it.minutes <= 60),
            "{plan:#?}"
        );
        assert_eq!(plan.options[0].kind.is_hard(), days_out == 5, "{plan:#?}");
    }
}

#[test]
fn sore_legs_get_no_run() {
    let sore = Answers { soreness: Some(4), ..FINE };
    let run = json!({"sport": "Run", "description": "- 50m 80% Pace", "moving_time": 3000});
    for (sports, expected) in
        [(&[Sport::Run][..], &[][..]), (&[Sport::Run, Sport::Bike], &["Ride"])]
    {
        for case in [Case::of(sports), Case::of(sports).event(0, run.clone())] {
            let mut offered: Vec<String> = today(&case, sore, None)
                .options
                .into_iter()
                .filter(Session::is_new)
                .map(|it| it.sport)
                .collect();
            offered.dedup();
            assert_eq!(offered, expected);
        }
    }
}
