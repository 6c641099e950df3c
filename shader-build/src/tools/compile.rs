//! Compiling one text that needs no other file.

use std::ffi::OsStr;
use std::process::Output;
use std::{fs, io};

use serde::{Deserialize, Serialize};
use shader_cache::Hasher;

use super::{Tool, Tools};
use crate::problem::Problem;

const OUTPUT_FILE: &str = "shader.out";

#[derive(Serialize, Deserialize)]
pub struct Compiled {
    /// `None` where the compiler failed.
    pub bytes: Option<Vec<u8>>,
    /// All that it printed and, where it failed, its exit status.
    pub log: String,
}

impl Tools {
    /// Compiles `text` as the file `name`, in a folder that holds nothing else. The store keeps each
    /// success, so variants and edits that give the same text start no program.
    pub fn compile(
        &self,
        tool: Tool,
        name: &str,
        text: &str,
        options: &[&str],
    ) -> Result<Compiled, Problem> {
        let mut key = Hasher::new("outside compile 1");
        key.field(self.version(tool)?).field(name).field(text).field(options.join("\0"));
        let key = key.finish();
        if let Some(known) =
            self.store.get_local(&key).and_then(|it| postcard::from_bytes(&it).ok())
        {
            return Ok(known);
        }

        let no_room = |error: io::Error| {
            Problem::new(format!("cannot write a temporary file for {}: {error}", tool.name()))
        };
        let folder = tempfile::tempdir().map_err(no_room)?;
        fs::write(folder.path().join(name), text).map_err(no_room)?;
        let files = [if tool == Tool::Dxc { "-Fo" } else { "-o" }, OUTPUT_FILE, name];
        let arguments: Vec<_> = options.iter().chain(&files).map(OsStr::new).collect();
        // A failure with no message is the machine's, as when memory ran out. Taking it for a
        // refusal would put a wrong verdict in the cache.
        let is_silent =
            |it: &Output| !it.status.success() && it.stdout.is_empty() && it.stderr.is_empty();
        let mut output = self.run(tool, folder.path(), &arguments)?;
        if is_silent(&output) {
            output = self.run(tool, folder.path(), &arguments)?;
        }
        if is_silent(&output) {
            return Err(Problem::new(format!(
                "{} crashed with no message ({})",
                tool.name(),
                output.status
            )));
        }

        let mut log =
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        let bytes =
            fs::read(folder.path().join(OUTPUT_FILE)).ok().filter(|_| output.status.success());
        if bytes.is_none() {
            log = format!("{}\n{}", log.trim_end(), output.status);
        }
        let compiled = Compiled { bytes, log };
        if compiled.bytes.is_some()
            && let Ok(record) = postcard::to_stdvec(&compiled)
        {
            self.store.put_local(&key, &record);
        }
        Ok(compiled)
    }
}
