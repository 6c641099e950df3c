//! The encoders on which groups, buffers and pipelines are set.

use std::borrow::Cow;

use super::{compat, wgpu};

/// A render pass, a compute pass or a render bundle's encoder.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a pass or a render bundle's encoder")]
pub trait Pass: Encoder {}

/// A render pass or a render bundle's encoder.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot draw",
    label = "this needs a render pass or a render bundle's encoder"
)]
pub trait DrawPass: Pass + DrawEncoder {}

pub trait Encoder {
    fn bind_group(&mut self, index: u32, group: &wgpu::BindGroup, offsets: &[u32]);
    fn bind_immediates(&mut self, bytes: &[u8]);
    fn bind_vertices(&mut self, slot: u32, buffer: wgpu::BufferSlice<'_>);
}

pub trait DrawEncoder {
    fn bind_pipeline(&mut self, pipeline: &wgpu::RenderPipeline);
    fn bind_indices(&mut self, buffer: wgpu::BufferSlice<'_>, format: wgpu::IndexFormat);
    fn draw_from(&mut self, buffer: &wgpu::Buffer, offset: u64);
    fn draw_indexed_from(&mut self, buffer: &wgpu::Buffer, offset: u64);
}

/// wgpu takes four bytes at a time.
pub(super) fn whole_words(bytes: &[u8]) -> Cow<'_, [u8]> {
    match bytes.len() % 4 {
        0 => bytes.into(),
        odd => [bytes, &[0; 4][odd..]].concat().into(),
    }
}

macro_rules! pass {
    ($pass:ty, $bind_vertices:item) => {
        impl Pass for $pass {}

        impl Encoder for $pass {
            fn bind_group(&mut self, index: u32, group: &wgpu::BindGroup, offsets: &[u32]) {
                self.set_bind_group(index, group, offsets);
            }

            fn bind_immediates(&mut self, bytes: &[u8]) {
                self.set_immediates(0, &whole_words(bytes));
            }

            $bind_vertices
        }
    };
}

macro_rules! draw_pass {
    ($pass:ty, $borrowed:path) => {
        pass!(
            $pass,
            fn bind_vertices(&mut self, slot: u32, buffer: wgpu::BufferSlice<'_>) {
                $borrowed(self).set_vertex_buffer(slot, buffer);
            }
        );

        impl DrawPass for $pass {}

        impl DrawEncoder for $pass {
            fn bind_pipeline(&mut self, pipeline: &wgpu::RenderPipeline) {
                $borrowed(self).set_pipeline(pipeline);
            }

            fn bind_indices(&mut self, buffer: wgpu::BufferSlice<'_>, format: wgpu::IndexFormat) {
                $borrowed(self).set_index_buffer(buffer, format);
            }

            fn draw_from(&mut self, buffer: &wgpu::Buffer, offset: u64) {
                $borrowed(self).draw_indirect(buffer, offset);
            }

            fn draw_indexed_from(&mut self, buffer: &wgpu::Buffer, offset: u64) {
                $borrowed(self).draw_indexed_indirect(buffer, offset);
            }
        }
    };
}

draw_pass!(wgpu::RenderPass<'_>, core::convert::identity);
draw_pass!(wgpu::RenderBundleEncoder<'_>, compat::for_one_call);
pass!(
    wgpu::ComputePass<'_>,
    fn bind_vertices(&mut self, _: u32, _: wgpu::BufferSlice<'_>) {
        unreachable!("no compute pipeline needs a vertex buffer");
    }
);
