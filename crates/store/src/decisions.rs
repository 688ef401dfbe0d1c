//! The index of past decisions. It says where each one is; what was decided comes from the events.

use std::collections::HashMap;
use std::collections::hash_map::Entry as Slot;
use std::sync::Arc;

use querent_answering::{InterviewId, Listing, PastDecision, Record, Search};
use querent_core::{
    AnswerReport, AnswerStatus, Content, Entry, Event, Interview, InterviewMeta, Millis,
    PreviousAnswer, Question, SentAnswer, Via, masked_note, sent_answers,
};
use querent_system::{OrLog, clock, ids};
use rusqlite::{Connection, OptionalExtension, Row, named_params, params};

use crate::error::{Error, Result};
use crate::{events, whole_notes};

/// The start of a long answer is enough to find it by.
const MOST_WORDS: usize = 16_000;
/// A short word that starts more trigrams than this is common, and a scan soon finds enough of it.
const MOST_TRIGRAMS: usize = 64;

/// Reads the answers that were sent, with credentials masked. A submit holds all of its
/// interview's, so it is parsed once.
#[derive(Default)]
struct AnswerReader {
    endings: HashMap<i64, events::Readable>,
    /// The interviews whose answers were read in spite of damaged events.
    damaged: Vec<InterviewId>,
}

impl AnswerReader {
    /// `row` has the columns `interview`, `id`, `live`, `question`, `response` and `at`.
    fn read(&mut self, db: &Connection, row: &Row<'_>) -> Result<Vec<SentAnswer>> {
        let (interview, is_live) = (row.get("interview")?, row.get("live")?);
        let entry = Entry {
            question: serde_json::from_str(&row.get::<_, String>("question")?)?,
            response: serde_json::from_str(&row.get::<_, String>("response")?)?,
        };
        let own = events::about(db, interview, Some(&entry.question.id))?;
        let endings = match self.endings.entry(interview) {
            Slot::Occupied(known) => known.into_mut(),
            Slot::Vacant(slot) => slot.insert(events::about(db, interview, None)?),
        };
        let log = || own.iter().chain(endings.iter());
        let mut sent = sent_answers(&entry.question.id, is_live, log().flatten());

        // The answer that stands is in no event if it was imported from another tool, or if its
        // row is damaged. An earlier answer must not pass for it.
        let last_logged = own.iter().flatten().rev().find_map(|it| match &it.event {
            Event::Decided { decision, .. } | Event::Corrected { decision: Some(decision), .. } => {
                Some(&decision.verdict)
            }
            _ => None,
        });
        let is_unlogged = |verdict| sent.is_empty() || (is_live && last_logged != Some(verdict));
        if let Some(decision) =
            entry.response.decision.as_ref().filter(|it| is_unlogged(&it.verdict))
        {
            let mut answer = AnswerReport::decided(&entry);
            if is_live {
                answer = AnswerReport::sent(&entry, answer.status);
            }
            sent.push(SentAnswer { at: row.get("at")?, by: decision.by.clone(), answer });
        }
        for it in &mut sent {
            it.answer.mask(entry.as_asked());
        }
        if log().any(Option::is_none) {
            self.damaged.push(row.get::<_, String>("id")?.into());
        }
        Ok(sent)
    }
}

pub fn search(db: &Connection, search: &Search) -> Result<Listing<PastDecision>> {
    let mut reach = search.limit;
    loop {
        let mut answers = AnswerReader::default();
        let mut reads = find(db, search, reach, &mut answers)?;
        let is_all = reads.len() < reach as usize;
        let damage = |id| Err(Error::Damaged { id, cause: "an event cannot be read".into() });
        reads.extend(answers.damaged.into_iter().map(damage));
        let mut found = Error::set_damaged_aside(reads)?;
        if is_all || found.items.len() >= search.limit as usize {
            found.items.truncate(search.limit as usize);
            return Ok(found);
        }
        // Damaged ones took the places of some.
        reach = reach.saturating_mul(2);
    }
}

