//! `plan.ics`.

use feedzone_standins::loopback::request;
use serde_json::json;

use super::assert_says;
use crate::rig::Rig;
use crate::writes::account;

#[test]
fn any_calendar_can_subscribe_to_the_workouts_and_races() {
    let mut account = account();
    account.athlete["timezone"] = json!("America/New_York");
    account.events[0]["name"] = json!("Hills; steep, \\ long\r\nEND:VEVENT\u{7}");
    account.events[0]["description"] = json!(format!("{}\r\n- 60m 70%", "é".repeat(90)));
    account.events[0]["updated"] = json!("2020-01-02T00:00:01.000+00:00");
    account.events.push(json!({"id": 4, "start_date_local": "2026-03-12T00:00:00", "category": "SICK", "name": "Flu"}));
    let rig = Rig::with(account).with_tokens();
    rig.write("store/feedzone.toml", "share_text = true");
    rig.sync();
    let served = rig.serve();
    let reply = request("GET", &served.at("plan.ics"), &[], "");
    assert_eq!(reply.headers()["content-type"], "text/calendar; charset=utf-8");

    // RFC 5545, sections 3.1 and 3.3.11.
    let lines: Vec<&str> = reply.body().split_terminator("\r\n").collect();
    assert!(
        lines.iter().all(|line| line.len() <= 75 && !line.contains(char::is_control)),
        "{lines:#?}"
    );
    assert_eq!(lines.iter().filter(|line| **line == "END:VEVENT").count(), 2);
    let text = reply.body().replace("\r\n ", "");
    assert!(!text.contains("Flu") && !text.contains("Away"), "{text}");
    assert_says(
        &text,
        &[
            "VERSION:2.0",
            "DTSTAMP:20200102T000001Z",
            "SEQUENCE:86401\r\n",
            r"SUMMARY:Hills\; steep\, \\ long END:VEVENT",
            r"é\n- 60m 70%",
            // New York is four hours behind since 8 March.
            "DTSTART:20260311T113000Z\r\n",
            "DTEND:20260311T123000Z\r\n",
            "DTSTART;VALUE=DATE:20260315",
            "DTEND;VALUE=DATE:20260316",
            "UID:1@feedzone.invalid",
        ],
    );

    rig.run(&["move", "--event-id", "1", "--date", "2026-03-13", "--confirm"]).succeeded();
    let moved = request("GET", &served.at("plan.ics"), &[], "").into_body();
    assert_says(moved, &["DTSTART:20260313T113000Z", "UID:1@feedzone.invalid"]);
}
