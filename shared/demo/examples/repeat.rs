//! Copies an athlete file from standard input to standard output with each activity ten times.

use std::io::{BufWriter, stdin, stdout};

use feedzone_demo::Account;

fn main() -> serde_json::Result<()> {
    let account: Account = serde_json::from_reader(stdin().lock())?;
    serde_json::to_writer(BufWriter::new(stdout()), &account.repeated(10))
}
