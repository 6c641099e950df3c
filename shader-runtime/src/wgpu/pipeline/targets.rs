//! Colour targets: their number is checked at compile time, and their kind as early as it is known.

use super::super::wgpu;
use super::super::{ColorFormat, TextureFormat};
use super::list::Tuple;
use super::stages::FragmentShader;
use crate::texture::{Depth, Float, Sint, Uint, UnfilterableFloat};
use crate::{Scalar, Varying};

/// One target for each colour output of `F`, in the order of their locations.
///
/// It is an array or a tuple, or `()` for none. Each target is a `wgpu::TextureFormat`, a
/// `wgpu::ColorTargetState`, an `Option` of that, or one of [`format`](crate::texture::format),
/// whose kind is checked at compile time too.
pub trait ColorTargets<F> {
    #[doc(hidden)]
    fn states(self) -> Vec<Option<wgpu::ColorTargetState>>;
}

impl<F: FragmentShader, T> ColorTargets<F> for T
where
    T: Tuple<List: Receives<<F::Outputs as Tuple>::List>>,
{
    fn states(self) -> Vec<Option<wgpu::ColorTargetState>> {
        let mut states = Vec::new();
        self.into_list().push_to(&mut states);
        states
    }
}

#[diagnostic::on_unimplemented(
    message = "the number of colour targets is not the number of the fragment shader's outputs",
    label = "give one target for each `@location` that it writes"
)]
pub trait Receives<Outputs> {
    fn push_to(self, states: &mut Vec<Option<wgpu::ColorTargetState>>);
}

impl Receives<()> for () {
    fn push_to(self, _: &mut Vec<Option<wgpu::ColorTargetState>>) {}
}

impl<O, Os, T: ColorTarget<O>, Ts: Receives<Os>> Receives<(O, Os)> for (T, Ts) {
    fn push_to(self, states: &mut Vec<Option<wgpu::ColorTargetState>>) {
        states.push(self.0.state());
        self.1.push_to(states);
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is no colour target for an output of the kind `{Kind}`",
    note = "give a `wgpu::TextureFormat`, a `wgpu::ColorTargetState`, or a format of that kind"
)]
pub trait ColorTarget<Kind> {
    fn state(self) -> Option<wgpu::ColorTargetState>;
}

impl<Kind> ColorTarget<Kind> for wgpu::TextureFormat {
    fn state(self) -> Option<wgpu::ColorTargetState> {
        Some(self.into())
    }
}

impl<Kind> ColorTarget<Kind> for wgpu::ColorTargetState {
    fn state(self) -> Option<wgpu::ColorTargetState> {
        Some(self)
    }
}

impl<Kind> ColorTarget<Kind> for Option<wgpu::ColorTargetState> {
    fn state(self) -> Option<wgpu::ColorTargetState> {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<Kind, F: ColorFormat<Sample: Holds<Kind>>> ColorTarget<Kind> for F {
    fn state(self) -> Option<wgpu::ColorTargetState> {
        Some(F::RAW.into())
    }
}

pub trait Holds<Kind> {}

impl Holds<Float> for Float {}
impl Holds<Float> for UnfilterableFloat {}
impl Holds<Sint> for Sint {}
impl Holds<Uint> for Uint {}

/// A `wgpu::TextureFormat`, or a depth format of [`format`](crate::texture::format).
#[diagnostic::on_unimplemented(message = "`{Self}` is not a depth format")]
pub trait DepthFormat {
    #[doc(hidden)]
    fn raw(self) -> wgpu::TextureFormat;
}

impl DepthFormat for wgpu::TextureFormat {
    fn raw(self) -> Self {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<F: TextureFormat<Sample: IsDepth>> DepthFormat for F {
    fn raw(self) -> wgpu::TextureFormat {
        F::RAW
    }
}

pub trait IsDepth {}

impl IsDepth for Depth {}

/// Why `format` cannot take `output`. wgpu checks this only where it compiles the shader itself.
pub(super) fn mismatch(output: &Varying, format: wgpu::TextureFormat) -> Option<String> {
    let written = match output.scalar {
        Scalar::F16 | Scalar::F32 | Scalar::F64 => "floats",
        Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => "signed integers",
        _ => "unsigned integers",
    };
    let held = match format.sample_type(None, None) {
        Some(wgpu::TextureSampleType::Float { .. }) => "floats",
        Some(wgpu::TextureSampleType::Sint) => "signed integers",
        Some(wgpu::TextureSampleType::Uint) => "unsigned integers",
        _ => "no colour",
    };
    let Varying { location, components, .. } = *output;
    let channels = u32::from(format.components());
    (written != held || channels > components).then(|| {
        format!(
            "writes {written} ({components}) at location {location}, \
             but {format:?} holds {held} ({channels})"
        )
    })
}
