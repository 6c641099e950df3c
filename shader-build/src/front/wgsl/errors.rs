//! naga's errors, at the user's places and without the numbers of its IR.

use std::error::Error;

use naga::front::wgsl::ParseError;
use naga::valid::ValidationError;
use naga::{Span, WithSpan};

use super::linked::Linked;
use crate::problem::Problem;

pub fn of_parser(error: &ParseError, linked: &Linked) -> Problem {
    let mut problem = Problem::new(error.message());
    for (span, label) in error.labels() {
        problem = problem.label(locate(span, linked), label);
    }
    error.notes().fold(problem, Problem::note)
}

pub fn of_validator(error: &WithSpan<ValidationError>, linked: &Linked) -> Problem {
    let first: &dyn Error = error.as_inner();
    let causes = std::iter::successors(Some(first), |cause| (*cause).source());
    let causes: Vec<_> = causes.map(|cause| cause.to_string()).collect();
    let mut problem = Problem::new(causes.join(": "));
    for (span, _) in error.spans().collect::<Vec<_>>().into_iter().rev() {
        problem = problem.at(locate(*span, linked));
    }
    problem
}

fn locate(span: Span, linked: &Linked) -> Option<crate::source::Place> {
    linked.locate(span.to_range()?)
}
