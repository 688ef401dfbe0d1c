//! Lending pi's models to whichever surface shows one of its interviews.

use querent_assist::{Catalogue, Errand};
use querent_core::assist::Prompt;
use querent_store::Reply;

use super::protocol::FromBridge;
use crate::session::Session;

/// The errands of one interview that are under way.
#[derive(Default)]
pub struct Lending(Vec<Loan>);

struct Loan {
    number: i64,
    step: Step,
}

enum Step {
    /// The extension has been asked which models there are.
    Choosing(Errand),
    /// With the models to try if this one fails.
    Running(Prompt, Vec<String>),
}

impl Lending {
    /// Takes up new errands, and stops those that nobody waits for any more.
    pub fn catch_up(&mut self, session: &Session) -> Vec<FromBridge> {
        let store = session.store();
        let is_dropped = |loan: &mut Loan| matches!(store.errand(loan.number), Ok(None));
        let mut messages: Vec<FromBridge> = self.0.extract_if(.., is_dropped).map(stop).collect();
        for (number, request) in store.take_errands(session.record()).unwrap_or_default() {
            match serde_json::from_str(&request) {
                Ok(errand) => {
                    self.0.push(Loan { number, step: Step::Choosing(errand) });
                    messages.push(FromBridge::ListModels);
                }
                Err(_) => finish(session, number, Err("Reload pi: its Querent is too old.".into())),
            }
        }
        messages
    }

    pub fn choose(&mut self, catalogue: &Catalogue, session: &Session) -> Vec<FromBridge> {
        let choosing = self.0.extract_if(.., |loan| matches!(loan.step, Step::Choosing(_)));
        let mut messages = Vec::new();
        for Loan { number, step } in choosing.collect::<Vec<_>>() {
            match step {
                Step::Choosing(Errand::Complete { prompt, chosen, usual }) => {
                    match catalogue.attempts(chosen.as_deref(), usual.as_deref()) {
                        Ok(models) => messages.push(self.attempt(number, prompt, models)),
                        Err(why) => finish(session, number, Err(why)),
                    }
                }
                Step::Choosing(Errand::Models { usual }) => {
                    finish(session, number, Ok(catalogue.names(usual.as_deref()).join("\n")))
                }
                Step::Running(..) => {}
            }
        }
        messages
    }

    /// Passes on what the model has said so far.
    pub fn hear(&mut self, number: i64, reply: &Reply, session: &Session) -> Option<FromBridge> {
        let place = self.0.iter().position(|loan| loan.number == number)?;
        if reply.is_done
            && let Step::Running(prompt, others) = self.0.remove(place).step
            && reply.failure.is_some()
            && !others.is_empty()
        {
            return Some(self.attempt(number, prompt, others));
        }
        let _ = session.store().answer_errand(session.record(), number, reply);
        None
    }

    pub fn stop_all(&mut self) -> Vec<FromBridge> {
        self.0.drain(..).map(stop).collect()
    }

    fn attempt(&mut self, errand: i64, prompt: Prompt, mut models: Vec<String>) -> FromBridge {
        let model = models.remove(0);
        self.0.push(Loan { number: errand, step: Step::Running(prompt.clone(), models) });
        FromBridge::Complete { errand, model, prompt }
    }
}

fn stop(loan: Loan) -> FromBridge {
    FromBridge::StopCompleting { errand: loan.number }
}

fn finish(session: &Session, number: i64, outcome: Result<String, String>) {
    let failure = outcome.as_ref().err().cloned();
    let reply = Reply { text: outcome.unwrap_or_default(), is_done: true, failure };
    let _ = session.store().answer_errand(session.record(), number, &reply);
}
