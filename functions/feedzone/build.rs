//! Notes where this source is published, for the workflow that `feedzone init` writes: the address
//! that a release build is given, or else the checkout's remote on GitHub.

use std::process::Command;

fn main() {
    println!("cargo::rerun-if-env-changed=FEEDZONE_ACTION");
    let address = std::env::var("FEEDZONE_ACTION").ok().or_else(from_remote);
    println!("cargo::rustc-env=FEEDZONE_ACTION={}", address.unwrap_or_default());
}

/// The remote's own branch is named, because a local commit may never have been pushed.
fn from_remote() -> Option<String> {
    let url = git(&["remote", "get-url", "origin"])?;
    let repository =
        url.split_once("github.com")?.1.trim_matches(['/', ':']).trim_end_matches(".git");
    Some(format!("{repository}@{}", git(&["rev-parse", "origin/HEAD"])?))
}

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git")
        .args(arguments)
        .output()
        .ok()
        .filter(|output| output.status.success())?;
    Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
}
