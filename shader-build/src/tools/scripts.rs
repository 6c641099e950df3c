//! Wrapper scripts around a compiler.
//!
//! A script can add options, which no `--version` shows, so its text is part of the cache key. It
//! also hides the compiler, whose file must be watched for an upgrade.

use std::env;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::find;
use super::tool::Tool;

/// A file with no zero byte among this many is a script.
const SNIFFED: u64 = 1024;
/// The most files that are followed from one program.
const MAX_FILES: usize = 32;
/// Scripts that another reads or passes to an interpreter, and which need not be executable.
const EXTENSIONS: &[&str] = &["sh", "bash", "bat", "cmd", "ps1", "py"];

/// A program and, if it is a script, the programs and scripts that it names.
pub struct Chain {
    pub files: Vec<PathBuf>,
    /// Of those files that are scripts.
    pub texts: Vec<Vec<u8>>,
}

pub fn follow(tool: Tool, program: PathBuf) -> Chain {
    let mut chain = Chain { files: vec![program], texts: Vec::new() };
    let mut next = 0;
    while let Some(file) = chain.files.get(next).filter(|_| next < MAX_FILES) {
        next += 1;
        let Some(text) = script_text(file) else { continue };
        for named in named_files(tool, file, &String::from_utf8_lossy(&text)) {
            if !chain.files.contains(&named) {
                chain.files.push(named);
            }
        }
        chain.texts.push(text);
    }
    chain
}

fn script_text(path: &Path) -> Option<Vec<u8>> {
    let (mut file, mut text) = (File::open(path).ok()?, Vec::new());
    file.by_ref().take(SNIFFED).read_to_end(&mut text).ok()?;
    if text.contains(&0) {
        return None;
    }
    file.read_to_end(&mut text).ok().map(|_| text)
}

/// Only a shell could tell for sure. This finds a whole path, also after a variable, a name beside
/// the script, and the compiler's name on `PATH`.
fn named_files(tool: Tool, script: &Path, text: &str) -> Vec<PathBuf> {
    let script = fs::canonicalize(script).unwrap_or_else(|_| script.to_owned());
    let on_path: Vec<_> = env::var_os("PATH").iter().flat_map(env::split_paths).collect();
    let own_name = tool.name().to_lowercase();
    let quoted = text.lines().flat_map(|line| line.split(['"', '\'']));
    let bare = text.split(|c: char| c.is_whitespace() || "\"'=;&|()`".contains(c));
    let resolve = |word: &str| {
        let word = &*expand(word, text).unwrap_or_else(|| word.to_owned());
        // `%~dp0` is the folder of a batch file.
        let name = word.rsplit(['/', '\\']).next()?.trim_start_matches("%~dp0");
        let is_script =
            name.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension));
        let is_compiler = name.to_lowercase().contains(&own_name);
        let whole = Some(PathBuf::from(word)).filter(|it| it.is_absolute());
        let beside =
            (is_script || is_compiler || name != word).then(|| script.with_file_name(name));
        let searched = on_path.iter().filter(|_| is_compiler && name == word);
        let mut places = whole.into_iter().chain(searched.map(|it| it.join(name))).chain(beside);
        places.find_map(|path| match is_script {
            true => path.is_file().then_some(path),
            // On Windows any file would pass for a program, even a log that the script writes.
            false => find::program(path).filter(|it| {
                cfg!(unix) || it.extension().is_some_and(|it| it.eq_ignore_ascii_case("exe"))
            }),
        })
    };
    quoted.chain(bare).filter_map(resolve).collect()
}

/// `word` with the value of the `$NAME`, `${NAME}` or `%NAME%` that starts it. That is the one that
/// the script gives it, or else the environment's.
fn expand(word: &str, script: &str) -> Option<String> {
    let word = word.strip_prefix(['$', '%'])?.trim_start_matches('{');
    let end = word.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(word.len());
    let (name, rest) = word.split_at(end);
    let assigned = script.lines().find_map(|line| {
        let (before, value) = line.split_once('=')?;
        let is_it = before.rsplit([' ', '\t', '"']).next() == Some(name);
        Some(value.trim().trim_matches(['"', '\''])).filter(|it| is_it && !it.contains(['$', '%']))
    });
    let value = assigned.map(str::to_owned).or_else(|| env::var(name).ok())?;
    Some(value + rest.trim_start_matches(['}', '%']))
}
