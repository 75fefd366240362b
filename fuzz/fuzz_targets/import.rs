//! Any recording, archive, table or export gives activities that can be stored and read back, or a reason.

#![no_main]

use std::io::{Cursor, Write};

use chrono::DateTime;
use feedzone_recording::{Imported, Importer};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const RIDE: &[u8] = include_bytes!("../seeds/import/ride.fit");
const ROUTE: &[u8] = include_bytes!("../seeds/import/run.gpx");

/// A mutated archive fails its checksums, so the readers behind them need one that is whole.
fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, bytes) in files {
        archive.start_file(*name, options).expect("the names differ");
        archive.write_all(bytes).expect("it is in memory");
    }
    archive.finish().expect("it is in memory").into_inner()
}

/// The export in which these bytes would be the main file.
fn export(bytes: &[u8]) -> Vec<u8> {
    match bytes.first() {
        Some(b'<') => zipped(&[("export.xml", bytes), ("workout-routes/1.gpx", ROUTE)]),
        Some(b'[') => zipped(&[("summarizedActivities.json", bytes), ("1.fit", RIDE)]),
        Some(b'P') => zipped(&[("inner.zip", bytes)]),
        _ => zipped(&[("activities.csv", bytes), ("activities/1.gpx", ROUTE)]),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let now = DateTime::from_timestamp(1_800_000_000, 0).expect("that is a time");
    let mut importer = Importer::new(now, None, &|_, _| ());
    for name in ["upload", "activities.csv"] {
        importer.add_bytes(name, bytes);
    }
    importer.add_bytes("export.zip", &export(bytes));
    assert!(!importer.activities.is_empty() || !importer.problems.is_empty());
    for activity in importer.activities {
        // NaN and infinity are stored as null, and so would not come back.
        let stored = serde_json::to_vec(&activity).expect("an activity is JSON");
        assert_eq!(serde_json::from_slice::<Imported>(&stored).ok(), Some(activity));
    }
});
