//! Older workflows: Section 11's, which would overwrite every file that feedzone publishes, and
//! those of feedzone's that hear no plain words.

use std::collections::BTreeMap;

use feedzone_store::{ContentId, Files, Store};

use crate::Failure;

pub(crate) const FOLDER: &str = ".github/workflows";

fn workflows(listed: &BTreeMap<String, ContentId>) -> impl Iterator<Item = (&String, &ContentId)> {
    listed.iter().filter(|(path, _)| {
        path.starts_with(FOLDER) && (path.ends_with(".yml") || path.ends_with(".yaml"))
    })
}

/// Changes when any workflow does, so that they are read only then.
pub(crate) fn digest(listed: &BTreeMap<String, ContentId>) -> Option<ContentId> {
    let ids: String = workflows(listed).map(|(_, id)| id.to_string()).collect();
    (!ids.is_empty()).then(|| ContentId::of(ids.as_bytes()))
}

pub(crate) async fn read_all(
    store: &dyn Store,
    listed: &BTreeMap<String, ContentId>,
) -> Result<Files, Failure> {
    let paths: Vec<&str> = workflows(listed).map(|(path, _)| path.as_str()).collect();
    Ok(if paths.is_empty() { Files::new() } else { store.read(&paths, &[]).await?.files })
}

/// Fails if a workflow still runs `sync.py`.
pub(crate) async fn refuse(
    store: &dyn Store,
    listed: &BTreeMap<String, ContentId>,
) -> Result<(), Failure> {
    refuse_among(&read_all(store, listed).await?)
}

pub(super) fn refuse_among(files: &Files) -> Result<(), Failure> {
    match files
        .iter()
        .find(|(_, bytes)| runs_script(&feedzone_model::text::decode(bytes), "sync.py"))
    {
        None => Ok(()),
        Some((path, _)) => Err(Failure::settings(
            format!(
                "{path} still runs Section 11's sync.py, which would overwrite feedzone's files, so nothing was written"
            ),
            "Run `feedzone init`, which shows the change before it makes it; or replace that file's \
             contents with feedzone's workflow. Your FTP history and archive are kept.",
        )),
    }
}

/// Whether feedzone's workflow is one that leaves out comments without a slash.
pub(crate) fn needs_slash(files: &Files) -> bool {
    let has =
        |words: &str| files.values().any(|it| feedzone_model::text::decode(it).contains(words));
    has("startsWith(github.event.comment.body, '/')")
        && !has("github.event.issue.title, 'feedzone:') ||")
}

/// Whether the workflow names the script outside comments and labels.
pub(crate) fn runs_script(workflow: &str, script: &str) -> bool {
    workflow.lines().any(|line| {
        let line = line.trim_start_matches([' ', '\t', '-']);
        let code = line.split(" #").next().unwrap_or_default();
        let is_prose = ["#", "name:", "description:"].iter().any(|start| line.starts_with(start));
        let mut words = code.split(|each: char| !(each.is_alphanumeric() || "._-".contains(each)));
        !is_prose && words.any(|word| word == script)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_running_the_script_counts() {
        let check =
            |line: &str| super::runs_script(&format!("on: push\r\n  {line}\r\n"), "sync.py");
        for line in
            ["- run: python sync.py --days 7", "python3 examples/sync.py \\", "run: \"./sync.py\""]
        {
            assert!(check(line), "{line}");
        }
        for line in [
            "# python sync.py",
            "- name: Was sync.py",
            "run: feedzone sync # not sync.py",
            "run: python rsync.py",
        ] {
            assert!(!check(line), "{line}");
        }
    }
}
