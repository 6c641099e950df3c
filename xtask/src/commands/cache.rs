//! `cache stats`, `gc`, `verify` and `clean`.

use indicatif::HumanBytes;
use shader_cache::Store;

use crate::cli::CacheCommand;
use crate::failure::Failure;
use crate::json::object;
use crate::output::Output;

pub fn run(command: &CacheCommand, output: &Output) -> Result<bool, Failure> {
    let store = Store::from_environment(|| crate::workspace::root(None))?;
    let folder =
        store.folder().ok_or("there is no home folder to keep a cache in; set SHADER_CACHE_DIR")?;
    let before = folder.stats();
    let damaged = match command {
        CacheCommand::Stats => Ok(None),
        CacheCommand::Gc { max_size } => {
            folder.collect(max_size.unwrap_or(store.limit())).map(|()| None)
        }
        CacheCommand::Verify => folder.verify().map(Some),
        CacheCommand::Clean => folder.clean().map(|()| None),
    };
    let damaged =
        damaged.map_err(|error| Failure::io("change the cache in", folder.path(), &error))?;
    let after = if matches!(command, CacheCommand::Stats) { before } else { folder.stats() };
    let removed = before.entries.saturating_sub(after.entries);
    if output.is_json {
        output.json(&object! {
            "reason": "cache",
            "path": folder.path().to_string_lossy(),
            "entries": after.entries,
            "bytes": after.bytes,
            "limit": store.limit(),
            "removed": removed,
            "damaged": damaged,
        });
        return Ok(true);
    }
    match (command, damaged) {
        (CacheCommand::Stats, _) => {}
        (_, Some(damaged)) => output
            .status("Verified", &format!("{} entries; removed {damaged} damaged", after.entries)),
        _ => output.status(
            "Removed",
            &format!("{removed} entries, {}", HumanBytes(before.bytes.saturating_sub(after.bytes))),
        ),
    }
    let (size, limit) = (HumanBytes(after.bytes), HumanBytes(store.limit()));
    output.print(format!(
        "{}: {} entries, {size} of {limit}\n",
        folder.path().display(),
        after.entries
    ));
    Ok(true)
}
