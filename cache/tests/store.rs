//! The store as its callers see it.

use std::fs;
use std::path::{Path, PathBuf};

use shader_cache::{DEFAULT_LIMIT, Folder, Hash, Store, parse_size};

fn key(number: u32) -> Hash {
    Hash::of(&number.to_le_bytes())
}

fn value(number: u32) -> Vec<u8> {
    number.to_le_bytes().repeat(250)
}

fn open(dir: &Path) -> Store {
    Store::new(Some(Folder::new(dir)), DEFAULT_LIMIT)
}

fn fill(dir: &Path, numbers: std::ops::Range<u32>) {
    let store = open(dir);
    numbers.for_each(|number| store.put(&key(number), &value(number)));
    store.flush().unwrap();
}

/// Which of the numbers are hits. A hit must have the right value.
fn hits(dir: &Path, numbers: std::ops::Range<u32>) -> Vec<u32> {
    let store = open(dir);
    let is_hit = |number: &u32| {
        store.get_local(&key(*number)).inspect(|found| assert_eq!(*found, value(*number))).is_some()
    };
    numbers.filter(is_hit).collect()
}

fn packs(dir: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(Folder::new(dir).path()).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|extension| extension == "pack")).collect()
}

#[test]
fn the_last_value_of_a_key_counts() {
    let dir = tempfile::tempdir().unwrap();
    for round in 0..30 {
        let store = open(dir.path());
        store.put(&key(0), &value(round));
        assert_eq!(store.get_local(&key(0)), Some(value(round)));
        drop(store);
        assert_eq!(open(dir.path()).get_local(&key(0)), Some(value(round)));
    }
}

#[test]
fn small_packs_are_merged_and_nothing_is_lost() {
    let dir = tempfile::tempdir().unwrap();
    (0..200).for_each(|number| fill(dir.path(), number..number + 1));
    assert!(packs(dir.path()).len() < 16);
    assert_eq!(hits(dir.path(), 0..200).len(), 200);
}

#[test]
fn the_least_recently_used_entries_go_first() {
    let dir = tempfile::tempdir().unwrap();
    fill(dir.path(), 0..100);
    hits(dir.path(), 0..10);
    let folder = Folder::new(dir.path());
    folder.collect(30_000).unwrap();
    assert!(folder.stats().bytes <= 30_000);
    let kept = hits(dir.path(), 0..100);
    assert!(kept.starts_with(&Vec::from_iter(0..10)) && kept.ends_with(&[98, 99]), "{kept:?}");
    assert!(!kept.contains(&10));
}

#[test]
fn a_flush_keeps_to_the_limit() {
    let dir = tempfile::tempdir().unwrap();
    let store = Store::new(Some(Folder::new(dir.path())), 50_000);
    for number in 0..300 {
        store.put(&key(number), &value(number));
        store.flush().unwrap();
        assert!(Folder::new(dir.path()).stats().bytes <= 50_000);
    }
    assert_eq!(hits(dir.path(), 290..300).len(), 10);
}

#[test]
fn an_eviction_that_another_process_is_doing_is_no_failure() {
    let dir = tempfile::tempdir().unwrap();
    fill(dir.path(), 0..10);
    let lock = fs::File::create(dir.path().join("v1/lock")).unwrap();
    lock.lock().unwrap();
    let store = Store::new(Some(Folder::new(dir.path())), 100);
    store.put(&key(10), &value(10));
    store.flush().unwrap();
    assert_eq!((store.take_overflow(), Folder::new(dir.path()).stats().entries), (None, 11));
}

