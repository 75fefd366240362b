//! The three built functions under AWS's runtime emulator, with moto in AWS's place.

use std::path::Path;
use std::time::{Duration, Instant};

use feedzone_standins::aws::AwsStandin;
use feedzone_standins::github::{self, GitHubStandin, Options};
use feedzone_standins::lambda::{Lambda, URL_HOST};
use serde_json::{Value, json};

use crate::rig::{KEY, NOW, Rig, bare_account};

const READ: &str = "read-0123456789abcdefghijklmnopqrstuvwxyz";
const WRITE: &str = "write-0123456789abcdefghijklmnopqrstuvwxyz";
const REQUEST: &str = r#"[{"name": "Tempo", "date": "2026-04-20", "description": "- 30m 80%"}]"#;

/// One stack: a bucket, secrets, a queue, and a topic whose messages land in `mail`.
struct Cloud {
    rig: Rig,
    aws: AwsStandin,
    variables: Vec<(&'static str, String)>,
    mail: Value,
    queue: Value,
}

impl Cloud {
    fn new(rig: Rig) -> Self {
        let aws = AwsStandin::start();
        let stack = aws.bucket().to_owned();
        let queue = |name: &str| {
            aws.call(
                "sqs",
                "AmazonSQS.CreateQueue",
                &json!({"QueueName": format!("{stack}-{name}")}),
            )["QueueUrl"]
                .take()
        };
        let (mail, queue) = (queue("mail"), queue("athletes"));
        let arn = |service: &str, name: &str| {
            format!("arn:aws:{service}:us-east-1:123456789012:{stack}{name}")
        };
        aws.call_sns(&[("Action", "CreateTopic"), ("Name", &stack)]);
        aws.call_sns(&[
            ("Action", "Subscribe"),
            ("TopicArn", &arn("sns", "")),
            ("Protocol", "sqs"),
            ("Endpoint", &arn("sqs", "-mail")),
        ]);
        let variables = [
            ("FEEDZONE_STORE", format!("s3://{stack}")),
            ("FEEDZONE_SSM_PATH", format!("/feedzone/{stack}")),
            ("FEEDZONE_TOPIC_ARN", arn("sns", "")),
            ("FEEDZONE_QUEUE_URL", queue.as_str().unwrap().to_owned()),
            ("FEEDZONE_NOW", NOW.to_owned()),
            ("INTERVALS_BASE_URL", rig.service.url()),
            ("GITHUB_API_URL", rig.variables["GITHUB_API_URL"].clone()),
            ("GITHUB_REPO", String::new()),
        ];
        let cloud = Self {
            variables: variables.into_iter().chain(aws.variables()).collect(),
            rig,
            aws,
            mail,
            queue,
        };
        for (name, value) in
            [("INTERVALS_KEY", KEY), ("FEEDZONE_READ_TOKEN", READ), ("FEEDZONE_WRITE_TOKEN", WRITE)]
        {
            cloud.set_secret(name, value);
        }
        cloud
    }

    fn set_secret(&self, name: &str, value: &str) {
        let name = format!("/feedzone/{}/{name}", self.aws.bucket());
        self.aws.call(
            "ssm",
            "AmazonSSM.PutParameter",
            &json!({"Name": name, "Value": value, "Type": "SecureString", "Overwrite": true}),
        );
    }

    fn function(&self, name: &str) -> Lambda {
        let program =
            Path::new(env!("CARGO_BIN_EXE_feedzone")).with_file_name(format!("feedzone-{name}"));
        assert!(program.exists(), "the functions are built by `cargo test --workspace`");
        Lambda::start(&program, &self.variables, self.rig.path(&format!("{name}.log")))
    }

    /// Takes the bodies of what is in a queue.
    fn receive(&self, queue: &Value) -> Vec<String> {
        let reply = self.aws.call(
            "sqs",
            "AmazonSQS.ReceiveMessage",
            &json!({"QueueUrl": queue, "MaxNumberOfMessages": 10, "VisibilityTimeout": 900}),
        );
        reply["Messages"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|message| message["Body"].as_str().unwrap().to_owned())
            .collect()
    }

