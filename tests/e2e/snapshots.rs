//! Every text that an athlete reads, whole, so that a change of wording or advice shows as a diff.
//!
//! `INSTA_UPDATE=always cargo test --workspace snapshots` writes them anew.

use feedzone_demo::Account;
use serde_json::json;

use crate::documents::rig_for;
use crate::rig::{Rig, date};

fn check(athlete: &str, rig: Rig) {
    let rig = rig.synced();
    let is_text = |path: &str| path.ends_with(".txt") || path.ends_with(".md");
    let files = rig.published().into_iter().filter(|(path, _)| is_text(path));
    let files: Vec<_> =
        files.map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap())).collect();
    insta::assert_snapshot!(format!("{athlete}-files"), joined(files));

    let tomorrow = rig.now.date_naive().succ_opt().unwrap();
    let steps = "- 15m 60%\n\n5x\n- 4m 110%\n- 3m 50%\n\n- 10m 55%";
    rig.write(
        "request.json",
        json!([{"date": tomorrow, "name": "Five fours", "description": steps}]).to_string(),
    );
    let replies = ["coach today", "coach week", "coach block", "apply request.json"].map(|line| {
        let ran = rig.run(&line.split(' ').collect::<Vec<_>>());
        (format!("feedzone {line}: exit {}", ran.code), ran.stdout)
    });
    insta::assert_snapshot!(format!("{athlete}-replies"), joined(replies));
}

fn joined(texts: impl IntoIterator<Item = (String, String)>) -> String {
    texts.into_iter().map(|(title, text)| format!("======== {title}\n{text}\n")).collect()
}

#[test]
fn the_demo() {
    let mut rig = Rig::with(Account::demo(date("2026-05-21")));
    rig.now = "2026-05-21T11:00:00Z".parse().unwrap();
    check("demo", rig);
}

macro_rules! athletes {
    ($($test:ident: $athlete:literal),+) => {$(
        #[test]
        fn $test() {
            check($athlete, rig_for($athlete));
        }
    )+};
}

athletes!(
    an_athlete_with_hidden_activities: "apple-watch",
    a_cyclist: "cyclist",
    a_newcomer: "newcomer",
    an_athlete_in_race_week: "race-week",
    a_runner: "runner",
    a_triathlete: "triathlete"
);
