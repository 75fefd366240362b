//! A strict stand-in for GitHub's API: one repository, in memory, on loopback.
//!
//! Each group of routes is a file with an `answer` function, named in `server::ROUTES`.

mod admin;
mod faults;
mod gists;
mod git_data;
mod graphql;
mod graphql_syntax;
mod issues;
mod mutation;
mod releases;
mod repository;
mod server;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use crate::lock;
use crate::loopback::Server;
pub use faults::{Fault, Target};
pub use gists::Gist;
pub use issues::Issue;
use repository::Repository;

pub const REPOSITORY: &str = "athlete/data";
pub const TOKEN: &str = "standin-token";
/// The only token that may use gists, as a workflow's own may not.
pub const GIST_TOKEN: &str = "standin-gist-token";
/// Who the tokens act as.
pub const LOGIN: &str = "athlete";

#[derive(Clone, Debug)]
pub struct Options {
    pub public: bool,
    /// It is there only once it has been created.
    pub missing: bool,
    /// No commits. Otherwise there is one, with a `README.md`.
    pub empty: bool,
    pub branch: &'static str,
    /// The token lacks `contents: write`.
    pub read_only: bool,
    /// The branch takes pull requests only.
    pub protected: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            public: false,
            missing: false,
            empty: false,
            branch: "main",
            read_only: false,
            protected: false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Logged {
    pub method: String,
    /// With its query. A GraphQL mutation is `/graphql mutation`.
    pub path: String,
    pub body_bytes: usize,
    /// Anything but a `GET` or a GraphQL query.
    pub is_write: bool,
}

struct World {
    options: Options,
    repository: Repository,
    faults: faults::Faults,
    log: Vec<Logged>,
    tracker: issues::Tracker,
    gists: gists::Gists,
    releases: releases::Releases,
    secrets: BTreeMap<String, String>,
    /// What replies say of when their token ends.
    token_expiry: Option<String>,
}

type Shared = Arc<Mutex<World>>;

/// Serves on a thread of its own until it is dropped.
pub struct GitHubStandin {
    server: Server,
    world: Shared,
}

impl GitHubStandin {
    pub fn start(options: Options) -> Self {
        let mut repository = Repository::default();
        if !options.empty {
            repository.commit_files("Initial commit", [("README.md", Some(&b"# Data\n"[..]))]);
        }
        let world = World {
            options,
            repository,
            faults: Default::default(),
            log: Vec::new(),
            tracker: Default::default(),
            gists: Default::default(),
            releases: Default::default(),
            secrets: BTreeMap::new(),
            token_expiry: None,
        };
        let world = Arc::new(Mutex::new(world));
        Self { server: server::start(Arc::clone(&world)), world }
    }

    /// The value for `GITHUB_API_URL`.
    pub fn url(&self) -> &str {
        &self.server.url
    }

    /// Every file on the default branch.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        lock(&self.world).repository.files()
    }

    pub fn file(&self, path: &str) -> Option<Vec<u8>> {
        self.files().remove(path)
    }

    pub fn commit_count(&self) -> usize {
        self.commit_messages().len()
    }

    /// Of the default branch, newest first.
    pub fn commit_messages(&self) -> Vec<String> {
        lock(&self.world).repository.messages()
    }

    /// Someone else writes a file, or with `None` deletes it.
    pub fn commit_from_outside(&self, path: &str, contents: Option<&[u8]>) {
        lock(&self.world).repository.commit_from_outside(path, contents);
    }

    pub fn set_latency(&self, latency: std::time::Duration) {
        self.server.set_latency(latency);
    }

    /// The requests since the last call.
    pub fn take_requests(&self) -> Vec<Logged> {
        std::mem::take(&mut lock(&self.world).log)
    }

    /// As GitHub writes it: `2026-03-14 08:15:54 UTC`.
    pub fn set_token_expiry(&self, time: Option<&str>) {
        lock(&self.world).token_expiry = time.map(str::to_owned);
    }

    pub fn add_fault(&self, fault: Fault, target: Target) {
        lock(&self.world).faults.add(fault, target);
    }

    /// Removes the faults and tells how often they struck. One that never did proves nothing.
    pub fn clear_faults(&self) -> usize {
        std::mem::take(&mut lock(&self.world).faults).struck()
    }
}
