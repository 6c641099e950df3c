//! DXC's options and its log.

use shader_runtime::Stage;

use super::draw_parameters;
use super::entry_points::Entry;
use crate::front::compiled::Messages;
use crate::front::preprocess::{Flat, Snapshot};
use crate::model::problem::Problem;
use crate::spirv::check;
use crate::tools::{Tool, Tools, is_whole_dxil};

const FILE: &str = "shader.hlsl";
/// Lowest first.
const ENVIRONMENTS: [&str; 5] =
    ["vulkan1.0", "vulkan1.1", "vulkan1.1spirv1.4", "vulkan1.2", "vulkan1.3"];
/// DXC lists every overload that did not fit.
const MAX_NOTES: usize = 4;

/// The outer error means that DXC did not run. The inner ones are what it said.
pub type Outcome = Result<Result<Vec<u8>, Vec<Problem>>, Problem>;

pub struct Dxc<'a> {
    tools: &'a Tools,
    flat: &'a Flat,
    /// The highest shader model 6.x that this DXC has. It costs SPIR-V nothing.
    model: u32,
    options: Vec<String>,
    spirv_options: Vec<String>,
    warnings: Messages,
}

impl<'a> Dxc<'a> {
    pub fn new(
        tools: &'a Tools,
        flat: &'a Flat,
        direct3d_layout: bool,
        has_16_bit_types: bool,
    ) -> Result<Self, Problem> {
        // Release 1.7 brought shader model 6.7, and so on.
        let version = tools.version(Tool::Dxc)?;
        let minor = version
            .split_once(": 1.")
            .and_then(|(_, rest)| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
        let mut spirv_options = vec![
            "-spirv",
            "-fspv-debug=line",
            "-fspv-preserve-bindings",
            "-fspv-preserve-interface",
        ];
        if direct3d_layout {
            spirv_options.extend([
                "-fvk-use-dx-layout",
                // A pixel shader's `SV_Position.w` is w in Direct3D, and 1 / w in Vulkan.
                "-fvk-use-dx-position-w",
            ]);
            spirv_options.extend(draw_parameters::OPTIONS.map(|(_, option)| option));
        }
        Ok(Self {
            tools,
            flat,
            model: minor.unwrap_or(8).clamp(6, 8),
            options: has_16_bit_types
                .then(|| "-enable-16bit-types".to_owned())
                .into_iter()
                .collect(),
            spirv_options: spirv_options.into_iter().map(String::from).collect(),
            warnings: Messages::default(),
        })
    }

    /// Vulkan has no heaps, so each becomes an array at a binding from `binding` on.
    pub fn place_heaps(&mut self, binding: u32) {
        let heaps = [("ResourceDescriptorHeap", "resource"), ("SamplerDescriptorHeap", "sampler")];
        for ((heap, kind), binding) in heaps.into_iter().zip(binding..=u32::MAX) {
            if self.flat.has_token(|token| token == heap) {
                self.spirv_options.extend([
                    format!("-fvk-bind-{kind}-heap"),
                    binding.to_string(),
                    "0".into(),
                ]);
            }
        }
    }

    pub fn add_spirv_option(&mut self, option: &str) {
        self.spirv_options.push(option.to_owned());
    }

    pub fn into_warnings(self) -> Vec<Problem> {
        self.warnings.warnings
    }

    /// The module for the lowest environment that holds it.
    pub fn spirv(&mut self, source: &Snapshot, entry: &Entry, more_options: &[&str]) -> Outcome {
        let needs_1_4 = entry.is_in_library() || matches!(entry.stage, Stage::Task | Stage::Mesh);
        let mut level = if needs_1_4 { 2 } else { 0 };
        loop {
            let mut options = self.spirv_options.clone();
            options.push(format!("-fspv-target-env={}", ENVIRONMENTS[level]));
            options.extend(more_options.iter().map(|option| option.to_string()));
            let result = self.run(source, entry, options)?;
            let asks_for_more = |error: &Problem| {
                let signs = [
                    "is required for",
                    "SPIR-V version",
                    "SPIR-V 1.",
                    "Vulkan 1.",
                    "target environment",
                ];
                signs.iter().any(|sign| error.message.contains(sign))
            };
            level += 1;
            if level == ENVIRONMENTS.len()
                || !result.as_ref().is_err_and(|it| it.iter().any(asks_for_more))
            {
                return Ok(result);
            }
        }
    }

    /// As [`spirv`](Self::spirv), with fewer of the usual options.
    pub fn spirv_without(&mut self, source: &Snapshot, entry: &Entry, omitted: &[&str]) -> Outcome {
        let kept = self.spirv_options.iter().filter(|it| !omitted.contains(&it.as_str()));
        let kept = kept.cloned().collect();
        let usual = std::mem::replace(&mut self.spirv_options, kept);
        let outcome = self.spirv(source, entry, &[]);
        self.spirv_options = usual;
        outcome
    }

    pub fn dxil(&mut self, source: &Snapshot, entry: &Entry) -> Outcome {
        self.run(source, entry, Vec::new())
    }

    fn run(&mut self, source: &Snapshot, entry: &Entry, options: Vec<String>) -> Outcome {
        // From 6.7 on, a payload must be annotated.
        let is_plain_library =
            entry.is_in_library() && !self.flat.has_token(|it| it == "raypayload");
        let profile =
            format!("{}_6_{}", entry.profile, if is_plain_library { 6 } else { self.model });
        let mut all = vec!["-T", &profile];
        if !entry.is_in_library() {
            all.extend(["-E", &entry.name]);
        }
        all.extend(self.options.iter().chain(&options).map(String::as_str));
        let is_whole = if all.contains(&"-spirv") { check::is_whole } else { is_whole_dxil };
        let compiled = self.tools.compile(Tool::Dxc, FILE, &source.text, &all, is_whole)?;
        let messages = parse(&compiled.log, source);
        if compiled.log.contains("SPIR-V CodeGen not available") {
            return Err(Problem::new(
                "this DXC was built without SPIR-V, as the one in the Windows SDK is",
            )
            .help("set SHADER_DXC to the one in the Vulkan SDK, or to a release of DXC's own"));
        }
        let Some(bytes) = compiled.bytes else {
            return Ok(Err(messages.into_failure(Tool::Dxc, &compiled.log)));
        };
        messages.warnings.into_iter().for_each(|warning| self.warnings.push(false, warning));
        Ok(Ok(bytes))
    }
}

fn parse(log: &str, source: &Snapshot) -> Messages {
    let mut found: Vec<(bool, Problem)> = Vec::new();
    for line in log.lines() {
        let (span, rest) = match position(line) {
            Some((line, Some(column), rest)) => (Some(source.token_at(line, column)), rest),
            Some((line, None, rest)) => (Some(source.line(line)), rest),
            None => (None, line),
        };
        let Some((level, text)) = rest.split_once(": ") else { continue };
        let text = text.trim();
        match (level, span, found.last_mut()) {
            ("error" | "fatal error" | "warning", span, _) if text != "validation errors" => {
                let problem =
                    span.map_or_else(|| Problem::new(text), |span| source.problem(text, span));
                found.push((level != "warning", problem));
            }
            ("note", Some(span), Some((_, last))) if last.labels.len() <= MAX_NOTES => {
                last.labels.push((source.place(span), text.to_owned()));
            }
            _ => {}
        }
    }
    let mut messages = Messages::default();
    found.into_iter().for_each(|(is_error, problem)| messages.push(is_error, problem));
    messages
}

/// Splits `shader.hlsl:4:26: text`, where the column may be missing.
fn position(line: &str) -> Option<(usize, Option<usize>, &str)> {
    let (position, rest) = line.split_once(": ")?;
    let mut numbers =
        position.split_once(FILE)?.1.strip_prefix(':')?.split(':').map(|it| it.parse().ok());
    Some((numbers.next()??, numbers.next().flatten(), rest))
}