    fn subjects(&self) -> Vec<String> {
        self.receive(&self.mail)
            .iter()
            .map(|body| crate::rig::parse(body.as_bytes())["Subject"].as_str().unwrap().to_owned())
            .collect()
    }

    fn workouts_named(&self, name: &str) -> usize {
        self.rig
            .service
            .account(|account| account.events.iter().filter(|event| event["name"] == name).count())
    }
}

#[track_caller]
fn text(reply: Value) -> String {
    assert_eq!(reply["statusCode"], 200, "{reply}");
    reply["body"].as_str().unwrap().to_owned()
}

/// Every line of the function's own is JSON, and no line holds a secret.
fn check_log(function: &Lambda) {
    let log = function.log();
    assert!([KEY, READ, WRITE].iter().all(|secret| !log.contains(secret)), "{log}");
    for line in log.lines().filter(|line| line.starts_with('{')) {
        assert!(crate::rig::parse(line.as_bytes())["level"].is_string(), "{line}");
    }
}

#[test]
fn from_the_schedule_to_the_calendar() {
    let cloud = Cloud::new(Rig::new());
    let (sync, serve) = (cloud.function("sync"), cloud.function("serve"));
    assert_eq!(sync.invoke(&json!({}))["outcome"], "published");
    assert_eq!(sync.invoke(&json!({}))["outcome"], "nothing_new");
    assert!(
        cloud.aws.object("latest.json").is_some()
            && sync.log().contains(r#""outcome":"published""#)
    );

    let get = |path: &str| serve.request("GET", path, &[], "");
    assert!(text(get(&format!("/t/{READ}/brief.txt"))).contains("Tue 10 Mar"));
    assert_eq!(get(&format!("/t/{READ}/.feedzone/state.json"))["statusCode"], 404);

    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "propose_changes", "arguments": {"request": REQUEST}}});
    let headers =
        [("content-type", "application/json"), ("accept", "application/json, text/event-stream")];
    let proposal =
        text(serve.request("POST", &format!("/t/{READ}/mcp"), &headers, &call.to_string()));
    let link = proposal
        .split_once(&format!("https://{URL_HOST}"))
        .unwrap_or_else(|| panic!("{proposal}"))
        .1;
    let link = link.split(['"', ' ', '\\']).next().unwrap();
    assert!(text(get(link)).contains("Tempo"));
    assert_eq!(cloud.workouts_named("Tempo"), 0);

    let form = [("content-type", "application/x-www-form-urlencoded")];
    for _ in 0..2 {
        text(serve.request("POST", link, &form, &format!("token={WRITE}")));
        assert_eq!(cloud.workouts_named("Tempo"), 1);
    }
    assert!(text(get(&format!("/t/{READ}/latest.json"))).contains("Tempo"));

    let write = cloud.function("write");
    assert_eq!(write.invoke(&json!({"undo": true, "confirm": true}))["outcome"], "applied");
    assert_eq!(cloud.workouts_named("Tempo"), 0);
    [sync, serve, write].iter().for_each(check_log);
}

#[test]
fn the_write_function_previews_until_it_is_approved() {
    let cloud = Cloud::new(Rig::with(bare_account()));
    let write = cloud.function("write");
    let preview = write.invoke(&json!({"request": crate::rig::parse(REQUEST.as_bytes())}));
    assert_eq!(
        (&preview["mode"], cloud.workouts_named("Tempo")),
        (&json!("preview"), 0),
        "{preview}"
    );
    assert_eq!(write.invoke(&json!({"discard": preview["plan"]}))["success"], true);
    assert_eq!(write.invoke(&json!({"approve": preview["plan"]}))["outcome"], "not_applied");
    write.invoke(&json!({"request": REQUEST}));
    assert_eq!(write.invoke(&json!({"approve": preview["plan"]}))["outcome"], "applied");
    assert_eq!(write.invoke(&json!({"request": REQUEST, "confirm": true}))["unchanged"], true);
    assert_eq!(cloud.workouts_named("Tempo"), 1);
    for call in [
        json!({}),
        json!({"request": REQUEST, "undo": true}),
        json!({"reqest": REQUEST}),
        json!("text"),
    ] {
        assert!(write.invoke(&call)["error"].as_str().unwrap().contains("Send {"), "{call}");
    }
}