#[test]
fn damage_anywhere_is_a_miss_and_verify_removes_it() {
    let mut random = fastrand::Rng::with_seed(7);
    for round in 0..200 {
        let dir = tempfile::tempdir().unwrap();
        fill(dir.path(), 0..4);
        let pack = packs(dir.path()).remove(0);
        let mut bytes = fs::read(&pack).unwrap();
        let at = random.usize(..bytes.len());
        let is_in_entry = at < 4 * (value(0).len() + 64);
        if round % 2 == 0 {
            bytes[at] ^= 1 << random.u8(..8)
        } else {
            bytes.truncate(at)
        }
        fs::write(&pack, bytes).unwrap();

        assert!(hits(dir.path(), 0..4).len() < 4 || !is_in_entry);
        let folder = Folder::new(dir.path());
        assert!(folder.verify().unwrap() > 0 || !is_in_entry);
        assert_eq!(folder.verify().unwrap(), 0);
        fill(dir.path(), 0..4);
        assert_eq!(hits(dir.path(), 0..4).len(), 4);
    }
}

#[test]
fn only_the_stores_own_files_are_removed() {
    let dir = tempfile::tempdir().unwrap();
    fill(dir.path(), 0..10);
    let folder = Folder::new(dir.path());
    let others = [
        dir.path().join("notes.txt"),
        folder.path().join("mine.pack"),
        folder.path().join("a.unfinished"),
    ];
    others.iter().for_each(|path| fs::write(path, "mine").unwrap());
    folder.verify().and_then(|_| folder.collect(0)).and_then(|()| folder.clean()).unwrap();
    assert_eq!(folder.stats().entries, 0);
    assert!(others.iter().all(|path| path.exists()));
}

#[test]
fn a_folder_that_cannot_be_written_is_reported_and_harmless() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let store = open(file.path());
    store.put(&key(1), &value(1));
    assert!(store.flush().is_err());
    assert_eq!(store.get_local(&key(1)), None);
}

/// The folder was written by the first release. It must open in every later one.
#[test]
fn a_store_of_version_1_opens() {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir(dir.path().join("v1")).unwrap();
    fs::write(
        dir.path().join("v1").join(format!("{:032}.pack", 0)),
        include_bytes!("formats/v1.pack"),
    )
    .unwrap();
    assert_eq!(Folder::new(dir.path()).verify().unwrap(), 0);
    assert_eq!(hits(dir.path(), 0..5), [0, 1, 2]);
}

#[test]
fn sizes_have_units() {
    assert_eq!(
        ["12", "1k", "1.5 MiB", "2GB"].map(parse_size),
        [Ok(12), Ok(1024), Ok(3 << 19), Ok(2 << 30)]
    );
    assert!(["", "-1", "1x", "big", "inf"].iter().all(|text| parse_size(text).is_err()));
}

#[test]
fn more_packs_than_can_be_open_at_once_are_read_and_merged() {
    let (dir, single) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    fs::create_dir(dir.path().join("v1")).unwrap();
    for number in 0..1100 {
        fill(single.path(), number..number + 1);
        let pack = packs(single.path()).remove(0);
        fs::rename(&pack, dir.path().join("v1").join(pack.file_name().unwrap())).unwrap();
    }
    assert_eq!(hits(dir.path(), 0..1100).len(), 1100);
    assert!(packs(dir.path()).len() < 8);
}

#[test]
fn what_has_left_memory_is_still_read_before_the_flush() {
    let dir = tempfile::tempdir().unwrap();
    let store = open(dir.path());
    for number in 0..1000 {
        store.put(&key(number), &value(number));
        assert_eq!(store.get_local(&key(number / 2)), Some(value(number / 2)));
    }
    store.flush().unwrap();
    assert_eq!(hits(dir.path(), 0..1000).len(), 1000);
}

#[test]
fn the_pack_of_a_killed_build_is_removed_by_later_builds() {
    let dir = tempfile::tempdir().unwrap();
    let folder = Folder::new(dir.path());
    fs::create_dir(folder.path()).unwrap();
    let left = folder.path().join(format!("{:032}.unfinished", 0));
    fs::File::create(&left).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    (0..10).for_each(|number| fill(dir.path(), number..number + 1));
    assert!(!left.exists());
}
