//! ZWO, MRC and ERG as they are read, and ZWO and FIT as they are written. Expected values are
//! worked by hand, from the formats' descriptions.

use feedzone_workout::{Context, FILE_LIMIT, WorkoutFile, check, fit, zwo};
use rustyfit::Decoder;
use rustyfit::profile::mesgdef::{self, WorkoutStep};
use rustyfit::proto::Message;

use crate::athlete;

fn zwift(header: &str, steps: &str) -> String {
    format!("<workout_file>\n{header}<workout>\n{steps}\n</workout>\n</workout_file>\n")
}

fn course(header: &str, points: &str) -> String {
    format!(
        "[COURSE HEADER]\n{header}\n[END COURSE HEADER]\n[COURSE DATA]\n{points}\n[END COURSE DATA]\n"
    )
}

#[track_caller]
fn reads(file: &str, text: &str) -> WorkoutFile {
    let read = WorkoutFile::read(file).unwrap();
    let checked = read.check(&athlete(read.sport));
    assert_eq!((checked.text.as_str(), checked.has_errors()), (text, false), "{checked:?}");
    for saved in [format!("\u{feff}{}", file.replace('\n', "\r\n")), file.replace('\n', "\r")] {
        assert_eq!(WorkoutFile::read(&saved).as_ref(), Some(&read));
    }
    read
}

#[test]
fn every_step_of_a_zwo_is_read() {
    let steps = r#"<Warmup Duration="600.00006" PowerLow="0.44999999" PowerHigh="0.7"/>
        <SteadyState Duration="300" Power="0.885" Cadence="90"><textevent timeoffset="0" message="Sit &amp; spin"/></SteadyState>
        <IntervalsT Repeat="4" OnDuration="30" OffDuration="90" OnPower="1.2" OffPower="0,5" CadenceResting="85"/>
        <steadystate duration="60" powerlow="0.6" powerhigh="0.7" CadenceLow="60" CadenceHigh="70"/>
        <SolidState Duration="60" Zone="2"><textevent timeoffset="0" message="Only 5m to go & no more"/></SolidState>
        <Ramp Duration="120" PowerLow="1" PowerHigh="0.8"/>
        <FreeRide Duration="180" FlatRoad="1"/><MaxEffort Duration="10"/><SteadyState Duration="0" Power="1"/>
        <Cooldown Duration="300" PowerLow="0.4" PowerHigh="0.6"/>"#;
    let text = "Warmup\n- 10m ramp 45-70%\n- Sit & spin 5m 88.5% 90rpm\n\n4x\n- 30s 120%\n- 1m30s 50% 85rpm\n\n\
        - 1m 60-70% 60-70rpm\n- 1m Z2\n- 2m ramp 100-80%\n- 3m freeride\n- 10s MaxEffort\n\nCooldown\n- 5m ramp 60-40%";
    let file =
        format!("<?xml version=\"1.0\"?>\n{}", zwift("<name>Ups &amp; downs & more</name>", steps));
    assert_eq!(reads(&file, text).name.unwrap(), "Ups & downs & more");

    let steady = r#"<SteadyState Duration="1200" Power="0.9"/>"#;
    reads(&zwift("<ftpOverride>200</ftpOverride>", steady), "- 20m 180w");
    let run = zwift("<sportType>run</sportType><durationType>distance</durationType>", steady);
    assert_eq!(reads(&run, "- 1200mtr 90% Pace").sport, "Run");
}

#[test]
fn a_courses_points_become_steps_and_ramps() {
    let points = "0.00\t50\n10.00\t75\n10.00\t100\n12.5\t100\n14,33\t100\n14.33 55\n; rest\n20 55";
    let text = "- 10m ramp 50-75%\n- 4m20s 100%\n- 5m40s 55%";
    let mrc = course("FILE NAME = C:\\rides\\Tempo 1.5.mrc\nMINUTES PERCENT", points);
    assert_eq!(reads(&mrc, text).name.unwrap(), "Tempo 1.5");
    let erg = course("DESCRIPTION = C\u{fffd}te\nFTP = 300\nminutes\twatts", points)
        + "[COURSE TEXT]\n600\tGo\t10\n[END COURSE TEXT]\n";
    reads(&erg, &text.replace('%', "w").replace("- 4m", "- Go 4m"));
}

