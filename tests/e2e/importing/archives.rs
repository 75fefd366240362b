//! Garmin's account export, Strava's in other languages or with cropped activities, and repeats.

use serde_json::{Value, json};

use super::ride;
use crate::recordings::{Recording, zipped};
use crate::rig::{Ran, Rig};

const INNER: &str = "DI_CONNECT/DI-Connect-Uploaded-Files/UploadedFiles_0-_Part1.zip";
const COURSE: &[u8] = b"<gpx><rte><rtept lat='1' lon='1'/></rte></gpx>";

fn case(archive: &[u8]) -> (Rig, Ran) {
    let mut rig = Rig::without_intervals();
    rig.variables.insert("FEEDZONE_NOW", "2026-05-21T12:00:00Z".into());
    rig.write("case.zip", archive);
    let ran = rig.run(&["import", "case.zip"]).succeeded();
    (rig, ran)
}

#[test]
fn garmins_export_gives_its_ride_and_one_line_for_the_rest() {
    let (rig, ran) = case(include_bytes!("../../data/archives/garmin-export.zip"));
    assert_eq!(rig.recent(&["type", "duration_hours", "tss"]), json!([["Ride", 1, 64]]));
    assert!(ran.stdout.contains("Skipped 100 files") && ran.stdout.lines().count() == 2, "{ran:?}");
    assert!(!ran.stderr.contains(".fit"), "{ran:?}");
}

#[test]
fn a_german_export_keeps_its_names_and_its_typed_in_run() {
    let (rig, _) = case(include_bytes!("../../data/archives/strava-german.zip"));
    let expected = json!([["Hausrunde", "Ride", 28.8], ["Laufband", "Run", 5]]);
    assert_eq!(rig.recent(&["name", "type", "distance_km"]), expected);
}

#[test]
fn a_cropped_run_with_a_pause_counts_as_cropped() {
    let (rig, _) = case(include_bytes!("../../data/archives/strava-cropped.zip"));
    assert_eq!(rig.recent(&["distance_km"]), json!([[9]]));
}

#[test]
fn the_part_that_the_row_describes_is_kept() {
    // Ten minutes, an hour and ten minutes, at 8 m/s.
    let whole = Recording::new("2026-03-09T09:00:00Z", "Ride", 10).lap(60).lap(10);
    let half = |start| Recording::new(start, "Ride", 30).gpx_track("cycling");
    let paused =
        format!("<gpx>{}{}</gpx>", half("2026-03-09T09:00:00Z"), half("2026-03-09T09:50:00Z"));
    for (file, start, seconds, metres, km) in [
        (whole.fit(), "09:10", 3600, 28_800, json!(28.8)),
        (whole.tcx(), "09:10", 4200, 33_600, json!(33.6)),
        (whole.fit(), "09:00", 4200, 33_600, json!(33.6)),
        // The row's time leaves out the pause, and nothing was cut.
        (paused.into_bytes(), "09:00", 3600, 28_800, json!(28.8)),
    ] {
        let table = format!(
            "Activity ID,Activity Date,Activity Type,Filename,Elapsed Time,Distance,Distance\n\
             1,2026-03-09 {start},Ride,activities/1.fit,{seconds},0,{metres}"
        );
        let rig = Rig::without_intervals();
        rig.write("a.zip", zipped(&[("activities.csv", table.into()), ("activities/1.fit", file)]));
        rig.run(&["import", "a.zip"]).succeeded();
        let found = rig.recent(&["distance_km"]);
        let off = found[0][0].as_f64().unwrap() - km.as_f64().unwrap();
        assert!(off.abs() < 0.1, "{start} {seconds}: {found}");
    }
}

