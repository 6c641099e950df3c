//! The folders that `-I` names among a compiler's arguments.
//!
//! A compiler reads no file of the user's, and a cache key holds no path of this machine. So each
//! such folder becomes a package, under a name that no `import` can spell, and the argument keeps
//! only that name.

use super::rules::Rule;
use super::setting::Setting;

/// Gives each name with the folder that it took the place of.
pub fn name_folders(rules: &mut [Rule]) -> Vec<(String, String)> {
    let mut named: Vec<(String, String)> = Vec::new();
    for setting in rules.iter_mut().flat_map(|rule| &mut rule.settings) {
        let (Setting::DxcArgs(words) | Setting::GlslangArgs(words) | Setting::SlangcArgs(words)) =
            setting
        else {
            continue;
        };
        let mut given = std::mem::take(words).into_iter();
        while let Some(word) = given.next() {
            let folder = match word.strip_prefix("-I").or(word.strip_prefix("/I")) {
                Some("") => given.next(),
                joined => joined.map(str::to_owned),
            };
            let Some(folder) = folder else {
                words.push(word);
                continue;
            };
            let index = named.iter().position(|(_, known)| *known == folder).unwrap_or(named.len());
            if index == named.len() {
                named.push((format!("include-{index}"), folder));
            }
            words.push(format!("-I{}", named[index].0));
        }
    }
    named
}
