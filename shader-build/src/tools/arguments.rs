//! The user's own arguments for a compiler: `dxc-args`, `glslang-args` and `slangc-args`.
//!
//! The build writes includes and defines into the text itself, so `-I` and `-D` are taken out and
//! never reach the compiler. An option that would change which files it reads or writes is refused.

use crate::model::problem::Problem;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arguments {
    /// Each macro with its text.
    pub defines: Vec<(String, String)>,
    /// The packages that `-I` names.
    pub folders: Vec<String>,
    /// Each of the other options, followed by its values.
    pub options: Vec<Vec<String>>,
}

const FILES: &str = "the build chooses the files that the compiler reads and writes";
const NO_CODE: &str = "the compiler would not write the code that the build expects";
const LOG: &str = "the build could no longer read what the compiler prints";
const STAGE: &str =
    "the stage and the entry point come from the file's name, `files` or `entry-points`";

/// How the names start that are refused, with the reason. A name that ends in a space is whole.
#[rustfmt::skip]
const DXC_REFUSES: &[(&[&str], &str)] = &[
    (&["-T"], "the stage comes from the file's name, `files` or `entry-points`, and the model from `shader-model`"),
    (&["-E", "-exports ", "-fspv-entrypoint-name"], STAGE),
    (&["-spirv ", "-metal "], "`targets` chooses the format"),
    (&["-F", "-M", "-Vn", "-o ", "-include", "-imacros", "-working-directory", "-external",
       "-setrootsignature", "-verifyrootsignature", "-setprivate", "-getprivate",
       "-import-binding-table", "-ftime-trace"], FILES),
    (&["-P", "-dumpbin ", "-link ", "-recompile ", "-extractrootsignature ", "-ast-dump", "-Odump ",
       "-fcgl ", "-verify", "-skip-serialization ", "-help", "--help", "--version ", "-? "], NO_CODE),
    (&["-Cc ", "-Ni ", "-No ", "-Lx ", "-encoding ", "-fdiagnostics-format", "-fdiagnostics-color"], LOG),
    (&["-no-legacy-cbuf-layout ", "-not_use_legacy_cbuf_load "], "Direct3D has only one layout for constant buffers"),
];

#[rustfmt::skip]
const GLSLANG_REFUSES: &[(&[&str], &str)] = &[
    (&["-S "], STAGE),
    (&["-D ", "-G", "--client "], "glslang compiles only GLSL for Vulkan here"),
    (&["-o ", "--stdin ", "--depfile "], FILES),
    (&["-E ", "-c ", "-x ", "--vn ", "--variable-name ", "--no-link ", "-h ", "--help ", "-v ",
       "--version ", "-dump"], NO_CODE),
    (&["-s ", "-H ", "-i ", "-q ", "--spirv-dis ", "--absolute-path "], LOG),
];

#[rustfmt::skip]
const SLANGC_REFUSES: &[(&[&str], &str)] = &[
    (&["-entry ", "-stage ", "-specialize "], STAGE),
    (&["-target ", "-emit-spirv-via-glsl ", "-emit-cpu-", "-pass-through "], "`targets` chooses the format"),
    (&["-o ", "-depfile ", "-reflection-json ", "-r ", "-- ", "- ", "-lang ", "-module-name ", "-file-system ",
       "-load-", "-save-", "-extract-", "-repro-", "-spirv-core-grammar ", "-trace-", "-coverage-", "-X",
       "-separate-debug-info"], FILES),
    (&["-E ", "-output-", "-no-codegen ", "-skip-codegen ", "-emit-ir ", "-source-embed-", "-compile-core-module ",
       "-get-", "-doc ", "-h ", "-help", "--help ", "-v ", "-version "], NO_CODE),
    (&["-dump-", "-diagnostic-color ", "-verbose-paths "], LOG),
    (&["-g ", "-g1 ", "-g2 ", "-g3 ", "-gminimal ", "-gstandard ", "-gmaximal ", "-debug-info-include-source "],
     "the artifact would name a temporary folder, so set `debug-info` instead"),
];

