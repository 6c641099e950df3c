//! The tutorial's page, read as things to do.

/// What one fenced block asks of the reader.
pub enum Action {
    Run(Vec<String>),
    Write {
        file: String,
        text: String,
    },
    Append {
        file: String,
        text: String,
    },
    /// Each pair is some lines as they are, and as they become.
    Change {
        file: String,
        edits: Vec<[String; 2]>,
    },
}

/// The actions under each numbered heading.
pub fn steps(page: &str) -> Vec<Vec<Action>> {
    let sections =
        page.split("\n## ").filter(|it| it.starts_with(|first: char| first.is_numeric()));
    sections.map(actions).collect()
}

fn actions(section: &str) -> Vec<Action> {
    let parts: Vec<_> = section.split("```").collect();
    let action = |[prose, block]: &[&str; 2]| {
        let (language, text) = block.split_once('\n').unwrap();
        // The sentence before a block ends with the name of its file.
        let file = || prose.rsplit('`').nth(1).unwrap().to_owned();
        match language {
            "sh" => Action::Run(text.lines().map(str::to_owned).collect()),
            "diff" => {
                Action::Change { file: file(), edits: text.split("@@\n").map(edit).collect() }
            }
            "toml" => Action::Append { file: file(), text: text.to_owned() },
            _ => Action::Write { file: file(), text: text.to_owned() },
        }
    };
    parts.as_chunks().0.iter().map(action).collect()
}

fn edit(hunk: &str) -> [String; 2] {
    ['+', '-'].map(|other_side| {
        let lines = hunk.split_inclusive('\n').filter(|line| !line.starts_with(other_side));
        lines.map(|line| &line[1..]).collect()
    })
}
