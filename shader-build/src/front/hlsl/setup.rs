//! What the settings tell DXC, and so which macros a source sees.

use shader_runtime::{SlotClass, Target};

use super::globals::LETTERS;
use crate::front::preprocess::{Flat, Predefined, flatten};
use crate::model::problem::Problem;
use crate::tools::Arguments;
use crate::unit::Input;

/// The stage and the shader model are among these, so one text serves every entry point.
const UNKNOWN_MACROS: &[&str] =
    &["__SHADER_TARGET_", "__SHADER_STAGE_", "__DXC_VERSION_", "__SPIRV_M", "__has_"];
const ENABLE_16_BIT_TYPES: &str = "-enable-16bit-types";

/// What is added to the registers of one kind, in one space or in all.
pub type Shifts = Vec<(SlotClass, Option<u32>, u32)>;

#[derive(Clone)]
pub struct Setup {
    /// `dxc-args`, and the options that the other settings stand for.
    pub arguments: Arguments,
    pub is_for_direct3d: bool,
    pub has_16_bit_types: bool,
    /// With these, DXC alone numbers the Vulkan bindings.
    pub shifts: Option<Shifts>,
}

pub fn is_direct3d(target: Target) -> bool {
    matches!(target, Target::Hlsl | Target::Dxil)
}

/// The file with its includes, for those who only look for something in it.
pub fn read(input: &Input) -> Result<Flat, Problem> {
    Setup::new(input)?.read(input)
}

pub fn is_16_bit_type(name: &str) -> bool {
    let shape = ["float16_t", "int16_t", "uint16_t"].iter().find_map(|it| name.strip_prefix(it));
    shape.is_some_and(|it| matches!(it.as_bytes(), [] | [b'1'..=b'4'] | [b'1'..=b'4', b'x', _]))
}

impl Setup {
    pub fn new(input: &Input) -> Result<Self, Problem> {
        let settings = &input.settings.options.compilers;
        let mut arguments = Arguments::of_dxc(&settings.dxc_args)?;
        let is_narrow =
            settings.enable_16bit_types.unwrap_or(arguments.has(&[ENABLE_16_BIT_TYPES]));
        arguments.options.retain(|option| option[0] != ENABLE_16_BIT_TYPES);
        arguments
            .options
            .extend(settings.hlsl_version.map(|it| vec!["-HV".into(), it.to_string()]));

        let mut shifts = Shifts::new();
        for (index, (class, letter)) in LETTERS.into_iter().enumerate() {
            let name = format!("-fvk-{letter}-shift");
            // DXC takes a shift for all spaces only if there is no other for that kind.
            if let Some(amounts) = settings.register_shifts.filter(|_| !arguments.has(&[&name])) {
                arguments.options.push(vec![
                    name.clone(),
                    amounts[index].to_string(),
                    "all".into(),
                ]);
            }
            let own = arguments.options.iter().filter(|option| option[0] == name);
            shifts.extend(
                own.filter_map(|it| Some((class, it[2].parse().ok(), it[1].parse().ok()?))),
            );
        }
        let binds =
            arguments.has(&["-fvk-bind-register", "-vkbr", "-fvk-bind-globals", "-fvk-auto-shift"]);
        Ok(Self {
            shifts: (binds || !shifts.is_empty()).then_some(shifts),
            arguments,
            is_for_direct3d: input.targets.iter().all(|target| is_direct3d(*target)),
            has_16_bit_types: is_narrow,
        })
    }

    pub fn read(&self, input: &Input) -> Result<Flat, Problem> {
        let version = self.arguments.only(&["-HV"]).pop().unwrap_or_else(|| "2021".into());
        let mut known = vec![("__hlsl_dx_compiler", "1"), ("__SHADER_TARGET_MAJOR", "6")];
        known.push(("__HLSL_VERSION", if version == "202x" { "2029" } else { &version }));
        known.extend((!self.is_for_direct3d).then_some(("__spirv__", "1")));
        known.extend(self.has_16_bit_types.then_some(("__HLSL_ENABLE_16_BIT", "1")));
        flatten(input, &Predefined { known, unknown: UNKNOWN_MACROS }, &self.arguments)
    }

    /// The options, less those whose names start with one of `omitted`.
    pub fn options(&self, omitted: &[&str]) -> Vec<String> {
        let mut options = self.arguments.without(omitted);
        options.extend(self.has_16_bit_types.then(|| ENABLE_16_BIT_TYPES.into()));
        options
    }

    pub fn is_row_major(&self) -> bool {
        self.arguments.has(&["-Zpr"])
    }
}
