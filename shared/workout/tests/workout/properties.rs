//! Seeded properties of printing and parsing.

use feedzone_workout::*;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use proptest::{collection, option};

use crate::athlete;

fn target(scales: &[Scale]) -> impl Strategy<Value = Option<Target>> + use<> {
    let parts = (select(scales.to_vec()), 1..2000_u32, option::of(1..2000_u32));
    option::of(parts.prop_map(|(scale, start, end)| {
        let value = |count: u32| match scale {
            Scale::PowerZone | Scale::HrZone | Scale::PaceZone | Scale::CustomZone => {
                f64::from(count % 7 + 1)
            }
            Scale::Pace(_) => f64::from(count),
            _ => f64::from(count) / 10.0,
        };
        let amount =
            end.map_or(Amount::Value(value(start)), |end| Amount::Range(value(start), value(end)));
        Target { amount, scale }
    }))
}

fn step() -> impl Strategy<Value = Step> {
    use LengthUnit::*;
    use Scale::*;
    let length = prop_oneof![
        (1..4000_u32).prop_map(Length::Seconds),
        (1..500_u32, select(vec![Metres, Kilometres, Miles, Yards]))
            .prop_map(|(count, unit)| Length::Distance(f64::from(count) / 100.0, unit)),
    ];
    let cue = select(vec!["", "Easy", "Rep 2", "Côte — seated", "Ramp test", "Go 30s 9^Up <!>"]);
    let paces = [Pace(None), Pace(Some(PaceUnit::Mile)), Pace(Some(PaceUnit::Yards100))];
    let targets = (
        target(&[PercentFtp, Watts, PowerZone, PercentBestPower(270), CustomZone]),
        target(&[&paces[..], &[PercentPace, PaceZone]].concat()),
        target(&[PercentMaxHr, PercentLthr, HrZone]),
        target(&[Rpm]),
    );
    let intensity = option::of(select(vec![Intensity::Rest, Intensity::Warmup]));
    (length, cue, targets, any::<[bool; 4]>(), option::of(1..30_u32), intensity, 0..3_u32).prop_map(
        |(length, cue, targets, flags, power_averaging, intensity, rest)| {
            let effort = targets.0.or(targets.1).or(targets.2);
            Step {
                cue: cue.into(),
                length,
                ramp: flags[0] && effort.is_some_and(|it| matches!(it.amount, Amount::Range(..))),
                targets: <[_; 4]>::from(targets).into_iter().flatten().collect(),
                freeride: flags[1],
                max_effort: flags[2],
                press_lap: flags[3],
                power_averaging,
                intensity,
                added_rest: rest * 40,
            }
        },
    )
}

fn block() -> impl Strategy<Value = Block> {
    let label = select(vec!["", "Main set", "4×2min @ 105%", "Main set\n"]);
    prop_oneof![
        step().prop_map(Block::Step),
        step().prop_map(Block::Warmup),
        step().prop_map(Block::Cooldown),
        select(vec!["Stay seated.", "# Hills\nEat every 30m."])
            .prop_map(|text| Block::Prose(text.into())),
        (label, 1..5_u32, collection::vec(step(), 1..4)).prop_map(|(label, times, steps)| {
            Block::Repeat(Repeat { label: label.into(), times, steps })
        }),
    ]
}

/// Pieces of the language in any order, which reach further than random letters.
fn jumble() -> impl Strategy<Value = String> {
    let pieces = "\n- |\n|\n\n| | | |-|–|0|1|30|400|99999999999|.|,|:|/|x|×|m|h|s|km|mtr|min|%|w|Z|CZ|HR|Pace|MMP|rpm|ramp|rest|4:30|0:00|<!>|(|é|İ|*|press lap|Warmup|\n  - | 5m | 3x\n";
    let piece = select(pieces.split('|').collect::<Vec<_>>());
    collection::vec(piece, 0..40).prop_map(|pieces| format!("- {}", pieces.concat()))
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn printed_text_parses_to_the_same_workout(blocks in collection::vec(block(), 0..5)) {
        let workout = Workout { blocks };
        prop_assert_eq!(check(&workout.to_string(), &athlete("Ride")).workout, workout);
    }

    #[test]
    fn any_text_is_read_and_the_text_to_send_reads_the_same(
        text in prop_oneof![4 => jumble(), 1 => any::<String>()],
        sport in select(vec!["Ride", "Run", "Swim", "Yoga"]),
    ) {
        let context = athlete(sport);
        let checked = check(&text, &context);
        prop_assert_eq!(checked.workout.describe(&context).len(), checked.workout.document(&context).len());
        prop_assert!(checked.estimate.load.is_none_or(f64::is_finite));
        let has_steps = checked.workout.blocks.iter().any(|it| it.times() > 0 && !it.steps().is_empty());
        prop_assert_eq!(fit(&checked.workout, &text, &context, (0, 1)).is_some(), has_steps);
        prop_assert!(zwo(&checked.workout, &text, &context).is_none() || has_steps);
        if !checked.has_errors() {
            let sent = check(&checked.text, &context);
            prop_assert!(!sent.has_errors());
            prop_assert_eq!(sent.workout.document(&context), checked.workout.document(&context));
            prop_assert_eq!(sent.text, checked.text);
        }
    }
}

/// Work that grew with the counts would not end.
#[test]
fn huge_counts_are_refused_without_being_expanded() {
    for text in ["4294967295x\n- 999999999h 50%", &"100x\n- 40h 50%\n\n".repeat(3000)] {
        let checked = check(text, &athlete("Ride"));
        assert!(checked.has_errors() && checked.estimate.load.is_none());
    }
}
