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

/// A program and, if it is a script, the programs and scripts that it names and the files that it reads.
pub struct Chain {
    pub files: Vec<PathBuf>,
    /// Of those files that are scripts.
    pub texts: Vec<Vec<u8>>,
    /// Where those are.
    pub scripts: Vec<PathBuf>,
}

pub fn follow(tool: Tool, program: PathBuf) -> Chain {
    let mut chain = Chain { files: vec![program], texts: Vec::new(), scripts: Vec::new() };
    let mut next = 0;
    while let Some(file) = chain.files.get(next).filter(|_| next < MAX_FILES) {
        next += 1;
        let Some(text) = script_text(file) else { continue };
        let script = fs::canonicalize(file).unwrap_or_else(|_| file.clone());
        chain.scripts.push(file.clone());
        let lossy = String::from_utf8_lossy(&text);
        for named in [read_files(&script, &lossy), named_files(tool, &script, &lossy)].concat() {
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

/// The files that the script reads with `.`, `source` or `call`, and those that it gives to a program
/// as `@file`. They may have any name.
fn read_files(script: &Path, text: &str) -> Vec<PathBuf> {
    let commands = text.split(['\n', ';', '&', '|']).map(words);
    let read = commands.flat_map(|words| {
        let is_reader = |word: &str| {
            [".", "source", "call", "@call"].iter().any(|it| word.eq_ignore_ascii_case(it))
        };
        let sourced = words.windows(2).filter(|it| is_reader(&it[0])).map(|it| it[1].as_str());
        let listed = words.iter().filter_map(|word| word.strip_prefix('@'));
        sourced.chain(listed).map(str::to_owned).collect::<Vec<_>>()
    });
    let resolve = |word: String| {
        let whole = expand(&word, text).unwrap_or_else(|| word.clone());
        // What starts the path is most likely the script's own folder, as in `$(dirname "$0")/flags`.
        let under = match word.starts_with('$') {
            true => word.rsplit([')', '}']).next()?.split_once('/').map_or("", |it| it.1),
            false => word.trim_start_matches("%~dp0").trim_start_matches('\\'),
        };
        let whole = Some(PathBuf::from(whole)).filter(|it| it.is_absolute());
        whole.into_iter().chain([script.with_file_name(under)]).find(|it| it.is_file())
    };
    read.filter_map(resolve).collect()
}

/// The words of a command, without their quotes. What is in brackets stays in one word.
fn words(command: &str) -> Vec<String> {
    let (mut words, mut is_quoted, mut depth) = (vec![String::new()], false, 0);
    for letter in command.chars() {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        match letter {
            '"' | '\'' => is_quoted ^= depth <= 0,
            _ if letter.is_whitespace() && !is_quoted && depth <= 0 => words.push(String::new()),
            _ => words.last_mut().into_iter().for_each(|word| word.push(letter)),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// Only a shell could tell for sure. This finds a whole path, also after a variable, a name beside
/// the script, and the compiler's name on `PATH`.
fn named_files(tool: Tool, script: &Path, text: &str) -> Vec<PathBuf> {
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

#[test]
fn a_file_that_is_read_is_followed_and_one_that_is_written_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let (script, flags) = (folder.path().join("wrapper"), folder.path().join("my flags.env"));
    fs::write(&flags, "OPTION=-DA").unwrap();
    let follows = |line: &str| {
        fs::write(&script, line).unwrap();
        follow(Tool::Glslang, script.clone()).texts.contains(&b"OPTION=-DA".to_vec())
    };
    for line in [
        &format!("[ -n \"$A\" ] && . '{}'", flags.display()),
        "source \"$(dirname \"$0\")/my flags.env\"",
        "here=$(dirname \"$0\")\nif true; then . \"$here/my flags.env\"; fi",
        "@call \"%~dp0my flags.env\"\r\n",
        "exec compiler @\"${0%/*}/my flags.env\" \"$@\"",
    ] {
        assert!(follows(line), "{line}");
    }
    assert!(!follows("call compiler %* > \"%~dp0my flags.env\""));
}
