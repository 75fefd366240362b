//! Importing, and training without Intervals.icu.

mod apple;
mod archives;
mod coached;
mod corrections;
mod devices;
mod export;
mod files;
mod limits;
mod logged;
mod once;
mod sources;
mod thresholds;
mod whole;

use serde_json::Value;

use crate::recordings::Recording;
use crate::rig::{Ran, Rig, bare_account};

pub(crate) const SETTINGS: &str =
    "timezone = \"Europe/Paris\"\n[thresholds]\nftp = 250\nlthr = 160\nresting_hr = 60\n";

impl Rig {
    /// No key, and a folder store with [`SETTINGS`].
    pub(crate) fn without_intervals() -> Self {
        let mut rig = Self::with(bare_account());
        rig.variables.remove("INTERVALS_KEY");
        rig.write("store/feedzone.toml", SETTINGS);
        rig
    }

    /// Writes it as a FIT file, and imports that.
    #[track_caller]
    pub(crate) fn import(&self, recording: &Recording) -> Ran {
        self.write("recording.fit", recording.fit());
        self.run(&["import", "recording.fit"]).succeeded()
    }

    fn text(&self, path: &str) -> String {
        std::fs::read_to_string(self.path("store").join(path)).unwrap()
    }

    /// These keys of each recent activity, newest first.
    fn recent(&self, keys: &[&str]) -> Value {
        let latest = self.latest();
        let rows = latest["recent_activities"].as_array().unwrap().iter();
        rows.map(|row| keys.iter().map(|key| whole(&row[key])).collect::<Value>()).collect()
    }
}

/// 64.0 as 64.
fn whole(value: &Value) -> Value {
    value.as_f64().filter(|it| it.fract() == 0.0).map_or(value.clone(), |it| (it as i64).into())
}

/// An hour at 80% of FTP: a load of 64.
fn ride() -> Recording {
    Recording::new("2026-03-09T09:00:07Z", "Ride", 60).watts(200).bpm(140)
}
