//! What the linter refuses, warns of and lets through.

use feedzone_workout::Severity::{self, Error, Warning};
use feedzone_workout::{Context, SIZE_LIMIT, check};

use crate::athlete;

/// The text has a problem of this severity on this line, with these words; a warning is its worst.
#[track_caller]
fn finds(context: &Context, text: &str, severity: Severity, line: usize, words: &str) {
    let checked = check(text, context);
    let found = checked.problems.iter().any(|problem| {
        (problem.severity, problem.line) == (severity, line) && problem.to_string().contains(words)
    });
    assert!(
        found && checked.has_errors() == (severity == Error),
        "{text}: {:#?}",
        checked.problems
    );
}

#[track_caller]
fn all(sport: &str, severity: Severity, cases: &[(&str, usize, &str)]) {
    for (text, line, words) in cases {
        finds(&athlete(sport), text, severity, *line, words);
    }
}

#[test]
fn metres_written_as_minutes() {
    all(
        "Swim",
        Error,
        &[
            ("- 400m Z2 Pace", 1, "Write `400mtr`."),
            ("8x\n- 25m Z3 Pace", 2, "`25mtr`"),
            ("- 200mtr Z1 Pace\n- 50m Z2 Pace", 2, "`50m0s`"),
        ],
    );
    all(
        "Run",
        Error,
        &[
            ("- 10m Z1 Pace\n- 800m Z4 Pace", 2, "`800mtr`"),
            ("- 100m 3:20/km Pace", 1, "`100mtr`"),
            ("6x\n- Strides 80m Z6 Pace", 2, "`80mtr`"),
            ("- 1609m Z3 Pace", 1, "`1609mtr`"),
            ("- 400 m Z4 Pace", 1, "Write `400mtr`."),
            ("- 4x400m Z4 Pace", 1, "`- 400mtr`"),
            ("3x\n- 50m Z6 Pace", 2, "`50mtr`"),
        ],
    );
    all("Rowing", Error, &[("- 500m 1:55/500m Pace", 1, "`500mtr`")]);
    all("Ride", Error, &[("- 200m 150%", 1, "`200mtr`"), ("- 1000m 60%", 1, "`1000mtr`")]);
    all("Run", Warning, &[("- 100m Z2 Pace", 1, "`1h40m`")]);
    all("Swim", Warning, &[("- 50m Z1 Pace", 1, "`50mtr`")]);
}

#[test]
fn repeats_that_would_run_once() {
    all(
        "Ride",
        Error,
        &[
            ("3x\n\n- 5m 100%", 1, "Remove the blank line"),
            ("Main 3x\n  \n- 5m 100%", 1, "Remove the blank line"),
            ("- 10m 60%\n3x\n- 5m 100%", 2, "blank line before"),
            ("- 10m 60%\nMain 3x\n  - 5m 100%", 3, "Remove the indent"),
            ("3x\n- 5m 100%\n\t- 5m 50%", 3, "Remove the indent"),
            ("3x\n  - 5m 100%\n- 10m 50%", 3, "repeated too"),
            ("- Sprints 6x 30s 150%", 1, "`6x`"),
            ("- 4x5m hard then 2m 50%", 1, "`4x`"),
            ("2x\n- 1m 50%\n3x\n- 30s 120%", 3, "nested"),
            ("2x\n3x\n- 30s 120%", 2, "nested"),
            ("- 4x8m 105%", 1, "`4x` on a line of its own"),
            ("- 4 x 8m 105%", 1, "`- 8m`"),
            ("- 8m 105% x4", 1, "`4x`"),
            ("- 4×8min 105%", 1, "`- 8m`"),
            ("- Main set 4x\n- 8m 105%", 1, "`4x`"),
            ("4x8m 105%\n- 5m 50%", 1, "`4x`"),
            ("- 5m 50%\n\n4 x 8m @ 105%", 3, "`4x`"),
            ("4×\n- 8m 105%", 1, "`4x`"),
            ("4x:\n- 8m 105%", 1, "`4x`"),
            ("Main set (4x)\n- 8m 105%", 1, "`4x`"),
            ("Repeat 4 times:\n\n- 8m 105%", 1, "`4x`"),
            ("4x\n- 8m 105%\nCooldown\n- 10m 50%", 3, "blank line"),
            ("- 8m 105%\n\n4x", 3, "no steps"),
            ("0x\n- 8m 105%", 1, "1 to 100"),
            ("101x\n- 8s 105%", 1, "1 to 100"),
        ],
    );
    all(
        "Ride",
        Warning,
        &[
            ("Threshold 4x8m\n- 8m 100%", 1, "`4x`"),
            ("4x\n- 8m 100%\n- Cool-down 10m 50%", 3, "4 times"),
        ],
    );
}

