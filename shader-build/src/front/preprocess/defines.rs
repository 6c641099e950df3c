//! The defines of the settings, as macros.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use super::clean::clean;
use super::conditions::tested_name;
use super::files::directive;
use super::map::File;
use super::token::{Token, tokens};
use crate::model::problem::Problem;
use crate::model::settings;
use crate::model::settings::Value;
use crate::model::view::{Views, disputed};

/// Adds each define of a library that its `included` files name, unless it is among the shader's
/// `own`. A macro holds in all of a shader, so two libraries must agree about one.
pub fn add_those_of_libraries(
    defines: &mut settings::Defines,
    own: &settings::Defines,
    views: &Views,
    included: &[Arc<File>],
) -> Result<(), Problem> {
    for file in included {
        let Some(view) = views.of_libraries.get(&file.path.root) else { continue };
        if view.defines.keys().all(|name| own.contains_key(name)) {
            continue;
        }
        for token in tokens(&file.clean.text, 0).filter(|it| !own.contains_key(&*it.text)) {
            let Some((name, value)) = view.defines.get_key_value(&*token.text) else { continue };
            let is_agreed = |it: &Value| defines.entry(name.clone()).or_insert(it.clone()) == it;
            if !value.as_ref().is_some_and(is_agreed) {
                return Err(disputed(name).at(file.path.at(0..0)));
            }
        }
    }
    Ok(())
}

pub struct Defines {
    values: BTreeMap<String, String>,
    /// Those that are `false`, and that the source has not defined anew.
    switched_off: BTreeSet<String>,
}

impl Defines {
    pub fn new(defines: &settings::Defines) -> Result<Self, Problem> {
        let (mut values, mut switched_off) = (BTreeMap::new(), BTreeSet::new());
        // A number names a specialization constant, and can name no macro.
        for (name, value) in defines.iter().filter(|(name, _)| name.parse::<u32>().is_err()) {
            let text = match value {
                Value::Bool(value) => u8::from(*value).to_string(),
                other => other.to_string(),
            };
            let is_name = tokens(name, 0).next().is_some_and(|it| it.is_name() && it.is(name));
            let line = clean(&text).ok().map(|clean| clean.text.trim().to_owned());
            let line = line.filter(|line| is_name && !line.contains('\n') && !line.ends_with('\\'));
            let wrong = || Problem::new(format!("the define {name:?} = {text:?} makes no macro"));
            values.insert(name.clone(), line.ok_or_else(wrong)?);
            switched_off.extend((*value == Value::Bool(false)).then(|| name.clone()));
        }
        Ok(Self { values, switched_off })
    }

    pub fn macros(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn redefine(&mut self, name: &str) {
        self.switched_off.remove(name);
    }

    /// A define that names a specialization constant sets it, where a macro would overwrite its
    /// name. Gives those that `code` declares, and forgets them.
    pub fn yield_to_constants(&mut self, code: &[Token]) -> Vec<Rc<str>> {
        let statements = code.split(|token| token.is(";"));
        let names = statements.filter_map(|statement| {
            let marker = statement
                .iter()
                .position(|token| token.is("constant_id") || token.is("SpecializationConstant"))?;
            let rest = statement.get(marker + 2..)?;
            Some(&rest.windows(2).find(|pair| pair[1].is("="))?[0].text)
        });
        names.filter(|name| self.values.remove(&***name).is_some()).cloned().collect()
    }

    /// `false` is the macro `0`, but `#ifdef HDR` means "if it is on", so there it counts as not
    /// defined. A test that only gives it a default, or demands it, is left alone.
    pub fn answer_tests(&self, condition: &str, following: &str) -> String {
        let mut answered = condition.to_owned();
        if self.switched_off.is_empty() {
            return answered;
        }
        let next = following.lines().next().and_then(directive);
        let is_left_alone = |name: &Token| match next {
            Some(("define", rest)) => tokens(rest, 0).next().is_some_and(|it| it.is(&name.text)),
            Some(("error", _)) => condition.trim_start().starts_with('!'),
            _ => false,
        };
        let all: Vec<_> = tokens(condition, 0).collect();
        for index in 0..all.len() {
            if let Some((name, length)) = tested_name(&all[index..])
                && self.switched_off.contains(&*name.text)
                && !is_left_alone(name)
            {
                let span = all[index].span.start..all[index + length - 1].span.end;
                answered.replace_range(span.clone(), &format!("{:1$}", 0, span.len()));
            }
        }
        answered
    }

    /// Those that `texts` can reach, so that the others change nothing.
    pub fn reached(&self, texts: [&str; 2]) -> Vec<(String, String)> {
        let values = || self.values.values().map(String::as_str);
        let mentions = |word: &str| values().chain(texts).any(|text| text.contains(word));
        let pastes = mentions("##");
        self.values.clone().into_iter().filter(|(name, _)| pastes || mentions(name)).collect()
    }
}
