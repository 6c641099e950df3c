//! Runs an edit on what naga's own writers make of some WGSL.
//!
//! A test says what the writer wrote and what became of it. So it fails once a new naga has no more
//! need of the edit, which can then be deleted.

use naga::back::{glsl, hlsl, msl, wgsl};

use super::patch::{self, Outcome, Patch};
use crate::ir::{Ir, Pass, Program};

#[derive(Clone, Copy)]
pub enum Writer {
    Msl,
    Hlsl,
    /// For the first entry point.
    Glsl,
    Wgsl,
}

/// The text before and after an edit, each on one line.
pub struct Edited([String; 2]);

impl Writer {
    pub fn edit(self, edit: impl Fn(&mut Patch) -> Outcome, source: &str) -> Edited {
        self.edit_after(&[], edit, source)
    }

    pub fn edit_after(
        self,
        passes: &[Pass],
        edit: impl Fn(&mut Patch) -> Outcome,
        source: &str,
    ) -> Edited {
        let ir = Ir::marked_by_names(naga::front::wgsl::parse_str(source).unwrap());
        let mut program = Program::new(&ir);
        program.run(passes).unwrap();
        let (module, info, mut text) = (program.module(), program.info(), String::new());
        match self {
            Self::Msl => {
                let options = msl::Options { lang_version: (3, 2), ..Default::default() };
                text = msl::write_string(module, info, &options, &Default::default()).unwrap().0;
            }
            Self::Hlsl => {
                let options =
                    hlsl::Options { shader_model: hlsl::ShaderModel::V6_5, ..Default::default() };
                hlsl::Writer::new(&mut text, &options, &Default::default())
                    .write(module, info, None)
                    .unwrap();
            }
            Self::Glsl => {
                let options =
                    glsl::Options { version: glsl::Version::new_gles(320), ..Default::default() };
                let (shader_stage, entry_point) =
                    (module.entry_points[0].stage, module.entry_points[0].name.clone());
                let pipeline = glsl::PipelineOptions { shader_stage, entry_point, multiview: None };
                let writer = glsl::Writer::new(
                    &mut text,
                    module,
                    info,
                    &options,
                    &pipeline,
                    Default::default(),
                );
                writer.unwrap().write().unwrap();
            }
            Self::Wgsl => {
                text = wgsl::write_string(module, info, wgsl::WriterFlags::empty()).unwrap()
            }
        }
        let edited = patch::run(text.clone(), &program, &[&edit]).expect(&text);
        Edited([text, edited].map(|it| it.split_whitespace().collect::<Vec<_>>().join(" ")))
    }
}

impl Edited {
    #[track_caller]
    pub fn turns(&self, old: &str, new: &str) -> &Self {
        let [before, after] = &self.0;
        assert!(before.contains(old), "naga no longer writes `{old}`: {before}");
        assert!(after.contains(new) && !after.contains(old), "`{old}` is not `{new}`: {after}");
        self
    }

    #[track_caller]
    pub fn keeps(&self, text: &str) -> &Self {
        assert!(self.0.iter().all(|it| it.contains(text)), "no `{text}`: {:#?}", self.0);
        self
    }
}
