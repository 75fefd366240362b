use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::Request;

#[track_caller]
fn check(text: impl AsRef<[u8]>, expected: Result<&Value, &str>) {
    match (Request::read(text.as_ref()), expected) {
        (Ok(request), Ok(items)) => assert_eq!(&json!(request.items), items),
        (Err(failure), Err(words)) => assert!(failure.cause.contains(words), "{failure}"),
        (read, _) => panic!("{read:?}"),
    }
}

#[test]
fn what_chats_write_reads_as_plain_json_does() {
    let items = json!([{"name": "Tom's ride", "description": "- 10m 55%\n- 5m 90%"}, {"tss": 5}]);
    let plain = items.to_string();
    for text in [
        plain.clone(),
        format!("Here's your [easy] week {{enjoy}}:\n```json\n{plain}\n```\nSay \"stop\" if [1]."),
        format!("### Request\r\n\r\n````text\r\n```\r\n{plain}\r\n```\r\n````\r\n"),
        format!("\u{feff}Sure: {plain} Enjoy!"),
        format!("{{\"workouts\": {plain}}}"),
        format!("Use {{\"action\": \"move\"}} for that.\n\n{plain}\n\nAgain:\n\n{plain}"),
        format!("Monday:\n```\n{}\n```\nThen:\n```\n[{}]\n```", items[0], items[1]),
        format!("{}, {}", items[0], items[1]),
        "[ // it's Tom's\n{name: 'Tom's ride', /* ] */ description: \"- 10m 55%\r\n- 5m 90%\",},\n\
         {\u{a0}\"tss\":\u{200b}5, # easy\n},]"
            .to_owned(),
        "[{“name”: “Tom's ride”, „description“: „- 10m 55%\\n- 5m 90%“}, {‘tss’: 5}]".to_owned(),
    ] {
        check(&text, Ok(&items));
        let units = "\u{feff}".encode_utf16().chain(text.encode_utf16());
        check(units.flat_map(u16::to_le_bytes).collect::<Vec<_>>(), Ok(&items));
    }
}

#[test]
fn quotes_inside_text_survive() {
    for (written, name) in [
        (r#""say “hi”, “bye”: it’s // fine""#, "say “hi”, “bye”: it’s // fine"),
        ("“The “big” one”", "The “big” one"),
        ("“Go “hard”, “easy”, go”", "Go “hard”, “easy”, go"),
        ("“20” sprints, 4’ rest”", "20” sprints, 4’ rest"),
        (r"“a \”b\” c”", "a ”b” c"),
        ("‘Tom’s, not Ann’s’", "Tom’s, not Ann’s"),
        (r#"'a "b", \'c\''"#, r#"a "b", 'c'"#),
    ] {
        check(
            format!("{{\"name\": {written}, \"tss\": 1}}"),
            Ok(&json!([{"name": name, "tss": 1}])),
        );
    }
}

#[test]
fn what_is_broken_or_ambiguous_names_its_cause() {
    let ride = |name| format!("```\n{{\"date\": \"2026-03-11\", \"name\": \"{name}\"}}\n```\n");
    check(ride("Hard") + "or\n" + &ride("Easy"), Err("line 6 plans 2026-03-11 again"));
    check("Plan: [\n{\"a\": 1},\n{\"a\": 2", Err("line 1: the list or object that starts here"));
    check("\n{\"a\": \"x\ny\",\n\"b\": 1\n\"c\": 2}", Err("line 4: expected comma"));
    check("{\"a\": 1,\n\"a\": 2}", Err("line 2: `a` is given twice"));
    check("{\"a\": \"b”}", Err("a quote that opens here"));
    check("{\"tss\": NaN}", Err("line 1"));
    check("{\"workouts\": [], \"replace\": true}", Err("`replace` stands beside"));
    check(format!("{{\"a\": {}", "[".repeat(100_000)), Err("nested too deeply"));
    check(b"{\"name\": \"Caf\xe9\"}", Err("not UTF-8"));
    check("_No response_", Err("no list of changes"));
    check("[]", Err("empty list"));
    check(" ".repeat(super::REQUEST_LIMIT + 1), Err("larger than the limit"));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_in_valid_json_arrives_unchanged(name in "[a-c\"'“”‘’„\\\\/*#,:{}\\[\\]`\n\t é]{0,24}") {
        let items = json!([{"name": name, "tss": 1}]);
        check(format!("It's this:\n```json\n{items:#}\n```"), Ok(&items));
    }

    #[test]
    fn no_text_is_fatal(text in "(\\[|\\]|\\{|\\}|\"a\":|“|”|'|\\\\|/|\\*|#|,|\n|1){0,30}") {
        prop_assert!(Request::read(text.as_bytes()).map_or(true, |request| !request.items.is_empty()));
    }
}
