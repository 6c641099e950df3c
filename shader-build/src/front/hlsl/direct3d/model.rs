//! Which shader model an entry point needs: a guess from its source, and proof from its DXIL.
//!
//! DXC is run with the guess first. If the DXIL then holds something that no lower model has, that
//! one run has found the lowest. A wrong guess costs runs, and never changes the result.

use shader_runtime::Stage;

use crate::front::compiled::Declarations;
use crate::ir::features::Flag;
use crate::model::settings::Version;
use crate::model::source::Place;
use crate::tools::dxc::Compiled;

const LOWEST: Version = Version(6, 0);

/// The flags whose words hardly stand in a source that does not need them.
#[rustfmt::skip]
const TELLING: &[Flag] = &[
    Flag::ViewId, Flag::Barycentrics, Flag::ShadingRate, Flag::RayQueries, Flag::ResourceHeap,
    Flag::SamplerHeap, Flag::WriteableMsaa, Flag::SampleCmpGradientOrBias,
    Flag::ExtendedCommandInfo,
];

/// What no flag is sure to tell: the minor number of its model, how its words in a source start,
/// and what a listing then holds.
type Sign = (u8, &'static [&'static str], &'static [&'static str]);

#[rustfmt::skip]
const SIGNS: &[Sign] = &[
    (4, &["dot2add", "dot4add_"], &["@dx.op.dot2AddHalf", "@dx.op.dot4AddPacked"]),
    (5, &["WaveMatch", "WaveMultiPrefix"], &["@dx.op.waveMatch", "@dx.op.waveMultiPrefix"]),
    (5, &["WriteSamplerFeedback"], &["@dx.op.writeSamplerFeedback"]),
    (6, &["pack_u8", "pack_s8", "pack_clamp_u8", "pack_clamp_s8", "unpack_u8u", "unpack_s8s"],
        &["@dx.op.pack4x8", "@dx.op.unpack4x8"]),
    (6, &[], &["@dx.op.atomicBinOp.i64", "@dx.op.atomicCompareExchange.i64"]),
    (7, &["GatherRaw"], &["@dx.op.textureGatherRaw"]),
];
/// A compute shader has these from 6.6 on.
#[rustfmt::skip]
const DERIVATIVES: Sign = (
    6,
    &["ddx", "ddy", "ddx_fine", "ddy_fine", "ddx_coarse", "ddy_coarse", "fwidth", "Sample", "SampleBias",
      "SampleCmp", "CalculateLevelOfDetail"],
    &["; DerivCoarse", "; DerivFine", "@dx.op.sample.", "@dx.op.sampleBias.", "@dx.op.sampleCmp.",
      "@dx.op.calculateLOD."],
);

pub struct Guess {
    pub model: Version,
    /// The word that calls for it, where no flag will point to that.
    pub place: Option<Place>,
    /// A model that the entry point's own attributes demand.
    least: Version,
    stage: Stage,
}

impl Guess {
    pub fn new(source: &Declarations, entries: &[&str], stage: Stage) -> Self {
        let mut guess = Self { model: LOWEST, place: None, least: LOWEST, stage };
        // A source that asks for the model may name these only under a higher one.
        if source.flat.text.contains("__SHADER_TARGET_MINOR") {
            return guess;
        }
        let reached = source.reached_from(entries);
        let is_wide = |at: &usize| source.text(*at).contains("int64_t");
        let has_wide_type = reached.iter().any(is_wide);
        for &at in &reached {
            let word = source.text(at);
            let flag = TELLING.iter().map(|it| it.facts()).find(|it| it.words.contains(&word));
            let sign = SIGNS.iter().find(|it| it.1.iter().any(|start| word.starts_with(start)));
            let is_call = source.text(at + 1) == "(";
            let minor = match (flag, sign) {
                (Some(facts), _) if facts.model > guess.model => {
                    (guess.model, guess.place) = (facts.model, None);
                    continue;
                }
                _ if !is_call => continue,
                (_, Some(sign)) => sign.0,
                _ if word == "SampleCmpLevel" => 7,
                _ if word.starts_with("Interlocked") && (has_wide_type || word.ends_with("64")) => {
                    6
                }
                _ if stage == Stage::Compute && DERIVATIVES.1.contains(&word) => DERIVATIVES.0,
                _ => continue,
            };
            if Version(6, minor) > guess.model && source.function(word).is_none() {
                (guess.model, guess.place) = (Version(6, minor), Some(source.place(at)));
            }
        }
        let leads =
            entries.iter().filter_map(|name| source.function(name)).map(|it| &it.result.lead);
        for (at, sizes) in leads.filter_map(|lead| source.attribute(lead, "WaveSize")) {
            // A range of sizes came later than one size.
            let model = Version(6, if source.has(&sizes, ",") { 8 } else { 6 });
            if stage == Stage::Compute && source.flat.is_certain(at..sizes.end) {
                guess.least = model;
            }
            if model > guess.model {
                (guess.model, guess.place) = (model, Some(source.place(at)));
            }
        }
        guess
    }

    /// The lowest shader model that a container evidently needs.
    pub fn needed(&self, compiled: &Compiled) -> Version {
        let signs = SIGNS.iter().chain((self.stage == Stage::Compute).then_some(&DERIVATIVES));
        let shown = signs.filter(|sign| sign.2.iter().any(|it| compiled.listing.contains(it)));
        let by_flags = Flag::lowest_model(compiled.feature_bits()).max(self.least);
        shown.map(|sign| Version(6, sign.0)).fold(by_flags, Version::max)
    }
}
