//! The reports as files and as a command, their templates, and their size on every kind of athlete.

use std::collections::BTreeMap;

use feedzone_demo::Account;
use feedzone_standins::github::{GIST_TOKEN, Options};
use serde_json::json;

use crate::brief::{has_line, start};
use crate::documents::rig_for;
use crate::rig::{Rig, bare_account, date};
use crate::serve::{check, get};

pub(crate) const REPORTS: [&str; 5] = ["pre", "post", "week", "block", "season"];

fn report(rig: &Rig, name: &str) -> String {
    std::fs::read_to_string(rig.path(&format!("store/reports/{name}.md"))).unwrap()
}

/// One ride on Tuesday of last week.
fn one_ride(name: &str) -> Account {
    let mut account = bare_account();
    account.activities.push(json!({"id": "i1", "type": "Ride", "name": name, "description": name,
        "start_date_local": "2026-03-03T07:00:00", "moving_time": 3600, "icu_training_load": 50}));
    account
}

#[test]
fn the_command_prints_what_the_last_sync_wrote_without_a_key() {
    let mut rig = Rig::with(one_ride("Loop"));
    rig.run(&["report", "week"]).says(1, &["no sync has written", "feedzone sync"]);
    rig = rig.synced();
    rig.variables.remove("INTERVALS_KEY");
    for name in REPORTS {
        assert_eq!(rig.run(&["report", name]).succeeded().stdout, report(&rig, name));
    }
    rig.run(&["report", "month"]).says(2, &["pre, post, week"]);
    rig.run(&["report", "activity"]).says(2, &["report post"]);
    rig.wait_minutes(25 * 60);
    rig.run(&["report", "pre"]).says(0, &["more than a day old"]);
    assert!(rig.service.take_requests().is_empty());
}

#[test]
fn a_workflow_can_ask_for_a_report() {
    let mut rig = Rig::with(one_ride("Loop"));
    let _github = rig.in_actions();
    rig.sync();
    let (ran, summary) =
        rig.dispatch("workflow_dispatch", json!({"inputs": {"command": "report week"}}));
    assert!(
        ran.succeeded().stdout.contains("\"Loop\"") && summary.contains("Last week"),
        "{summary}"
    );
}

#[test]
fn last_week_is_the_same_on_every_weekday() {
    let mut rig = Rig::with(one_ride("Loop"));
    rig.wait_minutes(-24 * 60);
    for _ in 0..7 {
        rig.sync();
        let week = report(&rig, "week");
        assert!(week.starts_with("# Last week, Mon 2 Mar to Sun 8 Mar\n"), "{week}");
        has_line(&week, &["- Tue 3 Mar \"Loop\" (ride): extra, done 1 h, load 50."]);
        has_line(&week, &["# This week so far, Mon 9 Mar to Sun 15 Mar"]);
        rig.wait_minutes(24 * 60);
    }
}

#[test]
fn a_second_session_replaces_the_mornings_report() {
    let rig = rig_for("runner");
    rig.service.account(|account| {
        let second = account.activities.remove(0);
        assert_eq!(start(&second), date("2026-10-06"));
        let event =
            account.events.iter_mut().find(|event| event["id"] == second["paired_event_id"]);
        event.unwrap()["paired_activity_id"] = json!(null);
    });
    rig.sync();
    let pre = report(&rig, "pre");
    assert!(
        pre.starts_with("# Before the next session, Tue 6 Oct") && !pre.contains("## Recovery"),
        "{pre}"
    );
    has_line(&pre, &["\"Run intervals\" (run): done 1 h 25 min, load 88, on target"]);
    has_line(&pre, &["\"Easy run\" (run): 45 min, load 29"]);
    has_line(&pre, &["This morning's verdict was modify"]);
    has_line(&pre, &["How do you feel now?"]);
}

