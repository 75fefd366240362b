//! MCP over HTTP and over standard input and output, and what a chat may never learn there.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use feedzone_standins::loopback::request;
use serde_json::{Value, json};

use crate::rig::{Rig, parse};
use crate::serve::{RIDE, Reply, Served, WRITE, check, get, post_form};
use crate::writes::account;

const NEWEST: &str = "2026-07-28";

fn message(method: &str, params: Value) -> String {
    json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string()
}

fn greeting() -> Value {
    json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}})
}

impl Served {
    fn send(&self, headers: &[(&str, &str)], method: &str, params: Value) -> Reply {
        let usual = [
            ("content-type", "application/json"),
            ("accept", "application/json, text/event-stream"),
        ];
        request("POST", &self.at("mcp"), &[&usual, headers].concat(), &message(method, params))
    }

    #[track_caller]
    fn result(&self, headers: &[(&str, &str)], method: &str, params: Value) -> Value {
        let reply = check(self.send(headers, method, params), 200, &["\"result\""]);
        assert!(!reply.headers().contains_key("mcp-session-id"));
        parse(reply.body().as_bytes())["result"].take()
    }

    /// The tool's text, after `error: ` if it failed.
    #[track_caller]
    pub(crate) fn call(&self, tool: &str, arguments: Value) -> String {
        let result = self.result(&[], "tools/call", json!({"name": tool, "arguments": arguments}));
        let start = if result["isError"] == true { "error: " } else { "" };
        format!("{start}{}", result["content"][0]["text"].as_str().unwrap())
    }
}

#[test]
fn both_revisions_are_served_without_a_session() {
    let rig = Rig::with(account()).with_tokens().synced();
    let site = rig.serve();
    assert_eq!(site.result(&[], "initialize", greeting())["protocolVersion"], "2025-11-25");
    let tools = site.result(&[("mcp-protocol-version", "2025-11-25")], "tools/list", json!({}));
    let tools = tools["tools"].as_array().unwrap();
    let not_read_only = tools.iter().filter(|tool| tool["annotations"]["readOnlyHint"] != true);
    assert_eq!(not_read_only.map(|tool| &tool["name"]).collect::<Vec<_>>(), ["propose_changes"]);
    assert!(tools.len() <= 14);

    let meta = json!({"io.modelcontextprotocol/protocolVersion": NEWEST, "io.modelcontextprotocol/clientCapabilities": {}});
    let headers = |method| vec![("mcp-protocol-version", NEWEST), ("mcp-method", method)];
    let found = site.result(&headers("server/discover"), "server/discover", json!({"_meta": meta}));
    assert!(found["supportedVersions"].as_array().unwrap().contains(&json!(NEWEST)));
    let named = [headers("tools/call"), vec![("mcp-name", "today")]].concat();
    let today = site.result(&named, "tools/call", json!({"name": "today", "_meta": meta}));
    assert!(today["resultType"] == "complete" && today.to_string().contains("TRAINING BRIEF"));
    check(get(&site.at("mcp")), 405, &[]);
    check(site.send(&[], "ping", json!({"filling": " ".repeat(256 * 1024)})), 413, &[]);
}

#[test]
fn only_the_sites_own_hosts_and_its_own_and_the_chats_origins_pass() {
    const FUNCTION: &str = "abc123.lambda-url.eu-west-1.on.aws";
    let mut rig = Rig::with(account()).with_tokens().synced();
    let site = rig.serve();
    for (header, status) in [
        (("host", "localhost:8787"), 200),
        (("host", FUNCTION), 200),
        (("origin", &site.url), 200),
        (("origin", "https://claude.ai"), 200),
        (("origin", "https://chatgpt.com"), 200),
        (("origin", "https://gemini.google.com"), 200),
        (("origin", "http://claude.ai"), 403),
        (("origin", "https://claude.ai.feed.example"), 403),
        (("host", "feed.example"), 403),
        (("host", "abc123.lambda-url.eu-west-1.on.aws.feed.example"), 403),
        (("origin", "https://feed.example"), 403),
        (("origin", "null"), 403),
    ] {
        assert_eq!(site.send(&[header], "ping", json!({})).status(), status, "{header:?}");
    }
    let call = json!({"name": "propose_changes", "arguments": {"request": RIDE}});
    check(
        site.send(&[("host", FUNCTION)], "tools/call", call),
        200,
        &[&format!("https://{FUNCTION}/t/")],
    );
    rig.set("FEEDZONE_PUBLIC_URL", "https://feed.example");
    check(rig.serve().send(&[("host", "feed.example")], "ping", json!({})), 200, &[]);
}

