//! `feedzone dispatch`: what the GitHub Action runs.

mod connect;
mod event;
mod inputs;
mod issue;
mod job_summary;

use std::process::ExitCode;

use feedzone_jobs::coach::{Asked, Mode};
use feedzone_jobs::settings::Flags;
use feedzone_jobs::setup::doctor;
use feedzone_jobs::sync;
use feedzone_jobs::write::Origin;
use feedzone_jobs::write::conversation::{self, Answer};

use super::{calendar, coach};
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
            let report = sync::sync(&super::job(flags).await?, &sync::Request::default()).await?;
            job_summary::write("feedzone sync", &super::sync::lines(&report));
            super::sync::print(&report, false)
        }
        Trigger::Connect(wish) => connect::run(wish, flags).await,
        Trigger::Doctor => {
            let checks = doctor::examine(&super::job(flags).await?).await;
            Ok(told(&super::setup::lines(&checks), super::setup::code_of(&checks)))
        }
        Trigger::Report(report) => {
            let text = feedzone_jobs::report::read(&super::job(flags).await?, report).await?;
            Ok(told(&text.lines().map(str::to_owned).collect::<Vec<_>>(), 0))
        }
        Trigger::Command(call) => {
            let reply = call.answer(flags).await;
            let json = reply.json()?;
            if !reply.lines.is_empty() {
                job_summary::write("feedzone", &reply.lines);
            }
            job_summary::write("Result", &json.lines().map(str::to_owned).collect::<Vec<_>>());
            terminal::print(json);
            Ok(reply.exit_code())
        }
        Trigger::Coach(Asked { wish, confirm }) => {
            let mode = if confirm { Mode::Confirm(Origin::default()) } else { Mode::Preview };
            let answer = wish.grant(&super::job(flags).await?, &mode).await?;
            let mut lines = coach::lines(&answer);
            if answer.needs_approval {
                let note = "This is a preview. Run it again with `confirm` true to make it so.";
                lines.extend([String::new(), note.to_owned()]);
            }
            Ok(told(&lines, coach::code(&answer)))
        }
        Trigger::Message(None) => {
            Ok(told(&["Ignored: no person has asked anything.".to_owned()], 0))
        }
        Trigger::Message(Some(message)) => {
            Ok(match conversation::answer(&super::job(flags).await?, &message).await? {
                Answer::Ignored(why) => told(&[format!("Ignored: {why}.")], 0),
                Answer::Previewed(plan) | Answer::Outdated { plan, .. } => told(&plan.lines, 0),
                Answer::Coached(answer) | Answer::Replanned(answer) => {
                    told(&coach::lines(&answer), coach::code(&answer))
                }
                Answer::Set(lines) | Answer::Discarded(lines) => told(&lines, 0),
                Answer::Synced(report) => told(&super::sync::lines(&report), 0),
                Answer::Carried(report) => told(&report.lines(), calendar::code_of(&report)),
            })
        }
    }
}

/// Puts the lines in the log and in the job summary.
fn told(lines: &[String], code: u8) -> ExitCode {
    job_summary::write("feedzone", lines);
    terminal::print_lines(lines);
    ExitCode::from(code)
}
