//! The public API as rustdoc shows it, held against `api.txt`.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use regex_lite::Regex;
use test_kit::{repository, run};

use crate::{files, read};

const CRATES: [&str; 3] = ["cargo_shader", "shader_build", "shader_runtime"];

/// A line for each declaration, and for each method and impl that we wrote or derived.
fn public_api(docs: &Path) -> BTreeSet<String> {
    let signature = Regex::new(
        r#"(?s)<pre class="rust item-decl">(.*?)</pre>|<h[34] class="code-header">(.*?)</h[34]>|<span id="structfield.*?<code>(.*?)</code>"#,
    )
    .unwrap();
    // What follows these is implied by the rest, or belongs to other crates.
    let implied = Regex::new(
        r#"<h2 id="(synthetic-impl|blanket-impl|deref-methods|implementors|foreign-impls)"#,
    )
    .unwrap();
    let markup = Regex::new(r"<summary.*?</summary>|<[^>]*>").unwrap();
    let mut api = BTreeSet::new();
    for page in CRATES.iter().flat_map(|name| files(&docs.join(name), "html")) {
        let item = page
            .strip_prefix(docs)
            .unwrap()
            .with_extension("")
            .to_str()
            .unwrap()
            .replace(['/', '\\'], "::");
        let html = read(&page);
        let mut is_in_trait_impl = false;
        for found in signature.captures_iter(implied.split(&html).next().unwrap()) {
            let text = found
                .get(1)
                .or(found.get(2))
                .or(found.get(3))
                .unwrap()
                .as_str()
                .replace("<div class=\"where\">", " ");
            let text = markup
                .replace_all(&text, "")
                .replace("&lt;", "<")
                .replace("&gt;", ">")
                .replace("&amp;", "&")
                .replace("&#39;", "'");
            let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            if text.starts_with("impl") {
                is_in_trait_impl = text.contains(" for ");
            } else if is_in_trait_impl && !text.starts_with("type") {
                continue;
            }
            // A variant or a field is a line of its own, so adding one removes nothing.
            let is_open_list =
                text.starts_with("#[non_exhaustive]") || text.starts_with("pub trait");
            api.insert(format!(
                "{item}: {}",
                if is_open_list { text.split(" {").next().unwrap() } else { &text }
            ));
        }
    }
    api
}

#[test]
#[ignore = "needs the rustdoc of rust-version, since others word signatures differently"]
fn the_public_api_is_the_recorded_one() {
    let docs = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("doc");
    let mut command = Command::new(env!("CARGO"));
    command
        .args(["doc", "--workspace", "--lib", "--all-features", "--no-deps", "--locked"])
        .current_dir(repository(""));
    run(command.env("RUSTDOCFLAGS", "-D warnings")).unwrap();

    let (path, now) = (repository("xtask/tests/repository/api.txt"), public_api(&docs));
    if std::env::var_os("RECORD_API").is_some() {
        let text: String = now.iter().map(|line| format!("{line}\n")).collect();
        return std::fs::write(path, text).unwrap();
    }
    let recorded: BTreeSet<_> = read(&path).lines().map(str::to_owned).collect();
    let gone: Vec<_> = recorded.difference(&now).collect();
    let new: Vec<_> = now.difference(&recorded).collect();
    assert!(
        gone.is_empty() && new.is_empty(),
        "gone: {gone:#?}\nnew: {new:#?}\n\
         If that breaks a program that follows the manual, give its upgrade step in CHANGELOG.md. \
         Then run this test with RECORD_API=1."
    );
}
