//! Run for each Lambda function. It also has cargo build them for the end-to-end tests.

use std::process::Command;

#[test]
fn it_does_not_start_with_an_endpoint_that_is_not_encrypted() {
    let program = env!(concat!("CARGO_BIN_EXE_", env!("CARGO_PKG_NAME")));
    let variables =
        [("AWS_ENDPOINT_URL", "ftp://127.0.0.1"), ("AWS_EC2_METADATA_DISABLED", "true")];
    let output = Command::new(program).env_clear().envs(variables).output().unwrap();
    let log = String::from_utf8(output.stdout).unwrap();
    assert!(!output.status.success());
    assert!(
        log.starts_with(r#"{"level":"ERROR","message":"AWS_ENDPOINT_URL cannot be used"#),
        "{log}"
    );
}
