//! The secrets of `querent answer`. They come on standard input, since any user can see arguments.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};

use anyhow::{Result, bail, ensure};
use querent_core::secret::SecretValue;

/// What stands in the arguments for a secret.
const FROM_INPUT: &str = "-";

pub struct SecretInput {
    /// How many secrets the command gives.
    count: usize,
    values: Option<VecDeque<SecretValue>>,
}

impl SecretInput {
    pub fn new(count: usize) -> Self {
        Self { count, values: None }
    }

    /// One secret is all of the input. Several are a line each, in the order of their questions.
    pub fn next(&mut self, arguments: &[&str]) -> Result<SecretValue> {
        ensure!(
            arguments == [FROM_INPUT],
            "A secret is not taken as an argument. Give - as its value, and the secret on standard input."
        );
        ensure!(
            !io::stdin().is_terminal(),
            "The terminal would show it. Pipe it in, or run `querent inbox`."
        );
        if self.values.is_none() {
            let all = SecretValue::from(io::read_to_string(io::stdin())?);
            self.values = Some(match self.count {
                1 => [all].into(),
                _ => all.expose().lines().map(|line| line.to_owned().into()).collect(),
            });
            if self.values.as_ref().is_some_and(|values| values.len() != self.count) {
                self.values = Some(VecDeque::new());
            }
        }
        match self.values.as_mut().and_then(VecDeque::pop_front) {
            Some(value) => Ok(value),
            None => bail!("Standard input needs one line for each of the {} secrets.", self.count),
        }
    }
}
