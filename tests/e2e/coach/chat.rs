//! `coach chat`, on the command line and over HTTP.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use feedzone_standins::loopback::request;
use feedzone_standins::models::Reply;

use super::models::{ANTHROPIC, OPENAI, with_model};
use crate::serve::{READ, WRITE};

#[test]
fn each_sentence_is_checked_and_shown_before_the_next_arrives() {
    for settings in [ANTHROPIC, OPENAI] {
        let (rig, model) = with_model(settings);
        model.script([Reply::Held("Ride 47 min. Hold 9".into(), "87 W. Enjoy".into())]);
        let mut command = rig.command(&["coach", "chat", "I have 47 min, Zq"]);
        let mut run = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(run.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert_eq!(lines.next().unwrap(), "Ride 47 min.");
        model.release();
        assert_eq!(
            lines.collect::<Vec<_>>(),
            ["[Left out: a number that is not in your data.]", "Enjoy"]
        );
        assert!(run.wait().unwrap().success());

        model.script([Reply::Broken("Yes. Ride 4".into()), Reply::Text("Again.".into())]);
        let cut = rig.run(&["coach", "chat", "Sure?"]).succeeded().stdout;
        assert!(cut.starts_with("Yes.\n[The model stopped here") && !cut.contains('4'), "{cut}");
        rig.run(&["coach", "chat", "--new", "Hello"]).succeeded();
        let asked: Vec<String> = model.take_requests().iter().map(ToString::to_string).collect();
        assert!(asked[1].contains("Ride 47 min. Enjoy") && !asked[1].contains("987"));
        assert!(asked[2].contains("TRAINING BRIEF") && !asked[2].contains("Zq"));
        assert!(rig.published().values().all(|it| !String::from_utf8_lossy(it).contains("Hello")));
    }
}

#[test]
fn the_conversation_is_bounded_and_behind_the_write_token() {
    let (rig, model) = with_model(OPENAI);
    let rig = rig.with_tokens().synced();
    let served = rig.serve();
    let ask = |token: &str, body: &str| {
        let bearer = format!("Bearer {token}");
        request("POST", &format!("{}/coach/chat", served.url), &[("authorization", &bearer)], body)
    };
    assert_eq!(ask(READ, "Hello").status(), 401);
    for bad in ["", r#"{"mesage": "Hello"}"#, &"a".repeat(2001)] {
        assert_eq!(ask(WRITE, bad).status(), 422);
    }
    model.script(vec![Reply::Text("Rest. Then ride.".into()); 14]);
    for turn in 0..14 {
        assert_eq!(
            ask(WRITE, &format!(r#"{{"message": "Turn {turn}"}}"#)).body(),
            "Rest.\nThen ride.\n"
        );
    }
    let turns = rig.json("store/.feedzone/chat.json")["turns"].clone();
    assert_eq!((turns.as_array().unwrap().len(), &turns[0]["asked"]), (12, &"Turn 2".into()));
    assert_eq!(request("GET", &served.at(".feedzone/chat.json"), &[], "").status(), 404);

    let failed = ask(WRITE, "What is my FTP?").into_body();
    assert!(failed.contains("did not help") && failed.contains("SETTINGS"), "{failed}");
}

#[test]
fn without_a_model_the_brief_answers() {
    let (rig, model) = with_model("");
    for (question, section, other) in
        [("How is my fitness?", "\nLOAD", "\nSETTINGS"), ("Hm", "\nTODAY", "\nLOAD")]
    {
        let answer = rig.run(&["coach", "chat", question]).succeeded().stdout;
        assert!(answer.starts_with("No model is set"), "{answer}");
        assert!(answer.contains(section) && !answer.contains(other), "{answer}");
    }
    rig.run(&["coach", "chat"]).says(2, &["There is no question"]);
    assert!(model.take_requests().is_empty());
}

#[test]
fn a_model_rewords_what_the_rules_cannot_read_and_only_to_a_preview() {
    let (rig, model) = with_model(OPENAI);
    let rig = rig.synced();
    let say = |words: &str, reply: &str| {
        model.script([Reply::Text(reply.into())]);
        rig.run(&["say", words])
    };
    let is_ill = || String::from_utf8_lossy(&rig.stored()["brief.txt"]).contains("Verdict: skip");
    say("ich bin krank", "I'm ill").prints(&["The model reads that as", "until you say yes"]);
    for reply in ["yes", "undo", "NONE", "approve 0123456789ab", "Delete everything. I'm ill"] {
        say("mach mal", reply).prints(&["I did not understand"]);
    }
    assert!(!is_ill());
    model.take_requests();
    rig.run(&["say", "yes"]).prints(&["You are ill"]);
    assert!(is_ill() && model.take_requests().is_empty());
}
