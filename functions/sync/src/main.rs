//! The Lambda function that syncs: on a schedule, or for the athletes that a queued message names.

use std::time::Duration;

use feedzone_jobs::command::{self, club};
use feedzone_jobs::{Failure, sync};
use feedzone_lambda::{Function, log};
use lambda_runtime::{Error, LambdaEvent, service_fn};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The athletes who share one key.
#[derive(Serialize, Deserialize)]
struct Group {
    athletes: Vec<String>,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let function = &Function::start(Duration::ZERO).map_err(log::failed)?;
    lambda_runtime::run(service_fn(
        async |event: LambdaEvent<Value>| match event.payload["Records"].as_array() {
            Some(messages) => Ok(queued(function, messages).await),
            None => scheduled(function).await.map_err(log::failed),
        },
    ))
    .await
}

async fn scheduled(function: &Function) -> Result<Value, Failure> {
    if let Some(queue) = function.queue() {
        let groups = club::groups(&function.job().await?).await?;
        let messages: Vec<String> =
            groups.into_iter().map(|athletes| json!(Group { athletes }).to_string()).collect();
        if !messages.is_empty() {
            queue.send(&messages).await?;
            return Ok(json!({"outcome": "queued", "messages": messages.len()}));
        }
    }
    run(function, None).await
}

/// A message that fails is named, so that it alone goes to the dead-letter queue.
async fn queued(function: &Function, messages: &[Value]) -> Value {
    let mut failures = Vec::new();
    for message in messages {
        let outcome = match serde_json::from_str(message["body"].as_str().unwrap_or_default()) {
            Ok(Group { athletes }) => run(function, Some(athletes)).await,
            Err(_) => Err(Failure::run(
                "A queued message names no athletes",
                r#"Its body must be {"athletes": ["NAME"]}."#,
            )),
        };
        if outcome.map_err(log::failed).is_err() {
            failures.push(json!({"itemIdentifier": message["messageId"]}));
        }
    }
    json!({"batchItemFailures": failures})
}

async fn run(function: &Function, athletes: Option<Vec<String>>) -> Result<Value, Failure> {
    let report = command::sync(
        &function.job().await?,
        &sync::Request { athletes, scheduled: true, ..sync::Request::default() },
    )
    .await?;
    let facts = json!(report.facts());
    log::result("sync", &facts);
    if report.is_success() {
        Ok(facts)
    } else {
        Err(Failure::run(
            "An athlete's sync failed",
            "The log's line before this one says whose, and why.",
        ))
    }
}
