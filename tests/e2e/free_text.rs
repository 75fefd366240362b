//! What people type stays private unless it is listed here, or `share_text` is set.

use std::collections::BTreeSet;

use feedzone_demo::Account;
use feedzone_standins::github::Options;
use feedzone_standins::models::{ANTHROPIC_KEY, ModelStandin, Reply};
use serde_json::{Value, json};

use crate::rig::{Rig, files_under, parse, repository_root, row};
use crate::serve::{check, get};
use crate::sharing::{shared, sharing, stored};

const MARK: &str = "Zqtext";

/// The text fields of Intervals.icu that may be shared: ids, times, links and words from a fixed
/// set. Every other one gets a mark, so a new field is private until it is listed.
const SHARED_KEYS: &str = "id type category source sub_type sport sex timezone external_id \
    start_date_local end_date_local start_date updated analyzed icu_sync_date icu_activated \
    paired_activity_id group_id units target targets intensity pace_units types stream_types \
    interval_summary visibility activity_types measurement_preference wind_speed rain \
    height_units weight_pref url filename";

/// Every word of the client's source that could name a text field, whether or not the demo has it.
fn text_keys() -> BTreeSet<String> {
    let sources = files_under(&repository_root().join("shared/services/src/intervals"));
    let mut keys = BTreeSet::new();
    for line in sources.values().flat_map(|bytes| str::from_utf8(bytes).unwrap().lines()) {
        let field = line.trim().strip_suffix(": Option<String>,");
        let quoted = ["rename = \"", ".text(\"", ".labels(\""]
            .into_iter()
            .find_map(|start| line.split_once(start)?.1.split('"').next());
        keys.extend(field.or(quoted).map(str::to_owned));
    }
    assert!(keys.contains("description") && keys.contains("content"), "{keys:?}");
    keys
}

fn mark_strings(value: &mut Value, key: &str) {
    match value {
        Value::String(text) if !SHARED_KEYS.split_whitespace().any(|it| it == key) => {
            *text += &format!("\n\n{MARK}-{key}");
        }
        Value::Array(values) => values.iter_mut().for_each(|each| mark_strings(each, key)),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, each)| mark_strings(each, key)),
        _ => {}
    }
}

/// A mark in every text that is not listed, but for the names of activities, workouts and races.
fn marked_account() -> Account {
    let mut account = crate::properties::light_account();
    let day = |day: u8| format!("2026-03-{day}T00:00:00");
    for (id, category) in (1..).zip(["NOTE", "HOLIDAY", "TARGET", "NEXT_YEARS", "RACE_B"]) {
        account.events.push(json!({"id": id, "category": category, "name": "Entry", "start_date_local": day(10 + id),
            "description": "- Hotel at 5km"}));
    }
    let text = format!("NOTE: {MARK}\n\n{MARK} 3x\n- {MARK} 7m 91%\n- 2m 52% {MARK}");
    let steps = json!({"steps": [{"reps": 3, "text": "", "steps": [
        {"duration": 420, "text": "", "power": {"value": 91, "units": "%ftp"}}]}], "description": ""});
    let workout = json!({"id": 9, "category": "WORKOUT", "type": "Ride", "name": "Ladder", "tags": ["x"],
        "start_date_local": day(12), "description": text, "workout_doc": steps,
        "attachments": [{"id": "two-hills", "filename": format!("{MARK}.gpx")}]});
    account.events.push(workout.clone());
    account.workouts.push(workout);
    let newest = account.activities[0]["id"].as_str().unwrap().to_owned();
    account.activities[0]["icu_chat_id"] = json!(1);
    account.messages.insert(newest, json!([{"id": 1, "content": "Well done"}]));

    let keys = text_keys();
    let plant = |record: &mut Value, has_shared_name: bool| {
        let name = record["name"].clone();
        for key in keys.iter().filter(|key| !SHARED_KEYS.split_whitespace().any(|it| it == *key)) {
            record.as_object_mut().unwrap().entry(key).or_insert(json!(""));
        }
        mark_strings(record, "");
        if has_shared_name {
            record["name"] = name;
        }
    };
    let is_training = |event: &Value| {
        event["category"].as_str().is_some_and(|it| it == "WORKOUT" || it.starts_with("RACE"))
    };
    for event in &mut account.events {
        let has_shared_name = is_training(event);
        plant(event, has_shared_name);
    }
    account.activities.iter_mut().chain(&mut account.workouts).for_each(|each| plant(each, true));
    let messages = account.messages.values_mut().flat_map(|list| list.as_array_mut().unwrap());
    let laps = account.intervals.values_mut().filter_map(Value::as_array_mut).flatten();
    let days = account.wellness.iter_mut().rev().take(3);
    let others = messages.chain(laps).chain(days).chain(&mut account.folders);
    others.chain([&mut account.athlete]).for_each(|each| plant(each, false));
    account
}

