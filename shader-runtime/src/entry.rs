//! Entry points as types, so that the compiler can check how they are put together.

use core::fmt;
use core::marker::PhantomData;

use crate::{EntryPointInfo, Interface, OverrideInfo};

/// The type that stands for one entry point, such as `lit::VsMain`. Only bindings implement it.
pub trait EntryPoint: 'static {
    /// The type that stands for its shader.
    type Shader;
    /// Its shader's interface.
    const INTERFACE: &'static Interface;
    /// Its place in [`Interface::entry_points`].
    const INDEX: usize;
}

/// A shader's `Overrides` struct. Only bindings implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not hold the overrides of this entry point's shader",
    note = "use the `Overrides` struct from the module of `{S}`"
)]
pub trait OverridesOf<S> {
    /// One for each of [`Interface::overrides`].
    #[doc(hidden)]
    fn values(&self) -> Vec<Option<f64>>;
}

/// An entry point with its variant and overrides, as `lit::vs_main()` gives it.
pub struct Entry<E> {
    pub(crate) variant: usize,
    pub(crate) overrides: Vec<(&'static OverrideInfo, f64)>,
    pub(crate) entry_point: PhantomData<fn() -> E>,
}

impl<E: EntryPoint> Entry<E> {
    #[doc(hidden)]
    pub const fn new(variant: usize) -> Self {
        Self { variant, overrides: Vec::new(), entry_point: PhantomData }
    }

    #[doc(hidden)]
    pub fn with(variant: usize, overrides: impl OverridesOf<E::Shader>) -> Self {
        Self::new(variant).overrides(overrides)
    }

    /// Sets the overrides. One that is `None` keeps the shader's default.
    #[must_use]
    pub fn overrides(self, overrides: impl OverridesOf<E::Shader>) -> Self {
        let values = E::INTERFACE.overrides.iter().zip(overrides.values());
        let overrides = values.filter_map(|(info, value)| Some((info, value?))).collect();
        Self { overrides, ..self }
    }

    /// The overrides that were set, for an engine's specialization constants.
    pub fn override_values(&self) -> impl Iterator<Item = (&'static OverrideInfo, f64)> {
        self.overrides.iter().copied()
    }

    /// What the source says of it.
    pub const fn info(&self) -> &'static EntryPointInfo {
        &E::INTERFACE.entry_points[E::INDEX]
    }

    /// Its workgroup's size in this variant, with these overrides. Ones in a stage that has none.
    pub fn workgroup_size(&self) -> [u32; 3] {
        let EntryPointInfo { workgroup_sizes: sizes, workgroup_overrides, .. } = *self.info();
        let mut size = *sizes.get(self.variant).or(sizes.first()).unwrap_or(&[1; 3]);
        for &(axis, name) in workgroup_overrides {
            if let Some((_, value)) = self.overrides.iter().find(|(info, _)| info.name == name) {
                size[axis] = *value as u32;
            }
        }
        size
    }

    /// The fewest workgroups that cover `invocations`.
    pub fn workgroups(&self, invocations: [u32; 3]) -> [u32; 3] {
        workgroups(invocations, self.workgroup_size())
    }
}

pub(crate) fn workgroups(invocations: [u32; 3], size: [u32; 3]) -> [u32; 3] {
    core::array::from_fn(|axis| invocations[axis].div_ceil(size[axis].max(1)))
}

impl<E> Clone for Entry<E> {
    fn clone(&self) -> Self {
        Self { overrides: self.overrides.clone(), ..*self }
    }
}

impl<E> fmt::Debug for Entry<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(core::any::type_name::<E>())
            .field("variant", &self.variant)
            .field("overrides", &self.overrides)
            .finish()
    }
}
