//! The calendar commands, whether they come from the command line or from a workflow.

mod flags;
mod shapes;

use std::process::ExitCode;

use feedzone_jobs::Failure;
use feedzone_jobs::command::{self, Caller, Command, Reply, Way};
use feedzone_jobs::settings::Flags;
use feedzone_jobs::write::{self, Outcome, Plan, Report};
use serde_json::{Map, Value, json};

use crate::arguments::calendar::{Calendar, List};
use crate::terminal;

/// Decides the shape of the result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Push,
    /// `move`, `delete`, `set-threshold` or `annotate`.
    Single,
    /// `apply` or `undo`.
    Batch,
}

pub(super) enum Call {
    List(List),
    /// A command that could not be read is answered like any other failure.
    Run {
        kind: Kind,
        command: Result<Command, Failure>,
        confirm: bool,
    },
}

pub(super) struct Output {
    object: Map<String, Value>,
    /// The same for a person, unless it is a `failure`.
    lines: Vec<String>,
    /// It is a preview, which a confirmation would carry out.
    pub(super) needs_confirmation: bool,
    failure: Option<Failure>,
    code: u8,
}

pub(super) async fn run(command: Calendar, flags: Flags) -> super::Outcome {
    let (as_text, flags) = match &command {
        Calendar::Apply { json, store, .. }
        | Calendar::Undo { json, store, .. }
        | Calendar::Discard { json, store, .. } => (!json, store.clone().over(flags)),
        _ => (false, flags),
    };
    let mut output = flags::call(command).answer(Way::Terminal, flags).await;
    match output.failure.take() {
        Some(failure) if as_text => return Err(one_line_each(failure)),
        None if as_text => {
            let note = [String::new(), shapes::PREVIEW_NOTE.to_owned()];
            output.lines.extend(note.into_iter().filter(|_| output.needs_confirmation));
            terminal::print_lines(&output.lines);
        }
        _ => terminal::print(output.json()?),
    }
    Ok(output.exit_code())
}

/// Prints all but the last of an invalid request's problems.
fn one_line_each(failure: Failure) -> Failure {
    let Some((last, others)) = failure.problems().and_then(<[_]>::split_last) else {
        return failure;
    };
    others.iter().for_each(|problem| terminal::note(&format!("error: {problem}")));
    Failure::run(last.to_string(), "Nothing was written. Correct the request and run it again.")
}

impl Call {
    pub(super) fn discard(id: Option<String>) -> Self {
        Self::Run { kind: Kind::Batch, command: Ok(Command::Discard(id)), confirm: false }
    }

    pub(super) async fn answer(self, way: Way, flags: Flags) -> Output {
        let (kind, command, confirm) = match self {
            Self::List(list) => {
                return listed(list, flags).await.unwrap_or_else(|why| Output::failed(why, []));
            }
            Self::Run { kind, command, confirm } => (kind, command, confirm),
        };
        let is_preview = matches!(command, Ok(Command::Change(_) | Command::Undo(_)));
        let running = async { output(kind, command?, &Caller::new(way, confirm), flags).await };
        running.await.unwrap_or_else(|why| match (confirm, is_preview && !why.is_configuration()) {
            (true, _) => Output::failed(why, [("outcome", json!(Outcome::NotApplied))]),
            (false, true) => Output::failed(why, [("mode", json!("preview"))]),
            (false, false) => Output::failed(why, []),
        })
    }
}

async fn output(
    kind: Kind,
    command: Command,
    caller: &Caller,
    flags: Flags,
) -> Result<Output, Failure> {
    let items = match &command {
        Command::Change(request) if kind == Kind::Push => request.items().to_vec(),
        _ => Vec::new(),
    };
    Ok(match command::run(&super::job(flags).await?, command, caller).await? {
        Reply::Previewed { plan, .. } => previewed(kind, &items, &plan)?,
        Reply::Applied(report) => confirmed(kind, &report),
        other => Output::new(other.exit_code() == 0, [other.json()], other.lines()),
    })
}

