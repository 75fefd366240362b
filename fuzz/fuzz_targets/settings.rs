//! Any settings file is read, or refused by name.

#![no_main]

use feedzone_jobs::settings::{Section11Config, SettingsFile};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(failure) = SettingsFile::parse(bytes) {
        assert!(failure.cause.contains(SettingsFile::NAME));
    }
    if let Err(failure) = Section11Config::parse(bytes) {
        assert!(failure.cause.contains(".sync_config.json"));
    }
});
