//! A built function under AWS's runtime emulator, which ships inside the SAM command line.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::loopback::{self, free_port, wait_for_port};
use crate::tools;

/// The host of a made-up function URL. It is only ever a header.
pub const URL_HOST: &str = "example.lambda-url.us-east-1.on.aws";

/// The emulator and its function end when this is dropped.
pub struct Lambda {
    emulator: Child,
    port: u16,
    log: PathBuf,
}

impl Lambda {
    pub fn start(program: &Path, variables: &[(&str, String)], log: PathBuf) -> Self {
        let sam =
            tools::installed("sam", &["--no-deps", "--target", "package", "aws-sam-cli==1.170.0"]);
        let machine = if cfg!(target_arch = "aarch64") { "arm64" } else { "x86_64" };
        let (port, file) = (free_port(), File::create(&log).expect("the log can be written"));
        let emulator =
            Command::new(sam.join(format!("package/samcli/local/rapid/aws-lambda-rie-{machine}")))
                .args(["--runtime-interface-emulator-address", &format!("127.0.0.1:{port}")])
                .args(["--runtime-api-address", &format!("127.0.0.1:{}", free_port())])
                .arg(program)
                .env_clear()
                .envs(variables.iter().cloned())
                .stdin(Stdio::null())
                .stdout(file.try_clone().expect("the log can be shared"))
                .stderr(file)
                .spawn()
                .expect("the emulator starts");
        wait_for_port(port);
        Self { emulator, port, log }
    }

    pub fn invoke(&self, event: &Value) -> Value {
        let url =
            format!("http://127.0.0.1:{}/2015-03-31/functions/function/invocations", self.port);
        let reply = loopback::request("POST", &url, &[], &event.to_string()).into_body();
        serde_json::from_str(&reply).unwrap_or_else(|_| panic!("{reply}\n{}", self.log()))
    }

    /// A request to the function's URL. The reply has `statusCode`, `headers` and `body`.
    pub fn request(&self, method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Value {
        let standard = [("host", URL_HOST), ("x-forwarded-proto", "https")];
        let headers: Value = standard.iter().chain(headers).copied().collect();
        let http = json!({"method": method, "path": path, "protocol": "HTTP/1.1", "sourceIp": "127.0.0.1", "userAgent": "test"});
        self.invoke(&json!({
            "version": "2.0", "routeKey": "$default", "rawPath": path, "rawQueryString": "", "headers": headers,
            "requestContext": {"domainName": URL_HOST, "http": http, "routeKey": "$default", "stage": "$default", "timeEpoch": 0},
            "body": body, "isBase64Encoded": false,
        }))
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap_or_default()
    }

    /// The id of the function's process, once it has been invoked.
    pub fn id(&self) -> Option<u32> {
        let threads = fs::read_dir(format!("/proc/{}/task", self.emulator.id())).ok()?;
        let children: String = threads
            .flatten()
            .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
            .collect();
        children.split_whitespace().next()?.parse().ok()
    }
}

impl Drop for Lambda {
    /// On this signal the emulator stops its function first.
    fn drop(&mut self) {
        let _ = Command::new("sh")
            .args(["-c", "kill \"$0\"", &self.emulator.id().to_string()])
            .status();
        let _ = self.emulator.wait();
    }
}
