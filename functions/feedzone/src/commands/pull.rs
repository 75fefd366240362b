//! `feedzone trace` and `feedzone units`, which print Section 11's JSON.

use std::path::Path;
use std::process::ExitCode;

use feedzone_jobs::Failure;
use feedzone_jobs::settings::Flags;
use feedzone_jobs::write::explained;
use feedzone_services::intervals::Intervals;
use serde::Serialize;
use serde_json::json;

use super::{Outcome, print_json};
use crate::terminal;

pub(super) async fn trace(
    flags: Flags,
    activity_id: &str,
    types: Option<&str>,
    out: Option<&Path>,
) -> Outcome {
    let types = types.map(str::trim).filter(|types| !types.is_empty());
    match connect(flags).await?.raw_streams(activity_id.trim(), types).await {
        Ok(streams) => deliver(
            &json!({"success": true, "status": 200, "streams": streams}),
            out,
            ExitCode::SUCCESS,
        ),
        Err(error) => deliver(
            &json!({"success": false, "status": error.status(), "error": explained(&error)}),
            out,
            ExitCode::FAILURE,
        ),
    }
}

pub(super) async fn units(flags: Flags, out: Option<&Path>) -> Outcome {
    match connect(flags).await?.unit_settings().await {
        Ok(units) => deliver(&json!({"success": true, "units": units}), out, ExitCode::SUCCESS),
        Err(error) => {
            deliver(&json!({"success": false, "error": explained(&error)}), None, ExitCode::FAILURE)
        }
    }
}

async fn connect(flags: Flags) -> Result<Intervals, Failure> {
    super::job(flags).await.and_then(|job| job.intervals()).or_else(printed)
}

/// Callers read standard output alone, so every failure is an object there too.
fn printed<T>(failure: Failure) -> Result<T, Failure> {
    print_json(&json!({"success": false, "error": failure.with_remedy()}))?;
    Err(failure)
}

fn deliver(result: &impl Serialize, out: Option<&Path>, code: ExitCode) -> Outcome {
    let mut bytes = serde_json::to_vec_pretty(result)?;
    bytes.push(b'\n');
    match out {
        None => terminal::print(bytes),
        Some(path) => {
            std::fs::write(path, &bytes).or_else(|error| {
                printed(Failure::run(
                    format!("Cannot write {}: {error}", path.display()),
                    "Give --out a file in a folder that exists.",
                ))
            })?;
            terminal::note(&format!("Wrote {} ({} bytes)", path.display(), bytes.len()));
        }
    }
    Ok(code)
}
