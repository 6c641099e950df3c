//! What an artifact needs beyond its version of GL ES: extensions, and more of something than the
//! version guarantees. Each is one of its `features`, and the user's hardware must have it.

use std::fmt;

use naga::{
    AddressSpace, Binding, Expression, GlobalVariable, Handle, ImageClass, Interpolation, Literal,
    ShaderStage, Span, TypeInner,
};
use shader_runtime::SlotClass;

use super::guarantees::{self, Limit};
use crate::ir::edit::{argument_span, members};
use crate::ir::{Program, Refusal};
use crate::model::settings::{Hardware, Version};
use crate::sort::Sort;

/// One of GL's tables, and an index into it.
type Unit = (SlotClass, u32);

/// GL takes a flat value from a triangle's last vertex, unless this tells it otherwise.
const FIRST_VERTEX: &str = "GL_ANGLE_provoking_vertex";

/// GLSL ES cannot ask how many levels or samples a texture has, so only the device can check them.
const ROBUST_ACCESS: &str = "GL_KHR_robust_buffer_access_behavior";

/// How the names of extensions start, and what other APIs call the same hardware.
const OTHER_NAMES: &[(&str, &[&str])] = &[
    ("GL_KHR_shader_subgroup_", &["WaveOps", "SUBGROUP", "GroupNonUniform"]),
    ("GL_EXT_fragment_shader_barycentric", &["Barycentrics", "SHADER_BARYCENTRICS"]),
    ("GL_EXT_blend_func_extended", &["DUAL_SOURCE_BLENDING"]),
];

pub enum Need {
    Extension(String),
    AtLeast(Limit, u32),
}

/// One entry point, as it was written.
pub struct Written<'a> {
    pub program: &'a Program<'a>,
    pub index: usize,
    /// Those that its text requires.
    pub extensions: Vec<&'a str>,
    pub version: Version,
    /// The variables that it uses, each with its slot if it has one.
    pub globals: Vec<(Handle<GlobalVariable>, Option<Unit>)>,
    pub checks_bounds: bool,
}

