//! An eframe app that draws with its own shader in a paint callback, with sliders for a uniform.
//!
//! Run `cargo shader watch --run -p example-egui`, and edit `shaders/rings.wgsl`.

use std::time::Duration;

use eframe::{egui, egui_wgpu};
use shader_runtime::fields;
use shader_runtime::wgpu_30::{RenderPipeline, Uniform, reload};

mod shaders {
    shader_runtime::include_shaders!(wgpu_30);
}
use shaders::rings;

fn main() -> eframe::Result {
    let create = |context: &eframe::CreationContext| {
        let state = context.wgpu_render_state.as_ref().ok_or("eframe does not draw with wgpu")?;
        Ok(Box::new(App(Rings::new(state))) as Box<dyn eframe::App>)
    };
    eframe::run_native("Rings", eframe::NativeOptions::default(), Box::new(create))
}

/// All that one frame needs. The handles are cheap to clone, so each callback gets a copy.
#[derive(Clone)]
struct Rings {
    look: rings::Look,
    uniform: Uniform<rings::Look>,
    group: rings::Group0,
    pipeline: RenderPipeline<rings::Cover, rings::Paint>,
}

impl Rings {
    fn new(state: &egui_wgpu::RenderState) -> Self {
        let device = &state.device;
        let look =
            fields!(rings::Look { color: [1.0, 0.6, 0.0], rings: 4.0, width: 0.5, aspect: 1.0 });
        let uniform = Uniform::new(device, &look);
        let group = rings::Group0::new(device, rings::Group0Resources { look: &uniform });
        let builder =
            RenderPipeline::builder(rings::cover(), rings::paint(), [state.target_format]);
        Self { look, uniform, group, pipeline: builder.build(device) }
    }
}

impl egui_wgpu::CallbackTrait for Rings {
    fn prepare(
        &self,
        _: &wgpu::Device,
        queue: &wgpu::Queue,
        _: &egui_wgpu::ScreenDescriptor,
        _: &mut wgpu::CommandEncoder,
        _: &mut egui_wgpu::CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        self.uniform.write(queue, &self.look);
        Vec::new()
    }

    fn paint(
        &self,
        _: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &egui_wgpu::CallbackResources,
    ) {
        self.pipeline.bind(pass, (&self.group,));
        pass.draw(0..3, 0..1);
    }
}

struct App(Rings);

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let status = reload();
        // egui draws only when something happens, and it does not hear of a saved shader.
        if cfg!(debug_assertions) {
            ui.ctx().request_repaint_after(Duration::from_millis(100));
        }

        let look = &mut self.0.look;
        egui::Panel::left("controls").show(ui, |ui| {
            ui.add(egui::Slider::new(&mut look.rings, 1.0..=20.0).text("rings"));
            ui.add(egui::Slider::new(&mut look.width, 0.0..=1.0).text("width"));
            for (channel, name) in look.color.iter_mut().zip(["red", "green", "blue"]) {
                ui.add(egui::Slider::new(channel, 0.0..=1.0).text(name));
            }
        });
        if let Some(error) = status.error() {
            egui::Panel::bottom("error").show(ui, |ui| {
                ui.label(egui::RichText::new(error).monospace().color(ui.visuals().error_fg_color));
            });
        }
        egui::CentralPanel::default().show(ui, |ui| {
            let rect = ui.available_rect_before_wrap();
            self.0.look.aspect = rect.aspect_ratio();
            ui.painter().add(egui_wgpu::Callback::new_paint_callback(rect, self.0.clone()));
        });
    }
}
