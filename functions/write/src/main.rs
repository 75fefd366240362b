//! The Lambda function that changes the calendar. Only IAM can invoke it, so an invocation with
//! `confirm` or `approve` is the athlete's own act.

use std::time::Duration;

use feedzone_jobs::Failure;
use feedzone_jobs::command::call::{self, Call};
use feedzone_jobs::command::{self, Caller, Way};
use feedzone_jobs::write::Origin;
use feedzone_lambda::{Function, log};
use lambda_runtime::{Error, LambdaEvent, service_fn};
use serde_json::{Value, json};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let function = &Function::start(Duration::ZERO).map_err(log::failed)?;
    lambda_runtime::run(service_fn(async |event: LambdaEvent<Value>| {
        let reply = answer(function, event.payload, &event.context.request_id)
            .await
            .unwrap_or_else(|failure| call::refusal(&failure));
        // The rest of the reply is the athlete's own text.
        log::result("write", &json!({"success": reply["success"], "outcome": reply["outcome"]}));
        Ok::<_, Error>(reply)
    }))
    .await
}

/// Lambda repeats an event under the same `request_id`, by which the repeat is known.
async fn answer(function: &Function, event: Value, request_id: &str) -> Result<Value, Failure> {
    let (job, Call { athlete, command, confirm }) = (function.job().await?, Call::read(event)?);
    let job = match athlete {
        Some(name) => job.of_athlete(&name).await?,
        None => job,
    };
    let origin = Origin { idempotency_key: Some(request_id.to_owned()), ..Origin::default() };
    Ok(command::run(&job, command, &Caller { way: Way::Lambda, origin, confirm }).await?.json())
}
