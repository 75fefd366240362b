//! Any recording, archive or table gives activities that can be stored and read back, or a reason.

#![no_main]

use chrono::DateTime;
use feedzone_recording::{Imported, Importer};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let now = DateTime::from_timestamp(1_800_000_000, 0).expect("that is a time");
    let mut importer = Importer::new(now, None, &|_, _| ());
    for name in ["upload", "activities.csv"] {
        importer.add_bytes(name, bytes);
    }
    assert!(!importer.activities.is_empty() || !importer.problems.is_empty());
    for activity in importer.activities {
        // NaN and infinity are stored as null, and so would not come back.
        let stored = serde_json::to_vec(&activity).expect("an activity is JSON");
        assert_eq!(serde_json::from_slice::<Imported>(&stored).ok(), Some(activity));
    }
});