#[test]
fn strava_is_read_in_each_of_its_main_languages() {
    let rig = Rig::without_intervals();
    let languages = [
        ("Aktivitäts-ID,Aktivitätsdatum,Name,Aktivitätsart", "03.03.2026, 18:10:00", "Lauf"),
        (
            "ID de l’activité,Date de l’activité,Nom,Type d’activité",
            "4 mars 2026, 18:10:00",
            "Course à pied",
        ),
        (
            "ID de actividad,Fecha de la actividad,Nombre,Tipo de actividad",
            "5 mar 2026, 6:10:00\u{202f}p. m.",
            "Carrera",
        ),
        ("ID attività,Data dell’attività,Nome,Tipo attività", "6 mar 2026, 18:10:00", "Corsa"),
        (
            "ID da atividade,Data da atividade,Nome,Tipo de atividade",
            "7 de mar. de 2026, 18:10:00",
            "Corrida",
        ),
        (
            "Activiteits-ID,Datum van activiteit,Naam,Activiteitstype",
            "8 mrt 2026, 18:10:00",
            "Hardloopsessie",
        ),
        (
            "アクティビティID,アクティビティ実行日,名,アクティビティタイプ",
            "2026/03/09 18:10:00",
            "ランニング",
        ),
    ];
    let mut expected = Vec::new();
    for (at, (header, date, sport)) in languages.into_iter().enumerate() {
        // The other columns have names that no list holds, in the places of Strava's own file.
        let table = format!(
            "{header},a,t,d,b,c,e,f,g,h,i,j,t,m,d,k,l,n\n\
             {at}1,\"{date}\",Tour,{sport},,1800,\"5,40\",,,false,,,,,,1800.0,1800.0,5400.0,,,12.0\n"
        );
        rig.write(&format!("exports/{at}.zip"), zipped(&[("activities.csv", table.into())]));
        expected.insert(0, json!([format!("2026-03-0{}T19:10:00", at + 3), "Tour", "Run", 5.4]));
    }
    assert_eq!(rig.run(&["import", "exports", "--json"]).json()["problems"], json!([]));
    let found = rig.recent(&["date", "name", "type", "distance_km"]);
    // The oldest may lie before the recent days.
    assert_eq!(found.as_array().unwrap()[..6], expected[..6]);
}

#[test]
fn a_sport_without_a_translation_is_taken_from_the_file() {
    let table = "ID de actividad,Fecha de la actividad,Tipo de actividad,Nombre del archivo\n\
        1,\"9 mar 2026, 9:00:07\",Paseo en bici,activities/1.fit";
    let rig = Rig::without_intervals();
    rig.write(
        "a.zip",
        zipped(&[("activities.csv", table.into()), ("activities/1.fit", ride().fit())]),
    );
    rig.run(&["import", "a.zip"]).succeeded();
    assert_eq!(rig.recent(&["type", "tss"]), json!([["Ride", 64]]));
}

