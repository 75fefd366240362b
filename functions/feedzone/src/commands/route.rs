//! `feedzone route`.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::process::ExitCode;

use feedzone_analysis::details::route::{Route, SIZE_LIMIT};
use feedzone_jobs::Failure;
use feedzone_model::Units;

pub(super) fn run(path: &Path) -> super::Outcome {
    let summary = read(path)?.summary(Units::default());
    if summary.is_none() {
        tracing::warn!(
            "{} is shorter than 100 m, too short to have a terrain summary",
            path.display()
        );
    }
    super::print_json(&summary).map(|()| ExitCode::SUCCESS)
}

pub(super) fn read(path: &Path) -> Result<Route, Failure> {
    let mut bytes = Vec::new();
    // One byte past the limit is enough to be refused.
    File::open(path)
        .and_then(|file| file.take(SIZE_LIMIT as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| {
            Failure::settings(
                format!("Cannot read {}: {error}", path.display()),
                "Give the path of a GPX, TCX or FIT file.",
            )
        })?;
    match Route::read(&bytes) {
        Route::Failed(reason) => {
            // Each such text is a cause, then a remedy.
            let (cause, remedy) =
                reason.split_once(". ").unwrap_or((&reason, "Export the route again."));
            Err(Failure::run(format!("{}: {cause}", path.display()), remedy))
        }
        route => Ok(route),
    }
}