fn find(
    db: &Connection,
    search: &Search,
    most: u32,
    answers: &mut AnswerReader,
) -> Result<Vec<Result<PastDecision>>> {
    let (words, place) = (search.words.to_lowercase(), search.project.as_deref().map(short_digest));
    let (long, short): (Vec<&str>, Vec<&str>) =
        words.split_whitespace().partition(|word| word.chars().count() >= 3);
    let phrase = |column, text: &str| format!("{column}: \"{}\"", text.replace('"', "\"\""));
    let mut phrases: Vec<String> = long.iter().map(|word| phrase("words", word)).collect();
    for word in &short {
        let trigrams = trigrams_starting(db, word)?;
        let any: Vec<String> = trigrams.iter().map(|it| phrase("words", it)).collect();
        match any.len() {
            0 => return Ok(Vec::new()),
            1..=MOST_TRIGRAMS => phrases.push(format!("({})", any.join(" OR "))),
            _ => {}
        }
    }
    let scans = phrases.is_empty();
    phrases.extend(place.iter().map(|it| phrase("place", it)));
    // Every source names every parameter, and yields its rows newest first without a sort.
    let source = match (scans, &place) {
        (false, _) => {
            "decision_words JOIN decisions AS it ON it.number = decision_words.rowid \
                WHERE decision_words MATCH :phrases AND :place IS :place"
        }
        (true, Some(_)) => "decisions AS it WHERE it.place = :place AND :phrases IS :phrases",
        (true, None) => "decisions AS it WHERE :place IS NULL AND :phrases IS :phrases",
    };
    let order = if scans { "it.number" } else { "decision_words.rowid" };
    let mut query = db.prepare(&format!(
        "SELECT interview, id, brief, project, host, live IS NOT NULL AS live, question,
                response, found.at AS at, note, submitted_via,
                CASE WHEN json_valid(live) THEN live -> '$.notes' END AS notes
         FROM (SELECT it.* FROM {source}
               AND NOT EXISTS (SELECT 1 FROM json_each(:short) WHERE instr(it.words, value) = 0)
               ORDER BY {order} DESC LIMIT :most) AS found
         JOIN entries USING (interview, position)
         JOIN interviews ON interviews.number = found.interview
         ORDER BY found.number DESC"
    ))?;
    let (phrases, short) = (phrases.join(" AND "), serde_json::to_string(&short)?);
    let values =
        named_params![":phrases": phrases, ":place": place, ":short": short, ":most": most];
    let read = |row: &Row<'_>| {
        let read = answers.read(db, row).and_then(|sent| past_decision(row, sent));
        read.or_else(|why| Err(why.within(row.get::<_, String>("id")?.into())))
    };
    Ok(query.query_and_then(values, read)?.collect())
}

/// How the index finds a word of one or two characters, as most are in Chinese.
fn trigrams_starting(db: &Connection, word: &str) -> Result<Vec<String>> {
    let mut next =
        db.prepare_cached("SELECT term FROM decision_trigrams WHERE term >= ? LIMIT 1")?;
    let mut found: Vec<String> = Vec::new();
    while found.len() <= MOST_TRIGRAMS {
        let from = found.last().map_or(word.to_owned(), |last| format!("{last}\u{1}"));
        match next.query_row([from], |row| row.get::<_, String>(0)).optional()? {
            Some(trigram) if trigram.starts_with(word) => found.push(trigram),
            _ => break,
        }
    }
    Ok(found)
}

fn past_decision(row: &Row<'_>, mut earlier: Vec<SentAnswer>) -> Result<PastDecision> {
    let interview = row.get::<_, String>("id")?.into();
    let meta: InterviewMeta = serde_json::from_str(&row.get::<_, String>("brief")?)?;
    let Some(sent) = earlier.pop() else {
        return Err(Error::Damaged { id: interview, cause: "a decision has no answer".into() });
    };
    Ok(PastDecision {
        interview,
        title: meta.title.as_deref().map(masked_note),
        project: row.get("project")?,
        host: row.get("host")?,
        date: clock::date(sent.at),
        sent,
        earlier,
        interview_notes: whole_notes::read(row)?,
    })
}

