//! The options that every compile of one file shares, and the warnings that they all gave.

use super::entry_points::Entry;
use crate::front::compiled::problems;
use crate::front::preprocess::{Flat, Snapshot};
use crate::model::problem::Problem;
use crate::model::settings::Version;
use crate::spirv::check::is_whole;
use crate::tools::dxc::{Compiled, Request, highest_model, is_in_library};
use crate::tools::{self, Environment, Refusal, Tools};

/// The outer error means that DXC did not run. The inner ones are what it said.
pub type Outcome = Result<Result<Vec<u8>, Vec<Problem>>, Problem>;

pub struct Dxc<'a> {
    pub tools: &'a Tools,
    pub flat: &'a Flat,
    pub options: Vec<String>,
    pub spirv_options: Vec<String>,
    pub warnings: Vec<Problem>,
}

impl Dxc<'_> {
    /// The module for the lowest environment that holds it.
    pub fn spirv(&mut self, source: &Snapshot, entry: &Entry, more_options: &[&str]) -> Outcome {
        let (mut request, model) = self.request(source, entry)?;
        request.options.extend(self.spirv_options.iter().cloned());
        request.options.extend(more_options.iter().map(|option| option.to_string()));
        let attempt = |environment| request.spirv(model, environment, self.tools, is_whole);
        let oldest = Environment::OLDEST;
        let answer =
            tools::lowest(&Environment::all_for(entry.stage), oldest, attempt, |_| oldest)?;
        Ok(self.take(answer.map(|(_, compiled)| compiled), source))
    }

    /// As [`spirv`](Self::spirv), with fewer of the usual options.
    pub fn spirv_without(&mut self, source: &Snapshot, entry: &Entry, omitted: &[&str]) -> Outcome {
        let usual = self.spirv_options.clone();
        self.spirv_options.retain(|it| !omitted.contains(&it.as_str()));
        let outcome = self.spirv(source, entry, &[]);
        self.spirv_options = usual;
        outcome
    }

    pub fn dxil(&mut self, source: &Snapshot, entry: &Entry) -> Outcome {
        let (request, model) = self.request(source, entry)?;
        Ok(self.take(request.dxil(model, self.tools)?, source))
    }

    /// The shader model costs SPIR-V nothing, but from 6.7 on a payload must be annotated.
    fn request<'a>(
        &self,
        source: &'a Snapshot,
        entry: &'a Entry,
    ) -> Result<(Request<'a>, Version), Problem> {
        let is_plain = is_in_library(entry.stage) && !self.flat.has_token(|it| it == "raypayload");
        let model = if is_plain { Version(6, 6) } else { highest_model(self.tools)? };
        let options = self.options.clone();
        Ok((Request { text: &source.text, stage: entry.stage, entry: &entry.name, options }, model))
    }

    fn take(
        &mut self,
        answer: Result<Compiled, Refusal>,
        source: &Snapshot,
    ) -> Result<Vec<u8>, Vec<Problem>> {
        let compiled = answer.map_err(|refusal| problems(&refusal.errors, source))?;
        for warning in problems(&compiled.warnings, source) {
            self.warnings.extend((!self.warnings.contains(&warning)).then_some(warning));
        }
        Ok(compiled.bytes)
    }
}
