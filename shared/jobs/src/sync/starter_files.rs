//! Files that feedzone starts and the athlete owns: the README, the settings and the issue forms.

use feedzone_render::readme;
use feedzone_store::Files;

use crate::settings::SettingsFile;
use crate::state::contents::StoreContents;
use crate::state::paths::{ISSUE_FORMS_FOLDER, README};

pub(crate) const SETTINGS: &str = include_str!("../../../../infra/github/feedzone.toml");
const ISSUE_FORMS: [(&str, &str); 3] = [
    ("coach.yml", include_str!("../../../../infra/github/ISSUE_TEMPLATE/coach.yml")),
    ("change.yml", include_str!("../../../../infra/github/ISSUE_TEMPLATE/change.yml")),
    ("sync.yml", include_str!("../../../../infra/github/ISSUE_TEMPLATE/sync.yml")),
];
/// The README with its block renewed, and on the first run whichever of the others are missing.
pub(super) fn files(stored: &StoreContents, readme_block: &str, has_issues: bool) -> Files {
    let mut files = Files::new();
    if stored.public {
        return files;
    }
    if !stored.state.has_starter_files {
        let forms = ISSUE_FORMS
            .iter()
            .filter(|_| has_issues)
            .map(|(name, text)| (format!("{ISSUE_FORMS_FOLDER}/{name}"), *text));
        let starters = forms.chain([(SettingsFile::NAME.to_owned(), SETTINGS)]);
        files.extend(
            starters
                .filter(|(path, _)| !stored.listed.contains_key(path))
                .map(|(path, text)| (path, text.into())),
        );
    }
    match readme::with_block(&stored.readme, readme_block) {
        Some(text) => drop(files.insert(README.to_owned(), text)),
        None => tracing::warn!(
            "{README} is left as it is. For feedzone's status in it, save it as UTF-8, and keep either \
             both of the lines <!-- feedzone:begin --> and <!-- feedzone:end --> or neither"
        ),
    }
    files
}
