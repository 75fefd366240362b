//! S3, SSM, SNS and SQS on loopback: moto, behind a relay that can fail writes.

use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex};

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use feedzone_http::{Network, Transport};
use serde_json::{Value, json};

use crate::lock;
use crate::loopback::{self, Server, broken_reply, free_port, wait_for_port};
use crate::tools;

const MOTO: &str = "moto[server]==5.2.7";

/// One for all the tests of a process. The shell stops it when that process closes its input.
static SERVER: LazyLock<(String, Child)> = LazyLock::new(|| {
    let port = free_port();
    let child = Command::new("sh")
        .args(["-c", r#""$0" -H 127.0.0.1 -p "$1" & read -r _; kill $!"#])
        .arg(tools::installed("moto", &[MOTO]).join("bin/moto_server"))
        .arg(port.to_string())
        .env("AWS_EC2_METADATA_DISABLED", "true")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .expect("sh can be started");
    wait_for_port(port);
    (format!("http://127.0.0.1:{port}"), child)
});

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// 503, and nothing is applied.
    Unavailable,
    /// The write is applied, then the connection breaks.
    LostReply,
}

#[derive(Default)]
struct Faults {
    /// How many more writes pass, and what strikes the rest.
    armed: Option<(usize, Fault)>,
    struck: usize,
}

type Shared = Arc<Mutex<Faults>>;

/// With a new, empty bucket.
pub struct AwsStandin {
    relay: Server,
    faults: Shared,
    bucket: String,
}

impl AwsStandin {
    pub fn start() -> Self {
        static BUCKETS: AtomicUsize = AtomicUsize::new(0);
        let (faults, bucket) =
            (Shared::default(), format!("bucket-{}", BUCKETS.fetch_add(1, Ordering::Relaxed)));
        assert!(s3(Method::PUT, &bucket, "").is_some(), "the bucket was not created");
        Self {
            relay: Server::start(Router::new().fallback(relay).with_state(faults.clone())),
            faults,
            bucket,
        }
    }

    pub fn url(&self) -> &str {
        &self.relay.url
    }

    pub fn bucket(&self) -> &str {
        &self.bucket
    }

    /// What keeps the SDK on loopback.
    pub fn variables(&self) -> [(&'static str, String); 5] {
        [
            ("AWS_ENDPOINT_URL", self.url()),
            ("AWS_ACCESS_KEY_ID", "test"),
            ("AWS_SECRET_ACCESS_KEY", "test"),
            ("AWS_REGION", "us-east-1"),
            ("AWS_EC2_METADATA_DISABLED", "true"),
        ]
        .map(|(name, value)| (name, value.to_owned()))
    }

    pub fn object(&self, key: &str) -> Option<String> {
        s3(Method::GET, &format!("{}/{key}", self.bucket), "")
    }

    /// As the athlete would upload it.
    pub fn put_object(&self, key: &str, text: &str) {
        assert!(s3(Method::PUT, &format!("{}/{key}", self.bucket), text).is_some());
    }

    /// Calls a JSON API, such as `AmazonSSM.PutParameter` of `ssm`.
    pub fn call(&self, service: &str, target: &str, input: &Value) -> Value {
        let headers = [("x-amz-target", target), ("content-type", "application/x-amz-json-1.1")];
        let reply = ask(service, Method::POST, "", &headers, &input.to_string());
        reply.and_then(|reply| serde_json::from_str(&reply).ok()).unwrap_or(json!({}))
    }

    /// Calls SNS, which takes a form and answers in XML.
    pub fn call_sns(&self, form: &[(&str, &str)]) -> String {
        let form = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(form).finish();
        ask(
            "sns",
            Method::POST,
            "",
            &[("content-type", "application/x-www-form-urlencoded")],
            &form,
        )
        .expect("SNS accepts it")
    }

    pub fn fail_writes_after(&self, allowed: usize, fault: Fault) {
        lock(&self.faults).armed = Some((allowed, fault));
    }

    /// Removes the faults and tells how often they struck. One that never did proves nothing.
    pub fn clear_faults(&self) -> usize {
        std::mem::take(&mut *lock(&self.faults)).struck
    }
}

fn s3(method: Method, path: &str, body: &str) -> Option<String> {
    ask("s3", method, path, &[("content-type", "application/octet-stream")], body)
}

/// The body of a successful reply. moto reads the service from the signature, and checks none.
fn ask(
    service: &str,
    method: Method,
    path: &str,
    headers: &[(&str, &str)],
    body: &str,
) -> Option<String> {
    let signature = format!(
        "AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/{service}/aws4_request, SignedHeaders=host, Signature=0"
    );
    let reply = loopback::request(
        method.as_str(),
        &format!("{}/{path}", SERVER.0),
        &[headers, &[("authorization", &signature)]].concat(),
        body,
    );
    reply.status().is_success().then(|| reply.into_body())
}

async fn relay(
    State(faults): State<Shared>,
    method: Method,
    uri: Uri,
    mut headers: HeaderMap,
    body: Bytes,
) -> Response {
    let fault = (method != Method::GET).then(|| lock(&faults).strike()).flatten();
    if matches!(fault, Some(Fault::Unavailable)) {
        return (StatusCode::SERVICE_UNAVAILABLE, "<Error><Code>SlowDown</Code></Error>")
            .into_response();
    }
    headers.remove("expect");
    let mut request = feedzone_http::Request::new(body);
    let address = format!("{}{uri}", SERVER.0).parse().expect("a path stays a path");
    (*request.method_mut(), *request.uri_mut(), *request.headers_mut()) =
        (method, address, headers);
    match Network::default().exchange(request, usize::MAX).await {
        Ok(reply) if fault.is_none() => reply.map(axum::body::Body::from),
        _ => broken_reply(),
    }
}

impl Faults {
    fn strike(&mut self) -> Option<Fault> {
        let (allowed, fault) = self.armed.as_mut()?;
        if *allowed > 0 {
            *allowed -= 1;
            return None;
        }
        self.struck += 1;
        Some(*fault)
    }
}
