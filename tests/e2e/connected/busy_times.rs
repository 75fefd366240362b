//! Busy times shape warnings and plans, and stay private.

use serde_json::json;

use super::assert_says;
use crate::serve::{WRITE, check, get, post_form};

#[test]
fn no_warning_tells_a_chat_of_busy_times() {
    let mut rig = crate::coach::rig(&["Ride"]).0.with_tokens();
    let google = rig.connect_google();
    let ride =
        json!([{"date": "2026-03-18", "name": "Long", "description": "- 3h 60%"}]).to_string();
    rig.sync();
    let site = rig.serve();
    let told = || site.call("propose_changes", json!({"request": ride}));
    let while_free = told();
    google.holds(|held| held.add_meeting("2026-03-18T07:10:00Z", "2026-03-18T21:00:00Z"));
    rig.sync();
    assert_eq!(told(), while_free);
    let link = site.propose(&ride);
    assert!(!get(&link).body().contains("room"));

    rig.write("request.json", &ride);
    assert_says(rig.run(&["apply", "request.json"]).stdout, &["Wed 18 Mar has no room for 3 h"]);
    check(post_form(&link, "token", WRITE), 200, &["Written", "no room for 3 h"]);
    rig.run(&["coach", "week", "--confirm"]).succeeded();
    let plan = get(&site.at("plan/week.json")).into_body();
    assert!(plan.contains("has no room for") && !plan.contains("and room for"), "{plan}");
}
