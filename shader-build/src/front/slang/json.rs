//! Enough of JSON to read slangc's reflection. A library for it would be compiled by every user.

const MAX_NESTING: usize = 1024;

#[derive(Debug, PartialEq)]
pub enum Json {
    /// A string, with its escapes as they were written, or else a number or a word.
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

/// What is missing reads as an empty text, list and object alike.
static MISSING: Json = Json::List(Vec::new());

impl Json {
    pub fn parse(mut text: &str) -> Option<Self> {
        value(&mut text, 0).filter(|_| text.trim().is_empty())
    }

    pub fn find(&self, key: &str) -> Option<&Self> {
        let Self::Object(members) = self else { return None };
        members.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    pub fn get(&self, key: &str) -> &Self {
        self.find(key).unwrap_or(&MISSING)
    }

    pub fn text(&self, key: &str) -> &str {
        if let Self::Text(text) = self.get(key) { text } else { "" }
    }

    pub fn list(&self, key: &str) -> &[Self] {
        if let Self::List(items) = self.get(key) { items } else { &[] }
    }

    pub fn number(&self, key: &str) -> Option<u32> {
        self.text(key).parse().ok()
    }
}

fn eat(rest: &mut &str, sign: char) -> bool {
    rest.trim_start().strip_prefix(sign).map(|after| *rest = after).is_some()
}

fn value(rest: &mut &str, depth: usize) -> Option<Json> {
    let inner = |rest: &mut &str| (depth < MAX_NESTING).then(|| value(rest, depth + 1))?;
    if eat(rest, '[') {
        items(rest, ']', inner).map(Json::List)
    } else if eat(rest, '{') {
        items(rest, '}', |rest| Some((text(rest).filter(|_| eat(rest, ':'))?, inner(rest)?)))
            .map(Json::Object)
    } else {
        text(rest).map(Json::Text)
    }
}

fn items<T>(rest: &mut &str, close: char, item: impl Fn(&mut &str) -> Option<T>) -> Option<Vec<T>> {
    let mut items = Vec::new();
    while !eat(rest, close) {
        items.push(item(rest)?);
        eat(rest, ',');
    }
    Some(items)
}

fn text(rest: &mut &str) -> Option<String> {
    let (is_string, mut is_escaped) = (eat(rest, '"'), false);
    let end = rest.find(|it| match is_string {
        true => {
            !std::mem::replace(&mut is_escaped, false) && {
                is_escaped = it == '\\';
                it == '"'
            }
        }
        false => [',', ']', '}'].contains(&it),
    })?;
    let found = if is_string { &rest[..end] } else { rest[..end].trim() };
    *rest = &rest[end + usize::from(is_string)..];
    (is_string || !found.is_empty()).then(|| found.to_owned())
}

#[test]
fn a_whole_text_is_read_and_no_other() {
    let whole = r#" { "a": [ {"b": 12 }, [] ], "c\"}": "d\\", "e": "" } "#;
    let json = Json::parse(whole).unwrap();
    assert_eq!((json.list("a")[0].number("b"), json.text(r#"c\"}"#)), (Some(12), r"d\\"));
    assert_eq!((json.get("none").text("b"), json.list("e").len()), ("", 0));
    (0..whole.len() - 1).for_each(|end| assert_eq!(Json::parse(&whole[..end]), None));
    assert_eq!(Json::parse("[}"), None);
}