#[test]
fn lengths_that_would_be_lost() {
    all(
        "Ride",
        Error,
        &[
            ("- 10min 60%", 1, "Write `10m`."),
            ("- 10 minutes 60%", 1, "Write `10m`."),
            ("- 30 sec 120%", 1, "Write `30s`."),
            ("- 1.5h 60%", 1, "Write `1h30m`."),
            ("- 1h30 60%", 1, "Write `1h30m`."),
            ("- 1h 30m 60%", 1, "Write `1h30m`."),
            ("- 4’30” 60%", 1, "Write `4m30s`."),
            ("- 5:00 60%", 1, "Write `5m`."),
            ("- 10-15m 60%", 1, "Write `15m`."),
            ("- 20k 60%", 1, "Write `20km`."),
            ("- 1,500mtr 60%", 1, "Write `1500mtr`."),
            ("- 2,5km 60%", 1, "Write `2.5km`."),
            ("- Sprint hard", 1, "no length"),
            ("- 0s 200w", 1, "dropped"),
            ("- 1h 30min 60%", 1, "Write `1h30m`."),
            ("- Easy 1h 30m 60%", 1, "Write `1h30m`."),
            ("- Hard 2m 100%, easy 5m 50%", 1, "two lengths"),
            ("- 5m 100% then 2min 50%", 1, "two lengths"),
            ("- 45m 60% with 30s surges", 1, "two lengths"),
            ("- 45min 60% with 30s surges", 1, "two lengths"),
            ("- Easy 45m, a gel every 20m 60%", 1, "two lengths"),
            ("- 400mtr 90s 60%", 1, "two lengths"),
            ("- 1h 60%\n- drink every 20m", 2, "Remove the dash"),
            ("- 10m 60%\\n- 5m 90%", 1, "line break"),
            ("Ride easy for an hour", 1, "no step"),
            ("- 30h 50%", 1, "30 h"),
            ("- 4000km 50%", 1, "too far"),
        ],
    );
    all("Ride", Warning, &[("- 5m 90% 20s rest", 1, "`- 20s intensity=rest`")]);
}

#[test]
fn lines_that_are_not_steps() {
    for bullet in ["* ", "• ", "•", "+ ", "– ", "— ", "1. ", "2) ", ""] {
        let text = format!("- 5m 50%\n\n{bullet}10m 60%");
        finds(&athlete("Ride"), &text, Error, 3, "Write `- 10m 60%`.");
    }
    all("Ride", Error, &[("Warm-up 10m 50%\n\n3x\n- 5m 100%", 1, "`- Warm-up 10m 50%`")]);
    all("Ride", Error, &[("3x\nHard 5m 100%\n- 5m 50%", 2, "`- Hard 5m 100%`")]);
}

#[test]
fn targets_that_would_be_lost() {
    all(
        "Ride",
        Error,
        &[
            ("- 10m ramp 50% to 75%", 1, "Write `50-75%`."),
            ("- 10m 250 watts", 1, "Write `250w`."),
            ("- 10m Z2-3", 1, "Write `Z2-Z3`."),
            ("- 10m Zone 2", 1, "`Z2`"),
            ("- 10m HR Z2", 1, "Write `Z2 HR`."),
            ("- 10m -20%", 1, "`-20%`"),
            ("- 10m 75% max HR", 1, "Write `75% HR`."),
            ("- 20m 135-145bpm", 1, "`85% LTHR`"),
            ("- Z2 spin 40m 140 bpm", 1, "bpm"),
            ("- Z2 spin 40m 80% LTHR", 1, "power target as well"),
            ("- 10m 75", 1, "`75`"),
            ("- 10m 90% then 50%", 1, "two power targets"),
            ("- 1km ramp", 1, "no range"),
            ("- 10m 950%", 1, "plausible"),
            ("- 10m 0.75%", 1, "plausible"),
            ("- 10m 3000w", 1, "plausible"),
            ("- 10m 150% HR", 1, "plausible"),
            ("- 10m Z9", 1, "Z1 to Z7"),
            ("- 1h 250%", 1, "too hard"),
        ],
    );
    all(
        "Run",
        Error,
        &[
            ("- 1km 4:30/km", 1, "Write `4:30/km Pace`."),
            ("- 1km 4:30 min/km", 1, "Write `4:30/km Pace`."),
            ("- 1km 4:40–4:30/km", 1, "Write `4:40-4:30/km Pace`."),
            ("- 1km 1:10/km Pace", 1, "plausible"),
        ],
    );
    all(
        "Swim",
        Error,
        &[
            ("- 100mtr 1:50/100mtr Pace", 1, "Write `1:50/100m Pace`."),
            ("- 100mtr 1:40/100yrd Pace", 1, "Write `1:40/100y Pace`."),
            ("- 100mtr Z2", 1, "`Z2 Pace`"),
        ],
    );
    all(
        "Run",
        Warning,
        &[
            ("- 30s RPE 7", 1, "no load"),
            ("- 10m easy", 1, "no load"),
            ("- 1km Z3 Pace on 6:00", 1, "send-off"),
            ("- 5m 10K pace", 1, "no load"),
            ("- 10m Z2", 1, "`Z2 Pace`"),
            ("- 10m Z2 HR 170spm", 1, "`rpm`"),
            ("- 5km Z2 HR", 1, "2 min a km"),
            ("- 10m Z2 HR\n- 5m Z4 Pace", 2, "mixes heart rate and pace"),
        ],
    );
    all(
        "Ride",
        Warning,
        &[
            ("- Z2 10m 180w", 1, "cue is lost"),
            ("- Under 82% MAP 2m 280w", 1, "cue is cut"),
            ("- Ramp 10m 50-70%", 1, "`10m ramp 50-70%`"),
            ("- 10s Z7", 1, "ceiling"),
        ],
    );
}

