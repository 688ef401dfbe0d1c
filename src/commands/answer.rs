//! `querent answer`

use std::collections::BTreeMap;

use anyhow::Result;
use querent_answering::{AddedImage, Answering, InterviewId, add_image_files};
use querent_asking::open_store;
use querent_config::folders;
use querent_core::secret::{Destination, GivenSecret, SecretValue};
use querent_core::{Draft, Edit, Entry, Interview, Kind, Via, answer_values, text};
use querent_system::{console, now};

use super::answer_secrets::SecretInput;
use crate::args::OutputArgs;
use crate::exit::bad_input;
use crate::{machines, output};

pub fn run(id: &InterviewId, pairs: &[String], output: OutputArgs) -> Result<()> {
    let (links, store) = (machines::links()?, open_store()?);
    let mirror = store.mirror_path(id).filter(|_| id.machine().is_none());
    let store = links.with(store);
    let mut record = store.read(id)?;
    let (mut edits, mut problems) = (Vec::new(), Vec::new());
    // Tried on a copy first, to name every question that is wrong and not only the first.
    let mut trial = record.interview.clone();
    let given = by_question(pairs, &record.interview)?;
    let is_secret = |at: &&usize| record.interview.entries[**at].question.is_secret();
    let (mut input, mut secrets) =
        (SecretInput::new(given.keys().filter(is_secret).count()), Vec::new());
    for (position, values) in given {
        let entry @ Entry { question, .. } = &record.interview.entries[position];
        if question.is_secret() {
            let secret = input.next(&values).and_then(|value| {
                let secret = Secret {
                    entry: entry.clone(),
                    value,
                    to: store.secret_destination(id, &question.id)?,
                };
                secret.to.check(&secret.value)?;
                trial.apply(&secret.given().edit(secret.to.saved_at(now()))?, Via::Cli, now())?;
                Ok(secret)
            });
            match secret {
                Ok(secret) => secrets.push((std::mem::take(&mut edits), secret)),
                Err(why) => problems.push(format!("- {}: {why}", question.id)),
            }
            continue;
        }
        let own = match record.interview.is_live() && !entry.takes_answer() {
            true => answer_values::acknowledgement(entry, &values)
                .map(|it| vec![it])
                .map_err(Into::into),
            false => edits_for(entry, &values, id, &store),
        };
        let tried = own.and_then(|own| {
            for edit in own.iter().filter(|_| record.interview.is_open()) {
                trial.apply(edit, Via::Cli, now())?;
            }
            Ok(own)
        });
        match tried {
            Ok(own) => edits.extend(own),
            Err(why) => problems.push(format!("- {}: {why}", question.id)),
        }
    }
    if !problems.is_empty() {
        return Err(bad_input(format!("nothing was submitted:\n{}", problems.join("\n"))));
    }
    // The answers before a secret go first, since they may be what brings it up.
    for (earlier, secret) in secrets {
        store.edit(&mut record, &earlier, &Via::Cli.into(), now())?;
        store.give_secret(&mut record, &secret.given(), &Via::Cli.into(), now())?;
    }
    edits.extend((!record.interview.is_live()).then_some(Edit::Submit));
    store.edit(&mut record, &edits, &Via::Cli.into(), now())?;
    output::print_result(&record.report(), &record, mirror.as_deref(), output)
}

struct Secret {
    entry: Entry,
    value: SecretValue,
    to: Destination,
}

impl Secret {
    fn given(&self) -> GivenSecret<'_> {
        GivenSecret {
            question: &self.entry.question.id,
            question_version: self.entry.response.draft.question_version,
            file: &self.to.file,
            value: &self.value,
        }
    }
}

/// The values given for each question, in the interview's order so that `when` can be met.
fn by_question<'a>(
    pairs: &'a [String],
    interview: &Interview,
) -> Result<BTreeMap<usize, Vec<&'a str>>> {
    let mut values: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
    for pair in pairs {
        let mut splits = pair.match_indices('=').map(|(at, _)| (&pair[..at], &pair[at + 1..]));
        let found = splits.find_map(|(id, value)| Some((interview.position(id)?, value)));
        let (position, value) = found.ok_or_else(|| {
            let ids: Vec<&str> =
                interview.entries.iter().map(|it| it.question.id.as_str()).collect();
            let pair = text::excerpt(pair);
            bad_input(format!(
                "{pair} does not start with a question's id and =; the ids are {}",
                ids.join(", ")
            ))
        })?;
        values.entry(position).or_default().push(value);
    }
    Ok(values)
}

fn edits_for(
    Entry { question, response }: &Entry,
    values: &[&str],
    id: &InterviewId,
    api: &dyn Answering,
) -> Result<Vec<Edit>> {
    let mut draft = Draft::default();
    if question.kind == Kind::Image {
        for paths in values {
            let files = add_image_files(api, id, paths, &folders::current()?);
            let mut reasons = files.refused.into_iter().map(|(_, why)| why);
            if let Some(last) = reasons.next_back() {
                reasons.for_each(|why| console::warn(&why.to_string()));
                return Err(last.into());
            }
            for AddedImage { path, remark } in files.added {
                remark.inspect(|remark| console::warn(remark));
                draft.attachments.push(path);
            }
        }
    } else {
        draft = answer_values::draft(question, values)?;
        if question.allow_other
            && question.kind.has_choices()
            && draft.selected.is_empty()
            && !draft.text.is_empty()
        {
            console::warn(&format!(
                "{} is no option, so it counts as own words",
                text::excerpt(&draft.text)
            ));
        }
    }
    draft.question_version = response.draft.question_version;
    let attach = |path: &String| Edit::Attach { question: question.id.clone(), path: path.clone() };
    let mut edits: Vec<Edit> = draft.attachments.iter().map(attach).collect();
    edits.push(Edit::Answer { question: question.id.clone(), draft, phrase: None });
    Ok(edits)
}
