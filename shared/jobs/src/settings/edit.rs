//! Changes to `feedzone.toml` that the athlete has approved. Their comments and layout stay.

use feedzone_analysis::inputs::DeclaredBlock;
use toml_edit::{DocumentMut, Item, RawString, Table, value};

use super::SettingsFile;
use crate::Failure;

/// The file after `edit`, if it is still valid then.
pub(crate) fn edited(
    bytes: &[u8],
    edit: impl FnOnce(&mut DocumentMut),
) -> Result<Vec<u8>, Failure> {
    SettingsFile::parse(bytes)?;
    let mut document: DocumentMut =
        super::decode(SettingsFile::NAME, bytes)?.parse().map_err(|_| {
            Failure::settings(
                format!("{} cannot be edited", SettingsFile::NAME),
                "Make the change there yourself.",
            )
        })?;
    // Comments at the end would come to stand under a new table, where their keys mean nothing.
    let closing = document.trailing().as_str().unwrap_or_default().to_owned();
    let known: Vec<String> = document.iter().map(|(key, _)| key.to_owned()).collect();
    edit(&mut document);
    let mut new_tables =
        document.iter_mut().filter(|(key, _)| !known.iter().any(|known| known == key.get()));
    let first = new_tables.find_map(|(_, item)| item.as_table_mut());
    let is_moved =
        first.map(|table| table.decor_mut().set_prefix(format!("{closing}\n"))).is_some();
    drop(new_tables);
    if is_moved {
        document.set_trailing("");
    }
    let text = document.to_string().into_bytes();
    SettingsFile::parse(&text).map(|_| text)
}

pub(crate) fn with_block(bytes: &[u8], block: &DeclaredBlock) -> Result<Vec<u8>, Failure> {
    edited(bytes, |document| {
        let table = document.entry("block").or_insert(Item::Table(Table::new()));
        table["start"] =
            block.start.to_string().parse::<toml_edit::Datetime>().map_or(Item::None, value);
        table["weeks"] = value(block.weeks);
        table["name"] = block.name.as_ref().map_or(Item::None, value);
        table["repeat"] = value(block.repeat);
    })
}

/// The comments above the table stay where they are.
pub(crate) fn without_block(bytes: &[u8]) -> Result<Vec<u8>, Failure> {
    let above = |table: &Table| {
        table.decor().prefix().and_then(RawString::as_str).unwrap_or_default().to_owned()
    };
    edited(bytes, |document| {
        let Some(Item::Table(block)) = document.remove("block") else { return };
        let comments = above(&block);
        let comments = comments
            .strip_suffix('\n')
            .filter(|it| it.is_empty() || it.ends_with('\n'))
            .unwrap_or(&comments);
        let closing = format!("{comments}{}", document.trailing().as_str().unwrap_or_default());
        let later = (document.iter_mut().filter_map(|(_, item)| item.as_table_mut()))
            .filter(|table| !table.is_implicit() && table.position() > block.position());
        match later.min_by_key(|table| table.position()) {
            Some(next) => {
                let both = format!("{comments}{}", above(next));
                next.decor_mut().set_prefix(both);
            }
            None => document.set_trailing(closing),
        }
    })
}
