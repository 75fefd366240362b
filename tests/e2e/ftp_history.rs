//! `ftp_history.json` as people edit it.

use serde_json::json;

use crate::rig::{Rig, bare_account};

const FILE: &str = "store/ftp_history.json";

fn rider() -> Rig {
    let mut account = bare_account();
    account.athlete["sportSettings"] = json!([{"types": ["Ride"], "ftp": 253}]);
    Rig::with(account)
}

#[test]
fn other_spellings_count() {
    let rig = rider();
    for text in [
        r#"{"outdoor": {"2026-01-05": "230"}}"#,
        r#"{"outdoor": {"2026-1-5": "230 W"}}"#,
        r#"{"Outdoor": {"2026/01/05": 230}}"#,
        r#"{"outdoor": {}, "OUTDOOR ": {"05.01.2026": 230}}"#,
        r#"{"outdoor": {"5 Jan 2026": 230}, "outdoor": {}}"#,
        r#"{"indoor": {}, "2026-01-05T08:30:00": 230}"#,
    ] {
        rig.write(FILE, text);
        assert!(!rig.sync().stderr.contains("ftp_history"), "{text}");
        let expected = json!({"indoor": {}, "outdoor": {"2026-01-05": 230, "2026-03-10": 253}});
        assert_eq!(rig.json(FILE), expected, "{text}");
        let benchmark = &rig.latest()["derived_metrics"]["benchmark_outdoor"];
        assert_eq!(benchmark["benchmark_percentage"], "+10.0%", "{text}");
    }
}

#[test]
fn a_doubtful_entry_is_kept_and_named_by_every_run() {
    let rig = rider();
    let mut log = json!({
        "indoor": {"2026-01-02": "high", "2026-02-30": 200},
        "outdoor": {"05/01/2026": 230, "26-01-05": 220},
        "outdor": {"2025-01-01": 210},
    });
    rig.write(FILE, log.to_string());
    for _ in 0..2 {
        let doubt = "`05/01/2026` may have the day or the month first";
        rig.sync().says(0, &[doubt, "26-01-05", "2026-01-02", "2026-02-30", "`outdor`"]);
    }
    log["outdoor"]["2026-03-10"] = json!(253);
    assert_eq!(rig.json(FILE), log);
}

#[test]
fn two_values_for_one_day_stop_the_run_untouched() {
    let rig = rider();
    let text = r#"{"outdoor": {"2026-01-05": 230, "2026-01-05": 240}}"#;
    rig.write(FILE, text);
    rig.run(&["sync"]).says(1, &["`2026-01-05` twice", "untouched"]);
    assert_eq!(rig.stored()["ftp_history.json"], text.as_bytes());
}
