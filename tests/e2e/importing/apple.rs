//! Apple Health's export.

use serde_json::json;

use crate::recordings::{Recording, zipped};
use crate::rig::Rig;

const WORKOUTS: &str = r#"
 <Workout workoutActivityType="HKWorkoutActivityTypeRunning" duration="30" durationUnit="min" startDate="2026-03-09 10:00:00 +0100" endDate="2026-03-09 10:30:00 +0100">
  <WorkoutRoute><FileReference path="/workout-routes/route_1.gpx"/></WorkoutRoute>
 </Workout>
 <Workout workoutActivityType="HKWorkoutActivityTypeCycling" duration="60" durationUnit="min" startDate="2026-03-08 10:00:00 +0100" endDate="2026-03-08 11:20:00 +0100">
  <MetadataEntry key="HKIndoorWorkout" value="1"/>
  <WorkoutEvent type="HKWorkoutEventTypePause" date="2026-03-08 10:30:00 +0100"/>
  <WorkoutEvent type="HKWorkoutEventTypeResume" date="2026-03-08 10:50:00 +0100"/>
  <WorkoutStatistics type="HKQuantityTypeIdentifierDistanceCycling" startDate="a" startDate="b" sum="10" unit="mi"/>
 </Workout>
 <Workout workoutActivityType="HKWorkoutActivityTypeTraditionalStrengthTraining" duration="45" durationUnit="min" startDate="2026-03-07 10:00:00 +0100" endDate="2026-03-07 10:45:00 +0100">
  <WorkoutStatistics type="HKQuantityTypeIdentifierHeartRate" average="110.2" maximum="140" unit="count/min"/>
  <WorkoutActivity><WorkoutStatistics type="HKQuantityTypeIdentifierHeartRate" average="90"/></WorkoutActivity>
 </Workout>
 <Workout workoutActivityType="HKWorkoutActivityTypeSwimming" duration="40" durationUnit="min" totalDistance="2000" totalDistanceUnit="m" startDate="2026-03-06 10:00:00 +0100" endDate="2026-03-06 10:40:00 +0100"/>
"#;

/// One every ten seconds, in these minutes after ten o'clock.
fn records(
    kind: &str,
    source: &str,
    day: u32,
    minutes: std::ops::Range<u32>,
    value: u32,
) -> String {
    let record = |at: u32| {
        let time =
            format!("2026-03-0{day} {}:{:02}:{:02} +0100", 10 + at / 3600, at / 60 % 60, at % 60);
        format!(
            r#"<Record type="HKQuantityTypeIdentifier{kind}" sourceName="{source}" startDate="{time}" endDate="{time}" value="{value}"/>"#
        )
    };
    (minutes.start * 60..minutes.end * 60).step_by(10).map(record).collect()
}

fn export() -> String {
    let records = [
        records("HeartRate", "Watch", 9, 0..30, 160),
        records("HeartRate", "Ring", 9, 5..15, 80),
        records("HeartRate", "Watch", 9, 31..40, 70),
        records("HeartRate", "Watch", 7, 0..2, 70),
        records("BloodGlucose", "Sensor", 9, 0..30, 99),
        records("CyclingPower", "Watch", 8, 0..30, 200),
        records("CyclingPower", "Watch", 8, 30..50, 0),
        records("CyclingPower", "Watch", 8, 50..80, 200),
    ];
    format!(
        "<?xml version=\"1.0\"?>\n<!DOCTYPE HealthData [\n<!ATTLIST Broken\n]>\n\
         <HealthData locale=\"de_DE\">{}{WORKOUTS}</HealthData>",
        records.concat()
    )
}

#[test]
fn workouts_come_with_their_sport_readings_and_route() {
    let track = Recording::new("2026-03-09T09:00:00Z", "Run", 30).gpx_track("");
    let files = [
        ("health/Export.xml", export().into_bytes()),
        ("health/export_cda.xml", b"<ClinicalDocument/>".to_vec()),
        ("health/workout-routes/route_1.gpx", format!("<gpx>{track}</gpx>").into_bytes()),
    ];
    for path in ["Export.zip", "health", "health/Export.xml"] {
        let rig = Rig::without_intervals();
        rig.write("Export.zip", zipped(&files));
        files.iter().for_each(|(name, bytes)| rig.write(name, bytes));
        let result = rig.run(&["import", path, "--json"]).succeeded().json();
        assert_eq!([&result["added"], &result["problems"]], [&json!(4), &json!([])], "{path}");
        let expected = json!([
            ["2026-03-09T10:00:00", "Run", 0.5, 160],
            ["2026-03-08T10:00:00", "Ride", 1, null],
            ["2026-03-07T10:00:00", "WeightTraining", 0.75, 110],
            ["2026-03-06T10:00:00", "Swim", 0.67, null],
        ]);
        assert_eq!(rig.recent(&["date", "type", "duration_hours", "avg_hr"]), expected);
        // Half an hour at threshold, and an hour at 80% of FTP.
        let found = rig.recent(&["tss", "distance_km"]);
        assert_eq!(
            [&found[0][0], &found[1], &found[3][1]],
            [&json!(50), &json!([64, 16.09]), &json!(2)]
        );
        assert!((found[0][1].as_f64().unwrap() - 5.4).abs() < 0.05, "{found}");
    }
}

#[test]
fn a_damaged_export_gives_the_workouts_before_the_damage() {
    let (rig, whole) = (Rig::without_intervals(), export());
    let cut = &whole[..whole.find("TraditionalStrength").unwrap()];
    rig.write("export.zip", zipped(&[("export.xml", cut.into())]));
    rig.run(&["import", "export.zip"]).says(0, &["export.xml", "after 2 workouts"]);
    assert_eq!(rig.recent(&["type"]), json!([["Run"], ["Ride"]]));

    rig.write("export.xml", format!("<HealthData><Record a='{}'/>", "x".repeat(300_000)));
    rig.run(&["import", "export.xml"]).says(1, &["export.xml", "limit of 256 kB"]);
}
