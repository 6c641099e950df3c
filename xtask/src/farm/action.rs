//! A batch of runs as one action: a shell script, its input files, and what it leaves.
//!
//! The script first has the worker's compiler print its version, and then makes each run in a folder
//! of its own. So the version that is checked is that of the very program which compiled.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;
use std::process::{ExitStatus, Output};
use std::sync::Arc;

use bazel_remote_apis::build::bazel::remote::execution::v2::command::EnvironmentVariable;
use bazel_remote_apis::build::bazel::remote::execution::v2::{
    Action, Command, Digest, Directory, DirectoryNode, FileNode,
};
use shader_build::session::plumbing::{Compiler, Finished, Invocation};

use super::blobs::Blobs;
use super::connection::Fault;
use super::settings::Settings;

/// Some workers make the root of the inputs the root of the file system, so all lies under this.
const FOLDER: &str = "work";
const SCRIPT: &str = "run.sh";
const USUAL_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// How the script ends if it finds no compiler that runs.
const NO_COMPILER: i32 = 97;

pub struct Run {
    pub compiler: Arc<Compiler>,
    pub invocation: Invocation,
}

/// One word of a shell, whatever it holds.
fn quote(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// The runs all have one compiler.
fn script(runs: &[Arc<Run>]) -> String {
    let compiler = &runs[0].compiler;
    let own = compiler.program.file_name().unwrap_or_default().to_string_lossy();
    let (own, usual) = (quote(&own), compiler.tool.name().to_lowercase());
    let version = compiler.version_arguments().join(" ");
    let mut script = format!(
        "exec </dev/null\n\
         program=$(command -v {own} || command -v {usual}) || exit {NO_COMPILER}\n\
         \"$program\" {version} >version.out 2>version.err || exit {NO_COMPILER}\n\
         if [ \"$(head -c 2 \"$program\")\" = '#!' ]; then cat \"$program\" >script.0; fi\n"
    );
    for (number, path) in (1..).zip(&compiler.further_scripts) {
        _ = writeln!(script, "cat {} >script.{number}", quote(&path.to_string_lossy()));
    }
    for (number, run) in runs.iter().enumerate() {
        let arguments =
            Vec::from_iter(run.invocation.arguments.iter().map(|it| quote(it))).join(" ");
        _ = writeln!(
            script,
            "(cd {number} && exec \"$program\" {arguments}) >{number}.out 2>{number}.err"
        );
        script += "echo $? >>statuses\n";
    }
    script
}

fn script_files(compiler: &Compiler) -> impl Iterator<Item = String> {
    (0..=compiler.further_scripts.len()).map(|number| format!("script.{number}"))
}

/// Adds the action and all that it needs to `blobs`.
pub fn build(runs: &[Arc<Run>], settings: &Settings, blobs: &mut Blobs) -> Option<Digest> {
    let compiler = &runs[0].compiler;
    let mut files = vec![(format!("{FOLDER}/{SCRIPT}"), blobs.add(script(runs).into()))];
    let mut output_paths = Vec::from(["statuses", "version.out", "version.err"].map(String::from));
    output_paths.extend(script_files(compiler));
    for (number, run) in runs.iter().enumerate() {
        let inputs = run.invocation.inputs.iter();
        files.extend(
            inputs.map(|(name, it)| (format!("{FOLDER}/{number}/{name}"), blobs.add(it.clone()))),
        );
        output_paths.extend(run.invocation.outputs.iter().map(|name| format!("{number}/{name}")));
        output_paths.extend([format!("{number}.out"), format!("{number}.err")]);
    }
    output_paths.sort();
    // Workers that are set up as this machine is have the compiler where it has.
    let beside =
        compiler.program.parent().and_then(|it| it.to_str()).filter(|it| !it.contains(':'));
    let folders = settings.path.as_deref().or(beside).into_iter().chain([USUAL_PATH]);
    let path =
        EnvironmentVariable { name: "PATH".into(), value: Vec::from_iter(folders).join(":") };
    let platform = Some(settings.platform.clone());
    #[expect(deprecated, reason = "servers before version 2.2 of the API look only here")]
    let command = Command {
        arguments: vec!["/bin/sh".into(), SCRIPT.into()],
        environment_variables: vec![path],
        output_paths,
        platform: platform.clone(),
        working_directory: FOLDER.into(),
        ..Default::default()
    };
    let action = Action {
        command_digest: blobs.add_message(&command),
        input_root_digest: directory(files.iter().map(|(name, it)| (&**name, it)).collect(), blobs),
        // The action does not name the worker's compiler, so its result may be that of a wrong one.
        do_not_cache: true,
        platform,
        ..Default::default()
    };
    blobs.add_message(&action)
}

/// The API wants the names in a folder sorted.
fn directory(files: BTreeMap<&str, &Option<Digest>>, blobs: &mut Blobs) -> Option<Digest> {
    let (mut own, mut folders) = (Directory::default(), BTreeMap::<_, BTreeMap<_, _>>::new());
    for (path, digest) in files {
        match path.split_once('/') {
            Some((folder, rest)) => _ = folders.entry(folder).or_default().insert(rest, digest),
            None => own.files.push(FileNode {
                name: path.into(),
                digest: digest.clone(),
                ..Default::default()
            }),
        }
    }
    for (name, files) in folders {
        own.directories.push(DirectoryNode { name: name.into(), digest: directory(files, blobs) });
    }
    blobs.add_message(&own)
}

fn exit_status(code: u8) -> ExitStatus {
    #[cfg(unix)]
    return std::os::unix::process::ExitStatusExt::from_raw(i32::from(code) << 8);
    #[cfg(windows)]
    return std::os::windows::process::ExitStatusExt::from_raw(code.into());
}

/// What became of each run, from how the script ended and the files that it left.
pub fn read(
    runs: &[Arc<Run>],
    exit_code: i32,
    mut files: HashMap<String, Vec<u8>>,
) -> Result<Vec<Finished>, Fault> {
    let (compiler, name) = (&runs[0].compiler, runs[0].compiler.tool.name());
    if exit_code == NO_COMPILER {
        let help = "SHADER_REMOTE_PATH gives the folders to look in";
        return Err(Fault::new(format!("a worker has no {name} that runs; {help}")));
    }
    let cut_short = || Fault::new("a worker did not finish an action");
    let statuses = files.remove("statuses").filter(|_| exit_code == 0).ok_or_else(cut_short)?;
    let statuses: Vec<u8> =
        String::from_utf8_lossy(&statuses).lines().flat_map(str::parse::<u8>).collect();
    let scripts: Vec<_> = script_files(compiler).filter_map(|it| files.remove(&it)).collect();
    let process = |files: &mut HashMap<_, _>, name: &str, code| {
        let [stdout, stderr] = ["out", "err"].map(|it| files.remove(&format!("{name}.{it}")));
        Some(Output { status: exit_status(code), stdout: stdout?, stderr: stderr? })
    };
    if !compiler.is_same_as(&process(&mut files, "version", 0).ok_or_else(cut_short)?, &scripts) {
        let what = "another version, or another script around it, than this machine's";
        return Err(Fault::new(format!("a worker's {name} has {what}")));
    }
    let finished = runs.iter().enumerate().map(|(number, run)| {
        let process = process(&mut files, &number.to_string(), *statuses.get(number)?)?;
        let outputs = run.invocation.outputs.iter();
        let written = outputs.map(|name| files.remove(&format!("{number}/{name}"))).collect();
        Some(Finished { process, written })
    });
    finished.collect::<Option<_>>().ok_or_else(cut_short)
}