#[test]
fn the_tools_answer_briefly_from_the_shared_files() {
    let rig = Rig::new().with_tokens().synced();
    let site = rig.serve();
    let newest = rig.latest()["recent_activities"][0].clone();
    let id = format!("\"id\":{}", newest["id"]);
    let range = |from, to| json!({"from": from, "to": to});
    for (tool, arguments, has, lacks) in [
        ("today", json!({}), "Send it with the tool propose_changes", "feedzone apply"),
        ("activity", json!({}), &*id, "null"),
        ("activity", json!({"id": newest["id"]}), "Its intervals", "error"),
        ("activity", json!({"date": "2026-03-07"}), "\"date\":\"2026-03-07T", &id),
        ("activity", json!({"id": "i0"}), "error: ", "tss"),
        ("history", json!({}), "{\"date\":\"2026-02-25\"", "2026-02-24"),
        ("history", range("2026-03-01", "2026-03-02"), "{\"date\":\"2026-03-02\"", "2026-03-03"),
        (
            "history",
            range("2026-01-07", "2026-03-01"),
            "{\"week_start\":\"2026-01-05\"",
            "2026-03-02",
        ),
        ("history", range("2025-01-01", "2026-02-01"), "\"week_start\":\"2026-01-26", "2026-02-02"),
        ("history", json!({"from": "yesterday"}), "YYYY-MM-DD", "{"),
        ("history", range("2026-03-02", "2026-03-01"), "error: `from`", "{"),
        (
            "calendar",
            range("2026-03-14", "2026-03-14"),
            "\"date\":\"2026-03-14\"",
            "\"2026-03-15\"",
        ),
        ("saved_workouts", json!({"search": "vo2MAX"}), "- 4m 112%", "Threshold"),
        ("progression", json!({}), "\"workouts\"", "error"),
        ("report", json!({"name": "week"}), "# Last week, Mon 2 Mar to Sun 8 Mar", "error"),
        ("report", json!({"name": "block"}), "Projected for the end of Sun 15 Mar", "error"),
        ("report", json!({"name": "../latest"}), "error: There is no such report", "As of"),
        ("season", json!({}), "## The weeks", "!["),
        ("race_sheet", json!({}), "### Fuel", "error: "),
        ("chart", json!({}), "Fitness, fatigue and form. On 10 Mar", "<svg"),
        ("chart", json!({"name": "../brief"}), "Try: fitness, recovery", "As of"),
        // The demo athlete's FTP is 265 W, and 255 W indoors.
        ("lint", json!({"text": "- 60m 100%"}), "265 W", "error"),
        ("lint", json!({"text": "- 60m 100%", "sport": "virtualride"}), "255 W", "error"),
        ("lint", json!({"text": ""}), "error: ", "Total"),
    ] {
        let text = site.call(tool, arguments.clone());
        assert!(
            text.contains(has) && !text.contains(lacks) && text.len() < 21_000,
            "{tool} {arguments}: {text}"
        );
    }
    assert!(rig.service.take_requests().is_empty());
    rig.write("store/feedzone.toml", "share = \"brief\"");
    assert!(site.call("calendar", json!({})).starts_with("error: latest.json is not shared"));
    assert!(site.call("chart", json!({})).starts_with("error: That chart is not shared"));
}

#[test]
fn each_prompt_names_only_tools_that_exist() {
    let rig = Rig::with(account()).with_tokens();
    let site = rig.serve();
    let tools = site.result(&[], "tools/list", json!({}))["tools"].take();
    let prompts = site.result(&[], "prompts/list", json!({}))["prompts"].take();
    let names: Vec<_> = prompts.as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(names, ["today", "week", "race_day", "interview"]);
    for name in names {
        let prompt = site.result(&[], "prompts/get", json!({"name": name}));
        let text = prompt["messages"][0]["content"]["text"].as_str().unwrap();
        for named in text.split('`').skip(1).step_by(2) {
            assert!(tools.as_array().unwrap().iter().any(|it| it["name"] == named), "{named}");
        }
    }
    assert!(site.send(&[], "prompts/get", json!({"name": "other"})).body().contains("-32602"));
}

#[test]
fn a_link_to_changes_is_checked_and_stores_nothing() {
    let rig = Rig::with(account()).with_tokens().synced();
    let (site, before) = (rig.serve(), rig.stored());
    let long = RIDE.replace("- 30m 70%", &"- 1m 70%\\n".repeat(420));
    for (arguments, has) in [
        (json!({"request": RIDE}), "175 W".to_owned()),
        (json!({"request": RIDE}), site.at("propose#W3siZGF0ZSI6")),
        (json!({"request": "", "words": "plan my week"}), site.at("say#cGxhbiBteSB3ZWVr")),
        (json!({"request": long}), "too long for a link".to_owned()),
        (json!({"request": [{"name": "No date"}]}), "error: Nothing was proposed".to_owned()),
        (json!({}), "error: Give".to_owned()),
    ] {
        let text = site.call("link_to_changes", arguments);
        assert!(text.contains(&has), "{has} is not in {text}");
    }
    assert!(rig.stored() == before && rig.calendar().len() == 3);
}

