//! The athlete's own templates for the reports. A quiet run needs only their ids.

use feedzone_render::reports::{Overrides, Refused, Template};
use feedzone_store::{ContentId, Store};

use crate::Failure;
use crate::state::contents::StoreContents;

pub(super) fn ids(stored: &StoreContents) -> [Option<&ContentId>; Template::ALL.len()] {
    Template::ALL.map(|template| stored.listed.get(&template.path()))
}

pub(super) async fn read(store: &dyn Store, stored: &StoreContents) -> Result<Overrides, Failure> {
    let mut paths = Template::ALL.map(Template::path).to_vec();
    paths.retain(|path| stored.listed.contains_key(path));
    if paths.is_empty() {
        return Ok(Overrides::new());
    }
    let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
    let mut files = store.read(&paths, &[]).await?.files;
    let own = |template: Template| Some((template, files.remove(&template.path())?));
    Ok(Template::ALL.into_iter().filter_map(own).collect())
}

pub(super) fn warn(Refused { template, why }: &Refused) {
    tracing::warn!(
        "{} was not used: {why}. Correct it or delete it; `feedzone report {} --template` prints the default",
        template.path(),
        template.name()
    );
}