#[test]
fn garmins_summaries_add_names_sports_and_what_was_typed_in() {
    let millis =
        |time: &str| time.parse::<chrono::DateTime<chrono::Utc>>().unwrap().timestamp_millis();
    let summaries = json!([{"summarizedActivitiesExport": [
        {"name": "Côte", "activityType": "road_biking", "startTimeGmt": millis("2026-03-09T09:00:07Z"), "duration": 3.6e6},
        {"name": "Brick", "activityType": "multi_sport", "startTimeGmt": millis("2026-03-09T08:00:00Z"), "duration": 9e6},
        {"name": "Ridge", "activityType": "hiking", "beginTimestamp": millis("2026-03-08T09:00:00Z"), "duration": 1.8e6},
        {"name": "Belt", "activityType": "treadmill_running", "startTimeGmt": millis("2026-03-07T09:00:00Z"),
         "duration": 1.8e6, "distance": 500_000.0},
        {"name": "Odd", "duration": "long"},
    ]}]);
    let hike = Recording::new("2026-03-08T09:00:00Z", "Run", 30);
    // It does not pack, so the inner archive is too large to be held in memory.
    let noise = std::iter::successors(Some(1_u64), |it| {
        Some(it.wrapping_mul(6_364_136_223_846_793_005) + 1)
    });
    let noise = noise.map(|it| (it >> 56) as u8).take(4_300_000).collect();
    let first = [("a_1.fit", ride().fit()), ("a_2.gpx", COURSE.into()), ("photo.jpg", noise)];
    let files = [
        (INNER, zipped(&first)),
        ("DI_CONNECT/Part2.zip", zipped(&[("a_3.fit", hike.fit())])),
        ("DI_CONNECT/Part3.zip", b"PK\x03\x04 and no more".to_vec()),
        ("DI_CONNECT/Backup.zip", zipped(&[("device.json", b"{}".to_vec())])),
        ("DI_CONNECT/a_0_summarizedActivities.json", summaries.to_string().into()),
    ];
    for path in ["export.zip", "export"] {
        let rig = Rig::without_intervals();
        rig.write("export.zip", zipped(&files[..if path == "export" { 0 } else { files.len() }]));
        files.iter().for_each(|(name, bytes)| rig.write(&format!("export/{name}"), bytes));
        let ran =
            rig.run(&["import", path]).says(0, &["Part3.zip: it is damaged", "number 5 cannot"]);
        assert!(
            ran.stdout.contains("3 new, 2 left out") && ran.stdout.contains("Skipped 2 files"),
            "{ran:?}"
        );
        let expected = json!([["Côte", "Ride", 28.8], ["Ridge", "Hike", 5.4], ["Belt", "Run", 5]]);
        assert_eq!(rig.recent(&["name", "type", "distance_km"]), expected);
    }
}

#[test]
fn an_archive_without_an_activity_or_nested_too_deeply_says_so() {
    let rig = Rig::without_intervals();
    rig.write("routes.zip", zipped(&[("a.gpx", COURSE.into()), ("b.gpx", COURSE.into())]));
    rig.run(&["import", "routes.zip"]).says(1, &["routes.zip", "not a recorded activity"]);
    let deep =
        (0..2).fold(zipped(&[("a.fit", ride().fit())]), |inner, _| zipped(&[("a.zip", inner)]));
    rig.write("deep.zip", deep);
    rig.run(&["import", "deep.zip"])
        .says(1, &["deep.zip/a.zip/a.zip", "too deep inside an archive"]);
}

#[test]
fn a_repeat_reads_only_what_is_new_or_no_longer_stored() {
    let rig = Rig::without_intervals();
    let rides = ["01-10", "02-10", "03-09"]
        .map(|day| Recording::new(&format!("2026-{day}T09:00:00Z"), "Ride", 240).tcx());
    let mut files: Vec<_> = ["1.tcx", "2.tcx", "3.tcx"].into_iter().zip(rides).collect();
    files.extend([("course.gpx", COURSE.into()), ("page.gpx", b"<html/>".to_vec())]);
    let import = |archive: &[u8]| -> Value {
        rig.write("a.zip", archive);
        let result = rig.run(&["import", "a.zip", "--json"]).succeeded().json();
        let problems = result["problems"].as_array().unwrap().len();
        json!([result["added"], result["known"], result["skipped"], problems])
    };
    // The first file's packed bytes are spoilt, so reading it would be one more problem.
    let spoilt = |mut archive: Vec<u8>| {
        archive[200..300].fill(0);
        archive
    };
    assert_eq!(import(&zipped(&files)), json!([3, 0, 1, 1]));
    let before = rig.stored();
    assert_eq!(import(&spoilt(zipped(&files))), json!([0, 3, 1, 1]));
    assert!(rig.stored() == before);

    files.push(("4.fit", Recording::new("2026-03-08T09:00:00Z", "Run", 30).fit()));
    assert_eq!(import(&spoilt(zipped(&files))), json!([1, 3, 1, 1]));
    std::fs::remove_file(rig.path("store/.feedzone/imports/2026-02.json")).unwrap();
    assert_eq!(import(&spoilt(zipped(&files))), json!([1, 3, 1, 1]));
    rig.write("store/.feedzone/archives.json", "{");
    assert_eq!(import(&spoilt(zipped(&files))), json!([0, 3, 1, 2]));
}
