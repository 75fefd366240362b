//! The charts: in the store, in its README, and on the status page.

use std::fs;

use feedzone_standins::github::Options;
use serde_json::json;

use crate::documents::rig_for;
use crate::rig::{Files, Rig, bare_account, files_under, repository_root};
use crate::serve::{check, get};

fn charts(rig: &Rig) -> Files {
    files_under(&rig.path("store/charts"))
}

fn text(rig: &Rig, path: &str) -> String {
    fs::read_to_string(rig.path("store").join(path)).unwrap()
}

#[test]
fn charts_show_the_records_and_ignore_the_time_of_day() {
    let mut rig = Rig::new();
    let name = "</text><b>&\"x\u{1}\u{ffff}](y)";
    let hrv = rig.service.account(|account| {
        account.events.iter_mut().find(|event| event["category"] == "RACE_A").unwrap()["name"] =
            json!(name);
        account.wellness.last().unwrap()["hrv"].as_f64().unwrap()
    });
    rig.sync();
    let today = format!("HRV {hrv:.0} ms today, normal ");
    let (readme, fitness) = (text(&rig, "README.md"), text(&rig, "charts/fitness.svg"));
    assert!(
        text(&rig, "charts/recovery.svg").contains(&today) && readme.contains(&today),
        "{readme}"
    );
    assert!(
        fitness.contains("&lt;/text&gt;&lt;b&gt;&amp;") && !fitness.contains(['\u{1}', '\u{ffff}'])
    );
    assert!(!readme.contains("<b>") && readme.contains(r"\](y)"), "{readme}");
    let before = charts(&rig);
    assert!(before.keys().all(|name| readme.contains(&format!("](charts/{name})\n"))));
    rig.wait_minutes(360);
    rig.sync();
    assert!(text(&rig, "README.md") != readme && charts(&rig) == before);
}

#[test]
fn a_chart_without_data_is_removed_and_an_empty_dashboard_says_why() {
    let rig = Rig::new().with_tokens().synced();
    assert!(charts(&rig).contains_key("recovery.svg"));
    rig.write("store/charts/mine.svg", "<svg/>");
    rig.service.account(|account| {
        account
            .wellness
            .iter_mut()
            .for_each(|day| *day = json!({"id": day["id"], "ctl": 40, "atl": 40}));
    });
    // Otherwise the nights count as hidden, and stay.
    std::fs::remove_dir_all(rig.path("store/.feedzone/cache")).unwrap();
    rig.sync();
    assert!(charts(&rig).contains_key("mine.svg") && !charts(&rig).contains_key("recovery.svg"));
    assert!(!text(&rig, "README.md").contains("recovery.svg"));

    let empty = Rig::with(bare_account()).with_tokens().synced();
    assert!(charts(&empty).is_empty() && text(&empty, "README.md").contains("No charts yet"));
    check(get(&empty.serve().at("")), 200, &["No charts yet"]);
}

#[test]
fn a_runner_without_power_gets_pace_and_no_power_curve() {
    let rig = rig_for("runner").synced();
    assert!(!charts(&rig).contains_key("power-curve.svg"));
    assert!(text(&rig, "charts/hours.svg").contains("run"));
    assert!(text(&rig, "charts/key-workout.svg").contains("Mean pace /km"));
}

#[test]
fn charts_leave_the_store_only_for_the_page_of_one_who_shares_all() {
    let mut rig = Rig::new().with_tokens().synced();
    rig.write("store/charts/mine.svg", "<svg/>");
    let served = rig.serve();
    check(
        get(&served.at("")),
        200,
        &["charts/fitness.svg\" alt=\"Fitness, fatigue and form. On 10 Mar"],
    );
    let chart =
        check(get(&served.at("charts/fitness.svg")), 200, &[&text(&rig, "charts/fitness.svg")]);
    assert_eq!(chart.headers()["content-type"], "image/svg+xml");
    assert!(
        chart.headers()["content-security-policy"]
            .to_str()
            .unwrap()
            .contains("style-src 'unsafe-inline'")
    );
    check(get(&served.at("charts/mine.svg")), 404, &[]);
    // The gist mirrors this set.
    assert!(!rig.json("store/.feedzone/state.json")["shared"].to_string().contains("svg"));
    for scope in ["brief", "off"] {
        rig.write("store/feedzone.toml", format!("share = \"{scope}\""));
        check(get(&served.at("charts/fitness.svg")), 404, &[]);
        assert!(!get(&served.at("")).body().contains("<img"));
    }

    let github = rig.use_github(Options { public: true, ..Options::default() });
    github.commit_from_outside("feedzone.toml", Some(b"allow_public = true"));
    rig.sync();
    assert!(github.file("latest.json").is_some() && github.file("charts/fitness.svg").is_none());
}

#[test]
fn the_published_charts_are_the_demos() {
    let mut rig = Rig::with(bare_account());
    rig.now = "2026-05-21T11:00:00Z".parse().unwrap();
    rig.run(&["demo", "--out", "store"]).succeeded();
    let (drawn, folder) = (charts(&rig), repository_root().join("docs/charts"));
    if std::env::var_os("UPDATE_CHARTS").is_some() {
        fs::create_dir_all(&folder).unwrap();
        drawn.iter().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());
    }
    assert_eq!(drawn.len(), 9);
    assert!(
        files_under(&folder) == drawn,
        "run UPDATE_CHARTS=1 cargo test --workspace published_charts"
    );
}
