//! The calendar commands, whether they come from the command line or from a workflow.

mod flags;
mod shapes;

use std::process::ExitCode;

use feedzone_jobs::settings::Flags;
use feedzone_jobs::write::{self, Order, Origin, Outcome, Report};
use feedzone_jobs::{Blame, Failure};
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
    Discard(Option<String>),
    /// An order that could not be read is answered like any other failure.
    Write {
        kind: Kind,
        order: Result<Order, Failure>,
        confirm: bool,
    },
}

pub(super) struct Reply {
    object: Map<String, Value>,
    /// The same for a person, unless it is a `failure`.
    pub(super) lines: Vec<String>,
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
    let mut reply = flags::call(command).answer(flags).await;
    match reply.failure.take() {
        Some(failure) if as_text => return Err(one_line_each(failure)),
        None if as_text => terminal::print_lines(&reply.lines),
        _ => terminal::print(reply.json()?),
    }
    Ok(reply.exit_code())
}

/// Prints all but the last of a rejected request's problems.
fn one_line_each(failure: Failure) -> Failure {
    if !failure.remedy.is_empty() {
        return failure;
    }
    let (others, last) = failure.cause.rsplit_once("; ").unwrap_or(("", &failure.cause));
    others.split_terminator("; ").for_each(|problem| terminal::note(&format!("error: {problem}")));
    Failure::run(last, "Nothing was written. Correct the request and run it again.")
}

impl Call {
    pub(super) async fn answer(self, flags: Flags) -> Reply {
        match self {
            Self::List(list) => {
                listed(list, flags).await.unwrap_or_else(|why| Reply::failed(why, []))
            }
            Self::Discard(id) => {
                discarded(id.as_deref(), flags).await.unwrap_or_else(|why| Reply::failed(why, []))
            }
            Self::Write { kind, order, confirm: true } => {
                let written = async { confirmed(kind, order?, flags).await }.await;
                written.unwrap_or_else(|why| {
                    Reply::failed(why, [("outcome", json!(Outcome::NotApplied))])
                })
            }
            Self::Write { order: Err(why), .. } => Reply::failed(why, []),
            Self::Write { kind, order: Ok(order), .. } => {
                previewed(kind, &order, flags).await.unwrap_or_else(|why| match why.blame {
                    Blame::Run => Reply::failed(why, [("mode", json!("preview"))]),
                    _ => Reply::failed(why, []),
                })
            }
        }
    }
}

async fn listed(list: List, flags: Flags) -> Result<Reply, Failure> {
    let given = [&list.oldest, &list.newest, &list.category];
    let [oldest, newest, category] =
        given.map(|text| feedzone_model::text::non_blank(text.as_deref()));
    let (days, entries) =
        write::list(&super::job(flags).await?, (oldest, newest), category).await?;
    let events: Vec<_> = entries.iter().map(shapes::Summary::of).collect();
    let list =
        json!({"oldest": days.first, "newest": days.last, "count": events.len(), "events": events});
    Ok(Reply::new(true, [list], Vec::new()))
}

async fn discarded(id: Option<&str>, flags: Flags) -> Result<Reply, Failure> {
    let lines = write::discard(&super::job(flags).await?, id, &Origin::default()).await?;
    Ok(Reply::new(true, [json!({"report": lines})], lines))
}

async fn previewed(kind: Kind, order: &Order, flags: Flags) -> Result<Reply, Failure> {
    let plan = write::preview(&super::job(flags).await?, order).await?;
    let shape = shapes::preview(kind, order, &plan)?;
    let mut lines = plan.lines.clone();
    let more = json!({
        "preview": lines,
        "clashes": some(&plan.preview.clashes),
        "warnings": some(&plan.preview.warnings),
        "open_write": plan.preview.open_write.as_ref().map(|write| &write.id),
    });
    if !plan.operations.is_empty() {
        lines.extend([String::new(), shapes::PREVIEW_NOTE.to_owned()]);
    }
    Ok(Reply::new(true, [json!({"mode": "preview"}), shape, without_nulls(more)], lines))
}

async fn confirmed(kind: Kind, order: Order, flags: Flags) -> Result<Reply, Failure> {
    let report = write::apply(&super::job(flags).await?, order, &Origin::default()).await?;
    let Report { outcome, error, cause, verified_after, unchanged, receipt, warnings, .. } =
        &report;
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
    let shape = if has_result { shapes::result(kind, &report) } else { Value::Null };
    let reply = Reply::new(report.is_success(), [shape, without_nulls(verdict)], report.lines());
    Ok(Reply { code: code_of(&report), ..reply })
}

pub(super) fn code_of(report: &Report) -> u8 {
    if report.outcome == Outcome::Unknown { 2 } else { u8::from(!report.is_success()) }
}

fn some(texts: &[String]) -> Option<&[String]> {
    (!texts.is_empty()).then_some(texts)
}

fn without_nulls(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|all| all.retain(|_, value| !value.is_null()));
    object
}

impl Reply {
    /// `success`, then the keys of each part.
    fn new<const N: usize>(success: bool, parts: [Value; N], lines: Vec<String>) -> Self {
        let mut object = Map::from_iter([("success".to_owned(), success.into())]);
        for part in parts {
            if let Value::Object(keys) = part {
                object.extend(keys);
            }
        }
        Self { object, lines, failure: None, code: u8::from(!success) }
    }

    fn failed<const N: usize>(failure: Failure, between: [(&str, Value); N]) -> Self {
        let error = failure.with_remedy();
        let parts = [between.into_iter().collect(), json!({"error": error})];
        let code = if failure.blame == Blame::Run { 1 } else { 2 };
        Self { failure: Some(failure), code, ..Self::new(false, parts, Vec::new()) }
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
