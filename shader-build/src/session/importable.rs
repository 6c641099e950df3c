//! What a file declares by itself, whether or not a shader imports it.
//!
//! A shader holds only what it uses, but a file's module has all of the file's constants, and a
//! library's has every type that another crate may come to import. So each such file is read alone.
//! A header of GLSL, HLSL or Slang is read by way of an empty shader that includes it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use shader_cache::{Hash, Store};
use shader_runtime::Stage;

use super::discover::Candidate;
use super::entries::{self, Summary};
use super::report::Report;
use super::resolved::Resolved;
use super::{file_names, job, keys, pool, variants};
use crate::bindings::FileDeclarations;
use crate::config::Project;
use crate::front::{self, Depth};
use crate::model::diagnostic::{Diagnostic, Level};
use crate::model::interface::Interface;
use crate::model::problem::Problem;
use crate::model::settings::Settings;
use crate::model::shader::{Language, Shader, ShaderFile};
use crate::model::source::{Reader, SourcePath, Sources};
use crate::parallel;
use crate::tools::Tools;
use crate::unit::Input;

/// Of a file with more variants than this, only the first is read alone.
const MAX_VARIANTS: usize = 64;

#[derive(Default)]
pub struct Found {
    pub files: Vec<FileDeclarations>,
    pub diagnostics: Vec<Diagnostic>,
    /// All that was read or looked for.
    pub probed: BTreeSet<PathBuf>,
}

/// `candidates` are all of the project's, and its headers.
pub fn read_all(
    project: &Project,
    candidates: &[Candidate],
    reports: &[Report],
    store: &Store,
    tools: &Tools,
) -> Found {
    let sources = &Sources::default();
    let files = candidates.iter().flat_map(|it| it.files.iter().map(move |file| (it, file)));
    let each = parallel::map(files, |(candidate, (language, file))| {
        let report = reports.binary_search_by(|it| it.name.cmp(&candidate.name));
        let is_shader = report.is_ok_and(|index| reports[index].is_shader());
        let depth = match (language, project.is_library(), is_shader) {
            (Language::Wgsl, false, false) => Depth::Constants,
            (Language::Wgsl, true, false) => Depth::All,
            (Language::Wgsl, true, true) => Depth::Types,
            (Language::Spirv, ..) | (_, false, _) => return None,
            // Beside its stages, a shader may have a header of the same name.
            _ if file.stage.is_some() => return None,
            _ if is_shader && !candidate.is_near_miss && candidate.files.len() == 1 => {
                return None;
            }
            _ => Depth::Types,
        };
        let reader = Reader::new(sources, &candidate.roots, &project.base);
        let alone = Alone { project, candidate, file, reader: &reader, sources, tools, store };
        let mut found = Found::default();
        alone.read(*language, depth, &mut found);
        found.probed.extend(reader.probes().keys().map(|path| candidate.roots.resolve(path)));
        Some(found)
    });
    let mut all = Found::default();
    for mut found in each.into_iter().flatten() {
        all.files.append(&mut found.files);
        all.diagnostics.append(&mut found.diagnostics);
        all.probed.extend(found.probed);
    }
    all
}

struct Alone<'a> {
    project: &'a Project,
    candidate: &'a Candidate,
    file: &'a ShaderFile,
    reader: &'a Reader<'a>,
    sources: &'a Sources,
    tools: &'a Tools,
    store: &'a Store,
}

