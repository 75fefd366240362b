//! An FTP log that is accepted keeps its entries when it is written back.

#![no_main]

use feedzone_analysis::inputs::ftp::{FtpLog, Series};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(log) = FtpLog::parse(bytes) else { return };
    let written = feedzone_documents::json::to_bytes(&log).expect("a log is JSON");
    let again = FtpLog::parse(&written).expect("a written log can be read");
    for series in Series::BOTH {
        assert_eq!(again.entries(series), log.entries(series));
    }
});
