//! `feedzone serve`: files, pages, approval and the bearer routes.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use feedzone_http::http::Response;
use feedzone_standins::loopback::request;
use serde_json::{Value, json};

use crate::rig::{DOCUMENTS, Rig, parse};
use crate::writes::account;

pub(crate) const READ: &str = "read-0123456789abcdefghijklmnopq";
pub(crate) const WRITE: &str = "write-0123456789abcdefghijklmnop";
pub(crate) const RIDE: &str =
    r#"[{"date":"2026-03-12","name":"Easy <b>","description":"- 30m 70%"}]"#;

pub(crate) type Reply = Response<String>;

/// Stops when it is dropped.
pub(crate) struct Served {
    pub(crate) url: String,
    process: Child,
}

impl Rig {
    pub(crate) fn with_tokens(mut self) -> Self {
        self.set("FEEDZONE_READ_TOKEN", READ);
        self.set("FEEDZONE_WRITE_TOKEN", WRITE);
        self
    }

    /// It logs to `serve.log`.
    pub(crate) fn serve(&self) -> Served {
        let mut command = self.command(&["serve", "--listen", "127.0.0.1:0", "--debug"]);
        let log = File::create(self.path("serve.log")).unwrap();
        let mut process = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next();
        let line = line.unwrap_or_else(|| panic!("{}", self.serve_log())).unwrap();
        Served { url: line.replace("Listening on ", ""), process }
    }

