//! Runs an edit on what naga's own writers make of some WGSL.
//!
//! A test says what the writer wrote and what became of it. So it fails once a new naga has no more
//! need of the edit, which can then be deleted.

use naga::back::{glsl, hlsl, msl, wgsl};
use naga::{Expression, ImageQuery, Span, Statement, TypeInner};

use super::patch::{self, Outcome, Patch};
use crate::ir::edit::{functions_mut, visit_statements_mut};
use crate::ir::{Ir, Pass, Program, Refusal};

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
                let mut options = msl::Options { lang_version: (3, 2), ..Default::default() };
                let buffers = module
                    .global_variables
                    .iter()
                    .filter(|it| it.1.space != naga::AddressSpace::Handle);
                let at = |it: naga::ResourceBinding| msl::BindTarget {
                    buffer: Some(it.binding as u8),
                    ..Default::default()
                };
                let resources =
                    buffers.filter_map(|it| it.1.binding).map(|it| (it, at(it))).collect();
                let own = msl::EntryPointResources { resources, ..Default::default() };
                options
                    .per_entry_point_map
                    .extend(module.entry_points.first().map(|it| (it.name.clone(), own)));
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
    pub fn adds(&self, new: &str) -> &Self {
        assert!(
            self.0.each_ref().map(|it| it.contains(new)) == [false, true],
            "`{new}`: {:#?}",
            self.0
        );
        self
    }

    #[track_caller]
    pub fn keeps(&self, text: &str) -> &Self {
        assert!(self.0.iter().all(|it| it.contains(text)), "no `{text}`: {:#?}", self.0);
        self
    }
}

/// Makes an array of every texture, as WGSL cannot of a 1D or multisampled one. A store then has its
/// coordinate for its layer, and a query of the levels asks for the layers.
pub fn make_arrays(program: &mut Program) -> Result<(), Refusal> {
    program.edit(|module, _| {
        for (_, global) in module.global_variables.iter_mut() {
            let mut ty = module.types[global.ty].clone();
            if let TypeInner::Image { arrayed, .. } = &mut ty.inner {
                *arrayed = true;
            }
            global.ty = module.types.insert(ty, Span::UNDEFINED);
        }
        for function in functions_mut(module) {
            visit_statements_mut(&mut function.body, &mut |it, _| {
                if let Statement::ImageStore { coordinate, array_index, .. } = it {
                    *array_index = Some(*coordinate);
                }
            });
            for (_, it) in function.expressions.iter_mut() {
                if let Expression::ImageQuery { query: query @ ImageQuery::NumLevels, .. } = it {
                    *query = ImageQuery::NumLayers;
                }
            }
        }
    })
}
