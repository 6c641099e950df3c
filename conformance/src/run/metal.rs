//! Runs `msl` as C++, over the library in `test-kit/metal`. Compiling it is also its validation.
//!
//! Most of clang's time goes to the library's templates, so a batch of artifacts becomes one
//! program, with a namespace for each.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use shader_runtime::{SlotClass, SlotRole};
use test_kit::metal;

use super::{Artifact, Outcome};

/// The declared bindings of the buffers that the program is given. The buffer of sizes follows them.
const BINDINGS: [u32; 3] = [0, 1, 2];

pub fn run(artifacts: &[&Artifact]) -> Vec<Outcome> {
    let folder = tempfile::tempdir().unwrap();
    let mut outcomes = vec![None; artifacts.len()];
    let mut batch = Vec::new();
    for (index, artifact) in artifacts.iter().enumerate() {
        match as_cpp(artifact) {
            Ok(text) => {
                fs::write(folder.path().join(file_name(index)), text).unwrap();
                batch.push(index);
            }
            Err(reason) => outcomes[index] = Some(Outcome::Failed(reason)),
        }
    }
    let mut batches = Vec::from_iter((!batch.is_empty()).then_some(batch));
    while let Some(batch) = batches.pop() {
        let program = folder.path().join("program");
        match (link(&batch, &program), &batch[..]) {
            (Ok(()), _) => {
                for (kernel, &index) in (0..).zip(&batch) {
                    outcomes[index] = Some(dispatch(&program, kernel, artifacts[index]));
                }
            }
            (Err(said), &[index]) => outcomes[index] = Some(Outcome::Failed(said)),
            (Err(said), _) => {
                // An error can spill into the next file, so each that is blamed is tried alone.
                let is_blamed = |index: &usize| said.contains(&file_name(*index));
                let is_anyone_blamed = batch.iter().any(is_blamed);
                let (alone, rest): (Vec<_>, _) =
                    batch.iter().partition(|it| is_blamed(it) || !is_anyone_blamed);
                batches.extend(alone.into_iter().map(|index| vec![index]).chain([rest]));
            }
        }
        batches.retain(|batch| !batch.is_empty());
    }
    outcomes.into_iter().map(|it| it.expect("each is in a batch that ends")).collect()
}

fn file_name(index: usize) -> String {
    format!("shader{index}.metal")
}

fn link(batch: &[usize], program: &Path) -> Result<(), String> {
    let (mut text, mut kernels) = (String::new(), String::new());
    for &index in batch {
        _ = writeln!(text, "namespace __shader{index} {{\n#include \"{}\"\n}}", file_name(index));
        _ = write!(kernels, "__shader{index}::__call, ");
    }
    _ = writeln!(text, "void (*const __cpu::kernels[])() = {{{kernels}}};");
    let source = program.with_extension("cpp");
    fs::write(&source, text).unwrap();
    metal::link(&source, program)
}

/// The artifact, line for line, and then a function that calls its kernel.
fn as_cpp(artifact: &Artifact) -> Result<String, String> {
    let text = metal::without_address_spaces(&artifact.file.text());
    let head = format!("kernel void {}(\n", artifact.entry.name);
    let (_, rest) = text.split_once(&head).ok_or("the kernel is not there")?;
    let parameters = rest.lines().take_while(|line| !line.starts_with(')'));
    let arguments = parameters.filter(|it| !it.trim().is_empty()).map(|it| argument(it, artifact));
    let arguments = arguments.collect::<Result<Vec<_>, _>>()?.join(", ");
    let lines: Vec<_> = text.lines().map(line_as_cpp).collect();
    Ok(format!("{}\nvoid __call() {{ {}({arguments}); }}\n", lines.join("\n"), artifact.entry.name))
}

fn line_as_cpp(line: &str) -> String {
    // A runtime-sized array, which the sanitizer would hold to its one element. Guard pages end it.
    if let Some(start) = line.strip_suffix("[1];").filter(|it| it.starts_with("typedef ")) {
        return format!("{start}[1 << 20];");
    }
    let declaration = line.strip_prefix("    threadgroup ").filter(|it| it.ends_with(';'));
    let Some(declaration) = declaration.filter(|it| !it.contains(['&', '='])) else {
        return line.to_owned();
    };
    let name = declaration.split([' ', '[', ';']).nth(1).unwrap_or_default();
    format!("    static {declaration} __cpu::share(&{name}, sizeof {name});")
}

/// What Metal would pass for a parameter, if an engine had bound what the slots say.
fn argument(parameter: &str, artifact: &Artifact) -> Result<String, String> {
    let attribute = parameter.split_once("[[").and_then(|(_, it)| it.strip_suffix("]]"));
    let attribute = attribute.ok_or_else(|| format!("nothing is bound to `{parameter}`"))?;
    let Some(index) = attribute.strip_prefix("buffer(").and_then(|it| it.strip_suffix(')')) else {
        return Ok(format!("__cpu::Argument{{&__cpu::current().{attribute}}}"));
    };
    let mut slots = artifact.file.usage.slots.iter();
    let slot = slots.find(|it| it.class == SlotClass::Buffer && it.index.to_string() == index);
    match slot.map(|slot| (slot.role, slot.resource)) {
        Some((SlotRole::Resource, Some((0, binding)))) => Ok(format!("__cpu::buffer({binding})")),
        Some((SlotRole::BufferSizes, _)) => Ok(format!("__cpu::buffer({})", BINDINGS.len())),
        _ => Err(format!("no slot of the case is for `{parameter}`")),
    }
}

fn buffer_sizes(artifact: &Artifact) -> Vec<u32> {
    let mut sizes = Vec::new();
    for slot in &artifact.file.usage.slots {
        if let (SlotRole::BufferSize, Some((_, binding))) = (slot.role, slot.resource) {
            sizes.resize(sizes.len().max(slot.index as usize + 1), 0);
            sizes[slot.index as usize] = size_of_val(&artifact.case.words(binding)[..]) as u32;
        }
    }
    sizes
}

fn dispatch(program: &Path, kernel: u32, artifact: &Artifact) -> Outcome {
    let mut buffers = BINDINGS.map(|binding| artifact.case.words(binding)).to_vec();
    buffers.push(buffer_sizes(artifact));
    let mut input = vec![kernel];
    input.extend(artifact.entry.workgroup_size.into_iter().chain(artifact.case.workgroups));
    input.push(buffers.len() as u32);
    for words in buffers {
        input.push(words.len() as u32);
        input.extend(words);
    }
    let path = program.with_extension("input");
    fs::write(&path, bytemuck::cast_slice(&input)).unwrap();
    let output = Command::new(program).stdin(fs::File::open(path).unwrap()).output().unwrap();
    match output.status.success() {
        true => Outcome::Ran(bytemuck::pod_collect_to_vec(&output.stdout)),
        false => {
            Outcome::Failed(format!("{}{}", String::from_utf8_lossy(&output.stderr), output.status))
        }
    }
}
