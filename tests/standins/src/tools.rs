//! Python packages that tests need, installed below `target/tools` on first use.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

/// The folder of a virtual environment in which `pip install` has run with these arguments.
pub(crate) fn installed(name: &str, arguments: &[&str]) -> PathBuf {
    let tools = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../target/tools");
    let lock =
        fs::create_dir_all(&tools).and_then(|()| File::create(tools.join(format!("{name}.lock"))));
    let _only_one =
        lock.and_then(|lock| lock.lock().map(|()| lock)).expect("target/tools can be written");
    let (folder, wanted) = (tools.join(name), arguments.join(" "));
    if fs::read_to_string(folder.join("installed")).ok().as_ref() != Some(&wanted) {
        let succeeds =
            |command: &mut Command| command.status().is_ok_and(|status| status.success());
        let mut pip = Command::new(folder.join("bin/pip"));
        pip.args(["install", "--quiet", "--disable-pip-version-check", "--no-compile"])
            .args(arguments)
            .current_dir(&folder);
        let installed =
            succeeds(Command::new("python3").args(["-m", "venv", "--clear"]).arg(&folder))
                && succeeds(&mut pip);
        assert!(installed, "cannot install {name}: these tests need python3 with its venv module");
        fs::write(folder.join("installed"), wanted).expect("target/tools can be written");
    }
    folder
}