/// The marks in the text. A calendar folds its lines.
fn marks(text: &str) -> BTreeSet<String> {
    let text = text.replace("\r\n ", "");
    let quote = |(at, _)| text[at..].chars().take(30).collect();
    text.match_indices(MARK).map(quote).collect()
}

#[test]
fn a_text_field_is_private_until_it_is_listed_as_shared() {
    let (mut rig, github) = sharing(marked_account());
    rig.sync();
    for (name, text) in github.gists().remove(0).files {
        assert_eq!(marks(&text), [].into(), "{name}");
    }
    for key in ["description", "content", "name"] {
        let own = ["latest.json", "intervals.json"].map(|name| stored(&github, name)).concat();
        assert!(own.contains(&format!("{MARK}-{key}")), "the athlete's own files lack {key}");
    }

    let steps = "3x\n- 7m 91%\n- 2m 52%";
    let [latest, library] =
        ["latest.json", "saved_workouts.json"].map(|name| parse(shared(&github, name).as_bytes()));
    assert_eq!(row(&latest["planned_workouts"], "name", "Ladder")["description"], steps);
    let saved = row(&library["workouts"], "name", "Ladder");
    assert_eq!(saved["description"], steps);
    assert_eq!(saved["workout_doc"]["steps"][0]["steps"][0]["power"]["units"], "%ftp");
    assert!(shared(&github, "plan.ics").contains("- 7m 91%"));
    assert_eq!(row(&latest["planned_workouts"], "type", "HOLIDAY")["name"], "");

    let public = rig.use_github(Options { public: true, ..Options::default() });
    public.commit_from_outside("feedzone.toml", Some(b"allow_public = true"));
    assert_eq!(marks(&format!("{:?}", rig.sync())), [].into());
    for (name, bytes) in public.files() {
        assert_eq!(marks(&String::from_utf8_lossy(&bytes)), [].into(), "{name}");
    }
}

#[test]
fn share_text_shares_it_and_turning_that_off_holds_at_once() {
    let rig = Rig::with(marked_account()).with_tokens();
    rig.write("store/feedzone.toml", "share_text = true");
    rig.sync();
    let site = rig.serve();
    for name in ["latest.json", "saved_workouts.json", "plan.ics", "reports/post.md"] {
        assert!(!marks(get(&site.at(name)).body()).is_empty(), "{name}");
    }
    rig.write("store/feedzone.toml", "");
    check(get(&site.at("latest.json")), 404, &[]);
    assert_eq!(marks(check(get(&site.at("brief.txt")), 200, &[]).body()), [].into());
    rig.sync();
    for tool in ["today", "activity", "calendar", "saved_workouts"] {
        let text = site.call(tool, json!({}));
        assert!(!text.starts_with("error") && marks(&text).is_empty(), "{tool}: {text}");
    }
}

#[test]
fn a_chats_preview_quotes_no_free_text() {
    let mut account = crate::writes::account();
    account.events[0]["description"] = json!(format!("{MARK}\n\n- {MARK} 60m 70%"));
    account.events[0]["external_id"] = json!("club");
    (account.events[2]["name"], account.events[2]["description"]) = (json!(MARK), json!(MARK));
    account.activities[0]["description"] = json!(MARK);
    let rig = Rig::with(account).with_tokens().synced();
    let site = rig.serve();
    for (item, words) in [
        (json!({"date": "2026-03-21", "name": "Easy"}), "holiday"),
        (json!({"date": "2026-03-12", "name": "Club ride", "external_id": "club"}), "Club ride"),
        (json!({"action": "delete", "date": "2026-03-20", "name": "Guess"}), "event_id 3"),
        (json!({"action": "delete", "event_id": 3}), "Delete"),
        (json!({"action": "annotate", "event_id": 1, "message": "Lights"}), "Lights"),
        (json!({"action": "annotate", "activity_id": "i9", "message": "Flat"}), "Flat"),
    ] {
        let text = site.call("propose_changes", json!({"request": json!([item]).to_string()}));
        assert!(text.contains(words) && marks(&text).is_empty(), "{item}: {text}");
    }
}