#[test]
fn the_write_function_asks_the_coach() {
    let cloud = Cloud::new(crate::coach::rig(&["Ride"]).0);
    let write = cloud.function("write");
    let preview = write.invoke(&json!({"coach": {"week": {"hours": 6, "off": ["thu"]}}}));
    assert_eq!(preview["result"]["hours_asked"], 6.0, "{preview}");
    assert_eq!(write.invoke(&json!({"approve": preview["plan"]}))["outcome"], "applied");
    assert!(cloud.aws.object("plan/weeks/2026-03-16.md").is_some());
    let chat = write.invoke(&json!({"coach": {"chat": {"message": "My fitness?"}}}));
    assert!(chat["text"].to_string().contains("LOAD"), "{chat}");
    assert_eq!(write.invoke(&json!({"coach": {"week": {"huors": 6}}}))["success"], false);

    let workout = json!({"checkin": {"minutes": 45, "effort": 6, "sport": "run"}});
    assert_eq!(write.invoke(&json!({"coach": workout, "confirm": true}))["success"], true);
    let latest: Value = serde_json::from_str(&cloud.aws.object("latest.json").unwrap()).unwrap();
    let logged = &latest["recent_activities"][0];
    assert_eq!((&logged["type"], &logged["duration_hours"]), (&json!("Run"), &json!(0.75)));
}

#[test]
fn a_rotated_token_takes_effect_without_a_restart() {
    let cloud = Cloud::new(Rig::with(bare_account()));
    let (sync, serve) = (cloud.function("sync"), cloud.function("serve"));
    sync.invoke(&json!({}));
    let status = |token: &str| {
        serve.request("GET", &format!("/t/{token}/brief.txt"), &[], "")["statusCode"].take()
    };
    let new = READ.replace("read", "next");
    assert_eq!([status(READ), status(&new)], [200, 404]);
    cloud.set_secret("FEEDZONE_READ_TOKEN", &new);
    let patience = Instant::now() + Duration::from_secs(120);
    while status(&new) != 200 {
        assert!(Instant::now() < patience, "the new token never worked");
        std::thread::sleep(Duration::from_secs(1));
    }
    assert_eq!(status(READ), 404);
}

fn ill_account() -> feedzone_demo::Account {
    let mut account = bare_account();
    account.events =
        vec![json!({"id": 1, "category": "SICK", "start_date_local": "2026-03-10T00:00:00"})];
    account
}

#[test]
fn without_a_repository_each_anomaly_is_one_message() {
    let cloud = Cloud::new(Rig::with(ill_account()));
    let sync = cloud.function("sync");
    for expected in [&["feedzone Alarm: Illness or injury: how are you now?"][..], &[]] {
        sync.invoke(&json!({}));
        assert_eq!(cloud.subjects(), expected);
    }
    cloud.set_secret("INTERVALS_KEY", "revoked");
    assert!(sync.invoke(&json!({}))["errorMessage"].as_str().unwrap().contains("INTERVALS_KEY"));
    assert_eq!(cloud.subjects(), ["feedzone Alarm: Intervals.icu refuses your API key"]);
    cloud.set_secret("INTERVALS_KEY", KEY);
    sync.invoke(&json!({}));
    assert_eq!(cloud.subjects(), ["feedzone Over: Intervals.icu refuses your API key"]);
    check_log(&sync);
}