#[test]
fn a_proposal_tells_nothing_private_and_its_approval_loses_nothing() {
    let mut account = account();
    account.athlete["id"] = json!("iZq0");
    account.events.extend([(7, "SICK"), (8, "INJURED")].map(|(id, category)| {
        json!({"id": id, "category": category, "start_date_local": "2026-03-12T00:00:00", "external_id": format!("own-{id}"),
            "name": format!("Zq{id}name"), "description": format!("- 10m 50% Zq{id}text")})
    }));
    account.wellness = vec![json!({"id": "2026-03-10", "comments": "Zq9comment"})];
    let rig = Rig::with(account).with_tokens().synced();
    let site = rig.serve();
    let propose =
        |items: &Value| site.call("propose_changes", json!({"request": items.to_string()}));
    let link_in =
        |text: &str| text.lines().last().filter(|line| line.starts_with("http")).map(str::to_owned);

    let moved = json!([{"action": "move", "event_id": 7, "to": "2026-03-13"}, {"action": "delete", "event_id": 8}]);
    // With whether the athlete's own preview shows a mark.
    for (items, is_marked) in [
        (parse(RIDE.as_bytes()), true),
        (moved.clone(), true),
        (json!([{"action": "delete", "date": "2026-03-12", "name": "Guess"}]), true),
        (json!([{"action": "delete", "date": "2026-03-12", "name": "(private)"}]), true),
        (json!([{"action": "delete", "event_id": 7, "name": "(private)"}]), true),
        (json!([{"action": "annotate", "event_id": 7, "message": "Better"}]), true),
        (
            json!([{"date": "2026-03-12", "name": "Over", "category": "RACE_C", "external_id": "own-8"}]),
            true,
        ),
        (json!([{"action": "wellness", "date": "2026-03-10", "comments": "New"}]), true),
        (json!([{"action": "annotate", "activity_id": "i404", "message": "x"}]), false),
    ] {
        rig.write("request.json", items.to_string());
        assert_eq!(
            format!("{:?}", rig.run(&["apply", "request.json"])).contains("Zq"),
            is_marked,
            "{items}"
        );
        let text = propose(&items);
        let pages = link_in(&text).map(|link| [get(&link), post_form(&link, "token", "wrong")]);
        let pasted = post_form(&site.at("propose"), "request", &items.to_string());
        let linked = site.call("link_to_changes", json!({"request": items}));
        let linked = linked.split('#').next();
        let told = format!("{text} {pages:?} {pasted:?} {linked:?}");
        assert!(!told.to_lowercase().contains("zq"), "{told}");
    }
    let guess = |name| {
        propose(&json!([{"action": "delete", "date": "2026-03-12", "name": name}]))
            .replace(name, "")
    };
    assert_eq!(guess("Zq7name"), guess("Zq7wrong"));
    for tool in ["today", "activity", "history", "calendar", "saved_workouts", "progression"] {
        assert!(!site.call(tool, json!({})).contains("Zq"), "{tool}");
    }
    for name in crate::reports::REPORTS {
        let text = site.call("report", json!({"name": name}));
        assert!(text.contains("\n# ") && !text.contains("Zq"), "{text}");
    }
    assert!(rig.service.take_requests().iter().all(|request| request.line.starts_with("GET")));

    check(post_form(&link_in(&propose(&moved)).unwrap(), "token", WRITE), 200, &["Written"]);
    assert_eq!(rig.calendar()[..2], ["03-11 Club ride", "03-13 Zq7name"]);
    rig.service
        .account(|account| assert_eq!(account.events[3]["description"], "- 10m 50% Zq7text"));
    assert!(!get(&site.at("brief.txt")).body().contains("Zq"));
    // What a receipt remembers of a deleted entry stays private too.
    assert!(propose(&moved).contains("\"(private)\" on Thu 12 Mar 2026 is deleted"));
}

#[test]
fn on_stdio_it_needs_no_token_and_says_how_to_approve() {
    let rig = Rig::with(account()).synced();
    let mut process =
        rig.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = process.stdin.take().unwrap();
    let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
    let mut ask = |text: String| {
        writeln!(input, "{text}").unwrap();
        parse(lines.next().unwrap().unwrap().as_bytes())["result"].to_string()
    };
    assert!(ask(message("initialize", greeting())).contains("feedzone"));
    let ready = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    assert!(
        ask(format!("{ready}\n{}", message("tools/call", json!({"name": "today"}))))
            .contains("Lunch ride")
    );
    let preview = ask(message(
        "tools/call",
        json!({"name": "propose_changes", "arguments": {"request": RIDE}}),
    ));
    assert!(
        preview.contains("175 W") && preview.contains("feedzone apply FILE --confirm"),
        "{preview}"
    );
    drop(input);
    assert!(process.wait().unwrap().success());
    assert_eq!(rig.calendar().len(), 3);
}
