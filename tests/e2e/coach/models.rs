//! A language model's say in the coach's plans.

use std::process::Stdio;
use std::time::Duration;

use feedzone_standins::models::{ANTHROPIC_KEY, ModelStandin, OPENAI_KEY, Reply};
use serde_json::{Value, json};

use super::{day_of, rig, workouts};
use crate::rig::Rig;

const RULE_BASED: &str = "This is the rule-based answer.";
pub(super) const ANTHROPIC: &str =
    "[model]\nroutine = 'anthropic/small'\nplanning = 'anthropic/large'\n";
pub(super) const OPENAI: &str = "[model]\nroutine = 'openai/small'\n";

pub(super) fn with_model(settings: &str) -> (Rig, ModelStandin) {
    let (mut rig, model) = (rig(&["Ride"]).0, ModelStandin::start());
    rig.write("store/feedzone.toml", settings);
    rig.set("ANTHROPIC_API_KEY", ANTHROPIC_KEY);
    rig.set("ANTHROPIC_BASE_URL", model.url());
    rig.set("OPENAI_API_KEY", OPENAI_KEY);
    rig.set("OPENAI_BASE_URL", &format!("{}/v1", model.url()));
    (rig, model)
}

fn says(answer: Value) -> Reply {
    Reply::Text(answer.to_string())
}

fn own(name: &str, text: &str) -> Value {
    json!({"date": "", "candidate": 0, "sport": "Ride", "name": name, "text": text})
}

fn two_rides(name: &str, words: &str) -> Reply {
    let rides = [own(name, &format!("{name}\n- {name} 40m 65%")), own("Short", "- 20m 60%")];
    says(json!({"sessions": rides, "words": words}))
}

fn names_today(rig: &Rig) -> Vec<Value> {
    let today = workouts(rig, "2026-03-10", "2026-03-10");
    today.into_iter().map(|(event, _)| event["name"].clone()).collect()
}

#[test]
fn a_proposal_gets_one_repair_and_a_confirmation_writes_what_the_preview_showed() {
    for (settings, schema) in [(ANTHROPIC, "/output_config/format"), (OPENAI, "/response_format")] {
        let (rig, model) = with_model(settings);
        let unlinted = json!({"sessions": [own("A", "- 10min 65%"), own("B", "- 20m 60%")]});
        model.script([
            Reply::Status(429),
            says(unlinted),
            two_rides("Valley", "Keep it to 40 min."),
            two_rides("Other", ""),
        ]);
        let preview = rig.run(&["coach", "today"]).succeeded().stdout;
        assert!(
            preview.contains("\"Valley\"") && preview.contains("Keep it to 40 min."),
            "{preview}"
        );
        rig.run(&["coach", "today", "--confirm"]).succeeded();
        assert_eq!(names_today(&rig), ["Valley", "Short"]);
        assert!(rig.json("store/plan/today.json").to_string().contains("Keep it to 40 min."));

        let requests = model.take_requests();
        assert_eq!((requests.len(), &requests[2]["model"]), (3, &json!("small")));
        assert_eq!(requests[0].pointer(schema).unwrap()["type"], "json_schema");
        let repair = requests[2]["messages"].as_array().unwrap().last().unwrap().to_string();
        assert!(repair.contains("Session 1: line 1"), "{repair}");
    }
}