async fn listed(list: List, flags: Flags) -> Result<Output, Failure> {
    let given = [&list.oldest, &list.newest, &list.category];
    let [oldest, newest, category] =
        given.map(|text| feedzone_model::text::non_blank(text.as_deref()));
    let (days, entries) =
        write::list(&super::job(flags).await?, (oldest, newest), category).await?;
    let events: Vec<_> = entries.iter().map(shapes::Summary::of).collect();
    let list =
        json!({"oldest": days.first, "newest": days.last, "count": events.len(), "events": events});
    let heading = format!("On the calendar from {} to {}: {}", days.first, days.last, events.len());
    let lines = [heading].into_iter().chain(events.iter().map(shapes::Summary::line));
    Ok(Output::new(true, [list], lines.collect()))
}

fn previewed(kind: Kind, items: &[Value], plan: &Plan) -> Result<Output, Failure> {
    let shape = shapes::preview(kind, items, plan)?;
    let lines = plan.lines.clone();
    let more = json!({
        "preview": lines,
        "clashes": some(&plan.preview.clashes),
        "warnings": some(&plan.preview.warnings),
        "open_write": plan.preview.open_write.as_ref().map(|write| &write.id),
    });
    let output = Output::new(true, [json!({"mode": "preview"}), shape, without_nulls(more)], lines);
    Ok(Output { needs_confirmation: !plan.operations.is_empty(), ..output })
}

fn confirmed(kind: Kind, report: &Report) -> Output {
    let Report { outcome, error, cause, verified_after, unchanged, receipt, warnings, .. } = report;
    let verdict = json!({
        "outcome": outcome,
        "error": error,
        "cause": cause,
        "verified_after": verified_after,
        "unchanged": unchanged.then_some(true),
        "receipt": receipt,
        "open_write": report.open_write,
        "warnings": some(warnings),
    });
    let has_result = *outcome == Outcome::Applied || kind == Kind::Batch;
    let shape = if has_result { shapes::result(kind, report) } else { Value::Null };
    let output = Output::new(report.is_success(), [shape, without_nulls(verdict)], report.lines());
    Output { code: report.exit_code(), ..output }
}

fn some(texts: &[String]) -> Option<&[String]> {
    (!texts.is_empty()).then_some(texts)
}

fn without_nulls(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|all| all.retain(|_, value| !value.is_null()));
    object
}

impl Output {
    /// `success`, then the keys of each part.
    fn new<const N: usize>(success: bool, parts: [Value; N], lines: Vec<String>) -> Self {
        let mut object = Map::from_iter([("success".to_owned(), success.into())]);
        for part in parts {
            if let Value::Object(keys) = part {
                object.extend(keys);
            }
        }
        Self { object, lines, needs_confirmation: false, failure: None, code: u8::from(!success) }
    }

    fn failed<const N: usize>(failure: Failure, between: [(&str, Value); N]) -> Self {
        let error = failure.with_remedy();
        let parts = [between.into_iter().collect(), json!({"error": error})];
        let code = failure.exit_code();
        Self { failure: Some(failure), code, ..Self::new(false, parts, Vec::new()) }
    }

    /// For a person, also if it failed.
    pub(super) fn lines(&self) -> Vec<String> {
        let Some(failure) = &self.failure else { return self.lines.clone() };
        match failure.problems() {
            Some(problems) => problems.iter().map(ToString::to_string).collect(),
            None => vec![failure.cause.clone(), failure.remedy.clone()],
        }
    }

    /// No line of it can start with `::`, and the runner's older `##[` is written as an escape, so
    /// a workflow's log takes none of it for a command.
    pub(super) fn json(&self) -> Result<String, Failure> {
        let bytes = feedzone_documents::json::to_bytes(&self.object)?;
        Ok(String::from_utf8_lossy(&bytes).replace("##[", "##\\u005b"))
    }

    pub(super) fn exit_code(&self) -> ExitCode {
        ExitCode::from(self.code)
    }
}