/// Brings the index in line with `after`, which `record` is about to become. Its events are logged.
pub fn index(
    db: &Connection,
    number: i64,
    record: &Record,
    after: &Interview,
    now: Millis,
) -> Result<()> {
    whole_notes::index(db, number, &record.interview.sent_notes(), after)?;
    let [earlier, mut made] = record.interview.decisions_to_compare(after);
    let mut gone: HashMap<_, _> = earlier.into_iter().collect();
    made.retain(|(position, answer)| {
        let is_same = gone.get(position) == Some(answer);
        !(is_same && gone.remove(position).is_some())
    });
    for position in gone.into_keys() {
        db.prepare_cached("DELETE FROM decisions WHERE interview = ? AND position = ?")?
            .execute([number, position as i64])?;
    }
    for (position, mut answer) in made {
        let question = after.entries[position].as_asked();
        // A search also finds the answers that this one replaced.
        let log = match (after.is_live(), answer.corrected) {
            (true, _) => events::about(db, number, Some(&question.id))?,
            (false, true) => events::all(db, number)?,
            (false, false) => Vec::new(),
        };
        let mut earlier = sent_answers(&question.id, after.is_live(), log.iter().flatten());
        for it in earlier.iter_mut().map(|it| &mut it.answer).chain([&mut answer]) {
            it.mask(question);
        }
        let is_persons_answer =
            |it: &AnswerReport| it.status == AnswerStatus::Answered && it.via != Some(Via::Cli);
        // A skip is listed only for the answer that it took back, and is no previous answer.
        let gist = match is_persons_answer(&answer) {
            true => question_digest(question),
            false if earlier.iter().any(|it| is_persons_answer(&it.answer)) => String::new(),
            false => continue,
        };
        let contents = earlier.iter().rev().skip(1).map(|it| &it.answer.content);
        let words = words_of(after, question, [&answer.content].into_iter().chain(contents));
        let place = short_digest(&record.asker.project);
        db.prepare_cached(
            "INSERT OR IGNORE INTO decisions (interview, position, at, place, gist, words)
             VALUES (?, ?, ?, ?, ?, ?)",
        )?
        .execute(params![number, position as i64, now, place, gist, words])?;
    }
    Ok(())
}

/// Looked up on every load and never stored, so that what is forgotten stops showing.
pub fn previous_answers(
    db: &Connection,
    number: i64,
    project: &str,
    interview: &Interview,
) -> Result<Arc<HashMap<String, PreviousAnswer>>> {
    let (mut found, mut answers) = (HashMap::new(), AnswerReader::default());
    if !interview.is_open() || interview.is_from_script() {
        return Ok(Arc::new(found));
    }
    let mut query = db.prepare_cached(
        "SELECT interview, id, live IS NOT NULL AS live, question, response, decisions.at AS at
         FROM decisions JOIN entries USING (interview, position)
         JOIN interviews ON interviews.number = interview
         WHERE gist = ? AND place = ? AND interview != ? ORDER BY decisions.number DESC LIMIT 1",
    )?;
    let place = short_digest(project);
    for question in interview.entries.iter().map(Entry::as_asked) {
        // Damage there is another interview's, and must not cost this one.
        if let Some(row) = query.query(params![question_digest(question), place, number])?.next()?
            && let Some(mut sent) = answers.read(db, row).or_log("read a previous answer")
            && let Some(SentAnswer { at, answer, .. }) = sent.pop()
        {
            let content = Content { note: None, ..answer.content };
            let replaced = sent.pop().map(|earlier| earlier.answer.content);
            let previous = PreviousAnswer { date: clock::date(at), content, replaced };
            found.insert(question.id.clone(), previous);
        }
    }
    Ok(Arc::new(found))
}

fn words_of<'a>(
    interview: &Interview,
    question: &Question,
    answers: impl Iterator<Item = &'a Content>,
) -> String {
    let mut parts = vec![question.text.clone()];
    parts.extend(
        [&interview.meta.title, &question.header, &question.section].into_iter().flatten().cloned(),
    );
    for Content { selected, number, note, text, comments, .. } in answers {
        for option in selected.iter().flatten() {
            parts.extend([&option.label, &option.value].into_iter().chain(&option.note).cloned());
        }
        parts.extend(number.iter().map(ToString::to_string));
        parts.extend(note.iter().chain(text).cloned());
        parts.extend(comments.iter().flatten().map(|it| it.text.clone()));
    }
    // With two characters after it, the last one too starts a trigram.
    parts.join("\n").chars().take(MOST_WORDS).collect::<String>().to_lowercase()
        + "\n\n"
        + &whole_notes::words(&interview.sent_notes())
}

fn question_digest(question: &Question) -> String {
    short_digest(&question.normalized_text())
}

fn short_digest(text: &str) -> String {
    ids::digest(text.as_bytes())[..16].to_owned()
}
