use std::io;
use std::path::PathBuf;

use feedzone_http::{HttpError, MEGABYTE};

use crate::{FILE_LIMIT, GitHubError, Repository};

/// The message gives the cause, and [`StoreError::hint`] the remedy.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the store was changed by someone else during this run")]
    Conflict,
    #[error("{path} is larger than the limit of {} MB", .limit.div_ceil(MEGABYTE))]
    TooLarge { path: String, limit: usize },
    #[error("{path:?} is not a path inside the store")]
    BadPath { path: String },
    #[error("{path} is in the store, but is not an ordinary file")]
    NotAFile { path: String },
    #[error("{} is a file, where a folder is needed", .path.display())]
    NotAFolder { path: PathBuf },
    #[error("cannot {action} {}: {cause}", .path.display())]
    Disk { action: &'static str, path: PathBuf, cause: io::Error },
    #[error("another run has been writing to {} for too long", .path.display())]
    Busy { path: PathBuf },
    #[error("GITHUB_TOKEN is not set, and the store is a GitHub repository")]
    TokenMissing,
    #[error("GitHub does not accept the token in GITHUB_TOKEN")]
    TokenRefused,
    #[error("GitHub does not let GITHUB_TOKEN read and write {repository}: {reason}")]
    Forbidden { repository: Repository, reason: String },
    #[error("the repository {0} was not found on GitHub")]
    RepositoryNotFound(Repository),
    #[error("the repository {0} has been renamed or moved")]
    RepositoryMoved(Repository),
    #[error("the branch {branch} is protected, so GitHub refused the commit: {reason}")]
    ProtectedBranch { branch: String, reason: String },
    /// The change was made whole or not at all.
    #[error("it is not known whether the commit was saved: {0}")]
    Unconfirmed(GitHubError),
    /// From a store outside this crate.
    #[error("{cause}")]
    Remote { cause: String, remedy: &'static str, is_setting: bool },
    #[error(transparent)]
    GitHub(GitHubError),
}

impl StoreError {
    pub fn hint(&self) -> Option<String> {
        let hint = match self {
            Self::Conflict => "Nothing was overwritten. Run it again",
            Self::TooLarge { .. } | Self::NotAFile { .. } => {
                "Move it out of the store, or give it another name"
            }
            Self::BadPath { .. } => return None,
            Self::Remote { remedy, .. } => remedy,
            Self::NotAFolder { .. } => "Move that file away, or choose another folder",
            Self::Disk { cause, .. } => match cause.kind() {
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                    "Free some space on that disk and run it again"
                }
                _ => "Check that you may read and write there, or choose another folder",
            },
            Self::Busy { .. } => "Let that run finish, or stop it, and run this one again",
            Self::TokenMissing | Self::TokenRefused => {
                "Put a current token that may read and write the repository's contents in \
                 GITHUB_TOKEN. GitHub makes one under Settings > Developer settings"
            }
            Self::Forbidden { .. } => {
                "In a workflow, put `contents: write` under `permissions:`. A personal token needs \
                 \"Contents: Read and write\" on this repository, which must not be archived"
            }
            Self::RepositoryNotFound(_) => {
                "Check the name in FEEDZONE_STORE, and that GITHUB_TOKEN has access to it: GitHub \
                 hides a private repository from other tokens"
            }
            Self::RepositoryMoved(_) => "Put its new name in FEEDZONE_STORE",
            Self::ProtectedBranch { .. } => {
                "Remove the rule in the repository's Settings, under Branches or Rules"
            }
            Self::GitHub(GitHubError::Http(HttpError::RateLimited { .. })) => {
                "Nothing was lost. Run it again once that time has passed"
            }
            Self::Unconfirmed(_) | Self::GitHub(_) => {
                "The repository's files are whole. Run it again later; if it lasts, check the \
                 network and GITHUB_API_URL"
            }
        };
        Some(hint.to_owned())
    }

    /// Whether it lasts until the owner changes a setting, such as the token or the store's name.
    pub fn is_setting(&self) -> bool {
        matches!(
            self,
            Self::NotAFolder { .. }
                | Self::Remote { is_setting: true, .. }
                | Self::TokenMissing
                | Self::TokenRefused
                | Self::Forbidden { .. }
                | Self::RepositoryNotFound(_)
                | Self::RepositoryMoved(_)
                | Self::ProtectedBranch { .. }
        )
    }

    pub fn too_large(path: &str) -> Self {
        Self::TooLarge { path: path.to_owned(), limit: FILE_LIMIT }
    }
}
