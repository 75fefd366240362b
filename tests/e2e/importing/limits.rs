//! Uploads past a limit are refused by name, and cost no other file and no later sync.

use std::io::{Cursor, Write};

use serde_json::json;
use zip::write::SimpleFileOptions;

use super::ride;
use crate::recordings::zipped;
use crate::rig::Rig;

const HEADER: &str = "Activity ID,Activity Date,Activity Type,Elapsed Time\n";

/// An archive of small files that claim to unpack to this size each.
fn claiming(files: usize, size: u32) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for number in 0..files {
        archive.start_file(format!("{number}.gpx"), SimpleFileOptions::default()).unwrap();
        archive.write_all(b"<gpx/>").unwrap();
    }
    let mut bytes = archive.finish().unwrap().into_inner();
    for at in 0..bytes.len() - 28 {
        // The central directory has the size at byte 24 (PKWARE's APPNOTE, 4.3.12).
        if bytes[at..].starts_with(b"PK\x01\x02") {
            bytes[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
        }
    }
    bytes
}

#[test]
fn each_upload_past_a_limit_is_set_aside_with_its_cause() {
    let rig = Rig::without_intervals();
    let (commas, text) = (",".repeat(2 << 20), "x".repeat(300_000));
    let track = |day: i64, seconds: i64| {
        let start = 1_600_000_000 + day * 86_400;
        let times = [start, start + seconds].map(|it| chrono::DateTime::from_timestamp(it, 0));
        let points = times.map(|it| format!("<trkpt><time>{:?}</time></trkpt>", it.unwrap()));
        format!("<trk>{}</trk>", points.concat())
    };
    let many: String = (0..1100).map(|day| track(day, 60)).collect();
    let long: String = (0..20).map(|day| track(day * 10, 400_000)).collect();
    let uploads = [
        ("commas.csv", commas.clone().into_bytes(), "line 1 on it is not read"),
        ("row.csv", format!("{HEADER}{commas}").into_bytes(), "limit of 256 kB"),
        ("cell.csv", format!("{HEADER}\"{text}").into_bytes(), "line 2 on"),
        ("wide.csv", format!("{}{HEADER}", "a,".repeat(2000)).into_bytes(), "1000 columns"),
        ("blank.csv", format!("{HEADER}{}", ",\n".repeat(110_000)).into_bytes(), "100000 rows"),
        ("inner.zip", zipped(&[("activities.csv", commas.clone().into_bytes())]), "256 kB"),
        ("tag.gpx", format!("<gpx creator='{text}'/>").into_bytes(), "XML tag"),
        ("binary.gpx", [b"<gpx>".to_vec(), vec![0xff; 200_000]].concat(), "not a FIT"),
        ("many.gpx", format!("<gpx>{many}</gpx>").into_bytes(), "1000 activities"),
        ("long.gpx", format!("<gpx>{long}</gpx>").into_bytes(), "seconds a file"),
        ("member.zip", claiming(1, 100 << 20), "limit of 64 MB"),
        ("bomb.zip", claiming(20, 60 << 20), "limit of 1 GB"),
    ];
    uploads.iter().for_each(|(name, bytes, _)| rig.write(&format!("store/inbox/{name}"), bytes));
    rig.write("store/inbox/part.csv", format!("{HEADER}7,2026-03-08 09:00,Run,1800\n{commas}"));
    rig.write("store/inbox/ride.fit", ride().fit());
    rig.sync().says(0, &["part.csv: from line 3 on"]);
    assert_eq!(rig.recent(&["type"]), json!([["Ride"], ["Run"]]));
    let stored = rig.stored();
    for (name, _, cause) in uploads {
        let is_note =
            |path: &str| path.contains("failed/") && path.ends_with(&format!("-{name}.txt"));
        let note = stored.iter().find(|(path, _)| is_note(path));
        let note = note.map(|(_, bytes)| String::from_utf8_lossy(bytes)).unwrap_or_default();
        assert!(note.contains(cause), "{name}: {note}");
    }
    assert!(!rig.sync().stderr.contains("inbox") && rig.stored() == stored);
}

#[test]
fn an_upload_that_two_runs_did_not_get_through_is_set_aside() {
    let rig = Rig::without_intervals();
    let month = ".feedzone/imports/2026-02.json";
    let earlier = crate::recordings::Recording::new("2026-02-20T09:00:00Z", "Run", 30);
    rig.write("store/inbox/a.zip", zipped(&[("run.fit", earlier.fit())]));
    rig.write("store/inbox/b.fit", ride().fit());
    // The import of the archive cannot end while its month cannot be read.
    rig.write(&format!("store/{month}"), "{");
    for _ in 0..2 {
        rig.run(&["sync"]).says(1, &["wait for the next run"]);
    }
    std::fs::remove_file(rig.path("store").join(month)).unwrap();
    rig.sync().says(0, &["inbox/a.zip: two runs ended", "feedzone import"]);
    assert_eq!(rig.recent(&["type"]), json!([["Ride"]]));
    assert!(!rig.path("store/.feedzone/importing.json").exists());
}