#[test]
fn whatever_goes_wrong_with_a_model_the_rule_based_answer_stands() {
    let (mut rig, model) = with_model("");
    let ruled = rig.run(&["coach", "today", "--json"]).succeeded().json()["options"].clone();
    assert!(model.take_requests().is_empty(), "a key alone turns nothing on");
    let elsewhere = ModelStandin::start();
    let too_hard = says(json!({"sessions": [own("A", "- 50m 115%"), own("B", "- 20m 60%")]}));
    let alike = says(json!({"sessions": [own("A", "- 30m 65%"), own("B", "- 35m 65%")]}));
    let check = |rig: &Rig, replies: Vec<Reply>, why: &str| {
        let count = replies.len();
        model.script(replies.into_iter().chain([two_rides("One too many", "")]));
        let ran = rig.run(&["coach", "today", "--json", "--debug"]).says(0, &[why, RULE_BASED]);
        assert_eq!((&ran.json()["options"], model.take_requests().len()), (&ruled, count), "{why}");
        assert!(!format!("{ran:?}").contains("sk-"), "{ran:?}");
    };
    for settings in [ANTHROPIC, OPENAI] {
        rig.write("store/feedzone.toml", settings);
        check(&rig, vec![Reply::Refusal], "declined");
        check(&rig, vec![Reply::Endless("{".into())], "longer than the limit");
        check(&rig, vec![Reply::Redirect(format!("{}/v1/messages", elsewhere.url()))], "HTTP 307");
        let passing = vec![Reply::Status(529), Reply::Broken("{".into()), Reply::Cut("{}".into())];
        check(&rig, passing, "cut short");
    }
    check(&rig, vec![too_hard, alike], "so did its repair");
    check(&rig, vec![Reply::Text("Sure!".into()); 2], "so did its repair");
    check(&rig, vec![Reply::Text("x".repeat(140_000))], "longer than the limit");
    check(&rig, vec![Reply::Drip(500); 3], "HTTP 500");
    check(&rig, vec![Reply::NoCredit], "no credit");
    rig.set("OPENAI_API_KEY", "sk-wrong");
    check(&rig, vec![Reply::Refusal], "refused the key");
    rig.set("OPENAI_BASE_URL", "ftp://127.0.0.1:9/v1");
    check(&rig, Vec::new(), "OPENAI_BASE_URL cannot be used");
    assert!(elsewhere.take_requests().is_empty());
}

#[test]
fn the_dossier_goes_only_if_allowed_and_nothing_written_beside_it_is_shared() {
    let (rig, model) = with_model(ANTHROPIC);
    rig.write("store/DOSSIER.md", "I have Zqitis.");
    model.script([two_rides("Valley", "Hold 987 W.")]);
    let ran = rig.run(&["coach", "today"]).says(0, &["a number that is not in your data"]);
    assert!(ran.stdout.contains("Valley") && !ran.stdout.contains("987"), "{ran:?}");
    let sent = model.take_requests()[0].to_string();
    assert!(sent.contains("TRAINING BRIEF") && !sent.contains("Zqitis") && !sent.contains("MORE"));

    rig.write("store/feedzone.toml", format!("{ANTHROPIC}dossier = true\n"));
    for command in ["today", "review", "week"] {
        let words = "Mind your Zqitis.";
        let only_words = says(json!({"words": words}));
        model.script([if command == "today" { two_rides("Zqitis", words) } else { only_words }]);
        assert!(rig.run(&["coach", command, "--confirm"]).succeeded().stdout.contains(words));
        assert!(model.take_requests()[0].to_string().contains("I have Zqitis."));
    }
    assert_eq!(workouts(&rig, "2026-03-10", "2026-03-10")[0].0["moving_time"], 2400.0);
    let mut telling = rig.stored();
    telling.retain(|_, bytes| String::from_utf8_lossy(bytes).contains("Zqitis"));
    assert_eq!(telling.keys().collect::<Vec<_>>(), [".feedzone/advice.json", "DOSSIER.md"]);
    let calendar =
        rig.service.account(|account| format!("{:?}", (&account.events, &account.messages)));
    assert!(!calendar.contains("Zqitis"));
}

#[test]
fn the_planning_model_rearranges_a_week_within_the_rules_and_picks_a_block() {
    let (rig, model) = with_model("");
    let week = ["coach", "week", "--hours", "6", "--off", "thu", "--json"];
    let ruled = rig.run(&week).succeeded().json()["sessions"].clone();
    let ruled = ruled.as_array().unwrap();
    let mut sessions: Vec<Value> = (ruled.iter().zip(1..))
        .map(|(session, number)| json!({"date": session["date"], "candidate": number}))
        .collect();
    let easy = (0..ruled.len()).min_by_key(|at| ruled[*at]["minutes"].as_u64()).unwrap();
    sessions[easy] = own("Lanes", &format!("- {}m 65%", ruled[easy]["minutes"]));
    let mut proposal = |date: &Value| {
        sessions[easy]["date"] = date.clone();
        says(json!({"sessions": sessions, "words": ""}))
    };
    model.script([proposal(&json!("2026-03-19")), proposal(&ruled[easy]["date"])]);
    rig.write("store/feedzone.toml", ANTHROPIC);
    rig.run(&[&week[..], &["--confirm"]].concat()).succeeded();
    let written = workouts(&rig, "2026-03-16", "2026-03-22");
    assert_eq!((written.len(), &written[easy].0["name"]), (ruled.len(), &json!("Lanes")));
    assert!(written.iter().all(|(event, _)| day_of(event) != "2026-03-19"));

    model.script([says(json!({"draft": 4})), says(json!({"draft": 3}))]);
    assert_eq!(rig.run(&["coach", "block", "--json"]).succeeded().json()["chosen"], 3);
    let models: Vec<Value> = model.take_requests().iter().map(|it| it["model"].clone()).collect();
    assert_eq!(models, ["large"; 4]);
}

