//! Any file gives a route that can be stored and read back, or a reason.

#![no_main]

use feedzone_analysis::details::route::Route;
use feedzone_model::Units;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let route = Route::read(bytes);
    serde_json::to_vec(&route.summary(Units::default())).expect("a summary is JSON");
    // NaN and infinity are stored as null, and so would not come back.
    let stored = serde_json::to_vec(&route).expect("a route is JSON");
    assert_eq!(serde_json::from_slice::<Route>(&stored).ok(), Some(route));
});
