//! Entries on their way to a team's store and back.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use shader_cache::{DEFAULT_LIMIT, Exchange, Folder, Hash, Remote, Store};

#[derive(Default)]
struct Shelf {
    bodies: Mutex<BTreeMap<String, Vec<u8>>>,
    uploads: Mutex<usize>,
}

impl Remote for Shelf {
    fn get(&self, name: &str) -> Option<Vec<u8>> {
        self.bodies.lock().unwrap().get(name).cloned()
    }

    fn is_for_everything(&self) -> bool {
        true
    }

    fn takes_uploads(&self) -> bool {
        true
    }

    fn put(&self, name: &str, body: Vec<u8>) {
        *self.uploads.lock().unwrap() += 1;
        self.bodies.lock().unwrap().insert(name.into(), body);
    }

    fn reject(&self, name: &str) {
        panic!("{name} was damaged");
    }

    fn finish(&self) -> Option<String> {
        None
    }
}

#[test]
fn a_large_bundle_travels_in_parts_and_a_lost_part_is_sent_again() {
    let (shelf, folder) = (Arc::new(Shelf::default()), tempfile::tempdir().unwrap());
    let store = |name| {
        Store::new(Some(Folder::new(&folder.path().join(name))), DEFAULT_LIMIT)
            .with_remote(shelf.clone())
    };
    let (bundle, keys) = (Hash::of(b"bundle"), Vec::from_iter((0..5).map(|it| Hash::of(&[it]))));
    let value = |key: &Hash| key.as_bytes().repeat(28_000);
    let writer = store("writer");
    keys.iter().for_each(|key| writer.put(key, &value(key)));
    let upload = |keys: &[Hash], is_whole| {
        Exchange::new(&writer).unwrap().upload(&bundle, keys, is_whole);
        std::mem::take(&mut *shelf.uploads.lock().unwrap())
    };
    let found = |name| {
        let reader = store(name);
        assert!(Exchange::new(&reader).unwrap().download(&bundle));
        keys.iter().filter(|key| reader.get_local(key) == Some(value(key))).count()
    };
    assert_eq!([upload(&keys, true), upload(&keys, true), upload(&keys[..1], false)], [3, 0, 0]);
    assert_eq!(found("first"), 5);

    let mut bodies = shelf.bodies.lock().unwrap();
    let part = bodies.keys().find(|it| !it.ends_with(&bundle.to_string())).unwrap().clone();
    bodies.remove(&part);
    drop(bodies);
    assert_eq!((found("second"), upload(&keys, true), found("third")), (3, 1, 5));
}
