//! Compiling one text that needs no other file.

use std::ffi::OsStr;
use std::fs;

use serde::{Deserialize, Serialize};

use super::verdict;
use super::{Tool, Tools, process};
use crate::model::problem::Problem;

const OUTPUT_FILE: &str = "shader.out";

/// A compiler's answer about a text. A crash is no answer, and is never one of these.
#[derive(Serialize, Deserialize)]
pub struct Compiled {
    /// The whole output, or `None` where the compiler refused the text.
    pub bytes: Option<Vec<u8>>,
    /// All that it printed.
    pub log: String,
}

impl Tools {
    /// As [`compile_afresh`](Self::compile_afresh), but the store keeps each success, so variants
    /// and edits that give the same text start no program.
    #[cfg(feature = "spirv-in")]
    pub fn compile(
        &self,
        tool: Tool,
        name: &str,
        text: &str,
        options: &[&str],
        is_whole: fn(&[u8]) -> bool,
    ) -> Result<Compiled, Problem> {
        // The entries under "outside compile 1" were never checked, and may be cut short.
        let mut key = shader_cache::Hasher::new("outside compile 2");
        key.field(self.version(tool)?).field(name).field(text).field(options.join("\0"));
        let key = key.finish();
        if let Some(known) =
            self.store.get_local(&key).and_then(|it| postcard::from_bytes(&it).ok())
        {
            return Ok(known);
        }
        let compiled = self.compile_afresh(tool, name, text, options, is_whole)?;
        if compiled.bytes.is_some()
            && let Ok(record) = postcard::to_stdvec(&compiled)
        {
            self.store.put_local(&key, &record);
        }
        Ok(compiled)
    }

    /// Compiles `text` as the file `name`, in a folder that holds nothing else. The error is a fault
    /// of the program or of the machine, from which nothing follows about the text.
    pub fn compile_afresh(
        &self,
        tool: Tool,
        name: &str,
        text: &str,
        options: &[&str],
        is_whole: fn(&[u8]) -> bool,
    ) -> Result<Compiled, Problem> {
        let files = [if tool == Tool::Dxc { "-Fo" } else { "-o" }, OUTPUT_FILE, name];
        let arguments: Vec<_> = options.iter().chain(&files).map(OsStr::new).collect();
        let attempt = || {
            let no_room = |error| process::no_room(tool, &error);
            let folder = tempfile::tempdir().map_err(no_room)?;
            fs::write(folder.path().join(name), text).map_err(no_room)?;
            let run = self.run(tool, folder.path(), &arguments)?;
            let written = fs::read(folder.path().join(OUTPUT_FILE)).ok();
            Ok(verdict::judge(tool, (name, text), &run, written, is_whole))
        };
        // Memory or room that ran out while other compilers were at work may be back by now.
        attempt()?.or_else(|_| attempt()?)
    }
}