impl Alone<'_> {
    fn read(&self, language: Language, depth: Depth, found: &mut Found) -> Option<()> {
        let (path, source) = (&self.file.path, self.reader.bytes(&self.file.path).ok()??);
        if depth == Depth::Constants && !source.text().contains("const") {
            return None;
        }
        let language = match self.candidate.is_near_miss {
            true => file_names::language_of_header(&path.relative, source.text())?,
            false => language,
        };
        let resolved = Resolved::new(self.project, self.candidate, language).ok()?;
        let run = resolved.runs().into_iter().next()?;
        let settings = &Settings { required_notes: BTreeSet::new(), ..run.settings.clone() };
        let count = if resolved.variants.len() > MAX_VARIANTS { 1 } else { MAX_VARIANTS };
        for (number, values) in resolved.variants.iter().take(count).enumerate() {
            let Self { file, reader, tools, .. } = *self;
            let (defines, targets) = (&run.defines(values), &run.targets[..]);
            let input = &Input { file, defines, settings, targets, reader, tools };
            let mut interface = match language {
                Language::Wgsl => self.read_wgsl(input, depth, found),
                _ => self.read_header(input, language, found),
            };
            if depth == Depth::Constants {
                interface = Interface { constants: interface.constants, ..Interface::default() };
            }
            if found.files.iter().any(|it| it.shader.interface == interface) {
                continue;
            }
            // Types that rival the first variant's are named after this.
            let name =
                if number == 0 { self.candidate.name.clone() } else { variants::describe(values) };
            let shader = Shader {
                name,
                language,
                files: vec![file.clone()],
                settings: Settings { defines: defines.clone(), ..Settings::default() },
                target_settings: Vec::new(),
                interface,
                interfaces: Vec::new(),
                shapes: None,
                variants: Vec::new(),
                artifacts: Vec::new(),
            };
            found.files.push(FileDeclarations { shader, is_first: number == 0 });
        }
        Some(())
    }

    /// Only a library answers for what no shader uses. Its types outlast an error in a function.
    fn read_wgsl(&self, input: &Input, depth: Depth, found: &mut Found) -> Interface {
        let read = |input: &Input| front::wgsl_declarations(input, depth);
        match self.cached(Language::Wgsl, input, depth, read) {
            Ok(interface) => interface,
            Err(problems) if depth == Depth::All => {
                let diagnose = |it| job::diagnose(Level::Error, it, self.candidate, self.reader);
                found.diagnostics.extend(problems.into_iter().map(diagnose));
                self.read_wgsl(input, Depth::Types, found)
            }
            Err(_) => Interface::default(),
        }
    }

    /// Many a header compiles only after another, or in one stage. That is no error, and it then has
    /// only the types that the library's shaders give it.
    fn read_header(&self, input: &Input, language: Language, found: &mut Found) -> Interface {
        let read = |input: &Input| {
            for stage in [Stage::Fragment, Stage::Compute] {
                let Some(file) = self.includer(language, stage) else { continue };
                let input = Input { file: &file, ..*input };
                match front::compile(language, std::slice::from_ref(&file), &input) {
                    Ok(unit) => return Ok(declared_in(unit.interface, &self.file.path)),
                    Err(problems) if problems.iter().all(|it| it.labels.is_empty()) => {
                        return Err(problems);
                    }
                    Err(_) => {}
                }
            }
            Ok(Interface::default())
        };
        // The cache key covers these too.
        [Stage::Fragment, Stage::Compute]
            .into_iter()
            .for_each(|it| _ = self.includer(language, it));
        self.cached(language, input, Depth::Types, read).unwrap_or_else(|problems| {
            let file = self.reader.display(&self.file.path);
            found.diagnostics.extend(problems.into_iter().take(1).map(|mut problem| {
                problem.message = format!("{file} has no Rust types: {}", problem.message);
                Diagnostic::unplaced(Level::Warning, problem)
            }));
            Interface::default()
        })
    }

    /// An empty shader that includes the header, and that only this build's readers see.
    fn includer(&self, language: Language, stage: Stage) -> Option<ShaderFile> {
        let SourcePath { root, relative } = &self.file.path;
        let name =
            relative.rsplit('/').next().filter(|it| !it.contains(['"', '\\', '\n', '\r']))?;
        let threads = if stage == Stage::Compute { "[numthreads(1, 1, 1)]" } else { "" };
        let text = match language {
            Language::Glsl => format!("#version 460\n#include \"{name}\"\nvoid main() {{}}\n"),
            Language::Hlsl => format!("#include \"{name}\"\n{threads} void main() {{}}\n"),
            _ => format!("import \"{name}\";\n[shader(\"{stage}\")] {threads} void main() {{}}\n"),
        };
        let folder = &relative[..relative.len() - name.len()];
        let path = SourcePath::new(root.clone(), format!("{folder}alone-{stage}-{name}"));
        self.sources.invent(self.candidate.roots.resolve(&path), text).ok()?;
        Some(ShaderFile { path, stage: Some(stage), entry_point: None })
    }

    fn cached(
        &self,
        language: Language,
        input: &Input,
        depth: Depth,
        read: impl FnOnce(&Input) -> Result<Interface, Vec<Problem>>,
    ) -> Result<Interface, Vec<Problem>> {
        // What the cache remembers of one variant must not hold the files of another.
        let reader = &self.reader.fresh();
        let input = &Input { reader, ..*input };
        let hash = reader.bytes(&self.file.path)?.map(|it| it.hash).unwrap_or_default();
        let tool = front::tool(language).map(|it| self.tools.version(it)).transpose()?;
        let key = keys::source(language, &[(self.file, hash)], input, tool.as_deref());
        let key = keys::of("declarations", &(key, depth));
        let known = entries::find_summary(&|key| self.store.get_local(key), &key, reader);
        let result = known.map(|summary| Ok(summary.interface)).unwrap_or_else(|| {
            let interface = pool::guarded(|| read(input))?;
            let summary = Summary { interface, fingerprint: Hash::default(), warnings: Vec::new() };
            entries::store_summary(
                self.store,
                &key,
                &summary,
                std::slice::from_ref(self.file),
                reader,
            );
            Ok(summary.interface)
        });
        reader.probes().keys().for_each(|path| _ = self.reader.bytes(path));
        result
    }
}

fn declared_in(mut interface: Interface, file: &SourcePath) -> Interface {
    interface.resources.retain(|it| it.shared_group && it.declaration.place.file == *file);
    interface.constants.retain(|it| it.declaration.place.file == *file);
    let Interface { resources, constants, structs, .. } = interface;
    Interface { resources, constants, structs, ..Interface::default() }
}
