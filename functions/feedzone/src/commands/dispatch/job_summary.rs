//! The page that GitHub shows for a run.

use std::fs::File;
use std::io::Write;

use feedzone_jobs::health_names::masked;
use feedzone_render::changes::comment::said;
use feedzone_render::text::code_block;

use crate::terminal;

/// Far below GitHub's limit of 1 MiB, however many records are odd.
const MOST_WARNINGS: usize = 50;

/// A summary that cannot be written is no reason to fail a run that worked.
pub(super) fn write(title: &str, lines: &[String]) {
    let mut page = said(&format!("## {title}"), lines);
    let mut warnings = terminal::warnings();
    if !warnings.is_empty() {
        warnings.truncate(MOST_WARNINGS);
        page += &format!("\n### Warnings\n\n{}", code_block(&warnings.join("\n")));
    }
    append(&page);
}

/// For an address that feedzone made, which a phone can then tap.
pub(super) fn link(text: &str, address: &str) {
    append(&format!("[{text}](<{address}>)\n\n"));
}

fn append(page: &str) {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return;
    };
    let written = File::options()
        .create(true)
        .append(true)
        .open(path)
        .and_then(|mut file| file.write_all(masked(page).as_bytes()));
    if let Err(error) = written {
        tracing::warn!("The job summary could not be written: {error}");
    }
}
