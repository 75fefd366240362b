//! Text that looks faulty, and that Intervals.icu reads as it was meant.

use feedzone_workout::check;

use crate::athlete;

/// It has no error, this many warnings, and this time.
#[track_caller]
fn lasts(text: &str, minutes: u32, warnings: std::ops::RangeInclusive<usize>) {
    let checked = check(text, &athlete("Ride"));
    assert!(!checked.has_errors() && warnings.contains(&checked.problems.len()), "{checked:#?}");
    assert_eq!(checked.estimate.moving_time, Some(minutes * 60), "{text}");
}

/// It has a warning and no error, and what is sent instead has neither and means the same.
#[track_caller]
fn is_sent_as(sport: &str, text: &str, sent: &str) {
    let (given, tidy) = (check(text, &athlete(sport)), check(sent, &athlete(sport)));
    assert!(!given.has_errors() && !given.problems.is_empty(), "{given:#?}");
    assert_eq!((given.text.as_str(), &given.workout), (sent, &tidy.workout));
    assert_eq!(tidy.problems, []);
}

/// A real calendar repeated a block like the first.
#[test]
fn an_indented_block_between_blank_lines_is_repeated() {
    let block = |heading: &str, indent: &str| {
        format!("- 10m 55%\n\n{heading}\n{indent}- 6m 88%\n{indent}- 4m 60%\n\n- 10m 50%")
    };
    for (heading, indent) in [("3x", "  "), ("Main set 3x", " "), ("Main\n3x", "   "), ("3x", "\t")]
    {
        lasts(&block(heading, indent), 50, 0..=0);
    }
    lasts("Warmup\n  - 10m 55%\n\n2x\n  - 5m 90%", 20, 0..=0);
    is_sent_as("Ride", &block("3x", "    "), &block("3x", ""));
    is_sent_as("Ride", &block("  3x", "  "), &block("3x", ""));
    is_sent_as("Ride", "  - 10m 55%\n  - 5m 70%", "- 10m 55%\n- 5m 70%");
}

/// On real calendars `10min` was no length, and the last length won.
#[test]
fn numbers_in_a_cue_are_not_the_steps() {
    lasts("- Stay under 150w, and stop if the first 10min feel heavy. 45m 120w-150w", 45, 1..=1);
    for cue in [
        "Stop after 10 minutes if sore",
        "A gel at 30min",
        "Half of the 1.5h ride",
        "Under 150 watts",
        "At 90 rpm",
    ] {
        lasts(&format!("- {cue} 45m 120w"), 45, 0..=0);
    }
    for cue in [
        "Hold 60s pace",
        "Easy for the first 10m",
        "20km loop",
        "With 3x1min fast legs",
        "With 3 x 20s fast legs",
    ] {
        lasts(&format!("- {cue} 45m 120w"), 45, 1..=2);
    }
    lasts("- Walk the first 5m if need be 45m", 45, 1..=1);
    lasts("- 45m 120w and stop after 10min if sore", 45, 1..=1);
}

#[test]
fn spaces_and_dashes_in_a_target_are_tidied() {
    let cases = [
        ("200w 90 rpm", "200w 90rpm"),
        ("315w - 330w", "315-330w"),
        ("250 W, 85 - 95 RPM (seated)", "250w, 85-95rpm (seated)"),
        ("70 - 80 %", "70-80%"),
        ("ramp 50% - 75% FTP", "ramp 50-75%"),
        ("70–80%", "70-80%"),
        ("Z2 - Z3", "Z2-Z3"),
        ("85 - 90 % LTHR", "85-90% LTHR"),
        ("85%LTHR", "85% LTHR"),
    ];
    for (given, sent) in cases {
        is_sent_as("Ride", &format!("2x\n- Côte 2m {given}"), &format!("2x\n- Côte 2m {sent}"));
    }
    is_sent_as("Run", "- 1km 4:40 - 4:30/km Pace", "- 1km 4:40-4:30/km Pace");
    is_sent_as("Ride", "- Up 9^Go <!> 5m 250 w", "- Up 9^Go <!> 5m 250w");
}

#[test]
fn a_timed_rest_in_a_pool_is_marked() {
    for rest in ["- 20s", "- Rest 20s", "- 1m rest", "- Recovery 30s"] {
        let set = format!("8x\n- 100mtr Z3 Pace\n{rest}");
        is_sent_as("Swim", &set, &format!("{set} intensity=rest"));
    }
    for (sport, text) in [("Swim", "- 20m"), ("Swim", "- Kick 1m"), ("Run", "- Rest 20s")] {
        assert_eq!(check(text, &athlete(sport)).text, text);
    }
}
