pub(crate) mod disk_fault;
mod folder;
mod github;
mod kit;

use std::sync::Arc;
use std::time::Duration;

use feedzone_http::{Client, Endpoint, Network, Secret};

use crate::{GitHub, GitHubStore};

fn connect(url: &str, token: &str, repository: &str) -> GitHubStore {
    let client = Client::new(Arc::new(Network::default()), Duration::from_secs(300));
    let github = GitHub::new(client, Endpoint::parse(url).unwrap(), Secret::new(token));
    GitHubStore::new(&github, repository.parse().unwrap(), Default::default())
}
