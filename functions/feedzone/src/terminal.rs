//! Results go to standard output; progress, warnings and errors to standard error.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, IsTerminal, Write};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;

use feedzone_jobs::{Failure, health_names};
use feedzone_render::text::log_line;
use indicatif::ProgressBar;
use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;

/// Draws nothing unless standard error is a terminal.
static SPINNER: LazyLock<ProgressBar> = LazyLock::new(ProgressBar::new_spinner);
static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Only feedzone's own lines are logged: those of its libraries can hold addresses and headers.
pub(crate) fn start_log(debug: bool) {
    let ours =
        Targets::new().with_target("feedzone", if debug { Level::DEBUG } else { Level::WARN });
    tracing_subscriber::registry().with(ours).with(Log).init();
}

/// Every warning so far.
pub(crate) fn warnings() -> Vec<String> {
    WARNINGS.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

pub(crate) fn show_progress(step: &str) {
    if !SPINNER.is_hidden() {
        if SPINNER.is_finished() {
            SPINNER.reset();
        }
        SPINNER.enable_steady_tick(Duration::from_millis(120));
        SPINNER.set_message(step.to_owned());
    }
}

/// A reader that has gone away, as `head` does, is no failure.
pub(crate) fn print(result: impl AsRef<[u8]>) {
    SPINNER.finish_and_clear();
    let _ = match std::str::from_utf8(result.as_ref()) {
        Ok(text) => io::stdout().write_all(for_output(text).as_bytes()),
        Err(_) => io::stdout().write_all(result.as_ref()),
    };
}

/// In a workflow, all output is kept as the job's log.
fn for_output(text: &str) -> Cow<'_, str> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if is_set("GITHUB_ACTIONS") || is_set("GITHUB_EVENT_NAME") {
        health_names::masked(text).into()
    } else {
        text.into()
    }
}

pub(crate) fn print_lines(lines: &[String]) {
    print(lines.iter().map(|line| log_line(line) + "\n").collect::<String>());
}

pub(crate) fn note(line: &str) {
    SPINNER.suspend(|| drop(writeln!(io::stderr(), "{}", log_line(&for_output(line)))));
}

/// What is typed is not shown. `None` when nobody is there to ask.
pub(crate) fn ask_hidden(question: &str) -> Option<String> {
    prompt(&format!("{question}: "))?.read_secure_line().ok()
}

pub(crate) fn agrees(question: &str) -> bool {
    let answer =
        prompt(&format!("{question} [y/N] ")).and_then(|terminal| terminal.read_line().ok());
    answer.is_some_and(|answer| ["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}

/// Whether somebody is there to ask.
pub(crate) fn is_attended() -> bool {
    prompt("").is_some()
}

fn prompt(text: &str) -> Option<console::Term> {
    let terminal = Some(console::Term::stderr())
        .filter(|terminal| terminal.is_term() && io::stdin().is_terminal())?;
    terminal.write_str(text).ok().map(|()| terminal)
}

pub(crate) fn report(failure: &Failure) {
    SPINNER.finish_and_clear();
    note(&format!("error: {}", failure.cause));
    if !failure.remedy.is_empty() {
        note(&format!("hint: {}", failure.remedy));
    }
}

struct Log;

impl<S: Subscriber> Layer<S> for Log {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut message = Message(String::new());
        event.record(&mut message);
        if *event.metadata().level() > Level::WARN {
            return note(&format!("debug: {}", message.0));
        }
        let mut warnings = WARNINGS.lock().unwrap_or_else(PoisonError::into_inner);
        if !warnings.contains(&message.0) {
            note(&format!("warning: {}", message.0));
            warnings.push(message.0);
        }
    }
}

struct Message(String);

impl Visit for Message {
    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        if field.name() == "message" {
            self.0 = format!("{value:?}");
        }
    }
}
