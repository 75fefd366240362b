//! A write that a program asks for in one JSON object, once its right to write is proven.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Approval, Order, Origin, Plan, Report, Request};
use crate::coach::{Answer, Calendar, Mode, Wish};
use crate::{Failure, Job};

const FORMS: &str = r#"Send {"request": ...} with text or JSON as `feedzone apply` takes it, {"undo": true}, {"undo": "RECEIPT"} or {"coach": {"week": {"hours": 6}}}, each with "confirm": true to write; or {"approve": "PLAN"}; or {"discard": "ID"} for a preview or an open write."#;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    /// In a club, whose calendar.
    athlete: Option<String>,
    request: Option<Value>,
    undo: Option<Value>,
    approve: Option<String>,
    discard: Option<String>,
    coach: Option<Wish>,
    #[serde(default)]
    confirm: bool,
}

impl Call {
    pub fn read(event: Value) -> Result<Self, Failure> {
        serde_json::from_value(event)
            .map_err(|error| Failure::run(format!("The call cannot be read: {error}"), FORMS))
    }
}

/// Without `confirm`, a request's plan is stored for `approve`. `act` names this one call, so that
/// the same call again changes nothing.
pub async fn answer(job: Job, call: Call, act: &str) -> Result<Value, Failure> {
    let job = &match &call.athlete {
        Some(name) => job.of_athlete(name).await?,
        None => job,
    };
    let origin = Origin { issue: None, act: Some(act.to_owned()), unattended: false };
    if let Some(id) = &call.discard {
        if !matches!(&call, Call { request: None, undo: None, approve: None, coach: None, .. }) {
            return Err(not_one_thing());
        }
        return Ok(
            json!({"success": true, "report": super::discard(job, Some(id), &origin).await?}),
        );
    }
    let order = match (call.request, call.undo, call.approve, call.coach) {
        (None, None, None, Some(wish)) => {
            let mode = if call.confirm { Mode::Confirm(origin) } else { Mode::Propose(origin) };
            return Ok(coached(wish.grant(job, &mode).await?));
        }
        (None, None, Some(plan), None) => {
            return Ok(match super::approve(job, &plan, &origin).await? {
                Approval::Carried(report) => carried(&report),
                Approval::Outdated { plan, finished } => json!({
                    "success": false, "outcome": "not_applied", "plan": plan.id, "preview": plan.lines,
                    "error": "The calendar has changed since the preview. Approve this new one instead.",
                    "earlier_write": finished,
                }),
                Approval::Replanned(answer) => {
                    let mut reply = coached(*answer);
                    (reply["success"], reply["outcome"]) = (false.into(), "not_applied".into());
                    reply["error"] = crate::coach::REPLANNED.into();
                    reply
                }
            });
        }
        (Some(Value::String(text)), None, None, None) => {
            Order::Changes(Request::read(text.as_bytes())?)
        }
        (Some(items), None, None, None) => {
            Order::Changes(Request::read(items.to_string().as_bytes())?)
        }
        (None, Some(Value::Bool(true)), None, None) => Order::Undo(None),
        (None, Some(Value::String(receipt)), None, None) => Order::Undo(Some(receipt)),
        _ => return Err(not_one_thing()),
    };
    Ok(match (order, call.confirm) {
        (order, true) => carried(&super::apply(job, order, &origin).await?),
        (Order::Changes(request), false) => {
            previewed(&super::propose(job, &request, &origin).await?, true)
        }
        (undo, false) => previewed(&super::preview(job, &undo).await?, false),
    })
}

fn not_one_thing() -> Failure {
    Failure::run("The call must ask for exactly one thing", FORMS)
}

/// The reply to a call that was not carried out.
pub fn refusal(failure: &Failure) -> Value {
    json!({"success": false, "outcome": "not_applied", "error": failure.with_remedy()})
}

fn coached(answer: Answer) -> Value {
    let mut reply = match &answer.calendar {
        Calendar::Unchanged => json!({"success": true}),
        Calendar::Previewed(plan) => previewed(plan, true),
        Calendar::Written(report) => carried(report),
    };
    (reply["text"], reply["result"]) = (answer.lines.into(), answer.result);
    reply
}

fn previewed(plan: &Plan, is_stored: bool) -> Value {
    let id = (is_stored && !plan.operations.is_empty()).then_some(&plan.id);
    json!({"success": true, "mode": "preview", "plan": id, "preview": plan.lines})
}

fn carried(report: &Report) -> Value {
    let Report { outcome, error, receipt, unchanged, .. } = report;
    json!({
        "success": report.is_success(), "outcome": outcome, "error": error,
        "receipt": receipt, "unchanged": unchanged, "undone": report.is_undone,
        "report": report.lines(),
    })
}
