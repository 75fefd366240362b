//! `POST /coach/chat`: the answer as plain text, a line as soon as it has been checked.

use std::convert::Infallible;

use axum::body::{Body, Bytes};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use feedzone_jobs::Failure;
use feedzone_jobs::coach::Request;
use feedzone_jobs::coach::chat::Question;
use feedzone_jobs::command::{self, Caller, Command, Way};
use feedzone_render::text::log_line;
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc;

use crate::bearer::{Writer, failed, stopped};
use crate::worker;

pub(crate) async fn post(Writer(job): Writer, body: Bytes) -> Response {
    let question = match read(&body) {
        Ok(question) => question,
        Err(failure) => return failed(StatusCode::UNPROCESSABLE_ENTITY, failure),
    };
    // An answer's size is bounded where it is read.
    let (sender, mut receiver) = mpsc::unbounded_channel();
    let lines = sender.clone();
    tokio::spawn(async move {
        let answered = worker::run(async move || {
            let mut show = |line: &str| drop(lines.send(Ok(log_line(line))));
            let command = Command::Coach(Request::Chat(question));
            command::run_showing(&job, command, &Caller::new(Way::Http, false), &mut show).await
        });
        if let Err(failure) = answered.await {
            drop(sender.send(Err(failure)));
        }
    });
    // Until the first line, a failure can still have its status.
    let first = match receiver.recv().await {
        Some(Err(failure)) => return stopped(failure),
        first => first,
    };
    let all =
        stream::iter(first).chain(stream::poll_fn(move |context| receiver.poll_recv(context)));
    let text = all.map(|line| {
        Ok::<_, Infallible>(line.unwrap_or_else(|it| format!("[{}]", it.with_remedy())) + "\n")
    });
    ([(header::CONTENT_TYPE, "text/plain; charset=utf-8")], Body::from_stream(text)).into_response()
}

/// A JSON object, or the message itself.
fn read(body: &[u8]) -> Result<Question, Failure> {
    let text = feedzone_model::text::decode(body);
    if text.trim_start().starts_with('{') {
        serde_json::from_str(&text).map_err(|error| {
            Failure::run(
                format!("The question cannot be read: {error}"),
                r#"Send plain text, or {"message": "...", "new": false}."#,
            )
        })
    } else {
        Ok(Question { words: vec![text.into_owned()], new: false })
    }
}
