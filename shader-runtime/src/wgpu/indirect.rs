//! Draws and dispatches whose arguments a shader wrote.

use core::marker::PhantomData;

use super::wgpu;
use super::{BufferError, DrawPass, Storage};
use crate::data::{Contents, RuntimeSized};

/// [`Draw`], [`DrawIndexed`] or [`Dispatch`].
pub trait Command {
    /// The bytes of its arguments.
    const SIZE: u64;
}

macro_rules! commands {
    ($($(#[$doc:meta])* $name:ident: $arguments:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub enum $name {}

        impl Command for $name {
            const SIZE: u64 = size_of::<wgpu::util::$arguments>() as u64;
        }
    )*};
}
commands! {
    /// Four words: the counts of vertices and of instances, then the first of each.
    Draw: DrawIndirectArgs,
    /// Five words: the counts of indices and of instances, the first index, the base vertex and the
    /// first instance.
    DrawIndexed: DrawIndexedIndirectArgs,
    /// Three words: the workgroups along each axis.
    Dispatch: DispatchIndirectArgs,
}

/// The arguments of one or more commands `C`, in a storage buffer that has the usage `INDIRECT`.
#[derive(Clone, Debug)]
pub struct Indirect<C> {
    buffer: wgpu::Buffer,
    start: u64,
    stride: u64,
    count: u64,
    command: PhantomData<C>,
}

impl<C: Command> Indirect<C> {
    /// One command, whose arguments are the first bytes of `storage`.
    pub fn new<T: Contents + ?Sized, A>(storage: &Storage<T, A>) -> Result<Self, BufferError> {
        Self::at(storage, 0)
    }

    /// One command, whose arguments start at byte `offset` of `storage`, as `offset_of!` gives it.
    pub fn at<T: Contents + ?Sized, A>(
        storage: &Storage<T, A>,
        offset: usize,
    ) -> Result<Self, BufferError> {
        let room = storage.binding().size.map_or(0, u64::from).saturating_sub(offset as u64);
        Self::checked(storage.binding(), offset as u64, room, 1)
    }

    /// One command for each element of a runtime-sized array, from that element's first bytes.
    pub fn each<T: RuntimeSized + ?Sized, A>(storage: &Storage<T, A>) -> Result<Self, BufferError> {
        Self::checked(storage.binding(), T::offset_of(0), T::STRIDE, storage.len() as u64)
    }

    fn checked(
        binding: wgpu::BufferBinding<'_>,
        offset: u64,
        stride: u64,
        count: u64,
    ) -> Result<Self, BufferError> {
        let usage = wgpu::BufferUsages::INDIRECT;
        let mut starts = [offset, offset.saturating_add(stride)].into_iter().take(count as usize);
        if !binding.buffer.usage().contains(usage) {
            Err(BufferError::MissingUsage { usage })
        } else if stride < C::SIZE {
            Err(BufferError::TooSmall { size: stride, needed: C::SIZE })
        } else if let Some(offset) = starts.find(|it| !it.is_multiple_of(4)) {
            Err(BufferError::Misaligned { offset, alignment: 4 })
        } else {
            let (buffer, start) = (binding.buffer.clone(), binding.offset + offset);
            Ok(Self { buffer, start, stride, count, command: PhantomData })
        }
    }

    fn offsets(&self) -> impl Iterator<Item = u64> {
        (0..self.count).map(|index| self.start + index * self.stride)
    }
}

impl Indirect<Draw> {
    /// Draws once for each command.
    pub fn draw(&self, pass: &mut impl DrawPass) {
        self.offsets().for_each(|offset| pass.draw_from(&self.buffer, offset));
    }
}

impl Indirect<DrawIndexed> {
    /// Draws once for each command, with the indices that are set.
    pub fn draw(&self, pass: &mut impl DrawPass) {
        self.offsets().for_each(|offset| pass.draw_indexed_from(&self.buffer, offset));
    }
}

impl Indirect<Dispatch> {
    /// Dispatches once for each command.
    pub fn dispatch(&self, pass: &mut wgpu::ComputePass<'_>) {
        self.offsets().for_each(|offset| pass.dispatch_workgroups_indirect(&self.buffer, offset));
    }

    /// Launches the workgroups of a mesh pipeline, once for each command.
    pub fn draw_mesh_tasks(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.offsets().for_each(|offset| pass.draw_mesh_tasks_indirect(&self.buffer, offset));
    }
}
