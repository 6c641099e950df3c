//! One run of a compiler and its result, as plain data.

use serde::{Deserialize, Serialize};
use shader_cache::{Hash, Hasher};

use super::tool::Tool;

/// The program runs in a folder that holds `inputs` and nothing else. All names start there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Invocation {
    /// The program.
    pub tool: Tool,
    /// All that follows its name.
    pub arguments: Vec<String>,
    /// Each file's name, with `/`, and its contents.
    pub inputs: Vec<(String, Vec<u8>)>,
    /// The files that it is to write.
    pub outputs: Vec<String>,
}

/// What a compiler answered. A crash is no answer, and is never one of these.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// The contents of each output, or `None` where the compiler refused the shader.
    pub outputs: Option<Vec<Vec<u8>>>,
    /// All that it printed.
    pub log: String,
}

impl Invocation {
    pub(super) fn key(&self, version: &str) -> Hash {
        let mut hasher = Hasher::new("invocation");
        hasher.field(version).field(self.arguments.join("\0")).field(self.outputs.join("\0"));
        self.inputs.iter().for_each(|(name, contents)| _ = hasher.field(name).field(contents));
        hasher.finish()
    }
}

impl Outcome {
    /// The cache entry of a success. The outputs follow as they are: serde would copy each byte.
    pub fn encode(&self) -> Option<Vec<u8>> {
        let outputs = self.outputs.as_ref()?;
        let lengths: Vec<_> = outputs.iter().map(Vec::len).collect();
        Some([postcard::to_stdvec(&(&self.log, lengths)).ok()?, outputs.concat()].concat())
    }

    pub fn decode(entry: &[u8]) -> Option<Self> {
        let ((log, lengths), mut rest): ((_, Vec<usize>), _) =
            postcard::take_from_bytes(entry).ok()?;
        let outputs = lengths.into_iter().map(|length| Some(rest.split_off(..length)?.to_vec()));
        Some(Self { outputs: Some(outputs.collect::<Option<_>>()?), log })
    }
}
