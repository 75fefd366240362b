//! The five ways in. Each call starts a process of its own, and its start-up counts.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::Instant;

use feedzone_standins::aws::AwsStandin;
use feedzone_standins::github::{GIST_TOKEN, GitHubStandin, Options};
use feedzone_standins::lambda::Lambda;
use feedzone_standins::loopback::request;
use serde_json::{Value, json};

use super::cost::{Cost, command};
use crate::rig::{Rig, parse};

const READ: &str = "read-0123456789abcdefghijklmnopqrstuvwxyz";
const WRITE: &str = "write-0123456789abcdefghijklmnopqrstuvwxyz";

/// One thing to ask for, in one of its forms.
pub(crate) enum Form {
    /// The command line.
    Typed(String),
    /// The inputs of the workflow.
    Inputs(Value),
    /// JSON for `POST /command` and Lambda.
    Call(Value),
    /// A path under the read token.
    Page(&'static str),
    /// A tool of MCP, and its arguments.
    Tool(&'static str, Value),
}

/// Actions has a repository as its store, Lambda a bucket, and the others a folder. The first two
/// keep a gist.
pub(crate) enum Way {
    Terminal(#[expect(dead_code, reason = "it serves until it is dropped")] GitHubStandin),
    Actions(GitHubStandin),
    Http,
    Mcp,
    Lambda(AwsStandin),
}

/// Its name, and what readies a rig for it.
pub(crate) type Opening = (&'static str, fn(&mut Rig) -> Way);

pub(crate) fn all(program: &Path) -> Vec<Opening> {
    let mut ways: Vec<Opening> = vec![
        ("Terminal", |rig| {
            let github = GitHubStandin::start(Options::default());
            rig.set("GITHUB_API_URL", github.url());
            rig.set("FEEDZONE_GIST_TOKEN", GIST_TOKEN);
            Way::Terminal(github)
        }),
        ("Actions", |rig| {
            rig.set("FEEDZONE_GIST_TOKEN", GIST_TOKEN);
            Way::Actions(rig.in_actions())
        }),
        ("HTTP", |rig| {
            rig.set("FEEDZONE_READ_TOKEN", READ);
            rig.set("FEEDZONE_WRITE_TOKEN", WRITE);
            Way::Http
        }),
        ("MCP", |_| Way::Mcp),
    ];
    if ["sync", "write", "serve"].iter().all(|name| function(program, name).exists()) {
        ways.push(("Lambda", in_lambda));
    }
    ways
}

fn function(program: &Path, name: &str) -> PathBuf {
    program.with_file_name(format!("feedzone-{name}"))
}

fn in_lambda(rig: &mut Rig) -> Way {
    let aws = AwsStandin::start();
    let (path, key) = (format!("/{}", aws.bucket()), rig.variables["INTERVALS_KEY"].clone());
    for (name, value) in [("INTERVALS_KEY", key.as_str()), ("FEEDZONE_READ_TOKEN", READ)] {
        let secret =
            json!({"Name": format!("{path}/{name}"), "Value": value, "Type": "SecureString"});
        aws.call("ssm", "AmazonSSM.PutParameter", &secret);
    }
    rig.variables.extend(aws.variables());
    rig.set("FEEDZONE_STORE", &format!("s3://{}", aws.bucket()));
    rig.set("FEEDZONE_SSM_PATH", &path);
    Way::Lambda(aws)
}

impl Way {
    /// The id of the newest preview, where the store can be read as files.
    pub(crate) fn preview(&self, rig: &Rig) -> Option<String> {
        const PLANS: &str = ".feedzone/writes/plans.json";
        let plans = match self {
            Self::Actions(github) => github.file(PLANS)?,
            _ => std::fs::read(rig.path("store").join(PLANS)).ok()?,
        };
        Some(parse(&plans)["items"][0]["id"].as_str()?.to_owned())
    }

    /// As the athlete would save it to the store.
    pub(crate) fn put(&self, rig: &Rig, path: &str, text: &str) {
        match self {
            Self::Actions(github) => github.commit_from_outside(path, Some(text.as_bytes())),
            Self::Lambda(aws) => aws.put_object(path, text),
            _ => rig.write(&format!("store/{path}"), text),
        }
    }

    /// `None` if it takes none of these forms. A failure gives the reply.
    pub(crate) fn ask(
        &self,
        rig: &mut Rig,
        program: &Path,
        forms: &[Form],
    ) -> Option<Result<Cost, String>> {
        forms.iter().find_map(|form| self.ask_as(rig, program, form))
    }

    fn ask_as(&self, rig: &mut Rig, program: &Path, form: &Form) -> Option<Result<Cost, String>> {
        Some(match (self, form) {
            (Self::Terminal(_), Form::Typed(line)) => {
                Cost::of_run(rig, program, &line.split(' ').collect::<Vec<_>>())
            }
            (Self::Actions(_), Form::Inputs(inputs)) => {
                Cost::of_event(rig, program, ("workflow_dispatch", json!({"inputs": inputs})))
            }
            (Self::Http, Form::Call(call)) => {
                serve(rig, program, "POST", "command", &call.to_string())
            }
            (Self::Http, Form::Page(path)) => {
                serve(rig, program, "GET", &format!("t/{READ}/{path}"), "")
            }
            (Self::Mcp, Form::Tool(name, arguments)) => call_tool(rig, program, name, arguments),
            (Self::Lambda(_), Form::Call(call)) if call["sync"] == true => {
                invoke(rig, &function(program, "sync"), |it| it.invoke(&json!({})))
            }
            (Self::Lambda(_), Form::Call(call)) => {
                invoke(rig, &function(program, "write"), |it| it.invoke(call))
            }
            (Self::Lambda(_), Form::Page(path)) => invoke(rig, &function(program, "serve"), |it| {
                it.request("GET", &format!("/t/{READ}/{path}"), &[], "")
            }),
            _ => return None,
        })
    }
}

/// Ends when it is dropped.
struct Running(Child);

impl Running {
    fn start(rig: &Rig, program: &Path, arguments: &[&str]) -> Self {
        let mut command = command(rig, program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        Self(command.spawn().unwrap())
    }

    /// The answer to the last line that it was sent.
    fn line(&mut self) -> String {
        BufReader::new(self.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap()
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.0.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn serve(rig: &Rig, program: &Path, method: &str, path: &str, body: &str) -> Result<Cost, String> {
    let began = Instant::now();
    let mut server = Running::start(rig, program, &["serve", "--listen", "127.0.0.1:0"]);
    let url = format!("{}/{path}", server.line().replace("Listening on ", ""));
    let reply = request(method, &url, &[("authorization", &format!("Bearer {WRITE}"))], body);
    let cost = Cost::so_far(server.0.id(), began);
    if reply.status().is_success() { Ok(cost) } else { Err(reply.into_body()) }
}

fn call_tool(rig: &Rig, program: &Path, name: &str, arguments: &Value) -> Result<Cost, String> {
    let began = Instant::now();
    let mut server = Running::start(rig, program, &["mcp"]);
    let greeting = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}});
    server.send(json!({"id": 1, "method": "initialize", "params": greeting}));
    server.line();
    server.send(json!({"method": "notifications/initialized"}));
    server.send(
        json!({"id": 2, "method": "tools/call", "params": {"name": name, "arguments": arguments}}),
    );
    let reply = server.line();
    let cost = Cost::so_far(server.0.id(), began);
    let result = serde_json::from_str::<Value>(&reply).unwrap()["result"].take();
    if result.is_object() && result["isError"] != true { Ok(cost) } else { Err(reply) }
}

/// The emulator starts a function at its first invocation.
fn invoke(rig: &Rig, program: &Path, call: impl Fn(&Lambda) -> Value) -> Result<Cost, String> {
    let clock = ("FEEDZONE_NOW", rig.now.to_rfc3339());
    let variables: Vec<_> = rig.variables.clone().into_iter().chain([clock]).collect();
    let function = Lambda::start(program, &variables, rig.path("lambda.log"));
    let began = Instant::now();
    let reply = call(&function);
    let has_failed = reply["success"] == false
        || reply["errorType"].is_string()
        || reply["statusCode"].as_u64() >= Some(400);
    if has_failed {
        Err(reply.to_string())
    } else {
        Ok(Cost::so_far(function.id().unwrap(), began))
    }
}
