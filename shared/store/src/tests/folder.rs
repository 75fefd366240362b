use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

use super::disk_fault;
use crate::suite::{an_interrupted_commit_heals, change, expecting};
use crate::{Change, ContentId, FILE_LIMIT, FolderStore, Store, StoreError};

fn open() -> (FolderStore, TempDir) {
    let parent = TempDir::new().unwrap();
    (FolderStore::new(root(&parent)), parent)
}

fn root(parent: &TempDir) -> PathBuf {
    parent.path().join("training/data")
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

crate::store_suite!(open());

#[tokio::test]
async fn a_full_disk_at_any_write_heals() {
    let mend = |parent: &TempDir| {
        assert_eq!(names_in(&root(parent).join(".feedzone/work")), ["commit.lock"]);
        disk_fault::mend()
    };
    let writes = an_interrupted_commit_heals(open, |_, n| disk_fault::fail_after(n), mend).await;
    // Four files are staged, and five are replaced or deleted.
    assert_eq!(writes, 9);
}

#[tokio::test]
async fn no_file_is_replaced_before_all_are_staged() {
    let (store, parent) = open();
    disk_fault::fail_after(1);
    store.commit(&change(&[("a.json", Some("1")), ("b.json", Some("2"))])).await.unwrap_err();
    assert!(disk_fault::mend());
    assert_eq!(names_in(&root(&parent)), [".feedzone"]);
}

#[tokio::test]
async fn nothing_is_created_before_a_write() {
    let (store, parent) = open();
    store.read(&["a.json"], &["", ".feedzone/cache"]).await.unwrap();
    store.commit(&change(&[("a.json", None)])).await.unwrap();
    assert!(names_in(parent.path()).is_empty());
}

#[tokio::test]
async fn one_run_has_the_turn_at_a_time() {
    let (store, parent) = open();
    let other = FolderStore::new(root(&parent));
    let turn = store.lock(Duration::ZERO).await.unwrap().unwrap();
    assert!(other.lock(Duration::ZERO).await.unwrap().is_none());
    let (waited, ()) = tokio::join!(biased; other.lock(Duration::MAX), async { drop(turn) });
    assert!(waited.unwrap().is_some());
}

#[tokio::test]
async fn a_commit_waits_for_the_one_under_way() {
    let (store, parent) = open();
    store.commit(&change(&[("a.json", Some("1"))])).await.unwrap();
    let lock = File::open(root(&parent).join(".feedzone/work/commit.lock")).unwrap();
    lock.lock().unwrap();
    let finish = async {
        fs::write(root(&parent).join("a.json"), "2").unwrap();
        lock.unlock().unwrap();
    };
    let late = expecting(change(&[("a.json", Some("3"))]), "a.json", Some("1"));
    let (outcome, ()) = tokio::join!(biased; store.commit(&late), finish);
    assert!(matches!(outcome, Err(StoreError::Conflict)), "{outcome:?}");
}

#[tokio::test]
async fn what_a_killed_run_left_is_cleared_away() {
    let (store, parent) = open();
    let work = root(&parent).join(".feedzone/work");
    fs::create_dir_all(&work).unwrap();
    for name in [".staged-0", ".staged-7", "commit.lock", "turn.lock"] {
        fs::write(work.join(name), "half").unwrap();
    }
    let _turn = store.lock(Duration::ZERO).await.unwrap().unwrap();
    store.commit(&change(&[("a.json", Some("1"))])).await.unwrap();
    assert_eq!(names_in(&work), ["commit.lock", "turn.lock"]);
}

#[tokio::test]
async fn a_reader_with_the_file_open_keeps_its_version() {
    let (store, parent) = open();
    store.commit(&change(&[("a.json", Some("old"))])).await.unwrap();
    let mut reader = File::open(root(&parent).join("a.json")).unwrap();
    store.commit(&change(&[("a.json", Some("new"))])).await.unwrap();
    let mut text = String::new();
    reader.read_to_string(&mut text).unwrap();
    assert_eq!(text, "old");
}

#[cfg(unix)]
#[tokio::test]
async fn permissions_are_kept_or_ordinary() {
    use std::os::unix::fs::PermissionsExt;
    let (store, parent) = open();
    let mode = |name| fs::metadata(root(&parent).join(name)).unwrap().permissions().mode() & 0o777;
    store.commit(&change(&[("a.json", Some("1"))])).await.unwrap();
    fs::write(root(&parent).join("plain"), "").unwrap();
    assert_eq!(mode("a.json"), mode("plain"));
    fs::set_permissions(root(&parent).join("a.json"), fs::Permissions::from_mode(0o640)).unwrap();
    store.commit(&change(&[("a.json", Some("2"))])).await.unwrap();
    assert_eq!(mode("a.json"), 0o640);
}

#[tokio::test]
async fn a_huge_file_is_neither_read_nor_replaced() {
    let (store, parent) = open();
    fs::create_dir_all(root(&parent)).unwrap();
    File::create(root(&parent).join("a.json")).unwrap().set_len(FILE_LIMIT as u64 + 1).unwrap();
    let view = store.read(&[], &[""]).await.unwrap();
    assert!(view.listed.is_empty() && view.too_large.contains("a.json"));
    assert!(matches!(store.read(&["a.json"], &[]).await, Err(StoreError::TooLarge { .. })));
    let replaced = store.commit(&change(&[("a.json", Some("1"))])).await;
    assert!(matches!(replaced, Err(StoreError::TooLarge { .. })));
}

#[tokio::test]
async fn a_file_given_as_the_folder_is_a_wrong_setting() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let store = FolderStore::new(file.path().to_owned());
    assert!(store.read(&["a.json"], &[]).await.unwrap_err().is_setting());
    assert!(store.lock(Duration::ZERO).await.unwrap_err().is_setting());
}

#[tokio::test]
async fn a_listing_sees_an_edit_that_follows_the_commit_at_once_and_keeps_the_size() {
    let folder = tempfile::tempdir().unwrap();
    let store = FolderStore::new(folder.path().to_owned());
    let listed = async || store.read(&[], &[""]).await.unwrap().listed["a.json"].clone();
    let writes = vec![("a.json".to_owned(), Some(b"[1]".to_vec()))];
    for edit in [b"[2]", b"[3]", b"[4]"] {
        store.commit(&Change { writes: writes.clone(), ..Change::default() }).await.unwrap();
        assert_eq!(listed().await, ContentId::of(b"[1]"));
        std::fs::write(folder.path().join("a.json"), edit).unwrap();
        assert_eq!(listed().await, ContentId::of(edit));
    }
}