#[test]
fn racing_loops_write_one_answer_once() {
    let (mut rig, model) = with_model(&format!("[coach]\nloop = 'daily'\n{OPENAI}"));
    model.script(["First", "Second", "Third"].map(|name| two_rides(name, "")));
    let racing = [(); 2].map(|()| rig.command(&["sync"]).stdout(Stdio::null()).spawn().unwrap());
    assert!(racing.into_iter().all(|mut run| run.wait().unwrap().success()));
    let names = names_today(&rig);
    assert!(names == ["First", "Short"] || names == ["Second", "Short"], "{names:?}");
    assert_eq!(rig.count_requests(["POST", "PUT", "DELETE"]), [1, 0, 0]);

    model.take_requests();
    rig.wait_minutes(90);
    rig.sync();
    assert_eq!((names_today(&rig), model.take_requests().len()), (names, 0));
}

#[test]
fn what_a_model_says_with_the_goals_in_view_is_not_shared() {
    let (rig, model) = with_model(&format!("[coach]\ngoals = ['Beat Zqitis']\n{OPENAI}"));
    model.script([two_rides("Zqitis", "Mind your Zqitis.")]);
    let said = rig.run(&["coach", "today", "--confirm"]).succeeded().stdout;
    assert!(said.contains("Mind your Zqitis."), "{said}");
    assert!(model.take_requests()[0].to_string().contains("Beat Zqitis"));
    let mut telling = rig.stored();
    telling.retain(|_, bytes| String::from_utf8_lossy(bytes).contains("Zqitis"));
    assert_eq!(telling.keys().collect::<Vec<_>>(), [".feedzone/advice.json", "feedzone.toml"]);
    assert!(!rig.service.account(|account| format!("{:?}", account.events)).contains("Zqitis"));
}

#[test]
fn a_workout_that_is_edited_while_the_loop_thinks_stays_as_edited() {
    let (rig, model) = with_model("");
    rig.run(&["coach", "week", "--from", "today", "--confirm"]).succeeded();
    let planned = workouts(&rig, "2026-03-10", "2026-03-10").remove(0).0;
    rig.write("store/feedzone.toml", format!("[coach]\nloop = 'daily'\n{OPENAI}"));
    // Sore, so the plan is to be eased.
    rig.service.account(|account| account.wellness.last_mut().unwrap()["soreness"] = json!(3));
    model.script([Reply::Held("{".into(), r#""words": ""}"#.into())]);
    let run = rig.command(&["sync"]).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut waits = (0..1200).map(|_| std::thread::sleep(Duration::from_millis(100)));
    assert!(waits.any(|()| !model.take_requests().is_empty()), "the model was never asked");
    let edited = rig.service.account(|account| {
        let event = account.events.iter_mut().find(|it| it["id"] == planned["id"]).unwrap();
        event["name"] = json!("With the club");
        account.events.clone()
    });
    model.release();
    let said = String::from_utf8(run.wait_with_output().unwrap().stderr).unwrap();
    assert!(said.contains("The calendar has changed"), "{said}");
    assert_eq!(rig.service.account(|account| account.events.clone()), edited);
}

#[test]
fn anthropics_empty_balance_is_named_and_not_retried() {
    let (rig, model) = with_model(ANTHROPIC);
    model.script([Reply::NoCredit, Reply::NoCredit]);
    rig.run(&["coach", "today"]).says(0, &["no credit", RULE_BASED]);
    assert_eq!(model.take_requests().len(), 1);
}
