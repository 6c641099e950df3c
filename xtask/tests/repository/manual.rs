use std::path::PathBuf;

use test_kit::{Project, repository};

use crate::{files, read};

fn pages() -> Vec<PathBuf> {
    let others = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "probes/README.md"];
    [others.map(repository).into(), files(&repository("docs"), "md")].concat()
}

/// The fenced blocks in a language, each with its page.
fn blocks(language: &str) -> Vec<(PathBuf, String)> {
    let of_page = |page: PathBuf| {
        let text = read(&page);
        let fenced = text.split("```").skip(1).step_by(2);
        Vec::from_iter(fenced.filter_map(|block| {
            Some((page.clone(), block.strip_prefix(language)?.strip_prefix('\n')?.to_owned()))
        }))
    };
    pages().into_iter().flat_map(of_page).collect()
}

fn squeezed(code: &str) -> String {
    code.split_whitespace().collect()
}

/// A line `// …` stands for any code.
#[test]
fn each_rust_example_is_an_excerpt_of_code_that_is_compiled() {
    let sources: Vec<_> =
        files(&repository(""), "rs").iter().map(|path| squeezed(&read(path))).collect();
    let is_in = |example: &str, source: &str| {
        example
            .split("// …")
            .try_fold(source, |rest, part| Some(rest.split_once(&squeezed(part))?.1))
            .is_some()
    };
    // The test `tutorial` compiles that page itself.
    let mut examples = blocks("rust");
    examples.retain(|(page, _)| !page.ends_with("tutorial.md"));
    let strays =
        examples.iter().filter(|(_, example)| !sources.iter().any(|source| is_in(example, source)));
    let strays: Vec<_> =
        strays.map(|(page, example)| format!("{}:\n{example}", page.display())).collect();
    assert!(examples.len() > 10 && strays.is_empty(), "{}", strays.join("\n"));
}

#[test]
fn each_table_of_settings_is_accepted() {
    let tables: Vec<_> = blocks("toml")
        .into_iter()
        .filter(|(_, table)| table.contains("[package.metadata.shaders"))
        .collect();
    assert!(!tables.is_empty());
    for (page, table) in tables {
        let built = Project::new()
            .file("Cargo.toml", format!("[package]\nname = \"game\"\n{table}"))
            .build();
        assert!(built.errors().is_empty(), "{}:\n{}", page.display(), built.rendered());
    }
}

#[test]
fn each_link_leads_to_a_file() {
    for page in pages() {
        let text = read(&page);
        let prose: String = text.split('`').step_by(2).collect();
        for link in prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(
                link.contains("://") || page.with_file_name("").join(link).exists(),
                "{}: {link}",
                page.display()
            );
        }
    }
}

#[test]
fn the_problem_matcher_finds_an_errors_place() {
    let matcher =
        blocks("json").into_iter().find(|(_, block)| block.contains("fileLocation")).unwrap().1;
    let matcher: serde_json::Value = serde_json::from_str(&matcher).unwrap();
    let rendered = Project::new()
        .file("shaders/my sky.wgsl", "@fragment\nfn main() { oops(); }")
        .build()
        .rendered();
    let field = |line: usize, name: &str| {
        let pattern = &matcher["pattern"][line];
        let found = regex_lite::Regex::new(pattern["regexp"].as_str().unwrap())
            .unwrap()
            .captures(rendered.lines().nth(line).unwrap());
        found.unwrap()[pattern[name].as_u64().unwrap() as usize].replace('\\', "/")
    };
    assert_eq!(
        [field(0, "severity"), field(1, "file"), field(1, "line"), field(1, "column")],
        ["error", "shaders/my sky.wgsl", "2", "13"]
    );
}

#[test]
fn the_first_shader_is_the_one_that_the_first_game_is_built_with() {
    assert_eq!(
        read(&repository("xtask/src/commands/init/first.wgsl")),
        read(&repository("conformance/shaders/triangle.wgsl"))
    );
}
