//! Holds a shader to the most that the user's hardware has.
//!
//! An artifact's own features must be listed. A DXIL flag, and the shader model, also bind the
//! other targets, since the hardware is the same. A feature counts as listed when its name in
//! another API is.

use naga::Span;
use shader_runtime::Target;

use crate::back::{Job, Output, lower};
use crate::ir::Program;
use crate::ir::features::{Flag, Needs, capabilities_behind, direct3d_needs, vulkan};
use crate::model::needs::Feature;
use crate::model::problem::Problem;
use crate::model::settings::Version;
use crate::model::source::Place;
use crate::tools::dxc::stage_profile;
use crate::unit::{HlslSource, Part, Unit};

/// `outputs` are what was written for `target`.
pub fn check_hardware(
    target: Target,
    unit: &Unit,
    job: &Job,
    outputs: &[Output],
) -> Result<(), Problem> {
    let hardware = &job.options.hardware;
    if hardware.shader_model.is_none() && hardware.features.is_none() {
        return Ok(());
    }
    let check = Check { target, unit, job, outputs };
    hardware.shader_model.map_or(Ok(()), |most| check.shader_model(most))?;
    hardware.features.as_deref().map_or(Ok(()), |listed| check.features(listed))
}

struct Check<'a> {
    target: Target,
    unit: &'a Unit,
    job: &'a Job<'a>,
    outputs: &'a [Output],
}

/// Where something is needed.
type Site<'a> = Option<(&'a dyn Part, Place)>;

impl<'a> Check<'a> {
    fn is_direct3d(&self) -> bool {
        matches!(self.target, Target::Hlsl | Target::Dxil)
    }

    fn parts(&self) -> impl Iterator<Item = &'a dyn Part> + use<'a> {
        self.unit.parts.iter().map(Box::as_ref)
    }

    fn own_features(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.outputs.iter().flat_map(|output| &output.usage.features).map(String::as_str)
    }

    /// The walk of each entry point that naga's IR can hold.
    fn needs(&self) -> impl Iterator<Item = (&'a dyn Part, Needs)> {
        self.parts().flat_map(|part| {
            let ir = part.ir(self.job.interface);
            let needs = ir.map(|ir| direct3d_needs(&Program::new(ir))).unwrap_or_default();
            needs.into_iter().map(move |needs| (part, needs))
        })
    }

    fn flags(&self) -> Vec<Flag> {
        if self.is_direct3d() {
            return self.own_features().filter_map(Flag::from_name).collect();
        }
        self.needs().flat_map(|(_, needs)| needs.flags.into_keys()).collect()
    }

    fn shader_model(&self, most: Version) -> Result<(), Problem> {
        let entries = || self.outputs.iter().flat_map(|output| &output.usage.entry_points);
        let compiled = entries().filter_map(|entry| {
            let minor = entry.profile.as_ref()?.rsplit('_').next()?.parse().ok()?;
            Some(Version(6, minor))
        });
        let needed = match self.is_direct3d() {
            true => compiled.max(),
            false => {
                let stages = entries().map(|entry| stage_profile(entry.stage).1);
                self.needs().map(|(_, needs)| needs.model().0).chain(stages).max()
            }
        };
        let Some(needed) = needed.filter(|needed| *needed > most) else { return Ok(()) };
        let flags = self.flags().into_iter();
        let flag =
            flags.filter(|flag| flag.facts().model == needed && needed > Version(6, 0)).max();
        let cause = flag.map(|flag| format!(" for `{}`", flag.facts().name)).unwrap_or_default();
        let site =
            self.refused_by_dxc(needed).or_else(|| flag.and_then(|flag| self.site_of_flag(flag)));
        let site = site.or_else(|| {
            let (part, needs) = self.needs().find(|(_, needs)| needs.model().0 == needed)?;
            locate(part, needs.model().1)
        });
        let message =
            format!("this needs shader model {needed}{cause}, and the hardware has {most}");
        Err(self.refuse(message, site).help("raise `hardware.shader-model`, or do without it"))
    }

