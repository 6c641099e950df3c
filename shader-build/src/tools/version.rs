//! A compiler's version, as it stands in cache keys.

use std::process::Output;

use shader_cache::Hash;

use super::tool::Tool;

/// Those that make it print its version. slangc also says whether it can optimize SPIR-V.
pub fn arguments(tool: Tool) -> &'static [&'static str] {
    if tool == Tool::Slangc { &["-v", "-spirv-opt-version"] } else { &["--version"] }
}

/// The version that it printed and, on a line each below, a digest of the scripts around it.
pub fn for_keys(tool: Tool, output: &Output, scripts: &[Vec<u8>]) -> Option<String> {
    // These two print it as a message.
    let is_logged = matches!(tool, Tool::SpirvOpt | Tool::Slangc) && output.stdout.is_empty();
    let printed = if is_logged { &output.stderr } else { &output.stdout };
    let printed = String::from_utf8_lossy(printed).trim().replace('\r', "");
    (output.status.success() && !printed.is_empty()).then_some(())?;
    let version = if tool == Tool::Dxc { portable_dxc(&printed) } else { printed };
    Some(scripts.iter().fold(version, |version, text| format!("{version}\n{}", Hash::of(text))))
}

/// DXC's `--version`, less all that differs between the Linux and Windows builds of one commit.
/// The result starts as DXC's own does, with `: 1.8` after a name.
fn portable_dxc(printed: &str) -> String {
    let shorten = || {
        let (_, rest) = printed.split_once(": ")?;
        // The version of the validator, `dxil.dll` or `libdxil.so`, may follow.
        let (compiler, validator) = rest.split_once("dxil.").unwrap_or((rest, ""));
        let is_commit = |word: &&str| {
            word.len() >= 8
                && word.bytes().all(|byte| byte.is_ascii_hexdigit())
                && word.bytes().any(|byte| byte != b'0')
        };
        let commit = compiler.split(|c: char| !c.is_ascii_alphanumeric()).find(is_commit)?;
        let release = release_of(compiler)?;
        let validator = validator.split_once(": ").and_then(|(_, it)| release_of(it));
        Some(format!("DXC: {release} {} for {}", &commit[..8], validator.unwrap_or(release)))
    };
    // With no commit, only the whole text tells one build from another.
    shorten().unwrap_or_else(|| printed.to_owned())
}

fn release_of(text: &str) -> Option<&str> {
    text.split(|c: char| !c.is_ascii_digit() && c != '.').next().filter(|it| !it.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn builds_of_one_commit_agree_and_no_others() {
        let groups: &[&[&str]] = &[
            &[
                "dxcompiler.dll: 1.8 - 1.8.2502.8 (b4711839)",
                "dxcompiler.dll: 1.8 - 1.8.2502.8 (b4711839e); dxil.dll: 1.8(1.8.2502.8)",
                "libdxcompiler.so: 1.8(dev;4820-b4711839); libdxil.so: 1.8",
                "libdxcompiler.dylib: 1.8(dev;1-b4711839)",
            ],
            &[
                "dxcompiler.dll: 1.9(5512-01b62ad4)(1.9.2609.5) - 1.9.2609.5 (01b62ad47)",
                "libdxcompiler.so: 1.9(5512-01b62ad4)(1.9.2609.5)",
            ],
            &["libdxcompiler.so: 1.8(dev;4820-b471183a)"],
            &["libdxcompiler.so: 1.9(dev;4820-b4711839)"],
            &["libdxcompiler.so: 1.8(dev;4820-b4711839); libdxil.so: 1.7"],
            &["dxcompiler.dll: 1.8 - 1.8.0.4739"],
            &["dxcompiler.dll: 1.8 - 1.8.0.4740"],
            &["libdxcompiler.so: 1.8(dev;1-00000000)"],
            &["libdxcompiler.so: 1.8(dev;2-00000000)"],
        ];
        let all = || groups.iter().enumerate().flat_map(|(n, it)| it.iter().map(move |v| (n, v)));
        for ((group, a), (other, b)) in all().flat_map(|a| all().map(move |b| (a, b))) {
            assert_eq!(portable_dxc(a) == portable_dxc(b), group == other, "{a} and {b}");
        }
    }
}
