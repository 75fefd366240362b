//! `feedzone coach chat`.

use std::io::{self, IsTerminal, Read};
use std::process::ExitCode;

use feedzone_jobs::coach::Request;
use feedzone_jobs::coach::chat::Question;
use feedzone_jobs::command::{self, Caller, Command, Reply, Way};
use feedzone_jobs::settings::Flags;
use feedzone_jobs::{Failure, Job};
use serde_json::json;

use crate::terminal;

/// Enough to tell that a piped question is too long.
const MOST_BYTES: u64 = 64 * 1024;

pub(super) async fn run(mut question: Question, flags: Flags, json: bool) -> super::Outcome {
    if question.words.is_empty() && !json && terminal::is_attended() {
        return converse(question.new, flags).await;
    }
    if question.words.is_empty() && !question.new && !io::stdin().is_terminal() {
        // What cannot be read is no question, and the job says so.
        let mut message = String::new();
        let _ = io::stdin().take(MOST_BYTES).read_to_string(&mut message);
        question.words.push(message);
    }
    let job = super::job(flags).await?;
    if json {
        let lines = ask(&job, question, |_| ()).await?.lines();
        super::print_json(&json!({"success": true, "text": lines}))?;
    } else {
        ask(&job, question, show).await?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Each question is a job of its own, with its own sync and its own time.
async fn converse(new: bool, flags: Flags) -> super::Outcome {
    if new {
        let forget = Question { new, ..Question::default() };
        ask(&super::job(flags.clone()).await?, forget, show).await?;
    }
    terminal::note("Ask the coach. An empty line ends it.");
    loop {
        eprint!("> ");
        let mut message = String::new();
        if io::stdin().read_line(&mut message).is_err() || message.trim().is_empty() {
            return Ok(ExitCode::SUCCESS);
        }
        let (job, question) =
            (super::job(flags.clone()).await?, Question { words: vec![message], new: false });
        if let Err(failure) = ask(&job, question, show).await {
            terminal::report(&failure);
        }
    }
}

fn show(line: &str) {
    terminal::print_lines(&[line.to_owned()]);
}

async fn ask(job: &Job, question: Question, mut show: fn(&str)) -> Result<Reply, Failure> {
    let command = Command::Coach(Request::Chat(question));
    command::run_showing(job, command, &Caller::new(Way::Terminal, false), &mut show).await
}
