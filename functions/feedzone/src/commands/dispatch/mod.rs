//! `feedzone dispatch`: what the GitHub Action runs.

mod connect;
mod event;
mod inputs;
mod issue;
mod job_summary;

use std::process::ExitCode;

use feedzone_jobs::command::issue::Handled;
use feedzone_jobs::command::text::Typed;
use feedzone_jobs::command::{self, Caller, Way};
use feedzone_jobs::settings::Flags;
use feedzone_jobs::setup::doctor;
use feedzone_jobs::sync;

use crate::terminal;
use event::Trigger;

pub(super) async fn run(flags: Flags) -> super::Outcome {
    let outcome = act(flags).await;
    if let Err(failure) = &outcome {
        job_summary::write("feedzone stopped", &[failure.cause.clone(), failure.remedy.clone()]);
    }
    outcome
}

async fn act(flags: Flags) -> super::Outcome {
    match Trigger::of_this_run()? {
        Trigger::Sync => {
            let report =
                command::sync(&super::job(flags).await?, &sync::Request::default()).await?;
            job_summary::write("feedzone sync", &report.lines());
            super::sync::print(&report, false)
        }
        Trigger::Connect(sign_in) => connect::run(sign_in, flags).await,
        Trigger::Doctor => {
            let checks = doctor::examine(&super::job(flags).await?).await;
            Ok(told(&super::setup::lines(&checks), super::setup::code_of(&checks)))
        }
        Trigger::Report(report) => {
            let text =
                feedzone_jobs::sharing::report::read(&super::job(flags).await?, report).await?;
            Ok(told(&text.lines().map(str::to_owned).collect::<Vec<_>>(), 0))
        }
        Trigger::Calendar(call) => {
            let reply = call.answer(Way::Workflow, flags).await;
            let json = reply.json()?;
            job_summary::write("feedzone", &with_note(reply.lines(), reply.needs_confirmation));
            terminal::print(json);
            Ok(reply.exit_code())
        }
        Trigger::Command(Typed { command, confirm }) => {
            let caller = Caller::new(Way::Workflow, confirm);
            let reply = command::run(&super::job(flags).await?, command, &caller).await?;
            Ok(told(&with_note(reply.lines(), reply.needs_confirmation()), reply.exit_code()))
        }
        Trigger::Message(None) => {
            Ok(told(&["Ignored: no person has asked anything.".to_owned()], 0))
        }
        Trigger::Message(Some(message)) => {
            Ok(match command::issue::answer(&super::job(flags).await?, &message).await? {
                Handled::Ignored(why) => told(&[format!("Ignored: {why}.")], 0),
                Handled::Answered(reply) => told(&reply.lines(), reply.exit_code()),
            })
        }
    }
}

/// A workflow's form has a field where the command line has a flag.
fn with_note(mut lines: Vec<String>, needs_confirmation: bool) -> Vec<String> {
    if needs_confirmation {
        let note = "This is a preview. Run it again with `confirm` true to make it so.";
        lines.extend([String::new(), note.to_owned()]);
    }
    lines
}

/// Puts the lines in the log and in the job summary.
fn told(lines: &[String], code: u8) -> ExitCode {
    job_summary::write("feedzone", lines);
    terminal::print_lines(lines);
    ExitCode::from(code)
}
