//! What one version stored, every later one opens whole.

use serde_json::json;

use crate::rig::{Rig, bare_account};

const STATE: &str = "store/.feedzone/state.json";

#[test]
fn what_a_later_version_added_to_the_state_is_kept() {
    let mut rig = Rig::with(bare_account()).synced();
    let mut state = rig.json(STATE);
    state["from_the_future"] = json!({"a": [1]});
    rig.write(STATE, state.to_string());
    rig.wait_minutes(7 * 60);
    rig.sync();
    assert_eq!(rig.json(STATE)["published_at"], "2026-03-10T18:00:00Z");
    assert_eq!(rig.json(STATE)["from_the_future"], json!({"a": [1]}));
}

#[test]
fn newer_or_damaged_state_stops_the_run_untouched() {
    for (text, cause) in
        [(r#"{"format": 2, "files": 5}"#, "newer feedzone"), ("{\"form", "damaged")]
    {
        let rig = Rig::with(bare_account());
        rig.write(STATE, text);
        rig.run(&["sync"]).says(1, &[".feedzone/state.json", cause]);
        assert_eq!(Vec::from_iter(rig.stored().into_values()), [text.as_bytes()]);
    }
}
