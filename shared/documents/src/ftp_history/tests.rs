use feedzone_analysis::inputs::ftp::*;
use serde_json::{Value, json};

use crate::testing::{Case, Published, check, written};

fn log(file: Value) -> FtpLog {
    FtpLog::parse(file.to_string().as_bytes()).unwrap()
}

fn rider(today: &str, ftp: u32, outdoor: Value) -> Case {
    let settings = json!({"sport_settings": [{"sports": ["Ride"], "ftp": ftp}]});
    Case { ftp_log: log(json!({"outdoor": outdoor})), ..Case::on(today).profile(settings) }
}

#[test]
fn a_change_is_noted_under_todays_date() {
    let after = |ftp, outdoor| written(&rider("2026-05-21", ftp, outdoor).assessed().ftp_log);
    assert_eq!(after(250, json!({})), json!({"indoor": {}, "outdoor": {"2026-05-21": 250}}));
    for (ftp, before, expected) in [
        (250, json!({"2026-01-05": 250}), json!({"2026-01-05": 250})),
        (0, json!({"2026-01-05": 250}), json!({"2026-01-05": 250})),
        (260, json!({"2026-01-05": 250}), json!({"2026-01-05": 250, "2026-05-21": 260})),
        (260, json!({"2026-05-21": 255}), json!({"2026-05-21": 260})),
        (260, json!({"2026-05-22": 260}), json!({"2026-05-22": 260})),
        (260, json!({"2026-05-22": 250}), json!({"2026-05-21": 260, "2026-05-22": 250})),
        (250, json!({"2026-01-05": 250, "soon": 1}), json!({"2026-01-05": 250, "soon": 1})),
    ] {
        assert_eq!(after(ftp, before)["outdoor"], expected);
    }
}

#[test]
fn a_written_log_reads_back_equal() {
    let updated = rider("2026-05-21", 260, json!({"2026-01-05": 250.5})).assessed().ftp_log;
    assert_eq!(FtpLog::parse(&crate::json::to_bytes(&updated).unwrap()).unwrap(), updated);
}

#[test]
fn everything_is_kept_with_sorted_keys() {
    let odd = log(
        json!({"z": {"b": 1, "a": 2}, "outdoor": {"x": null, "2026-02-30": 1, "2026-01-05": "high"}, "a": 1}),
    );
    assert_eq!(odd.entries(Series::Outdoor), []);
    assert_eq!(
        written(&odd).to_string(),
        r#"{"a":1,"indoor":{},"outdoor":{"2026-01-05":"high","2026-02-30":1,"x":null},"z":{"a":2,"b":1}}"#
    );
}

#[test]
fn older_layouts_and_other_encodings_are_read() {
    let expected = log(json!({"indoor": {}, "outdoor": {"2026-01-05": 250}}));
    let text = "\u{feff}{\"2026-01-05\": 250}";
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(FtpLog::parse(text.as_bytes()).unwrap(), expected);
    assert_eq!(FtpLog::parse(&utf16).unwrap(), expected);
    assert_eq!(log(json!({})), FtpLog::default());
}

#[test]
fn damage_is_named() {
    for (bytes, expected) in [
        (&b"{\"out"[..], "not valid JSON"),
        (b"", "not valid JSON"),
        (b"[]", "not a JSON object"),
        (b"{\"indoor\": null}", "`indoor` is not an object"),
        (b"{\"indoor\": {}, \"outdoor\": 250}", "`outdoor` is not an object"),
        (b"{\"indoor\": {}, \"note\": \"caf\xe9\"}", "not UTF-8 or UTF-16"),
    ] {
        let error = FtpLog::parse(bytes).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn section_11s_own_logs_survive() {
    let state = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../../shared/real/section11-state");
    let versions = std::fs::read_dir(state).unwrap();
    for version in versions {
        let bytes = std::fs::read(version.unwrap().path().join("ftp_history.json")).unwrap();
        let log = FtpLog::parse(&bytes).unwrap();
        assert!(!log.entries(Series::Outdoor).is_empty());
        assert_eq!(crate::json::to_bytes(&log).unwrap().trim_ascii(), bytes.trim_ascii());
    }
}

#[test]
fn the_benchmark_is_against_the_ftp_in_force_eight_weeks_ago() {
    let benchmark = |today, outdoor| {
        rider(today, 260, outdoor).latest()["derived_metrics"]["benchmark_outdoor"].take()
    };
    let two = || json!({"2026-01-05": 250, "2026-04-20": 260});
    let gain = || {
        json!({"current_ftp": 260, "ftp_8_weeks_ago": 250, "benchmark_index": 0.04,
        "benchmark_percentage": "+4.0%", "seasonal_expected": true})
    };
    check(&benchmark("2026-05-21", two()), gain());
    check(&benchmark("2026-06-14", two()), gain());
    check(&benchmark("2026-05-21", json!({"2026-01-05": 250, "2026-03-26": 0})), gain());
    let level =
        json!({"benchmark_index": 0, "benchmark_percentage": "+0.0%", "seasonal_expected": false});
    check(&benchmark("2026-06-15", two()), level);
    check(
        &benchmark("2026-05-21", json!({"2026-01-05": 263})),
        json!({"benchmark_percentage": "-1.1%"}),
    );
    check(
        &benchmark("2026-02-01", json!({"2026-01-05": 250})),
        json!({"current_ftp": 260, "benchmark_index": null}),
    );
}

#[test]
fn the_first_entry_is_no_change() {
    let case = rider("2026-05-21", 270, json!({"2026-01-05": 250, "2026-05-20": 260}));
    let expected = json!([
        {"date": "2026-01-05", "ftp": 250, "type": "outdoor", "source": "FTP", "is_change": false},
        {"date": "2026-05-20", "source": "FTP", "is_change": true},
        {"date": "2026-05-21", "source": "user_set", "is_change": true},
    ]);
    check(&case.history()["ftp_timeline"], expected);
    let days = json!({"ftp_history_days": {"indoor": 0, "outdoor": 136}});
    check(&case.latest()["derived_metrics"]["data_quality"], days);
}
