//! One JSON object a line, as CloudWatch likes them.

use std::fmt::Debug;
use std::io::{self, Write};

use feedzone_jobs::Failure;
use feedzone_jobs::health_names::masked;
use serde_json::{Map, Value, json};
use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;

/// Only feedzone's own lines are logged: those of its libraries can hold paths with a token in them.
pub(crate) fn start() {
    tracing_subscriber::registry()
        .with(Targets::new().with_target("feedzone", Level::INFO))
        .with(JsonLines)
        .init();
}

/// Logs what an invocation came to.
pub fn result(message: &str, result: &Value) {
    write(&json!({"level": "INFO", "message": message, "result": result}));
}

/// Logs the failure, and gives it as Lambda's error, which sets off the alarm.
pub fn failed(failure: Failure) -> lambda_runtime::Error {
    write(&json!({"level": "ERROR", "message": failure.cause, "remedy": failure.remedy}));
    masked(&failure.with_remedy()).into()
}

fn write(line: &Value) {
    let _ = writeln!(io::stdout(), "{}", masked(&line.to_string()));
}

struct JsonLines;

impl<S: Subscriber> Layer<S> for JsonLines {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut fields = Fields(Map::from_iter([(
            "level".to_owned(),
            event.metadata().level().as_str().into(),
        )]));
        event.record(&mut fields);
        write(&fields.0.into());
    }
}

struct Fields(Map<String, Value>);

impl Visit for Fields {
    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.0.insert(field.name().to_owned(), format!("{value:?}").into());
    }
}