#[test]
fn the_athletes_text_stays_text_and_what_is_missing_has_no_line() {
    let rig = Rig::with(one_ride("<b>*a*</b>\n# [c](http://d) {{ 1 }}")).synced();
    for name in ["week", "post"] {
        has_line(&report(&rig, name), &[r#""\<b\>\*a\*\</b\> \# \[c\](http:&#8203;//d) {{ 1 }}""#]);
    }
    let all = REPORTS.map(|name| report(&rig, name)).concat();
    for absent in ["HRV", "Fitness", "Power", "Cadence", "decoupling", "<b>"] {
        assert!(!all.contains(absent), "{absent} in\n{all}");
    }
}

#[test]
fn a_changed_template_is_news_and_an_unchanged_one_costs_no_request() {
    let mut rig = Rig::with(one_ride("Loop"));
    let github = rig.use_github(Options::default());
    let week = || String::from_utf8(github.file("reports/week.md").unwrap()).unwrap();
    let quiet_requests = || {
        github.take_requests();
        rig.service.take_requests();
        assert_eq!(rig.run(&["sync", "--json"]).json()["outcome"], "nothing_new");
        (github.take_requests().len(), rig.count_requests([""])[0])
    };
    rig.sync();
    let (default, without) = (week(), quiet_requests());

    let template = rig.run(&["report", "week", "--template"]).succeeded().stdout;
    let own =
        format!("\u{feff}{}", template.replace("Day by day", "Tag für Tag").replace('\n', "\r\n"));
    github.commit_from_outside("templates/week.md", Some(own.as_bytes()));
    assert_eq!(rig.sync().stderr, "");
    assert_eq!(week(), default.replace("Day by day", "Tag für Tag"));
    assert_eq!(quiet_requests(), without);

    github.commit_from_outside("templates/week.md", None);
    rig.sync();
    assert_eq!(week(), default);
}

#[test]
fn a_bad_template_costs_only_itself() {
    let rig = Rig::with(one_ride("Loop")).synced();
    let default = report(&rig, "week");
    rig.write("store/templates/activity.md", "Mine: {{ name }}");
    rig.write("store/DOSSIER.md", "Zq private");
    let huge = "x".repeat(20_000);
    let bad: [(&[u8], &str); 11] = [
        (b"ok\n{% if %}", "line 2"),
        (b"{{ last.tiem }}", "undefined"),
        (b"{{ listed(last.tiem) }}", "undefined"),
        (b"{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}", "loops"),
        (b"{% macro a() %}{{ a() }}{% endmacro %}{{ a() }}", "recursion"),
        (b"{% set n = namespace(x='x') %}{% for a in range(99) %}{% set n.x = n.x ~ n.x %}{% endfor %}", "builds too much"),
        (b"{{ 'x' * 20000 }}", "prints 15000 bytes"),
        (huge.as_bytes(), "has 15000 bytes"),
        (b"{% include 'DOSSIER.md' %}", "not found"),
        (b"\xff\xfe#", "UTF-8"),
        (b" \n", "prints nothing"),
    ];
    for (template, why) in bad {
        rig.write("store/templates/week.md", template);
        rig.sync().says(0, &["templates/week.md was not used", why]);
        let week = report(&rig, "week");
        assert!(
            week.strip_prefix(&default).is_some_and(|note| note.contains("default wording")),
            "{week}"
        );
        has_line(&report(&rig, "post"), &["Mine: \"Loop\""]);
    }
}

#[test]
fn serve_and_the_gist_carry_them_even_when_only_the_brief_is_shared() {
    let mut rig = Rig::with(one_ride("Loop")).with_tokens();
    let github = rig.use_github(Options::default());
    rig.set("FEEDZONE_GIST_TOKEN", GIST_TOKEN);
    github.commit_from_outside("feedzone.toml", Some(b"share = \"brief\""));
    rig.sync();
    let (site, gist) = (rig.serve(), github.gists().remove(0));
    let served_brief = get(&site.at("brief.txt"));
    for name in REPORTS {
        let path = format!("reports/{name}.md");
        let stored = String::from_utf8(github.file(&path).unwrap()).unwrap();
        assert_eq!(gist.files[&format!("reports-{name}.md")], stored);
        has_line(
            &gist.files["brief.txt"],
            &[" kB: http", &format!("{}/raw/reports-{name}.md", gist.id)],
        );
        let reply = check(get(&site.at(&path)), 200, &[]);
        assert_eq!(reply.headers()["content-type"], "text/plain; charset=utf-8");
        assert_eq!(*reply.body(), stored);
        has_line(served_brief.body(), &[format!(" kB: {}", site.at(&path))]);
    }
    check(get(&site.at("templates/week.md")), 404, &[]);
}

/// What a gist holds, with its addresses, fits the limits and leaves no answer out.
pub(crate) fn check_limits(files: &BTreeMap<String, String>) {
    let brief = &files["brief.txt"];
    assert!(brief.len() <= 8000 && brief.lines().count() <= 150, "{brief}");
    for answer in ["Goal: ", "Season, by week: ", "Missed since ", "Next test: ", "To replan"] {
        has_line(brief, &[answer]);
    }
    let loses_a_day = |line: &str| line.starts_with("Left out") && line.contains(char::is_numeric);
    assert!(!brief.lines().any(loses_a_day), "{brief}");
    for name in REPORTS {
        // A full brief keeps its answers and the first addresses.
        if ["post", "week"].contains(&name) || !brief.contains(" to history.json.\n") {
            has_line(brief, &[" kB: http", &format!("reports-{name}.md")]);
        }
        let report = &files[&format!("reports-{name}.md")];
        let flaw = ["could not be written", "The rest is left out", "None", ": .", " ,", "()"]
            .into_iter()
            .find(|flaw| report.contains(flaw));
        assert!(report.len() < 15_000 && flaw.is_none(), "{flaw:?}:\n{report}");
    }
}
