//! Entry points as types, so that the compiler can check how they are put together.

use core::fmt;
use core::marker::PhantomData;
use std::borrow::Cow;

use crate::variants::holds;
use crate::{EntryPointInfo, Interface, OverrideInfo, Resource, VariantError, pieces};

/// The type that stands for one entry point, such as `lit::VsMain`. Only bindings implement it.
pub trait EntryPoint: 'static {
    /// The type that stands for its shader.
    type Shader;
    /// Its shader's interface.
    const INTERFACE: &'static Interface;
    /// Its place in [`Interface::entry_points`].
    const INDEX: usize;
    /// A bit for each location that only some of its variants read, or read as different types.
    #[doc(hidden)]
    const UNSURE_INPUTS: u128 = 0;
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
    /// Among those that were built ahead. With run-time axes it is the nearest one.
    pub(crate) variant: usize,
    /// Set where there are run-time axes.
    pub(crate) key: Option<u128>,
    pub(crate) overrides: Vec<(&'static OverrideInfo, f64)>,
    pub(crate) entry_point: PhantomData<fn() -> E>,
}

impl<E: EntryPoint> Entry<E> {
    #[doc(hidden)]
    pub const fn new(variant: usize) -> Self {
        Self { variant, key: None, overrides: Vec::new(), entry_point: PhantomData }
    }

    #[doc(hidden)]
    pub const fn at_run_time(variant: usize, key: u128) -> Self {
        Self { variant, key: Some(key), overrides: Vec::new(), entry_point: PhantomData }
    }

    pub(crate) fn key(&self) -> u128 {
        self.key.unwrap_or(E::INTERFACE.variants.built[self.variant])
    }

    pub(crate) fn is_built_ahead(&self) -> bool {
        self.key() == E::INTERFACE.variants.built[self.variant]
    }

    /// As in `` `lit::fs` with FOG=true ``.
    pub(crate) fn describe(&self) -> String {
        let values = E::INTERFACE.variants.describe(self.key());
        let with = if values.is_empty() { "" } else { " with " };
        format!("`{}::{}`{with}{values}", E::INTERFACE.name, self.info().name)
    }

    /// The resources that its variant declares, each with the index of its group.
    pub fn resources(&self) -> Vec<(u32, &'static Resource)> {
        self.identified_resources().map(|(group, resource, _)| (group, resource)).collect()
    }

    pub(crate) fn identified_resources(
        &self,
    ) -> impl Iterator<Item = (u32, &'static Resource, u64)> {
        let (key, listed) = (self.key(), E::INTERFACE.variants.resources);
        let own = listed.iter().filter(move |it| holds(it.when, key));
        let groups = E::INTERFACE.groups.iter().filter(move |_| listed.is_empty());
        let common = groups.flat_map(|group| group.resources.iter().map(|it| (group.index, it, 0)));
        own.map(|it| (it.group, &it.resource, it.id)).chain(common)
    }

    /// Its WGSL, from the bytes of a `wgsl` artifact of its shader. Those of a shader with run-time
    /// axes are pieces, from which this chooses. Any others are the text itself.
    pub fn wgsl<'a>(&self, artifact: &'a [u8]) -> Result<Cow<'a, str>, VariantError> {
        let text = String::from_utf8_lossy(artifact);
        if !text.starts_with(pieces::HEADER) {
            return Ok(text);
        }
        let selection = pieces::select(&text, self.key(), self.info().name);
        let fail = |reason| VariantError { subject: self.describe(), reason };
        selection.map(|it| it.wgsl.into()).map_err(fail)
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
            .field("key", &self.key)
            .field("overrides", &self.overrides)
            .finish()
    }
}
