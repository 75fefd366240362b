//! `feedzone imports`.

use serde_json::json;

use super::devices::rig;
use crate::recordings::Recording;

#[test]
fn a_corrected_sport_sets_the_load_and_outlasts_another_import() {
    let rig = rig();
    let run = Recording::new("2026-05-20T07:00:00Z", "Run", 60);
    rig.write("wrong.gpx", format!("<gpx>{}</gpx>", run.gpx_track("cycling")));
    rig.run(&["import", "wrong.gpx"]).succeeded();
    assert_eq!(rig.recent(&["type", "tss"]), json!([["Ride", null]]));
    rig.run(&["imports", "sport", "2026-05-20", "chess"]).says(2, &["`chess`", "no sport"]);
    rig.run(&["imports", "sport", "2026-05-20", "run"]).succeeded().prints(&["Run, 60 min"]);
    // 3 m/s is 0.9 times 5:00 a kilometre.
    assert_eq!(rig.recent(&["type", "tss"]), json!([["Run", 81]]));
    rig.run(&["import", "wrong.gpx"]).succeeded().prints(&["1 already there"]);
    assert_eq!(rig.recent(&["type", "tss"]), json!([["Run", 81]]));
}

#[test]
fn a_removed_import_stays_out_until_it_is_restored() {
    let rig = rig();
    rig.import(&Recording::new("2026-05-20T16:00:00Z", "Run", 30));
    let ride = Recording::new("2026-05-20T07:00:00Z", "Ride", 60).watts(200);
    rig.import(&ride);
    let id = "f1779260400";
    rig.run(&["imports", "remove", "2026-05-20"]).says(2, &["has 2", id]);
    rig.run(&["imports", "remove", "i123"]).says(2, &["No imported activity", "imports list"]);
    rig.run(&["imports", "remove", id]).succeeded().prints(&["(removed)"]);
    assert_eq!(rig.recent(&["type"]), json!([["Run"]]));
    rig.import(&ride);
    assert_eq!(rig.recent(&["type"]), json!([["Run"]]));
    let listed = rig.run(&["imports", "list", "2026-05", "--json"]).succeeded().json();
    assert_eq!([0, 1].map(|at| &listed["activities"][at]["removed"]), [true, false]);
    rig.run(&["imports", "list", "2025"]).succeeded().prints(&["No imported activities"]);

    rig.run(&["imports", "restore", "2026-05-20"]).succeeded();
    assert_eq!(rig.recent(&["type", "tss"])[1], json!(["Ride", 64]));
}

#[test]
fn an_import_is_corrected_from_a_phone() {
    let mut rig = rig();
    let github = rig.in_actions();
    github.set_permission("ann", "write");
    github.open_issue("Any issue", "");
    rig.import(&Recording::new("2026-05-20T07:00:00Z", "Ride", 60));
    let sports = || {
        let latest = crate::rig::parse(&github.file("latest.json").unwrap());
        let rows = latest["recent_activities"].as_array().unwrap().iter();
        rows.map(|row| row["type"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    for (command, words, left) in [
        ("Imports list", "f1779260400  2026-05-20  Ride, 60 min", &["Ride"][..]),
        ("imports sport 2026-05-20 jogging", "`jogging` is no sport", &["Ride"]),
        ("imports remove 2026-05-20", "(removed)", &[]),
    ] {
        let summary = rig.dispatch("workflow_dispatch", json!({"inputs": {"command": command}})).1;
        assert!(summary.contains(words) && !summary.contains("--sport"), "{summary}");
        assert_eq!(sports(), left);
    }
    for (text, words, left) in [
        ("/imports restore", "`imports restore 2026-03-09`", &[][..]),
        ("/imports restore f1779260400", "Ride, 60 min", &["Ride"]),
        ("/Imports sport 2026-05-20 Run.", "Run, 60 min", &["Run"]),
    ] {
        let user = json!({"login": "ann", "type": "User"});
        let event = json!({"action": "created", "sender": user, "comment": {"id": 7, "user": user, "body": text},
            "issue": {"number": 1, "state": "open", "title": "Any issue", "user": user, "body": ""}});
        rig.dispatch("issue_comment", event);
        let replies = github.issues().into_iter().find(|it| it.number == 1).unwrap().comments;
        assert!(replies.last().unwrap().contains(words), "{replies:?}");
        assert_eq!(sports(), left);
    }
}