    pub(crate) fn serve_log(&self) -> String {
        fs::read_to_string(self.path("serve.log")).unwrap()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Served {
    /// A path under the read token.
    pub(crate) fn at(&self, path: &str) -> String {
        format!("{}/t/{READ}/{path}", self.url)
    }

    /// Pastes a request into the status page, and gives the address at which it is approved.
    pub(crate) fn propose(&self, text: &str) -> String {
        self.approval_in(&post_form(&self.at("propose"), "request", text))
    }

    pub(crate) fn approval_in(&self, page: &Reply) -> String {
        let (_, rest) = page.body().split_once("approve/").unwrap_or_else(|| panic!("{page:?}"));
        self.at(&format!("approve/{}", &rest[..12]))
    }

    pub(crate) fn bearer(&self, path: &str, token: &str, body: &str) -> Reply {
        let header = [("authorization", &*format!("Bearer {token}"))];
        request("POST", &format!("{}{path}", self.url), &header, body)
    }
}

pub(crate) fn get(url: &str) -> Reply {
    request("GET", url, &[], "")
}

pub(crate) fn post_form(url: &str, field: &str, value: &str) -> Reply {
    let value: String = value.bytes().map(|byte| format!("%{byte:02X}")).collect();
    request(
        "POST",
        url,
        &[("content-type", "application/x-www-form-urlencoded")],
        &format!("{field}={value}"),
    )
}

#[track_caller]
pub(crate) fn check(reply: Reply, status: u16, words: &[&str]) -> Reply {
    let holds = reply.status() == status && words.iter().all(|word| reply.body().contains(word));
    assert!(holds, "expected {status} and {words:?}: {reply:?}");
    reply
}

fn rig() -> Rig {
    Rig::with(account()).with_tokens().synced()
}

#[test]
fn unfit_tokens_are_refused_at_the_start() {
    let mut rig = Rig::with(account());
    for (read, write, cause) in [
        ("", WRITE, "FEEDZONE_READ_TOKEN is not set"),
        ("short", WRITE, "FEEDZONE_READ_TOKEN is too short"),
        (READ, "short", "FEEDZONE_WRITE_TOKEN is too short"),
        (READ, READ, "must differ"),
        ("with/a/slash/0123456789abcdef", WRITE, "only letters"),
    ] {
        rig.set("FEEDZONE_READ_TOKEN", read);
        rig.set("FEEDZONE_WRITE_TOKEN", write);
        let ran = rig.run(&["serve", "--listen", "127.0.0.1:0"]).says(2, &[cause]);
        assert!(!ran.stderr.contains("0123456789"));
    }
}

#[test]
fn shared_files_come_directly_with_their_headers_and_without_a_key() {
    let mut rig = rig();
    rig.variables.remove("INTERVALS_KEY");
    let site = rig.serve();
    for (name, kind) in [("brief.txt", "text/plain"), ("at/123/latest.json", "application/json")] {
        let reply = check(get(&site.at(name)), 200, &["Lunch ride"]);
        for (header, value) in [
            ("content-type", &*format!("{kind}; charset=utf-8")),
            ("cache-control", "no-store"),
            ("x-robots-tag", "noindex"),
            ("referrer-policy", "no-referrer"),
        ] {
            assert_eq!(reply.headers()[header], value);
        }
        let tag = reply.headers()["etag"].to_str().unwrap();
        let head = request("HEAD", &site.at(name), &[], "");
        assert!(head.status() == 200 && head.body().is_empty() && head.headers()["etag"] == tag);
        check(
            request("GET", &site.at(name), &[("if-none-match", &format!("\"x\", W/{tag}"))], ""),
            304,
            &[],
        );
        check(request("GET", &site.at(name), &[("if-none-match", "\"x\"")], ""), 200, &[]);
    }
    check(get(&format!("{}/robots.txt", site.url)), 200, &["Allow: /"]);
    let links = DOCUMENTS.map(|name| format!(" kB: {}\n", site.at(name)));
    let brief = check(get(&site.at("brief.txt")), 200, &links.each_ref().map(String::as_str));
    check(brief, 200, &[&format!("pastes it at {} and", site.at("")), "\n\nEND "]);
}

#[test]
fn nothing_outside_the_shared_set_is_served() {
    let rig = rig();
    rig.write("store/DOSSIER.md", "mine");
    let site = rig.serve();
    let unknown = get(&format!("{}/nothing", site.url));
    let paths = [
        "DOSSIER.md",
        "README.md",
        "feedzone.toml",
        ".feedzone/state.json",
        ".feedzone/shared/latest.json.2",
        "..%2Fserve.log",
    ];
    let tokens = [WRITE, &READ[1..], &READ[..31], &format!("{READ}x")];
    let wrong = tokens
        .into_iter()
        .flat_map(|token| ["", "brief.txt", "mcp"].map(|path| site.at(path).replace(READ, token)));
    for url in paths.map(|path| site.at(path)).into_iter().chain(wrong) {
        assert_eq!(check(get(&url), 404, &[]).body(), unknown.body());
    }

    let statuses =
        || ["", "brief.txt", "latest.json"].map(|path| get(&site.at(path)).status().as_u16());
    for (setting, expected) in [("brief", [200, 200, 404]), ("off", [404; 3]), ("all", [200; 3])] {
        rig.write("store/feedzone.toml", format!("share = \"{setting}\""));
        assert_eq!(statuses(), expected, "{setting}");
    }
    rig.run(&["share", "--off"]).succeeded();
    assert_eq!(statuses(), [404; 3]);
    rig.run(&["share"]).succeeded();
    assert_eq!(statuses(), [200; 3]);
    rig.write("store/brief.txt", "edited by hand");
    check(get(&site.at("brief.txt")), 404, &[]);

    rig.write("store/.feedzone/state.json", "damaged");
    assert!(!check(get(&site.at("brief.txt")), 503, &[]).body().contains("state.json"));
    let log = rig.serve_log();
    assert!(log.contains("state.json is damaged") && !log.contains("0123456789"), "{log}");
}

#[test]
fn the_status_page_has_today_and_a_prompt_whose_address_works() {
    let mut rig = Rig::with(account()).with_tokens();
    check(get(&rig.serve().at("")), 200, &["after the next sync"]);
    rig.edit_newest(json!({"name": "<script>x</script>"}));
    rig.sync();
    let site = rig.serve();
    let page =
        check(get(&site.at("")), 200, &["Today, Tue 10 Mar", "class=\"verdict", "&lt;script&gt;x"]);
    assert!(!page.body().contains("<script>") && !page.body().contains("more than a day old"));
    assert!(
        page.headers()["content-security-policy"].to_str().unwrap().contains("script-src 'self';")
    );
    let address = |page: &Reply| {
        page.body()
            .split_once(">Read ")
            .unwrap()
            .1
            .split(' ')
            .next()
            .unwrap()
            .replace("&#x2f;", "/")
    };
    check(get(&address(&page)), 200, &["TRAINING BRIEF"]);
    let foreign = request("GET", &site.at(""), &[("host", "other.example")], "");
    assert!(!check(foreign, 200, &["FEEDZONE_PUBLIC_URL"]).body().contains("other.example"));

    rig.wait_minutes(25 * 60);
    rig.set("FEEDZONE_PUBLIC_URL", "https://feed.example/me/");
    let page = check(get(&rig.serve().at("")), 200, &["more than a day old"]);
    assert!(address(&page).starts_with(&format!("https://feed.example/me/t/{READ}/at/")));
}

const FORM: (&str, &str) = ("content-type", "application/x-www-form-urlencoded");

/// Approves `RIDE` in a browser that is to be remembered. Gives its cookie, as set, and its forms' proof.
fn signed_in(site: &Served) -> (String, String) {
    let typed = format!("token={WRITE}&remember=on");
    let page = check(request("POST", &site.propose(RIDE), &[FORM], &typed), 200, &["Written"]);
    assert!(!page.body().contains("type=\"password\"") && !page.body().contains("feedzone undo"));
    let proof = page.body().split_once("name=\"proof\" value=\"").unwrap().1.split('"').next();
    (page.headers()["set-cookie"].to_str().unwrap().to_owned(), proof.unwrap().to_owned())
}

#[test]
fn a_device_writes_only_with_its_cookie_and_its_own_forms() {
    let mut rig = rig();
    let (site, before) = (rig.serve(), rig.calendar());
    let (set, proof) = signed_in(&site);
    let (cookie, attributes) = set.split_once("; ").unwrap();
    assert_eq!(attributes, format!("Path=/t/{READ}; Max-Age=34560000; HttpOnly; SameSite=Lax"));
    assert!(!cookie.contains(WRITE));
    check(site.bearer("/sync", cookie.split_once('=').unwrap().1, ""), 401, &[]);

    let own = ("cookie", cookie);
    let page = check(request("GET", &site.at(""), &[own], ""), 200, &["Add &quot;Easy &lt;b&gt;"]);
    let receipt = &page.body().split_once("name=\"receipt\" value=\"").unwrap().1[..12];
    let public = get(&site.at("")).into_body();
    assert!(["Recent changes", receipt, &proof].iter().all(|private| !public.contains(private)));

    let undo = |headers: &[(&str, &str)], proof: &str| {
        let body = format!("receipt={receipt}&proof={proof}");
        request("POST", &site.at("take-back"), &[&[FORM], headers].concat(), &body)
    };
    let forged = format!("feedzone_device={}", "A".repeat(54));
    for (headers, proof, status) in [
        (vec![own], "", 401),
        (vec![own], "wrong", 401),
        (vec![], &proof, 401),
        (vec![("cookie", &forged)], &proof, 401),
        (vec![own, ("origin", "https://claude.ai")], &proof, 403),
        (vec![own, ("origin", "null"), ("sec-fetch-site", "same-site")], &proof, 403),
    ] {
        check(undo(&headers, proof), status, &[]);
    }
    for route in ["say", "check-in", "sync", "sign-in"] {
        check(request("POST", &site.at(route), &[FORM, own], "words=undo&mood=1"), 401, &[]);
    }
    assert_eq!(rig.calendar().len(), before.len() + 1);
    check(undo(&[own, ("origin", "null")], &proof), 200, &["Undone"]);
    assert_eq!(rig.calendar(), before);
    check(request("GET", &site.at(""), &[own], ""), 200, &[", undone"]);

    rig.set("FEEDZONE_WRITE_TOKEN", "replaced-0123456789abcdef");
    rig.set("FEEDZONE_PUBLIC_URL", "https://feed.example/me");
    let site = rig.serve();
    check(request("GET", &site.at(""), &[own], ""), 200, &["Sign in once"]);
    let again = request(
        "POST",
        &site.at("sign-in"),
        &[FORM],
        "token=replaced-0123456789abcdef&remember=on",
    );
    let set = check(again, 303, &[]).headers()["set-cookie"].to_str().unwrap().to_owned();
    assert!(set.contains(&format!("Path=/me/t/{READ};")) && set.ends_with("; Secure"), "{set}");
}

#[test]
fn a_browser_gets_a_page_for_each_failure_and_its_cause_only_when_signed_in() {
    let rig = rig();
    let (site, html) = (rig.serve(), ("accept", "text/html,*/*"));
    let (cookie, _) = signed_in(&site);
    let long = format!("words={}", "a".repeat(256 * 1024));
    for (method, url, body, status, remedy) in [
        ("GET", format!("{}/nothing", site.url), "", 404, "whole link"),
        ("GET", site.at("").replace(READ, WRITE), "", 404, "whole link"),
        ("GET", site.at("mcp"), "", 405, "as a connector"),
        ("POST", site.at("check-in"), "mood=great", 422, "Open the page again"),
        ("POST", site.at("say"), &long, 413, "in parts"),
    ] {
        check(request(method, &url, &[html, FORM], body), status, &["<h1", remedy]);
    }
    rig.write("store/.feedzone/state.json", "damaged");
    let page = check(request("GET", &site.at(""), &[html], ""), 503, &["<h1", "Try again"]);
    assert!(!page.body().contains("state.json"));
    let own = [html, ("cookie", cookie.split(';').next().unwrap())];
    check(request("GET", &site.at(""), &own, ""), 503, &["state.json is damaged", "Restore it"]);
}

#[test]
fn only_the_write_token_approves_and_only_once() {
    let rig = rig();
    let (site, before) = (rig.serve(), rig.calendar());
    let link = site.propose(RIDE);
    check(get(&link), 200, &["Add &quot;Easy &lt;b&gt;&quot;", "175 W", "type=\"password\""]);
    for wrong in ["", READ, &WRITE[1..]] {
        check(
            post_form(&link, "token", wrong),
            401,
            &["not your write token", "type=\"password\""],
        );
    }
    assert_eq!(rig.calendar(), before);

    let done = check(post_form(&link, "token", WRITE), 200, &["Written and read back"]);
    assert!(!done.body().contains(WRITE));
    check(post_form(&link, "token", WRITE), 200, &["Already approved"]);
    check(get(&link), 200, &["Already approved"]);
    assert_eq!(rig.calendar().len(), before.len() + 1);
    check(get(&site.at("brief.txt")), 200, &["Easy <b>"]);
    assert!(!rig.serve_log().contains("0123456789"));
}

#[test]
fn a_changed_target_is_previewed_again_and_an_old_preview_expires() {
    let mut rig = rig();
    let site = rig.serve();
    let link = site.propose(r#"[{"action":"delete","event_id":1}]"#);
    let old = site.propose(RIDE).replace(&site.url, "");
    rig.service.account(|account| account.events[0]["name"] = json!("Renamed"));
    let again = check(post_form(&link, "token", WRITE), 409, &["calendar has changed", "Renamed"]);
    assert_eq!(rig.calendar().len(), 3);
    check(post_form(&site.approval_in(&again), "token", WRITE), 200, &["Written"]);

    rig.wait_minutes(24 * 60);
    let site = rig.serve();
    let old = format!("{}{old}", site.url);
    check(get(&old), 410, &["expired"]);
    check(post_form(&old, "token", WRITE), 410, &["expired"]);
    assert_eq!(rig.calendar().len(), 2);
}

#[test]
fn bodies_and_pending_proposals_are_bounded() {
    let rig = rig();
    let site = rig.serve();
    check(site.bearer("/write", WRITE, &" ".repeat(256 * 1024 + 1)), 413, &[]);
    let many = json!(vec![json!({"action": "delete", "event_id": 1}); 201]).to_string();
    check(post_form(&site.at("propose"), "request", &many), 422, &["more than 200 items"]);
    let on_day =
        |day: u32| json!([{"date": format!("2026-04-{day:02}"), "name": format!("Ride {day}")}]);
    let links: Vec<String> = (1..=21).map(|day| site.propose(&on_day(day).to_string())).collect();
    assert_eq!([0, 1, 20].map(|at| get(&links[at]).status().as_u16()), [410, 200, 200]);
}

#[test]
fn the_bearer_routes_sync_preview_and_write() {
    let mut rig = Rig::with(account()).with_tokens();
    let site = rig.serve();
    let answer = |path, body| -> Value {
        parse(check(site.bearer(path, WRITE, body), 200, &[]).body().as_bytes())
    };
    for (path, token) in [("/sync", READ), ("/sync", ""), ("/write?confirm=true", READ)] {
        check(site.bearer(path, token, RIDE), 401, &[]);
    }
    assert!(rig.service.take_requests().is_empty());
    assert_eq!(
        [answer("/sync", ""), answer("/sync", "")].map(|mut facts| facts["outcome"].take()),
        ["published", "nothing_new"]
    );
    assert_eq!((&answer("/write", RIDE)["mode"], rig.calendar().len()), (&json!("preview"), 3));
    assert_eq!(
        (&answer("/write?confirm=true", RIDE)["outcome"], rig.calendar().len()),
        (&json!("applied"), 4)
    );
    check(site.bearer("/write", WRITE, r#"[{"name":"No date"}]"#), 422, &["date"]);

    let link = site.propose(&RIDE.replace("Easy", "Other")).replace(&site.url, "");
    rig.variables.remove("FEEDZONE_WRITE_TOKEN");
    let site = rig.serve();
    for token in ["", WRITE] {
        check(site.bearer("/write?confirm=true", token, RIDE), 401, &[]);
        check(
            post_form(&format!("{}{link}", site.url), "token", token),
            401,
            &["Nothing can be approved"],
        );
    }
    assert_eq!(rig.calendar().len(), 4);
}

#[test]
fn in_a_club_the_token_picks_the_athlete() {
    const BOB: [&str; 2] = ["bob-reads-0123456789abcdef", "bob-writes-0123456789abcdef"];
    const CLUB: &str = "club-reads-0123456789abcdef";
    let mut rig = Rig::with(account());
    rig.write(
        "store/feedzone.toml",
        "[[athletes]]\nname = \"ann\"\n[[athletes]]\nname = \"bob\"\n",
    );
    for (name, value) in [
        ("INTERVALS_KEY_ANN", crate::rig::KEY),
        ("INTERVALS_KEY_BOB", crate::rig::KEY),
        ("FEEDZONE_READ_TOKEN", CLUB),
        ("FEEDZONE_READ_TOKEN_ANN", READ),
        ("FEEDZONE_WRITE_TOKEN_ANN", WRITE),
        ("FEEDZONE_READ_TOKEN_BOB", BOB[0]),
        ("FEEDZONE_WRITE_TOKEN_BOB", BOB[1]),
    ] {
        rig.set(name, value);
    }
    let site = rig.serve();
    for (token, name) in [(WRITE, "Ann's ride"), (BOB[1], "Bob's ride")] {
        rig.edit_newest(json!({"name": name}));
        check(site.bearer("/sync", token, ""), 200, &["published"]);
    }
    check(get(&site.at("brief.txt")), 200, &["Ann's ride"]);
    check(get(&site.at("brief.txt").replace(READ, BOB[0])), 200, &["Bob's ride"]);
    check(get(&site.at("athletes/bob/brief.txt")), 404, &[]);
    check(get(&site.at("").replace(READ, CLUB)), 404, &[]);

    let link = site.propose(RIDE);
    check(post_form(&link, "token", BOB[1]), 401, &[]);
    check(post_form(&link.replace(READ, BOB[0]), "token", BOB[1]), 410, &[]);
    assert_eq!(rig.calendar().len(), 3);
    check(post_form(&link, "token", WRITE), 200, &["Written"]);

    rig.set("FEEDZONE_READ_TOKEN_BOB", READ);
    rig.run(&["serve", "--listen", "127.0.0.1:0"]).says(2, &["_ANN", "_BOB", "must differ"]);
}

#[test]
fn a_token_that_changes_while_it_runs_holds_at_once() {
    use std::sync::{Arc, Mutex};

    use feedzone_jobs::settings::ConfigSources;
    use feedzone_jobs::{Connections, Failure, Job};

    struct Changing(Mutex<ConfigSources>);

    #[async_trait::async_trait]
    impl feedzone_api::Site for Changing {
        async fn job(&self) -> Result<Job, Failure> {
            Job::new(self.0.lock().unwrap().clone(), Connections::network())
        }
    }

    let (rig, site) = (rig(), Arc::new(Changing(Mutex::default())));
    let set = |name: &str, value: &str| {
        site.0.lock().unwrap().variables.insert(name.into(), value.into())
    };
    set("FEEDZONE_STORE", rig.path("store").to_str().unwrap());
    set("FEEDZONE_READ_TOKEN", READ);
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let router = runtime.block_on(feedzone_api::router(site.clone())).unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap();
    runtime.spawn(axum::serve(listener, router).into_future());

    let tokens = [READ, "rotated-0123456789abcdef", "short"];
    for (token, expected) in tokens.into_iter().zip([[200, 404, 404], [404, 200, 404], [404; 3]]) {
        set("FEEDZONE_READ_TOKEN", token);
        assert_eq!(
            tokens.map(|token| get(&format!("http://{address}/t/{token}/brief.txt"))
                .status()
                .as_u16()),
            expected
        );
    }
}

#[test]
fn the_brief_is_served_without_its_data_and_never_from_altered_data() {
    const DATA: &str = ".feedzone/brief.json";
    let mut rig = rig();
    let stored = fs::read_to_string(rig.path("store/brief.txt")).unwrap();
    let verdict = stored.lines().find(|line| line.starts_with("Verdict: ")).unwrap();
    check(get(&rig.serve().at(DATA)), 404, &[]);
    let data = fs::read_to_string(rig.path(&format!("store/{DATA}"))).unwrap();
    rig.write(&format!("store/{DATA}"), data.replace("TODAY", "PLANTED"));
    assert_eq!(get(&rig.serve().at("brief.txt")).body(), &stored);

    // As the last release left it.
    fs::remove_file(rig.path(&format!("store/{DATA}"))).unwrap();
    let mut state = rig.json("store/.feedzone/state.json");
    state["files"].as_object_mut().unwrap().remove(DATA).unwrap();
    rig.write("store/.feedzone/state.json", state.to_string());
    let site = rig.serve();
    assert_eq!(get(&site.at("brief.txt")).body(), &stored);
    check(get(&site.at("")), 200, &["Verdict: unknown. Say how you feel.", "Copy the prompt"]);
    assert_eq!(site.call("today", json!({})), stored);

    rig.wait_minutes(14 * 60);
    let late = check(get(&rig.serve().at("brief.txt")), 200, &["no verdict for Wed 11 Mar"]);
    assert!(!late.body().contains(verdict));
    rig.sync();
    let site = rig.serve();
    check(get(&site.at("brief.txt")), 200, &["TODAY, Wed 11 Mar", &site.at("latest.json")]);
}