#[test]
fn a_faulty_file_names_its_line_and_cause() {
    let steady = r#"<SteadyState Duration="60" Power="0.5"/>"#;
    let second = |step: &str| zwift("", &format!("{steady}\n{step}"));
    let cases = [
        (second(r#"<SteadyState Duration="60"/>"#), 4, "no `Power`"),
        (second(r#"<SteadyState Power="1"/>"#), 4, "no `Duration`"),
        (second(r#"<SteadyState Duration="-60" Power="1"/>"#), 4, "`-60`"),
        (second(r#"<SteadyState Duration="60" Power="NaN"/>"#), 4, "`NaN`"),
        (second(r#"<SteadyState Duration="60" Power="250"/>"#), 4, "plausible"),
        (second(r#"<SteadyState Duration=60 Power="1"/>"#), 4, "broken attribute"),
        (second(r#"<Sprint Duration="60"/>"#), 4, "`<Sprint>`"),
        (
            second(r#"<IntervalsT Repeat="900" OnDuration="5" OffDuration="0" OnPower="1"/>"#),
            4,
            "1 to 100",
        ),
        (second("</Ramp>"), 4, "broken"),
        (format!("<workout_file>\n<workout>\n{steady}"), 3, "cut short"),
        (zwift("", ""), 1, "no step"),
        (zwift("", &steady.repeat(FILE_LIMIT / 30)), 1, "256 KiB"),
        ("<?xml version=\"1.0\"?>\n<gpx/>".to_owned(), 2, "no ZWO"),
        (course("DISTANCE GRADE WIND", "1.0 2 0"), 5, "`MINUTES WATTS`"),
        (course("MINUTES WATTS", "0 100\n5 100\n4 100"), 7, "earlier"),
        (course("MINUTES WATTS", "0 100\n5"), 6, "a time and a power"),
        (course("MINUTES WATTS", "0 100"), 1, "no step"),
        (course("MINUTES PERCENT", "0 50\n5 50\n5 250\n65 250"), 7, "too hard"),
    ];
    for (file, line, words) in cases {
        let problems = WorkoutFile::read(&file).unwrap().check(&athlete("Ride")).problems;
        let errors: Vec<_> = problems.iter().filter(|problem| problem.is_error()).collect();
        assert!(
            matches!(errors[..], [only] if only.line == line && only.to_string().contains(words)),
            "{file:.300}: {problems:?}"
        );
    }
    for other in ["- 10m 50%", "[{\"name\": \"<workout_file>\"}]", "<5% grade\n- 1h 60%", ""] {
        assert_eq!(WorkoutFile::read(other), None);
    }
}

#[test]
fn a_file_that_is_cut_anywhere_is_never_read_in_silence() {
    let mrc = course("MINUTES PERCENT", "0 50\n10 50\n10 100\n15 100");
    let xml = zwift(
        "<name>é</name>",
        r#"<SteadyState Duration="60" Power="0.5"/><FreeRide Duration="9"/>"#,
    );
    for whole in [mrc, xml] {
        for (cut, _) in whole.trim_end().char_indices() {
            let read = WorkoutFile::read(&whole[..cut]);
            assert!(read.is_none_or(|file| !file.problems.is_empty()), "{}", &whole[..cut]);
        }
    }
}

fn as_zwo(text: &str, context: &Context) -> Option<String> {
    zwo(&check(text, context).workout, "<A> & \u{7}B", context)
        .map(|it| String::from_utf8(it).unwrap())
}

#[test]
fn a_ride_is_written_as_zwo() {
    let text = "Warmup\n- 10m ramp 45-70%\n\n3x\n- Hard 4m 275w 95rpm\n- 2m 50-60%\n\n\
        2x\n- 10s Z7\n- 1m freeride\n\n- Easy 5m 80% LTHR";
    let expected = r#"<workout_file>
  <author>feedzone</author>
  <name>&lt;A&gt; &amp; B</name>
  <sportType>bike</sportType>
  <workout>
    <Warmup Duration="600" PowerLow="0.45" PowerHigh="0.7"/>
    <IntervalsT Repeat="3" OnDuration="240" OffDuration="120" OnPower="1.1" OffPower="0.55" Cadence="95">
      <textevent timeoffset="0" message="Hard"/>
    </IntervalsT>
    <SteadyState Duration="10" Power="1.805"/>
    <FreeRide Duration="60"/>
    <SteadyState Duration="10" Power="1.805"/>
    <FreeRide Duration="60"/>
    <FreeRide Duration="300">
      <textevent timeoffset="0" message="Easy: 136 bpm"/>
    </FreeRide>
  </workout>
</workout_file>
"#;
    // Zone 7 starts at 376 W, and is taken to end 40% above that: (376 + 526.4) / 2 / 250.
    assert_eq!(as_zwo(text, &athlete("Ride")).unwrap(), expected);
    assert!(as_zwo("- 5m 200w", &Context::default()).unwrap().contains("message=\"200 W\""));
    assert_eq!(as_zwo("- 5m Z2 Pace", &athlete("Run")), None);
}

#[test]
fn a_written_zwo_reads_back_the_same() {
    let text = "Warmup\n- 12m ramp 45-70%\n\n4x\n- Seated 7m 96% 75rpm\n- 3m 55%\n\nCooldown\n- 10m ramp 60-40%";
    reads(&as_zwo(text, &athlete("Ride")).unwrap(), text);
}

fn as_fit(text: &str, context: &Context) -> Vec<Message> {
    let bytes = fit(&check(text, context).workout, &"é".repeat(200), context, (1_773_100_800, 7));
    Decoder::new().decode(&mut bytes.unwrap().as_slice()).unwrap().unwrap().messages
}

/// Each step's duration type and value, target type and value, and range.
#[track_caller]
fn has_steps(text: &str, context: &Context, expected: &[[u32; 6]]) {
    let numbers = |step: WorkoutStep| {
        let (duration, target) = (step.duration_type.0.into(), step.target_type.0.into());
        let (low, high) = (step.custom_target_value_low, step.custom_target_value_high);
        [duration, step.duration_value, target, step.target_value, low, high]
    };
    let steps: Vec<_> = as_fit(text, context)[2..].iter().map(|it| numbers(it.into())).collect();
    assert_eq!(steps, expected, "{text}");
}

/// The profile's codes. Durations: 0 milliseconds, 1 centimetres, 5 open, 6 repeat. Targets: 0 mm/s,
/// 1 beats + 100, 2 open, 3 rpm, 4 watts + 1000.
#[test]
fn a_workout_is_written_as_fit() {
    const NONE: u32 = u32::MAX;
    has_steps(
        "- 10m ramp 70-40%\n\n3x\n- 4m 80%\n- 1m 90-100rpm\n\n- 5m 80-90% LTHR press lap\n- 1m 90% freeride",
        &athlete("Ride"),
        &[
            [0, 600_000, 4, 0, 1100, 1175],
            [0, 240_000, 4, 0, 1195, 1205],
            [0, 60_000, 3, 0, 90, 100],
            [6, 1, 2, 3, NONE, NONE],
            [5, 0, 1, 0, 236, 253],
            [0, 60_000, 2, 0, NONE, NONE],
        ],
    );
    has_steps(
        "- 1km 5:00-4:10/km Pace 20s rest",
        &athlete("Run"),
        &[[1, 100_000, 0, 0, 3333, 4000], [0, 20_000, 2, 0, NONE, NONE]],
    );
    // Without thresholds, shares and zones are the device's own.
    has_steps(
        "- 1m 60-70%\n- 1m Z2 HR\n- 1m 70-80% HR\n- 1m 90% Pace",
        &Context::default(),
        &[
            [0, 60_000, 4, 0, 60, 70],
            [0, 60_000, 1, 2, 0, 0],
            [0, 60_000, 1, 0, 70, 80],
            [0, 60_000, 2, 0, NONE, NONE],
        ],
    );
}

#[test]
fn a_swim_keeps_its_pool_and_rests_when_its_words_go() {
    let text = "Mind the shoulder\nPool length: 25y\n\n- Drill 100yrd Z2 Pace\n- Rest 20s";
    let bare = check(text, &athlete("Swim")).workout.without_words().to_string();
    assert_eq!(bare, "Pool length: 25y\n\n- 100yrd Z2 Pace\n- 20s intensity=rest");
    let messages = as_fit(&bare, &athlete("Swim"));
    let header = mesgdef::Workout::from(&messages[1]);
    assert_eq!((header.pool_length, header.pool_length_unit.0, header.sub_sport.0), (2286, 1, 17));
    assert_eq!(*header.wkt_name, "é".repeat(31));
    let [swim, rest] = [2, 3].map(|at| WorkoutStep::from(&messages[at]));
    assert_eq!((swim.duration_value, swim.intensity.0, rest.intensity.0), (9144, 0, 1));
}
