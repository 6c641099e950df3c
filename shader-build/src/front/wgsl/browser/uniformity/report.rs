//! The message: the call, the branch that makes it non-uniform, and the value behind that branch.

use super::graph::{Origin, Why};
use super::walk::Need;
use crate::front::wgsl::browser::builtins::Collective;
use crate::front::wgsl::flaw::Flaw;
use crate::front::wgsl::tokens::Tokens;

pub fn flaw(tokens: Tokens, need: Need, origin: Origin) -> Flaw {
    let name = tokens.text_of(need.builtin.tokens.start);
    let (what, demand, place) = match need.argument {
        Some(argument) => {
            ("with an argument that is not uniform", "all invocations must agree on this", argument)
        }
        None => {
            let demand = "all invocations must get here together";
            ("in control flow that is not uniform", demand, need.builtin)
        }
    };
    let help = match need.demand.kind {
        Collective::Derivative if name == "textureSampleCompare" => {
            "sample before the branch, or call `textureSampleCompareLevel`"
        }
        Collective::Derivative if name.starts_with("texture") => {
            "sample before the branch, or call `textureSampleLevel` or `textureSampleGrad`; \
             `diagnostic(off, derivative_uniformity);` accepts a wrong level at the branch's edge"
        }
        Collective::Derivative => "take the derivative before the branch",
        Collective::Barrier | Collective::UniformLoad => {
            "move it out of the branch, or guard the work and not the way here; a value that all \
             do share can come from a read-only buffer, or from WGSL's `workgroupUniformLoad`"
        }
        _ => "if only the active lanes are meant, add `diagnostic(off, subgroup_uniformity);`",
    };
    let mut flaw = Flaw::new(&place.tokens, &format!("`{name}` {what}"), help);
    (flaw.labels[0].1, flaw.is_advice) = (demand.to_owned(), need.demand.is_advice);
    let steps = [
        (need.call, "this call leads there"),
        (need.branch, "invocations may part ways at this branch"),
        (origin.call, "the value comes through this call"),
    ];
    for (place, text) in steps {
        if let Some(place) = place {
            flaw = flaw.label(&place.tokens, text);
        }
    }
    let value = tokens.text_of(origin.value.root_token());
    let reason = match origin.why {
        Why::Input => format!("the input `{value}` may differ between invocations"),
        Why::Inputs => {
            format!("a member of `{value}` differs between invocations, so all count as differing")
        }
        Why::Private => "a private variable may differ between invocations".to_owned(),
        Why::Workgroup => "workgroup memory may change from one read to the next".to_owned(),
        Why::Storage => "a writable buffer may change from one read to the next".to_owned(),
        Why::Result => format!("the result of `{value}` may differ between invocations"),
    };
    flaw.label(&origin.value.tokens, &reason)
}
