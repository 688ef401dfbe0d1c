//! Putting what the far side says into this machine's terms: its ids, its clock and its paths.

use std::sync::Arc;

use querent_answering::{Asker, InterviewId, PastDecision, Summary};
use querent_core::{Millis, Origin, Response, text};

use crate::update::RecordUpdate;
use crate::wire::is_valid_id;

/// A smaller change in the clocks' distance is taken for the link's delay.
const SMALLEST_JUMP: Millis = 2000;
const LONGEST_LABEL: usize = 1000;

#[derive(Clone)]
pub struct Translation {
    machine: String,
    /// What to add to a time of the far side. It includes the link's delay, so a countdown never ends
    /// here before it does there.
    offset: Option<Millis>,
}

impl Translation {
    pub fn new(machine: &str) -> Self {
        Self { machine: machine.to_owned(), offset: None }
    }

    pub fn set_clocks(&mut self, far: Millis, near: Millis) {
        let offset = near.saturating_sub(far);
        let is_delayed =
            |known: &Millis| (0..SMALLEST_JUMP).contains(&offset.saturating_sub(*known));
        self.offset = self.offset.filter(is_delayed).or(Some(offset));
    }

    pub fn id(&self, id: &InterviewId) -> Option<InterviewId> {
        is_valid_id(id).then(|| id.on(&self.machine))
    }

    pub fn update(&self, mut update: RecordUpdate, now: Millis) -> Option<RecordUpdate> {
        update.id = self.id(&update.id)?;
        update.created_at = self.time(update.created_at, now);
        update.active_at = self.time(update.active_at, now);
        self.asker(&mut update.asker);
        update.entries.iter_mut().for_each(|entry| self.response(&mut entry.response, now));
        if let Some(meta) = update.meta.as_mut().map(Arc::make_mut) {
            meta.origin = origin(&meta.origin);
            // The others name style sheets by their paths, or could be any setting at all.
            meta.theme_overrides
                .retain(|name, _| ["web.theme", "web.mode"].contains(&name.as_str()));
            if let Some(corrects) = &mut meta.corrects {
                corrects.interview = self.id(&corrects.interview.as_str().into())?.to_string();
                corrects.sent.iter_mut().for_each(|entry| self.response(&mut entry.response, now));
            }
        }
        Some(update)
    }

    pub fn summary(&self, mut summary: Summary, now: Millis) -> Option<Summary> {
        self.asker(&mut summary.asker);
        Some(Summary {
            id: self.id(&summary.id)?,
            created_at: self.time(summary.created_at, now),
            active_at: self.time(summary.active_at, now),
            title: label(&summary.title),
            origin: origin(&summary.origin),
            is_offline: false,
            ..summary
        })
    }

    pub fn decision(&self, decision: PastDecision) -> Option<PastDecision> {
        let (interview, project) = (self.id(&decision.interview)?, self.project(&decision.project));
        Some(PastDecision { interview, project, ..decision })
    }

    fn time(&self, far: Millis, now: Millis) -> Millis {
        far.saturating_add(self.offset.unwrap_or(0)).clamp(0, now.max(0))
    }

    fn project(&self, root: &str) -> String {
        format!("{}:{}", self.machine, label(root))
    }

    fn asker(&self, asker: &mut Asker) {
        // The name that the person gave it, so that it cannot pass for another machine.
        asker.machine.clone_from(&self.machine);
        asker.project = self.project(&asker.project);
        asker.folder = label(&asker.folder.to_string_lossy()).into();
        asker.project_name = label(&asker.project_name);
        asker.id.host = label(&asker.id.host);
        asker.branch = asker.branch.as_deref().map(label);
    }

    fn response(&self, response: &mut Response, now: Millis) {
        // A submit attaches the file at a typed path, so only what was typed here may stand there.
        response.unfinished.path.clear();
        if let Some(decision) = &mut response.decision {
            decision.at = decision.at.map(|at| self.time(at, now));
        }
    }
}

/// Without its pane, whose socket would be opened here.
fn origin(origin: &Origin) -> Origin {
    Origin { pane: None, ..origin.cleaned() }
}

pub fn label(words: &str) -> String {
    text::one_line(words).replace('\t', " ").chars().take(LONGEST_LABEL).collect()
}