#[test]
fn missing_settings_are_named() {
    let new = |sport: &str| Context { sport: sport.into(), ..Context::default() };
    finds(&new("Run"), "- 10m 90% Pace", Warning, 1, "threshold pace");
    finds(&new("Run"), "- 10m 4:30/km Pace", Warning, 1, "threshold pace");
    finds(&new("Run"), "- 10m 70% HR", Warning, 1, "max HR");
    finds(&new("Run"), "- 10m Z2 HR", Warning, 1, "LTHR");
    finds(&new("Ride"), "- 10m 70%", Warning, 1, "FTP");
    finds(&new("Swim"), "- 100mtr 1:50/100m Pace", Warning, 1, "pool length");
    finds(&new("Swim"), "Pool length: 50m\n\n- 75mtr Z2 Pace", Warning, 3, "1.5 lengths");
    finds(&athlete("Swim"), "- 60mtr Z2 Pace", Warning, 1, "2.4 lengths");
}

#[test]
fn unreadable_text_names_its_cause() {
    all(
        "Ride",
        Error,
        &[
            ("- 5m 50%\n-\0 \0m\0", 2, "UTF-8"),
            ("- C\u{fffd}te 5m 50%", 1, "UTF-8"),
            (&"- 1s 50%\n".repeat(SIZE_LIMIT / 8), 1, "64 KiB"),
        ],
    );
}

#[test]
fn valid_text_has_no_problem() {
    let cases = [
        (
            "Ride",
            "# Threshold 4x8m\n\nWarmup\n- 12m ramp 45-70%\n\n---\n\n## Climbs 4x\n- Seated 8m 94-98% 70-80rpm\n-Spin 3m 55%\n\nDrink every 20m, and keep the first hour under 75% if it is hot.",
        ),
        (
            "Ride",
            "4 x 8min\n\n- Rep 2 4m30 78%-84%\n- 4'30\" 220w-250W\n- 1h5m30s Z2-Z3\n- 2.5 mi 60% FTP",
        ),
        ("Ride", "- Ramp test 1m 150w\n- Z2 2h\n- 160w 45m\n- 240m 60%\n- Set 1 - 5m @ 80%"),
        (
            "Ride",
            "- 4m 85% MMP 4m\n- 5m CZ1-CZ2\n- 5m freeride\n- 10s MaxEffort\n- 5m 50% press lap power=1s",
        ),
        ("Ride", "- Sit tall 90^Stand now for 30s <!> 5m 80%\n- Rest 30s\n- Zone 2 5m 65%"),
        ("Ride", "- 1h 65%\n\nNotes\n* Eat every 30m\n* Stay seated\nLast week you did this 2x"),
        (
            "Run",
            "- Easy 120m 75-82% Pace\n\nTrack 5x\n- 800mtr 4:10/km Pace\n- 10K effort 1mi 7:00-6:50/mi Pace\n- 2m 5:30 Pace",
        ),
        ("Run", "- 10m ramp 60-75% LTHR\n- 10m 72% HR\n- 10m Z1-Z2 HR"),
        (
            "Swim",
            "- 30m Z1 Pace\n\nMain 8x\n- Free 100 meters 1:50/100m-2:00/100m Pace\n- 20s intensity=rest",
        ),
        ("WeightTraining", "Legs 3x\n- Squat 5x5 at 80%\n- Lunges 3 x 12\n  - slowly"),
        ("Swim", "Pool length: 25y\n\n- 400yrd 1:40/100y Pace"),
        ("Yoga", "Breathe."),
        ("Ride", ""),
    ];
    for (sport, text) in cases {
        assert_eq!(check(text, &athlete(sport)).problems, [], "{text}");
    }
}
