//! Which workflow files a data repository should get.

use std::str::FromStr;

use feedzone_model::Timezone;
use feedzone_model::text::decode;
use feedzone_store::{Files, Repository};

use crate::state::old_workflow::{FOLDER, runs_script};

const TEMPLATE: &str = include_str!("../../../../infra/github/feedzone.yml");
const PUSH_TEMPLATE: &str = include_str!("../../../../infra/github/push-workout.yml");
const PLACEHOLDER: &str = "OWNER/feedzone@REF";

/// Where feedzone's action is published: `OWNER/REPO@REF`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ActionAddress(String);

impl FromStr for ActionAddress {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_ref = |name: &str| {
            !name.is_empty()
                && name.chars().all(|each| each.is_ascii_alphanumeric() || "._-/".contains(each))
        };
        match text.trim().split_once('@') {
            Some((repository, name))
                if repository.parse::<Repository>().is_ok() && is_ref(name) =>
            {
                Ok(Self(text.trim().to_owned()))
            }
            _ => Err(
                "write it as OWNER/REPO@REF, where REF is a release's tag, a branch or a commit",
            ),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Workflow {
    pub(super) path: String,
    /// The script that the file runs now, if there is such a file.
    pub(super) replaces: Option<&'static str>,
    template: &'static str,
    left_out: Vec<&'static str>,
}

/// The template's job is called `feedzone`, whatever the action's address is.
pub(super) fn runs_feedzone(workflow: &[u8]) -> bool {
    decode(workflow).lines().any(|line| {
        line.trim_end() == "  feedzone:" || (line.contains("uses:") && line.contains("/feedzone@"))
    })
}

/// Section 11's files keep their names, which badges and agents know. One file alone has the
/// schedule and the events, so that nothing runs twice. A workflow of feedzone's is the athlete's
/// to edit, and stays.
pub(super) fn needed(existing: &Files) -> Vec<Workflow> {
    let mut has_main = existing
        .values()
        .any(|file| runs_feedzone(file) && decode(file).contains("issue_comment:"));
    let by_hand_only = ["schedule", "repository_dispatch", "issues", "issue_comment"];
    let mut workflows = Vec::new();
    for (path, text) in existing.iter().map(|(path, file)| (path, decode(file))) {
        let Some(script) =
            ["sync.py", "push.py"].into_iter().find(|script| runs_script(&text, script))
        else {
            continue;
        };
        let is_main = script == "sync.py" && !has_main;
        has_main |= is_main;
        let left_out = match (is_main, runs_script(&text, "cron")) {
            (true, true) => vec![],
            // Its owner syncs on demand.
            (true, false) => vec!["schedule"],
            (false, _) => by_hand_only.into(),
        };
        let template = if script == "push.py" { PUSH_TEMPLATE } else { TEMPLATE };
        workflows.push(Workflow { path: path.clone(), replaces: Some(script), template, left_out });
    }
    let has_push = workflows.iter().any(|workflow| workflow.replaces == Some("push.py"));
    let is_first_time = !existing.values().any(|file| runs_feedzone(file));
    for (name, template, is_wanted) in [
        ("feedzone.yml", TEMPLATE, !has_main),
        ("push-workout.yml", PUSH_TEMPLATE, is_first_time && !has_push),
    ] {
        let path = format!("{FOLDER}/{name}");
        if is_wanted && !existing.contains_key(&path) {
            workflows.push(Workflow { path, replaces: None, template, left_out: vec![] });
        }
    }
    workflows
}

impl Workflow {
    pub(super) fn text(&self, action: &ActionAddress, timezone: Option<&Timezone>) -> String {
        let text = self
            .template
            .replace(".github/workflows/feedzone.yml", &self.path)
            .replace(PLACEHOLDER, &action.0);
        let text = timezone.map_or_else(|| text.clone(), |zone| by_day_only(&text, zone));
        self.left_out.iter().fold(text, |text, trigger| without_trigger(&text, trigger))
    }
}

/// Where the athlete's time zone is known, the night's runs can be saved.
fn by_day_only(workflow: &str, timezone: &Timezone) -> String {
    let line = |line: &str| {
        match line {
        _ if line.starts_with("    # Hourly") => {
            "    # Hourly from 05:17 to 22:17: 558 runs a month at most. GitHub often starts it late.\n".into()
        }
        _ if line.starts_with("    - cron:") => {
            format!("    - cron: \"17 5-22 * * *\"\n      timezone: {}\n", timezone.name())
        }
        _ => format!("{line}\n"),
    }
    };
    workflow.lines().map(line).collect()
}

/// Drops the trigger's line, the lines indented under it and the comment above it.
fn without_trigger(workflow: &str, trigger: &str) -> String {
    let mut lines: Vec<&str> = workflow.lines().collect();
    if let Some(at) = lines.iter().position(|line| line.starts_with(&format!("  {trigger}:"))) {
        let above = lines[..at].iter().rev().take_while(|line| line.starts_with("  #")).count();
        let under = lines[at + 1..].iter().take_while(|line| line.starts_with("   ")).count();
        lines.drain(at - above..=at + under);
    }
    lines.join("\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_workflows_run_the_same_jobs_with_the_same_secrets() {
        let jobs = |workflow: &'static str| workflow.split_once("    runs-on:").unwrap().1;
        assert_eq!(jobs(TEMPLATE), jobs(PUSH_TEMPLATE));
        let secrets = |workflow: &'static str| {
            workflow.lines().filter(|line| line.contains("secrets.")).collect::<Vec<_>>()
        };
        assert_eq!(secrets(TEMPLATE), secrets(PUSH_TEMPLATE));
    }

    #[test]
    fn the_form_has_three_fields_and_the_schedule_no_time_zone() {
        let fields = TEMPLATE.lines().filter(|line| line.starts_with("        type: "));
        assert_eq!(fields.count(), 3);
        assert!(TEMPLATE.contains("cron: \"17 * * * *\"") && !TEMPLATE.contains("timezone"));
    }
}
