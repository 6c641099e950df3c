//! What is kept in the cache under each key. An entry that does not decode is a miss.

use serde::{Deserialize, Serialize};
use shader_cache::{Hash, Store};

use super::keys::{self, encode};
use crate::back::Output;
use crate::model::interface::Interface;
use crate::model::problem::Problem;
use crate::model::shader::ShaderFile;
use crate::model::source::{Reader, SourcePath};

/// How many different sets of imports are remembered for one source.
const IMPORT_SETS: usize = 4;

/// What a front end found, without the module itself.
#[derive(Clone, Serialize, Deserialize)]
pub struct Summary {
    pub interface: Interface,
    pub fingerprint: Hash,
    pub warnings: Vec<Problem>,
}

#[derive(Serialize, Deserialize)]
enum SourceEntry<S> {
    /// The shader's own files are all that it reads.
    Alone(S),
    /// The other paths that it has been seen to probe, newest first. Their contents lead to the
    /// summary, so every earlier state of the imports stays a hit.
    Imports(Vec<Vec<SourcePath>>),
}

/// A way of looking a key up.
type Get<'a> = &'a dyn Fn(&Hash) -> Option<Vec<u8>>;

fn source_entry(get: Get, key: &Hash) -> Option<SourceEntry<Summary>> {
    postcard::from_bytes(&get(key)?).ok()
}

fn imports_key(key: &Hash, paths: &[SourcePath], reader: &Reader) -> Option<Hash> {
    let found: Vec<_> = paths.iter().map(|path| reader.bytes(path).ok()).collect::<Option<_>>()?;
    Some(keys::imports(key, paths, &found))
}

/// On a hit, `reader` has probed what the compile would have.
pub fn find_summary(get: Get, key: &Hash, reader: &Reader) -> Option<Summary> {
    match source_entry(get, key)? {
        SourceEntry::Alone(summary) => Some(summary),
        SourceEntry::Imports(sets) => sets.iter().find_map(|paths| {
            let trial = reader.fresh();
            let found = get(&imports_key(key, paths, &trial)?)?;
            paths.iter().for_each(|path| drop(reader.bytes(path)));
            postcard::from_bytes(&found).ok()
        }),
    }
}

pub fn store_summary(
    store: &Store,
    key: &Hash,
    summary: &Summary,
    own: &[ShaderFile],
    reader: &Reader,
) {
    let probed = reader.probes().into_keys();
    let paths: Vec<_> = probed.filter(|path| own.iter().all(|file| file.path != *path)).collect();
    if paths.is_empty() {
        return store.put(key, &encode(&SourceEntry::Alone(summary)));
    }
    let Some(full_key) = imports_key(key, &paths, reader) else { return };
    store.put(&full_key, &encode(summary));
    let mut sets = match source_entry(&|key| store.get_local(key), key) {
        Some(SourceEntry::Imports(sets)) => sets,
        _ => Vec::new(),
    };
    if !sets.contains(&paths) {
        sets.insert(0, paths);
        sets.truncate(IMPORT_SETS);
        store.put(key, &encode(&SourceEntry::<Summary>::Imports(sets)));
    }
}

/// Objections have places in the `sources`, which `key` does not cover. So outputs that have any are
/// good only for the same sources, and those of other sources go under this key.
fn placed_key(key: &Hash, sources: &Hash) -> Hash {
    keys::of("placed", &(key, sources))
}

/// The artifacts' bytes follow the encoded part as they are: serde would copy them one by one.
pub fn store_outputs(store: &Store, key: &Hash, sources: &Hash, outputs: &[Output]) {
    let placed_in = outputs.iter().any(|it| !it.objections.is_empty()).then_some(sources);
    let heads: Vec<_> = outputs.iter().map(|output| (output, output.bytes.len())).collect();
    let mut entry = encode(&(placed_in, heads));
    outputs.iter().for_each(|output| entry.extend_from_slice(&output.bytes));
    let is_taken = placed_in.is_some() && read_outputs(store, key).is_some();
    store.put(&if is_taken { placed_key(key, sources) } else { *key }, &entry);
}

pub fn find_outputs(store: &Store, key: &Hash, sources: &Hash) -> Option<Vec<Output>> {
    let (placed_in, outputs) = read_outputs(store, key)?;
    match placed_in.is_none_or(|it| it == *sources) {
        true => Some(outputs),
        false => Some(read_outputs(store, &placed_key(key, sources))?.1),
    }
}

fn read_outputs(store: &Store, key: &Hash) -> Option<(Option<Hash>, Vec<Output>)> {
    let entry = store.get_local(key)?;
    let ((placed_in, heads), mut rest): ((_, Vec<(Output, usize)>), _) =
        postcard::take_from_bytes(&entry).ok()?;
    let output =
        |(head, length)| Some(Output { bytes: rest.split_off(..length)?.to_vec(), ..head });
    Some((placed_in, heads.into_iter().map(output).collect::<Option<_>>()?))
}
