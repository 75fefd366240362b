//! Any text or trainer's file is read, and one without errors keeps its steps when it is sent or printed.

#![no_main]

use feedzone_model::{Thresholds, text};
use feedzone_workout::{Context, Workout, WorkoutFile, check, fit, zwo};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let sport = ["Ride", "Run", "Swim"][bytes.len() % 3].into();
    let thresholds =
        Thresholds { ftp: Some(250.0), threshold_pace: Some(2.0), ..Thresholds::default() };
    let context = Context { sport, thresholds, ..Context::default() };
    let text = text::decode(bytes);
    let checked = WorkoutFile::read(&text)
        .map_or_else(|| check(&text, &context), |file| file.check(&context));
    fit(&checked.workout, "", &context, (0, 1));
    zwo(&checked.workout, "", &context);
    let lines = checked.workout.describe(&context);
    assert_eq!(lines.len(), checked.workout.document(&context).len());
    if checked.has_errors() {
        return;
    }
    assert_eq!(efforts(&check(&checked.text, &context).workout), efforts(&checked.workout));
    let printed = check(&checked.workout.to_string(), &context);
    assert_eq!(efforts(&printed.workout), efforts(&checked.workout));
});

fn efforts(workout: &Workout) -> Vec<impl PartialEq + std::fmt::Debug> {
    let steps = workout.blocks.iter().flat_map(|block| {
        block.steps().iter().map(|step| (block.times(), step.length, step.ramp, &step.targets))
    });
    steps.collect()
}
