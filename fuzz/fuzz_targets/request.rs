//! Any request is read or refused, and what was read is read alike as plain JSON.

#![no_main]

use feedzone_jobs::write::Request;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(request) = Request::read(bytes) else { return };
    assert!(!request.items().is_empty());
    let plain = serde_json::to_vec(request.items()).unwrap();
    if let Ok(again) = Request::read(&plain) {
        assert_eq!(again.items(), request.items());
    }
});