fn slangc_values(name: &str) -> usize {
    #[rustfmt::skip]
    const ONE: &[&str] = &[
        "-D", "-I", "-profile", "-capability", "-std", "-warnings-as-errors", "-warnings-disable",
        "-conformance", "-fp-mode", "-floating-point-mode", "-denorm-mode-fp16", "-denorm-mode-fp32",
        "-denorm-mode-fp64", "-line-directive-mode", "-bindless-space-index",
        "-spirv-resource-heap-stride", "-spirv-sampler-heap-stride",
    ];
    match name {
        "-fvk-b-shift" | "-fvk-t-shift" | "-fvk-s-shift" | "-fvk-u-shift" | "-fvk-bind-globals" => {
            2
        }
        _ => ONE.contains(&name).into(),
    }
}

/// How many of the next words are the option's values.
fn dxc_values(name: &str) -> usize {
    #[rustfmt::skip]
    const ONE: &[&str] = &[
        "-D", "-I", "-HV", "-denorm", "-rootsig-define", "-force-rootsig-ver", "-force_rootsig_ver",
        "-auto-binding-space", "-default-linkage", "-validator-version", "-select-validator",
        "-opt-enable", "-opt-disable", "-precise-output", "-binding-table-define", "-fspv-max-id",
        "-memdep-block-scan-limit", "-ignore-semdef", "-override-semdef",
    ];
    match name {
        "-fvk-bind-register" | "-vkbr" => 4,
        "-fvk-b-shift" | "-fvk-t-shift" | "-fvk-s-shift" | "-fvk-u-shift" | "-opt-select" => 2,
        _ if name.starts_with("-fvk-bind-") => 2,
        _ => ONE.contains(&name).into(),
    }
}

impl Arguments {
    pub fn of_dxc(words: &[String]) -> Result<Self, Problem> {
        let (mut arguments, mut rest) = (Self::default(), words);
        while let Some(word) = rest.split_off_first() {
            let name = word.strip_prefix('/').map_or(word.clone(), |name| format!("-{name}"));
            check("dxc-args", word, &name, DXC_REFUSES)?;
            let values = rest.split_off(..dxc_values(&name));
            let values = values.ok_or_else(|| refuse("dxc-args", word, "it lacks a value"))?;
            arguments.add(name, values);
        }
        Ok(arguments)
    }

    pub fn of_glslang(words: &[String]) -> Result<Self, Problem> {
        #[rustfmt::skip]
        const TEXTS: &[&str] = &[
            "--D", "--define-macro", "--U", "--undef-macro", "--P", "--preamble-text", "--target-env",
        ];
        let (mut arguments, mut rest) = (Self::default(), words);
        while let Some(word) = rest.split_off_first() {
            check("glslang-args", word, word, GLSLANG_REFUSES)?;
            // Its other values are names and numbers, while a file has an extension.
            let is_value = |it: &&String| !it.starts_with('-') && !it.contains('.');
            let is_text = word == "-I" || TEXTS.contains(&word.as_str());
            let count = if is_text { 1 } else { rest.iter().take_while(is_value).count() };
            let values = rest.split_off(..count);
            let values = values.ok_or_else(|| refuse("glslang-args", word, "it lacks a value"))?;
            match (word.as_str(), word.strip_prefix("-U").filter(|it| !it.is_empty())) {
                ("--D" | "--define-macro", _) => arguments.add("-D".into(), values),
                ("--U" | "--undef-macro", _) => arguments.defines.retain(|it| it.0 != values[0]),
                (_, Some(name)) => arguments.defines.retain(|it| it.0 != name),
                _ => arguments.add(word.clone(), values),
            }
        }
        Ok(arguments)
    }

    pub fn of_slangc(words: &[String]) -> Result<Self, Problem> {
        let (mut arguments, mut rest) = (Self::default(), words);
        while let Some(word) = rest.split_off_first() {
            check("slangc-args", word, word, SLANGC_REFUSES)?;
            let values = rest.split_off(..slangc_values(word));
            let values = values.ok_or_else(|| refuse("slangc-args", word, "it lacks a value"))?;
            // Where the others make a macro with no value 1, slangc makes it empty.
            let is_bare =
                word.starts_with("-D") && !(word.clone() + &values.concat()).contains('=');
            arguments.add(
                word.clone(),
                &[values, &Vec::from_iter(is_bare.then(|| "=".into()))].concat(),
            );
        }
        Ok(arguments)
    }