impl Written<'_> {
    /// The sorted names of what it needs, unless `hardware` lacks one.
    pub fn features(&self, hardware: &Hardware) -> Result<Vec<String>, Refusal> {
        let mut needs = self.extensions();
        let amounts = self.amounts().into_iter();
        let amounts = amounts.filter(|(limit, amount, _)| *amount > limit.guaranteed(self.version));
        needs.extend(amounts.map(|(limit, amount, span)| (Need::AtLeast(limit, amount), span)));
        if let Some((need, span)) = needs.iter().find(|(need, _)| !need.is_met_by(hardware)) {
            let instead = match need {
                Need::Extension(name) if name == FIRST_VERTEX => {
                    "in WGSL write `@interpolate(flat, either)` if any vertex will do"
                }
                Need::Extension(name) if name == ROBUST_ACCESS => "turn `bounds-checks` off",
                Need::Extension(_) => "do without it",
                Need::AtLeast(..) => "do with less",
            };
            return Err(Refusal::new(
                format!("this needs `{need}`, which the hardware lacks"),
                *span,
            )
            .help(format!("add `{need}` to `hardware.features`, or {instead}")));
        }
        let mut names: Vec<_> = needs.iter().map(|(need, _)| need.to_string()).collect();
        names.order();
        Ok(names)
    }

    fn entry(&self) -> &naga::EntryPoint {
        &self.program.module().entry_points[self.index]
    }

    fn extensions(&self) -> Vec<(Need, Span)> {
        let required = self.extensions.iter().map(|&it| (it, self.first_use(it)));
        let is_varying = |is_output| is_output == (self.entry().stage == ShaderStage::Vertex);
        let flat = self.locations().find(|(binding, is_output, _)| {
            let flat = Some(Interpolation::Flat);
            is_varying(*is_output)
                && matches!(binding, Binding::Location { interpolation, sampling: None, .. } if *interpolation == flat)
        });
        let unchecked = self.checks_bounds.then(|| self.unchecked_load()).flatten();
        required
            .map(|(name, span)| (name, span.unwrap_or(Span::UNDEFINED)))
            .chain(flat.map(|(.., span)| (FIRST_VERTEX, span)))
            .chain(unchecked.map(|span| (ROBUST_ACCESS, span)))
            .map(|(name, span)| (Need::Extension(name.to_owned()), span))
            .collect()
    }

    fn first_use(&self, extension: &str) -> Option<Span> {
        let program = self.program;
        let texture = |wanted: fn(naga::ImageDimension, ImageClass) -> bool| {
            program.find_type(
                |ty| matches!(*ty, TypeInner::Image { dim, class, arrayed: true } if wanted(dim, class)),
            )
        };
        match extension {
            "GL_EXT_texture_cube_map_array" | "GL_EXT_texture_shadow_lod" => {
                texture(|dimension, _| dimension == naga::ImageDimension::Cube)
            }
            "GL_OES_texture_storage_multisample_2d_array" => texture(|_, it| it.is_multisampled()),
            "GL_EXT_blend_func_extended" => program
                .find_binding(&|it| matches!(it, Binding::Location { blend_src: Some(_), .. })),
            "GL_EXT_fragment_shader_barycentric" => {
                program.find_built_in(|it| matches!(it, naga::BuiltIn::Barycentric { .. }))
            }
            _ if extension.contains("subgroup") => program.find_expression(|_, it| {
                matches!(
                    it,
                    Expression::SubgroupBallotResult | Expression::SubgroupOperationResult { .. }
                )
            }),
            _ => None,
        }
    }

    /// A load from a level or a sample that the texture may not have.
    fn unchecked_load(&self) -> Option<Span> {
        self.program.find_expression(|scope, it| {
            let Expression::ImageLoad { image, sample, level, .. } = *it else { return false };
            let arena = &scope.function.expressions;
            let is_used = |it| self.globals.iter().any(|(global, _)| *global == it);
            matches!(arena[image], Expression::GlobalVariable(it) if is_used(it))
                && sample.or(level).is_some_and(|it| {
                    !matches!(arena[it], Expression::Literal(Literal::I32(0) | Literal::U32(0)))
                })
        })
    }

    /// Each input and output, whether it is an output, and where it is declared.
    fn locations(&self) -> impl Iterator<Item = (&Binding, bool, Span)> {
        let (module, function) = (self.program.module(), &self.entry().function);
        let inputs =
            function.arguments.iter().zip(0..).map(|(it, index)| {
                (&it.binding, it.ty, false, argument_span(module, function, index))
            });
        let outputs = function
            .result
            .iter()
            .map(|it| (&it.binding, it.ty, true, module.types.get_span(it.ty)));
        inputs.chain(outputs).flat_map(|(own, ty, is_output, span)| {
            let bindings = own
                .iter()
                .chain(members(&module.types[ty].inner).iter().flat_map(|it| &it.binding));
            bindings.map(move |binding| (binding, is_output, span))
        })
    }

    /// How much it takes of each limit, and the declaration that takes the last of that.
    fn amounts(&self) -> Vec<(Limit, u32, Span)> {
        let (module, entry) = (self.program.module(), self.entry());
        let mut amounts: Vec<(Limit, u32, Span)> = Vec::new();
        let mut take = |limit: Limit, span, change: &dyn Fn(u32) -> u32| {
            let before = amounts.iter().position(|it| it.0 == limit);
            let before = before.map_or((limit, 0, span), |it| amounts.remove(it));
            let amount = change(before.1);
            amounts.push(if amount > before.1 { (limit, amount, span) } else { before });
        };
        for &(handle, slot) in &self.globals {
            let global = &module.global_variables[handle];
            let span = module.global_variables.get_span(handle);
            let size = || module.types[global.ty].inner.size(module.to_ctx());
            if let Some((class, index)) = slot {
                take(guarantees::slots(class), span, &|most| most.max(index + 1));
                take(guarantees::in_stage(class, entry.stage), span, &|count| count + 1);
            }
            match global.space {
                AddressSpace::Uniform => {
                    take(guarantees::UNIFORM_BLOCK_SIZE, span, &|it| it.max(size()))
                }
                AddressSpace::WorkGroup => {
                    take(guarantees::SHARED_MEMORY, span, &|it| it.saturating_add(size()));
                }
                _ => {}
            }
        }
        for (binding, is_output, span) in self.locations() {
            let &Binding::Location { location, .. } = binding else { continue };
            let limit = match (entry.stage, is_output) {
                (ShaderStage::Vertex, false) => guarantees::VERTEX_ATTRIBUTES,
                (ShaderStage::Fragment, true) => guarantees::DRAW_BUFFERS,
                _ => guarantees::VARYINGS,
            };
            // Before 3.1, varyings are matched by name, and the linker numbers them.
            let is_packed = limit == guarantees::VARYINGS && self.version == super::limits::ES_300;
            take(limit, span, &|it| {
                if is_packed { it + 1 } else { it.max(location.saturating_add(1)) }
            });
        }
        if entry.stage == ShaderStage::Compute {
            let invocations = entry.workgroup_size.into_iter().fold(1, u32::saturating_mul);
            take(guarantees::INVOCATIONS, Span::UNDEFINED, &|_| invocations);
            for (limit, size) in guarantees::WORKGROUP_SIZE.into_iter().zip(entry.workgroup_size) {
                take(limit, Span::UNDEFINED, &|_| size);
            }
        }
        amounts
    }
}

impl Need {
    /// Without a list of features, the hardware is held to have them all.
    fn is_met_by(&self, hardware: &Hardware) -> bool {
        let Some(listed) = &hardware.features else { return true };
        match self {
            Self::AtLeast(limit, amount) => limit.of(hardware) >= *amount,
            Self::Extension(name) => {
                let others = OTHER_NAMES.iter().filter(|(start, _)| name.starts_with(start));
                let mut names =
                    others.flat_map(|(_, all)| all.iter().copied()).chain([name.as_str()]);
                names.any(|name| listed.iter().any(|it| it == name))
            }
        }
    }
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Extension(name) => f.write_str(name),
            Self::AtLeast(limit, amount) => write!(f, "{}>={amount}", limit.name),
        }
    }
}
