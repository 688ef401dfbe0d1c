//! What the reader has to say: problems, which refuse the call, and repairs, which do not.

use std::cell::{Cell, RefCell};
use std::fmt;

use super::Call;
use super::syntax::ValueCount;
use crate::{Request, text, tool};

/// The most findings that are listed. A call can hold a million, and a model needs only a few.
const MOST_LISTED: usize = 250;

#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    /// Where in the call, such as `questions[2].options[0]`. Empty for the call as a whole.
    pub path: String,
    pub message: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CallError {
    pub problems: Vec<Problem>,
    unlisted: usize,
    with_field_guide: bool,
}

#[derive(Debug, Default)]
pub struct Findings {
    problems: RefCell<Capped<Problem>>,
    repairs: RefCell<Capped<String>>,
    nothing_to_ask: Cell<bool>,
    /// Over the document and all the JSON in its strings.
    pub(super) values: Cell<ValueCount>,
}

#[derive(Debug)]
struct Capped<T> {
    listed: Vec<T>,
    unlisted: usize,
}

impl Findings {
    pub fn problem(&self, path: &str, message: impl Into<String>) {
        self.problems.borrow_mut().push(Problem { path: path.into(), message: message.into() });
    }

    pub fn repair(&self, path: &str, message: &str) {
        self.repairs.borrow_mut().push(format!("{}: {message}", place(path)));
    }

    pub fn nothing_to_ask(&self) {
        self.problem("questions", "there is nothing to ask; give at least one question");
        self.nothing_to_ask.set(true);
    }

    /// An error if there was any problem.
    pub fn check(&self) -> Result<(), CallError> {
        let Capped { listed: problems, unlisted } = self.problems.take();
        if problems.is_empty() {
            return Ok(());
        }
        Err(CallError { problems, unlisted, with_field_guide: self.nothing_to_ask.get() })
    }

    pub fn into_repairs(self) -> Vec<String> {
        let Capped { listed: mut repairs, unlisted } = self.repairs.into_inner();
        repairs.extend((unlisted > 0).then(|| format!("and {unlisted} more")));
        repairs
    }

    pub fn conclude(self, request: Option<Request>) -> Result<Call, CallError> {
        if request.is_none() && self.problems.borrow().listed.is_empty() {
            self.nothing_to_ask();
        }
        self.check()?;
        Ok(Call { repairs: self.into_repairs(), ..request.unwrap_or_default().into() })
    }
}

/// `; did you mean "…"?` when one of `known` is close to `given`.
pub fn suggestion<'a>(given: &str, known: impl Iterator<Item = &'a str>) -> String {
    text::did_you_mean(text::closest(given, known))
}

fn place(path: &str) -> &str {
    if path.is_empty() { "the call" } else { path }
}

impl<T> Capped<T> {
    fn push(&mut self, item: T) {
        if self.listed.len() < MOST_LISTED {
            self.listed.push(item);
        } else {
            self.unlisted += 1;
        }
    }
}

impl<T> Default for Capped<T> {
    fn default() -> Self {
        Self { listed: Vec::new(), unlisted: 0 }
    }
}

impl From<Vec<Problem>> for CallError {
    fn from(problems: Vec<Problem>) -> Self {
        Self { problems, unlisted: 0, with_field_guide: false }
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Nothing was asked. Fix this and ask again:")?;
        for Problem { path, message } in &self.problems {
            writeln!(f, "- {}: {message}", place(path))?;
        }
        if self.unlisted > 0 {
            writeln!(f, "- and {} more", self.unlisted)?;
        }
        let is_about_live_state =
            |it: &Problem| matches!(&*it.path, "converge" | "plan" | "interview");
        if !self.problems.is_empty() && self.problems.iter().all(is_about_live_state) {
            return write!(f, "The interview is as it was.");
        }
        write!(f, "Example: {}", tool::EXAMPLE)?;
        if self.with_field_guide {
            write!(f, "\n{}", tool::FIELD_GUIDE)?;
        }
        Ok(())
    }
}

impl std::error::Error for CallError {}
