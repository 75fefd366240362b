//! `feedzone init`, `doctor` and `completions`.

use std::process::ExitCode;

use clap::CommandFactory;
use feedzone_jobs::settings::{ConfigSources, Flags};
use feedzone_jobs::setup::doctor::{self, Check, Status};
use feedzone_jobs::setup::{ActionAddress, init};
use feedzone_render::text::log_line;
use similar::TextDiff;

use super::Outcome;
use crate::arguments::{self, Arguments};
use crate::terminal;

pub(super) async fn init(arguments: arguments::Init, flags: Flags) -> Outcome {
    let mut sources = super::sources(arguments.store.over(flags))?;
    ask_for_secrets(&mut sources, arguments.without_intervals);
    let declines = !sources.has_intervals_key()
        && (arguments.without_intervals || terminal::agrees("Go on without Intervals.icu?"));
    let without = declines.then_some(init::Without { timezone: arguments.timezone });
    let given = sources
        .variables
        .get("FEEDZONE_ACTION")
        .map(String::as_str)
        .unwrap_or(env!("FEEDZONE_ACTION"));
    let action: Option<ActionAddress> = arguments.action.or_else(|| given.parse().ok());
    let mut job = super::job_from(sources)?;
    let plan = init::plan(&mut job, action.as_ref(), without).await?;

    let replacements = plan.replacements();
    for (path, old, new) in &replacements {
        let diff =
            TextDiff::from_lines(old.as_str(), new).unified_diff().header(path, path).to_string();
        terminal::print(diff.lines().map(|line| log_line(line) + "\n").collect::<String>() + "\n");
    }
    if !replacements.is_empty()
        && !arguments.confirm
        && !terminal::agrees("Replace Section 11's workflows as shown?")
    {
        terminal::print(
            "Nothing was changed. To replace Section 11's workflows as shown, run this again with --confirm.\n",
        );
        return Ok(ExitCode::SUCCESS);
    }

    let done = plan.carry_out(&job).await?;
    terminal::print(done.steps.iter().map(|step| format!("{step}\n")).collect::<String>() + "\n");
    super::sync::print(&done.report, false)?;
    if !done.capabilities.is_empty() {
        terminal::print("\n");
        terminal::print_lines(&done.capabilities);
    }
    terminal::print(match done.addresses.sharing {
        true => format!("\n{}", super::share::text(&done.addresses)),
        false => "\nFor an address that your chat can read, set FEEDZONE_GIST_TOKEN and run this again.\n".into(),
    });
    Ok(ExitCode::SUCCESS)
}

/// On a terminal, so that no secret need be typed where the shell remembers it.
fn ask_for_secrets(sources: &mut ConfigSources, without_intervals: bool) {
    for name in sources.missing_secrets() {
        let question = match name {
            "INTERVALS_KEY" if without_intervals => continue,
            "INTERVALS_KEY" => {
                "Your Intervals.icu API key (Settings, Developer Settings; Enter for none)"
            }
            "GITHUB_TOKEN" => "A GitHub token with the scopes `repo` and `workflow`",
            _ => {
                "For your chat's address, a GitHub token with only the scope `gist` (Enter for none)"
            }
        };
        sources
            .variables
            .extend(terminal::ask_hidden(question).map(|answer| (name.to_owned(), answer)));
    }
}

/// Finds the repository that `init` made. If it cannot, the command says that there is no store.
pub(super) async fn job_after_init(
    flags: Flags,
) -> Result<feedzone_jobs::Job, feedzone_jobs::Failure> {
    let mut job = super::job(flags).await?;
    let _ = init::assume_default_repository(&mut job).await;
    Ok(job)
}

pub(super) async fn doctor(flags: Flags, json: bool) -> Outcome {
    let checks = doctor::examine(&job_after_init(flags).await?).await;
    if json {
        super::print_json(&checks)?;
    } else {
        terminal::print_lines(&lines(&checks));
    }
    Ok(code_of(&checks).into())
}

pub(super) fn code_of(checks: &[Check]) -> u8 {
    checks.iter().any(|check| check.status == Status::Problem).into()
}

pub(super) fn lines(checks: &[Check]) -> Vec<String> {
    let of = |check: &Check| {
        let status = match check.status {
            Status::Ok => "ok",
            Status::Note => "note",
            Status::Problem => "PROBLEM",
        };
        let finding = format!("{status:<8}{}: {}", check.subject, check.finding);
        [finding]
            .into_iter()
            .chain(check.remedy.as_ref().map(|remedy| format!("{:<8}-> {remedy}", "")))
    };
    checks.iter().flat_map(of).collect()
}

pub(super) fn completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "feedzone", &mut script);
    terminal::print(script);
    Ok(ExitCode::SUCCESS)
}