#[test]
fn with_a_private_repository_anomalies_are_issues() {
    for public in [false, true] {
        let github = GitHubStandin::start(Options { public, ..Options::default() });
        let mut cloud = Cloud::new(Rig::with(ill_account()));
        cloud.set_secret("GITHUB_TOKEN", github::TOKEN);
        cloud.variables.retain(|(name, _)| !name.starts_with("GITHUB"));
        cloud.variables.extend([
            ("GITHUB_API_URL", github.url().to_owned()),
            ("GITHUB_REPO", github::REPOSITORY.to_owned()),
        ]);
        assert_eq!(cloud.function("sync").invoke(&json!({}))["outcome"], "published");
        assert_eq!(
            (github.issues().len(), github.commit_count(), cloud.subjects().len()),
            (usize::from(!public), 1, 0)
        );
    }
}

#[test]
fn a_club_fans_out_with_one_message_for_each_key() {
    let cloud = Cloud::new(Rig::with(bare_account()));
    let member =
        |name: &str| format!("[[athletes]]\nname = \"{name}\"\nathlete_id = \"i612345\"\n");
    cloud.aws.put_object("feedzone.toml", &["ann", "bo", "cy"].map(member).concat());
    cloud.set_secret("INTERVALS_KEY_BO", "revoked");
    let sync = cloud.function("sync");
    assert_eq!(sync.invoke(&json!({})), json!({"outcome": "queued", "messages": 2}));

    let mut bodies = cloud.receive(&cloud.queue);
    bodies.sort();
    assert_eq!(bodies, [r#"{"athletes":["ann","cy"]}"#, r#"{"athletes":["bo"]}"#]);
    let records: Vec<Value> = ["nonsense", &bodies[1], &bodies[0]]
        .iter()
        .zip(1..)
        .map(|(body, id)| json!({"messageId": id, "body": body}))
        .collect();
    assert_eq!(
        sync.invoke(&json!({"Records": records})),
        json!({"batchItemFailures": [{"itemIdentifier": 1}, {"itemIdentifier": 2}]})
    );
    let has_files = |name| cloud.aws.object(&format!("athletes/{name}/latest.json")).is_some();
    assert_eq!(["ann", "bo", "cy"].map(has_files), [true, false, true]);
}

#[test]
#[cfg(feature = "s3")]
fn the_command_line_syncs_to_a_bucket_too() {
    let (mut rig, aws) = (Rig::with(bare_account()), AwsStandin::start());
    rig.variables.extend(aws.variables());
    rig.set("FEEDZONE_STORE", &format!("s3://{}/my/data/", aws.bucket()));
    aws.put_object("my/data/feedzone.toml", "days = 14");
    rig.sync();
    assert!(aws.object("my/data/latest.json").unwrap().contains(r#""data_range_days": 14"#));
    assert!(rig.sync().stdout.starts_with("Nothing new"));
    rig.set("FEEDZONE_STORE", "s3://no-such-bucket");
    rig.run(&["sync"]).says(2, &["no-such-bucket", "FEEDZONE_STORE"]);
}

#[test]
fn without_a_key_the_buckets_inbox_is_the_source() {
    let cloud = Cloud::new(Rig::with(bare_account()));
    let key = format!("/feedzone/{}/INTERVALS_KEY", cloud.aws.bucket());
    cloud.aws.call("ssm", "AmazonSSM.DeleteParameter", &json!({"Name": key}));
    let run = crate::recordings::Recording::new("2026-03-09T09:00:00Z", "Run", 10).tcx();
    cloud.aws.put_object("inbox/run.tcx", &String::from_utf8(run).unwrap());

    let sync = cloud.function("sync");
    assert_eq!(sync.invoke(&json!({}))["outcome"], "published", "{}", sync.log());
    assert!(cloud.aws.object("brief.txt").unwrap().contains("Newest activity: Mon 9 Mar 09:00"));
    assert_eq!(cloud.aws.object("inbox/run.tcx"), None);
    assert_eq!(sync.invoke(&json!({}))["outcome"], "nothing_new");
    assert_eq!(cloud.rig.service.take_requests().len(), 0);
}
