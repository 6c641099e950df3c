//! DXIL from a translation, at the lowest shader model that DXC accepts.

use naga::Span;

use super::source_lines;
use crate::back::Job;
use crate::ir::features::Flag;
use crate::model::problem::Problem;
use crate::model::settings::Version;
use crate::model::shader::ArtifactEntryPoint;
use crate::model::source::Place;
use crate::tools::dxc::{self, Compiled, Request};
use crate::tools::lowest;
use crate::unit::Part;

/// What DXC's validator says when its optimizer has unrolled a loop and left a `phi` of a buffer's
/// handle. That takes value numbering. Shader model 6.6 would allow it, but the shader needs no more.
const STRAY_HANDLE: &str = "Resource handle should returned by createHandle";

/// One entry point of HLSL that we wrote.
pub struct Translated<'a> {
    pub text: &'a str,
    pub has_16_bit_types: bool,
    pub entry: &'a ArtifactEntryPoint,
    /// No lower model can hold it.
    pub least: Version,
    /// What the numbers in the text stand for, if it is to have debug information.
    pub statements: Option<&'a [Span]>,
}

impl Translated<'_> {
    pub fn compile(&self, part: &dyn Part, job: &Job) -> Result<(Version, Compiled), Problem> {
        let (entry, mut options) = (self.entry, vec!["-no-warnings".to_owned()]);
        options.extend(self.has_16_bit_types.then(|| "-enable-16bit-types".into()));
        options.extend(
            dxc::is_in_library(entry.stage)
                .then(|| ["-exports".into(), entry.name.clone()])
                .into_iter()
                .flatten(),
        );
        options
            .extend(dxc::level(job.options).into_iter().chain(dxc::finishing_options(job.options)));
        let mut request = Request::new(self.text, entry.stage, &entry.name, options);
        let files =
            self.statements.map(|spans| source_lines::spread(self.text, dxc::INPUT, spans, part));
        if let Some(files) = &files {
            request.files = files.iter().map(|(name, text)| (&**name, &**text)).collect();
        }
        let least = job.options.compilers.shader_model.map_or(self.least, |it| it.max(self.least));
        let attempt = |model| match request.dxil(model, job.tools)? {
            Err(refusal) if refusal.errors.iter().any(|it| it.text.starts_with(STRAY_HANDLE)) => {
                let mut plainer = request.clone();
                plainer.options.extend(["-opt-disable", "gvn"].map(String::from));
                plainer.dxil(model, job.tools)
            }
            answer => Ok(answer),
        };
        let answer = lowest(&request.models(least), least, attempt, |it| {
            Flag::lowest_model(it.feature_bits())
        })?;
        // The lines of HLSL that the user did not write would mean nothing to them.
        answer.map_err(|refusal| {
            Problem::new(format!("DXC refuses `{}`: {}", entry.source_name, refusal.errors[0].text))
                .at(entry_place(part, entry))
                .help("the `hlsl` target shows what DXC was given")
        })
    }
}

pub fn entry_place(part: &dyn Part, entry: &ArtifactEntryPoint) -> Option<Place> {
    let mut sources = part.entry_points().iter();
    let source =
        sources.find(|it| it.source_name == entry.source_name && it.stage == entry.stage)?;
    Some(source.place.clone())
}
