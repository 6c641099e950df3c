//! The command line against naga, against `stat`, and against itself.

use std::fs;
use std::path::PathBuf;

use crate::measure::{self, Goal, compare, medians, row, show, time};
use crate::scratch::{FIVE_TARGETS, Scratch, THREADS, files};
use crate::{Result, bare, generate};

/// A workstation's threads.
const MANY_THREADS: usize = 16;

fn time_bare(scratch: &Scratch, sources: &[PathBuf], round: usize) -> Result<f64> {
    time(|| bare::in_process(sources, &scratch.path(&format!("bare{round}"))))
}

/// `sources` are the same shaders as plain WGSL, since naga reads no imports.
fn against_naga(title: &str, scratch: &Scratch, sources: &[PathBuf], rounds: usize) -> Result<f64> {
    let [ours, bare] = medians(rounds, |round| {
        Ok([scratch.time_build(&format!("out{round}"))?, time_bare(scratch, sources, round)?])
    })?;
    let [looped] = medians(rounds / 4, |round| {
        Ok([time(|| bare::program_loop(sources, &scratch.path(&format!("loop{round}"))))?])
    })?;
    compare(&format!("cold, {title}"), ours, ("a loop of `naga`", looped), Goal::TimesAsFast(25.0));
    compare(
        &format!("cold, {title}"),
        ours,
        ("bare naga ÷ 2", bare / THREADS as f64),
        Goal::TimesTheTime(1.25),
    );
    Ok(ours)
}

/// The corpus's plain WGSL that needs no define, and that both we and bare naga can write for all
/// five targets.
pub fn corpus() -> Result {
    let corpus = PathBuf::from(
        std::env::var_os("SHADER_CORPUS").ok_or("run `. \"$(scripts/install-tools)\"` first")?,
    );
    let rows = include_str!("../../scripts/corpus/shaders.tsv").lines();
    let scratch = Scratch::new(FIVE_TARGETS)?;
    for name in rows.filter_map(|row| row.trim_end().strip_suffix("\twgsl\tnaga")) {
        let copy = [scratch.path("shaders").join(name.replace('/', "-"))];
        fs::copy(corpus.join(name), &copy[0])?;
        let trial = scratch.path("trial-naga");
        let tried =
            scratch.build_on(THREADS, "trial").and_then(|_| bare::in_process(&copy, &trial));
        if tried.and_then(|()| bare::program_loop(&copy, &trial)).is_err() {
            eprintln!("left out: {name}");
            fs::remove_file(&copy[0])?;
        }
    }
    let sources = files(&scratch.path("shaders"));
    let cold = against_naga(
        &format!("the corpus's {} plain WGSL", sources.len()),
        &scratch,
        &sources,
        21,
    )?;
    scratch.settle("out0")?;
    let [warm] = medians(21, |_| Ok([scratch.time_build("out0")?]))?;
    println!(
        "| nothing changed, the same | {} | cold: {} | {:.1}× as fast | |",
        show(warm),
        show(cold),
        cold / warm
    );
    Ok(())
}

pub fn cold() -> Result {
    let scratch = Scratch::generated(1000)?;
    scratch.time_build("linked")?;
    let sources = files(&scratch.path("linked/wgsl"));
    against_naga("1,000 with imports", &scratch, &sources, 7)?;
    if std::thread::available_parallelism()?.get() >= MANY_THREADS {
        let [ours, bare] = medians(7, |round| {
            let ours = time(|| scratch.build_on(MANY_THREADS, &format!("many{round}")).map(drop))?;
            Ok([ours, time_bare(&scratch, &sources, 7 + round)? / MANY_THREADS as f64])
        })?;
        compare("the same, on 16 threads", ours, ("bare naga ÷ 16", bare), Goal::TimesTheTime(1.6));
    }

    // With two threads, a serial share s takes s + (1 - s) / 2 of the CPU time.
    let [serial] = medians(5, |round| {
        let before = measure::children_cpu();
        let wall = scratch.time_build(&format!("serial{round}"))?;
        Ok([2.0 * wall / (measure::children_cpu() - before) - 1.0])
    })?;
    row(
        ["serial share of that build", &format!("{:.1}%", serial * 100.0), "", "", "5%"],
        serial < 0.05,
    );
    Ok(())
}

pub fn edits() -> Result {
    let scratch = Scratch::generated(1000)?;
    let [cold] = medians(3, |round| Ok([scratch.time_build(&format!("out{round}"))?]))?;
    let (dir, out) = (scratch.path("shaders"), scratch.path("out0"));
    let (artifacts, all) = (files(&out.join("wgsl")), [files(&dir), files(&out)].concat());
    let [unchanged, stat, edited, compile] = medians(41, |round| {
        scratch.settle("out0")?;
        let unchanged = scratch.time_build("out0")?;
        let stat = time(|| Ok(all.iter().try_for_each(|path| fs::metadata(path).map(drop))?))?;
        fs::write(generate::shader_path(&dir, 0), generate::shader(0, round + 1))?;
        Ok([
            unchanged,
            stat,
            scratch.time_build("out0")?,
            time_bare(&scratch, &artifacts[..1], round)?,
        ])
    })?;
    compare("nothing changed, 1,000", unchanged, ("cold", cold), Goal::TimesAsFast(20.0));
    compare(
        "nothing changed, 1,000",
        unchanged,
        ("`stat` of each file", stat),
        Goal::TimesTheTime(4.0),
    );
    compare(
        "one edit among 1,000",
        edited,
        ("no change + 2 compiles", unchanged + 2.0 * compile),
        Goal::TimesTheTime(1.0),
    );

    let artifacts: Vec<_> =
        files(&out).into_iter().filter(|path| path.parent() != Some(&out)).collect();
    let times = || {
        artifacts
            .iter()
            .map(|path| fs::metadata(path)?.modified())
            .collect::<std::io::Result<Vec<_>>>()
    };
    let (before, noise) = (times()?, dir.join("lib/noise.wgsl"));
    fs::write(&noise, format!("// Value noise.\n{}", fs::read_to_string(&noise)?))?;
    let mut summary = String::new();
    let took = time(|| scratch.build_on(THREADS, "out0").map(|text| summary = text))?;
    let compiled =
        summary.split(" compiled").next().and_then(|text| text.rsplit(' ').next()).unwrap_or("?");
    let rewritten = before.iter().zip(times()?).filter(|(before, after)| *before != after).count();
    let found = format!("{compiled} compiled, {rewritten} rewritten");
    row(
        ["a comment in a file that 500 import", &show(took), "", &found, "none"],
        compiled == "0" && rewritten == 0,
    );
    Ok(())
}

pub fn scale() -> Result {
    let (small, large) = (Scratch::generated(1000)?, Scratch::generated(10_000)?);
    let package = Scratch::generated(10_000)?.into_package()?;
    let peak = measure::peak_megabytes(&mut package.command("build", THREADS, "peak")?)?;
    let [small, large] = medians(3, |round| {
        Ok([small.time_build(&format!("out{round}"))?, large.time_build(&format!("out{round}"))?])
    })?;
    compare("cold, 10,000", large, ("1,000", small), Goal::TimesTheTime(11.0));
    let work = "peak memory, 10,000 in a package with bindings";
    row([work, &format!("{peak:.0} MB"), "", "", "400 MB"], peak < 400.0);
    Ok(())
}
