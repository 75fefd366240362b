//! Between the athlete's midnight and the next sync, yesterday's verdict is not shown as today's.

use feedzone_standins::loopback::request;
use serde_json::json;

use crate::rig::Rig;
use crate::serve::{check, get};

const NOTICE: &str = "no verdict for Wed 11 Mar yet";

#[test]
fn nothing_presents_yesterdays_verdict_as_todays() {
    // Auckland is 13 hours ahead: the sync is at 23:00 there, and UTC's date never changes.
    let mut rig = Rig::new().with_tokens();
    rig.now = "2026-03-10T10:00:00Z".parse().unwrap();
    rig.write("store/feedzone.toml", "timezone = 'Pacific/Auckland'");
    rig.sync();
    let stored = |path: &str| String::from_utf8(rig.stored()[path].clone()).unwrap();
    assert!(stored("README.md").contains("**Readiness on Tue 10 Mar:** go"));
    assert!(stored("brief.txt").contains("The verdict ends at midnight"));
    assert!(stored("reports/pre.md").contains("for that day only"));

    rig.wait_minutes(59);
    let site = rig.serve();
    check(get(&site.at("")), 200, &["Today, Tue 10 Mar", "verdict go"]);
    let report = check(get(&site.at("reports/pre.md")), 200, &["Verdict: go"]);
    let tag = report.headers()["etag"].to_str().unwrap();

    rig.wait_minutes(1);
    let site = rig.serve();
    let page = check(get(&site.at("")), 200, &["Today, Wed 11 Mar", "verdict unknown"]);
    for text in [
        page.into_body(),
        get(&site.at("brief.txt")).into_body(),
        request("GET", &site.at("reports/pre.md"), &[("if-none-match", tag)], "").into_body(),
        site.call("today", json!({})),
        site.call("report", json!({"name": "pre"})),
        site.call("calendar", json!({})),
        rig.run(&["report", "pre"]).succeeded().stdout,
    ] {
        let is_old = ["Verdict: go", "signs allow training"].iter().any(|old| text.contains(old));
        assert!(text.contains(NOTICE) && !is_old, "{text}");
    }

    rig.sync();
    assert!(
        !check(get(&site.at("brief.txt")), 200, &["TODAY, Wed 11 Mar"]).body().contains(NOTICE)
    );
}