    /// The line of an HLSL source that DXC blamed under a lower shader model.
    fn refused_by_dxc(&self, needed: Version) -> Site<'a> {
        self.parts().find_map(|part| {
            let dxil = part.hlsl()?.dxil();
            Some((part, dxil.demand.clone().filter(|_| dxil.model == needed)?))
        })
    }

    fn features(&self, listed: &[String]) -> Result<(), Problem> {
        let has = |names: &[&str]| listed.iter().any(|name| names.contains(&name.as_str()));
        let has_wgpu = |features: &[Feature]| features.iter().any(|it| has(&[it.name()]));
        let same_as = |name: &'a str| {
            let flags = Flag::ALL.iter().copied();
            flags.filter(move |flag| {
                flag.facts().wgpu.iter().any(|it| it.name() == name)
                    || flag.facts().spirv.contains(&name)
            })
        };
        let missing = |name: &str, site| {
            let problem =
                self.refuse(format!("this needs `{name}`, which the hardware lacks"), site);
            Err(problem.help(format!("add `{name}` to `hardware.features`, or do without it")))
        };
        if matches!(self.target, Target::Wgsl | Target::SpirvWgpu) {
            for &feature in &self.unit.interface.wgpu_features {
                let name = feature.name();
                let mut others = same_as(name).map(Flag::facts);
                if !has(&[name]) && !others.any(|it| has(&[it.name]) || has(it.spirv)) {
                    let site = self
                        .site_of_feature(feature)
                        .or_else(|| same_as(name).find_map(|it| self.site_of_flag(it)));
                    return missing(name, site);
                }
            }
        }
        #[cfg(feature = "spirv-out")]
        if self.target == Target::Spirv {
            let has_1_1 = self.job.options.hardware.spirv.is_none_or(|it| it >= Version(1, 3));
            for name in self.own_features().filter(|name| vulkan::is_optional(name)) {
                let mut others = same_as(name).map(Flag::facts);
                let is_had = has(&[name])
                    || has_wgpu(vulkan::wgpu_features_for(name))
                    || others.any(|it| has(&[it.name]) || has_wgpu(it.wgpu))
                    || has_1_1 && vulkan::is_in_vulkan_1_1(name);
                if !is_had {
                    let site = same_as(name).find_map(|flag| self.site_of_flag(flag));
                    return missing(name, site.or_else(|| self.site_of_vulkan_need(name)));
                }
            }
        }
        for flag in self.flags() {
            let facts = flag.facts();
            // A flag that no other API has a name for is Direct3D's own limit.
            let binds =
                self.is_direct3d() || !facts.spirv.is_empty() || facts.model > Version(6, 0);
            if binds && !has(&[facts.name]) && !has_wgpu(facts.wgpu) && !has(facts.spirv) {
                return missing(facts.name, self.site_of_flag(flag));
            }
        }
        Ok(())
    }

    fn site_of_flag(&self, flag: Flag) -> Site<'a> {
        let walked =
            || self.needs().find_map(|(part, needs)| locate(part, *needs.flags.get(&flag)?));
        let spelt = || {
            self.parts()
                .find_map(|part| Some((part, first_word(part.hlsl()?, flag.facts().words)?)))
        };
        walked().or_else(spelt)
    }

    #[cfg(feature = "spirv-out")]
    fn site_of_vulkan_need(&self, name: &str) -> Site<'a> {
        self.parts().zip(self.outputs).find_map(|(part, output)| {
            output.usage.features.iter().find(|it| *it == name)?;
            Some((part, super::spirv::place_of_need(part, self.job, output, name)?))
        })
    }

    fn site_of_feature(&self, feature: Feature) -> Site<'a> {
        self.parts().find_map(|part| {
            let module = &part.ir(self.job.interface).ok()?.module;
            locate(part, lower::first_use(module, capabilities_behind(feature))?)
        })
    }

    fn refuse(&self, message: String, site: Site) -> Problem {
        let (part, place) = site.unzip();
        match part.or_else(|| self.parts().next()) {
            Some(part) => lower::blame(part, Problem::new(message), place),
            None => Problem::new(message),
        }
    }
}

fn locate(part: &dyn Part, span: Span) -> Site<'_> {
    Some((part, part.locate(Some(span).filter(Span::is_defined)?)?))
}

/// The first word that starts like one of `prefixes`, which come in the order of preference.
fn first_word(source: &dyn HlslSource, prefixes: &[&str]) -> Option<Place> {
    prefixes.iter().find_map(|prefix| {
        source.text().lines().enumerate().find_map(|(index, line)| {
            let starts_word =
                |at: &usize| !line[..*at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
            let column = line.match_indices(prefix).map(|(at, _)| at).find(starts_word)?;
            source.locate(index + 1, column + 1)
        })
    })
}