#[test]
fn a_model_and_the_coachs_plans_get_no_free_text() {
    let (mut rig, model) = (Rig::with(marked_account()), ModelStandin::start());
    rig.write("store/feedzone.toml", "[model]\nroutine = 'anthropic/small'");
    rig.set("ANTHROPIC_API_KEY", ANTHROPIC_KEY);
    rig.set("ANTHROPIC_BASE_URL", model.url());
    for command in ["review", "week", "chat How"] {
        model.script([Reply::Refusal]);
        let words = ["coach"].into_iter().chain(command.split(' '));
        rig.run(&words.chain((command == "week").then_some("--confirm")).collect::<Vec<_>>())
            .succeeded();
        let sent = model.take_requests();
        assert!(!sent.is_empty(), "{command}");
        assert_eq!(marks(&json!(sent).to_string()), [].into(), "{command}");
    }
    for (name, bytes) in files_under(&rig.path("store/plan")) {
        assert_eq!(marks(&String::from_utf8_lossy(&bytes)), [].into(), "{name}");
    }
}

#[test]
fn deleted_messages_and_hidden_workouts_appear_nowhere() {
    let mut account = crate::writes::account();
    account.activities[0]["icu_chat_id"] = json!(1);
    let messages = json!([{"id": 1, "content": MARK, "deleted": "2026-03-09T12:00:00Z"},
        {"id": 2, "content": "Still here", "deleted": null}]);
    account.messages.insert("i9".into(), messages);
    let hidden = json!({"id": 7, "category": "WORKOUT", "type": "Ride", "name": MARK, "folder_id": 1,
        "start_date_local": "2026-03-12T00:00:00", "hide_from_athlete": true});
    account.events.push(hidden.clone());
    account.workouts.push(hidden.clone());
    account
        .folders
        .push(json!({"id": 1, "name": "Coach", "num_workouts": 1, "children": [hidden]}));
    let rig = Rig::with(account);
    rig.write("store/feedzone.toml", "share_text = true");
    rig.sync();
    for (name, bytes) in rig.stored() {
        assert_eq!(marks(&String::from_utf8_lossy(&bytes)), [].into(), "{name}");
    }
    assert!(rig.latest().to_string().contains("Still here"));
    assert_eq!(rig.json("store/saved_workouts.json")["refresh"]["consistency"], "consistent");

    let request = json!([{"action": "replace_week", "date": "2026-03-09"}, {"date": "2026-03-12", "name": "Easy"}]);
    rig.write("request.json", request.to_string());
    for command in
        [&["list"][..], &["apply", "request.json"], &["apply", "request.json", "--confirm"]]
    {
        assert_eq!(marks(&rig.run(command).succeeded().stdout), [].into(), "{command:?}");
    }
    assert!(rig.calendar().contains(&format!("03-12 {MARK}")));
    assert_eq!(marks(&rig.run(&["delete", "--event-id", "7"]).says(1, &[]).stdout), [].into());
}

#[test]
fn illness_names_stay_out_of_job_logs_and_summaries() {
    let mut account = crate::writes::account();
    account.events.push(json!({"id": 7, "category": "SICK", "name": format!("\"{MARK}\" again"),
        "description": format!("{MARK} tablets"), "start_date_local": "2026-03-12T00:00:00",
        "attachments": [{"id": "missing", "filename": format!("{MARK}.gpx")}]}));
    let mut rig = Rig::with(account);
    let github = rig.in_actions();
    github.set_permission("ann", "write");
    github.open_issue("feedzone: change", "");
    let injury =
        |date| json!([{"date": date, "name": format!("{MARK} knee"), "category": "injured"}]);
    let ride = json!([{"date": "2026-03-12", "name": "Easy"}]);
    let mut events: Vec<_> = [
        json!({"command": "list"}),
        json!({"command": "push", "workouts": ride}),
        json!({"command": "push", "workouts": injury("2026-03-01")}),
        json!({"command": "push", "workouts": injury("2026-03-13"), "confirm": true}),
        json!({"command": "move", "event_id": 7, "date": "2026-03-14"}),
        json!({"command": "delete", "event_id": 7, "confirm": true}),
        json!({"command": "apply", "workouts": {"action": "delete", "event_id": 7}}),
    ]
    .map(|inputs| ("workflow_dispatch", json!({"inputs": inputs})))
    .into();
    let ann = json!({"login": "ann", "type": "User"});
    let issue = json!({"number": 1, "title": "feedzone: change", "user": ann, "body": injury("2026-03-16").to_string()});
    events.push(("issues", json!({"action": "opened", "issue": issue})));
    for (name, event) in events {
        let (ran, summary) = rig.dispatch(name, event.clone());
        assert_eq!(marks(&format!("{ran:?}{summary}")), [].into(), "{event}");
        assert!(ran.stdout.contains("(private)") || event["inputs"]["confirm"] == true, "{ran:?}");
        assert!(name == "issues" || ran.json().is_object());
    }
    assert!(github.issues()[0].comments[0].contains(MARK), "the athlete's preview has the name");
}