    fn add(&mut self, name: String, values: &[String]) {
        let value = |option| Some([name.strip_prefix(option)?, &values.concat()].concat());
        if let Some(define) = value("-D") {
            let (name, text) = define.split_once('=').unwrap_or((&define, "1"));
            self.defines.push((name.to_owned(), text.to_owned()));
        } else if let Some(folder) = value("-I") {
            self.folders.push(folder);
        } else {
            self.options.push([&[name], values].concat());
        }
    }

    /// Whether the name of an option starts with one of `starts`.
    pub fn has(&self, starts: &[&str]) -> bool {
        !self.only(starts).is_empty()
    }

    /// The words of the options whose names start with one of `starts`.
    pub fn only(&self, starts: &[&str]) -> Vec<String> {
        self.words(|name| starts.iter().any(|start| name.starts_with(start)))
    }

    /// The words of the other options.
    pub fn without(&self, starts: &[&str]) -> Vec<String> {
        self.words(|name| !starts.iter().any(|start| name.starts_with(start)))
    }

    fn words(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        self.options.iter().filter(|option| is_wanted(&option[0])).flatten().cloned().collect()
    }
}

fn check(key: &str, word: &str, name: &str, refused: &[(&[&str], &str)]) -> Result<(), Problem> {
    if !name.starts_with('-') {
        return Err(refuse(key, word, "it is no option, and no value of the one before it"));
    } else if name.contains(' ') && !["-D", "-I", "-P"].iter().any(|it| name.starts_with(it)) {
        return Err(refuse(key, word, "an option and each of its values are strings of their own"));
    }
    let ended = format!("{name} ");
    let found = refused.iter().find(|(starts, _)| starts.iter().any(|it| ended.starts_with(it)));
    found.map_or(Ok(()), |(_, reason)| Err(refuse(key, word, reason)))
}

fn refuse(key: &str, word: &str, reason: &str) -> Problem {
    Problem::new(format!("`{key}` cannot hold `{word}`: {reason}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<String> {
        line.split(' ').map(String::from).collect()
    }

    #[test]
    fn defines_and_folders_are_taken_out() {
        let dxc = Arguments::of_dxc(&words("/Zpr -D A=2 -DB -I lib -fvk-t-shift 5 all -HV 2018"));
        let glslang = words("-DA=2 --D B -DC -UC -Ilib --target-env vulkan1.2 --sib frag 3 -Os");
        for (found, options) in [
            (dxc, "-Zpr -fvk-t-shift 5 all -HV 2018"),
            (Arguments::of_glslang(&glslang), "--target-env vulkan1.2 --sib frag 3 -Os"),
        ] {
            let found = found.unwrap();
            assert_eq!(found.defines, [("A".into(), "2".into()), ("B".into(), "1".into())]);
            assert_eq!((&found.folders, found.without(&[])), (&words("lib"), words(options)));
        }
    }

    #[test]
    fn what_would_break_the_build_is_refused_by_name() {
        for word in
            ["-Fo", "/Fhx.h", "-Tps_6_0", "-E", "-spirv", "-P", "other.hlsl", "@more", "-HV"]
        {
            let problem = Arguments::of_dxc(&words(&format!("-O3 {word}"))).unwrap_err();
            assert!(problem.message.contains(&format!("`{word}`")), "{problem:?}");
        }
        for word in ["-o", "-target", "-entry", "-g2", "-depfile", "other.slang", "-profile"] {
            let problem = Arguments::of_slangc(&words(&format!("-O2 {word}"))).unwrap_err();
            assert!(problem.message.contains(&format!("`{word}`")), "{problem:?}");
        }
        for word in ["-o", "-D", "-G100", "--vn", "other.frag", "--target-env"] {
            let problem = Arguments::of_glslang(&words(&format!("-Os {word}"))).unwrap_err();
            assert!(problem.message.contains(&format!("`{word}`")), "{problem:?}");
        }
    }
}
